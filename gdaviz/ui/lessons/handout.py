"""A lesson on paper: each step's words and figure, and the answers on a page of their own."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QLocale, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter

from gdaviz.figure.page import Layout, compose_page
from gdaviz.figure.style import Style
from gdaviz.files.lessons.lesson import Lesson
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.ui.lessons.prose import Paragraph, ProseStyle, height_of, lay_out, paragraphs
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.plot.pictures import painted_pdf
from gdaviz.ui.widgets.fonts import font, measure
from gdaviz.ui.widgets.text.layout import TextBlock

_STYLE = Style(measure)
_PROSE = ProseStyle(13, _STYLE.ink, _STYLE.accent, ratio=6)
_MARGIN, _GAP = 56, 18
_PLOT_HEIGHT, _HISTOGRAM_HEIGHT = 340, 36  # two steps fit on a page


def handout(lesson: Lesson) -> bytes:
    in_inches = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    size = QPageSize(QPageSize.PageSizeId.Letter if in_inches else QPageSize.PageSizeId.A4)
    return painted_pdf(size, lesson.name, lambda writer, painter: _write(lesson, _Pages(writer, painter)))


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._number, self._top = 1, float(_MARGIN)
        self.width = writer.width() - 2 * _MARGIN
        self._foot()

    def turn(self) -> None:
        self._writer.newPage()
        self._number, self._top = self._number + 1, _MARGIN
        self._foot()

    def heading(self, title: str, summary: str = "") -> None:
        self.add(lay_out([Paragraph(title, "", True)], self.width, _PROSE._replace(size=22)), gap=2)
        self.add(lay_out([Paragraph("", summary)], self.width, _PROSE._replace(ink=_STYLE.muted)))

    def add(self, prose: Sequence[TextBlock], scene: Document | None = None, gap: float = _GAP) -> None:
        """Add words and their figure, which stay on one page."""
        height = _PLOT_HEIGHT + _HISTOGRAM_HEIGHT * scene.show.histogram if scene else 0
        if self._top + height_of(prose) + height > self._writer.height() - _MARGIN:
            self.turn()
        for block in prose:
            for x, baseline, glyphs, *_ in block.placed:
                glyphs.draw(self._painter, _MARGIN + x, round(self._top) + block.top + baseline)
        self._top += height_of(prose)
        if scene:
            layout = Layout(
                self.width,
                height,
                panels="both"
                if scene.show.has_histogram or (scene.show.compares_models and scene.show.table)
                else "plot",
                scale=0.78,
            )
            self._painter.save()
            self._painter.translate(_MARGIN, round(self._top) + 4)
            MarkPainter(self._painter, 2, vector=True).paint(compose_page(Analysis(scene), layout, measure))
            self._painter.restore()
        self._top += height + gap

    def _foot(self) -> None:
        self._painter.setFont(font(11))
        self._painter.setPen(QColor(*_STYLE.muted))
        place = QRectF(_MARGIN, self._writer.height() - _MARGIN + 8, self.width, 20)
        self._painter.drawText(place, Qt.AlignmentFlag.AlignCenter, str(self._number))


def _write(lesson: Lesson, pages: _Pages) -> None:
    """Write the steps and then the answers. A boundary that is part of an answer is printed with it."""
    steps = [replace(step, title=f"{number}. {step.title}") for number, step in enumerate(lesson.steps, 1)]
    pages.heading(lesson.name, lesson.summary)
    for step in steps:
        prose = lay_out(paragraphs(step, with_answer=False), pages.width, _PROSE)
        pages.add(prose, step.opening if step.answer.strip() else step.scene)
    if answered := [step for step in steps if step.answer.strip()]:
        pages.turn()
        pages.heading("Answers")
        for step in answered:
            prose = lay_out([Paragraph(step.title, step.answer, True)], pages.width, _PROSE)
            pages.add(prose, step.scene if step.guess else None)
