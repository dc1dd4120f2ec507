"""How long the GUI thread is kept from its events, action by action, with a table open."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.bench import Bench
from gdaviz.model.data.projection import Plane
from gdaviz.model.edits import classes, options, points
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.report_window import ReportWindow
from gdaviz.ui.shell.application import preload
from gdaviz.ui.widgets import messages

_SETTLE_MS = 250  # for what an action leaves to a timer
_PATIENCE = 8  # seconds, once the table is open
_VIEWS = ("densities", "slice", "space", "pairs", "qq", "table", "histogram", "rank", "plane")
Action = tuple[str, Callable[[], object]]


def _actions(bench: Bench, path: Path) -> Iterator[Action]:
    window, store = bench.window, bench.window.store

    def commands(*names: str) -> Iterator[Action]:
        return ((name, window.commands[name].trigger) for name in names)

    yield "open", partial(window.files.open, path)
    yield "a prior", partial(store.apply, "Prior", partial(classes.set_prior, index=0, prior=0.6))
    yield "another prior", partial(store.apply, "Prior", partial(classes.set_prior, index=0, prior=0.3))
    yield "a reject level", partial(store.apply, "Reject", partial(options.settings, reject_cost=0.4))
    yield from commands("undo", "counted-priors", "lda")
    yield (
        "another plane",
        partial(store.apply, "Plane", lambda now: replace(now, plane=Plane("pca"), home=None)),
    )
    for tab in ("Formula", "Errors", "Data", "Prepare", "Model"):
        yield f"the {tab} tab", partial(window.right.choose, tab)
    yield (
        "delete the first row",
        partial(store.apply, "Delete", partial(points.remove, indices=np.array([0]))),
    )
    yield from commands("undo", "redo", "zoom-in", "fit-view", "select-all", "copy", "escape")
    yield from commands("shading-posterior", "shading-regions", "show-biplot", "show-biplot")
    yield from commands(*(f"view-{name}" for name in _VIEWS))
    yield from commands("typical-case", "clear-case", "compare-models", "undo", "report")
    yield "close the report", lambda: [each.close() for each in window.findChildren(ReportWindow)]
    yield from commands(
        "fisher", "naive-bayes", "logistic", "least-squares", "knn", "qda", "shrink-automatically"
    )
    yield from commands("save-as", "copy-figure", "export-parameters", "export-points", "export-report")


def _answer_dialogs(store: Store, started: float) -> None:
    """Close any message, and cancel work that goes on for too long, as a user would."""
    dialog = QApplication.activeModalWidget()
    is_long = len(store.document.points) and time.perf_counter() - started > _PATIENCE
    if dialog:
        dialog.close()
    elif is_long:
        store.stop()


def waits(path: str) -> dict[str, list[float]]:
    """For each action, the longest gap between the ticks of a quick timer, and the time to its end."""
    bench, found, ticks = Bench(frames=0), {}, list[float]()
    preload()
    bench.rest(1000)
    heart = QTimer(bench, interval=2)
    heart.timeout.connect(lambda: ticks.append(time.perf_counter()))
    heart.timeout.connect(lambda: _answer_dialogs(bench.window.store, ticks[0]))
    heart.start()
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(
            messages,
            "path_to_save",
            lambda _, __, name, kinds: Path(folder, name).with_suffix(next(iter(kinds))),
        ),
    ):
        for place, (name, action) in enumerate(_actions(bench, Path(path)), 1):
            ticks[:] = [time.perf_counter()]
            action()
            bench.finish()
            took = time.perf_counter() - ticks[0]
            bench.rest(_SETTLE_MS)
            found[f"{place}. {name}"] = [float(np.diff(ticks).max()), took]
    return found
