"""The line above the plot that says what a table's data now are, with links to change them."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy

from gdaviz.model.describing.provenance import data_notes, digest, preparation
from gdaviz.model.edits.picturing import offered_format
from gdaviz.model.edits.points import has_hand_edits
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.labels import Link, tip

_SHEET = "#source { background: palette(window); border-bottom: 1px solid palette(mid); }"


class _Fitted(QLabel):
    """Shows the first of its wordings that there is room for, and never widens the window."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._wordings: tuple[str, ...] = ("",)

    def write(self, wordings: tuple[str, ...]) -> None:
        self._wordings = wordings
        metrics, room = self.fontMetrics(), self.width()
        self.setText(next((text for text in wordings if metrics.horizontalAdvance(text) <= room), ""))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.write(self._wordings)


class SourceLine(QFrame):
    change_asked = Signal()
    restore_asked = Signal()
    pictures_asked = Signal()
    turn_asked = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._is_presenting = store, False
        self._shown: object = None
        self.setObjectName("source")
        self.setStyleSheet(_SHEET)
        self.warning, self.facts = QLabel(textFormat=Qt.TextFormat.PlainText), _Fitted()
        self.warning.setForegroundRole(QPalette.ColorRole.BrightText)
        self.warning.setWordWrap(True)
        self.facts.setAccessibleName("What was read")
        link = Link('<a href="columns">Change…</a>')
        link.setAccessibleName("Change what is read")
        link.setToolTip("Choose the layout, the label and the features")
        link.linkActivated.connect(self.change_asked)
        self.restore = Link('<a href="restore">Back to the rows as read</a>')
        self.restore.setAccessibleName("Back to the rows as read")
        self.restore.setToolTip("Take back every row that was deleted, added, moved or relabelled by hand")
        self.restore.linkActivated.connect(self.restore_asked)
        self.pictures, self.turn = Link(""), Link('<a href="turn">Turn</a>')
        self.pictures.setAccessibleName("Show the rows as pictures")
        self.pictures.linkActivated.connect(self.pictures_asked)
        self.turn.setAccessibleName("Turn the pictures")
        self.turn.setToolTip("If they lie on their side, as MATLAB's do")
        self.turn.linkActivated.connect(self.turn_asked)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 10, 5)
        row.setSpacing(12)
        row.addWidget(self.warning, 3)
        row.addWidget(self.facts, 2)
        row.addWidget(self.pictures)
        row.addWidget(self.turn)
        row.addWidget(self.restore)
        row.addWidget(link)
        self.hide()
        store.changed.connect(self._refresh)

    def present(self, on: bool) -> None:
        self._is_presenting = on
        self._refresh()

    def _refresh(self) -> None:
        document = self._store.document
        is_wanted = document.table is not None and not self._is_presenting
        shown = is_wanted and (document.points, document.recipe, document.schema, document.notes)
        if shown == self._shown or (self._store.gesture and is_wanted == (not self.isHidden())):
            return
        self._shown = shown
        self.setVisible(is_wanted)
        if is_wanted:
            said = digest(document)
            self.warning.setText(said.warning)
            self.warning.setVisible(bool(said.warning))
            self.restore.setVisible(has_hand_edits(document))
            offered = offered_format(document)
            self.pictures.setText(f'<a href="pictures">Show as pictures of {offered}</a>')
            self.pictures.setVisible(offered is not None)
            self.turn.setVisible(document.schema.picture is not None)
            self.facts.write(said.lines)

    def event(self, event: QEvent) -> bool:
        """Write the tooltip when it is asked for: counting the rows of each class takes a fit's time."""
        if event.type() == QEvent.Type.ToolTip:
            document = self._store.document
            self.setToolTip(tip("\n".join([preparation(document), *data_notes(document)[:20]])))
        return super().event(event)
