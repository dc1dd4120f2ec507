"""Chooses how a figure is exported, with a preview."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QBrush, QColor, QPainter, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.page import LARGEST, PIXELS_PER_INCH, SIZES, SMALLEST, Layout
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.ui.core.settings import set_setting, setting
from gdaviz.ui.io.exporting.figures import figure_image
from gdaviz.ui.io.exporting.paper_fields import PaperFields
from gdaviz.ui.widgets.labels import caption, named
from gdaviz.ui.widgets.progress_row import ProgressRow

_PREVIEW = QSize(600, 440)
_PANELS = {"both": "Plot and what is below", "plot": "Plot only", "histogram": "Histogram only"}
_THEMES = {"light": "Light", "dark": "Dark", "transparent": "Transparent"}
Role = QDialogButtonBox.ButtonRole


class ExportDialog(QDialog):
    """`kinds` are file formats or animations. `save` and `copy` say whether they succeeded."""

    def __init__(
        self,
        parent: QWidget,
        analysis: Analysis,
        on_screen: Layout,
        kinds: Mapping[str, str],
        save: Callable[[QWidget, str, Layout], Awaitable[bool]],
        copy: Callable[[Layout], Awaitable[bool]] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure" if copy else "Export animation")
        self._analysis, self._on_screen = analysis, on_screen
        self._sizes = {"screen": ("As on screen", (on_screen.width, on_screen.height)), **SIZES}
        self.kind = _choice(kinds, next(iter(kinds)))
        self.preset = _choice(
            {name: title for name, (title, _) in self._sizes.items()} | {"": "Custom"}, "screen"
        )
        self.sides = [QSpinBox(minimum=SMALLEST, maximum=LARGEST, singleStep=20) for _ in range(2)]
        self.dpi = QSpinBox(
            minimum=48, maximum=1200, singleStep=48, value=round(on_screen.dpi), suffix=" dpi"
        )
        self.heading = QLineEdit(on_screen.title, placeholderText="None", maxLength=200)
        self.panels = _choice(_PANELS, on_screen.panels)
        self.theme = _choice(_THEMES if copy else dict(list(_THEMES.items())[:2]), on_screen.theme)
        self.greyscale = QCheckBox("&Greyscale, for print")
        self.paper = PaperFields(on_screen)
        self.preview, self._facts = caption(), caption()
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.progress = ProgressRow.of_dialog(self)
        self._drawn: Layout | None = None  # in the preview
        self.preview.setFixedSize(_PREVIEW)
        self.preview.setAccessibleName("Preview")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton("&Save…", Role.ActionRole)
        self.save_button.clicked.connect(
            lambda: self._export(partial(save, self, self.kind.currentData(), self.chosen))
        )
        if copy:
            buttons.addButton("&Copy", Role.ActionRole).clicked.connect(
                lambda: self._export(partial(copy, self.chosen))
            )
        buttons.rejected.connect(self.reject)
        self._actions = [each for each in buttons.buttons() if buttons.buttonRole(each) == Role.ActionRole]
        self._lay_out("&Format" if copy else "&Animation", buttons)
        self.save_button.setDefault(True)
        self._redraw = QTimer(self, singleShot=True, interval=40)
        self._redraw.timeout.connect(self._follow_choices)
        self._key = "export/figure" if copy else "export/animation"
        self._take_preset()
        self._recall()
        self._connect()
        self._follow_choices()

    @property
    def chosen(self) -> Layout:
        layout = Layout(
            self.sides[0].value(),
            self.sides[1].value(),
            self.dpi.value(),
            self.heading.text().strip(),
            self.panels.currentData(),
            self.theme.currentData(),
            self.greyscale.isChecked(),
            self._on_screen.scale if self.preset.currentData() == "screen" else None,
        )
        return self.paper.applied(layout)

    @property
    def _remembered(self) -> dict[str, QComboBox | QSpinBox | QCheckBox]:
        """What suits the next figure too. Titles and limits are kept with the open document."""
        choices = {"kind": self.kind, "size": self.preset, "ground": self.theme}
        numbers = {"dpi": self.dpi, "width": self.sides[0], "height": self.sides[1]}
        return {**choices, **numbers, "greyscale": self.greyscale, **self.paper.remembered}

    def _recall(self) -> None:
        for name, control in self._remembered.items():
            key = f"{self._key}/{name}"
            if isinstance(control, QComboBox):
                found = control.findData(setting(key, control.currentData()))
                control.setCurrentIndex(control.currentIndex() if found < 0 else found)
            elif isinstance(control, QSpinBox):
                control.setValue(setting(key, control.value()))
            else:
                control.setChecked(setting(key, control.isChecked()))
        self._take_preset()

    def _remember(self) -> None:
        for name, control in self._remembered.items():
            if isinstance(control, QComboBox):
                is_as_on_screen = control is self.theme and control.currentData() == self._on_screen.theme
                set_setting(
                    f"{self._key}/{name}", "as on screen" if is_as_on_screen else control.currentData()
                )
            else:
                set_setting(
                    f"{self._key}/{name}",
                    control.value() if isinstance(control, QSpinBox) else control.isChecked(),
                )

    def _export(self, export: Callable[[], Awaitable[bool]]) -> None:
        async def export_and_close() -> None:
            if await export():
                self._remember()
                self.accept()

        self.progress.turns.when_ready("Export", export_and_close)

    def _lay_out(self, kind_label: str, buttons: QDialogButtonBox) -> None:
        sides, form, right, whole = QHBoxLayout(), QFormLayout(), QVBoxLayout(), QHBoxLayout(self)
        for box, name in zip(self.sides, ("Width", "Height"), strict=True):
            box.setAccessibleName(name)
            box.setToolTip(f"{name}, in {PIXELS_PER_INCH}ths of an inch")
            sides.addWidget(box, 1)
        sides.insertWidget(1, QLabel("×"))
        form.addRow(kind_label, self.kind)
        form.addRow("Si&ze", self.preset)
        form.addRow("", sides)
        form.addRow("&Resolution", self.dpi)
        form.addRow("&Title", self.heading)
        form.addRow("&Panels", self.panels)
        form.addRow("Backgro&und", self.theme)
        form.addRow("", self.greyscale)
        tabs, first = named(QTabWidget(), "Choices"), QWidget()
        first.setLayout(form)
        tabs.addTab(first, "File")
        tabs.addTab(self.paper, "Axes and text")
        right.addWidget(tabs)
        right.addWidget(self._facts)
        right.addStretch()
        right.addWidget(self.progress, alignment=Qt.AlignmentFlag.AlignRight)
        right.addWidget(buttons)
        whole.setSpacing(16)
        right.setSpacing(8)
        whole.addWidget(self.preview)
        whole.addLayout(right)

    def _connect(self) -> None:
        self.preset.activated.connect(self._take_preset)
        for box in self.sides:
            box.valueChanged.connect(lambda: self.preset.setCurrentIndex(self.preset.count() - 1))
        choices = [each.currentIndexChanged for each in (self.kind, self.preset, self.panels, self.theme)]
        numbers = [each.valueChanged for each in (*self.sides, self.dpi)]
        for changed in (
            *choices,
            *numbers,
            self.heading.textChanged,
            self.greyscale.toggled,
            self.paper.changed,
        ):
            changed.connect(lambda: self._redraw.start())

    def _take_preset(self) -> None:
        if name := self.preset.currentData():
            for box, side in zip(self.sides, self._sizes[name][1], strict=True):
                box.blockSignals(True)
                box.setValue(side)
                box.blockSignals(False)

    def _follow_choices(self) -> None:
        layout, is_vector = self.chosen, self.kind.currentData() in (".svg", ".pdf")
        self.dpi.setEnabled(not is_vector)
        self.dpi.setToolTip("A drawing is sharp at any resolution." if is_vector else "Pixels to an inch")
        inches = f"{layout.width / PIXELS_PER_INCH:.1f} × {layout.height / PIXELS_PER_INCH:.1f} inches"
        size = inches if is_vector else "{:,} × {:,} pixels, ".format(*layout.image_size) + inches
        self._facts.setText(self.paper.fault or size)
        for button in self._actions:
            button.setEnabled(not self.paper.fault)
        self.progress.turns.when_ready("Preview", self._draw_preview)

    async def _draw_preview(self) -> None:
        layout, ratio = self.chosen, self.devicePixelRatioF()
        if layout == self._drawn:
            return
        shrink = min(_PREVIEW.width() / layout.width, _PREVIEW.height() / layout.height)
        room = QSize(layout.width, layout.height) * (shrink * ratio)
        small = replace(layout, dpi=max(2 * PIXELS_PER_INCH * shrink * ratio, 24))
        try:
            image = await figure_image(self._analysis, small)
        except InputError as refusal:
            self._drawn = None
            self.preview.setText(str(refusal))
            return
        self._drawn = layout
        shown = QPixmap(room)
        shown.fill(Qt.GlobalColor.white)
        with QPainter(shown) as painter:
            painter.fillRect(shown.rect(), QBrush(QColor("#d5d8de"), Qt.BrushStyle.DiagCrossPattern))
            painter.drawImage(0, 0, image.scaled(room, mode=Qt.TransformationMode.SmoothTransformation))
            painter.setPen(self.palette().dark().color())
            painter.drawRect(shown.rect().adjusted(0, 0, -1, -1))
        shown.setDevicePixelRatio(ratio)
        self.preview.setPixmap(shown)


def _choice(titles: Mapping[str, str], chosen: str) -> QComboBox:
    box = QComboBox()
    for name, title in titles.items():
        box.addItem(title, name)
    box.setCurrentIndex(box.findData(chosen))
    return box
