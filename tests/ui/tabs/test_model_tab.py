from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QSignalSpy
from scipy.stats import norm
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from gdaviz.model import fit
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Plane
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, options, points, shaping
from gdaviz.ui.tabs.painted_tab import PaintedTab
from tests.ui.tabs.scenes import SCENES, click_cell, cloud, figures_after, painted_text, settle


def members(document, label):
    return document.points.values[document.points.labels == label]


def test_it_shows_each_mean_and_covariance_and_the_boundary(open_tab):
    document = cloud()
    text = open_tab("Model", document).paper.text
    a, b = members(document, 0), members(document, 1)
    for name, values in (("A: 30 points · prior 0.500", a), ("B: 30 points · prior 0.500", b)):
        expected = [*values.mean(axis=0), *np.cov(values.T).ravel()]
        assert figures_after(name, text, 6) == pytest.approx(expected, abs=0.006)
    first, second = np.linalg.inv(np.cov(a.T)), np.linalg.inv(np.cov(b.T))
    expected = [*((second - first) / 2).ravel(), *(first @ a.mean(axis=0) - second @ b.mean(axis=0))]
    assert figures_after("\nW =", text, 6) == pytest.approx(expected, abs=0.006, rel=0.01)


def test_a_mean_far_from_zero_keeps_the_digits_that_matter(open_tab):
    document = SCENES["far"]()
    shown = figures_after("μ =", open_tab("Model", document).paper.text, 2)
    assert shown == pytest.approx(members(document, 0).mean(axis=0), abs=0.001, rel=0)


def test_the_pair_is_chosen_only_among_three_or_more(open_tab, qtbot):
    assert not open_tab("Model", cloud()).pair.isVisible()
    tab = open_tab("Model", cloud("ABC"))
    before = figures_after("w₀ =", tab.paper.text)[0]
    qtbot.keyClick(tab.pair.first, Qt.Key.Key_Down)
    settle()
    assert "“B” beats “A”" in tab.paper.text
    assert figures_after("w₀ =", tab.paper.text) == [-before]
    qtbot.keyClick(tab.pair.first, Qt.Key.Key_Down)
    settle()
    assert "“C” beats “A”" in tab.paper.text
    tab.store.apply("Remove", lambda document: classes.remove(document, 2))
    settle()
    assert "“A” beats “B”" in tab.paper.text and not tab.pair.isVisible()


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


def test_many_features_show_the_full_model_whatever_the_plane(open_tab):
    document = options.settings(SCENES["4 features"](), divisor="mle")
    values, labels = document.points.values * [1, 1, 1000, 1], document.points.labels
    document = replace(document, points=Points.of(values, labels), plane=Plane("features"))
    text = open_tab("Model", document).paper.text
    wrong = (QuadraticDiscriminantAnalysis().fit(values, labels).predict(values) != labels).sum()
    assert f"Training: {wrong} of 150 wrong" in text and text.endswith("Left out “Id”: row numbers.")
    assert figures_after("feature 3\t", text)[0] == pytest.approx(values[labels == 0, 2].mean(), rel=0.01)
    residuals = values - np.array([values[labels == k].mean(axis=0) for k in range(3)])[labels]
    axes = fit(values, labels, divisor="mle").fisher.axes
    loadings = [np.corrcoef(residuals[:, 2], residuals @ axis)[0, 1] for axis in axes.T]
    assert figures_after("feature 3\t", text.split("Loadings")[1], 2) == pytest.approx(loadings, abs=1e-3)
    assert figures_after("feature 1\t", text.split("Coefficients")[1], 2) == pytest.approx(axes[0], rel=0.01)


def test_a_small_mean_shows_three_digits_and_a_drag_over_it_copies_them_all(open_tab, qtbot, qapp):
    document = cloud()
    document = shaping.transform(document, shaping.own_shape(document, 0), np.array([0.04281234, 0.5]))
    tab = open_tab("Model", document)
    paper = tab.paper
    assert "0.0428" in painted_text(paper)
    top, mean = next(
        (part.top, each) for part in paper.blocks for each in part.placed if "0.0428" in each.text
    )
    at, before = QPoint(PaintedTab.margin + mean.x + 9, top + mean.baseline), paper.grab().toImage()
    qtbot.mousePress(paper, Qt.MouseButton.LeftButton, pos=at)
    qtbot.mouseMove(paper, at + QPoint(12, 0))
    qtbot.mouseRelease(paper, Qt.MouseButton.LeftButton, pos=at + QPoint(12, 0))
    assert paper.grab().toImage() != before
    qtbot.keyClick(paper, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert (
        list(map(float, qapp.clipboard().text().strip("[]").split(";")))
        == document.points.moments[0].mean.tolist()
    )


@pytest.mark.parametrize("shown", [True, False])
def test_the_bayes_error_is_the_closed_form(open_tab, qtbot, shown):
    document = Document()
    for index, x in enumerate((-1, 1)):
        document = shaping.set_truth(document, index, Gaussian.of([x, 0], np.eye(2)))
    document = options.show(shaping.sample_truth(shaping.sample_truth(document, 0, 9), 1, 9), truth=shown)
    tab = open_tab("Model", document)
    qtbot.waitUntil(lambda: f"Bayes error: {norm.cdf(-1):.2%}" in tab.paper.text)
    assert figures_after("True error of this fit:", tab.paper.text)[0] > 100 * norm.cdf(-1)
    assert (tab.paper.text.index("Bayes error") < tab.paper.text.index("Training")) == shown


def test_it_says_what_is_regularised_and_why_fisher_draws_ldas_line(open_tab):
    assert open_tab("Model", SCENES["borrowing"]()).paper.text.count("Its Σ is regularised") == 1
    fisher = options.settings(cloud(), model="fisher")
    assert "LDA's line" in open_tab("Model", fisher).paper.text
    assert "LDA's line" not in open_tab("Model", options.settings(fisher, within="equal")).paper.text


def test_rounding_in_the_boundary_reads_as_zero(open_tab):
    half = members(cloud(), 0)
    half -= half.mean(axis=0)
    mirrored = np.vstack([half, half * [1, -1]])
    values = np.vstack([np.add(mirrored, [0.7, 0]), np.add(mirrored[::-1], [-0.7, 0])])
    text = open_tab("Model", points.add(Document(), values, np.repeat([0, 1], 60))).paper.text
    assert "×10" not in text
    assert figures_after("\nW =", text, 7) == pytest.approx(
        [0, 0, 0, 0, 1.4 / mirrored[:, 0].var(ddof=1), 0, 0], rel=0.01
    )


def test_a_click_that_overtakes_the_repaint_selects_no_vanished_points(open_tab, qtbot):
    tab = open_tab("Model", cloud())
    tab.store.apply("Clear", points.clear)
    click_cell(qtbot, tab.confusion, 0, 0)
    assert not len(tab.store.selection)


def test_beside_the_means_stand_each_class_s_own_standard_deviations(open_tab):
    document = options.choose_model(cloud(dimension=9, each=6), "qda")
    text = open_tab("Model", document).paper.text
    assert "unbiased" not in text
    own = members(document, 0)[:, 0]
    assert figures_after(document.features[0], text, 2) == pytest.approx(
        [own.mean(), own.std(ddof=1)], abs=0.02
    )


def test_logistic_coefficients_are_given_once(open_tab):
    text = open_tab("Model", options.choose_model(cloud(gap=0.5), "logistic")).paper.text
    assert "Log odds of B against A" in text and "w₀" not in text
