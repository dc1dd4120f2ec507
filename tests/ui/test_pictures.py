"""Pictures in the window: seeing them, probing them, and drawing one."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

from gdaviz.files.examples import staged_example
from gdaviz.model.analysis import Analysis
from gdaviz.model.data.projection import Plane
from gdaviz.model.edits import data, options, preparing
from gdaviz.model.instruments.pictures import gallery_job
from tests.ui.hand import LEFT, naming
from tests.ui.layout_faults import flat


def arc(x, y, across, down, start=0.0, end=1.0):
    """Clockwise on the screen, in turns from the right."""
    angles = 2 * np.pi * np.linspace(start, end, 14)
    return list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True))


# On a pad of 100 × 100.
STROKES = {
    "0": [arc(50, 50, 24, 38)],
    "1": [[(50, 10), (50, 90)]],
    "2": [[*arc(48, 30, 22, 19, 0.5, 1.1), (25, 88), (78, 88)]],
    "3": [[*arc(46, 29, 22, 19, 0.55, 1.25), *arc(46, 69, 26, 21, 0.75, 1.42)]],
    "4": [[(50, 10), (22, 62), (80, 60)], [(64, 36), (58, 92)]],
    "5": [[(75, 12), (32, 12), (28, 48), *arc(48, 66, 25, 23, 0.65, 1.4)]],
    "6": [[(60, 10), (40, 28), (28, 60), *arc(50, 70, 22, 19, 0.5, -0.5)]],
    "7": [[(25, 12), (75, 12), (42, 90)], [(35, 50), (78, 50)]],
    "8": [arc(50, 29, 19, 18), arc(50, 69, 23, 21)],
    "9": [arc(48, 30, 22, 19), [(70, 30), (70, 72), (58, 88), (32, 88)]],
}


@pytest.fixture
def digits(hand):
    hand.show(staged_example("digits"))
    return hand


def said_of_case(hand):
    analysis = hand.store.analysis
    return hand.document.classes[analysis.full.rule.predict(analysis.case[None])[0]].name


def test_digits_drawn_on_the_pad_are_recognised_and_each_stroke_is_a_step(digits):
    digits.keys("Shift+N")
    pad, right = digits.control("Drawing pad"), []
    for name, strokes in STROKES.items():
        digits.drag_pixels((20, 20), button=Qt.MouseButton.RightButton, on=pad)
        for stroke in strokes:
            digits.drag_pixels(*stroke, on=pad)
        right += [name] * (said_of_case(digits) == name)
    assert len(right) >= 8, right
    digits.window.canvas.setFocus()
    digits.keys("Ctrl+Z", "Ctrl+Z")
    assert digits.document.case == ()


def test_a_picture_file_of_any_size_and_polarity_is_the_new_case(digits, tmp_path):
    sheet = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(sheet).ellipse((250, 20, 310, 120), outline="navy", width=4)
    sheet.save(tmp_path / "mine.png")
    with digits.answering(naming(tmp_path / "mine.png")):
        digits.keys("Ctrl+O")
    assert len(digits.document.points) == 1797 and said_of_case(digits) == "0"


def test_a_place_among_the_components_is_the_mean_and_those_directions():
    values = load_digits().data
    analysis = Analysis(data.choose_plane(staged_example("digits"), Plane("pca", standardise=False)))
    peer = PCA(2).fit(values)
    place = analysis.projection.apply(values[7])
    assert np.allclose(
        analysis.picture_at(place).ravel(),
        (peer.inverse_transform(peer.transform(values[7:8]))[0] / 16).clip(0, 1),
    )


def test_the_probe_turns_a_three_into_an_eight(digits):
    digits.show(preparing.set_condition(digits.document, "where", 'digit in ("3", "8")'))
    analysis, seen = digits.store.analysis, []
    digits.keys("O")
    for gaussian in analysis.plane.gaussians.values():
        digits.click(gaussian.mean)
        (card,) = (
            each
            for each in digits.window.canvas.cards.drawn
            if each.accessibleName().startswith("The picture")
        )
        seen += [mark.pixels[..., 0].ravel() for mark in card.marks if hasattr(mark, "pixels")]
    means = [each.mean for each in analysis.full.gaussians.values()]
    likeness = np.corrcoef(seen, means)[:2, 2:]
    assert likeness.diagonal().min() > 0.99 > likeness[0, 1]


def test_the_cursor_enlarges_a_picture_and_a_cell_shows_its_own_with_their_posteriors(digits):
    at = digits.page(digits.store.analysis.plane.points.values[0])
    before = digits.picture()
    digits.move_to(at)
    digits.settle()
    assert (digits.picture() != before).any(axis=2).sum() > 90 * 90 * 0.9
    matrix = digits.control("Confusion matrix of the training points")
    QTest.mouseClick(matrix.viewport(), LEFT, pos=matrix.visualRect(matrix.model().index(8, 1)).center())
    digits.settle()
    digits.keys("Ctrl+C")
    assert len(QApplication.clipboard().text().splitlines()) == 1 + 10
    rows, fit = digits.store.selection, digits.store.analysis.full
    assert matrix.pictures.isVisible() and len(rows) == len(matrix.pictures.tiles) == 10
    assert np.array_equal(matrix.pictures.tiles[0].picture * 16, load_digits().images[rows[0]])
    assert (
        matrix.pictures.tiles[0].caption
        == f"{fit.classifier.posteriors(load_digits().data[rows[:1]])[0, 1]:.2f}"
    )


def test_the_view_shows_the_means_and_one_click_turns_them(digits, qtbot):
    def first_mean():
        digits.settle()
        qtbot.waitUntil(lambda: digits.window.canvas.jobs.share is None)
        digits.settle()
        return next(mark for mark in flat(digits.window.canvas.marks) if hasattr(mark, "pixels")).pixels[
            ..., 0
        ]

    digits.choose_view("Pictures")
    zero = load_digits().images[load_digits().target == 0].mean(axis=0) * 255 / 16
    assert np.abs(first_mean() - zero).max() <= 0.5
    digits.push("Turn the pictures")
    assert np.abs(first_mean() - zero.T).max() <= 0.5


def test_pictures_drawn_under_qda_are_smoother_than_under_naive_bayes():
    def roughness(model):
        analysis = Analysis(options.choose_model(staged_example("digits"), model))
        shelves = gallery_job(
            analysis.pictures, analysis.full, None, analysis.document.class_names, "drawn", 1
        ).run()
        offsets = np.array(
            [[tile.picture - shelf.tiles[0].picture for tile in shelf.tiles[1:]] for shelf in shelves]
        )
        return np.square(np.diff(offsets, axis=2)).mean() / np.square(offsets).mean()

    assert roughness("qda") < 0.75 * roughness("naive-bayes")


def test_a_folder_of_test_pictures_is_judged_and_says_that_it_joins_a_split(hand, tmp_path):
    images, labels = load_digits(n_class=2, return_X_y=True)
    for row in range(46):
        folder = tmp_path / ("known" if row < 40 else "new") / str(labels[row])
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray((15 * images[row]).astype(np.uint8).reshape(8, 8)).save(folder / f"{row}.png")
    hand.window.files.open(tmp_path / "known")
    hand.settle()
    hand.store.apply("Split", lambda document: data.split(document, 0.25, 1))
    with hand.answering(naming(tmp_path / "new")):
        hand.choose("test-folder")
    points = hand.document.points
    assert points.test_count == 16 and points.labels[40:].tolist() == sorted(labels[40:46])
    assert "together with the 10 earlier test rows" in hand.window.status.message.text()
