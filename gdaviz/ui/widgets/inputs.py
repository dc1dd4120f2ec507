"""Input widgets that fit a narrow, scrolling panel, and the reading of typed numbers."""

import math
import re

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionToolButton,
    QToolButton,
    QWidget,
)

from gdaviz.model.basics.errors import InputError
from gdaviz.ui.widgets.icons import icon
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


class SpinBox(QSpinBox):
    """The wheel changes it only once it has been clicked. Enter gives the keys back to the window."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clearFocus()

    def event(self, event: QEvent) -> bool:
        """Leave letters and Undo to the window's shortcuts: a number needs neither."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and _is_for_window(event)
        ):
            return False
        return super().event(event)


def _is_for_window(event: QKeyEvent) -> bool:
    undoes = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
    return undoes or (event.text().isalpha() and Qt.KeyboardModifier.ControlModifier not in event.modifiers())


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
    """It says why when it is disabled. One that `shrinks` takes the width that it is given."""

    def __init__(self, text: str, name: str, purpose: str, shrinks: bool = True) -> None:
        super().__init__(text)
        self._purpose = purpose
        self.setAccessibleName(name)
        if shrinks:
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.forbid(None)

    def forbid(self, reason: str | None) -> None:
        self.setEnabled(not reason)
        self.setToolTip(tip(reason or self._purpose))


class TypingDelegate(QStyledItemDelegate):
    """Edits a cell as text, in a view whose model may change while the editor is open.

    What has been typed then stays. Text that is untouched stays selected, so that typing replaces it.
    """

    def setEditorData(self, editor: QWidget, index: QModelIndex | QPersistentModelIndex) -> None:
        assert isinstance(editor, QLineEdit)
        text = index.data(Qt.ItemDataRole.EditRole)
        if not editor.isModified() and text != editor.text():
            editor.setText(text)
            editor.selectAll()


class LiveLine(QLineEdit):
    """A line that is entered key by key, so that nothing in it is ever half typed."""


def abandon_typing(window: QWidget) -> None:
    """Take back what has been typed in a field of the window and not yet entered."""
    for view in window.findChildren(QAbstractItemView):
        if editor := view.indexWidget(view.currentIndex()):
            view.closeEditor(editor, QAbstractItemDelegate.EndEditHint.RevertModelCache)
    focused = window.focusWidget()
    field = focused.findChild(QLineEdit) if isinstance(focused, QAbstractSpinBox) else focused
    if isinstance(field, QLineEdit) and not isinstance(field, LiveLine):
        while field.isModified() and field.isUndoAvailable():
            field.undo()
        field.setModified(False)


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


class MenuButton(QToolButton):
    """A flat button that opens its own menu, with a chevron after its text."""

    def __init__(self, text: str, name: str, purpose: str) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setText(text)
        self.setAccessibleName(name)
        self.setToolTip(tip(purpose))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(QMenu(self, toolTipsVisible=True))

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(
            metrics.horizontalAdvance(self.text()) + metrics.ascent() + 12, super().sizeHint().height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        option, side = QStyleOptionToolButton(), self.fontMetrics().ascent()
        self.initStyleOption(option)
        option.text = ""
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ToolButton, option, painter, self)
            painter.drawText(self.rect().adjusted(6, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())
            icon("chevron-down").paint(
                painter, self.width() - side - 4, (self.height() - side) // 2 + 1, side, side
            )
