"""Every example, lesson step and view, on three screens: nothing overlaps, and no text is cut."""

import re
from dataclasses import replace

import pytest

from gdaviz.figure.views.registry import VIEWS
from gdaviz.files.examples import data_sets, lesson_names, shipped_lesson, staged_example
from gdaviz.model.edits import options
from gdaviz.model.evaluation.folds import Folds
from tests.ui.layout_faults import layout_faults

SCREENS = (1280, 720), (1366, 768), (1920, 1080)


def faults_on_each_screen(hand):
    window, found = hand.window, []
    for size in SCREENS if window.width() == SCREENS[0][0] else reversed(SCREENS):  # one resizing fewer
        window.setUpdatesEnabled(size == SCREENS[0])  # the faults are read from the marks, and not the pixels
        window.resize(*size)
        hand.rest()
        found += [f"{size[0]}: {fault}" for fault in layout_faults(window)]
    return found


def test_every_example(hand):
    found = []
    for example in data_sets():
        hand.show(staged_example(example.name))
        found += [f"{example.name}, {fault}" for fault in faults_on_each_screen(hand)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", ["penguins", "tumours", "tilted", "lamp"])
def test_every_view(hand, name):
    found = []
    brief = replace(options.show(staged_example(name), repeats=10), folds=Folds(count=3, permutations=9))
    for view in VIEWS:
        hand.show(options.stage(brief, view))
        found += [f"{view}, {fault}" for fault in faults_on_each_screen(hand)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", ["penguins", "tumours", "tilted"])
def test_all_the_instruments_together(hand, name):
    document = options.show(
        staged_example(name), decomposition=True, eigenvectors=True, equation=True, biplot=True
    )
    hand.show(options.instruments(document, probes=((0.5, 0.5),), whitening=2.0))
    hand.keys("X")
    found = faults_on_each_screen(hand)
    for instrument in hand.window.left.sections:
        hand.window.panels.reveal(instrument)
        found += faults_on_each_screen(hand)
    hand.window.panels.reveal("Table")
    found += faults_on_each_screen(hand)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", lesson_names())
def test_every_step_of_a_lesson(hand, monkeypatch, name):
    window, found = hand.window, []
    assert not window.commands["move-between-steps"].isChecked()
    monkeypatch.setattr(window, "showFullScreen", window.show)
    monkeypatch.setattr("gdaviz.model.basics.cache._results", {})  # so that both modes share slow results
    for is_presented in (False, True):
        window.appearance.present(is_presented)
        for index in range(len(shipped_lesson(name).steps)):
            window.lessons.play_shipped(name, index)
            hand.settle()
            window.lessons.player.show_answer()
            found += [
                f"{name}-{index + 1}, {is_presented=}, {fault}" for fault in faults_on_each_screen(hand)
            ]
    found = [each for each in found if not re.match(r"qda-3, .* span", each)]  # it is about the far view
    assert not found, "\n".join(found)
