"""Composing the report."""

from collections.abc import Sequence
from dataclasses import replace

from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.model.showing.display import Instruments, Orientation
from gdaviz.model.write_up import LONGEST_PARAGRAPH, MOST_PARTS, Paragraph, Part, ReportFigure


def set_heading(document: Document, **fields: str) -> Document:
    """Set the title or the author."""
    return replace(document, report=replace(document.report, **fields))  # type: ignore[arg-type]


def set_parts(document: Document, parts: Sequence[Part]) -> Document:
    if len(parts) > MOST_PARTS:
        raise InputError(f"A report has at most {MOST_PARTS} parts.")
    if any(isinstance(each, Paragraph) and len(each.text) > LONGEST_PARAGRAPH for each in parts):
        raise InputError(f"A text has at most {LONGEST_PARAGRAPH:,} characters. Add another.")
    return replace(document, report=replace(document.report, parts=tuple(parts)))


def figure_of(document: Document, caption: str) -> ReportFigure:
    return ReportFigure(caption, replace(document.show, floating=()), document.plane, document.settings)


def scene_of(document: Document, figure: ReportFigure) -> Document:
    """Return the present data, as a figure shows them."""
    return replace(
        document,
        show=figure.show,
        plane=figure.plane,
        settings=figure.settings,
        instruments=Instruments(),
        home=None,
        orientation=document.orientation if figure.plane == document.plane else Orientation(),
    )
