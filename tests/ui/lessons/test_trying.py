"""Each step's “Try” is done by hand. What it promises then happens, and the step's words are still true."""

import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider

from gdaviz.figure.live_numbers import LIVE
from gdaviz.figure.overlays.biplot import drawn_arrows
from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.files.examples import lesson_names
from gdaviz.model.basics.gaussian import largest_first
from gdaviz.model.course.reading import Reader
from gdaviz.ui.features.decisions import CostView
from tests.files.test_lesson_facts import CLAIMS, STEPS
from tests.ui.layout_faults import layout_faults
from tests.ui.lessons.test_course import pick


def at(hand, across, down, view=None):
    """A place in a view's frame, by shares of its width and height."""
    drawings = {**hand.window.centre.charts.drawings, **hand.window.canvas.drawings}
    drawing = drawings[view] if view else next(iter(hand.window.canvas.drawings.values()))
    rect = (drawing.transform or drawing.panes[0].transform).rect
    return rect.left + across * rect.width, rect.top + down * rect.height


def clicks(*shares):
    return lambda hand: [hand.drag_pixels(at(hand, *each)) for each in shares]


def drag(start, end, view=None):
    def act(hand):
        charts = hand.window.centre.charts
        on = charts if view in charts.drawings else None
        hand.drag_pixels(at(hand, *start, view), at(hand, *end, view), on=on)

    return act


def mean(index, *offset):
    def act(hand):
        start = hand.store.analysis.plane.gaussians[index].mean
        hand.drag(start, start + offset)

    return act


def handle(index, factor):
    """Stretches a class along the first feature, or the arm that is nearest to it."""

    def act(hand):
        own = hand.store.analysis.plane.gaussians[index]
        variances, turn = largest_first(own.covariance)
        place = np.abs(turn[0]).argmax()
        arm = 2 * turn[:, place] * math.sqrt(variances[place])
        hand.drag(own.mean + arm, own.mean + factor * arm)

    return act


def far_point(label, *offset):
    def act(hand):
        values = hand.document.points.values[hand.document.points.labels == label]
        start = values[values[:, 0].argmax()]
        hand.drag(start, start + offset)

    return act


def probe_to(*position):
    return lambda hand: hand.drag(hand.document.instruments.probes[-1], position)


def slide(name, key):
    return lambda hand: QTest.keyClick(hand.control(name, QAbstractSlider), key)


def push(*names):
    return lambda hand: [(hand.push(name, QAbstractButton), hand.finish()) for name in names]


def keys(*combinations):
    return lambda hand: [(hand.keys(each), hand.finish()) for each in combinations]


def typed(name, text):
    return lambda hand: hand.type_into(name, text)


def picked(name, text):
    return lambda hand: pick(hand, name, text)


def command(name):
    return lambda hand: hand.window.commands[name].trigger()


def turn(across, down):
    def act(hand):
        knob = drawn_axis(hand.window.canvas.panes[0]).knob
        hand.drag_pixels(knob, np.add(knob, (across, down)))

    return act


def erase_beyond(x):
    def act(hand):
        values = hand.document.points.values
        hand.drag(*values[values[:, 0] > x])

    return act


def arrow_to_the_middle(hand):
    hand.drag_pixels(drawn_arrows(hand.window.canvas.panes[0]).tips[0], hand.page((0, 0)))


def dearer_miss(hand):
    (table,) = hand.window.canvas.cards.findChildren(CostView)
    hand.drag_pixels(table.visualRect(table.model().index(1, 0)).center().toTuple(), on=table.viewport())
    hand.keys("Ctrl+A", "2", "0", "Return")


def a_stroke_on_the_pad(hand):
    pad = hand.control("Drawing pad")
    hand.drag_pixels((pad.width() / 2, 0.15 * pad.height()), (pad.width() / 2, 0.85 * pad.height()), on=pad)


def point_at_a_picture(hand):
    hand.move_to(hand.page(hand.store.analysis.plane.points.values[0]))


def first_pair(hand):
    hand.drag_pixels(at(hand, 0.5, 0.5))


def also_compare(title):
    def act(hand):
        menu = hand.control("Compared models").menu()
        menu.aboutToShow.emit()
        next(each for each in menu.actions() if each.text() == title).trigger()

    return act


END, HOME = Qt.Key.Key_End, Qt.Key.Key_Home
ORBIT = drag((0.1, 0.15), (0.3, 0.3))
# For each step: what is done, and then a condition that holds for the model in use.
TRIES = {
    "gaussian-1": (clicks((0.95, 0.5), (0.9, 0.5), (0.85, 0.5)), "`deviation of A` > 1.2"),
    "gaussian-3": (drag((0.1, 0.15), (0.3, 0.3), "densities"), "always"),
    "gaussian-4": (handle(0, 1.4), "`variance of A` > `variance of A at first`"),
    "gaussian-5": (mean(0, -1, 1), "`mean of A` < -2.4"),
    "distance-1": (clicks((0.4, 0.4), (0.6, 0.5), (0.5, 0.6)), "`smaller eigenvalue of A` > 0"),
    "distance-3": (probe_to(1, 1), "`mahalanobis of A` < 1 and `euclid of A` > 1.3"),
    "distance-4": (handle(0, 1.3), "`larger eigenvalue of A` != 3.7 or `smaller eigenvalue of A` != 0.3"),
    "distance-5": (slide("Whiten", HOME), push("Whiten, or go back"), "always"),
    "distance-6": (push("Whiten, or go back"), "`euclid of A` < 2 and `mahalanobis of A` > 2"),
    "likelihood-3": (far_point(0, 0.5, 1), "`likelihood gap` > 0"),
    "bayes-2": (typed("Prior 2", "0.8"), 'winner == "Chinstrap"'),
    "bayes-6": (probe_to(0.2, 0), "`posterior of A` != `posterior of A at first`"),
    "bayes-7": (drag((0.1, 0.15), (0.1, 0.6), "scores"), "always"),
    "bayes-8": (typed("Prior 2", "0.9"), "constant < `constant at first`"),
    "qda-1": (drag((0.5, 0.1), (0.5, 0.9)), "always"),
    "qda-2": (mean(0, -0.5, 1), 'boundary == "hyperbola"'),
    "qda-3": (lambda hand: hand.wheel((0, 0), 3), "always"),
    "qda-5": (handle(0, 0.8), 'boundary == "ellipse" or boundary == "hyperbola"'),
    "qda-6": (mean(2, 0, -2), "`mean y of C` < 0"),
    "lda-1": (slide("Pooling", END), 'boundary == "line"'),
    "lda-2": (slide("Pooling", END), 'boundary == "line" and pooling == 1'),
    "lda-3": (clicks((0.1, 0.1), (0.15, 0.2)), mean(1, 0.5, 0.5), 'boundary == "line"'),
    "lda-4": (push("Whiten, or go back", "Whiten, or go back"), mean(0, -0.5, 0.3), 'boundary == "line"'),
    "lda-5": (keys("Q", "L"), mean(2, 0, -1.5), 'boundary == "line"'),
    "lda-7": (ORBIT, "always"),
    "lda-9": (clicks((0.2, 0.2), (0.3, 0.2)), "points == 102"),
    "estimation-2": (push("Resample", "Resample"), "points == 20 and `mean of A` != `mean of A at first`"),
    "estimation-3": (keys("Q"), "`full error` < `full error at first`"),
    "estimation-6": (drag((0.1, 0.5), (0.9, 0.5)), "pooling > 0.5"),
    "estimation-7": (also_compare("Naive Bayes"), "always"),
    "priors-3": (drag((0.6, 0.5), (0.4, 0.5), "histogram"), "threshold != `threshold at first`"),
    "priors-4": (drag((0.3, 0.2), (0.95, 0), "roc"), "`errors of B` == 0 and auc == `auc at first`"),
    "priors-5": (push("Equal priors"), "`errors of B` < `errors of B at first`"),
    "costs-2": (dearer_miss, "`errors of malignant` < `errors of malignant at first`"),
    "costs-4": (drag((0.5, 0.5), (0.3, 0.5)), "`cut-off` < 0.4"),
    "fisher-2": (turn(-120, 120), "phi > `phi at first`"),
    "fisher-3": (turn(-120, 120), "phi > `phi at first`"),
    "fisher-4": (turn(60, 20), "phi < `phi at first`"),
    "fisher-5": (mean(0, -0.5, 1), "`errors under LDA` == errors"),
    "fisher-7": (mean(2, 1, 0.5), "`mean of C` > 0.5"),
    "fisher-8": (mean(2, 0, -2.2), "`mean y of C` < 0"),
    "reduction-2": (picked("Choose the plane", "Two features"), 'plane == "features"'),
    "reduction-3": (picked("Choose the vertical axis", "PC 3"), "errors > `errors at first`"),
    "reduction-4": (picked("Choose the vertical axis", "Fisher axis 1"), "errors == 0"),
    "reduction-5": (keys("Q"), "errors == 0"),
    "reduction-7": (keys("F"), "`leave-one-out error` >= 0.5"),
    "logistic-1": (keys("Q"), 'boundary != "line"'),
    "logistic-2": (far_point(1, -2, 15), "`constant under LDA` != `constant under LDA at first`"),
    "logistic-3": (erase_beyond(6), "`errors under LDA` < `errors under LDA at first`"),
    "logistic-4": (keys("L"), "`test error` > `test error at first`"),
    "logistic-5": (also_compare("Nearest neighbours"), "always"),
    "logistic-6": (erase_beyond(4), "errors < `errors at first`"),
    "limits-1": (clicks((0.97, 0.5)), "`variance of A` > 2 * `variance of A at first`"),
    "limits-2": (far_point(0, -1, 1), keys("L"), 'boundary == "line"'),
    "limits-3": (push("Resample"), "`true error` > `bayes error` and `true error` != `true error at first`"),
    "limits-4": (keys("R"), "`true error` > `bayes error` and `true error` != `true error at first`"),
    "limits-5": (push("Resample"), "`true error under QDA` < `true error under LDA`"),
    "limits-6": (keys("L"), "errors > 10"),
    "limits-9": (drag((0.7, 0.5), (0.2, 0.5), "neighbours"), "`true error` > 0.49"),
    "limits-10": (push("Take a step of EM", "Take a step of EM"), "errors <= `errors at first`"),
    "limits-11": (far_point(0, 0.3, 0.3), "errors == 0"),
    "homework-1": (first_pair, 'plane == "features"'),
    "homework-5": (arrow_to_the_middle, "errors > 3 * `errors at first`"),
    "pictures-2": (probe_to(-12.7, -2.6), 'winner == "8"'),
    "pictures-4": (command("naive-bayes"), "always"),
    "pictures-5": (a_stroke_on_the_pad, 'case == "1"'),
    "pictures-6": (point_at_a_picture, "always"),
    "pictures-8": (picked("Pictures of", "Principal components"), "always"),
}  # fmt: skip
ONLY_LOOKED_AT = {"homework-4", "homework-7", "pictures-3"}  # their Try changes nothing
# These steps invite just the change that their opening claim is not about.
CHANGED_ON_PURPOSE = {"qda-5", "priors-5", "logistic-3", "logistic-6", "limits-3", "limits-4"}


class AsItIsNow(Reader):
    """Follows the model and the plane too, as the picture does."""

    @property
    def _spoken_of(self):
        return self.analysis


def test_every_step_that_invites_something_is_tried():
    assert {*TRIES, *ONLY_LOOKED_AT} == {name for name, step in STEPS.items() if step.task}


@pytest.mark.parametrize("lesson", lesson_names())
def test_each_steps_words_hold_after_its_try(hand, subtests, lesson):
    for name in TRIES:
        if name.startswith(f"{lesson}-"):
            with subtests.test(name):
                assert_words_hold_after_try(hand, name)


def assert_words_hold_after_try(hand, name):
    *actions, promised = TRIES[name]
    lesson, _, number = name.rpartition("-")
    hand.window.lessons.play_shipped(lesson, int(number) - 1)
    hand.rest()
    visit, before = hand.window.lessons.playing.visit, hand.picture(hand.window)
    for act in actions:
        act(hand)
        hand.finish()
    hand.rest()
    assert not np.array_equal(hand.picture(hand.window), before)
    now, step = hand.store.analysis, visit.step
    assert AsItIsNow(now, start=visit.began).holds(promised)
    spoken_of = Reader(now, start=visit.began)
    assert all(spoken_of.read(each).value is not None for each in LIVE.findall(step.caption + step.question))
    if name in CLAIMS and name not in CHANGED_ON_PURPOSE:
        assert spoken_of.holds(CLAIMS[name])
    assert not [fault for fault in layout_faults(hand.window) if "span" not in fault]
