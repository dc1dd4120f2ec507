from typing import get_args

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from gdaviz.figure.page import Layout, compose_page
from gdaviz.files.scene import from_scene, to_scene
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.samples.generators import CASES
from gdaviz.model.showing.annotations import NO_ANNOTATIONS, FloatingName
from gdaviz.ui.plot.cards import Card
from gdaviz.ui.widgets.fonts import measure
from gdaviz.ui.widgets.text.text_view import TextView
from tests.ui.hand import RIGHT, labels


def written(hand):
    return hand.document.instruments.annotations


def test_the_pen_draws_in_the_data_s_units_and_the_right_button_rubs_out(hand):
    hand.keys("Shift+D")
    hand.drag((-2, 1), (2, 1))
    hand.drag((-2, -1), (2, -1))
    hand.wheel((0, 0), 2)
    x, y = np.rint(hand.page((0.5, 1))).astype(int)
    assert min(np.abs(hand.picture()[y - 2 : y + 3, x].astype(int) - [200, 20, 90]).max(axis=1)) < 12
    assert not len(hand.document.points)
    hand.drag((0, 1.5), (0, 0.5), button=RIGHT)
    assert [round(stroke[0][1]) for stroke in written(hand).strokes] == [-1]
    hand.keys("Shift+E")
    assert written(hand) == NO_ANNOTATIONS
    hand.keys("Ctrl+Z", "Ctrl+Z")
    assert len(written(hand).strokes) == 2


def test_a_label_is_typed_moved_changed_saved_and_exported(hand):
    hand.keys("Shift+T")
    hand.click((1, 1))
    QTest.keyClicks(hand.control("Label", QLineEdit), "<b>pql</b>")
    hand.keys("Return")
    hand.drag((1, 1), (-2, 2))
    hand.click((-2, 2))
    QTest.keyClicks(hand.control("Label", QLineEdit), "!")
    hand.keys("Return")
    (text,) = written(hand).texts
    assert text.text == "<b>pql</b>!" and text.position == pytest.approx((-2, 2), abs=0.05)
    assert hand.document.settings.model == "qda"
    saved = from_scene(to_scene(hand.document))
    assert text.text in labels(compose_page(Analysis(saved), Layout(), measure))


def test_escape_drops_a_label_and_a_click_elsewhere_keeps_it(hand):
    hand.keys("Shift+T")
    for ending in (lambda: hand.keys("Esc"), lambda: hand.click((-3, -2))):
        hand.click((1, 1))
        QTest.keyClicks(hand.control("Label", QLineEdit), "here")
        ending()
    hand.keys("Return")
    assert [each.text for each in written(hand).texts] == ["here"] and hand.store.gesture is None


def test_a_pinned_boundary_is_named_for_what_has_changed_since(hand):
    hand.show(CASES["different"].generate())
    hand.keys("B", "L")
    assert "QDA" in labels(hand.window.canvas.marks)
    hand.choose("equal-priors")
    hand.keys("Shift+B", "B")
    hand.choose("float-priors")
    hand.type_into("Prior 1", "0.9")
    assert "equal priors" in labels(hand.window.canvas.marks)


def test_a_card_stands_beside_the_plot_follows_the_data_and_is_closed(hand):
    hand.show(CASES["three"].generate())
    hand.keys("N")
    hand.choose("float-confusion")
    card = hand.control("Confusion matrix", Card)
    assert hand.window.canvas.cards.x() >= hand.window.canvas.width()
    before = card.findChild(TextView).text
    hand.click((2.3, -1.2))
    assert card.findChild(TextView).text != before
    hand.push("Close Confusion matrix")
    assert card.isHidden() and not hand.document.show.floating


@pytest.mark.parametrize("name", ["", "one-feature", "three", "low-rank"])
def test_every_card_can_stand_on_any_data(hand, name):
    scene = options.show(CASES[name].generate(8) if name else Document(), floating=get_args(FloatingName))
    for model in ("qda", "fisher", "logistic", "least-squares", "knn"):
        hand.show(options.choose_model(scene, model))
        cards = hand.window.canvas.cards.cards
        assert len(cards) == len(get_args(FloatingName)) and all(card.isVisible() for card in cards)
        assert all(view.text for card in cards for view in card.findChildren(TextView))
