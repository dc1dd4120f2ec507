"""Choosing views, and dragging in the surfaces, the slice and space, through the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest

from gdaviz.cli import main
from gdaviz.figure.views.space import fisher_orbit
from gdaviz.files.examples import load_example
from gdaviz.model.data.projection import Plane
from gdaviz.model.edits import options
from tests.ui.hand import LEFT, PLAIN, RIGHT
from tests.ui.scenes import case


def where(hand, view, title):
    """A pixel from which a drag does that."""
    drawing = hand.window.canvas.drawings[view]
    places = drawing.transform.centre + np.mgrid[-200:200:5, -200:250:5].reshape(2, -1).T
    return np.median([at for at in places if drawing.slide(at).title == title][:9], axis=0)


def test_the_plot_tilts_into_a_surface_and_back_as_one_step_each(hand):
    hand.show(case("different"))
    flat = hand.picture()
    hand.choose_view("Densities")
    assert hand.store.gesture
    hand.finish()
    assert (hand.document.show.stage, hand.document.show.tilt) == (("densities",), 1)
    hand.choose_view("Plane")
    hand.finish()
    assert len(hand.store.open_document.history.done) == 2
    assert np.mean(hand.picture() != flat) < 0.01


def test_a_drag_orbits_a_surface_and_a_mean_takes_its_class_along(hand):
    hand.show(options.stage(case("different"), "densities"))
    before, start = hand.document, np.rint(where(hand, "densities", "Turn the view"))
    hand.drag_pixels(start, start + np.array([50, 25]))
    assert hand.document.show.orbit == pytest.approx((5, 34)) and hand.document.points is before.points
    hand.keys("Ctrl+Z")
    start = where(hand, "densities", "Move a class")
    hand.drag_pixels(start, start + np.array([40, 0]))
    shifts = hand.document.points.values - before.points.values
    moved = np.abs(shifts).sum(axis=1) > 0
    assert len(set(before.points.labels[moved])) == 1 and moved.sum() == len(moved) / 2
    assert np.ptp(shifts[moved], axis=0).max() < 1e-9


def test_a_surface_gets_smoother_once_it_rests(hand, qtbot):
    hand.show(options.stage(case("three"), "posteriors"))
    start = where(hand, "posteriors", "Turn the view")
    hand.drag_pixels(start, start + np.array([20, 0]), release=False)
    draft = hand.picture()
    hand.release_at(start + np.array([20, 0]))
    qtbot.waitUntil(lambda: not np.array_equal(hand.picture(), draft), timeout=20_000)
    assert np.abs(hand.picture() - draft).mean() < 2


def test_the_slice_starts_through_the_means_and_its_ends_drag(hand):
    hand.show(case("tilted"))
    hand.choose_view("Slice")
    (start, end), before = hand.store.analysis.slice, hand.document
    for gaussian in hand.store.analysis.plane.gaussians.values():
        assert np.linalg.det([end - start, gaussian.mean - start]) == pytest.approx(0, abs=1e-9)
    hand.drag(end, (1, 2))
    assert hand.store.analysis.slice == pytest.approx(np.array([start, (1, 2)]), abs=0.05)
    assert hand.document.points is before.points


def test_space_orbits_and_turns_to_fisher_s_view(hand):
    hand.show(replace(load_example("iris"), plane=Plane("features")))
    hand.choose_view("Space")
    before, middle = hand.picture(), hand.window.canvas.drawings["space"].transform.centre
    hand.drag_pixels(middle, middle + np.array([80, 0]))
    assert np.mean(hand.picture() != before) > 0.03
    wanted = fisher_orbit(hand.store.analysis)
    hand.push("Fisher's view")
    hand.finish()
    assert hand.document.show.orbit == wanted


def test_the_band_s_edge_drags_and_a_double_click_enlarges_a_small_view(hand):
    hand.show(options.turn_to(case("different"), 30))
    band, edge = hand.window.centre.charts, hand.window.centre.edge
    height, top = band.height(), edge.mapTo(hand.window, edge.rect().center())
    hand.drag_pixels((top.x(), top.y()), (top.x(), top.y() - 100), on=hand.window)
    assert band.height() == pytest.approx(height + 100, abs=2)
    hand.drag_pixels((200, 100), button=RIGHT, on=band)
    middle = hand._in_window(band.drawings["histogram"].transform.centre, band)
    QTest.mouseDClick(hand.window.windowHandle(), LEFT, PLAIN, middle)
    hand.settle()
    assert hand.document.show.stage == ("histogram",) and hand.document.settings.threshold == 1


def test_one_feature_starts_from_new_and_its_cut_drags(hand):
    hand.choose("new-one-feature")
    hand.click((-3, 0.1), (-2, 0.1), (-1, 0.1))
    hand.click((1, 0.1), (2, 0.1), (3, 0.1), button=RIGHT)
    assert hand.document.dimension == 1 and len(hand.document.points) == 6
    hand.drag((0, 0.9), (0.5, 0.9))
    assert hand.document.settings.threshold == pytest.approx(np.exp(-4 * 0.5), rel=0.15)


def test_the_tilt_exports_as_a_gif_that_starts_flat(tmp_path):
    path = tmp_path / "tilt.gif"
    assert main(["plot", "example:different", "--animate", "tilt", "--size", "320x240", "-o", str(path)]) == 0
    with Image.open(path) as gif:
        first = np.array(gif.convert("RGB"), int)
        gif.seek(gif.n_frames // 2)
        assert gif.n_frames > 10 and np.mean(np.array(gif.convert("RGB"), int) != first) > 0.2
