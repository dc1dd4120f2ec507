"""Spraying, erasing, selecting, and taking hold of classes and true Gaussians."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from gdaviz.model.document import Document
from gdaviz.model.edits import data, shaping
from gdaviz.ui.features.classes import NAME, PRIOR
from tests.ui.hand import RIGHT, SHIFT
from tests.ui.scenes import case, of_points, with_moments

GRID = [(x, y) for y in (-2, 0.3, 2) for x in (-3, -1, 1, 3)]


@pytest.fixture
def grid(hand):
    hand.show(of_points(GRID, [0, 1] * 6))
    hand.keys("M")
    return hand


def test_the_spray_stays_within_its_ring_and_is_one_step(hand):
    hand.keys("S")
    hand.move_to((300, 200))
    radius = hand.window.toolbox.tool.radius
    assert hand.picture()[200, 300 + radius - 1 : 300 + radius + 1].min() < 220
    hand.drag_pixels((300, 200), (500, 200), button=RIGHT)
    pages = hand.page(hand.document.points.values)
    assert len(pages) > 25
    assert np.abs(pages[:, 1] - 200).max() <= radius
    assert set(hand.document.points.labels) == {1}
    hand.keys("Ctrl+Z")
    assert not len(hand.document.points)


def test_the_eraser_takes_all_that_a_quick_stroke_passes(grid):
    grid.keys("E")
    grid.drag((-3.5, 2), (3.5, 2))
    assert grid.document.points.values.tolist() == [list(each) for each in GRID[:8]]


def test_click_box_and_lasso_select(grid):
    grid.click(GRID[0])
    grid.click(GRID[3], modifiers=SHIFT)
    assert grid.store.selection.tolist() == [0, 3]
    grid.drag((-3.5, 2.3), (-0.5, 1.5))
    assert grid.store.selection.tolist() == [8, 9]
    grid.drag((-3.6, -2.4), (0, -2.4), (-3.6, 1.5), button=RIGHT)
    assert grid.store.selection.tolist() == [0, 1, 4]
    grid.keys("Esc")
    assert not len(grid.store.selection)


def test_the_selection_moves_nudges_relabels_and_deletes(grid):
    grid.drag((-3.5, 2.3), (-0.5, 1.5))
    grid.drag(GRID[8], (-2.5, 1.5))
    assert grid.document.points.values[8:10] == pytest.approx(np.array([[-2.5, 1.5], [-0.5, 1.5]]), abs=0.02)
    moved = grid.document
    grid.keys("Right", "Right", "Up")
    assert grid.page(grid.document.points.values[8]) - grid.page(moved.points.values[8]) == pytest.approx(
        [4, -2]
    )
    grid.keys("Ctrl+Z")
    assert grid.document is moved
    grid.keys("2", "Shift+L")
    assert grid.document.points.labels[8:10].tolist() == [1, 1]
    grid.keys("Del")
    assert grid.document.points.rows.tolist() == [1, 2, 3, 4, 5, 6, 7, 8, 11, 12]
    assert not len(grid.store.selection)


@pytest.mark.parametrize("corner", [(-2.5, 1.5), (-0.5, 1.5)])
def test_copied_points_paste_exactly_and_stay_selected(grid, corner):
    grid.drag((-3.5, 2.3), corner)
    copied = grid.document.points.take(grid.store.selection)
    grid.keys("Ctrl+C", "Ctrl+V")
    pasted = grid.document.points.take(grid.store.selection)
    assert grid.store.selection[0] == 12
    assert (pasted.values.tolist(), pasted.labels.tolist()) == (
        copied.values.tolist(),
        copied.labels.tolist(),
    )


def test_a_table_from_a_spreadsheet_pastes_into_an_empty_plot(hand):
    QApplication.clipboard().setText(
        "height\tweight\tsex\n1,62\t55\tf\n1,80\t82\tm\n1,70\t60\tf\n1,85\t90\tm\n"
    )
    hand.keys("Ctrl+V")
    assert hand.document.features == ("height", "weight")
    assert [each.name for each in hand.document.classes] == ["f", "m"]
    assert hand.document.points.values[0].tolist() == [1.62, 55]


@pytest.mark.parametrize("model", "QL")
def test_handles_move_turn_and_stretch_a_class(hand, model):
    values = np.vstack([with_moments([-2, 0], np.diag([1, 0.25])), with_moments([3, 0], np.eye(2))])
    hand.show(of_points(values, np.repeat([0, 1], 40)))
    hand.keys(model, "M")
    hand.drag((-2, 0), (-1, -0.5))
    mean = hand.document.points.values[:40].mean(axis=0)
    assert mean == pytest.approx([-1, -0.5], abs=0.03)
    hand.drag(mean + np.array([2, 0]), mean + np.array([0, 3]))
    assert np.cov(hand.document.points.values[:40].T) == pytest.approx(np.diag([0.25, 2.25]), abs=0.06)
    assert (hand.document.points.values[40:] == values[40:]).all()


def test_a_class_on_a_line_has_no_handle_to_widen_it(hand):
    hand.show(of_points([(-1, 0), (0.2, 0), (1, 0)], 0))
    hand.keys("M")
    shape = shaping.own_shape(hand.document, 0)
    hand.drag(shape.mean + shape.arms[0], shape.mean + np.array([0.5, 0.5]))
    assert np.linalg.matrix_rank(np.cov(hand.document.points.values.T), tol=1e-9) == 1


def test_the_gaussian_tool_draws_a_truth_and_r_resamples_it(hand):
    hand.keys("G")
    hand.drag((-2, 0), (1, 0))
    hand.drag((2, 1), (2, 3), button=RIGHT)
    truth = hand.document.classes[0].truth.gaussian
    assert truth.mean == pytest.approx([-2, 0], abs=0.03)
    assert truth.covariance == pytest.approx(np.diag([2.25, 0.5625]), abs=0.06)
    before = hand.document.points.values
    hand.keys("R", "R")
    assert len(hand.document.points) == 80
    assert (hand.document.points.values != before).all()
    assert len(hand.document.instruments.ghosts) == 2


def test_true_gaussians_classify_with_no_points(hand):
    hand.keys("G")
    hand.control("Sample size").setValue(0)
    hand.drag((-2, 0), (0, 0))
    hand.drag((3, 0), (5, 0), button=RIGHT)
    assert not len(hand.document.points)
    assert (hand.colour_at((-3, 2.5)), hand.colour_at((4, 2.5))) == (hand.tint(0), hand.tint(1))


def test_resampling_loaded_data_leaves_them_alone(hand):
    hand.show(case("moons"))
    before = hand.document.points
    hand.keys("R")
    assert hand.document.points is before
    assert "bootstrap" in hand.window.status.message.whole


def test_the_generator_is_seeded_and_can_be_cancelled(hand):
    def choosing(key):
        def answer(dialog):
            dialog.case.setCurrentText("XOR")
            dialog.seed.setValue(7)
            QTest.keyClick(dialog, key)

        return answer

    with hand.answering(choosing(Qt.Key.Key_Escape)):
        hand.keys("Ctrl+G")
    assert (len(hand.document.points), hand.store.viewport) == (0, Document().home)
    with hand.answering(choosing(Qt.Key.Key_Return)):
        hand.keys("Ctrl+G")
    assert (len(hand.document.points), hand.document.seed) == (120, 7)


def type_in_class_table(hand, row, column, text):
    table = hand.window.left.classes.table
    at = table.visualRect(table.model().index(row, column)).center()
    hand.drag_pixels((at.x(), at.y()), on=table.viewport())
    hand.keys("F2")
    QTest.keyClicks(QApplication.focusWidget(), text)
    hand.keys("Return")


def test_classes_are_renamed_weighted_recoloured_and_removed_in_their_table(hand, qtmodeltester):
    hand.show(case("three"))
    type_in_class_table(hand, 1, NAME, "<b>Pals & 1</b>")
    type_in_class_table(hand, 1, PRIOR, "0,5")
    assert hand.document.classes[1].name == "<b>Pals & 1</b>"
    assert hand.store.analysis.plane.classifier.priors == pytest.approx([0.25, 0.5, 0.25])
    type_in_class_table(hand, 1, PRIOR, "-1")
    assert "between 0 and 1" in hand.window.status.message.whole

    def choosing_red(dialog):
        dialog.setCurrentColor(QColor("#ff0000"))
        dialog.accept()

    with hand.answering(choosing_red):
        hand.push("Change the colour", QToolButton)
    assert hand.colour_at((5, -3)) == (255, 217, 217)
    hand.push("Remove the current class", QToolButton)
    assert ([each.name for each in hand.document.classes], len(hand.document.points)) == (["A", "C"], 120)
    qtmodeltester.check(hand.window.left.classes.model)


def test_a_typed_point_is_undone_from_its_field(hand):
    hand.window.right.choose("Data")
    hand.settle()
    hand.type_into("Coordinates of a new point", "1 2")
    assert len(hand.document.points) == 1
    hand.keys("Ctrl+Z")
    assert not len(hand.document.points)


def test_test_rows_stay_test_rows_through_cut_and_paste(hand):
    hand.show(data.split(case("spheres", 10), 0.3, 1))
    hand.keys("Ctrl+A", "Ctrl+X", "Ctrl+V")
    assert (len(hand.document.points), hand.document.points.held_out.sum()) == (20, 6)


def test_the_selection_follows_its_rows_when_another_class_is_drawn_anew(hand):
    hand.show(case("spheres", 40))
    hand.store.select(np.arange(40, 80))
    hand.keys("G")
    hand.drag((-3, 2), (-2, 2))
    assert hand.document.points.take(hand.store.selection).labels.tolist() == [1] * 40
