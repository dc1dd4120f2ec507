"""A whole lecture in one window, with the mouse and the keys alone."""

import json

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QToolButton

from gdaviz.files.examples import load_example
from gdaviz.model.geometry.field import boundary_name
from gdaviz.model.instruments.probe import read_probe
from tests.ui.hand import LEFT, RIGHT, naming, pressing


def typing(*keys):
    def answer(dialog):
        for key in keys:
            QTest.keyClick(dialog.focusWidget(), key)

    return answer


def test_the_lecture(hand, tmp_path):
    open_a_lesson_and_present(hand)
    click_and_spray(hand)
    ask_which_is_closer_and_whiten(hand)
    leave_the_lesson_and_draw_two_classes(hand)
    show_the_nearest_mean_failing(hand)
    show_the_conics(hand)
    pool_and_whiten(hand)
    slide_the_prior(hand)
    turn_the_axis(hand)
    add_an_outlier_and_resample(hand)
    open_the_wine_data(hand, tmp_path)
    export_the_homework(hand, tmp_path)


def open_a_lesson_and_present(hand):
    with hand.answering(typing(Qt.Key.Key_Right, Qt.Key.Key_Return)):
        hand.keys("Ctrl+L")
    hand.keys("F5")
    assert hand.window.isFullScreen()
    assert "Euclid" in hand.window.windowTitle()


def click_and_spray(hand):
    for count, position in enumerate([(-1, -1), (1, 0.6), (0, 0.4)], 1):
        hand.click(position)
        assert hand.store.analysis.plane.estimate.regularised == (count < 3,)
    hand.keys("S")
    hand.drag((-2, -2), (2, 2))
    assert np.corrcoef(hand.document.points.values.T)[0, 1] > 0.6


def ask_which_is_closer_and_whiten(hand):
    hand.keys("PgDown")
    hand.push("(2, 2)")
    hand.keys("PgDown")
    distances = []
    for position in hand.document.instruments.probes:
        (reading,) = read_probe(hand.store.analysis.plane, np.array(position))
        distances += [reading.euclidean, reading.mahalanobis]
    assert distances == pytest.approx([2.83, 1.47, 1.41, 2.58], abs=0.05)
    hand.keys("V", "W")
    hand.finish()
    spread = np.cov(hand.page(hand.document.points.values[hand.document.points.fitted_labels == 0]).T)
    assert spread / spread[0, 0] == pytest.approx(np.eye(2), abs=1e-6)


def leave_the_lesson_and_draw_two_classes(hand):
    with hand.answering():
        hand.keys("Ctrl+Shift+L")
    hand.keys("G")
    hand.drag((-1.2, 0), (1.3, 2.5))
    hand.drag((1.2, -0.2), (3.7, 2.3), button=RIGHT)
    assert len(hand.document.points) == 80


def show_the_nearest_mean_failing(hand):
    hand.keys("L")
    bends_with_the_data = hand.store.analysis.plane.classifier.boundary(0, 1).w
    hand.keys("Ctrl+4")
    hand.finish()
    w, (first, second) = (
        hand.store.analysis.plane.classifier.boundary(0, 1).w,
        hand.store.analysis.plane.estimate.moments,
    )
    assert w / np.linalg.norm(w) == pytest.approx(
        (first.mean - second.mean) / np.linalg.norm(first.mean - second.mean)
    )
    assert abs(w @ bends_with_the_data) < 0.95 * np.linalg.norm(w) * np.linalg.norm(bends_with_the_data)


def show_the_conics(hand):
    hand.keys("Q")
    hand.drag((3.3, -2), (1.3, 0), button=RIGHT)
    assert shape(hand).endswith("hyperbola")
    hand.drag((-1, 0), (-0.5, 0.5), button=RIGHT)
    assert shape(hand).endswith("ellipse")
    hand.wheel((0, 0), -10)
    assert hand.colour_at((20, -12)) == hand.tint(0)
    hand.keys("Ctrl+Z", "Home")


def pool_and_whiten(hand):
    hand.keys("Ctrl+2")
    hand.finish()
    hand.keys("W")
    hand.finish()
    pane = hand.window.canvas.panes[0]
    (line,), means = (
        pane.boundaries(pane.fit.rule),
        [hand.page(each.mean) for each in pane.analysis.plane.estimate.moments],
    )
    assert np.hypot(*(line - means[0]).T) == pytest.approx(np.hypot(*(line - means[1]).T), abs=0.5)
    hand.keys("W")
    hand.finish()


def slide_the_prior(hand):
    before = hand.store.analysis.plane.classifier.boundary(0, 1)
    hand.keys("I")
    hand.push("Priors", QToolButton)
    hand.type_into("Prior 1", "0.9")
    after = hand.store.analysis.plane.classifier.boundary(0, 1)
    assert (after.w, after.w0) == (pytest.approx(before.w), pytest.approx(before.w0 + np.log(9)))
    hand.keys("Ctrl+Z", "I")


def turn_the_axis(hand):
    phis = []
    for key in ("Shift+P", "Shift+M", "Shift+F"):
        hand.keys(key)
        hand.finish()
        phis.append(hand.store.analysis.plane.axis.phi)
    assert max(phis) == phis[-1] == pytest.approx(hand.store.analysis.plane.estimate.fisher.phi)
    hand.keys("T")


def add_an_outlier_and_resample(hand):
    before = hand.document
    hand.keys("Q", "P")
    hand.click((-3.5, 2.5), button=RIGHT)
    assert len(hand.document.points) == 81
    hand.keys("Ctrl+Z", "Ctrl+Z")
    assert hand.document is before
    hand.keys("Q", *"RRRRR")
    assert len(hand.document.instruments.ghosts) == 5


def open_the_wine_data(hand, tmp_path):
    to_wine = typing(*[Qt.Key.Key_Down] * 4, Qt.Key.Key_Right, Qt.Key.Key_Return)
    with hand.answering(to_wine):
        hand.keys("Ctrl+L")
    assert hand.document.features == load_example("wine").features
    hand.keys("I")
    hand.push("Fisher and PCA side by side", QCheckBox)
    fisher, pca = (pane.analysis.plane.predictions.training.errors for pane in hand.window.canvas.panes)
    assert fisher < pca


def export_the_homework(hand, tmp_path):
    with hand.answering(lambda dialog: QTest.mouseClick(dialog.save_button, LEFT), naming(tmp_path / "wine")):
        hand.keys("Ctrl+E")
    for keys in ("Ctrl+Shift+P", "Ctrl+Shift+E"):
        with hand.answering(naming(tmp_path / "wine")):
            hand.keys(keys)
    assert Image.open(tmp_path / "wine.png").width == 2 * hand.window.canvas.width()
    assert len((tmp_path / "wine.csv").read_text("utf-8").splitlines()) == 179
    assert json.loads((tmp_path / "wine.json").read_text("utf-8"))["n"] == 178
    with hand.answering(
        pressing("Discard", "changed steps 1 and"),
        pressing("Save"),
        naming(tmp_path / "lecture"),
        pressing("Cancel"),
    ):
        assert not hand.window.close()
    assert (tmp_path / "lecture.gdaviz").exists()


def shape(hand):
    fit = hand.store.analysis.plane
    return boundary_name(fit.rule, 0, 1, list(fit.gaussians.values()))
