"""Says that slow work is under way, how far it has come, and offers to cancel it."""

from __future__ import annotations

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from gdaviz.model.basics.wording import listed
from gdaviz.ui.core.background import QUIET_MS
from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.labels import named, plain

_OPACITY = 130


class Progress(QWidget):
    """For the status line. It follows the store's next document, and else the views' slow results."""

    outdated = Signal(bool)  # whether what is on screen has been the old document for long enough to say so

    def __init__(self, store: Store, *jobs: Jobs) -> None:
        super().__init__()
        self._store, self._jobs, self._is_due, self._is_outdated = store, jobs, False, False
        self.words, self.bar = plain(), named(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedSize(110, 8)
        self.button = named(QToolButton(), "Cancel or run again")
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.clicked.connect(self._stop_or_resume)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 0, 0)
        for widget in (self.words, self.bar, self.button):
            row.addWidget(widget)
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._become_due)
        store.turns.progressed.connect(self._refresh)
        for each in jobs:
            each.progressed.connect(self._refresh)
        self.hide()

    @property
    def _share(self) -> float | None:
        if self._store.turns.share is not None:
            return self._store.turns.share
        return min((each.share for each in self._jobs if each.share is not None), default=None)

    @property
    def _words(self) -> str:
        store = self._store
        shown = "a sample" if store.gesture and store.gesture.shows_sample else "the old figure"
        waiting = list(dict.fromkeys(each.title for each in store.turns.waiting))
        return f"Working: this is still {shown}" + (f". Then: {listed(waiting, 2)}" if waiting else "")

    def _become_due(self) -> None:
        self._is_due = True
        self._refresh()

    def _refresh(self) -> None:
        share = self._share
        if share is None:
            self._quiet.stop()
            self._is_due = False
        elif not (self._is_due or self._quiet.isActive()):
            self._quiet.start()
        if (is_outdated := self._is_due and self._store.turns.share is not None) != self._is_outdated:
            self._is_outdated = is_outdated
            self.outdated.emit(is_outdated)
        if is_shown := self._is_due or any(each.is_stopped for each in self._jobs):
            self.words.setText(self._words if is_outdated else "")
            self.bar.setValue(round(100 * (share or 0)))
            self.button.setText("Run again" if share is None else "Cancel")
        if is_shown == self.isHidden():
            self.setVisible(is_shown)

    def _stop_or_resume(self) -> None:
        is_running = self._share is not None
        if self._store.turns.share is not None:
            self._store.stop()
            return
        for each in self._jobs:
            (each.stop if is_running else each.resume)()
        self._refresh()


class Veil(QWidget):
    """Fades `first` and whatever is to the right of it. The mouse goes through."""

    def __init__(self, first: QWidget) -> None:
        super().__init__(first.window())
        self._first = first
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def cover(self, on: bool) -> None:
        window = self._first.window()
        corner = self._first.mapTo(window, self._first.rect().topLeft())
        self.setGeometry(QRect(corner.x(), corner.y(), window.width() - corner.x(), self._first.height()))
        self.setVisible(on)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().window().color()
        colour.setAlpha(_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour)
