"""Random use of the real window. GDAVIZ_MONKEY_STEPS sets how much, and GDAVIZ_MONKEY_SEED which."""

import os
import re
import time
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QLineEdit, QTableView, QWidget

from gdaviz.figure.marks import Label
from gdaviz.files.examples import lesson_names, load_example, shipped_lesson
from gdaviz.files.scene import load_scene
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Plane
from gdaviz.model.document import Document
from gdaviz.model.edits import data, preparing, suggestions
from gdaviz.model.edits.sharing import only_what_is_in_use
from gdaviz.model.samples.generators import CASES
from gdaviz.ui.core.open_document import work_out
from gdaviz.ui.plot.marks_view import MarksView
from gdaviz.ui.tabs.painted_tab import PaintedTab
from gdaviz.ui.tabs.registry import TABS
from gdaviz.ui.tools import brushes as spray
from tests.files.documents import contents, document_of, prepared, survey
from tests.ui.hand import yield_to_workers
from tests.ui.monkey import Monkey

STEPS = int(os.environ.get("GDAVIZ_MONKEY_STEPS", "680"))
FIRST_SEED = int(os.environ.get("GDAVIZ_MONKEY_SEED", "0"))
_LONGEST_RUN = 250
_NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)


def _table(rng, rows, features):
    labels = np.arange(rows) % rng.integers(2, 4)
    values = rng.normal(labels[:, None], 1, (rows, features)) * 10.0 ** rng.integers(-3, 4, features)
    return replace(document_of(values, labels.tolist()), home=None)


def _awkward(rng):
    """Ties, a constant or repeated column, and units at the edge of what is allowed."""
    rows, features = int(rng.choice([2, 5, 24])), int(rng.integers(1, 5))
    values = rng.integers(0, 3, (rows, features)).astype(float)
    values[:, -1] = [values[:, 0], 1.0, values[:, -1]][rng.integers(3)]
    values = (values + rng.choice([0, 1e9])) * 10.0 ** rng.choice([-90, -8, 0, 0, 8, 85], features)
    return replace(document_of(values, (np.arange(rows) % rng.integers(2, 8)).tolist()), home=None)


STARTS = {
    "empty": lambda rng: Document(),
    "generated": lambda rng: CASES[rng.choice(list(CASES))].generate(
        int(rng.choice([1, 2, 30, 400, 9000])), 1
    ),
    "one-feature": lambda rng: _table(rng, 30, 1),
    "many-features": lambda rng: _table(rng, int(rng.choice([6, 40])), int(rng.choice([3, 12]))),
    "awkward": _awkward,
    "split": lambda rng: data.split(load_example(rng.choice(["iris", "wine", "three"])), 0.3, 1),
    "prepared": lambda rng: replace(prepared(), plane=Plane()),
    "curved": lambda rng: suggestions.log(
        suggestions.squares_and_products(CASES["three"].generate(20)), "x₁²"
    ),
    "survey": lambda rng: survey(["height", "weight"]),
    "filtered-survey": lambda rng: preparing.set_condition(
        survey([["height", "weight", "pulse"], ["height", "sex"]][rng.integers(2)]),
        "where",
        'consent == "yes"',
    ),
    "lesson": lambda rng: CASES["different"].generate(),
}
RUNS = max(len(STARTS), -(-STEPS // _LONGEST_RUN))


def numbers_and_texts(value):
    """Of a mark, and of all the marks inside it."""
    if isinstance(value, Label):
        yield value.text
    if isinstance(value, float | np.ndarray):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from numbers_and_texts(item)
    elif is_dataclass(value) and not isinstance(value, Points):
        for field in fields(value):
            yield from numbers_and_texts(getattr(value, field.name))


def on_show(window):
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        if isinstance(widget, MarksView):
            yield from numbers_and_texts(widget._item.marks)
        elif isinstance(widget, PaintedTab):
            yield widget.paper.text
        elif isinstance(widget, QLabel | QLineEdit):
            yield getattr(widget, "whole", None) or widget.text()
        elif isinstance(widget, QTableView):
            model, first = widget.model(), max(widget.indexAt(QPoint(1, 1)).row(), 0)
            for row in range(first, min(first + 12, model.rowCount())):
                yield from (str(model.index(row, column).data()) for column in range(model.columnCount()))


def assert_no_nan(window):
    for shown in on_show(window):
        assert not _NOT_A_NUMBER.search(shown) if isinstance(shown, str) else np.isfinite(shown).all(), shown


def wait_for_turn(store):
    """A large document is edited in the background, and what comes meanwhile only joins the queue."""
    while store.is_busy:
        yield_to_workers()


def assert_saves_whole(window, path):
    work = window.store.open_document
    path.unlink(missing_ok=True)  # or Save would ask about the last work's file
    work.path = path
    if work.document.saves_whole_table is None:
        window.store.apply("Save the whole table", lambda now: replace(now, saves_whole_table=True))
    wait_for_turn(window.store)
    if not work.document.saves_whole_table:
        work.saved = work.document  # or Save would ask about leaving out more than the last one did
    window.commands["save"].trigger()
    wait_for_turn(window.store)
    assert not work.is_unsaved
    expected = work.scene if work.document.saves_whole_table else only_what_is_in_use(work.scene)
    assert contents(load_scene(path)) == contents(expected)


def slow_down(monkeypatch):
    """Send every edit, fit and drawing to the background, where each takes a few moves' time."""
    for name in (
        "core.store.is_large",
        "core.gesture.is_large",
        "lessons.player.is_large",
        "plot.view_row.is_slow_to_draw",
    ):
        monkeypatch.setattr(f"gdaviz.ui.{name}", lambda _: True)
    monkeypatch.setattr("gdaviz.ui.core.background.INSTANT_SECONDS", 0)
    monkeypatch.setattr("gdaviz.ui.core.shown.work_out", lambda *given: (time.sleep(0.02), work_out(*given)))


@pytest.mark.parametrize("is_slow", [False, True])
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + RUNS))
def test_nothing_breaks(window, qtbot, monkeypatch, tmp_path, seed, is_slow):
    monkeypatch.setattr(spray, "_DRIP_MS", 10**8)  # it would spray more on a slower machine
    start, rng = list(STARTS)[seed % len(STARTS)], np.random.default_rng(seed)
    monkey, store, beginnings = Monkey(window, seed), window.store, {}
    switch = store.switch
    monkeypatch.setattr(
        store, "switch", lambda work: (beginnings.setdefault(work, work.document), switch(work))
    )
    monkey.show(STARTS[start](rng))
    window.right.choose(rng.choice(list(TABS)))
    window.left.open_only(rng.choice(list(window.left.sections), 3))
    if start == "lesson":
        window.lessons.player.play(shipped_lesson(str(rng.choice(lesson_names()))))
    if is_slow:
        slow_down(monkeypatch)
        monkey.use_files(monkeypatch, tmp_path)
    with qtbot.captureExceptions() as raised:
        try:
            for _ in range(-(-STEPS // RUNS)):
                monkey.step()
                if raised:
                    raise raised[0][1]
                assert_no_nan(window)
        except Exception as failure:
            failure.add_note(f"From “{start}”, move {len(monkey.trail)}:\n" + "\n".join(monkey.trail[-12:]))
            raise
        finally:
            monkey.rest()
            monkeypatch.undo()
        for work, beginning in beginnings.items():
            store.switch(work)
            monkey.settle()
            assert_saves_whole(window, tmp_path / "scene.gdaviz")
            end = work.document
            steps = len(work.history.done)
            while work.history.done:
                store.undo()
                wait_for_turn(store)
            monkey.settle()
            assert work.document is beginning
            assert_no_nan(window)
            for _ in range(steps):
                store.redo()
                wait_for_turn(store)
            assert work.document is end
    if raised:
        raise raised[0][1]
