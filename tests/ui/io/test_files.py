"""Opening, saving and closing: nothing is lost, and bad input gets a clear message."""

import os

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gdaviz.files.examples import load_example
from gdaviz.files.exports import export_parameters, export_points
from gdaviz.files.scene import load_scene, save_scene
from gdaviz.model.edits import classes, data, keeping, preparing, reporting
from gdaviz.model.estimation import estimate
from gdaviz.model.write_up import Paragraph
from gdaviz.ui.core.background import Cancelled
from gdaviz.ui.io.importing.preview import Use
from gdaviz.ui.io.recent import recent_files
from gdaviz.ui.shell.window import Window
from tests.files.tables.helpers import csv_of, labelled, points
from tests.ui.hand import LEFT, PLAIN, RIGHT, naming, pressing, yield_to_workers
from tests.ui.io.copies import choosing

MARKS = "id;maths;art;grade\n1;5,5;2;pass\n2;6;3,5;pass\n3;7;2,5;pass\n4;1;4;fail\n5;2;;fail\n6;2,5;6;fail\n"


@pytest.fixture
def marks(tmp_path):
    path = tmp_path / "marks.txt"
    path.write_text(MARKS)
    return path


def open_file(hand, path, *answers):
    with hand.answering(naming(path), *answers):
        hand.keys("Ctrl+O")


def test_a_table_opens_from_the_menu_and_says_what_was_left_out(hand, marks):
    open_file(hand, marks)
    assert (hand.document.features, len(hand.document.points)) == (("maths", "art"), 5)
    assert "1 row" in hand.window.status.message.whole
    assert hand.window.windowTitle().startswith("marks.txt")
    assert recent_files() == [(marks,)]


def drop(hand, *paths):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, dropped, LEFT, PLAIN
    QApplication.sendEvent(hand.window.windowHandle(), QDragEnterEvent(QPoint(600, 300), *how))
    QApplication.sendEvent(hand.window.windowHandle(), QDropEvent(QPointF(600, 300), *how))
    hand.settle()


def test_a_table_opens_when_it_is_dropped_on_the_plot(hand, marks):
    drop(hand, marks)
    assert len(hand.document.points) == 5


@pytest.fixture
def trees(tmp_path):
    for name, rows in points().items():
        (tmp_path / f"{name}.csv").write_text(csv_of("len,wid", rows))
    return tmp_path / "ash.csv", tmp_path / "elm.csv"


def test_files_that_are_dropped_chosen_or_reopened_together_are_one_class_each(hand, trees):
    def choose_both(dialog):
        dialog.setDirectory(str(trees[0].parent))
        naming('"ash.csv" "elm.csv"')(dialog)

    def reopen():
        menu = hand.window.commands.menus["Open recent"]
        menu.popup(hand.window.pos())
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(menu.actions()[0]).center())
        hand.reactivate()

    def choose():
        with hand.answering(choose_both):
            hand.keys("Ctrl+O")

    for open_both in (lambda: drop(hand, *trees), choose, reopen):
        hand.keys("Ctrl+N")
        open_both()
        assert (hand.document.class_names, len(hand.document.points)) == (("ash", "elm"), 12)
        assert hand.window.windowTitle().startswith("ash.csv and elm.csv")


def test_a_scene_among_several_files_is_explained(hand, trees):
    save_scene(scene := trees[0].with_name("a.gdaviz"), load_example("iris"))
    with hand.answering(pressing("Ok", "Open a.gdaviz by itself")):
        drop(hand, *trees, scene)


def test_the_line_above_the_plot_says_what_was_read_and_leads_to_the_columns(hand, marks):
    line = hand.window.source_line
    assert not line.isVisible()
    open_file(hand, marks)
    assert all(
        fact in line.facts.text() for fact in ("5 rows", "“grade”", "“maths” and “art”", "“id” and 1 row")
    )
    QApplication.sendEvent(line, QHelpEvent(QEvent.Type.ToolTip, QPoint(5, 5), QPoint(5, 5)))
    assert "missing value in “art”" in line.toolTip() and not line.warning.isVisible()
    assert line.geometry().bottom() < hand.window.centre.picture.geometry().top()

    def leave_out_art(dialog):
        dialog.preview.use_chosen.emit([2], Use.LEFT_OUT)
        dialog.accept()

    with hand.answering(leave_out_art):
        hand.push("Change what is read")
    assert "6 rows" in line.facts.text() and "“id” and “art”" in line.facts.text()
    hand.keys("Ctrl+Z")
    assert "5 rows" in line.facts.text()
    hand.keys("F5")
    assert not line.isVisible()
    hand.keys("F5")
    assert line.isVisible()
    hand.keys("Ctrl+N")
    assert not line.isVisible()


def test_the_line_names_a_lost_class_and_a_guessed_encoding_and_never_widens_the_window(hand, tmp_path):
    names = ",".join(f"<b>a long name for feature {letter}" for letter in "ab")
    rows = [[a, "" if name == "elm" else b, name + "ö"] for a, b, name in labelled(points(0, (6, 6, 6)))]
    (path := tmp_path / "trees.csv").write_bytes(csv_of(f"{names},class", rows).encode("cp1252"))
    least = hand.window.minimumSizeHint().width()
    open_file(hand, path)
    line = hand.window.source_line
    assert "Lost the class “elm" in line.warning.text() and "cp125" in line.warning.text()
    assert "2 features" in line.facts.text() and "<b>" not in line.toolTip()
    assert hand.window.minimumSizeHint().width() == least


def test_test_rows_can_take_their_labels_from_a_further_file(hand, marks):
    open_file(hand, marks)
    marks.with_name("x.csv").write_text("art,maths\n3,6.5\n5,1\n")
    marks.with_name("y.txt").write_text("pass\npass\n")
    answers = (
        naming(marks.with_name("x.csv")),
        pressing("Open", "another file"),
        naming(marks.with_name("y.txt")),
    )
    with hand.answering(*answers):
        hand.choose("open-test-file")
    assert str(hand.store.analysis.plane.predictions.test).startswith("1 of 2 wrong")


def test_a_scene_is_saved_with_its_view_and_opens_again(hand, tmp_path):
    hand.click((1, 1), (2, 0))
    hand.click((-1, 0), button=RIGHT)
    hand.wheel((1, 1), 2)
    assert hand.window.isWindowModified()
    with hand.answering(naming(tmp_path / "week 1.2")):
        hand.keys("Ctrl+S")
    assert not hand.window.isWindowModified()
    picture = hand.picture()
    hand.keys("Ctrl+N")
    open_file(hand, tmp_path / "week 1.2.gdaviz")
    assert (hand.picture() == picture).all()


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+Q"])
def test_unsaved_work_is_never_dropped_unasked(hand, keys, tmp_path):
    hand.click((1, 1))
    drawn = hand.document
    with hand.answering(pressing("Cancel", "Save your changes")):
        hand.keys(keys)
    with hand.answering(pressing("Save"), lambda chooser: chooser.reject()):
        hand.keys(keys)
    assert hand.document is drawn
    assert hand.window.isVisible()
    with hand.answering(pressing("Save"), naming(tmp_path / "kept")):
        hand.keys(keys)
    assert len(load_scene(tmp_path / "kept.gdaviz").points) == 1


def test_saving_never_writes_over_the_table_that_was_opened(hand, marks):
    open_file(hand, marks)
    hand.click((4, 4))
    with hand.answering(naming(marks.with_suffix("")), choosing("Keep")):
        hand.keys("Ctrl+S")
    assert marks.read_text("utf-8") == MARKS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", b"", "empty"),
        ("cut.gdaviz", b'{"format": "gdaviz-scene", "version": 1, "poi', "damaged"),
        ("next.gdaviz", b'{"format": "gdaviz-scene", "version": 99}', "newer"),
    ],
)
def test_a_bad_file_is_explained_and_the_work_stays(hand, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    hand.click((1, 1))
    drawn = hand.document
    open_file(hand, tmp_path / name, pressing("Ok", cause))
    assert hand.document is drawn


def test_a_save_that_fails_is_explained_and_the_work_stays_unsaved(hand, tmp_path):
    hand.click((1, 1))
    hand.store.open_document.path = tmp_path / "gone" / "scene.gdaviz"
    with hand.answering(pressing("Ok", "cannot be saved")):
        hand.keys("Ctrl+S")
    assert hand.window.isWindowModified()


def test_data_too_wide_to_fit_are_offered_a_reduction(hand, tmp_path, monkeypatch):
    monkeypatch.setattr(estimate, "MAX_FIT_FEATURES", 11)
    monkeypatch.setattr("gdaviz.ui.io.reduce_dialog.MAX_FIT_FEATURES", 11)
    rng, path = np.random.default_rng(0), tmp_path / "genes.csv"
    rows = [",".join([*map(str, rng.normal(n % 2, 1, 12).round(3)), "ab"[n % 2]]) for n in range(20)]
    path.write_text("\n".join(rows))
    open_file(hand, path, lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    assert hand.document.features == tuple(f"PC {n}" for n in range(1, 11))


def test_test_rows_come_from_a_second_file(hand, marks):
    open_file(hand, marks)
    other = marks.with_name("later.csv")
    other.write_text("grade,art,maths\npass,3,6.5\npass,5,1\n")
    with hand.answering(naming(other)):
        hand.choose("open-test-file")
    assert str(hand.store.analysis.plane.predictions.test).startswith("1 of 2 wrong")


def test_the_layout_is_remembered(hand):
    hand.keys("I")
    hand.window.right.choose("Errors")
    hand.keys("Ctrl+Q")
    again = Window()
    assert (again.left.isHidden(), again.right.tabText(again.right.currentIndex())) == (True, "Errors")
    again.deleteLater()


def test_a_scene_opens_the_way_round_that_it_was_saved(hand, tmp_path):
    hand.show(load_example("wine"))
    hand.store.apply("Split", lambda document: data.split(document, 0.3, 1))
    hand.keys("O")
    hand.click((2, 2))
    assert hand.store.analysis.orientation.full_flips
    with hand.answering(naming(tmp_path / "wine")):
        hand.keys("Ctrl+S")
    picture = hand.picture()
    hand.keys("Ctrl+N")
    open_file(hand, tmp_path / "wine.gdaviz")
    assert (hand.picture() == picture).all()


def test_saving_asks_before_it_replaces_what_another_window_saved(hand, tmp_path):
    hand.click((1, 1))
    with hand.answering(naming(tmp_path / "shared")):
        hand.keys("Ctrl+S")
    path = hand.store.open_document.path
    save_scene(path, load_example("iris"))
    os.utime(path, (1, 1))
    with hand.answering(pressing("No", "another window"), naming(tmp_path / "mine")):
        hand.keys("Ctrl+S")
    assert [len(load_scene(each).points) for each in (path, tmp_path / "mine.gdaviz")] == [150, 1]


def test_confirming_the_same_columns_keeps_the_edits(hand, marks):
    open_file(hand, marks)
    hand.keys("P")
    hand.click((4, 4))
    with hand.answering(lambda dialog: dialog.accept()):
        hand.choose("columns")
    assert len(hand.document.points) == 6


def test_an_export_that_is_cancelled_leaves_the_old_file(tmp_path):
    def cancel(share):
        raise Cancelled

    path = tmp_path / "old.csv"
    path.write_text("kept")
    for export in (export_points, export_parameters):
        with pytest.raises(Cancelled):
            export(path, load_example("iris"), cancel)
    assert ([*tmp_path.iterdir()], path.read_text("utf-8")) == ([path], "kept")


def test_a_stray_click_on_a_table_adds_no_row_and_a_new_plot_takes_clicks_again(hand, marks):
    open_file(hand, marks)
    hand.click((4, 4))
    assert (len(hand.document.points), hand.window.toolbox.tool.name) == (5, "Move")
    hand.keys("Ctrl+N")
    hand.click((1, 1))
    assert len(hand.document.points) == 1


def test_other_features_keep_the_test_file_and_the_class_names_and_undo_goes_back(hand, tmp_path):
    for name, start in (("train", 0), ("test", 50)):
        rows = [f"{i * 7 % 11}.5,{i * 5 % 13}.25,{i}.75,{'uv'[i % 2]}" for i in range(start, start + 12)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["a,b,c,class", *rows]))

    def use(column, role):
        def answer(dialog):
            dialog.preview.use_chosen.emit([column], role)
            dialog.accept()

        with hand.answering(answer):
            hand.choose("columns")

    open_file(hand, tmp_path / "train.csv")
    use(2, Use.LEFT_OUT)
    with hand.answering(naming(tmp_path / "test.csv")):
        hand.choose("open-test-file")
    hand.store.apply("Rename", lambda document: classes.rename(document, 0, "sick"))
    use(2, Use.FEATURE)
    rows = hand.document.points
    assert [each.name for each in hand.document.classes] == ["sick", "v"]
    assert rows.values[rows.held_out, 2].tolist() == [i + 0.75 for i in range(50, 62)]
    assert rows.labels.tolist() == [0, 1] * 12
    hand.keys("Ctrl+Z")
    assert hand.store.open_document.source.roles.features == (0, 1)


def with_work_on_it(hand, marks):
    def work(document):
        document = preparing.derive(classes.rename(document, 0, "low"), "high", "maths > median(maths)")
        document = preparing.rename(data.split(document, 0.4, 1), "art", "drawing")
        return reporting.set_parts(keeping.keep(document), [Paragraph("My words"), "errors"])

    open_file(hand, marks)
    hand.store.apply("Work", work)
    return hand.document


def reading(**options):
    """An answer to the import dialog, which has the file read with those options."""

    def answer(dialog):
        before = dialog.table
        dialog.choices.asked.emit(options)
        while dialog.table is before or not dialog.ok.isEnabled():
            yield_to_workers()
        dialog.accept()

    return answer


def test_another_code_for_a_gap_keeps_all_the_work(hand, marks):
    before = with_work_on_it(hand, marks)
    with hand.answering(reading(missing=("7",))):
        hand.choose("columns")
    after = hand.document
    assert after.points.rows.tolist() == [1, 2, 4, 6] and after.features == ("maths", "drawing")
    assert (after.report, after.kept, after.class_names) == (before.report, before.kept, before.class_names)
    assert after.points.held_out.tolist() == before.points.held_out[[0, 1, 3, 4]].tolist()
    assert dict(after.recipe.derived)["high"].constants == (2.5,)


@pytest.mark.parametrize("way", [{"layout": "blocks:3,3"}, {"encoding": "cp1253"}])
def test_any_other_reading_asks_first_and_keeps_the_report_s_text(hand, marks, way):
    before = with_work_on_it(hand, marks)
    with hand.answering(reading(**way), pressing("Cancel", "starts afresh")):
        hand.choose("columns")
    assert hand.document is before
    with hand.answering(reading(**way), pressing("Yes", "starts afresh")):
        hand.choose("columns")
    assert hand.document.report == before.report and not hand.document.recipe.derived
