"""The status line's progress, and the veil over a figure that is about to be replaced."""

from __future__ import annotations

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.progress_row import ProgressRow

_OPACITY = 130


class Progress(ProgressRow):
    """It follows the store's work, and else the views' slow results."""

    outdated = Signal(bool)  # whether what is on screen has been the old document for long enough to say so

    def __init__(self, store: Store, *jobs: Jobs) -> None:
        super().__init__(store.turns)
        self._store, self._jobs, self._is_outdated = store, jobs, False
        for each in jobs:
            each.progressed.connect(self.refresh)

    @property
    def share(self) -> float | None:
        if self.turns.share is not None:
            return self.turns.share
        return min((each.share for each in self._jobs if each.share is not None), default=None)

    def follow(self) -> None:
        doing = self.turns.title
        is_outdated = self.is_due and self.turns.share is not None and not doing
        if is_outdated != self._is_outdated:
            self._is_outdated = is_outdated
            self.outdated.emit(is_outdated)
        if is_outdated:
            gesture = self._store.gesture
            shown = "a sample" if gesture and gesture.shows_sample else "the old figure"
            doing = f"Working: this is still {shown}"
        if is_shown := self.is_due or any(each.is_stopped for each in self._jobs):
            self.button.setText("Run again" if self.share is None else "Cancel")
        self.show_work(doing, is_shown)

    def press(self) -> None:
        if self.turns.share is not None:
            self._store.stop()
            return
        is_running = self.share is not None
        for each in self._jobs:
            (each.stop if is_running else each.resume)()
        self.refresh()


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
