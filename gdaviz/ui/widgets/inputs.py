"""Input widgets that fit a narrow, scrolling panel, and the reading of typed numbers."""

import math
import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QSizePolicy, QSlider, QStyle

from gdaviz.model.errors import InputError
from gdaviz.ui.widgets.labels import tip


class LineEdit(QLineEdit):
    """With no typing of its own to take back, Undo is the document's."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            undoes = event.matches(QKeySequence.StandardKey.Undo) and not self.isUndoAvailable()
            redoes = event.matches(QKeySequence.StandardKey.Redo) and not self.isRedoAvailable()
            if undoes or redoes:
                return False
        return super().event(event)


class ComboBox(QComboBox):
    """The wheel scrolls the panel that it is in, and never chooses by accident."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class JumpSlider(QSlider):
    """Horizontal. The wheel is left to the panel that it scrolls."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            knob = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
            along, room = round(event.position().x() - knob / 2), self.width() - knob
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, room))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Button(QPushButton):
    """It takes the width that it is given, and says why when it is disabled."""

    def __init__(self, text: str, name: str, purpose: str) -> None:
        super().__init__(text)
        self._purpose = purpose
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.forbid(None)

    def forbid(self, reason: str | None) -> None:
        self.setEnabled(not reason)
        self.setToolTip(tip(reason or self._purpose))


def typed_number(text: str) -> float:
    """Parse a number, which may have a decimal comma, a true minus, a slash as in 1/3, or a % sign."""
    cleaned = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cleaned):
        raise InputError(f"“{cleaned}” could be thousands or a decimal. Leave the comma out, or use a point.")
    top, slash, bottom = cleaned.replace(",", ".").removesuffix("%").partition("/")
    try:
        value = float(top) / (float(bottom) if slash else 1) / (100 if cleaned.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text.strip()}” is not a number." if cleaned else "Type a number.")
    return value
