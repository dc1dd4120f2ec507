"""The report on the full model, in a window that follows the document."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QHideEvent, QShowEvent, QTextDocument
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.page import PIXELS_PER_INCH, Layout, compose_page
from gdaviz.files.exports.summary import Summary
from gdaviz.files.report import as_html
from gdaviz.model.analysis import Analysis
from gdaviz.model.blocks import Section
from gdaviz.model.cache import Job, Known, Progress
from gdaviz.model.document import Document
from gdaviz.model.errors import or_reason
from gdaviz.ui.core.jobs import LatestJob
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot import pictures
from gdaviz.ui.widgets.fonts import measure
from gdaviz.ui.widgets.labels import caption, named

Written = list[tuple[Section, str]]
_PAUSE_MS = 200
_FIGURE = Layout(640, 330, panels="plot", scale=0.9)


class ReportWindow(QDialog):
    """A section's title opens or folds it."""

    def __init__(self, parent: QWidget, store: Store, export: Callable[[bool], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self._store, self._toggled = store, set[str]()
        self._shown: Written | str | None = None
        self._job: LatestJob[Written | str] = LatestJob(self)
        self._job.finished.connect(self._follow)
        self.text, self.state = named(QTextBrowser(openLinks=False), "The report"), caption()
        self.text.document().setDefaultStyleSheet(
            as_html.STYLE + "a { text-decoration: none; } h2 { font-size: large; }"
        )
        self.text.document().setDocumentMargin(16)
        self.text.anchorClicked.connect(self._toggle)
        self.ids = named(QCheckBox("Give the rows' &ids"), "Give the rows' ids")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        named(
            buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.ActionRole), "Export the report"
        ).clicked.connect(lambda: export(self.ids.isChecked()))
        buttons.rejected.connect(self.reject)
        foot, column = QHBoxLayout(), QVBoxLayout(self)
        self.ids.setToolTip("Without this, the report knows each row only by its number")
        self.ids.toggled.connect(self._follow)
        foot.addWidget(self.ids)
        foot.addWidget(self.state, 1)
        foot.addWidget(buttons)
        column.addWidget(self.text)
        column.addLayout(foot)
        self.resize(730, min(860, self.screen().availableSize().height() - 60))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._follow)
        store.changed.connect(self._pause.start)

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
        written = self._job.result(Job(_written, (store.document, self.ids.isChecked())))
        self.state.setText(
            "Working it out. What is shown is old."
            if written is None and self._shown
            else "Working it out…" * (written is None)
        )
        if written is not None and written is not self._shown:
            self._shown = written
            self._draw_figure()
            self._show()

    def _draw_figure(self) -> None:
        store, ratio = self._store, self.devicePixelRatioF()
        analysis = Analysis(
            replace(store.document, home=store.viewport), store.analysis.carry_over(in_gesture=False)
        )
        layout = replace(_FIGURE, theme="dark" if store.style.dark else "light")
        marks = compose_page(
            analysis,
            layout,
            measure,
            lambda job: Known.now(job) if job.is_quick else Known(None, None, "See the main window."),
        )
        self._figure = pictures.as_image(marks, layout.page, PIXELS_PER_INCH * ratio)
        self._figure.setDevicePixelRatio(ratio)

    def _toggle(self, link: QUrl) -> None:
        self._toggled ^= {link.path()}
        self._show()

    def _show(self) -> None:
        scrolled, written = self.text.verticalScrollBar().value(), self._shown or ""
        if isinstance(written, str):
            self.text.setPlainText(written)
            return
        parts = ['<img src="figure">']
        for section, html in written:
            is_open, title = section.leads != (section.title in self._toggled), escape(section.title)
            parts += [
                f'<h2><a href="{title}">{"−" if is_open else "+"} {title}</a></h2>',
                html * is_open,
            ]
        self.text.document().addResource(
            QTextDocument.ResourceType.ImageResource, QUrl("figure"), self._figure
        )
        self.text.setHtml("".join(parts))
        self.text.verticalScrollBar().setValue(scrolled)


def _written(document: Document, shows_ids: bool, _: Progress) -> Written | str:
    return or_reason(lambda: as_html.html_sections(Summary(document, shows_ids=shows_ids)))
