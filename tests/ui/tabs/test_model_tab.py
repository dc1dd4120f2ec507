import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QSignalSpy
from scipy.stats import norm
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from gdaviz.model.document import Document
from gdaviz.model.edits import classes, options, points, shaping
from gdaviz.model.gaussian import Gaussian
from tests.ui.tabs.scenes import SCENES, click_cell, cloud, figures_after, settle


def members(document, label):
    return document.points.values[document.points.labels == label]


def test_it_shows_each_mean_and_covariance_and_the_boundary(open_tab):
    document = cloud()
    text = open_tab("Model", document).text
    a, b = members(document, 0), members(document, 1)
    for name, values in (("A: 30 points · prior 0.500", a), ("B: 30 points · prior 0.500", b)):
        expected = [*values.mean(axis=0), *np.cov(values.T).ravel()]
        assert figures_after(name, text, 6) == pytest.approx(expected, abs=0.006)
    first, second = np.linalg.inv(np.cov(a.T)), np.linalg.inv(np.cov(b.T))
    expected = [*((second - first) / 2).ravel(), *(first @ a.mean(axis=0) - second @ b.mean(axis=0))]
    assert figures_after("\nW =", text, 6) == pytest.approx(expected, abs=0.006, rel=0.01)


def test_a_mean_far_from_zero_keeps_the_digits_that_matter(open_tab):
    document = SCENES["far"]()
    shown = figures_after("μ =", open_tab("Model", document).text, 2)
    assert shown == pytest.approx(members(document, 0).mean(axis=0), abs=0.001, rel=0)


def test_the_pair_is_chosen_only_among_three_or_more(open_tab, qtbot):
    assert not open_tab("Model", cloud()).pair.isVisible()
    tab = open_tab("Model", cloud("ABC"))
    before = figures_after("w₀ =", tab.text)[0]
    qtbot.keyClick(tab.pair.first, Qt.Key.Key_Down)
    settle()
    assert "“B” beats “A”" in tab.text
    assert figures_after("w₀ =", tab.text) == [-before]
    qtbot.keyClick(tab.pair.first, Qt.Key.Key_Down)
    settle()
    assert "“C” beats “A”" in tab.text
    tab.store.apply("Remove", lambda document: classes.remove(document, 2))
    settle()
    assert "“A” beats “B”" in tab.text and not tab.pair.isVisible()


def test_the_matrix_is_in_sight_and_signals_only_changes(open_tab, qtmodeltester):
    tab = open_tab("Model", options.show(SCENES["three"](), truth=True))
    matrix = tab.confusion.matrix
    qtmodeltester.check(matrix)
    assert tab.confusion.geometry().bottom() < tab.height()
    changes = QSignalSpy(matrix.dataChanged)
    tab.store.apply("Nudge", lambda document: points.shift(document, np.array([0]), np.array([1e-6, 0])))
    settle()
    assert changes.count() == 0
    tab.store.apply("Add", lambda document: points.add(document, [2.3, -1], 0))
    settle()
    assert changes.count() == 1 and matrix.index(0, 1).data() == "1"
    tab.store.apply("Add a class", classes.add)
    settle()
    assert matrix.rowCount() == matrix.columnCount() == 4


def test_choosing_a_cell_selects_its_points(open_tab, qtbot):
    document = options.settings(SCENES["truth"](), divisor="mle")
    values, labels = document.points.values, document.points.labels
    predicted = QuadraticDiscriminantAnalysis().fit(values, labels).predict(values)
    tab = open_tab("Model", document)
    click_cell(qtbot, tab.confusion, 1, 0)
    assert len(tab.store.selection)
    assert tab.store.selection.tolist() == np.flatnonzero((labels == 1) & (predicted == 0)).tolist()
    qtbot.keyClick(tab.confusion, Qt.Key.Key_Up)
    qtbot.keyClick(tab.confusion, Qt.Key.Key_Space)
    assert tab.store.selection.tolist() == np.flatnonzero((labels == 0) & (predicted == 0)).tolist()


def test_counts_that_cannot_keep_up_are_marked_until_the_drag_ends(open_tab, qtbot):
    tab = open_tab("Model", cloud(each=25_000))
    gesture = tab.store.begin("Drag")
    gesture.preview(lambda document: points.move(document, np.array([0]), [9, 9]))
    settle()
    click_cell(qtbot, tab.confusion, 0, 0)
    assert tab.confusion.matrix.is_stale and not len(tab.store.selection)
    gesture.commit()
    qtbot.waitUntil(lambda: not tab.confusion.matrix.is_stale)


def test_a_plane_gives_both_error_counts_and_its_loadings(open_tab):
    document = options.settings(SCENES["4 features"](), divisor="mle")
    tab = open_tab("Model", document)
    labels, full = document.points.labels, document.points.values
    here, there = (
        (QuadraticDiscriminantAnalysis().fit(values, labels).predict(values) != labels).sum()
        for values in (tab.store.analysis.points.values, full)
    )
    assert f"This plane: {here} errors; all 4 features: {there}." in tab.text
    assert "of the separation" in tab.text and tab.text.endswith("Left out “Id”: row numbers.")
    loadings = tab.store.analysis.projection.loadings
    assert figures_after("feature 3\t", tab.text, 2) == pytest.approx(loadings[2], rel=0.01)


@pytest.mark.parametrize("shown", [True, False])
def test_the_bayes_error_is_the_closed_form(open_tab, qtbot, shown):
    document = Document()
    for index, x in enumerate((-1, 1)):
        document = shaping.set_truth(document, index, Gaussian.of([x, 0], np.eye(2)))
    document = options.show(shaping.sample_truth(shaping.sample_truth(document, 0, 9), 1, 9), truth=shown)
    tab = open_tab("Model", document)
    qtbot.waitUntil(lambda: f"Bayes error: {norm.cdf(-1):.2%}" in tab.text)
    assert figures_after("True error of this fit:", tab.text)[0] > 100 * norm.cdf(-1)
    assert (tab.text.index("Bayes error") < tab.text.index("Training")) == shown


def test_it_says_what_is_regularised_and_why_fisher_draws_ldas_line(open_tab):
    assert open_tab("Model", SCENES["borrowing"]()).text.count("Regularised") == 1
    fisher = options.settings(cloud(), model="fisher")
    assert "LDA's line" in open_tab("Model", fisher).text
    assert "LDA's line" not in open_tab("Model", options.settings(fisher, within="equal")).text


def test_rounding_in_the_boundary_reads_as_zero(open_tab):
    half = members(cloud(), 0)
    half -= half.mean(axis=0)
    mirrored = np.vstack([half, half * [1, -1]])
    values = np.vstack([np.add(mirrored, [0.7, 0]), np.add(mirrored[::-1], [-0.7, 0])])
    text = open_tab("Model", points.add(Document(), values, np.repeat([0, 1], 60))).text
    assert "×10" not in text
    assert figures_after("\nW =", text, 7) == pytest.approx(
        [0, 0, 0, 0, 1.4 / mirrored[:, 0].var(ddof=1), 0, 0], rel=0.01
    )


def test_a_click_that_overtakes_the_repaint_selects_no_vanished_points(open_tab, qtbot):
    tab = open_tab("Model", cloud())
    tab.store.apply("Clear", points.clear)
    click_cell(qtbot, tab.confusion, 0, 0)
    assert not len(tab.store.selection)
