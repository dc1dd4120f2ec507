import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gdaviz.ui.window import Window
from tests.ui.hand import LEFT, MIDDLE, RIGHT, Hand


@pytest.fixture
def window(qtbot):
    """The real window, at the size of a projector."""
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
