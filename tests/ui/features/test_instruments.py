"""The instruments, driven with the mouse and the keys."""

import math

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox, QPushButton, QSlider, QToolButton

from gdaviz.figure.marks import Clipped, Group, Label
from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.model.edits import options
from gdaviz.model.scoring.threshold import log_ratio
from tests.ui.hand import RIGHT
from tests.ui.scenes import case, of_points, with_moments

LECTURE = np.array([[2, 1.7], [1.7, 2]])


def words(marks):
    for mark in marks:
        if isinstance(mark, Clipped | Group):
            yield from words(mark.marks)
        elif isinstance(mark, Label):
            yield mark.text


def on_plot(hand):
    return list(words(hand.window.canvas.marks))


def slide(hand, name, share):
    slider = hand.control(name, QSlider)
    hand.drag_pixels((slider.width() / 2, 6), (share * slider.width(), 6), on=slider)


def ink_crossings(hand, y):
    """Where the dark boundary crosses this row of the plot, in the data's units."""
    transform = hand.window.canvas.panes[0].transform
    row = round(transform.to_page(np.array([0, y]))[1])
    columns = np.flatnonzero(hand.picture()[row].max(axis=1) < 70)
    columns = columns[columns > transform.rect.left]
    return transform.to_data(np.array([columns.mean() + 0.5, row + 0.5]))


def bare(document):
    return options.show(document, contours=False, errors=False, fisher_axis=False, means=False)


def test_the_probe_gives_the_distances_of_the_lecture(hand):
    hand.show(of_points(with_moments([0, 0], LECTURE), 0))
    hand.open_instrument("probe")
    hand.settle()
    hand.type_into("Probe x", "2")
    hand.type_into("Probe y", "2")
    hand.push("Pin the probe", QPushButton)
    hand.type_into("Probe x", "1")
    hand.type_into("Probe y", "-1")
    message_shown = on_plot(hand)
    assert "to A: Euclid 2.83, Mahalanobis 1.47" in message_shown
    assert "to A: Euclid 1.41, Mahalanobis 2.58" in message_shown
    assert "posterior" not in message_shown  # of a lone class


def test_probes_are_dragged_and_pinned_with_the_mouse(hand):
    hand.show(case("three"))
    hand.keys("O")
    hand.drag((0, 0), (1, 1))
    hand.click((-2, 2), button=RIGHT)
    hand.drag((1, 1), (3, -1))
    assert np.array(hand.document.instruments.probes) == pytest.approx(np.array([[-2, 2], [3, -1]]), abs=0.03)
    assert "posterior" in hand.control("Why this class?").accessibleDescription()


@pytest.mark.parametrize("units", [1, 1000])
def test_whitening_makes_the_covariance_the_identity_and_its_contour_a_circle(hand, units):
    values = with_moments([1, 2], LECTURE) * [units, 1]
    hand.show(options.show(of_points(values, 0), distances=(2.0,), means=False))
    hand.push("Whitening", QToolButton)
    slide(hand, "Whiten", 1)
    whitening = hand.store.analysis.whitening
    assert np.cov(whitening.matrix(2) @ values.T) == pytest.approx(np.eye(2))
    assert (hand.document.points.values == values).all()
    picture, centre = hand.picture(), hand.page(values.mean(axis=0))
    radius = np.linalg.norm(
        hand.page(values.mean(axis=0) + 2 * np.linalg.cholesky(np.cov(values.T))[:, 0]) - centre
    )
    inked = []
    for angle in np.radians(np.arange(0, 360, 5)):
        x, y = (
            (centre + np.outer(radius + np.array([-0.5, 0, 0.5]), [np.cos(angle), np.sin(angle)]))
            .astype(int)
            .T
        )
        inked.append(picture[y, x, 0].min() < 170)
    assert radius > 80
    assert np.mean(inked) > 0.9  # a label or a point's rim may lie on it


def test_whitening_plays_keeps_the_classes_in_sight_and_editing_works_in_it(hand):
    values = np.vstack([with_moments([-2, 2], LECTURE), with_moments([2, -2], LECTURE)])
    hand.show(of_points(values, np.repeat([0, 1], 40)))
    hand.keys("W", "L")  # another command sends the animation to its end
    assert hand.document.instruments.whitening == 2
    rect = hand.window.canvas.panes[0].transform.rect
    assert all(rect.holds(*hand.page(each)) for each in values)
    hand.click((0.5, 0.5))
    assert hand.document.points.values[-1] == pytest.approx([0.5, 0.5], abs=0.1)
    hand.keys("W")
    hand.finish()
    assert hand.document.instruments.whitening == 0


@pytest.mark.parametrize("within", ["pooled", "equal"])
def test_no_angle_beats_fishers(hand, within):
    values = np.vstack([with_moments([-1, 0], LECTURE, 70), with_moments([2, 0], [[1, -0.6], [-0.6, 2]], 15)])
    hand.show(options.settings(of_points(values, np.repeat([0, 1], [70, 15])), within=within))
    best, axis, seen = hand.store.analysis.plane.axis.phi, drawn_axis(hand.window.canvas.panes[0]), []
    hand.press_at(axis.knob)
    for angle in np.linspace(0, np.pi, 60):
        hand.move_to(axis.pivot + 150 * np.array([np.cos(angle), -np.sin(angle)]))
        weights = hand.store.analysis.plane.axis.weights
        assert weights / np.linalg.norm(weights) == pytest.approx([np.cos(angle), np.sin(angle)], abs=0.01)
        seen.append(hand.store.analysis.plane.axis.phi)
    hand.release_at(axis.knob)
    assert 0.98 * best < max(seen) <= best * (1 + 1e-12)
    hand.keys("Shift+F")
    hand.finish()
    assert hand.store.analysis.plane.axis.by_hand
    assert hand.store.analysis.plane.axis.phi == pytest.approx(best)


def test_a_prior_shifts_ldas_line_and_does_not_turn_it(hand):
    hand.show(bare(case("spheres")))
    hand.keys("L")
    before = np.array([ink_crossings(hand, y) for y in (-2.5, 2.5)])
    hand.push("Priors", QToolButton)
    slide(hand, "Prior 1", 0.9)
    assert hand.store.analysis.plane.classifier.priors == pytest.approx([0.9, 0.1], abs=0.08)
    shifts = np.array([ink_crossings(hand, y) for y in (-2.5, 2.5)])[:, 0] - before[:, 0]
    assert shifts[0] > 0.4
    assert shifts[0] == pytest.approx(shifts[1], abs=0.03)


@pytest.mark.parametrize("chart", ["histogram", "roc"])
def test_the_cut_the_roc_point_and_the_boundary_agree(hand, chart):
    hand.show(options.show(bare(case("spheres")), stage=("plane", "roc"), histogram_elsewhere=True))
    hand.keys("L")
    band = hand.window.centre.charts
    row = band if chart == "histogram" else hand.window.canvas
    target = row.drawings[chart].transform.to_page(np.array([0.7, 5] if chart == "histogram" else [0, 0.7]))
    hand.drag_pixels(target + np.array([20, 0]), target, on=row)
    analysis = hand.store.analysis
    cut, crossing = math.log(hand.document.settings.threshold), ink_crossings(hand, 2.5)
    assert abs(cut) > 1
    assert log_ratio(analysis.plane.classifier, crossing[None])[0] == pytest.approx(cut, abs=0.08)
    transform = band.drawings["histogram"].transform
    dark = np.flatnonzero(hand.picture(band)[round(transform.rect.top + 25)].max(axis=1) < 70)
    dark = dark[(dark > transform.rect.left) & (dark < transform.rect.right)]
    assert dark.mean() + 0.5 == pytest.approx(transform.page_x(analysis.plane.axis.scores(crossing)), abs=2)
    counts = analysis.plane.predictions.training.counts
    assert analysis.plane.roc().rates(np.array([cut]))[0] == pytest.approx(counts[:, 1] / counts.sum(axis=1))


def test_the_cut_on_the_log_ratio_is_qdas_threshold(hand):
    hand.show(case("different"))
    hand.choose("show-log-ratio")
    band = hand.window.centre.charts
    hand.drag_pixels(band.drawings["histogram"].transform.to_page(np.array([2.0, 1])), on=band)
    assert math.log(hand.document.settings.threshold) == pytest.approx(2, abs=0.1)


def test_a_threshold_with_three_classes_says_why_not(hand):
    hand.show(case("three"))
    band = hand.window.centre.charts
    hand.drag_pixels(band.drawings["histogram"].transform.centre, on=band)
    assert "exactly two classes" in hand.window.status.message.whole
    assert hand.document.settings.threshold == 1


def test_pooling_straightens_the_curve_and_the_stops_have_names(hand):
    hand.show(case("different"))
    hand.push("Pool, shrink", QToolButton)
    bends = []
    for share in (0.1, 0.6, 1):
        slide(hand, "Pooling", share)
        bends.append(np.abs(hand.store.analysis.plane.classifier.boundary(0, 1).W).max())
    assert bends[0] > bends[1] > bends[2] == 0
    assert hand.window.commands["lda"].isChecked()
    hand.push("Naive Bayes", QPushButton)
    hand.finish()
    assert "Naive Bayes" in on_plot(hand)
    assert hand.store.analysis.plane.gaussians[0].covariance[0, 1] == 0


def test_editing_in_any_of_the_side_by_side_models_updates_all(hand):
    hand.show(case("concentric"))
    hand.push("Compare", QToolButton)
    hand.push("Models side by side")
    hand.click((4, 4), pane=2)
    panes = hand.window.canvas.panes
    assert [pane.document.settings.model for pane in panes] == ["qda", "lda", "logistic"]
    assert [pane.analysis.plane.estimate.count for pane in panes] == [121] * 3
    assert (
        panes[0].analysis.plane.predictions.training.errors
        < panes[1].analysis.plane.predictions.training.errors
    )


def test_a_pinned_boundary_stays_where_it_was(hand):
    hand.show(bare(case("spheres")))
    hand.keys("L")
    pinned = hand.store.analysis.plane.rule
    hand.keys("B")
    hand.click((-4, 3), (-4, 2.5), button=RIGHT)
    assert [ghost.rule for ghost in hand.document.instruments.ghosts] == [pinned]
    with_ghost = hand.picture()
    hand.keys("Shift+B")
    assert (hand.picture() != with_ghost).any(axis=2).sum() > 300


def test_shading_pales_towards_the_boundary_and_density_towards_the_tails(hand):
    hand.show(
        options.settings(
            bare(
                of_points(
                    np.vstack([with_moments([x, 0], np.eye(2), 6) for x in (-1, 1)]), np.repeat([0, 1], 6)
                )
            ),
            model="lda",
        )
    )
    hand.choose("shading-posterior")
    reds = [hand.colour_at((x, 0.7))[0] for x in (-0.2, -0.8, -1.7)]
    assert reds[0] > reds[1] > reds[2]
    hand.keys("D")
    reds = [hand.colour_at((x, 0.1))[0] for x in (-1, -1.8, -2.6)]
    assert reds[0] < reds[1] < reds[2]


def test_the_nearest_mean_stop_bisects_the_means_of_unequal_classes(hand):
    hand.show(case("unequal"))
    hand.keys("Ctrl+4")
    hand.finish()
    midway = np.mean([each.mean for each in hand.store.analysis.plane.estimate.moments], axis=0)
    assert hand.store.analysis.plane.classifier.posteriors(midway[None])[0] == pytest.approx([0.5, 0.5])


def test_the_whitened_picture_does_not_flip_as_an_edit_tilts_the_cloud_past_45_degrees(hand):
    hand.show(options.instruments(of_points(with_moments([0, 0], [[2.05, 1.7], [1.7, 2]]), 0), whitening=2.0))
    before = hand.page((2, 2)) - hand.page((0, 0))
    hand.click((1.2, 2.4), (1.3, 2.5))
    covariance = hand.store.analysis.plane.gaussians[0].covariance
    assert covariance[0, 0] < covariance[1, 1]
    assert hand.page((2, 2)) - hand.page((0, 0)) == pytest.approx(before, abs=0.3 * np.linalg.norm(before))


def test_side_by_side_panes_are_whitened_anew_after_a_drag(hand):
    hand.show(options.instruments(case("tilted"), whitening=2.0))
    hand.keys("L", "Shift+X")
    hand.drag(hand.document.points.values[0], (-3, 2), pane=1)
    pane = hand.window.canvas.panes[1]
    on_page = pane.transform.matrix @ pane.analysis.plane.gaussians[0].covariance @ pane.transform.matrix.T
    assert on_page / on_page[0, 0] == pytest.approx(np.eye(2), abs=1e-9)


def test_the_equation_on_the_plot_is_that_of_the_boundary(hand):
    values = np.vstack([with_moments([0, 0], np.eye(2)), with_moments([2, 1], np.eye(2))])
    hand.show(options.settings(of_points(values, np.repeat([0, 1], 40)), model="lda"))
    hand.window.right.choose("Formula")
    hand.settle()
    hand.push("Write the equation on the plot", QCheckBox)
    assert {"A against B: line", "−2.000 x₁ − 1.000 x₂ + 2.500 = 0"} <= set(on_plot(hand))


def test_a_turned_axis_is_not_passed_off_as_fishers(hand):
    hand.show(options.show(case("tilted"), compared=("lda", "fisher")))
    hand.keys("Shift+P", "X")
    assert [text.split(":")[0] for text in on_plot(hand) if text.endswith(" errors")] == [
        "LDA",
        "Turned axis",
    ]
