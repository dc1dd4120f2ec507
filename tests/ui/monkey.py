"""A seeded user who does anything at any moment: each move is one or a few real events."""

import random

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QScrollArea,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.edits import classes
from gdaviz.ui.plot.tool import Pointer
from gdaviz.ui.shell.window import Window
from gdaviz.ui.widgets import messages
from tests.ui.hand import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, Hand, yield_to_workers

CONTROL = Qt.KeyboardModifier.ControlModifier
# Besides those whose text ends in "…".
OPEN_WINDOWS = {"new-window", "close", "save", "manual", "keys", "about", "add-step"}
CONTROLS = (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QTabBar,
)
KEYS = ("Left", "Right", "Up", "Down", "Shift+Left", "Shift+Up", "End", "Tab", "Space", "Return", "F2", "Del")
TYPED = (
    *("0", "1", "2", "-1", "0.5", "0,25", "1/3", "50%", "7", "1e-9", "1e9"),
    *("1e-300", "1e99", "-1e100", "1e308"),
    *("", " ", "A", "B", "<b>x</b> & $", "1/0"),
)  # fmt: skip


class Monkey(Hand):
    def __init__(self, window, seed):
        super().__init__(window)
        self.random, self.trail = random.Random(seed), []
        self.held, self.at = [], np.array([300.0, 200.0])  # the mouse's buttons, and its place on the plot
        self.commands = [
            name
            for name in window.commands
            if name not in OPEN_WINDOWS and not window.commands[name].text().endswith("…")
        ]
        self.moves = {
            self.tap: 12, self.stroke: 16, self.press: 7, self.wander: 9, self.let_go: 7, self.turn_wheel: 5,
            self.tool: 5, self.model: 7, self.command: 22, self.key: 5, self.undo: 4, self.escape: 2,
            self.left_panel: 11, self.tabs: 7, self.toolbar: 1, self.chart: 3, self.play_on: 4,
            self.resize: 0.5, self.view: 4, self.decide: 3,
        }  # fmt: skip
        # A control can still open a dialog or a menu, whose own event loop would wait for ever.
        self._usher = QTimer(window, interval=20)
        self._usher.timeout.connect(self._dismiss)
        self._usher.start()

    def step(self):
        (move,) = self.random.choices(list(self.moves), self.moves.values())
        self.trail.append(move.__name__)
        move()
        self._dismiss()
        if not self.window.isActiveWindow():
            self.reactivate()

    def rest(self):
        self.let_go(everything=True)
        QTest.keyRelease(self.window.windowHandle(), Qt.Key.Key_Space)
        while self.store.gesture or self.store.is_busy or self.window.canvas.is_drawing:
            self.store.interrupt()
            yield_to_workers()
        self.settle()

    def use_files(self, monkeypatch, folder):
        """Also save, export, open, change the lesson and close. No dialog stands in the way."""
        self._folder = folder
        monkeypatch.setattr(
            messages, "path_to_save", lambda _, __, name, kinds: folder / f"out{next(iter(kinds))}"
        )
        monkeypatch.setattr(messages, "choose", lambda *_: 0)
        monkeypatch.setattr(messages, "ask", lambda *_: messages.Button.Discard)
        self.moves |= {self.write: 6, self.open: 2, self.change_lesson: 2, self.close: 1}

    def write(self):
        self.command(self.random.choice(["save-as", "export-parameters", "export-points", "copy-figure"]))

    def open(self):
        if (path := self._folder / "out.gdaviz").exists():
            self.window.files.open(path)

    def change_lesson(self):
        lesson = shipped_lesson(self.random.choice(lesson_names()))
        self.window.lessons.player.play(lesson)

    def close(self):
        """Another window, in the middle of a fit of its own."""
        other = Window()
        other.show()
        other.store.apply("Add a class", classes.add)
        other.close()
        while other.isVisible():
            yield_to_workers()
        other.deleteLater()

    def settle(self):
        """Animations stand still between moves, so that a seed does the same at any speed."""
        for _ in range(2):
            for animation in self._animations():
                if animation.state() == QAbstractAnimation.State.Running:
                    animation.pause()
            QApplication.processEvents()

    def tap(self):
        self.let_go(everything=True)
        self.press()
        self.let_go()

    def stroke(self):
        self.let_go(everything=True)
        if self.random.random() < 0.4:
            self.tool()
        self.press()
        for _ in range(self.random.randint(1, 3)):
            self.wander()
        self.let_go()

    def press(self):
        (button,) = self.random.choices([LEFT, RIGHT, MIDDLE], [12, 5, 1])
        if button not in self.held:
            self.at = self._target()
            self.held.append(button)
            self._note(button.name, self.at.round())
            self.press_at(self.at, button, self._modifiers())

    def wander(self):
        step = np.array([self.random.gauss(0, 1), self.random.gauss(0, 1)])
        if self.random.random() < 0.2:
            self.at = self._target()
        else:
            self.at = np.clip(self.at + step * self.random.choice([2, 30, 80, 80, 900]), -2000, 3000)
        self._note(self.at.round())
        self.move_to(self.at)

    def let_go(self, everything=False):
        while self.held:
            self.release_at(self.at, self.held.pop(self.random.randrange(len(self.held))))
            if not everything:
                break

    def turn_wheel(self):
        """Now and then as far as the zoom goes, or by two fingers on a trackpad."""
        viewport, at = self.window.canvas.viewport(), QPointF(*self._target())
        notches, by_fingers = self.random.choice([-10, -3, -1, 1, 3, 10]), self.random.random() < 0.2
        turns, modifiers = self.random.choice([1] * 9 + [5, 20, 150]), self._modifiers()
        self._note(notches, turns, by_fingers)
        pixels = QPoint(7 * notches, -9 * notches) if by_fingers else QPoint()
        phase = Qt.ScrollPhase.ScrollUpdate if by_fingers else Qt.ScrollPhase.NoScrollPhase
        for _ in range(turns):
            turn = pixels, QPoint(0, 120 * notches), QApplication.mouseButtons(), modifiers, phase
            QApplication.sendEvent(viewport, QWheelEvent(at, viewport.mapToGlobal(at), *turn, False))
        self.settle()

    def tool(self):
        self.command(self.random.choice([name for name in self.commands if name.startswith("tool-")]))

    def model(self):
        self.command(self.random.choice(list(MODELS)))

    def view(self):
        """Mostly back to the plane, where the other moves have most to do."""
        if self.store.document.show.stage != ("plane",) and self.random.random() < 0.6:
            self.command("view-plane")
        else:
            self._work_in(self.window.centre)

    def decide(self):
        section = self.window.left.sections[self.random.choice(["decisions", "decisions", "compare"])]
        if self.window.left.isHidden():
            self.command("left-panel")
        section.button.setChecked(True)
        self.window.left.choose("Instruments")
        self.settle()
        self._work_in(section.contents)

    def undo(self):
        self.command(self.random.choice(["undo", "undo", "redo"]))

    def escape(self):
        self.command(self.random.choice(["escape", "fit-view"]))

    def command(self, name=None):
        """By its key if it has one, which also works in mid-drag."""
        action = self.window.commands[name := name or self.random.choice(self.commands)]
        self._note(name)
        if action.shortcuts() and self.random.random() < 0.7:
            self.keys(action.shortcut().toString())
        else:
            action.trigger()
            self.settle()

    def key(self):
        key = self.random.choice(KEYS)
        self._note(key)
        if key == "Space" and self.window.canvas.hasFocus():
            QTest.keyPress(self.window.windowHandle(), Qt.Key.Key_Space)
            self.stroke()
        self.keys(key)
        self._choose_from_list()

    def left_panel(self):
        self._work_in(self.window.left, "left-panel")

    def tabs(self):
        self._work_in(self.window.right, "right-panel")

    def toolbar(self):
        self._work_in(self.window.toolbar)

    def chart(self):
        if self.window.centre.charts.isVisible():
            self._pull(self.window.centre.charts)

    def play_on(self):
        if not (self.store.gesture and self._animations()):
            moving = ("whiten", "glide-", "swing-")
            self.command(self.random.choice([name for name in self.commands if name.startswith(moving)]))
        for animation in self._animations():
            share = self.random.choice([0.1, 0.3, 0.5, 1])
            animation.setCurrentTime(animation.currentTime() + round(share * animation.duration()))
        self.settle()

    def resize(self):
        self.window.resize(*self.random.choice([(1280, 720), (1280, 720), (300, 300), (900, 1000)]))
        self.settle()

    def _work_in(self, panel, unfolding=None):
        if panel.isHidden() and unfolding:
            self.command(unfolding)
        usable = [w for w in panel.findChildren(QWidget) if isinstance(w, CONTROLS) and w.isVisible()]
        if not (usable := [control for control in usable if control.isEnabled()]):
            return
        weights = [1 if isinstance(control, QAbstractButton) else 5 for control in usable]
        (control,) = self.random.choices(usable, weights)
        self._note(type(control).__name__, control.accessibleName())
        for area in self.window.findChildren(QScrollArea):
            if area.widget() and area.widget().isAncestorOf(control):
                area.ensureWidgetVisible(control)
        if isinstance(control, QAbstractSlider):
            self._pull(control)
            return
        self.let_go(everything=True)
        if not isValid(control):  # it went with some work that was opened meanwhile
            return
        place = self._in_window(self._spot(control), control).toTuple()
        self.press_at(place, LEFT, self._modifiers(), on=self.window)
        self.release_at(place, LEFT, on=self.window)
        self._choose_from_list()
        if isinstance(control, QAbstractItemView):
            self.keys("F2")
            self._choose_from_list()
        if isinstance(field := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
            self._note(repr(text := self.random.choice(TYPED)))
            self.keys("Ctrl+A", "Del")
            if isValid(field):  # or it went with some work that was opened meanwhile
                QTest.keyClicks(field, text)
            self.keys(self.random.choice(["Return", "Return", "Return", "Tab", "Esc", "Shift"]))

    def _pull(self, control):
        """Sometimes the button stays down, for the next moves to interrupt."""
        self.let_go(everything=True)
        self.drag_pixels(self._spot(control), on=control, release=False)
        self.move_to((self.random.uniform(-0.3, 1.3) * control.width(), 5), on=control)
        self.held.append(LEFT)
        if self.random.random() < 0.7:
            self.let_go()

    def _choose_from_list(self):
        if popup := QApplication.activePopupWidget():
            for key in self.random.choices([Qt.Key.Key_Up, Qt.Key.Key_Down], k=self.random.randint(1, 3)):
                QTest.keyClick(popup.focusWidget() or popup, key)
            QTest.keyClick(popup.focusWidget() or popup, Qt.Key.Key_Return)
            if popup := QApplication.activePopupWidget():
                popup.close()
            self.settle()

    def _target(self):
        """Often something that can be taken hold of, or the same place again."""
        canvas = self.window.canvas
        if not canvas.panes or self.random.random() < 0.1:
            return np.array(self._spot(canvas))
        pane = self.random.choice(canvas.panes)
        places = [grip.page for grip in self.window.toolbox.tool.grips(Pointer(pane, self.at))]
        if count := len(pane.points):
            places.append(
                pane.transform.to_page(pane.points.take(np.array([self.random.randrange(count)])).values)[0]
            )
        if pane.fit.rule and (lines := pane.boundaries(pane.fit.rule)):
            places.append(self.random.choice(lines)[:2].mean(axis=0))
        places = [place for place in [*places, self.at] if pane.transform.rect.holds(*place)]
        if places and self.random.random() < 0.55:
            return np.array(self.random.choice(places))
        return np.array(self._spot(canvas))

    def _spot(self, widget):
        return self.random.uniform(1, widget.width() - 2), self.random.uniform(1, widget.height() - 2)

    def _modifiers(self):
        return self.random.choices([PLAIN, SHIFT, CONTROL], [8, 2, 1])[0]

    def _animations(self):
        found = self.store.findChildren(QAbstractAnimation)
        return [each for each in found if each.state() != QAbstractAnimation.State.Stopped]

    def _dismiss(self):
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, QDialog | QMenu) and widget.isVisible():
                widget.close()

    def _note(self, *details):
        self.trail[-1] += " " + " ".join(map(str, details))
