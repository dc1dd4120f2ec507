from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPalette, QShortcut
from PySide6.QtTest import QSignalSpy
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.model.edits import options, points
from gdaviz.ui.tabs.data import points_model
from gdaviz.ui.tabs.data.data_tab import typed_point
from tests.ui.tabs.scenes import SCENES, click_cell, cloud, settle

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton


def column(tab, title):
    return [each.title for each in tab.table.points.columns].index(title)


def listed(tab, title):
    model = tab.table.points
    return [model.index(row, column(tab, title)).data() for row in range(model.rowCount())]


def click_header(qtbot, tab, title):
    header = tab.table.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(column(tab, title)) + 9, 9))
    settle()


def open_editor(qtbot, tab, row, title):
    view = tab.table
    click_cell(qtbot, view, row, column(tab, title))
    qtbot.mouseDClick(view.viewport(), LEFT, pos=view.visualRect(view.currentIndex()).center())
    return view.indexWidget(view.currentIndex())


def enter(qtbot, editor, text):
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Key.Key_Return)
    settle()


def test_the_model_keeps_its_contract_through_edits_and_sorting(open_tab, qtbot, qtmodeltester):
    tab = open_tab("Data", cloud(each=4))
    qtmodeltester.check(tab.table.points)
    click_header(qtbot, tab, "x₁")
    for edit in (lambda d: points.add(d, [[0, 0], [-9, 1]], 1), lambda d: points.remove(d, np.arange(3))):
        tab.store.apply("Edit", edit)
        settle()
        kept = tab.store.document.points
        assert listed(tab, "#") == [str(row) for row in kept.rows[np.argsort(kept.values[:, 0])]]


def test_predictions_are_those_of_the_model_on_all_features(open_tab, qtbot):
    document = options.settings(SCENES["4 features"](), divisor="mle")
    values, labels = document.points.values, document.points.labels
    posteriors = QuadraticDiscriminantAnalysis().fit(values, labels).predict_proba(values)
    tab = open_tab("Data", document)
    assert listed(tab, "Pred.") == [document.classes[k].name for k in posteriors.argmax(axis=1)]
    click_header(qtbot, tab, "P")
    click_header(qtbot, tab, "P")
    assert listed(tab, "P") == [f"{p:.2f}" for p in np.sort(posteriors.max(axis=1))[::-1]]
    click_header(qtbot, tab, "P")
    assert listed(tab, "#")[:3] == ["1", "2", "3"]


def test_clicks_and_keys_select_the_points_of_sorted_rows(open_tab, qtbot):
    tab = open_tab("Data", cloud())
    order, view = np.argsort(tab.store.document.points.values[:, 1]), tab.table
    click_header(qtbot, tab, "x₂")
    click_cell(qtbot, view, 1, 0)
    click_cell(qtbot, view, 3, 0, Modifier.ShiftModifier)
    click_cell(qtbot, view, 2, 0, Modifier.ControlModifier)
    assert tab.store.selection.tolist() == sorted(order[[1, 3]])
    qtbot.keyClick(view, Key.Key_Down)
    qtbot.keyClick(view, Key.Key_Down, Modifier.ShiftModifier)
    assert tab.store.selection.tolist() == sorted(order[[3, 4]])
    qtbot.keyClick(view, Key.Key_Delete)
    settle()
    assert set(range(1, 61)) - set(map(int, listed(tab, "#"))) == set(order[[3, 4]] + 1)
    qtbot.keyClick(view, Key.Key_A, Modifier.ControlModifier)
    assert len(tab.store.selection) == 58


def test_dragging_over_rows_selects_them(open_tab, qtbot):
    view = open_tab("Data", cloud()).table
    start, end = (view.visualRect(view.points.index(row, 0)).center() for row in (2, 5))
    qtbot.mousePress(view.viewport(), LEFT, pos=start)
    qtbot.mouseMove(view.viewport(), end)
    qtbot.mouseRelease(view.viewport(), LEFT, pos=end)
    assert view.store.selection.tolist() == [2, 3, 4, 5]


def test_half_of_a_million_rows_are_selected_by_reading_only_those_in_sight(open_tab, monkeypatch):
    read, rows_at = [], points_model.rows_at
    monkeypatch.setattr(points_model, "rows_at", lambda a, rows: read.append(len(rows)) or rows_at(a, rows))
    tab = open_tab("Data", cloud(each=500_000))
    tab.store.select(np.arange(1001, 1_000_000, 2))
    settle()
    view, image = tab.table, tab.table.viewport().grab().toImage()
    chosen = view.palette().color(QPalette.ColorRole.Midlight)
    assert 0 <= view.rowViewportPosition(1001) < image.height()
    assert image.pixelColor(image.width() - 1, view.rowViewportPosition(1001) + 2) == chosen
    assert image.pixelColor(image.width() - 1, view.rowViewportPosition(1000) + 2) != chosen
    assert sum(read) < 500


def test_a_typed_coordinate_is_exact_and_an_untouched_one_stays(open_tab, qtbot):
    tab = open_tab("Data", cloud())
    store, start = tab.store, tab.store.document
    enter(qtbot, open_editor(qtbot, tab, 2, "x₁"), "")
    assert store.document is start
    message_shown = QSignalSpy(store.message_shown)
    enter(qtbot, open_editor(qtbot, tab, 3, "x₁"), "abc")
    assert store.document is start and "not a number" in message_shown.at(0)[0]
    enter(qtbot, open_editor(qtbot, tab, 4, "x₂"), "-1/3")
    assert store.document.points.values[4].tolist() == [start.points.values[4, 0], -1 / 3]
    store.undo()
    assert store.document is start


def test_typing_a_digit_edits_the_cell_and_not_the_windows_shortcut(open_tab, qtbot):
    tab = open_tab("Data", cloud())
    shortcut = QSignalSpy(QShortcut("2", tab).activated)
    with qtbot.waitActive(tab):
        tab.activateWindow()
    click_cell(qtbot, tab.table, 0, 1)
    qtbot.keyClick(tab.table, "2")
    enter(qtbot, tab.table.indexWidget(tab.table.currentIndex()), ".5")
    assert tab.store.document.points.values[0, 0] == 2.5 and shortcut.count() == 0


def test_an_edited_row_is_followed_to_its_new_place(open_tab, qtbot):
    tab = open_tab("Data", cloud())
    click_header(qtbot, tab, "x₁")
    first = listed(tab, "#")[0]
    enter(qtbot, open_editor(qtbot, tab, 0, "x₁"), "99")
    assert listed(tab, "#")[-1] == first and tab.table.currentIndex().row() == 59


def test_an_editor_closes_when_its_row_may_have_become_another(open_tab, qtbot):
    tab = open_tab("Data", cloud())
    qtbot.keyClicks(open_editor(qtbot, tab, 2, "x₁"), "77")
    tab.store.apply("Erase", lambda document: points.remove(document, np.array([0])))
    settle()
    assert tab.table.indexWidget(tab.table.currentIndex()) is None
    assert 77 not in tab.store.document.points.values


def test_the_class_and_the_test_flag_are_chosen_from_lists(open_tab, qtbot):
    tab = open_tab("Data", SCENES["split"]())
    qtbot.keyClick(open_editor(qtbot, tab, 0, "Class"), Key.Key_Down)
    settle()
    qtbot.keyClick(open_editor(qtbot, tab, 1, "Test"), Key.Key_Down)
    assert tab.store.document.points.labels[:2].tolist() == [1, 0]
    assert tab.store.document.points.held_out[:2].tolist() == [False, True]


def test_a_point_is_added_by_typing(open_tab, qtbot):
    tab = open_tab("Data", Document())
    qtbot.keyClick(tab.chosen_class, Key.Key_Down)
    enter(qtbot, tab.entry, "1.5")
    assert tab.entry.text() == "1.5" and not len(tab.store.document.points)
    enter(qtbot, tab.entry, " -2")
    assert tab.store.document.points.values.tolist() == [[1.5, -2]] and listed(tab, "Class") == ["B"]


@pytest.mark.parametrize("text", ["1.5 2", "1.5,2", "(1.5, 2)", "1,5; 2", "1,5 2", "3/2 , 2", "1.5\t2"])
def test_a_point_may_be_typed_in_many_ways(text):
    assert typed_point(text, "xy") == [1.5, 2]


@pytest.mark.parametrize("text", ["", "1", "1 2 3", "1,5,2", "1 x", "1,5 2,5 3"])
def test_a_mistyped_point_is_refused(text):
    with pytest.raises(InputError):
        typed_point(text, "xy")


def test_the_table_keeps_its_place_and_its_columns_when_a_row_goes(open_tab, qtbot):
    view = open_tab("Data", cloud(each=100)).table
    view.verticalScrollBar().setValue(80)
    click_cell(qtbot, view, 90, 1)
    width = view.horizontalHeader().length()
    qtbot.keyClick(view, Key.Key_Delete)
    settle()
    assert (view.rowAt(0), view.currentIndex().row(), view.horizontalHeader().length()) == (80, 90, width)


def test_a_specimen_typed_into_measured_data_is_classified_and_not_fitted(open_tab, qtbot):
    tab = open_tab("Data", replace(cloud(), drawn=False))
    before = tab.store.analysis.full.classifier.posteriors(np.array([[0.5, 1]])).max()

    def type_point():
        qtbot.keyClicks(tab.entry, "0.5 1")
        qtbot.keyClick(tab.entry, Qt.Key.Key_Return)
        settle()
        return tab.table.points.row(len(tab.store.document.points) - 1)

    assert tab.chosen_class.currentText() == "unknown"
    assert (type_point().label, type_point().posterior) == (-1, pytest.approx(before))
    qtbot.keyClick(tab.chosen_class, Qt.Key.Key_End)
    assert type_point().label == 1


def test_qt_and_screen_readers_know_the_selected_rows_however_many_ranges_they_make(open_tab):
    tab = open_tab("Data", cloud(each=100_000))
    tab.store.select(np.array([3, 4, 9]))
    settle()
    assert sorted(index.row() for index in tab.table.selectionModel().selectedRows()) == [3, 4, 9]
    tab.store.select(every_other := np.arange(0, 200_000, 2))
    settle()
    tab.table.verticalScrollBar().setValue(150_000)
    settle()
    assert [tab.table.selectionModel().isRowSelected(row) for row in (150_002, 150_003)] == [True, False]
    assert tab.store.selection is every_other
