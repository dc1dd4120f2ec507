"""The rival models, costs and rejection, and the views that judge them, through the real window."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QSpinBox, QToolButton

from gdaviz.figure.views.registry import VIEWS
from gdaviz.model.classifiers.models import FIRST_MODELS, MODELS
from gdaviz.model.document import Document
from gdaviz.model.edits import data, options
from gdaviz.ui.tabs.painted_tab import PaintedTab
from tests.ui.features.test_instruments import bare, ink_crossings, on_plot, words
from tests.ui.hand import LEFT, PLAIN, RIGHT, naming
from tests.ui.scenes import case


def from_menu(hand, button, text):
    """Open a button's menu with the mouse, and click an entry. Return all the entries."""
    control = hand.control(button, QToolButton)
    menu, entries = control.menu(), {}

    def click():
        entries.update({action.text(): action for action in menu.actions()})
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entries[text]).center())

    QTimer.singleShot(0, click)  # in older Qt, the press returns only once the menu has closed
    QTest.mousePress(control, LEFT)
    hand.reactivate()
    return entries


def tab_text(hand, name):
    hand.window.right.choose(name)
    hand.settle()
    return hand.window.right.currentWidget().findChild(PaintedTab).paper.text


def type_cost(hand, row, column, text):
    table = hand.control("Costs")
    at = table.visualRect(table.model().index(row, column)).center()
    hand.drag_pixels((at.x(), at.y()), on=table.viewport())
    QTest.keyClicks(QApplication.focusWidget(), text)
    hand.keys("Return")


@pytest.mark.parametrize("model", [name for name in MODELS if name not in FIRST_MODELS])
def test_each_model_under_more_draws_from_the_first_clicks(hand, model):
    from_menu(hand, "More models", MODELS[model].title)
    assert hand.window.toolbar.more.isChecked()
    hand.show(options.settings(hand.document, neighbours=1))
    hand.click((-2, 0))
    hand.click((2, 0), button=RIGHT)
    assert (hand.colour_at((-4, 2)), hand.colour_at((4, 2))) == (hand.tint(0), hand.tint(1))
    hand.drag((2, 0), (-3, 2), release=False)
    assert hand.colour_at((-4, 3)) == hand.tint(1)
    assert all(tab_text(hand, name) for name in ("Model", "Formula", "Errors"))


def test_separation_is_drawn_dashed_and_explained_until_the_classes_overlap(hand):
    hand.keys("Shift+R")
    hand.click((-2, 1), (-2, -1), (-1, 0))
    hand.click((2, 1), (2, -1), (1, 0), button=RIGHT)
    assert "separated classes: fitted with a ridge" in on_plot(hand)
    assert "no maximum" in hand.window.status.message.whole and "s.e." not in tab_text(hand, "Model")
    hand.click((1.7, 0))
    assert "separated classes: fitted with a ridge" not in on_plot(hand)
    assert "s.e." in tab_text(hand, "Model")


def test_k_stands_beside_the_model_and_the_gaussians_stay_as_a_layer(hand):
    hand.show(case("moons"))
    assert not [box for box in hand.window.toolbar.findChildren(QSpinBox) if box.isVisible()]
    hand.keys("K")
    QTest.keyClick(hand.control("Neighbours", QSpinBox), Qt.Key.Key_Down)
    hand.settle()
    assert "4 nearest neighbours" in on_plot(hand) and not any("d = " in text for text in on_plot(hand))
    hand.keys("C")
    assert "class Gaussians, which this model does not use" in on_plot(hand)


@pytest.mark.parametrize("tool", ["P", "M"])
def test_dragging_the_boundary_moves_the_cut_off(hand, tool):
    hand.show(bare(options.choose_model(case("spheres"), "lda")))
    hand.keys(tool)
    start, count = ink_crossings(hand, 2.9), len(hand.document.points)
    hand.drag(start, start + np.array([1.2, 0]))
    assert ink_crossings(hand, 2.9)[0] == pytest.approx(start[0] + 1.2, abs=0.04)
    assert hand.document.settings.threshold < 0.2 and len(hand.document.points) == count
    hand.keys("Ctrl+Z")
    assert hand.document.settings.threshold == 1


def test_the_cut_off_the_odds_and_the_costs_follow_each_other(hand):
    hand.show(case("spheres"))
    hand.push("Cut-off, costs", QToolButton)
    hand.rest()
    hand.type_into("Cut-off", "0.2")
    costs = hand.control("Costs").model()
    assert (hand.control("Threshold").text(), costs.index(1, 0).data()) == ("4.00", "4")
    type_cost(hand, 0, 1, "12")
    assert "QDA, cut-off 0.75" in on_plot(hand)
    counts = hand.store.analysis.full.predictions.training.counts
    assert f"Total cost: {12 * counts[0, 1] + 4 * counts[1, 0]}" in tab_text(hand, "Model")
    assert "Bayes risk" in tab_text(hand, "Model")


@pytest.mark.parametrize(("typed", "words"), [("-1", "negative"), ("ten", "not a number")])
def test_a_bad_cost_or_level_changes_nothing(hand, typed, words):
    hand.show(before := case("three"))
    hand.push("Cut-off, costs", QToolButton)
    hand.rest()
    type_cost(hand, 2, 0, typed)
    assert words in hand.window.status.message.whole
    hand.type_into("Reject level", "1.5")
    assert "between 0 and 1" in hand.window.status.message.whole
    assert hand.document.settings == before.settings


def test_the_reject_band_is_grey_and_its_rows_are_counted_apart(hand):
    hand.show(bare(options.choose_model(case("spheres"), "lda")))
    on_line = ink_crossings(hand, 2.9)
    hand.push("Cut-off, costs", QToolButton)
    hand.type_into("Reject level", "0.99")
    assert np.ptp(hand.colour_at(on_line + np.array([0.4, 0]))) < 8 < np.ptp(hand.tint(1))
    assert hand.colour_at((4, 2.9)) == hand.tint(1)
    training = hand.store.analysis.full.predictions.training
    assert training.rejected > 10 and f"{training.rejected} rejected" in tab_text(hand, "Errors")


def test_ticked_models_are_overlaid_with_a_table_that_copies_and_exports(hand, qtbot, tmp_path):
    hand.show(data.split(case("different"), 0.3, 1))
    hand.push("Compare", QToolButton)
    hand.push("Compare with Nearest neighbours", QCheckBox)
    assert any(text.startswith("5 nearest neighbours: ") for text in on_plot(hand))
    band = hand.window.centre.charts
    qtbot.waitUntil(lambda: "…" not in words(band.marks))
    hand.push("Copy the table of models")
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert copied[0] == ["model", "training error", "10-fold error", "test error", "true error", "test AUC"]
    assert all(f"{float(cell):.1%}" in words(band.marks) for row in copied[1:] for cell in row[1:5])
    with hand.answering(naming(tmp_path / "models.csv")):
        hand.choose("export-comparison")
    assert list(csv.reader((tmp_path / "models.csv").read_text("utf-8").splitlines())) == copied
    rows = band.drawings["table"].transform.rect
    hand.drag_pixels((rows.left + 60, rows.bottom - 5), on=band)
    assert hand.document.settings.model == "knn"


def test_a_click_on_the_rank_curve_chooses_that_rank(hand, qtbot):
    hand.show(case("low-rank"))
    offered = hand.choose_view("Error by rank")
    assert "ROC curve" not in offered and "Error over many samples" not in offered
    canvas = hand.window.canvas
    qtbot.waitUntil(lambda: canvas.drawings["rank"].transform is not None)
    hand.drag_pixels(canvas.drawings["rank"].transform.to_page(np.array([2.2, 10])))
    assert (hand.document.settings.model, hand.control("Fisher axes", QSpinBox).value()) == ("fisher", 2)
    assert "test" in on_plot(hand) and not any("test: least" in text for text in on_plot(hand))


def test_the_roc_curve_stands_large_beside_the_plot_and_its_point_drags(hand):
    hand.show(case("skewed"))
    hand.choose("show-roc")
    assert (hand.document.show.stage, hand.document.settings.threshold) == (("plane", "roc"), 1)
    chart = hand.window.canvas.drawings["roc"].transform
    assert chart.rect.height > 280 and "ROC curve of the test rows" in on_plot(hand)
    hand.drag_pixels(chart.centre, chart.to_page(np.array([0.3, 1])))
    sensitivity = hand.store.analysis.full.predictions.test.rates[1, 0]
    assert hand.document.settings.threshold > 1 and f"sensitivity {sensitivity:.1%}" in on_plot(hand)


def test_dragging_across_the_errors_by_cut_off_sets_it(hand):
    hand.show(options.show(case("unequal"), stage=("plane", "cutoff")))
    chart = hand.window.canvas.drawings["cutoff"].transform
    hand.drag_pixels(chart.centre, chart.to_page(np.array([0.2, 50])))
    assert hand.document.settings.threshold == pytest.approx(4)
    assert len(hand.document.points) == 69


def test_slow_views_run_in_the_background_and_can_be_cancelled(hand, qtbot):
    hand.show(options.show(case("tilted"), repeats=5_000))
    hand.choose("view-learning")
    progress = hand.window.progress
    qtbot.waitUntil(progress.isVisible)
    hand.push("Cancel or run again")
    assert "Stopped before it was worked out." in on_plot(hand) and progress.button.text() == "Run again"
    assert hand.window.canvas.jobs.share is None
    hand.push("Samples", QSpinBox)
    hand.keys("Ctrl+A", "1", "0", "Return")
    qtbot.waitUntil(lambda: "Mean true error over 10 samples of each size" in on_plot(hand), timeout=60_000)
    qtbot.waitUntil(progress.isHidden)
    assert {"QDA", "LDA", "Logistic regression"} <= set(on_plot(hand))


def test_every_view_draws_or_says_why_not(hand, subtests):
    for name in VIEWS:
        with subtests.test(name):
            for document in (Document(), case("spheres", 1), case("three", 4), case("different", 12)):
                hand.show(options.show(document, stage=(name,), repeats=10))
                hand.rest()
                drawing, reason = hand.window.canvas.drawings[name], VIEWS[name].why_not(hand.store.analysis)
                assert (
                    reason in drawing.text
                    if reason
                    else drawing.panes or drawing.transform or name in ("histogram", "covariance")
                )
