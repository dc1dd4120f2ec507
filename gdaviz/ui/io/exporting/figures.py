"""A document as a picture, in memory or in a file."""

from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtGui import QImage

from gdaviz.figure.marks import Mark
from gdaviz.figure.page import MOST_IMAGE_PIXELS, Layout, compose_page
from gdaviz.files.writing import write_atomically
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known, Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.plot import pictures
from gdaviz.ui.tabs.printed_cards import printed_cards
from gdaviz.ui.widgets.fonts import measure

FIGURE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
T = TypeVar("T")
_jobs_behind: WeakKeyDictionary[Analysis, set[Job[Any]]] = WeakKeyDictionary()


async def composed(analysis: Analysis, layout: Layout, done: float | None = None) -> list[Mark]:
    """Draw a figure's marks. The slow results that they rest on are kept for as long as the analysis is.

    For one of many figures, `done` is the share of them that came before.
    """
    jobs = _jobs_behind.setdefault(analysis, set())
    wanted = analysis.document.show.floating if layout.lettering.cards else ()
    cards = printed_cards(analysis, layout.style(measure), wanted)

    def compose(progress: Progress) -> list[Mark]:
        def result(job: Job[T]) -> Known[T]:
            jobs.add(job)
            return Known(value := job.run(progress), value)

        return compose_page(analysis, layout, measure, result, cards)

    return await in_background("Drawing the figure", compose, done)


async def figure_image(analysis: Analysis, layout: Layout, done: float | None = None) -> QImage:
    width, height = layout.image_size
    if width * height > MOST_IMAGE_PIXELS:
        raise InputError(f"An image of {width:,} × {height:,} pixels is too large.", "Lower --dpi or --size.")
    return pictures.as_image(await composed(analysis, layout, done), layout.page, layout.dpi)


async def export_figure(path: Path, analysis: Analysis, layout: Layout) -> None:
    """Write the figure in the format that the name's extension asks for."""
    suffix = path.suffix.lower()
    if suffix not in FIGURE_FORMATS:
        raise InputError(f"The name “{path.name}” must end in .png, .svg or .pdf, which chooses the format.")
    if suffix == ".png":
        image = await figure_image(analysis, layout)
        await in_background(f"Writing {path.name}", lambda _: write_atomically(path, pictures.as_png(image)))
    else:
        write = pictures.as_svg if suffix == ".svg" else pictures.as_pdf
        title = "".join(filter(str.isprintable, layout.title or path.stem))
        write_atomically(path, write(await composed(analysis, layout), layout.page, title))
