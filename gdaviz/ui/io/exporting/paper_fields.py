"""The export dialog's choices for a paper: axis titles and limits, the text's size, and what is labelled."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QSpinBox, QWidget

from gdaviz.figure.page import LARGEST_POINTS, POINTS_AT_SCALE_1, SMALLEST_POINTS, Layout
from gdaviz.figure.style import Lettering
from gdaviz.model.basics.errors import InputError
from gdaviz.model.showing.display import Pair
from gdaviz.ui.widgets.inputs import typed_number
from gdaviz.ui.widgets.labels import named

_SWITCHES = {
    "names_at_means": "Class names at the means",
    "caption": "Caption",
    "contour_labels": "Contour labels",
    "cards": "Cards of numbers",
}


class PaperFields(QWidget):
    changed = Signal()

    def __init__(self, start: Layout) -> None:
        super().__init__()
        self.fault = ""  # in the limits, as they were last applied
        form, lettering = QFormLayout(self), start.lettering
        self._titles: list[QLineEdit] = []
        self._limits: list[list[QLineEdit]] = []
        for axis, title, limits in (
            ("x", lettering.x_title, start.x_limits),
            ("y", lettering.y_title, start.y_limits),
        ):
            self._titles.append(
                named(QLineEdit(title, placeholderText="The axis's own", maxLength=200), f"{axis} title")
            )
            self._limits.append(
                [named(QLineEdit(placeholderText=end), f"{axis} {end}") for end in ("from", "to")]
            )
            row = QHBoxLayout()
            for place, field in enumerate(self._limits[-1]):
                field.setText(f"{limits[place]:.12g}" if limits else "")
                row.addWidget(field)
            form.addRow(f"{axis} title", self._titles[-1])
            form.addRow(f"{axis} limits", row)
        self._points = named(
            QSpinBox(minimum=SMALLEST_POINTS - 1, maximum=LARGEST_POINTS, suffix=" pt"), "Text size"
        )
        self._points.setSpecialValueText("To suit the size")
        self._points.setToolTip("Points and lines grow with it")
        self._points.valueChanged.connect(self.changed)
        form.addRow("Text size", self._points)
        self._switches = {field: named(QCheckBox(text), text) for field, text in _SWITCHES.items()}
        for name, switch in self._switches.items():
            switch.setChecked(getattr(lettering, name))
            switch.toggled.connect(self.changed)
            form.addRow("", switch)
        for field in self.findChildren(QLineEdit):
            field.textChanged.connect(self.changed)

    @property
    def remembered(self) -> dict[str, QComboBox | QSpinBox | QCheckBox]:
        return {"text-size": self._points, **self._switches}

    def applied(self, layout: Layout) -> Layout:
        """Add these choices to a layout. Limits that make no sense are left out, and named in `fault`."""
        x_title, y_title = (each.text().strip() for each in self._titles)
        lettering = Lettering(
            x_title, y_title, **{name: each.isChecked() for name, each in self._switches.items()}
        )
        has_size = self._points.value() >= SMALLEST_POINTS
        layout = replace(
            layout,
            lettering=lettering,
            scale=self._points.value() / POINTS_AT_SCALE_1 if has_size else layout.scale,
        )
        try:
            self.fault = ""
            return replace(layout, x_limits=_typed(*self._limits[0]), y_limits=_typed(*self._limits[1]))
        except InputError as error:
            self.fault = str(error)
            return layout


def _typed(low: QLineEdit, high: QLineEdit) -> Pair | None:
    if bool(low.text().strip()) != bool(high.text().strip()):
        raise InputError("Give both of an axis's limits, or neither.")
    return (typed_number(low.text()), typed_number(high.text())) if low.text().strip() else None
