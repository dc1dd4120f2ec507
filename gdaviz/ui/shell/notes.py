"""Every note on the data and the fit in full, each with its remedy."""

from __future__ import annotations

from functools import partial
from itertools import groupby

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gdaviz.model.basics.wording import only_if
from gdaviz.model.describing.provenance import notes_on_data
from gdaviz.model.describing.remarks import Note, Remedy, notes_on
from gdaviz.model.evaluation.repeats import note_on_repeats
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.labels import Link, named, plain

_WIDTH_IN_DIGITS = 62
# What it says, and its command.
_REMEDIES: dict[Remedy, tuple[str, str]] = {
    "points": ("Spray more points", "tool-spray"),
    "shrink": ("Shrink automatically", "shrink-automatically"),
    "features": ("Choose other features or rows", "choose-features"),
    "standardise": ("Standardise the features", "standardise"),
    "another model": ("Choose LDA", "lda"),
    "priors": ("Take the priors from the counts", "counted-priors"),
    "costs": ("Open the loss matrix", "float-costs"),
    "groups": ("Open the groups and the split", "test-rows"),
    "data": ("Change the label or the columns", "prepare"),
}


def all_notes(store: Store, repeated_rows: int) -> list[Note]:
    document = store.document
    return [
        *notes_on(document, store.analysis.full),
        *notes_on_data(document),
        *only_if(repeated_rows, [Note(note_on_repeats(repeated_rows), "groups")]),
    ]


class NotesPopup(QFrame):
    def __init__(self, over: QWidget, store: Store, actions: Actions, said: str, repeated_rows: int) -> None:
        """Open above a widget. `said` is the status line's message, which may repeat some notes."""
        super().__init__(over.window(), Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAccessibleName("Notes")
        area, whole = QScrollArea(widgetResizable=True), QVBoxLayout(self)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(sheet := QWidget())
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(area)
        self._store, self._actions, self._column = store, actions, QVBoxLayout(sheet)
        self._column.setSpacing(3)
        notes = all_notes(store, repeated_rows)
        for note in notes:
            said = said.replace(note.text, "").strip()
        if said or not notes:
            self._write(said or "There is nothing to note about these data or this fit.")
        for remedy, alike in groupby(notes, lambda note: note.remedy):
            for note in alike:
                self._write(note.text)
            if remedy:
                self._offer(remedy)
        width = min(_WIDTH_IN_DIGITS * self.fontMetrics().horizontalAdvance("0"), over.window().width())
        self.resize(width, min(sheet.heightForWidth(width - 4) + 6, over.window().height() * 2 // 3))
        self.move(over.mapToGlobal(QPoint(over.width() - width, -self.height())))

    def _write(self, text: str) -> None:
        label = plain(text)
        label.setWordWrap(True)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setContentsMargins(0, 8 if self._column.count() else 0, 0, 0)
        self._column.addWidget(label)

    def _offer(self, remedy: Remedy) -> None:
        words, command = _REMEDIES[remedy]
        if command == "prepare" and self._store.open_document.source:
            words, command = "Change how the file is read", "columns"
        if self._actions[command].isEnabled() and not self._actions[command].isChecked():
            link = named(Link(f'<a href="#">{words}</a>'), words)
            link.linkActivated.connect(partial(self._run, command))
            self._column.addWidget(link)

    def _run(self, command: str, _link: str) -> None:
        self.close()
        if command == "tool-spray":  # for the class that has the fewest
            counts = {index: each.count for index, each in self._store.document.points.moments.items()}
            classes = counts if len(counts) > 1 else range(len(self._store.document.classes))
            self._store.choose_class(min(classes, key=lambda index: counts.get(index, 0)))
        self._actions.run(command)
