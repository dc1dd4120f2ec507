"""A panel of controls that each show one thing in the document, and edit it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QFocusEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.numbers import round_step
from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import options
from gdaviz.ui.core.commands import WhyNot
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.inputs import ComboBox, JumpSlider, LineEdit, SpinBox, typed_number
from gdaviz.ui.widgets.labels import plain, tip
from gdaviz.ui.widgets.panel import Panel

Read = Callable[[Document], Any]
Write = Callable[[Document, Any], Document]


@dataclass(frozen=True)
class Binding:
    """One value in the document. `title` names the control and its undo step."""

    title: str
    help: str
    read: Read
    write: Callable[..., Document]  # takes the document, the value, and any `target`
    why_not: WhyNot = lambda _: None
    play: Callable[[str, Edit], None] | None = None  # makes the edit as a movement
    target: Callable[[], object] | None = None  # what the window adds, such as the current class

    def writer(self) -> Write:
        """Return `write` with its target as it is now: the edit may be made later, on another thread."""
        if self.target is None:
            return self.write
        target = self.target()
        return lambda document, value: self.write(document, value, target)

    def edit(self, value: object) -> Edit:
        write = self.writer()
        return lambda document: write(document, value)


def setting(field: str, title: str, help: str, why_not: WhyNot = lambda _: None) -> Binding:
    """Bind a field of the document's Settings."""
    return Binding(
        title,
        help,
        lambda document: getattr(document.settings, field),
        lambda document, value: options.settings(document, **{field: value}),
        why_not,
    )


def shown(field: str, title: str, help: str) -> Binding:
    """Bind a field of the document's Show."""
    return Binding(
        title,
        help,
        lambda document: getattr(document.show, field),
        lambda document, value: options.show(document, **{field: value}),
    )


class Form(Panel):
    """Its controls stand in rows, one under another; or `across`, in a strip."""

    def __init__(self, store: Store, across: bool = False) -> None:
        super().__init__(store)
        self._updates: list[Callable[[], object]] = []
        self._also_watched: list[Callable[[], object]] = []
        self._sliding: Gesture | None = None
        self.rows = QHBoxLayout(self) if across else QVBoxLayout(self)
        self.rows.setContentsMargins(*(0, 0, 0, 0) if across else (6, 5, 4, 9))
        self.rows.setSpacing(10 if across else 5)

    def refresh(self) -> None:
        for update in self._updates:
            update()

    def watched(self) -> tuple[object, ...]:
        return *super().watched(), *(read() for read in self._also_watched)

    def also_watch(self, read: Callable[[], object]) -> None:
        """Refresh also when that changes, such as the current class."""
        self._also_watched.append(read)

    def on_refresh(self, update: Callable[[], object]) -> None:
        self._updates.append(update)

    def only_when(self, widget: QWidget, applies: Callable[[], object]) -> None:
        """Keep a control or a row out of sight while it cannot apply."""

        def update() -> None:
            if widget.isHidden() == (wanted := bool(applies())):
                widget.setVisible(wanted)

        widget.hide()  # until the first refresh, or Qt would style it, and build a LazyPage, for nothing
        self.on_refresh(update)

    def row(self, *items: QWidget | str, stretches: Sequence[int] = ()) -> QWidget:
        """Add a row, in which text becomes a label. Without `stretches`, the controls share the room."""
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(5)
        for place, item in enumerate(items):
            stretch = stretches[place] if stretches else int(not isinstance(item, str))
            layout.addWidget(plain(item) if isinstance(item, str) else item, stretch)
        self.rows.addWidget(row)
        return row

    def ends(self, *texts: str) -> None:
        """Add quiet labels for the two ends of the slider above, and perhaps its middle."""
        labels = [plain(text) for text in texts]
        for label in labels:
            label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        labels[len(labels) // 2].setAlignment(Qt.AlignmentFlag.AlignHCenter)
        labels[-1].setAlignment(Qt.AlignmentFlag.AlignRight)
        self.row(*labels)

    def check(self, action: QAction, text: str = "") -> QCheckBox:
        box = QCheckBox(text or action.iconText())
        _mirror(action, box)
        return box

    def tick(self, binding: Binding, text: str = "") -> QCheckBox:
        box = QCheckBox(text or binding.title)
        box.clicked.connect(lambda on: self._write(binding, on))
        self._bind(box, binding, box.setChecked)
        return box

    def spin(
        self, binding: Binding, low: int, high: int | Callable[[], int], prefix: str = "", suffix: str = ""
    ) -> QSpinBox:
        """Make a box for a whole number. A run of steps is one undo step."""
        box = SpinBox(prefix=prefix, suffix=suffix)
        box.setKeyboardTracking(False)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.valueChanged.connect(lambda value: self._write(binding, value, merge=True))

        def show(value: int) -> None:
            most = max(high() if callable(high) else high, value)
            if (box.value(), box.minimum(), box.maximum()) != (value, low, most):
                with QSignalBlocker(box):
                    box.setRange(low, most)
                    box.setValue(value)

        self._bind(box, binding, show)
        return box

    def button(self, action: QAction, text: str = "") -> QPushButton:
        button = QPushButton(text or action.iconText())
        button.setCheckable(action.isCheckable())
        button.setMinimumWidth(button.fontMetrics().horizontalAdvance(button.text()) + 12)
        _mirror(action, button)
        return button

    def choice(
        self,
        binding: Binding,
        choices: Callable[[Document], Mapping[Any, str]] | Mapping[Any, str],
        width: int = 4,
    ) -> QComboBox:
        box, listed = ComboBox(), dict[Any, str]()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(width)
        box.activated.connect(lambda row: self._write(binding, list(listed)[row]))

        def show(value: object) -> None:
            now = choices(self.store.document) if callable(choices) else choices
            if now != listed:
                listed.clear()
                listed.update(now)
                box.clear()
                box.addItems(list(now.values()))
            box.setCurrentIndex(list(listed).index(value) if value in listed else -1)

        self._bind(box, binding, show)
        return box

    def slider(self, binding: Binding, low: float, high: float, steps: int = 100) -> JumpSlider:
        slider = JumpSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, steps)

        def pressed() -> None:
            self._sliding = self.store.begin(binding.title, on_rows=False)

        def moved(step: int) -> None:
            value = round(low + (high - low) * step / steps, 12)
            if slider.isSliderDown() and self._sliding:
                self._sliding.preview(binding.edit(value))
            else:
                self._write(binding, value, merge=True)

        def show(value: float) -> None:
            if not slider.isSliderDown():
                slider.blockSignals(True)
                slider.setValue(
                    0 if math.isnan(value) else round(min(max((value - low) / (high - low), 0), 1) * steps)
                )
                slider.blockSignals(False)

        slider.sliderPressed.connect(pressed)
        slider.valueChanged.connect(moved)
        slider.sliderReleased.connect(self._released)
        self._bind(slider, binding, show)
        return slider

    def field(
        self, binding: Binding, written: Callable[[Any], str], step: Callable[[], float] | None = None
    ) -> QLineEdit:
        """Make a field for a number that can be typed. Leaving it untouched never rounds it.

        With `step`, which gives about how much a pixel is worth, a drag across it changes it too.
        """
        field = _ScrubbedField(self.store, binding, step) if step else _NumberField()

        def show(value: object) -> None:
            if not field.isModified() and (text := written(value)) != field.text():
                field.setText(text)
                field.setCursorPosition(0)

        def entered() -> None:
            if field.isModified():
                field.setModified(False)
                write, text = binding.writer(), field.text()
                self.store.apply(
                    binding.title, lambda document: write(document, typed_number(text)), on_rows=False
                )
            self.refresh()

        field.editingFinished.connect(entered)
        field.returnPressed.connect(field.clearFocus)
        self._bind(field, binding, show)
        return field

    def _released(self) -> None:
        if self._sliding:
            self._sliding.commit()
        self.refresh()

    def _write(self, binding: Binding, value: object, merge: bool = False) -> None:
        edit = binding.edit(value)
        if binding.play:
            binding.play(binding.title, edit)
        elif not self.store.apply(binding.title, edit, binding, merge, on_rows=False):
            self.refresh()

    def _bind(self, widget: QWidget, binding: Binding, show: Callable[[Any], None]) -> None:
        widget.setAccessibleName(binding.title)
        widget.setToolTip(tip(binding.help))

        def update() -> None:
            reason = binding.why_not(self.store)
            if reason or not widget.isEnabled():
                widget.setEnabled(reason is None)
                widget.setToolTip(tip(reason or binding.help))
            show(binding.read(self.store.document))

        self.on_refresh(update)


class _NumberField(LineEdit):
    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("000.00") + 8, super().sizeHint().height())


class _ScrubbedField(_NumberField):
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


def _mirror(action: QAction, button: QAbstractButton) -> None:
    """Have a button do what a command does, and be checked, disabled and explained as it is."""

    def follow() -> None:
        if button.hasFocus() and not action.isEnabled():
            button.clearFocus()  # or Qt hands the keys to the next control, which may take them as text
        button.setEnabled(action.isEnabled())
        button.setChecked(action.isChecked())
        button.setToolTip(action.toolTip())

    follow()
    button.setAccessibleName(action.iconText())
    action.changed.connect(follow)
    button.clicked.connect(action.trigger)
    button.clicked.connect(follow)
