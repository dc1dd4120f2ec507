"""Marks the plot and the numbers as out of date while a slow fit runs, and offers to cancel it."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout, QWidget

from gdaviz.ui.core.refitting import Refitter

_OPACITY = 170


class Veil(QWidget):
    """It lies over `first` and whatever is to the right of that."""

    def __init__(self, refitter: Refitter, first: QWidget) -> None:
        super().__init__(first.window())
        self._first = first
        card, self.button = QFrame(), QPushButton("Cancel")
        card.setFrameShape(QFrame.Shape.StyledPanel)
        card.setAutoFillBackground(True)
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.setToolTip("Take the change back (Esc)")
        self.button.clicked.connect(refitter.stop_asked)
        refitter.stop_button = self.button
        bar = QProgressBar(maximum=0, textVisible=False)
        bar.setAccessibleName("Working out the new figure")
        column = QVBoxLayout(card)
        column.addWidget(QLabel("Working it out. This is still the old figure."))
        column.addWidget(bar)
        column.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignRight)
        QGridLayout(self).addWidget(card, 0, 0, Qt.AlignmentFlag.AlignCenter)
        first.installEventFilter(self)
        self._cover()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._cover()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().window().color()
        colour.setAlpha(_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour)

    def _cover(self) -> None:
        window = self._first.window()
        corner = self._first.mapTo(window, self._first.rect().topLeft())
        self.setGeometry(QRect(corner.x(), corner.y(), window.width() - corner.x(), self._first.height()))
