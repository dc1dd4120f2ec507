"""Entry widgets that leave to the window what is meant for it."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit


class Entry(QLineEdit):
    """With no typing of its own to take back, Undo is the document's."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            undoes = event.matches(QKeySequence.StandardKey.Undo) and not self.isUndoAvailable()
            redoes = event.matches(QKeySequence.StandardKey.Redo) and not self.isRedoAvailable()
            if undoes or redoes:
                return False
        return super().event(event)


class Choice(QComboBox):
    """The wheel scrolls the panel that it is in, and never chooses by accident."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
