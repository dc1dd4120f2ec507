"""The report with its figure, as HTML or PDF."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from gdaviz.figure.marks import Mark
from gdaviz.figure.page import Layout
from gdaviz.files.report import as_html
from gdaviz.files.writing import write_atomically
from gdaviz.model.analysis import Analysis
from gdaviz.model.blocks import Section
from gdaviz.ui.io.exporting.figures import Aside, composed, here
from gdaviz.ui.plot import pictures
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.widgets.fonts import font

REPORT_FORMATS = {".html": "Web page", ".pdf": "PDF document"}
_MARGIN, _FIGURE_HEIGHT, _TITLE_HEIGHT = 56, 420, 40
_INK = QColor("#1f2430")


def export_report(
    path: Path,
    analysis: Analysis,
    written: Sequence[tuple[Section, str]],
    title: str,
    look: Layout,
    aside: Aside = here,
) -> None:
    """Write the sections under the figure, which takes its lettering from `look`."""
    title = "".join(filter(str.isprintable, title))
    layout = replace(look, width=680, height=_FIGURE_HEIGHT, panels="plot", theme="light", scale=None)
    layout = replace(layout, lettering=replace(look.lettering, cards=False))
    marks = composed(analysis, layout, aside)
    if path.suffix.lower() != ".pdf":
        write_atomically(path, as_html.page(title, written, pictures.as_svg(marks, layout.page, title)))
        return
    html = "".join(f"<h2>{escape(section.title)}</h2>{text}" for section, text in written)
    write_atomically(
        path, pictures.painted_pdf(pictures.paper_size(), title, partial(_paint, title, marks, html))
    )


def _paint(title: str, figure: Sequence[Mark], html: str, writer: QPdfWriter, painter: QPainter) -> None:
    room, text = QSizeF(writer.width() - 2 * _MARGIN, writer.height() - 2 * _MARGIN), QTextDocument()
    text.setDefaultFont(font(12))
    text.setDocumentMargin(0)
    text.setDefaultStyleSheet(as_html.STYLE + "h2 { font-size: large; margin-top: 20px; margin-bottom: 0; }")
    # An empty first line keeps the room for the title and the figure.
    text.setHtml(f'<p style="margin-bottom: {_TITLE_HEIGHT + _FIGURE_HEIGHT}px">&nbsp;</p>{html}')
    text.setPageSize(room)
    _keep_tables_whole(text)
    painter.translate(_MARGIN, _MARGIN)
    painter.setFont(font(20, bold=True))
    painter.setPen(_INK)
    painter.drawText(
        0, 22, painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(room.width()))
    )
    painter.save()
    painter.translate(0, _TITLE_HEIGHT)
    MarkPainter(painter, 2, vector=True).paint(figure)
    painter.restore()
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, _INK)
    for number in range(text.pageCount()):
        if number:
            writer.newPage()
        painter.save()
        painter.translate(0, -number * room.height())
        context.clip = QRectF(0, number * room.height(), room.width(), room.height())
        painter.setClipRect(context.clip)
        text.documentLayout().draw(painter, context)
        painter.restore()


def _keep_tables_whole(text: QTextDocument) -> None:
    """Start a new page for a short table that would be cut, together with the lines that lead up to it."""
    layout, height = text.documentLayout(), text.pageSize().height()
    for table in text.rootFrame().childFrames():
        rect, first = layout.frameBoundingRect(table), text.findBlock(table.firstPosition() - 1)
        while _leads_up(first.previous(), first):
            first = first.previous()
        top = layout.blockBoundingRect(first).top() if first.text() else rect.top()
        if top // height != rect.bottom() // height and rect.bottom() - top < height / 2:
            on_a_new_page = QTextBlockFormat()
            on_a_new_page.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(first).mergeBlockFormat(on_a_new_page)


def _leads_up(earlier: QTextBlock, block: QTextBlock) -> bool:
    """Say whether a line belongs with the one after it: as its heading, or as text under the same one."""
    is_heading, follows_heading = (bool(each.blockFormat().headingLevel()) for each in (block, earlier))
    is_text = bool(earlier.text().strip()) and not QTextCursor(earlier).currentTable()
    return is_text and (follows_heading or not is_heading)
