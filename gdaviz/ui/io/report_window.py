"""The report, in a window that follows the document, beside the list in which it is composed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QMimeData, QTimer, QUrl
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent, QTextDocument, QTextDocumentFragment
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QHBoxLayout,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.marks import Mark
from gdaviz.figure.page import PIXELS_PER_INCH, Layout, Theme, compose_page
from gdaviz.files.exports.summary import Summary
from gdaviz.files.report import as_html
from gdaviz.files.report.as_html import Written
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known, Progress
from gdaviz.model.basics.errors import or_reason
from gdaviz.model.basics.wording import only_if
from gdaviz.model.document import Document
from gdaviz.ui.core.jobs import LatestJob
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.exporting.reports import figures_of
from gdaviz.ui.io.report_parts import ReportParts
from gdaviz.ui.plot import pictures
from gdaviz.ui.widgets.fonts import measure
from gdaviz.ui.widgets.inputs import Button
from gdaviz.ui.widgets.labels import caption, named

_PAUSE_MS = 250
_Drawn = tuple[list[Written], list[list[Mark]]]


class ReportWindow(QDialog):
    def __init__(
        self, parent: QWidget, store: Store, export: Callable[[bool], None], save: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self._store = store
        self._shown: _Drawn | str | None = None
        self._job: LatestJob[_Drawn | str] = LatestJob(self)
        self._job.finished.connect(self._follow)
        self._job.progressed.connect(self._show_share)
        self.parts = ReportParts(store)
        self.text, self.state = named(QTextBrowser(openLinks=False), "The report"), caption()
        self.text.document().setDefaultStyleSheet(as_html.STYLE)
        self.text.document().setDocumentMargin(16)
        self.ids = named(QCheckBox("Give the rows' &ids"), "Give the rows' ids")
        self.ids.setToolTip("Without this, the report knows each row only by its number")
        self.ids.toggled.connect(self._follow)
        self._copy = Button(
            "Copy the part",
            "Copy the part",
            "Copy the chosen part, to paste as tables and text",
            shrinks=False,
        )
        self._copy.clicked.connect(self._copy_part)
        exporting, close = (
            Button("&Export…", "Export the report", "As PDF or HTML", shrinks=False),
            Button("Close", "Close", "Close", shrinks=False),
        )
        exporting.clicked.connect(lambda: export(self.ids.isChecked()))
        close.clicked.connect(self.reject)
        self.parts.part_chosen.connect(self._go_to_part)
        foot, middle, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        foot.addWidget(self.ids)
        foot.addWidget(self.state, 1)
        for button in (self._copy, exporting, close):
            foot.addWidget(button)
        self.parts.setFixedWidth(31 * self.fontMetrics().horizontalAdvance("0"))
        middle.addWidget(self.parts)
        middle.addWidget(self.text, 1)
        column.addLayout(middle)
        column.addLayout(foot)
        for each in self.findChildren(QPushButton):  # Enter in a field must press none of them
            each.setAutoDefault(False)
        self.resize(1030, min(860, self.screen().availableSize().height() - 60))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._follow)
        store.changed.connect(self._pause.start)
        self.addAction("Undo", QKeySequence.StandardKey.Undo, lambda: store.undo())
        self.addAction("Save", QKeySequence.StandardKey.Save, lambda: save())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._job.cancel()

    def _follow(self) -> None:
        store = self._store
        if not self.isVisible() or store.gesture:
            return
        self.ids.setVisible(store.document.ids is not None)
        scene = replace(store.open_document.scene, home=store.viewport)
        drawn = self._job.result(Job(_drawn, (scene, self.ids.isChecked(), store.style.dark)))
        self._show_share()
        if drawn is not None and drawn is not self._shown:
            self._shown = drawn
            self._show(drawn)

    def _show_share(self) -> None:
        if (share := self._job.share) is None:
            self.state.clear()
        else:
            done = f": {share:.0%}." if share else "…"
            self.state.setText(f"Working it out{done}{only_if(self._shown, ' What is shown is old.')}")

    def _show(self, drawn: _Drawn | str) -> None:
        if isinstance(drawn, str):
            self.text.setPlainText(drawn)
            return
        (written, figures), ratio = drawn, self.devicePixelRatioF()
        scrolled, report = self.text.verticalScrollBar().value(), self._store.document.report
        sources = [f"figure-{number}" for number in range(len(figures))]
        for source, marks in zip(sources, figures, strict=True):
            image = pictures.as_image(marks, Layout(*as_html.FIGURE_SIZE).page, PIXELS_PER_INCH * ratio)
            self.text.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(source), image)
        # Each part's first line gets an anchor, to scroll to.
        anchored = (
            each._replace(html=as_html.abridged(each.html).replace(">", f' id="{n}">', 1))
            for n, each in enumerate(written)
        )
        titled = replace(report, title=report.title or self._store.open_document.name)
        self.text.setHtml(as_html.body(titled, anchored, sources))
        self.text.verticalScrollBar().setValue(scrolled)
        self._copy.forbid(None if self._chosen else "Choose a ticked part in the list.")

    @property
    def _chosen(self) -> tuple[int, Written] | None:
        written = self._shown[0] if isinstance(self._shown, tuple) else []
        return next((each for each in enumerate(written) if each[1].part == self.parts.chosen), None)

    def _go_to_part(self) -> None:
        self._copy.forbid(None if self._chosen else "Choose a ticked part in the list.")
        if self._chosen:
            self.text.scrollToAnchor(str(self._chosen[0]))
            if self._chosen[1].is_figure:  # its anchor is its caption
                bar = self.text.verticalScrollBar()
                bar.setValue(bar.value() - as_html.FIGURE_SIZE[1])

    def _copy_part(self) -> None:
        if self._chosen:
            html, data = self._chosen[1].html, QMimeData()
            data.setHtml(as_html.page("", html).decode())
            data.setText(QTextDocumentFragment.fromHtml(html).toPlainText())
            QApplication.clipboard().setMimeData(data)
            self.state.setText("Copied.")


def _drawn(document: Document, shows_ids: bool, is_dark: bool, progress: Progress) -> _Drawn | str:
    def result(job: Job[Any]) -> Known[Any]:
        return Known(value := job.run(progress), value)

    def draw() -> _Drawn:
        written, analysis = as_html.written_parts(Summary(document, shows_ids=shows_ids)), Analysis(document)
        figures = figures_of(analysis, written, Layout().titled(analysis).lettering)
        theme: Theme = "dark" if is_dark else "light"
        return written, [
            compose_page(shown, replace(own, theme=theme), measure, result) for shown, own in figures
        ]

    return or_reason(draw)
