"""A user's hand and eye: real mouse and key events sent to the window, and real pixels read from it."""

import time
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QScrollArea, QWidget
from shiboken6 import isValid

from gdaviz.figure.marks import Label
from gdaviz.ui.core.jobs import LatestJob
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.shell.left_panel import PAGES

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def pixels_of(image):
    """(height, width, 4): red, green, blue, alpha."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.int16).reshape(image.height(), image.width(), 4)


def yield_to_workers():
    """One turn of a wait for a condition. QTest.qWait would keep the other threads from Python."""
    time.sleep(0.002)
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def labels(marks):
    for mark in marks:
        yield from [mark.text] if isinstance(mark, Label) else labels(getattr(mark, "marks", ()))


class Hand:
    """Positions are in the data's units, unless a method says pixels."""

    def __init__(self, window):
        self.window, self.store = window, window.store
        self.is_patient = True  # it waits for slow fits

    @property
    def document(self):
        return self.store.document

    def show(self, document):
        self.store.switch(OpenDocument(document))
        self.settle()

    def settle(self):
        """Waits for three turns of the event loop in which nothing is being fitted, read or drawn."""
        quiet = 0
        while quiet < 3 or (self.is_patient and self._is_working):
            if self.is_patient and self._is_working:
                quiet = 0
                yield_to_workers()
            else:
                quiet += 1
                QApplication.processEvents()

    @property
    def _is_working(self):
        rows = self.window.canvas, self.window.centre.charts
        return self.store.turns.share is not None or any(each.is_drawing for each in rows)

    def rest(self):
        """Waits until nothing is being worked out in the background, and all that came of it is shown."""
        while True:
            before = self._finished_jobs()
            self.settle()
            busy = [each for each in self.window.findChildren(LatestJob) if each.share is not None]
            # A job that ended in the last of those turns has not been shown yet.
            if not busy and self._finished_jobs() == before:
                return
            while any(isValid(each) and each.share is not None for each in busy):
                yield_to_workers()

    def _finished_jobs(self):
        return [each.done for each in self.window.findChildren(LatestJob)]

    def finish(self):
        """Plays an animation out, an eighth at a time."""
        while self.store.gesture:
            for animation in self.store.findChildren(QAbstractAnimation):
                if animation.state() == QAbstractAnimation.State.Running:
                    animation.setCurrentTime(animation.currentTime() + animation.duration() // 8 + 1)
            yield_to_workers()
        self.settle()

    def page(self, position, pane=0):
        return self.window.canvas.panes[pane].transform.to_page(np.array(position, float))

    def press_at(self, pixel, button=LEFT, modifiers=PLAIN, on=None):
        self.move_to(pixel, on)
        QTest.mousePress(self.window.windowHandle(), button, modifiers, self._in_window(pixel, on))
        self.settle()

    def move_to(self, pixel, on=None):
        QTest.mouseMove(self.window.windowHandle(), self._in_window(pixel, on))
        self.settle()

    def release_at(self, pixel, button=LEFT, modifiers=PLAIN, on=None):
        QTest.mouseRelease(self.window.windowHandle(), button, modifiers, self._in_window(pixel, on))
        self.settle()

    def drag_pixels(self, *path, button=LEFT, modifiers=PLAIN, on=None, release=True):
        self.press_at(path[0], button, modifiers, on)
        for start, end in pairwise(path):
            for pixel in np.linspace(start, end, 4)[1:]:
                self.move_to(pixel, on)
        if release:
            self.release_at(path[-1], button, modifiers, on)

    def drag(self, *path, pane=0, **how):
        self.drag_pixels(*(self.page(position, pane) for position in path), **how)

    def click(self, *positions, **how):
        for position in positions:
            self.drag(position, **how)

    def wheel(self, position, notches):
        viewport, at = self.window.canvas.viewport(), QPointF(*self.page(position))
        turn = (
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
        )
        QApplication.sendEvent(viewport, QWheelEvent(at, viewport.mapToGlobal(at), *turn, False))
        self.settle()

    def keys(self, *combinations):
        for text in combinations:
            combination = QKeySequence(text)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def control(self, name, kind=QWidget):
        """The visible control with this accessible name, looked for under each of the left panel's tabs."""
        for page in (None, *PAGES):
            if page:
                self.open_page(page)
            if found := [
                w for w in self.window.findChildren(kind) if w.accessibleName() == name and w.isVisible()
            ]:
                break
        (control,) = found
        for area in self.window.left.findChildren(QScrollArea):
            if area.widget().isAncestorOf(control):
                area.ensureWidgetVisible(control)
        return control

    def open_page(self, title):
        bar = self.window.left.tabs.tabBar()
        self.drag_pixels(bar.tabRect(PAGES.index(title)).center().toTuple(), on=bar)

    def open_instrument(self, name):
        self.open_page("Instruments")
        if not (button := self.window.left.sections[name].button).isChecked():
            self.drag_pixels((30, 10), on=button)

    def push(self, name, kind=QWidget):
        control = self.control(name, kind)
        self.drag_pixels((min(control.width() // 2, 30), control.height() // 2), on=control)

    def type_into(self, name, text):
        self.push(name, QLineEdit)
        self.keys("Ctrl+A")
        QTest.keyClicks(self.control(name, QLineEdit), text)
        self.keys("Return")

    def choose(self, command):
        """From its menu, with the mouse."""
        action = self.window.commands[command]
        menu = next(menu for menu in self.window.commands.menus.values() if action in menu.actions())
        menu.popup(self.window.mapToGlobal(QPoint(40, 40)))
        entry = menu.actionGeometry(action).center()
        for step in range(8):  # a menu ignores a click where the cursor already was, unless it has moved
            QTest.mouseMove(menu.windowHandle(), entry + QPoint(8 - step, 0))
        QTest.mouseClick(menu, LEFT, PLAIN, entry)
        menu.close()
        self.reactivate()

    def choose_view(self, title):
        """From the chooser, with the mouse. Return the titles that it offers."""
        self.push("Choose the view")
        pictures = QApplication.activePopupWidget().list
        items = {item.text(): item for item in map(pictures.item, range(pictures.count()))}
        pictures.scrollToItem(items[title])
        QTest.mouseClick(pictures.viewport(), LEFT, PLAIN, pictures.visualItemRect(items[title]).center())
        self.reactivate()
        return list(items)

    def reactivate(self):
        """With no window manager, nothing else hands the keys back after a dialog."""
        self.window.activateWindow()
        self.settle()

    @contextmanager
    def answering(self, *answers):
        """Each answer is called with the next modal dialog, and must close it. All must be asked for."""
        waiting, failures = list(answers), []

        def poll():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog.property("answered"):
                return
            dialog.setProperty("answered", True)
            try:
                assert waiting, f"an unexpected {type(dialog).__name__}: {getattr(dialog, 'text', str)()}"
                waiting.pop(0)(dialog)
            except Exception as failure:
                failures.append(failure)
                dialog.reject()

        # Each poll is an event of its own, so that an answer can open a further dialog.
        timer = QTimer(interval=5)
        timer.timeout.connect(lambda: QTimer.singleShot(0, poll))
        timer.start()
        try:
            yield
            self.settle()  # a dialog may come only once a file has been read
        finally:
            timer.stop()
            self.reactivate()
        if failures:
            raise failures[0]
        assert not waiting, "a dialog that was expected never came"

    def picture(self, widget=None):
        image = (widget or self.window.canvas).grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
        return rows[:, : 3 * image.width()].astype(np.int16).reshape(image.height(), -1, 3)

    def colour_at(self, position, pane=0):
        """The usual colour there, whatever thin lines cross it."""
        x, y = np.rint(self.page(position, pane)).astype(int)
        return tuple(
            np.median(self.picture()[y - 4 : y + 5, x - 4 : x + 5].reshape(-1, 3), axis=0).astype(int)
        )

    def tint(self, index):
        return tuple(self.store.style.tint(index, self.document.classes[index])[:3])

    def _in_window(self, pixel, on):
        return (on or self.window.canvas).mapTo(self.window, QPoint(round(pixel[0]), round(pixel[1])))


def naming(path):
    """An answer to a file chooser."""

    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)

    return answer


def pressing(button, saying=""):
    """An answer to a message box, by the button's name in QMessageBox.StandardButton."""

    def answer(box):
        assert saying in box.text()
        QTest.mouseClick(box.button(QMessageBox.StandardButton[button]), LEFT)

    return answer
