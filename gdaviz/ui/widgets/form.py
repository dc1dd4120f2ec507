"""A panel of controls that each show one thing in the document, and edit it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QPalette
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

from gdaviz.model.document import Document
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.inputs import ComboBox, JumpSlider, SpinBox, typed_number
from gdaviz.ui.widgets.labels import plain, tip
from gdaviz.ui.widgets.number_fields import NumberField, ScrubbedField
from gdaviz.ui.widgets.panel import Panel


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
        field = ScrubbedField(self.store, binding, step) if step else NumberField()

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
