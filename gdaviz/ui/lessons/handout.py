"""A lesson on paper: each step's words and figure, and the answers on a page of their own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPdfWriter

from gdaviz.figure.live_numbers import filled
from gdaviz.figure.marks import Mark
from gdaviz.figure.page import Layout, compose_page
from gdaviz.figure.rooms import GAP
from gdaviz.figure.style import Style
from gdaviz.files.lessons.lesson import Lesson, Step
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.wording import only_if
from gdaviz.model.course.derivation import lines_of
from gdaviz.model.course.exercise import calculated
from gdaviz.model.course.reading import Reader
from gdaviz.model.document import Document
from gdaviz.model.showing.annotations import FloatingName
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.lessons.derivation_card import lay_out_lines
from gdaviz.ui.lessons.prose import Passage, ProseStyle, height_of, lay_out, paragraphs, with_numbers
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.plot.pictures import Pdf, paper_size
from gdaviz.ui.tabs.printed_cards import paint_blocks, printed_cards
from gdaviz.ui.tabs.readouts import READOUTS
from gdaviz.ui.widgets.fonts import font, measure
from gdaviz.ui.widgets.text.layout import TextBlock

_STYLE = Style(measure)
_PROSE = ProseStyle(13, _STYLE.ink, _STYLE.accent, ratio=6)
_MARGIN, _GAP = 56, 18
_BLANK = "_" * 60
# What stands on paper for a tab, or for a control, that holds numbers.
_PRINTED: dict[str | None, tuple[FloatingName, ...]] = {
    "Model": ("parameters",), "Formula": ("parameters", "boundary"), "Errors": ("confusion", "unseen"),
    "Data": ("points",), "gaussian": ("parameters",), "priors": ("parameters",),
}  # fmt: skip
_BESIDE_A_PLOT, _HISTOGRAM_HEIGHT = 221, 36  # so that two steps fit on a page, A4 or Letter


async def handout(lesson: Lesson, answers: bool = True, deal: int = 1) -> bytes:
    pdf = Pdf(paper_size(), lesson.name)
    with pdf.painter() as painter:
        await _write(lesson, answers, deal, _Pages(pdf.writer, painter))
    return pdf.data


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
        self.add(lay_out([Passage(title, "", True)], self.width, _PROSE._replace(size=22)), gap=2)
        self.add(lay_out([Passage("", summary)], self.width, _PROSE._replace(ink=_STYLE.muted)))

    async def add_figure(
        self, prose: Sequence[TextBlock], scene: Document, tab: str | None, done: float
    ) -> None:
        """Add words, their figure and the numbers beside it, which stay on one page."""
        height = self._writer.height() // 2 - _BESIDE_A_PLOT + _HISTOGRAM_HEIGHT * scene.show.histogram
        has_band = scene.show.has_histogram or (scene.show.compares_models and scene.show.table)
        layout = Layout(self.width, height, panels="both" if has_band else "plot", scale=0.78)
        wanted = [name for each in (*scene.show.floating, tab) for name in _PRINTED.get(each, ())]
        wanted += [name for name in scene.show.floating if name in READOUTS or name == "costs"]
        cards = printed_cards(analysis := Analysis(scene), layout.style(measure), wanted)
        height = max(height, round(sum(card.size.height + GAP for card in cards)) + GAP)
        compose = partial(compose_page, analysis, replace(layout, height=height), measure, cards=cards)
        self.add(prose, await in_background("Drawing the handout", lambda _: compose(), done), height)

    def add(
        self, prose: Sequence[TextBlock], marks: Sequence[Mark] = (), height: int = 0, gap: float = _GAP
    ) -> None:
        if self._top + height_of(prose) + height > self._writer.height() - _MARGIN:
            self.turn()
        paint_blocks(prose, _MARGIN, round(self._top), self._painter)
        self._top += height_of(prose)
        self._painter.save()
        self._painter.translate(_MARGIN, round(self._top) + 4)
        MarkPainter(self._painter, 2, vector=True).paint(marks)
        self._painter.restore()
        self._top += height + gap

    def _foot(self) -> None:
        self._painter.setFont(font(11))
        self._painter.setPen(QColor(*_STYLE.muted))
        place = QRectF(_MARGIN, self._writer.height() - _MARGIN + 8, self.width, 20)
        self._painter.drawText(place, Qt.AlignmentFlag.AlignCenter, str(self._number))


async def _write(lesson: Lesson, answers: bool, deal: int, pages: _Pages) -> None:
    """Write the steps, and perhaps the answers. A boundary that is part of an answer is printed with it."""
    steps = [
        replace(step.dealt(deal), title=f"{number}. {step.title}")
        for number, step in enumerate(lesson.steps, 1)
    ]
    is_dealt = any(step.deals for step in steps)
    pages.heading(lesson.name, lesson.summary + only_if(is_dealt, f" Set {deal} of the numbers."))

    pages.add(lay_out([Passage("Name", _BLANK)], pages.width, _PROSE))

    def laid_out(step: Step, prose: Sequence[Passage]) -> list[TextBlock]:
        return lay_out(
            with_numbers(prose, partial(filled, reader=Reader(Analysis(step.scene)))), pages.width, _PROSE
        )

    for place, step in enumerate(steps):
        choices = step.exercise.choices if step.exercise and step.exercise.kind == "choice" else ()
        prose = [
            *paragraphs(step),
            *(
                Passage(f"({letter})", each.text)
                for letter, each in zip(ascii_lowercase, choices, strict=False)
            ),
        ]
        if step.question.strip() and not (choices or (step.hides and not step.is_question)):
            prose.append(Passage("Your answer", _BLANK))
        is_asked = _answer(step) or (step.hides and not answers)
        scene = step.opening if is_asked else step.scene
        await pages.add_figure(laid_out(step, prose), scene, step.controls.tab, place / len(steps))
        if lines := [filled(each, Reader(Analysis(step.scene))) for each in lines_of(step.derivation)]:
            pages.add(lay_out_lines(lines, pages.width, _PROSE.size, _PROSE.ratio, step.scene, _STYLE).blocks)
    if answers and (answered := [step for step in steps if _answer(step)]):
        pages.turn()
        pages.heading("Answers")
        for step in answered:
            prose = [Passage(step.title, _answer(step), True)]
            shown = step.solution or (step.scene if step.hides else None)
            if shown:
                await pages.add_figure(
                    laid_out(replace(step, scene=shown), prose), shown, step.controls.tab, 1.0
                )
            else:
                pages.add(laid_out(step, prose))


def _answer(step: Step) -> str:
    """Return the worked answer, after the right number or choice where the step has one."""
    exercise, short = step.exercise, ""
    if exercise and exercise.kind == "number":
        short = (
            f"{exercise.check}. "
            if calculated(exercise.check) is not None
            else "{{" + exercise.check + "}}. "
        )
    elif exercise and exercise.kind == "choice":
        reader, lettered = Reader(Analysis(step.scene)), zip(ascii_lowercase, exercise.choices, strict=False)
        short = "".join(f"({letter}) " for letter, choice in lettered if exercise.is_right(reader, choice))
    elif exercise and exercise.kind == "sketch" and not step.answer.strip():
        short = "The boundary runs like this."
    return (short + step.answer).strip()
