import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gdaviz.ui.core.guards import guard_overrides
from gdaviz.ui.core.settings import set_setting
from gdaviz.ui.lessons.controller import MOVEMENT_SETTING
from gdaviz.ui.shell.window import Window
from gdaviz.ui.widgets import messages
from tests.ui.hand import LEFT, MIDDLE, RIGHT, Hand


@pytest.fixture
def window(qtbot):
    """The real window, at the size of a projector."""
    set_setting(MOVEMENT_SETTING, False)
    opened = Window()
    opened.resize(1280, 720)
    with qtbot.waitActive(opened):
        opened.show()
        opened.activateWindow()
    yield opened
    opened.store.cancel()
    for button in (LEFT, RIGHT, MIDDLE):
        if button in QApplication.mouseButtons():
            Hand(opened).release_at((0, 0), button)
    opened.hide()
    opened.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def hand(window):
    driver = Hand(window)
    driver.settle()
    return driver


@pytest.fixture
def when_asked(monkeypatch):
    """Sets the answer to “Save your changes?”."""
    return lambda button: monkeypatch.setattr(messages, "ask", lambda *_: messages.Button[button])


@pytest.fixture(autouse=True)
def quick_copies_and_no_windows_left(qapp, no_leaked_widgets, monkeypatch):
    monkeypatch.setattr("gdaviz.ui.io.autosave.DELAY_MS", 5)
    monkeypatch.setattr("gdaviz.ui.core.jobs._SETTLE_MS", 10)
    yield
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, Window):
            widget.hide()
            widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture(scope="session", autouse=True)
def exception_guard():
    """As in the real program. pytest-qt then fails the test on whatever reaches sys.excepthook."""
    guard_overrides()


@pytest.fixture(autouse=True)
def no_leaked_widgets(qapp):
    before = set(qapp.allWidgets())
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if set(qapp.allWidgets()) - before:
        gc.collect()
    leaked = [each for each in set(qapp.topLevelWidgets()) - before if not each.inherits("QTipLabel")]
    assert not leaked, "widgets outlived the test"


@pytest.fixture(autouse=True)
def tabs_written_in_one_go(monkeypatch):
    """Or what a test reads of a tab would depend on the machine's pace."""
    monkeypatch.setattr("gdaviz.ui.tabs.painted_tab._BURST_SECONDS", 3600)
