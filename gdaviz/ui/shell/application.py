"""Starts Qt, and runs the window."""

from __future__ import annotations

import signal
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gdaviz.files.lessons.lesson import Lesson, PlayedLesson
from gdaviz.files.resources import resource
from gdaviz.model.document import Document
from gdaviz.ui.core.guards import contained, guard_overrides
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.core.settings import own_folder, recovery_folder
from gdaviz.ui.io.hand_back import HandBack
from gdaviz.ui.shell.faults import catching_faults
from gdaviz.ui.shell.window import Window, new_window, open_windows
from gdaviz.ui.widgets.theme import qt_application

if TYPE_CHECKING:
    from gdaviz.files.tables.source import Source


_PRELOAD_MS = 700
_SLOW_IMPORTS = ("ziamath.zmath", "scipy.special", "scipy.linalg", "scipy.spatial", "contourpy")


def run_window(
    content: Sequence[Path] | Document, name: str, source: Source | None = None, hand_back: Path | None = None
) -> int:
    """Run the program. Files are opened, and unsaved work offered back, once the window is on screen."""
    app = qt_application()
    app.setWindowIcon(QIcon(str(resource("icons/gdaviz.svg"))))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs while Qt waits
    guard_overrides()
    with catching_faults(answer_fault):
        _start(content, name, source, hand_back)
        if sys.platform == "darwin":  # a filter sees every event, so only where this one is sent
            app.installEventFilter(FileOpener(app))
        return app.exec()


class FileOpener(QObject):
    """Opens the files that Finder hands over, each in an empty window."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return False
        # macOS also sends what is on the command line, as it was typed: the launcher, and files that are
        # being opened.
        path = Path(event.file())
        if path.resolve() not in [Path(word).resolve() for word in (*sys.orig_argv, *sys.argv)]:
            QTimer.singleShot(0, self, lambda: _empty_window().files.open(path))
        return True


def _empty_window() -> Window:
    for window in open_windows():
        store = window.store
        if store.open_document.is_blank(store.document) and not store.is_busy:
            return window
    window = new_window()
    window.show()
    return window


def _start(
    content: Sequence[Path] | Document, name: str, source: Source | None = None, hand_back: Path | None = None
) -> Window:
    """Open the window, whatever is wrong with the document."""
    window = new_window()
    if isinstance(content, Document):

        async def show_content() -> None:
            try:
                await window.files.replace_with(await OpenDocument.fitted(content, name, source=source))
            finally:  # the script waits for an answer, even if the fit was cancelled
                if hand_back:
                    HandBack(window.store, hand_back, window.closing, window.close)

        with contained():
            window.store.when_ready("Open", show_content)
    window.show()
    QTimer.singleShot(_PRELOAD_MS, window, preload)
    QTimer.singleShot(0, window, lambda: _once_on_screen(window, content))
    return window


def preload() -> None:
    """Import, on another thread, the libraries that would each hold up the first use of a feature."""
    Thread(target=lambda: [import_module(name) for name in _SLOW_IMPORTS]).start()


def _once_on_screen(window: Window, content: Sequence[Path] | Document) -> None:
    if not isinstance(content, Document):
        with contained():
            window.files.open(*content)
    if any(chain(recovery_folder().glob("*"), own_folder().glob("drafts/*"))):
        restore_unsaved(window)


def restore_unsaved(window: Window) -> None:
    """Offer back what a crash left, once any file that is being opened is open."""
    window.store.turns.alone("Restore unsaved work", partial(_restore_unsaved, window))


async def _restore_unsaved(window: Window) -> None:
    """Each scene and each lesson needs a window that has none of its kind."""
    from gdaviz.ui.io.recovery_offer import offer_recovery

    try:
        wanted = await offer_recovery(window)
    except OSError as error:
        window.warn(f"gdaviz cannot look for unsaved work in “{recovery_folder()}”: {error.strerror}.")
        return
    for work, copy in wanted:
        if isinstance(work, Lesson):
            window = window.open_another() if window.lessons.editor.draft.unsaved else window
            editor = window.lessons.editor
            editor.draft.restore(work)
            window.autosaver.adopt(editor.draft, copy)
            editor.appear()
            continue
        if window.lessons.playing or not window.store.open_document.is_blank(window.store.document):
            window = window.open_another()
        if isinstance(work, PlayedLesson):
            window.autosaver.adopt(await window.lessons.player.restore(work.lesson), copy)
            name = work.lesson.name
        else:
            await window.files.replace_with(work)
            window.autosaver.adopt(work, copy)
            name = work.name
        window.store.show_message(f"Restored “{name}”. It is not saved yet.")


def answer_fault(message: str, log: Path | None) -> None:
    """End every gesture, and show the message, if there is one, in the active window."""
    windows = [
        each for each in QApplication.topLevelWidgets() if isinstance(each, Window) and each.isVisible()
    ]
    for window in windows:
        window.store.cancel()
    for window in ([each for each in windows if each.isActiveWindow()] or windows) if message else ():
        window.notice.tell(message, log)
