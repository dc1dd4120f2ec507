"""The row of boxes that overrides how a file is read."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from gdaviz.files.tables import ReadOptions, Table
from gdaviz.ui.widgets.labels import caption

# In the order in which they take effect: each is guessed from what those before it give.
_TITLES = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "delimiter": "Delimiter",
    "header": "First row",
    "decimal": "Decimal mark",
}
_VALUES: dict[str, dict[Any, str]] = {
    "encoding": {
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


class ReadChoices(QWidget):
    """Shows how a table was read. Choices that its format does not have are hidden."""

    asked = Signal(ReadOptions)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.boxes = {field: QComboBox() for field in _TITLES}
        self._captions = {field: caption(title) for field, title in _TITLES.items()}
        self._shown = self._chosen = ReadOptions()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        for column, (field, box) in enumerate(self.boxes.items()):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(240)
            box.setAccessibleName(_TITLES[field])
            box.activated.connect(partial(self._ask, field))
            grid.addWidget(self._captions[field], 0, column)
            grid.addWidget(box, 1, column)

    def show_table(self, table: Table) -> None:
        self._shown = table.options
        for field, box in self.boxes.items():
            value = getattr(table.options, field)
            values = (
                dict(zip(table.sheets, table.sheets, strict=True)) if field == "sheet" else _VALUES[field]
            )
            box.clear()
            for choice, text in values.items():
                box.addItem(text, choice)
            if value is not None and value not in values:
                box.addItem("UTF-8 with mark" if value == "utf-8-sig" else str(value), value)
            box.setCurrentIndex(box.findData(value))
            box.setVisible(value is not None)
            self._captions[field].setVisible(value is not None)

    def _ask(self, field: str, index: int) -> None:
        """Ask for a new reading. Earlier choices stay; later ones are guessed, unless the user made them."""
        self._chosen = replace(self._chosen, **{field: self.boxes[field].itemData(index)})
        earlier = list(_TITLES)[: list(_TITLES).index(field)]
        kept = {name: self.boxes[name].currentData() for name in earlier}
        self.asked.emit(replace(self._chosen, **kept))

    def forget(self) -> None:
        """Take back a choice whose reading failed or was cancelled."""
        chosen = {
            name: getattr(self._shown, name) for name in _TITLES if getattr(self._chosen, name) is not None
        }
        self._chosen = ReadOptions(**chosen)
