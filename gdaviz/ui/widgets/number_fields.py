"""Fields for a number that is typed, or changed by a drag across it."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFocusEvent, QMouseEvent

from gdaviz.figure.numbers import round_step
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.inputs import LineEdit


class NumberField(LineEdit):
    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("000.00") + 8, super().sizeHint().height())


class ScrubbedField(NumberField):
    """Until it has been clicked, a drag changes its number. After that, the mouse selects text as usual."""

    def __init__(self, store: Store, binding: Binding, step: Callable[[], float]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self._store, self._binding, self._step = store, binding, step
        self._press: tuple[Gesture, float, float, float] | None = None  # and its x, value and step

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.hasFocus() or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        gesture = self._store.begin(self._binding.title, on_rows=False)
        self._press = (
            gesture,
            event.position().x(),
            self._binding.read(gesture.start),
            round_step(self._step() / 2),
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseMoveEvent(event)
            return
        gesture, x, start, step = self._press
        if abs(moved := event.position().x() - x) > 2 or self._store.document is not gesture.start:
            value = float(f"{round(start / step + moved) * step:.15g}")
            gesture.preview(self._binding.edit(value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseReleaseEvent(event)
            return
        (gesture, x, *_), self._press = self._press, None
        gesture.commit()
        if abs(event.position().x() - x) <= 2:
            self.setFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.editingFinished.emit()  # which Qt leaves out if nothing was typed

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Show every digit, to be copied or typed over."""
        super().focusInEvent(event)
        if not self.isModified():
            self.setText(repr(float(self._binding.read(self._store.document))))
            self.selectAll()
