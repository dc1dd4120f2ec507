"""A damaged file gives a clear refusal, or something that the rest of gdaviz can work with."""

import json
import random
from contextlib import suppress
from functools import cached_property

import numpy as np
import pytest

from gdaviz.files.exports import export_parameters
from gdaviz.files.parameters import load_parameters
from gdaviz.files.scene import load_scene, save_scene, saving
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.geometry.field import ScoreField
from gdaviz.model.samples.generators import CASES
from tests.files.documents import drawn, reduced

ROUNDS = 250
NUMBERS = (
    0,
    1,
    2,
    -1,
    3,
    63,
    64,
    0.5,
    2**31,
    2**70,
    5e-324,
    1e-150,
    1e-30,
    1e30,
    1e100,
    -1e100,
    1e150,
    1e308,
)
OTHERS = (
    None,
    True,
    False,
    "",
    "lda",
    "fisher",
    "pca",
    "features",
    "log_ratio",
    "AAAA",
    [],
    [[]],
    {},
    [0, 0],
)


def two_classes():
    return CASES["tilted"].generate(4)


def damaged(text, rng):
    if rng.random() < 0.15:
        place = rng.randrange(len(text))
        return text[:place] + rng.randbytes(rng.randrange(2)) + text[place + rng.choice([1, 9, len(text)]) :]
    tree = json.loads(text)
    for _ in range(rng.choice([1, 1, 2, 3])):
        parent, key = tree, rng.choice(list(tree))
        while isinstance(child := parent[key], dict | list) and child and rng.random() < 0.93:
            parent, key = child, rng.choice(list(child) if isinstance(child, dict) else range(len(child)))
        if rng.random() < 0.15:
            del parent[key]
        else:
            fitting = NUMBERS if type(parent[key]) in (int, float) else OTHERS
            parent[key] = json.loads(
                json.dumps(rng.choice(fitting if rng.random() < 0.9 else NUMBERS + OTHERS))
            )
    return json.dumps(tree).encode()


def survivors(path, load, rounds=ROUNDS):
    text, rng, found = path.read_bytes(), random.Random(1), []
    for _ in range(rounds):
        path.write_bytes(damaged(text, rng))
        with suppress(InputError):
            found.append(load(path))
    assert 0 < len(found) < rounds
    return found


def analyse(document):
    analysis = Analysis(document)
    for name, part in vars(Analysis).items():
        if isinstance(part, cached_property | property):
            getattr(analysis, name)
    assert np.isfinite(analysis.framing().width)
    if analysis.full.estimate:
        Analysis(document).evaluation.run()
    for ghost in document.instruments.ghosts:
        assert ghost.rule.predict(np.zeros((1, 2)))[0] in (*ghost.rule.classes, REJECTED)
        if ghost.rule.is_conic:
            assert np.isfinite(ScoreField.of(ghost.rule, np.zeros(2), np.eye(2)).coefficients).all()


@pytest.mark.parametrize(
    ("make", "packed"), [(drawn, False), (reduced, False), (two_classes, False), (drawn, True)]
)
def test_scenes(tmp_path, monkeypatch, make, packed):
    if packed:
        monkeypatch.setattr(saving, "MOST_LISTED", 0)
    save_scene(tmp_path / "a.gdaviz", make())
    for document in survivors(tmp_path / "a.gdaviz", load_scene):
        analyse(document)


@pytest.mark.parametrize("make", [drawn, reduced])
def test_parameter_files(tmp_path, make):
    export_parameters(tmp_path / "a.json", make())
    for predictor in survivors(tmp_path / "a.json", load_parameters):
        values = np.ones((1, len(predictor.schema.features)))
        scores = predictor.reduction.apply(values) if predictor.reduction else values
        assert predictor.rule.classifier.posteriors(scores).sum() == pytest.approx(1)
