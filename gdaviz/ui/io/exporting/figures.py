"""A document as a picture, in memory or in a file."""

from pathlib import Path

from PySide6.QtGui import QImage

from gdaviz.figure.page import MOST_IMAGE_PIXELS, Layout, compose_page
from gdaviz.files.writing import write_atomically
from gdaviz.model.analysis import Analysis
from gdaviz.model.errors import InputError
from gdaviz.ui.plot import pictures
from gdaviz.ui.widgets.fonts import measure

FIGURE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}


def figure_image(analysis: Analysis, layout: Layout) -> QImage:
    width, height = layout.image_size
    if width * height > MOST_IMAGE_PIXELS:
        raise InputError(f"An image of {width:,} × {height:,} pixels is too large.", "Lower --dpi or --size.")
    return pictures.as_image(compose_page(analysis, layout, measure), layout.page, layout.dpi)


def export_figure(path: Path, analysis: Analysis, layout: Layout) -> None:
    """Write the figure in the format that the name's extension asks for."""
    suffix = path.suffix.lower()
    if suffix not in FIGURE_FORMATS:
        raise InputError(f"The name “{path.name}” must end in .png, .svg or .pdf, which chooses the format.")
    if suffix == ".png":
        write_atomically(path, pictures.as_png(figure_image(analysis, layout)))
    else:
        write = pictures.as_svg if suffix == ".svg" else pictures.as_pdf
        title = "".join(filter(str.isprintable, layout.title or path.stem))
        write_atomically(path, write(compose_page(analysis, layout, measure), layout.page, title))
