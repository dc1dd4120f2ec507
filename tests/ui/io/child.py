"""The real program in a process of its own, which plays one part and says when to look.

python -m tests.ui.io.child PART [FILE]
"""

import itertools
import json
import os
import sys
import threading
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

from gdaviz.model.document import Document
from gdaviz.model.edits import points
from gdaviz.model.fit import Fit
from gdaviz.ui.io import recovery_copy
from gdaviz.ui.shell.application import run_window
from gdaviz.ui.tabs.registry import TABS
from gdaviz.ui.widgets.theme import qt_application
from tests.ui.io.copies import choosing, cloud, windows


def tell(value):
    print(json.dumps(value), flush=True)


def add(window, x):
    window.store.apply("Add", lambda document: points.add(document, np.array([x, 0.0]), 0))


def wait_for_copy(window):
    while not window.autosaver.is_idle:
        QTest.qWait(10)


def hang_before_flushing(*_):
    tell("half written")
    threading.Event().wait()


def edit_in_two_windows(window):
    """Point k is at x = k in one, and at x = −k in the other."""
    other = window.open_another()
    other.store.open_document.name = "Other"
    for count in itertools.count(1):
        add(window, count), add(other, -count)
        if count == 5:
            wait_for_copy(window), wait_for_copy(other)
            tell("editing")
        QTest.qWait(1)


def stop_in_a_save(window):
    add(window, 7)
    wait_for_copy(window)
    os.fsync = hang_before_flushing
    window.commands["save"].trigger()


def stop_in_a_copy(window):
    """The new points are on disk, and the index that names them is not."""
    add(window, 7)
    wait_for_copy(window)
    write = recovery_copy.write_atomically
    recovery_copy.write_atomically = lambda path, data: (
        write if path.suffix == ".npz" else hang_before_flushing
    )(path, data)
    add(window, 8)


def save_what_cannot_be_fitted(window):
    window.store.open_document.path = Path(os.environ["GDAVIZ_HOME"]) / "rescued.gdaviz"
    for tab in TABS:
        window.right.choose(tab)
        window.resize(window.width() + 10, 700)
        QTest.qWait(20)
    window.commands["save"].trigger()
    tell(window.notice.isVisible())
    window.close()


def report_restored():
    dialog = qt_application().activeModalWidget()
    if dialog and dialog.inherits("QMessageBox"):
        choosing("Restore")(dialog)
    if len(windows()) == 2:
        tell({each.store.open_document.name: len(each.store.document.points) for each in windows()})
    else:
        QTimer.singleShot(10, report_restored)


if __name__ == "__main__":
    part, *file = sys.argv[1:]
    qt_application()
    source = Path(*file) if file else Document()
    if part == "save_what_cannot_be_fitted":
        Fit.estimate = property(lambda self: 1 / 0 if len(self.points) else None)
        source = Document(points=cloud(20).points, home=None)

    def play():
        if file and not windows()[0].store.open_document.path:
            QTimer.singleShot(10, play)
        else:
            globals()[part](windows()[0])

    QTimer.singleShot(0, report_restored if part == "report_restored" else play)
    sys.exit(run_window([source] if isinstance(source, Path) else source, "Untitled"))
