import gc
import tracemalloc
import weakref
from functools import partial

import numpy as np
import pytest

from gdaviz.figure.style import Style
from gdaviz.files.examples import load_example
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.model.edits import points
from gdaviz.ui.core.history import UNDO_BYTES
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.registry import TABS
from gdaviz.ui.widgets.fonts import measure
from tests.model.samples import document_of
from tests.ui.hand import Hand
from tests.ui.io.copies import cloud

MILLION = 1_000_000


@pytest.fixture
def no_collector(monkeypatch):
    """Whatever is freed in the test is freed at once, not whenever Python looks for cycles."""
    monkeypatch.setattr("gdaviz.ui.core.shown.work_out", lambda *_: None)  # only the history is weighed
    monkeypatch.setattr("gdaviz.ui.core.background.INSTANT_SECONDS", 60)
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def shifting(indices):
    return lambda document: points.shift(document, indices, np.ones(2))


def test_undo_holds_no_more_than_its_bound_of_a_million_points(qapp, no_collector):
    store, everything = Store(Style(measure), cloud(MILLION)), np.arange(MILLION)
    first = store.document.points.values[0]
    tracemalloc.start()
    for _ in range(14):
        store.apply("Move", shifting(everything))
    traces = tracemalloc.take_snapshot().traces
    tracemalloc.stop()
    # Arrays alone: what Python itself allocates meanwhile depends on the tests that ran before.
    held = sum(trace.size for trace in traces if trace.domain == np.lib.tracemalloc_domain)
    assert UNDO_BYTES < held < UNDO_BYTES + 33 * MILLION  # and the largest step, and the present points
    assert len(store.open_document.history.done) == 1 + UNDO_BYTES // (16 * MILLION) == 9
    while store.open_document.history.done:
        store.undo()
    assert np.allclose(store.document.points.values[0], first + 5)
    store.apply("Move", shifting(everything))
    assert len(store.open_document.history.done) == 1


def test_small_edits_to_a_million_points_are_all_kept(qapp, no_collector):
    store = Store(Style(measure), cloud(MILLION))
    for row in range(0, MILLION, 4000):
        store.apply("Move", shifting(np.array([row])))
    assert len(store.open_document.history.done) == 250


@pytest.mark.parametrize("shape", [(500, 784), (40_000, 2)])
def test_an_edit_to_a_few_rows_costs_a_few_rows(qapp, no_collector, shape):
    rng = np.random.default_rng(0)
    store = Store(Style(measure), document_of(rng.normal(size=shape), np.arange(shape[0]) % 2))
    start, middle = store.document, None
    for step in range(120):
        if step == 3:
            middle = weakref.ref(store.document.points), store.document.points.values
        edit = (points.remove, partial(points.shift, offset=1.0), partial(points.relabel, label=0))[step % 3]
        store.apply("Edit", partial(edit, indices=np.arange(3)))
    steps = store.open_document.history.done
    assert len(steps) == 120 and max(step.size for step in steps) < 4 * (8 * shape[1] + 20)
    assert middle[0]() is None
    while len(steps) > 3:
        store.undo()
    assert np.array_equal(store.document.points.values, middle[1])
    for _ in range(3):
        store.undo()
    assert store.document is start and not store.open_document.is_unsaved


def test_dropped_history_is_announced_and_a_merged_step_counts_all_that_it_replaced(hand, monkeypatch):
    monkeypatch.setattr("gdaviz.ui.core.history.UNDO_BYTES", MILLION)
    hand.show(cloud(100_000))
    store, everything = hand.store, np.arange(100_000)
    store.apply("Move", shifting(everything))
    store.apply("Nudge", shifting(everything[:1]), "nudge", merge=True)
    assert len(store.open_document.history.done) == 2 and not hand.window.notice.isVisible()
    store.apply("Nudge", shifting(everything), "nudge", merge=True)
    assert len(store.open_document.history.done) == 1
    assert (
        hand.window.notice.isVisible() and "Undo forgot its oldest 1 step" in hand.window.notice.label.text()
    )


def test_work_that_is_replaced_is_freed_with_its_history(hand, no_collector):
    hand.show(cloud(50))
    hand.keys("M")
    hand.drag(hand.document.points.values[0], (3, 3))
    work, middle = weakref.ref(hand.store.open_document), weakref.ref(hand.document)
    hand.drag(hand.document.points.values[1], (3, 2))
    hand.drag(hand.document.points.values[2], (3, 1))
    assert len(work().history.done) == 3
    hand.show(Document())
    assert work() is None and middle() is None


def test_closing_a_window_frees_its_work(hand, when_asked, qtbot, no_collector):
    other = Hand(hand.window.open_another())
    other.show(cloud(1000))
    other.click((4, -3), (4, -2))
    held = [weakref.ref(each) for each in (other.window, other.store.open_document, other.document.points)]
    when_asked("Discard")
    other.window.close()
    del other
    qtbot.waitUntil(lambda: [each() for each in held] == [None] * 3)


@pytest.mark.parametrize("example", ["three", "wine"])
def test_old_analyses_do_not_pile_up(hand, no_collector, example):
    def alive():
        return list(map(type, gc.get_objects())).count(Analysis)

    def use():
        for tab in TABS:
            hand.window.right.choose(tab)
            hand.keys("M", "L", "Shift+X", "Q", "Shift+X", "X", "W", "X", "W", "E")
            hand.drag(hand.store.analysis.plane.points.values[0], hand.store.analysis.plane.points.values[1])

    hand.show(load_example(example))
    use()
    after_one = alive()
    use()
    assert alive() <= after_one
