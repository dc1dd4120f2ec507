"""Starts Qt, and runs the window."""

import signal
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gdaviz.files.resources import resource
from gdaviz.model.document import Document
from gdaviz.ui.window import Window
from gdaviz.ui.work import Work


def qt_application() -> QApplication:
    app = QApplication.instance() or QApplication(["gdaviz"])
    assert isinstance(app, QApplication)
    return app


def run_window(source: Path | Document, name: str) -> int:
    """A file is opened once the window is on screen."""
    app = qt_application()
    app.setWindowIcon(QIcon(str(resource("icons/gdaviz.svg"))))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs while Qt waits
    window = Window()
    if isinstance(source, Path):
        QTimer.singleShot(0, window, lambda: window.filing.open(source))
    else:
        window.filing.take_up(Work(source, name))
    window.show()
    return app.exec()
