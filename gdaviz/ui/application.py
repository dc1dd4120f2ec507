"""Starts Qt, and runs the window."""

import signal
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gdaviz.files.resources import resource
from gdaviz.model.document import Document
from gdaviz.ui.folders import drafts_folder, recovery_folder
from gdaviz.ui.safety.contained import contained
from gdaviz.ui.safety.faults import catching_faults
from gdaviz.ui.safety.overrides import guard_overrides
from gdaviz.ui.window import Window, new_window
from gdaviz.ui.work import Work


def qt_application() -> QApplication:
    app = QApplication.instance() or QApplication(["gdaviz"])
    assert isinstance(app, QApplication)
    return app


def run_window(source: Path | Document, name: str) -> int:
    """A file is opened, and unsaved work offered back, once the window is on screen."""
    app = qt_application()
    app.setWindowIcon(QIcon(str(resource("icons/gdaviz.svg"))))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs while Qt waits
    guard_overrides()
    with catching_faults():
        _start(source, name)
        return app.exec()


def _start(source: Path | Document, name: str) -> None:
    """Whatever is wrong with the document, there is a window."""
    window = new_window()
    if isinstance(source, Document):
        with contained():
            window.filing.take_up(Work(source, name))
    window.show()
    QTimer.singleShot(0, window, lambda: _once_on_screen(window, source))


def _once_on_screen(window: Window, source: Path | Document) -> None:
    if isinstance(source, Path):
        with contained():
            window.filing.open(source)
    if any(recovery_folder().glob("*")):
        from gdaviz.ui.safety.offer import offer_recovery

        offer_recovery(window)
    if any(drafts_folder().glob("*")):
        from gdaviz.ui.safety.offer import offer_drafts

        offer_drafts(window)
