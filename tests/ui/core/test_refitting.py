"""Slow fits run away from the GUI thread. Here they wait at a gate, so that nothing depends on the clock."""

import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from gdaviz.model.analysis import Analysis
from gdaviz.model.cache import checkpoint
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.data.projection import Plane
from gdaviz.model.edits import classes, data, options, points
from gdaviz.model.estimation import estimate
from tests.model.samples import document_of
from tests.ui.hand import LEFT


def measured(rows=300, width=30):
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % 3
    return document_of(rng.normal(size=(rows, width)) + 0.4 * np.eye(3, width)[labels], labels)


class Gate:
    """Holds up every fit of all the features while it is shut."""

    def __init__(self, monkeypatch):
        self.open, self.threads, fit = threading.Event(), [], estimate.estimate_moments
        self.open.set()

        def held(by_class, *rest):
            if len(next(iter(by_class.values())).mean) > 3:
                self.threads.append(threading.current_thread())
                while not self.open.wait(0.01):
                    checkpoint()
            return fit(by_class, *rest)

        monkeypatch.setattr(estimate, "estimate_moments", held)


@pytest.fixture
def gate(hand, monkeypatch):
    hand.show(measured())
    shut = Gate(monkeypatch)
    shut.open.clear()
    yield shut
    shut.open.set()


def once_veiled(hand, act):
    hand.store.refitter.slow.connect(
        lambda slow: slow and QTimer.singleShot(350, act), Qt.ConnectionType.SingleShotConnection
    )


def test_the_old_figure_is_marked_until_the_new_one_is_there(hand, gate):
    before, seen = hand.picture(hand.window), {}

    def look():
        seen.update(picture=hand.picture(hand.window), model=hand.document.settings.model)
        hand.click((0, 0))
        hand.keys("F")
        gate.open.set()

    once_veiled(hand, look)
    hand.keys("L")
    assert seen["model"] == "qda"
    assert (seen["picture"] != before).any(axis=2).mean() > 0.2
    assert (hand.document.settings.model, len(hand.store.open_document.history.done)) == ("lda", 1)
    assert not hand.window.veil.isVisible()
    assert threading.main_thread() not in gate.threads


@pytest.mark.parametrize("how", ["Esc", "button"])
def test_cancelling_takes_the_change_back_and_fits_nothing(hand, gate, how):
    before = hand.store.analysis
    once_veiled(
        hand, lambda: hand.keys("Esc") if how == "Esc" else QTest.mouseClick(hand.window.veil.button, LEFT)
    )
    hand.keys("L")
    assert hand.store.analysis is before
    assert not hand.store.open_document.history.done
    (worker,) = gate.threads
    worker.join()


def test_a_slow_undo_can_be_cancelled(hand, gate):
    gate.open.set()
    hand.store.apply("Delete", partial(points.remove, indices=np.arange(5)))
    hand.store.apply("Delete", partial(points.remove, indices=np.arange(5)))
    gate.open.clear()
    once_veiled(hand, lambda: hand.keys("Esc"))
    hand.keys("Ctrl+Z")
    assert (len(hand.document.points), len(hand.store.open_document.history.done)) == (290, 2)
    gate.open.set()
    hand.keys("Ctrl+Z", "Ctrl+Z")
    assert len(hand.document.points) == 300


def test_a_drag_skips_what_it_has_no_time_for_but_loses_no_stroke(hand, gate):
    sliding = hand.store.begin("Pooling")
    for pooling in (0.1, 0.2, 0.3, 0.4):
        sliding.preview(partial(options.settings, pooling=pooling))
    gate.open.set()
    sliding.commit()
    assert (hand.document.settings.pooling, len(gate.threads)) == (0.4, 2)
    gate.open.clear()
    erasing = hand.store.begin("Erase")
    for _ in range(4):
        erasing.extend(partial(points.remove, indices=np.arange(2)))
    gate.open.set()
    erasing.commit()
    fresh = Analysis(hand.document).full.predictions.training
    assert (fresh.total, fresh.counts.tolist()) == (
        292,
        hand.store.analysis.full.predictions.training.counts.tolist(),
    )


def test_a_prior_a_reject_level_or_a_plane_refits_and_rescores_nothing(hand, gate, monkeypatch):
    gate.open.set()
    widths, evidence = [], GaussianClassifier.evidence
    monkeypatch.setattr(
        GaussianClassifier, "evidence", lambda self, x: widths.append(x.shape) or evidence(self, x)
    )
    for edit in (
        partial(classes.set_prior, index=0, prior=0.8),
        partial(options.settings, reject_cost=0.3),
        lambda document: data.choose_plane(document, Plane("pca")),
    ):
        assert hand.store.apply("Edit", edit)
        hand.settle()
    assert not gate.threads
    assert (300, 30) not in widths
    assert str(hand.store.analysis.full.predictions.training) == str(
        replace(hand.document, points=measured().points).fit.predictions.training
    )


@pytest.mark.parametrize("model", ["qda", "logistic"])
def test_every_view_and_tab_takes_more_features_than_rows(hand, model):
    hand.show(options.choose_model(measured(18, 1_100), model))
    for name in hand.window.commands:
        if name.startswith(("view-", "show-", "float-")) or name in (
            "typical-case",
            "compare-planes",
            "whiten",
        ):
            hand.window.commands[name].trigger()
            hand.finish()
    for tab in ("Formula", "Errors", "Data", "Prepare", "Model"):
        hand.window.right.choose(tab)
        hand.settle()
    for plane in ("pca", "features"):
        assert hand.store.apply(
            "Plane", lambda document, kind=plane: data.choose_plane(document, Plane(kind))
        )
        hand.settle()
    assert hand.store.analysis.full.predictions.training.total == 18
