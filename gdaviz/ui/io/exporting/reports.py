"""The report with its figures, as HTML or PDF."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPainter,
    QPalette,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from shiboken6 import delete

from gdaviz.figure.marks import Mark
from gdaviz.figure.page import Layout
from gdaviz.figure.style import Lettering
from gdaviz.files.report import as_html
from gdaviz.files.report.as_html import FIGURE_SIZE, Written
from gdaviz.files.writing import write_atomically
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Progress
from gdaviz.model.edits.reporting import scene_of
from gdaviz.model.write_up import ReportFigure
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.io.exporting.figures import composed
from gdaviz.ui.plot import pictures
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.widgets.fonts import font

REPORT_FORMATS = {".pdf": "PDF document", ".html": "Web page"}
_MARGIN = 56
_SETTING_SHARE = 0.7  # of the time; the rest is painting
_INK = QColor("#1f2430")
_IMAGE = "\N{OBJECT REPLACEMENT CHARACTER}"


def figures_of(
    analysis: Analysis, written: Sequence[Written], lettering: Lettering
) -> Iterator[tuple[Analysis, Layout]]:
    """Yield what each figure shows, and how. Only the plot itself takes the user's lettering."""
    for each in written:
        if isinstance(each.part, ReportFigure):
            own = Analysis(scene_of(analysis.document, each.part))
            layout = Layout(*FIGURE_SIZE, panels="plot", lettering=Lettering(cards=False)).titled(own)
            yield own, replace(layout, title="")
        elif each.is_figure:
            yield analysis, Layout(*FIGURE_SIZE, panels="plot", lettering=replace(lettering, cards=False))


async def export_report(
    path: Path, analysis: Analysis, written: Sequence[Written], name: str, lettering: Lettering
) -> None:
    """Write the report. `name` is its title unless the user has given one."""
    own = analysis.document.report
    report = replace(own, title="".join(filter(str.isprintable, own.title or name)))
    figures = [await composed(shown, layout) for shown, layout in figures_of(analysis, written, lettering)]
    if path.suffix.lower() == ".pdf":
        html = as_html.body(report, written, ["figure"] * len(figures))
        write_atomically(
            path, await in_background("Writing the report", partial(_as_pdf, report.title, figures, html))
        )
        return
    drawings = (pictures.as_svg(marks, Layout(*FIGURE_SIZE).page, report.title) for marks in figures)
    sources = [f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}" for svg in drawings]
    write_atomically(path, as_html.page(report.title, as_html.body(report, written, sources)))


def _as_pdf(title: str, figures: Sequence[Sequence[Mark]], html: str, progress: Progress) -> bytes:
    """Set the report, one chapter at a time. Any thread can do it."""
    QEventLoop()  # never run: it gives this thread the dispatcher that a text's timers need
    pdf = pictures.Pdf(pictures.paper_size(), title)
    writer = pdf.writer
    with pdf.painter() as painter:
        room = QSizeF(writer.width() - 2 * _MARGIN, writer.height() - 2 * _MARGIN)
        chapters, texts = as_html.chapters(html), list[QTextDocument]()
        try:
            for chapter in chapters:
                progress(_SETTING_SHARE * len(texts) / len(chapters))
                texts.append(_laid_out(chapter, room))
            pages = [(text, place) for text in texts for place in range(text.pageCount())]
            waiting = iter(figures)
            for number, (text, place) in enumerate(pages, 1):
                progress(_SETTING_SHARE + (1 - _SETTING_SHARE) * number / len(pages))
                if number > 1:
                    writer.newPage()
                _paint_page(painter, text, place, waiting)
                painter.setFont(font(11))
                painter.setPen(_INK)
                foot = QRectF(0, writer.height() - _MARGIN + 10, writer.width(), 20)
                painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, f"{number} of {len(pages)}")
        finally:
            for text in texts:  # on the thread that made them, even if a traceback still holds them
                delete(text)
    return pdf.data


def _laid_out(html: str, room: QSizeF) -> QTextDocument:
    text = QTextDocument()
    text.setDefaultFont(font(12))
    text.setDocumentMargin(0)
    text.setDefaultStyleSheet(as_html.STYLE)
    text.setHtml(html)
    # An empty image keeps each figure's room, and the figure is painted there as a drawing.
    blank = QImage(1, 1, QImage.Format.Format_RGB32)
    blank.fill(Qt.GlobalColor.white)
    text.addResource(QTextDocument.ResourceType.ImageResource, QUrl("figure"), blank)
    text.setPageSize(room)
    _break_pages(text)
    return text


def _paint_page(
    painter: QPainter, text: QTextDocument, place: int, figures: Iterator[Sequence[Mark]]
) -> None:
    """Paint one page of a text. Each room for a figure on it takes the next of the figures."""
    room, layout, context = text.pageSize(), text.documentLayout(), QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, _INK)
    context.clip = QRectF(0, place * room.height(), room.width(), room.height())
    painter.save()
    painter.translate(_MARGIN, _MARGIN - context.clip.top())
    painter.setClipRect(context.clip)
    layout.draw(painter, context)
    for block in filter(_is_figure, _blocks(text)):
        top = round(layout.blockBoundingRect(block).bottom() - FIGURE_SIZE[1])
        if context.clip.contains(1, top + FIGURE_SIZE[1] / 2):
            painter.translate(0, top)
            MarkPainter(painter, 2, vector=True).paint(next(figures))
            painter.translate(0, -top)
    painter.restore()


def _blocks(text: QTextDocument) -> Iterator[QTextBlock]:
    return map(text.findBlockByNumber, range(text.blockCount()))


def _is_figure(block: QTextBlock) -> bool:
    return block.text() == _IMAGE and block.begin().fragment().charFormat().isImageFormat()


def _break_pages(text: QTextDocument) -> None:
    """Keep together a small table and its lead-in, a figure and its caption, and a heading and its text."""
    layout, height = text.documentLayout(), text.pageSize().height()
    for block in _blocks(text):
        table, after = QTextCursor(block).currentTable(), block.next()
        if table and block.position() == table.firstPosition():
            rect, first = layout.frameBoundingRect(table), block.previous()
            # Of a long table, only the heading and a few rows need to start on this page.
            bottom = rect.bottom() if rect.height() < height / 2 else rect.top() + 90
            while _leads_up(first.previous(), first):
                first = first.previous()
        elif not table and (_is_figure(block) or block.blockFormat().headingLevel() > 1):
            first, bottom = block, layout.blockBoundingRect(after).bottom()
            while first.previous().blockFormat().headingLevel() > 1:
                first = first.previous()
        else:
            continue
        top = layout.blockBoundingRect(first).top()
        if top // height != bottom // height and (bottom - top < 0.7 * height or _is_figure(first)):
            on_a_new_page = QTextBlockFormat()
            on_a_new_page.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(first).mergeBlockFormat(on_a_new_page)


def _leads_up(earlier: QTextBlock, block: QTextBlock) -> bool:
    """Say whether a line belongs with the one after it: as its heading, or as text under the same one."""
    is_heading, follows_heading = (bool(each.blockFormat().headingLevel()) for each in (block, earlier))
    is_text = bool(earlier.text().strip()) and not QTextCursor(earlier).currentTable()
    return is_text and (follows_heading or not is_heading)
