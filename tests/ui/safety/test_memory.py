import gc
import tracemalloc
import weakref

import numpy as np
import pytest

from gdaviz.files.examples import load_example
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.model.edits import points
from gdaviz.ui.store import Store
from gdaviz.ui.tabs import TABS
from gdaviz.ui.work import UNDO_BYTES
from tests.ui.hand import Hand
from tests.ui.safety.copies import cloud

MILLION = 1_000_000


@pytest.fixture
def no_collector():
    """Whatever is freed in the test is freed at once, not whenever Python looks for cycles."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def shifting(indices):
    return lambda document: points.shift(document, indices, np.ones(2))


def test_undo_holds_no_more_than_its_bound_of_a_million_points(qapp, no_collector):
    store, everything = Store(cloud(MILLION)), np.arange(MILLION)
    first = store.document.points.values[0]
    tracemalloc.start()
    for _ in range(14):
        store.apply("Move", shifting(everything))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < UNDO_BYTES + 17 * MILLION  # and the present points
    assert store.work.history.count() == UNDO_BYTES // (16 * MILLION) == 8
    while store.work.history.canUndo():
        store.undo()
    assert np.allclose(store.document.points.values[0], first + 6)
    store.apply("Move", shifting(everything))
    assert store.work.history.count() == 1


def test_small_edits_to_a_million_points_are_all_kept(qapp):
    store = Store(cloud(MILLION))
    for row in range(0, MILLION, 4000):
        store.apply("Move", shifting(np.array([row])))
    assert store.work.history.count() == 250


def test_a_merged_step_counts_all_that_it_came_to_replace(qapp, monkeypatch):
    monkeypatch.setattr("gdaviz.ui.work.UNDO_BYTES", 2 * MILLION)
    store, everything = Store(cloud(100_000)), np.arange(100_000)
    store.apply("Move", shifting(everything))
    store.apply("Nudge", shifting(everything[:1]), merge=True)
    assert store.work.history.count() == 2
    store.apply("Nudge", shifting(everything), merge=True)
    assert store.work.history.count() == 1


def test_work_that_is_replaced_is_freed_with_its_history(hand, no_collector):
    hand.show(cloud(50))
    hand.keys("M")
    hand.drag(hand.document.points.values[0], (3, 3))
    work, middle = weakref.ref(hand.store.work), weakref.ref(hand.document)
    hand.drag(hand.document.points.values[1], (3, 2))
    hand.drag(hand.document.points.values[2], (3, 1))
    assert work().history.count() == 3
    hand.show(Document())
    assert work() is None and middle() is None


def test_closing_a_window_frees_its_work(hand, when_asked, qtbot, no_collector):
    other = Hand(hand.window.open_another())
    other.show(cloud(1000))
    other.click((4, -3), (4, -2))
    held = [weakref.ref(each) for each in (other.window, other.store.work, other.document.points)]
    when_asked("Discard")
    other.window.close()
    del other
    qtbot.waitUntil(lambda: [each() for each in held] == [None] * 3)


@pytest.mark.parametrize("example", ["three", "wine"])
def test_old_analyses_do_not_pile_up(hand, no_collector, example):
    def alive():
        return sum(isinstance(each, Analysis) for each in gc.get_objects())

    def use():
        for tab in TABS:
            hand.window.right.choose(tab)
            hand.keys("M", "L", "Shift+X", "Q", "Shift+X", "X", "W", "X", "W", "E")
            hand.drag(hand.store.analysis.points.values[0], hand.store.analysis.points.values[1])

    hand.show(load_example(example))
    use()
    after_one = alive()
    use()
    assert alive() <= after_one
