"""Files that the first release saved, in version-1/, open whole and give the answers that it gave."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from gdaviz.files.exports import export_points
from gdaviz.files.json_files import plain
from gdaviz.files.lessons.lesson import Controls
from gdaviz.files.lessons.storing import load_lesson
from gdaviz.files.parameters import load_parameters
from gdaviz.files.scene import load_scene, to_scene
from gdaviz.ui.core.settings import own_folder
from gdaviz.ui.io.recovery_copy import claim_orphans
from tests.files.documents import contents

FOLDER = Path(__file__).parent / "version-1"


def is_within(old, new):
    if isinstance(old, dict):
        return all(
            key in ("version", "reject", "roc") or is_within(value, new[key]) for key, value in old.items()
        )
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def verdicts(path):
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines()))
    posteriors = [[float(cell) for name, cell in row.items() if name.startswith("p(")] for row in rows]
    return [row["predicted"] for row in rows], np.array(posteriors)


@pytest.mark.parametrize("name", ["drawn", "reduced"])
def test_a_scene_keeps_every_value_and_its_answers(name, tmp_path):
    document = load_scene(FOLDER / f"{name}.gdaviz")
    assert is_within(json.loads((FOLDER / f"{name}.gdaviz").read_bytes()), plain(to_scene(document)))
    assert document.drawn == (name == "drawn")
    export_points(tmp_path / "now.csv", document)
    (predicted, posteriors), then = verdicts(tmp_path / "now.csv"), verdicts(FOLDER / f"{name}-points.csv")
    assert predicted == then[0] and posteriors == pytest.approx(then[1], abs=1e-10)


def test_a_scene_that_named_no_target_keeps_the_sphere(tmp_path):
    scene = json.loads((FOLDER / "reduced.gdaviz").read_bytes())
    del scene["settings"]["towards"]
    (tmp_path / "s.gdaviz").write_text(json.dumps(scene))
    assert load_scene(tmp_path / "s.gdaviz").settings.towards == "sphere"


def test_a_lesson_keeps_its_words_controls_and_scenes():
    lesson = load_lesson(FOLDER / "own.gdalesson")
    first, second = lesson.steps
    assert (lesson.title, lesson.summary, second.scene.settings.model) == ("Own", "Two steps.", "lda")
    words = first.title, first.caption, first.task, first.question, first.answer, first.guess
    assert words == ("First", "A caption with $x^2$.", "Try it.", "Why?", "Because.", True)
    assert first.controls == Controls("Probe", ("blend", "priors", "decisions"), "Errors")
    assert contents(first.scene) == contents(load_scene(FOLDER / "drawn.gdaviz"))


def test_a_parameter_file_predicts_as_it_did():
    values = load_scene(FOLDER / "drawn.gdaviz").points.values
    found = load_parameters(FOLDER / "drawn.json").rule.classifier.posteriors(values)
    assert found == pytest.approx(verdicts(FOLDER / "drawn-points.csv")[1], abs=1e-10)


def test_recovery_copies_of_a_scene_and_of_a_lesson_are_restored(qapp):
    shutil.copytree(FOLDER / "home", own_folder(), dirs_exist_ok=True)
    draft, copy = sorted(
        claim_orphans(own_folder() / "recovery"), key=lambda each: each.read_lesson() is None
    )
    assert draft.read_lesson().steps[0].title == "Only step"
    index = copy.read_index()
    assert index.name == b"Lecture 3"
    assert contents(copy.read_document(index)) == contents(load_scene(FOLDER / "drawn.gdaviz"))
