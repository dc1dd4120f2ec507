"""After any run of edits, what is drawn from carried-over results is what a fresh analysis draws."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from gdaviz.figure.page import Layout, compose_page
from gdaviz.model.analysis import Analysis
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Plane
from gdaviz.model.edits import classes, data, decisions, options, points
from gdaviz.model.showing.display import SHADING_TITLES
from tests.model.samples import clouds, document_of


def plain(value):
    """Every number and word of some marks, as a flat list."""
    if isinstance(value, Points):
        return [*value.values.flat, *value.labels, *value.held_out]
    if is_dataclass(value):
        return [leaf for field in fields(value) for leaf in plain(getattr(value, field.name))]
    if isinstance(value, np.ndarray):
        return [*value.shape, float(value.sum())] if value.ndim == 3 else value.ravel().tolist()
    return [leaf for item in value for leaf in plain(item)] if isinstance(value, list | tuple) else [value]


def drawn(analysis):
    return plain(compose_page(analysis, Layout(700, 500), lambda text, size, _: 0.6 * size * len(text)))


def random_edit(document, rng):
    row, index = rng.integers(len(document.points), size=1), int(rng.integers(len(document.classes)))
    edits = [
        lambda: points.shift(document, row, rng.normal(size=document.dimension)),
        lambda: points.relabel(document, row, index),
        lambda: points.remove(document, row),
        lambda: classes.set_prior(document, index, rng.uniform(0.1, 0.9)),
        lambda: classes.change(
            document, index, colour=f"#{rng.integers(2**24):06x}", name=f"N{rng.random():.4f}"
        ),
        lambda: options.choose_model(document, str(rng.choice(list(MODELS)))),
        lambda: options.blend(document, rng.random(), rng.random()),
        lambda: options.settings(document, within=str(rng.choice(["pooled", "equal"]))),
        lambda: decisions.set_threshold(document, rng.uniform(0.2, 5)),
        lambda: decisions.set_cost(document, index, int(rng.integers(2)), rng.uniform(0, 3)),
        lambda: options.settings(
            document, reject_cost=rng.choice([None, None, 0.3]), neighbours=int(rng.integers(1, 8))
        ),
        lambda: options.choose_model(document, str(rng.choice(["knn", "logistic"]))),
        lambda: options.stage(document, str(rng.choice(["plane", "plane", "plane", "roc", "cutoff"]))),
        lambda: options.show(document, shading=str(rng.choice(list(SHADING_TITLES)))),
        lambda: options.show(
            document, **{rng.choice(["contours", "errors", "means", "coverage"]): rng.random() < 0.5}
        ),
        lambda: options.show(document, compare=str(rng.choice(["off", "overlay", "models", "planes"]))),
        lambda: options.show(document, histogram_of=str(rng.choice(["axis", "log_ratio"]))),
        lambda: options.turn_to(document, rng.uniform(0, 180)),
        lambda: options.instruments(document, whitening=rng.choice([0.0, 2.0])),
        lambda: replace(document, plane=Plane(str(rng.choice(["fisher", "pca", "features"])))),
        lambda: data.split(document, 0.3, int(rng.integers(9))),
    ]
    return edits[rng.integers(len(edits))]()


@pytest.mark.parametrize(
    ("seed", "counts", "dimension"), [(0, (30, 25), 2), (1, (30, 25), 4), (2, (25, 20, 30), 4)]
)
def test_marks_equal_a_fresh_analysis_s(seed, counts, dimension):
    rng, analysis = np.random.default_rng(seed), Analysis(document_of(*clouds(seed, counts, dimension)))
    for _ in range(60):
        analysis = Analysis(random_edit(analysis.document, rng), analysis.carry_over(in_gesture=False))
        carried = drawn(analysis)
        fresh = Analysis(replace(analysis.document, orientation=analysis.orientation))
        pairs = zip(carried, drawn(fresh), strict=True)
        unequal = [pair for pair in pairs if pair[0] != pair[1]]  # approx is slow, and most are just equal
        assert [first for first, _ in unequal] == pytest.approx([second for _, second in unequal], abs=1e-6)
