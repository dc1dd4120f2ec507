"""The row of boxes that overrides how a file is read."""

from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from gdaviz.files.tables import ReadOptions, Table
from gdaviz.files.tables.content.missing import parse_codes
from gdaviz.files.tables.content.table import LAYOUTS
from gdaviz.ui.widgets.labels import caption

_TITLES = {
    "sheet": "Sheet",
    "layout": "Layout",
    "blocks": "Rows in each",
    "encoding": "Encoding",
    "delimiter": "Delimiter",
    "header": "First row",
    "decimal": "Decimal mark",
    "missing": "Also missing",
}
_TIPS = {
    "layout": "Where the file keeps its classes",
    "blocks": "How many rows each class has, from the top: 50, 50, 50",
    "missing": "Codes for a missing value, such as -999, or age=99 for one column.\n"
    "Type none if NA is the name of a class, or if -999 is a true value.",
}
_VALUES: dict[str, dict[Any, str]] = {
    "layout": LAYOUTS,
    "encoding": {
        "ascii": "ASCII",
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": "Western European",
        "mac-roman": "Western (old Mac)",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp1257": "Baltic",
        "cp932": "Japanese",
        "cp949": "Korean",
        "gb18030": "Chinese, simplified",
        "cp950": "Chinese, traditional",
    },
    "delimiter": {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar", ":": "Colon"},
    "header": {True: "Column names", False: "Data"},
    "decimal": {".": "Point (1.5)", ",": "Comma (1,5)"},
}


class _Field(QLineEdit):
    """Its text counts once the user leaves it. Return does the same, and does not close the dialog."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_pending = self.isModified()
        super().keyPressEvent(event)
        if is_pending and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()


class ReadChoices(QWidget):
    """Shows how a table was read. Choices that its format does not have are hidden."""

    asked = Signal(object)  # the fields of ReadOptions that are to change

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.boxes = {name: QComboBox() for name in _TITLES if name not in ("blocks", "missing")}
        self.blocks, self.missing = _Field(), _Field(placeholderText="such as -999")
        self._controls = {"blocks": self.blocks, "missing": self.missing, **self.boxes}
        self._captions = {name: caption(title) for name, title in _TITLES.items()}
        self._row_count = 0
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        for column, (name, title) in enumerate(_TITLES.items()):
            self._controls[name].setAccessibleName(title)
            self._controls[name].setToolTip(_TIPS.get(name, ""))
            self._captions[name].setWordWrap(False)
            grid.addWidget(self._captions[name], 0, column)
            grid.addWidget(self._controls[name], 1, column)
        for name, box in self.boxes.items():
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(240)
            box.setMinimumWidth(80)
            box.activated.connect(partial(self._choose, name))
        for field in (self.blocks, self.missing):
            field.setFixedWidth(13 * self.fontMetrics().horizontalAdvance("0"))
            field.editingFinished.connect(self.apply_typed)
        for before, after in pairwise(self._controls[name] for name in _TITLES):
            QWidget.setTabOrder(before, after)

    def show_table(self, table: Table, given: ReadOptions) -> None:
        """Show a reading. `given` holds the choices that the user made."""
        self._row_count = table.row_count
        layout, _, sizes = (table.options.layout or "rows").partition(":")
        for name, box in self.boxes.items():
            value = layout if name == "layout" else getattr(table.options, name)
            values = dict(zip(table.sheets, table.sheets, strict=True)) if name == "sheet" else _VALUES[name]
            box.clear()
            for choice, text in values.items():
                if choice != "per-sheet" or name != "layout" or layout == choice or len(table.sheets) > 1:
                    box.addItem(text, choice)
            if value is not None and value not in values:
                box.addItem("UTF-8 with mark" if value == "utf-8-sig" else str(value), value)
            box.setCurrentIndex(box.findData(value))
            self._reveal(name, value is not None and (name != "sheet" or len(values) > 1))
        self._reveal("blocks", bool(sizes))
        codes = (f'"{code}"' if "," in code else code for code in given.missing or ())
        for field, text in ((self.blocks, sizes.replace(",", ", ")), (self.missing, ", ".join(codes))):
            if not field.isModified():  # while the table was being read
                field.setText(text)

    def apply_typed(self) -> bool:
        """Ask for a new reading if something was typed since the last, and say whether it was."""
        typed: dict[str, Any] = {}
        if self.blocks.isModified():
            typed["layout"] = f"blocks:{self.blocks.text()}"
        if self.missing.isModified():
            typed["missing"] = parse_codes(self.missing.text()) or None
        for field in (self.blocks, self.missing):
            field.setModified(False)
        if typed:
            self.asked.emit(typed)
        return bool(typed)

    def _reveal(self, name: str, is_shown: bool) -> None:
        self._controls[name].setVisible(is_shown)
        self._captions[name].setVisible(is_shown)

    def _choose(self, name: str, index: int) -> None:
        """Ask for a new reading. The user's other choices stay, and the rest is guessed again."""
        chosen = {name: self.boxes[name].itemData(index)}
        if chosen == {"layout": "blocks"}:  # two halves to begin with
            chosen["layout"] = f"blocks:{self._row_count // 2},{self._row_count - self._row_count // 2}"
        elif chosen == {"layout": "per-sheet"}:
            chosen["sheet"] = None
        elif name == "sheet":
            chosen["layout"] = None
        self.asked.emit(chosen)
