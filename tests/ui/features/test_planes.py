"""Data with one feature, with many, and with very many rows."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox

from gdaviz.figure.views.plane import error_summaries
from gdaviz.files.examples import load_example
from gdaviz.model.edits import options
from tests.ui.hand import MIDDLE
from tests.ui.scenes import case, of_points


@pytest.fixture
def iris(hand):
    hand.show(load_example("iris"))
    return hand


def pick(hand, name, text):
    box = hand.control(name, QComboBox)
    box.setFocus()
    while box.currentText() != text:
        hand.keys("Down" if box.findText(text) > box.currentIndex() else "Up")
        hand.finish()


def test_many_features_open_on_the_fisher_axes_and_give_both_counts(iris):
    assert iris.store.analysis.axis_titles[0] == "Fisher axis 1 (99.1% of the separation)"
    pick(iris, "Choose the plane", "Two features")
    assert error_summaries(iris.store.analysis)[0] == "this plane: 30 errors; all 4 features: 3"
    pick(iris, "Choose the vertical axis", iris.document.features[3])
    assert iris.store.analysis.plane.points.values.tolist() == iris.document.points.values[:, [0, 3]].tolist()


def test_points_cannot_be_placed_in_a_plane_until_it_is_made_the_data(iris):
    before, shown = iris.document, iris.store.analysis.plane.points.values
    iris.click((-4, 2))
    iris.drag(shown[0], (0, 0))
    assert iris.document is before
    assert "invent its hidden coordinates" in iris.window.status.message.whole
    place = iris.page((1, 1))
    iris.push("Edit this plane as 2-D data")
    assert iris.document.points.values == pytest.approx(shown)
    assert iris.page((1, 1)) == pytest.approx(place)
    iris.click((-4, 2))
    assert len(iris.document.points) == 151


def test_points_in_a_plane_can_be_selected_and_deleted(iris):
    iris.keys("M")
    iris.drag((-11, 3), (-4, -3))
    iris.keys("Del")
    assert iris.document.points.labels.min() == 1


def test_fisher_and_pca_stand_side_by_side(iris):
    iris.push("Fisher and PCA side by side", QCheckBox)
    assert [pane.analysis.projection.kind for pane in iris.window.canvas.panes] == ["fisher", "pca"]


def test_reducing_is_a_step_that_can_be_undone(iris):
    before = iris.document

    def one_axis(dialog):
        dialog.count.setValue(1)
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    with iris.answering(one_axis):
        iris.choose("reduce")
    assert iris.document.features == ("Fisher axis 1",)
    iris.keys("Ctrl+Z")
    assert iris.document is before


def test_one_feature_has_regions_and_takes_clicks(hand):
    hand.show(of_points([[1], [2], [3], [7], [8], [9]], [0, 0, 0, 1, 1, 1]))
    assert (hand.colour_at((4.7, 0.7)), hand.colour_at((5.3, 0.7))) == (hand.tint(0), hand.tint(1))
    hand.click((4, 0.5))
    assert hand.document.points.values[-1] == pytest.approx([4], abs=0.02)


def test_many_points_are_drawn_as_a_density_in_which_no_class_hides_another(hand):
    values = np.random.default_rng(0).standard_normal((60_000, 2))
    hand.show(options.show(of_points(values, np.repeat([0, 1], 30_000)), shading="none", boundaries=False))
    mixed = np.mean([hand.store.class_colour(index)[:3] for index in (0, 1)], axis=0)
    red, _, blue = hand.colour_at((0.3, 0.4))
    assert red - blue == pytest.approx(mixed[0] - mixed[2], abs=35)


def test_a_point_moved_among_many_leaves_no_trace(hand):
    values = np.vstack([[9, 3], np.random.default_rng(0).standard_normal((3_000, 2))])
    hand.show(options.show(of_points(values, 0), contours=False))
    hand.drag((9, 3), (7, 2), (7, -3))
    x, y = np.rint(hand.page([(9, 3), (7, 2), (7, -3)])).astype(int).T
    assert (hand.picture()[y, x].sum(axis=1) < 400).tolist() == [False, False, True]


def test_a_sample_stands_in_only_while_a_gesture_lasts(hand, qtbot):
    hand.show(case("spheres", 110_000))
    settled, before = hand.picture(), hand.document.points.values
    hand.drag_pixels((300, 200), (340, 230), (300, 200), button=MIDDLE)
    qtbot.waitUntil(lambda: bool((hand.picture() == settled).all()))
    hand.keys("M")
    mean = hand.store.analysis.plane.gaussians[0].mean
    hand.drag(mean, mean + np.array([0, 1]), release=False)
    assert "stands in" in hand.window.status.message.whole
    hand.release_at(hand.page(mean + np.array([0, 1])))
    shifts = hand.document.points.values - before
    assert np.abs(shifts[:110_000] - [0, 1]).max() < 0.05
    assert not shifts[110_000:].any()
