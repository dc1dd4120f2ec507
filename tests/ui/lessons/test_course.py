"""The shipped course, as a class sees it on a projector."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton

from gdaviz.figure.live_numbers import LIVE, written
from gdaviz.figure.overlays.estimates import handles
from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.figure.pane import at_small_steps
from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.model.basics.gaussian import largest_first
from gdaviz.model.course.reading import Reader
from gdaviz.model.instruments.likelihood import arms_of, at_the_peak
from gdaviz.ui.widgets.text.text_view import TextView
from gdaviz.ui.widgets.theme import apply_theme
from tests.ui.hand import labels
from tests.ui.test_homework import tick


def numbers_on_screen(window):
    texts = [*labels(window.canvas.marks), *labels(window.centre.charts.marks)]
    for card in (card for card in window.canvas.cards.cards if card.isVisible()):
        texts += [each.text for each in card.findChildren(TextView)]
        texts += [each.text() for each in card.findChildren(QLineEdit) if each.isVisible()]
    texts += [text for card in window.canvas.cards.drawn if card.isVisible() for text in labels(card.marks)]
    texts.append(window.lessons.player.exercise.status.text())
    return {float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*(?:\.\d+)?", " ".join(texts))}


@pytest.fixture
def projector(hand):
    """Sized as presentation mode is on a screen of 1280 × 720, whatever screen the tests have."""
    hand.store.presenting = True
    apply_theme(QApplication.instance(), False, 1.2)
    hand.store.restyle(replace(hand.store.style, scale=1.45))
    hand.window.menuBar().hide()
    yield hand
    apply_theme(QApplication.instance(), False, 1)


# Figures that a step's own worked answer derives, or that need the button which it names.
WORKED_OUT = {
    "bayes-1": ["points of Adelie", "points of Chinstrap"],
    "distance-7": ["errors under LDA"],
    "qda-2": ["boundary"],
    "pictures-1": ["features"],
    "costs-5": ["test error of malignant", "test error of benign"],
    "reduction-8": ["cross-validated error", "test error"],
    "estimation-5": ["test error"],
}


@pytest.mark.parametrize("name", lesson_names())
def test_a_clicker_alone_shows_each_step_large_with_its_figures_on_screen(projector, teaching, name):
    hand, lesson = projector, shipped_lesson(name)
    teaching.player.play(lesson)
    with hand.answering():
        for index, step in enumerate(lesson.steps):
            hand.settle()
            assert (teaching.playing.lesson, teaching.playing.index) == (lesson, index)
            centre = hand.window.centre
            assert (hand.window.width(), hand.window.height()) == (1280, 720)
            assert centre.width() * centre.height() >= 0.6 * 1280 * 720
            assert np.ptp(hand.picture()) > 150
            while not teaching.playing.visit.is_done:
                hand.keys("PgDown")
            is_worked = step.exercise and step.exercise.kind == "number" and step.deals
            if phrases := LIVE.findall(step.caption + step.question + step.answer * (not is_worked)):
                hand.rest()
            for phrase in set(phrases) - {"points"} - set(WORKED_OUT.get(f"{name}-{index + 1}", ())):
                figure = written(Reader(hand.store.analysis), phrase).rstrip("%")
                if figure.isalpha():
                    assert f": {figure}" in " ".join(labels(hand.window.canvas.marks))
                    continue
                decimals = len(figure.partition(".")[2])
                shown = {round(each, decimals) for each in numbers_on_screen(hand.window)}
                assert float(figure.lstrip("−")) in shown, f"step {index + 1}: {phrase}"
            hand.keys("PgDown")


EXERCISES = {
    f"{name}-{index + 1}": (name, index, step.exercise.kind)
    for name in lesson_names()
    for index, step in enumerate(shipped_lesson(name).steps)
    if step.exercise
}


def of_kind(kind):
    return [key for key, each in EXERCISES.items() if each[2] == kind]


def begin(hand, key):
    name, index, _ = EXERCISES[key]
    player = hand.window.lessons.player
    player.play(shipped_lesson(name), index=index)
    hand.settle()
    return player.exercise, player.playing.visit


# Each was worked out by hand, from what the step shows.
NUMBERS = {
    "distance-8": "2.16", "gaussian-2": "5.5", "bayes-4": "45%", "lda-8": "11/2", "priors-6": "1/5",
    "costs-3": "0,1", "estimation-1": "4",
}  # fmt: skip


def test_a_number_is_marked_and_is_not_in_view_before(hand, subtests):
    for key in of_kind("number"):
        with subtests.test(key):
            card, visit = begin(hand, key)
            assert not re.search(
                r"cut|cut-off|Mahalanobis|posterior", " ".join(labels(hand.window.canvas.marks))
            )
            hand.type_into("Your answer", "-3")
            assert card.verdict.text() == "✗ That is too low." and not visit.answered
            hand.type_into("Your answer", NUMBERS[key])
            assert card.verdict.text() == "✓ Right." and visit.is_done


def test_just_one_choice_is_right(hand, subtests):
    for key in of_kind("choice"):
        with subtests.test(key):
            card, visit = begin(hand, key)
            verdicts = []
            for choice in visit.step.exercise.choices:
                hand.push(choice.text, QPushButton)
                verdicts.append(card.verdict.text())
            assert verdicts.count("✓ Right.") == 1 and visit.is_done


@pytest.mark.parametrize("key", of_kind("sketch"))
def test_a_guess_along_the_boundary_is_scored_as_the_model_is(hand, qtbot, key):
    card, visit = begin(hand, key)
    pane = hand.window.canvas.panes[0]
    card.card.move(0, 0)
    for path in pane.boundaries(pane.fit.rule):
        along = at_small_steps(path, 25)
        hand.drag_pixels(
            *(
                at
                for at in along
                if hand.window.canvas.childAt(*map(int, at)) is hand.window.canvas.viewport()
                and pane.transform.rect.holds(*at)
            )
        )
    while not visit.is_done:
        hand.keys("PgDown")
    qtbot.waitUntil(lambda: "agree" in card.status.text())
    assert re.search(r"agree on (98|99|100)%", card.status.text())


def on_chart(hand, name, *position):
    page = hand.window.canvas.drawings[name].transform.to_page(np.array(position, float))
    for card in hand.window.canvas.cards.cards:
        card.move(0, -1000)
    hand.drag_pixels(page)


def pick(hand, name, text):
    box = hand.control(name, QComboBox)
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    hand.finish()


def shrink_a(hand):
    own = hand.store.analysis.plane.gaussians[0]
    variances, turn = largest_first(own.covariance)
    arm = turn[:, 0] * math.sqrt(variances[0])
    hand.drag(own.mean + 2 * arm, own.mean + 0.6 * arm)


def turn_to_fisher(hand):
    axis = drawn_axis(hand.window.canvas.panes[0])
    hand.drag_pixels(
        axis.knob,
        hand.page(hand.window.canvas.panes[0].transform.to_data(axis.pivot) + np.array([0.4, -1.55])),
    )


def along_chart(name, share):
    def act(hand):
        rect = hand.window.canvas.drawings[name].transform.rect
        on_chart(
            hand,
            name,
            *hand.window.canvas.drawings[name].transform.to_data(
                np.array([rect.left + share * rect.width, rect.centre[1]])
            ),
        )

    return act


def onto_the_points(hand):
    best, pane = at_the_peak(hand.document.points), hand.window.canvas.panes[0]
    mean = np.array(best.mean[: pane.dimension])
    for place, target in enumerate([mean, *(mean + arms_of(best, pane.dimension).T)]):
        hand.drag_pixels(handles(hand.window.canvas.panes[0])[place], hand.page(np.append(target, 0.5)[:2]))


GOALS = {
    "bayes-5": lambda hand: hand.drag((5 - math.log(9) / 2, 0.5), (5, 0.5)),
    "qda-8": shrink_a,
    "priors-2": lambda hand: hand.type_into("Prior 1", "0.95"),
    "costs-5": lambda hand: on_chart(hand, "roc", 0.27, 0.96),
    "costs-6": lambda hand: hand.type_into("Reject level", "0.85"),
    "fisher-1": turn_to_fisher,
    "reduction-1": lambda hand: pick(hand, "Choose the vertical axis", "flavanoids"),
    "reduction-8": along_chart("rank", 0.27),
    "estimation-5": lambda hand: hand.type_into("Shrinkage", "1"),
    "homework-2": lambda hand: [tick(hand, name) for name in ("flipper length (mm)", "body mass (g)")],
    "limits-8": along_chart("neighbours", 0.27),
    "likelihood-1": onto_the_points,
    "likelihood-2": onto_the_points,
}


def test_a_goal_can_be_reached_by_hand_and_is_then_said_to_be_met(hand, subtests):
    for key in of_kind("goal"):
        with subtests.test(key):
            card, visit = begin(hand, key)
            hand.rest()
            assert not card.verdict.text()
            GOALS[key](hand)
            hand.rest()
            assert card.verdict.text() == "✓ Goal met." and visit.is_done


def test_a_deal_gives_fresh_numbers_hides_the_answer_again_and_can_be_undone(hand):
    card, visit = begin(hand, "lda-8")
    first = hand.document.points.values
    hand.keys("PgDown", "PgDown")
    hand.control("New numbers").setValue(7)
    hand.settle()
    values = hand.document.points.values
    assert not np.array_equal(values, first) and np.array_equal(values, values.round())
    assert visit.is_hidden and not visit.answered
    hand.type_into("Your answer", str(values.mean()))
    assert card.verdict.text() == "✓ Right."
    hand.keys("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(hand.document.points.values, first) and hand.control("New numbers").value() == 1
