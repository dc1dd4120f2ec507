"""The first minutes of a lecture: points placed and moved by hand."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gdaviz.model.samples.generators import CASES
from tests.ui.hand import LEFT, MIDDLE, PLAIN, RIGHT, labels

FIRST = [(-3, -1), (-2, 1), (-4, 0.5), (-2.5, -0.2)]
SECOND = [(3, 1), (2, -1.2), (4, -0.3), (2.6, 0.2)]


@pytest.mark.parametrize("model", "QLF")
def test_each_click_of_two_classes_draws_the_right_colours(hand, model):
    hand.keys(model)
    assert hand.colour_at((-3.4, -0.6)) == (255, 255, 255)
    for count, (first, second) in enumerate(zip(FIRST, SECOND, strict=True), 1):
        hand.click(first)
        assert count > 1 or hand.colour_at((3.4, 0.4)) == (255, 255, 255)
        hand.click(second, button=RIGHT)
        assert hand.document.points.labels.tolist() == [0, 1] * count
        assert hand.colour_at((-3.4, -0.6)) == hand.tint(0)
        assert hand.colour_at((3.5, 0.7)) == hand.tint(1)
    x, y = np.rint(hand.page(FIRST[0])).astype(int)
    assert tuple(hand.picture()[y, x]) == hand.store.class_colour(0)[:3]


def test_a_point_lands_under_the_mouse_and_the_view_stays(hand):
    view = hand.store.viewport
    hand.click((1.5, -2), (5, 4))
    assert hand.document.points.values == pytest.approx(np.array([[1.5, -2], [5, 4]]), abs=0.02)
    assert hand.store.viewport == view
    assert not hand.window.centre.invitation.isVisible()


def test_a_double_click_is_two_points(hand):
    at = hand.window.canvas.mapTo(hand.window, QPoint(300, 200))
    QTest.mouseDClick(hand.window.windowHandle(), LEFT, PLAIN, at)
    assert len(hand.document.points) == 2


def test_number_keys_choose_the_class_and_the_next_number_adds_one(hand):
    hand.keys("2")
    hand.click((0, 0))
    hand.keys("3")
    hand.click((1, 1))
    hand.keys("7")
    assert hand.document.points.labels.tolist() == [1, 2]
    assert "no class 7" in hand.window.status.message.whole


def test_the_fit_and_the_picture_follow_during_a_drag_which_is_one_undo_step(hand):
    hand.click(*FIRST)
    hand.click(*SECOND, button=RIGHT)
    before, picture, histogram = hand.document, hand.picture(), hand.picture(hand.window.centre.charts)
    hand.drag(FIRST[0], (0, -3), (1, -3), release=False)
    assert hand.store.analysis.plane.estimate.gaussians[0].mean == pytest.approx(
        np.mean([(1, -3), *FIRST[1:]], 0), abs=0.02
    )
    assert hand.colour_at((0.6, -2.9)) == hand.tint(0)
    assert (hand.picture(hand.window.centre.charts) != histogram).any()
    hand.release_at(hand.page((1, -3)))
    hand.keys("Ctrl+Z")
    assert hand.document is before
    assert (hand.picture() == picture).all()
    hand.keys("Ctrl+Y")
    assert hand.document.points.values[0] == pytest.approx([1, -3], abs=0.02)


@pytest.mark.parametrize("key", ["Esc", "Ctrl+Z"])
def test_a_drag_can_be_called_off(hand, key):
    hand.click(*FIRST)
    before = hand.document
    hand.drag(FIRST[0], (2, 2), release=False)
    hand.keys(key)
    hand.move_to(hand.page((3, 3)))
    hand.release_at(hand.page((3, 3)))
    assert hand.document is before


def test_losing_the_focus_cancels_a_drag(hand):
    hand.click(*FIRST)
    before = hand.document
    hand.drag(FIRST[0], (2, 2), release=False)
    hand.window.left.classes.table.setFocus()
    assert hand.document is before


def test_the_status_line_says_what_is_missing_and_gives_the_posteriors(hand):
    hand.click(*FIRST)
    hand.click(*SECOND[:2], button=RIGHT)
    assert "B needs 3 points, not on one line" in hand.window.status.message.whole
    hand.move_to(hand.page((-3, 0)))
    assert "P(A) 1.00" in hand.window.status.readout.whole
    assert "0 of 6 wrong" in " ".join(labels(hand.window.canvas.marks))


def test_clearing_can_be_undone(hand):
    hand.click(*FIRST)
    before = hand.document
    hand.choose("clear")
    assert not len(hand.document.points)
    hand.keys("Ctrl+Z")
    assert hand.document is before


def test_the_wheel_zooms_about_the_mouse(hand):
    hand.show(CASES["three"].generate())
    fixed, other = hand.page((2, 1)), hand.page((3, 1))
    hand.wheel((2, 1), 3)
    assert hand.page((2, 1)) == pytest.approx(fixed)
    assert hand.page((3, 1)) - fixed == pytest.approx((other - fixed) * 1.2**3)


def test_middle_drag_and_space_drag_pan_and_add_nothing(hand):
    start = hand.page((0, 0))
    hand.drag_pixels((300, 200), (340, 180), button=MIDDLE)
    QTest.keyPress(hand.window.windowHandle(), Qt.Key.Key_Space)
    hand.drag_pixels((300, 200), (310, 250))
    QTest.keyRelease(hand.window.windowHandle(), Qt.Key.Key_Space)
    assert hand.page((0, 0)) - start == pytest.approx([50, 30])
    assert not len(hand.document.points)


def test_undo_brings_the_histogram_back_the_way_round_that_it_was(hand):
    hand.show(CASES["spheres"].generate())
    before, (first, second) = (
        hand.picture(hand.window.centre.charts),
        hand.store.analysis.plane.estimate.moments,
    )
    hand.drag(second.mean, first.mean + np.array([0, 3]), first.mean + np.array([-3, 0]))
    assert hand.store.analysis.plane.axis.means[0] < hand.store.analysis.plane.axis.means[1]
    hand.keys("Ctrl+Z")
    assert (hand.picture(hand.window.centre.charts) == before).all()


def test_the_key_of_a_disabled_command_says_why(hand):
    hand.keys("R")
    assert "needs points of two classes" in hand.window.status.message.whole
