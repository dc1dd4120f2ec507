"""Files that the second release saved, in version-2/, open whole and give the answers that it gave."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gdaviz.files.exports import export_points
from gdaviz.files.json_files import plain
from gdaviz.files.lessons.storing import load_lesson
from gdaviz.files.scene import load_scene, save_scene, to_scene
from gdaviz.model.describing.provenance import data_notes, hand_edits
from gdaviz.model.edits import preparing
from gdaviz.ui.core.settings import own_folder
from gdaviz.ui.io.recovery_copy import claim_orphans
from tests.files.documents import contents
from tests.files.released.test_version_1 import is_within

FOLDER = Path(__file__).parent / "version-2"


def assert_answers_as_then(document, name, folder):
    export_points(folder / "now.csv", document)
    then = pd.read_csv(FOLDER / f"{name}-points.csv")
    pd.testing.assert_frame_equal(pd.read_csv(folder / "now.csv")[then.columns], then, atol=1e-9)


@pytest.mark.parametrize("name", ["drawn", "edited", "derived", "reduced", "between-levels"])
def test_a_scene_keeps_its_rows_its_answers_and_its_settings(name, tmp_path):
    document = load_scene(FOLDER / f"{name}.gdaviz")
    assert_answers_as_then(document, name, tmp_path)
    then = json.loads((FOLDER / f"{name}.gdaviz").read_bytes())
    for key in ("preparation", "points", "notes", "saves_ids", "last_row"):
        del then[key]
    for each in then["classes"]:
        del each["renamed_from"]
    assert is_within(then, plain(to_scene(document)))
    save_scene(tmp_path / "again.gdaviz", document)
    assert contents(load_scene(tmp_path / "again.gdaviz")) == contents(document)


def test_its_table_keeps_the_unused_columns_and_the_rows_left_out():
    document = load_scene(FOLDER / "edited.gdaviz")
    assert document.saves_whole_table and document.cells()["person"].cells(np.array([0, 28])) == [
        "Name0",
        "Name9",
    ]
    everyone = preparing.tick(preparing.set_condition(document, "where", ""), "weight", False)
    assert everyone.points.rows.tolist() == [1, 2, *range(4, 36)]
    assert everyone.class_names == ("first", "second", "C", "A")
    assert everyone.points.labels[[0, 1, -1]].tolist() == [1, 0, 3]


def test_only_what_differs_counts_as_a_hand_edit():
    assert hand_edits(load_scene(FOLDER / "derived.gdaviz")) == "2 relabelled by hand"
    assert hand_edits(load_scene(FOLDER / "reduced.gdaviz")) == "1 added and 1 moved by hand"


def test_rows_that_were_saved_without_a_class_open_unlabelled_with_a_note():
    document = load_scene(FOLDER / "pasted.gdaviz")
    assert document.class_names == ("Cockles", "B", "C") and document.points.labels[-3:].tolist() == [
        0,
        -1,
        -1,
    ]
    assert any("(rows 31 and 32) was not saved" in note for note in data_notes(document))


def test_a_lesson_keeps_its_scenes(tmp_path):
    first, second = load_lesson(FOLDER / "own.gdalesson").steps
    assert_answers_as_then(first.scene, "derived", tmp_path)
    assert_answers_as_then(second.scene, "reduced", tmp_path)


def test_a_recovery_copy_that_lacks_cells_restores_all_that_it_holds(qapp, tmp_path):
    shutil.copytree(FOLDER / "home", own_folder(), dirs_exist_ok=True)
    (copy,) = claim_orphans(own_folder() / "recovery")
    document = copy.read_document(copy.read_index())
    assert_answers_as_then(document, "recovered", tmp_path)
    assert any(
        "“weight”" in note and "only for the rows that were left out" in note for note in document.notes
    )
    assert not hand_edits(document) and document.cells(np.array([4]))["pulse"].is_known.all()
    assert len(preparing.set_condition(document, "where", "").points) == 29
    save_scene(tmp_path / "again.gdaviz", document)
    assert contents(load_scene(tmp_path / "again.gdaviz")) == contents(document)


def test_the_small_roc_curve_comes_back_beside_the_plot(tmp_path):
    scene = json.loads((FOLDER / "derived.gdaviz").read_bytes())
    scene["show"] |= {"roc": True, "stage": ["plane"], "histogram": True}
    (tmp_path / "a.gdaviz").write_text(json.dumps(scene))
    show = load_scene(tmp_path / "a.gdaviz").show
    assert show.stage == ("plane", "roc") and show.has_histogram
