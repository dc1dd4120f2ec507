"""Features that are used together on an ordinary table lose nothing, and give nothing away."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView, QToolButton

from gdaviz.figure.legend import class_legend
from gdaviz.figure.marks import Rect
from gdaviz.files.exports import export_parameters
from gdaviz.files.scene import load_scene, save_scene
from gdaviz.model.basics.errors import InputError
from gdaviz.model.describing.provenance import preparation
from gdaviz.model.edits import classes, data, options, points, preparing, suggestions
from gdaviz.model.edits.sharing import only_what_is_in_use
from gdaviz.model.showing.annotations import FloatingName
from gdaviz.ui.io.exporting.dialog import ExportDialog
from tests.files.documents import document_from_text, survey, survey_text
from tests.ui.hand import naming, pressing
from tests.ui.io.copies import choosing, on_disk, same


def do(hand, edit, *arguments):
    assert hand.store.apply("Edit", lambda document: edit(document, *arguments))
    hand.settle()


def names_of(document):
    return [document.class_names[label] if label >= 0 else "" for label in document.points.labels]


def reduced(document):
    return data.reduce(document, data.first_axes(document, "pca", 2, True))


@pytest.fixture
def line(hand):
    hand.show(survey())
    hand.window.canvas.setFocus()
    return hand.window.source_line


@pytest.mark.parametrize(
    "edit",
    [
        lambda document: points.remove(document, np.array([0])),
        lambda document: preparing.tick(document, "weight", False),
        lambda document: suggestions.log(document, "weight"),
        reduced,
    ],
)
def test_the_recovery_copy_holds_all_of_a_table(hand, line, qtbot, edit):
    do(hand, edit)
    qtbot.waitUntil(lambda: hand.window.autosaver.is_idle)
    (recovered,) = on_disk().values()
    assert same(recovered, hand.document) and recovered.cells()["email"].words[0] == "n0@example.org"


def test_pasted_rows_keep_their_class_whatever_it_is_called(hand, line, tmp_path):
    for index, name in ((0, "x"), (1, "A"), (0, "B"), (2, "Cockles")):
        do(hand, classes.rename, index, name)
    before = names_of(hand.document)
    hand.keys("Ctrl+A", "Ctrl+C", "Ctrl+V")
    QApplication.clipboard().setText(QApplication.clipboard().text().replace("\t", ","))  # as from elsewhere
    hand.keys("Ctrl+V")
    with hand.answering(naming(tmp_path / "s.gdaviz"), choosing("Keep")):
        hand.keys("Ctrl+S")
    assert names_of(load_scene(tmp_path / "s.gdaviz")) == before * 3


def test_cut_and_paste_keeps_the_cells_that_are_not_ticked(hand, line):
    with_pulse = preparing.tick(hand.document, "pulse", True).points.values
    hand.keys("Ctrl+A", "Ctrl+X", "Ctrl+V")
    do(hand, preparing.tick, "pulse", True)
    assert np.array_equal(hand.document.points.values, with_pulse)


def test_a_new_class_takes_no_rows_from_one_that_had_its_name():
    document = classes.add(classes.rename(classes.rename(survey(), 0, "first"), 1, "second"))
    document = classes.rename(document, 3, "A")
    assert names_of(preparing.tick(document, "sex", True)) == names_of(document)


def test_relabels_and_removals_outlast_ticks_filters_and_reopening(tmp_path):
    document = preparing.set_condition(survey(), "where", 'consent == "yes"')
    document = classes.remove(points.relabel(document, np.array([0]), 2), 1)
    document = preparing.tick(preparing.tick(document, "pulse", True), "pulse", False)
    document = preparing.set_condition(document, "where", "")
    assert document.class_names == ("A", "C") and names_of(document)[:2] == ["C", "A"]
    split = suggestions.median_split(survey(), "height")
    flipped = points.relabel(split, np.array([0]), 1 - split.points.labels[0])
    save_scene(tmp_path / "s.gdaviz", flipped)
    again = preparing.tick(load_scene(tmp_path / "s.gdaviz"), "sex", True)
    assert names_of(again) == names_of(flipped) != names_of(split)


def test_the_classes_of_a_label_come_back_with_it():
    document = classes.change(classes.rename(survey(), 0, "first"), 0, colour="#123456")
    assert preparing.set_label(preparing.set_label(document, "sex"), "group").classes == document.classes


def test_a_class_that_a_tick_loses_is_reported_and_the_import_s_notes_stay(hand, line):
    do(hand, preparing.tick, "pulse", True)
    assert (
        line.warning.text() == "Lost the class “C”"
        and hand.document.notes == survey(["height", "weight", "pulse"]).notes
    )
    opened = document_from_text("Survey\n" + survey_text(), "group")
    ticked = preparing.tick(opened, "pulse", False)
    assert {note for note in opened.notes if "Skipped" in note or "“email”" in note} < set(ticked.notes)
    assert ticked.class_names == ("A", "B", "C") and not any("Lost" in note for note in ticked.notes)


def test_every_card_can_float_and_be_saved(tmp_path):
    save_scene(tmp_path / "s.gdaviz", options.show(survey(), floating=get_args(FloatingName)))
    assert load_scene(tmp_path / "s.gdaviz").show.floating == get_args(FloatingName)


@pytest.mark.parametrize("where", ["the table of classes", "the priors"])
def test_undo_gives_up_a_half_typed_prior(hand, line, where):
    do(hand, points.remove, np.array([0]))
    if where == "the priors":
        hand.window.left.open_only(["priors"])
        hand.settle()
        section = hand.window.left.sections["priors"].contents
        field = next(each for each in section.findChildren(QLineEdit) if each.isVisible())
        field.setFocus()
    else:
        table = hand.control("Classes", QTableView)
        table.setCurrentIndex(table.model().index(0, 2))
        table.edit(table.currentIndex())
        field = table.findChild(QLineEdit)
    field.selectAll()
    QTest.keyClicks(field, "0.9")
    hand.push("Undo", QToolButton)
    hand.window.canvas.setFocus()
    hand.settle()
    assert not hand.document.chosen_priors and len(hand.document.points) == 29
    hand.keys("Ctrl+Y")
    assert len(hand.document.points) == 28


def test_a_figure_s_titles_are_saved_and_stay_with_their_axes(hand, line, tmp_path):
    def typing(dialog):
        dialog.heading.setText("Survey")
        next(each for each in dialog.findChildren(QLineEdit) if each.accessibleName() == "x title").setText(
            "cm"
        )
        dialog.accept()

    with hand.answering(typing):
        hand.keys("Ctrl+E")
    do(hand, preparing.choose, ["pulse", "height"], "group")
    save_scene(tmp_path / "s.gdaviz", hand.document)
    hand.show(load_scene(tmp_path / "s.gdaviz"))

    def reading(dialog: ExportDialog):
        chosen = dialog.chosen
        assert (chosen.title, chosen.lettering.x_title, chosen.lettering.y_title) == ("Survey", "", "cm")
        dialog.reject()

    with hand.answering(reading):
        hand.keys("Ctrl+E")


@pytest.mark.parametrize(
    "edit",
    [
        lambda document: options.instruments(document, whitened_class=7),
        lambda document: options.show(document, repeats=0),
        lambda document: classes.change(document, 1, name="A"),
        lambda document: replace(document, classes=document.classes[:2]),
        lambda document: replace(document, points=document.points.without(np.array([0]))),
    ],
)
def test_the_store_refuses_what_could_not_be_saved_and_opened_again(hand, line, edit):
    before = hand.document
    assert not hand.store.apply("Edit", edit)
    assert hand.document is before and "could not then be saved" in hand.window.status.message.whole


def test_save_never_replaces_a_file_with_one_that_it_cannot_read(tmp_path):
    save_scene(path := tmp_path / "s.gdaviz", survey())
    good = path.read_bytes()
    with pytest.raises(InputError, match="nothing was replaced"):
        save_scene(path, classes.change(survey(), 1, name="A"))
    assert path.read_bytes() == good and list(tmp_path.iterdir()) == [path]


def test_the_first_save_asks_and_the_scene_remembers(hand, line, tmp_path):
    do(hand, preparing.set_condition, "where", 'consent == "yes"')
    path, dropped = tmp_path / "s.gdaviz", str(survey().points.values[3, 0])
    with hand.answering(naming(path), choosing("Cancel")):
        hand.keys("Ctrl+S")
    assert not path.exists()
    with hand.answering(naming(path), choosing("Only", "“person”, “email”, “sex” and “pulse”", "7 rows")):
        hand.keys("Ctrl+S")
    assert not any(word in path.read_text("utf-8") for word in ("Name", "@", "email", '"no"', dropped))
    assert load_scene(path).saves_whole_table is False and hand.document.ids
    assert "7 left out" in preparation(load_scene(path))
    hand.choose("save-whole-table")
    hand.keys("Ctrl+S")
    assert all(word in path.read_text("utf-8") for word in ("Name", "@", dropped))


def test_hand_edits_are_told_above_the_plot_and_in_the_report_and_can_be_taken_back(hand, line, tmp_path):
    as_read = hand.document.points.values
    assert "by hand" not in line.facts.text() and not line.restore.isVisible()
    do(hand, points.remove, np.arange(10))
    hand.keys("M")
    for point in hand.document.points.values[:3]:
        hand.drag(point, point + np.array([1.5, 0]))
    told = "19 rows; 10 deleted and 3 moved by hand"
    assert line.facts.text().startswith(told) and told in preparation(hand.document)
    save_scene(tmp_path / "s.gdaviz", hand.document)
    hand.show(load_scene(tmp_path / "s.gdaviz"))
    assert line.isVisible() and line.facts.text().startswith(told)
    hand.push("Back to the rows as read")
    assert np.array_equal(hand.document.points.values, as_read) and "by hand" not in line.facts.text()


def test_the_line_follows_a_split_and_a_reduction(hand, line):
    do(hand, data.split, 0.3, 1)
    do(hand, reduced)
    assert "9 for testing" in line.facts.text() and "reduced to" in line.facts.text()


def test_a_save_that_would_take_more_out_of_the_file_asks_again(hand, tmp_path):
    path = tmp_path / "s.gdaviz"
    save_scene(path, replace(only_what_is_in_use(survey()), saves_whole_table=False))
    hand.window.files.open(path)
    hand.settle()
    do(hand, preparing.tick, "weight", False)
    with hand.answering(choosing("Keep", "“weight”")):
        hand.keys("Ctrl+S")
    assert "weight" in load_scene(path).table.by_name


def test_a_class_without_points_is_named_nowhere(hand, tmp_path):
    hand.show(classes.rename(preparing.set_condition(survey(), "where", 'group != "C"'), 2, "Secret"))
    assert "Secret" not in str(class_legend(hand.store.analysis, Rect(0, 0, 600, 60), hand.store.style))
    export_parameters(tmp_path / "a.R", hand.document)
    assert "Secret" not in (tmp_path / "a.R").read_text()
    deleted = points.remove(survey(), np.flatnonzero(survey().points.labels == 2))
    assert only_what_is_in_use(deleted).class_names == ("A", "B")


def test_a_class_that_only_a_test_file_had_goes_with_it():
    further = document_from_text(survey_text().replace(",C\n", ",D\n"), "group", ["height", "weight"])
    tested = data.add_test_rows(survey(), further.table)
    assert "D" in tested.class_names and data.remove_test_rows(tested).class_names == ("A", "B", "C")


def test_rows_that_are_filtered_out_do_not_count_as_added():
    added = points.add(survey(), np.array([170.0, 70.0]), 0)
    assert "1 added" in preparation(added)
    assert "added" not in preparation(preparing.set_condition(added, "where", 'consent == "yes"'))


def test_a_new_edit_leaves_nothing_to_redo(hand):
    hand.click((0, 0), (1, 1))
    hand.keys("Ctrl+Z")
    hand.click((2, 0))
    clicked = hand.document
    hand.keys("Ctrl+Shift+Z")
    assert hand.document is clicked and not hand.window.commands["redo"].isEnabled()


def test_a_cancelled_close_leaves_the_lesson_at_its_step(hand):
    hand.click((1, 1))
    hand.window.lessons.play_shipped("lda", 2)
    with hand.answering(pressing("Cancel")):
        assert not hand.window.close()
    assert hand.window.lessons.playing.index == 2
    hand.keys("Ctrl+Shift+L")
    assert len(hand.document.points) == 1


def test_after_a_dialog_space_presses_no_button(hand):
    hand.window.focusWidget().clearFocus()
    with hand.answering(lambda dialog: dialog.reject()):
        hand.window.commands["open"].trigger()
    hand.keys("Space")
    assert hand.window.canvas.hasFocus() and len(hand.document.classes) == 2
