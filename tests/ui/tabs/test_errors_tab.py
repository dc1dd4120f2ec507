import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from gdaviz.model.describing.remarks import remarks
from gdaviz.model.edits import data, options, points, preparing
from gdaviz.model.evaluation.evaluation import MEANINGS
from tests.files.documents import document_from_text
from tests.ui.tabs.scenes import SCENES, click_cell, cloud, figures_after, settle

LEFT = Qt.MouseButton.LeftButton


def judged(qtbot, tab):
    settle()
    qtbot.waitUntil(lambda: "working" not in tab.paper.text, timeout=30_000)
    return tab.paper.text


def test_leave_one_out_is_that_of_all_features(open_tab, qtbot):
    document = options.settings(cloud("ABC", 4, 20, gap=0.8), divisor="mle")
    values, labels = document.points.values, document.points.labels
    oracle = QuadraticDiscriminantAnalysis(priors=[1 / 3] * 3)
    predicted = cross_val_predict(oracle, values, labels, cv=LeaveOneOut())
    tab = open_tab("Errors", document)
    text = judged(qtbot, tab)
    assert f"Leave-one-out: {(predicted != labels).sum()} of 60 wrong" in text
    assert all(meaning in text for meaning in MEANINGS.values())
    click_cell(qtbot, tab.left_out, 1, 1)
    assert tab.store.selection.tolist() == np.flatnonzero((labels == 1) & (predicted == 1)).tolist()
    within = sum(np.cov(values[labels == k].T) * 19 for k in range(3))
    wilks = np.linalg.det(within) / np.linalg.det(np.cov(values.T) * 59)
    assert figures_after("Wilks' Λ:", text)[0] == pytest.approx(wilks, rel=0.005)


def test_slow_figures_are_never_shown_for_other_points(open_tab, qtbot):
    tab = open_tab("Errors", cloud())
    tab.resize(280, 2000)
    before = judged(qtbot, tab)
    gesture = tab.store.begin("Drag")
    gesture.preview(lambda document: points.move(document, np.array([0]), [-9, -9]))
    qtbot.waitUntil(lambda: "Leave-one-out: working" in tab.paper.text)
    assert tab.left_out.matrix.is_stale
    gesture.cancel()
    settle()
    assert tab.paper.text == before
    tab.store.apply("Move", lambda document: points.move(document, np.array([0]), [-9, -9]))
    assert figures_after("Box's M:", judged(qtbot, tab)) != figures_after("Box's M:", before)


def test_what_is_withheld_says_why(open_tab, qtbot):
    document = SCENES["4 features"]()
    tab = open_tab("Errors", data.reduce(document, data.first_axes(document, "fisher", 2, True)))
    assert "Leave-one-out: withheld\nThese features are Fisher scores" in judged(qtbot, tab)
    assert not tab.left_out.isVisible()


def test_a_cell_of_the_test_rows_selects_them(open_tab, qtbot):
    tab = open_tab("Errors", data.split(cloud(each=40), 0.25, 9))
    assert figures_after("\nTest:", judged(qtbot, tab), 2)[1] == 20
    click_cell(qtbot, tab.test, 0, 0)
    assert len(tab.store.selection) and tab.store.document.points.held_out[tab.store.selection].all()


def test_only_an_axis_that_classifies_gets_a_count_of_its_own(open_tab, qtbot):
    tab = open_tab("Errors", cloud())
    tab.store.apply("Show", lambda document: options.show(document, means=False))
    assert "Turned axis" not in judged(qtbot, tab)
    tab.store.apply("Turn", lambda document: options.turn_axis(document, np.array([0.0, 1.0])))
    assert "Turned axis" not in judged(qtbot, tab)
    tab.store.apply("Fisher", lambda document: options.choose_model(document, "fisher"))
    assert judged(qtbot, tab).startswith("Turned axis") and "Leave-one-out: withheld" in tab.paper.text


def test_a_class_that_is_filtered_out_has_no_row_and_numbered_classes_read_as_classes(open_tab, qtbot):
    rows = [f"{row * 0.37 % 2:.2f},{row * 0.61 % 3 + row % 3:.2f},{row % 3}" for row in range(45)]
    table = document_from_text("\n".join(["a,b,status", *rows]), "status", ["a", "b"])
    tab = open_tab("Errors", preparing.set_condition(table, "where", "status != 1"))
    text = judged(qtbot, tab)
    assert "true \\ predicted\t0\t2\n" in text and "Sensitivity (class 2 found)" in text
    click_cell(qtbot, tab.left_out, 1, 1)
    labels = tab.store.document.points.labels[tab.store.selection]
    assert len(labels) == tab.left_out.matrix.counts[1][1] > 0
    assert {tab.store.document.class_names[label] for label in labels} == {"2"}


def test_a_class_that_only_the_test_rows_have_is_noted_and_is_not_called_found(open_tab, qtbot):
    document = cloud("ABC")
    document = points.hold_out(document, np.flatnonzero(document.points.labels == 2), True)
    tab = open_tab("Errors", points.hold_out(document, np.array([0, 1]), True))
    test = judged(qtbot, tab).partition("\nTest:")[2].partition("Cross-validation")[0]
    assert "specif." in test and "found)" not in test
    assert any("No training row is of class C" in each for each in remarks(document, document.fit))
