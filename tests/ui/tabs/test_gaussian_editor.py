"""Dragging and typing the numbers of a Gaussian, in place."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit, QToolButton

from gdaviz.model.document import Document
from gdaviz.model.edits import points
from tests.ui.scenes import case
from tests.ui.tabs.scenes import cloud


def own_editor(hand, document):
    hand.show(document)
    hand.window.right.choose("Data")
    hand.settle()
    hand.push("Edit the mean and covariance")


def first_class(hand):
    return hand.document.points.values[hand.document.points.labels == 0]


def test_the_points_take_the_typed_shape(hand):
    own_editor(hand, cloud())
    typed = {
        "mean 1": "0",
        "mean 2": "0",
        "covariance 1, 1": "2",
        "covariance 2, 2": "2",
        "covariance 1, 2": "1.7",
    }
    for name, text in typed.items():
        hand.type_into(f"Class {name}", text)
    assert first_class(hand).mean(axis=0) == pytest.approx([0, 0], abs=1e-12)
    assert np.cov(first_class(hand).T) == pytest.approx(np.array([[2, 1.7], [1.7, 2]]))
    assert float(hand.control("Class covariance 2, 1").text()) == 1.7


def test_one_feature_takes_a_variance_and_keeps_its_mean_unrounded(hand):
    own_editor(hand, cloud(dimension=1))
    mean = first_class(hand).mean()
    hand.push("Class mean 1")
    assert float(hand.control("Class mean 1").text()) == pytest.approx(mean, rel=1e-14)
    hand.type_into("Class covariance 1, 1", "9")
    assert (first_class(hand).mean(), first_class(hand).var(ddof=1)) == pytest.approx((mean, 9), rel=1e-12)
    assert len(hand.control("Class mean 1").text()) < 8 and len(hand.store.open_document.history.done) == 1


@pytest.mark.parametrize(("text", "message"), [("50", "no covariance"), ("x", "not a number")])
def test_a_refusal_changes_nothing(hand, text, message):
    own_editor(hand, cloud())
    start = hand.document
    hand.type_into("Class covariance 2, 1", text)
    assert message in hand.window.status.message.whole and hand.document is start


def test_a_class_on_a_line_moves_but_does_not_widen(hand):
    own_editor(hand, points.add(Document(), [[0, 0], [2, 2]], 0))
    hand.type_into("Class mean 1", "11")
    assert first_class(hand).tolist() == [[10, 0], [12, 2]]
    hand.type_into("Class covariance 1, 2", "0")
    assert "lies on a line" in hand.window.status.message.whole


def test_true_gaussians_are_added_typed_and_removed_without_a_dialog(hand):
    hand.window.right.choose("Errors")
    hand.push("Truth, samples", QToolButton)
    hand.rest()
    hand.push("Give the class a true Gaussian")
    assert not hand.control("True prior").isEnabled()
    hand.type_into("True mean 1", "-2")
    hand.keys("2")
    hand.push("Give the class a true Gaussian")
    hand.type_into("True covariance 1, 1", "4")
    hand.type_into("True prior", "80%")
    bayes = hand.store.analysis.truth
    assert bayes.priors == pytest.approx([0.2, 0.8])
    assert bayes.gaussians[0].mean.tolist() == [-2, 0] and bayes.gaussians[1].covariance[0, 0] == 4
    hand.push("Remove the class's true Gaussian")
    assert hand.store.analysis.truth.classes == (0,)


def test_dragging_a_number_changes_it_as_far_as_it_stays_a_covariance(hand):
    hand.show(points.clear(case("spheres")))
    field = next(
        each
        for each in hand.window.right.findChildren(QLineEdit)
        if each.accessibleName() == "True covariance 1, 2"
    )
    hand.drag_pixels((10, 8), (60, 8), on=field, release=False)
    assert hand.store.analysis.truth.gaussians[0].covariance.tolist() == [[1, 0.5], [0.5, 1]]
    for x in range(70, 160, 10):
        hand.move_to((x, 8), on=field)
    hand.release_at((150, 8), on=field)
    assert 0.85 < hand.store.analysis.truth.gaussians[0].covariance[0, 1] < 1
    hand.keys("Ctrl+Z")
    assert hand.store.analysis.truth.gaussians[0].covariance[0, 1] == 0
