import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gdaviz.ui.dialogs import messages
from gdaviz.ui.safety import keeper
from gdaviz.ui.window import Window


@pytest.fixture
def when_asked(monkeypatch):
    """Sets the answer to “Save your changes?”."""
    return lambda button: monkeypatch.setattr(messages, "ask", lambda *_: messages.Button[button])


@pytest.fixture(autouse=True)
def quick_copies_and_no_windows_left(qapp, monkeypatch):
    monkeypatch.setattr(keeper, "DELAY_MS", 5)
    yield
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, Window):
            widget.hide()
            widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
