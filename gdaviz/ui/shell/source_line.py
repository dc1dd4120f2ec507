"""The line above the plot that says what was read from a table, with a link to change it."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy

from gdaviz.model.data.dataset import Recipe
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
        fitting = next((text for text in wordings if metrics.horizontalAdvance(text) <= room), wordings[-1])
        self.setText(metrics.elidedText(fitting, Qt.TextElideMode.ElideRight, room + 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.write(self._wordings)


class SourceLine(QFrame):
    change_asked = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._is_presenting = store, False
        self._shown: object = None
        self.setObjectName("source")
        self.setStyleSheet(_SHEET)
        self.warning, self.facts = QLabel(textFormat=Qt.TextFormat.PlainText), _Fitted()
        self.warning.setForegroundRole(QPalette.ColorRole.BrightText)
        self.warning.setMinimumWidth(1)
        self.facts.setAccessibleName("What was read")
        link = Link('<a href="columns">Change…</a>')
        link.setAccessibleName("Change what is read")
        link.setToolTip("Choose the layout, the label and the features")
        link.linkActivated.connect(self.change_asked)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 10, 5)
        row.setSpacing(12)
        row.addWidget(self.warning)
        row.addWidget(self.facts, 1)
        row.addWidget(link)
        self.hide()
        store.changed.connect(self._refresh)

    def present(self, on: bool) -> None:
        self._is_presenting = on
        self._refresh()

    def _refresh(self) -> None:
        source, document = self._store.open_document.source, self._store.document
        shown = (
            source
            and not self._is_presenting
            and (source.digest, document.schema, document.recipe, document.notes)
        )
        if shown == self._shown:
            return
        self._shown = shown
        self.setVisible(bool(shown))
        if source and shown:
            digest = source.digest
            if document.recipe != Recipe() or document.schema != source.schema:
                from gdaviz.files.tables.digest import (
                    prepared_digest,
                )  # with the reader, which is slow to import

                digest = prepared_digest(document)
            self.warning.setText(digest.warning)
            self.warning.setVisible(bool(digest.warning))
            self.facts.write(digest.lines)
            self.setToolTip(tip(digest.details))
