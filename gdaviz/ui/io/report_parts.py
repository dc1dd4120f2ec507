"""The side of the report's window in which it is composed: its title, and its parts in their order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QVBoxLayout,
)

from gdaviz.figure.views import images
from gdaviz.figure.views.registry import VIEWS
from gdaviz.files.report.sections import TITLES, parts_of
from gdaviz.model.edits import reporting
from gdaviz.model.write_up import Paragraph, Part, ReportFigure
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.inputs import Button
from gdaviz.ui.widgets.labels import named
from gdaviz.ui.widgets.panel import Panel

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


def add_view(store: Store) -> None:
    """Add the main view, as it stands, as a figure after the last one."""
    store.apply("Add a figure to the report", partial(reporting.set_parts, parts=_with_view(store)[0]))


def _with_view(store: Store, after: int | None = None) -> tuple[list[Part], int]:
    """Return the parts with the main view after that one, or else after the last figure, and its place."""
    document = store.document
    views = " and ".join(VIEWS[name].title for name in document.show.stage)
    what = "The rows and the regions" if document.show.stage == ("plane",) else views
    parts = list(parts_of(document))
    figures = [
        place for place, each in enumerate(parts) if each == "figure" or isinstance(each, ReportFigure)
    ]
    place = min(1 + (max(figures, default=len(parts)) if after is None else after), len(parts))
    parts.insert(place, reporting.figure_of(document, f"{what}, under {store.analysis.full.title}."))
    return parts, place


class ReportParts(Panel):
    """The list holds the report's parts, and below them, unticked, the sections that it leaves out."""

    part_chosen = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._listed: list[Part] = []
        self._fields = {
            "title": named(QLineEdit(placeholderText="Title", maxLength=200), "Title of the report"),
            "author": named(QLineEdit(placeholderText="Your name", maxLength=200), "Your name"),
        }
        self.list, self.words = (
            named(QListWidget(), "Parts of the report"),
            named(QPlainTextEdit(), "Your words"),
        )
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.words.setTabChangesFocus(True)
        column, grid = QVBoxLayout(self), QGridLayout()
        column.setContentsMargins(0, 0, 0, 0)
        for name, field in self._fields.items():
            field.textEdited.connect(partial(self._set_heading, name))
            column.addWidget(field)
        column.addWidget(self.list, 3)
        self._buttons = {}
        for place, (text, purpose, run) in enumerate(
            (
                ("Add text", "Add your own words under the chosen part", self._add_text),
                (
                    "Add the view",
                    "Add the main window's view as a figure",
                    self._add_view,
                ),
                ("Move up", "Move the chosen part up", partial(self._move, -1)),
                ("Move down", "Move the chosen part down", partial(self._move, 1)),
                ("Remove", "Take the chosen part out of the report", self._remove),
            )
        ):
            self._buttons[text] = Button(text, text, purpose)
            self._buttons[text].clicked.connect(lambda _=False, run=run: run())
            grid.addWidget(self._buttons[text], *divmod(place, 2))
        column.addLayout(grid)
        column.addWidget(self.words, 1)
        self.list.itemChanged.connect(self._tick)
        self.list.currentRowChanged.connect(self._choose)
        self.words.textChanged.connect(self._write)

    @property
    def chosen(self) -> Part | None:
        return None if self._place is None else self._parts[self._place]

    def refresh(self) -> None:
        report, parts = self.store.document.report, self._parts
        for name, field in self._fields.items():
            if field.text() != getattr(report, name):
                field.setText(getattr(report, name))
        self._listed = [*parts, *(name for name in TITLES if name not in parts)]
        with QSignalBlocker(self.list):
            while self.list.count() > len(self._listed):
                self.list.takeItem(self.list.count() - 1)
            for row, part in enumerate(self._listed):
                item = self.list.item(row) or QListWidgetItem(self.list)
                item.setText(_title(part))
                item.setData(
                    Qt.ItemDataRole.CheckStateRole, _TICKS[row < len(parts)] if part in TITLES else None
                )
        self._show_words()

    @property
    def _parts(self) -> list[Part]:
        return list(parts_of(self.store.document))

    @property
    def _place(self) -> int | None:
        row = self.list.currentRow()
        return row if 0 <= row < len(self._parts) else None

    def _choose(self) -> None:
        self._show_words()
        self.part_chosen.emit()

    def _show_words(self) -> None:
        part, place = self.chosen, self._place
        words = (
            part.text
            if isinstance(part, Paragraph)
            else part.caption
            if isinstance(part, ReportFigure)
            else ""
        )
        self.words.setEnabled(isinstance(part, Paragraph | ReportFigure))
        self.words.setPlaceholderText(
            "Your own words" if self.words.isEnabled() else "Choose a text or a figure to write."
        )
        if words != self.words.toPlainText() and not self.store.is_busy:
            with QSignalBlocker(self.words):
                self.words.setPlainText(words)
        self._buttons["Remove"].forbid("Choose a part of the report." if place is None else None)
        self._buttons["Move up"].forbid(None if place else "Choose a ticked part that is not the first.")
        is_last = place is None or place == len(self._parts) - 1
        self._buttons["Move down"].forbid("Choose a ticked part that is not the last." if is_last else None)

    def _set_heading(self, name: str, text: str) -> None:
        self.store.apply(
            f"Type the report's {name}",
            lambda document: reporting.set_heading(document, **{name: text}),
            name,
            merge=True,
        )

    def _set(self, title: str, parts: Sequence[Part], row: int) -> None:
        def choose() -> None:
            self.refresh()
            self.list.setCurrentRow(row)

        self.store.apply(title, partial(reporting.set_parts, parts=parts), then=choose)

    def _tick(self, item: QListWidgetItem) -> None:
        """Take a part out, or put a section back where it usually stands."""
        row, parts = self.list.row(item), self._parts
        if row < len(parts):
            self._take_out(row)
            return
        order, part = list[Part](TITLES), self._listed[row]
        earlier = [place for place, each in enumerate(parts) if each in order[: order.index(part)]]
        parts.insert(place := max(earlier, default=-1) + 1, part)
        self._set("Add a section to the report", parts, place)

    def _take_out(self, row: int) -> None:
        parts = self._parts
        self._set("Take a part out of the report", parts[:row] + parts[row + 1 :], min(row, len(parts) - 2))

    def _remove(self) -> None:
        if self._place is not None:
            self._take_out(self._place)

    def _add_view(self) -> None:
        self._set("Add a figure to the report", *_with_view(self.store, self._place))

    def _add_text(self) -> None:
        parts = self._parts
        parts.insert(place := 0 if self._place is None else self._place + 1, Paragraph(""))
        self._set("Add text to the report", parts, place)
        self.words.setFocus()

    def _move(self, way: int) -> None:
        if (place := self._place) is not None:
            parts = self._parts
            parts.insert(place + way, parts.pop(place))
            self._set("Move a part of the report", parts, place + way)

    def _write(self) -> None:
        part, place, parts, words = self.chosen, self._place, self._parts, self.words.toPlainText()
        if place is not None and isinstance(part, Paragraph | ReportFigure):
            parts[place] = Paragraph(words) if isinstance(part, Paragraph) else replace(part, caption=words)
            self.store.apply(
                "Write in the report", partial(reporting.set_parts, parts=parts), place, merge=True
            )


def _title(part: Part) -> str:
    if isinstance(part, Paragraph):
        return f"Text: {' '.join(part.text.split()[:4])}"
    if isinstance(part, ReportFigure):
        view = part.show.stage[0]
        return f"Figure: {images.TITLES[part.show.pictures_of] if view == 'images' else VIEWS[view].title}"
    return TITLES[part]
