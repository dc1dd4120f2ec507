"""A document as a picture, in memory or in a file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtGui import QImage

from gdaviz.figure.marks import Mark
from gdaviz.figure.page import MOST_IMAGE_PIXELS, Layout, compose_page
from gdaviz.files.writing import write_atomically
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known, Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.ui.plot import pictures
from gdaviz.ui.tabs.printed_cards import printed_cards
from gdaviz.ui.widgets.fonts import measure

FIGURE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
T = TypeVar("T")
_jobs_behind: WeakKeyDictionary[Analysis, set[Job[Any]]] = WeakKeyDictionary()


class Aside(Protocol):
    """Does the part of an export that paints nothing, and so can be done on another thread."""

    def __call__(self, work: Callable[[Progress], T], /) -> T: ...


def here(work: Callable[[Progress], T], /) -> T:
    return work(lambda _: None)


def composed(analysis: Analysis, layout: Layout, aside: Aside = here) -> list[Mark]:
    """Draw a figure's marks. The slow results that they rest on are kept for as long as the analysis is."""
    jobs = _jobs_behind.setdefault(analysis, set())
    wanted = analysis.document.show.floating if layout.lettering.cards else ()
    cards = printed_cards(analysis, layout.style(measure), wanted)

    def compose(progress: Progress) -> list[Mark]:
        def result(job: Job[T]) -> Known[T]:
            jobs.add(job)
            return Known(value := job.run(progress), value)

        return compose_page(analysis, layout, measure, result, cards)

    return aside(compose)


def figure_image(analysis: Analysis, layout: Layout, aside: Aside = here) -> QImage:
    width, height = layout.image_size
    if width * height > MOST_IMAGE_PIXELS:
        raise InputError(f"An image of {width:,} × {height:,} pixels is too large.", "Lower --dpi or --size.")
    return pictures.as_image(composed(analysis, layout, aside), layout.page, layout.dpi)


def export_figure(path: Path, analysis: Analysis, layout: Layout, aside: Aside = here) -> None:
    """Write the figure in the format that the name's extension asks for."""
    suffix = path.suffix.lower()
    if suffix not in FIGURE_FORMATS:
        raise InputError(f"The name “{path.name}” must end in .png, .svg or .pdf, which chooses the format.")
    if suffix == ".png":
        image = figure_image(analysis, layout, aside)
        aside(lambda _: write_atomically(path, pictures.as_png(image)))
    else:
        write = pictures.as_svg if suffix == ".svg" else pictures.as_pdf
        title = "".join(filter(str.isprintable, layout.title or path.stem))
        write_atomically(path, write(composed(analysis, layout, aside), layout.page, title))
