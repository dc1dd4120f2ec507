"""Marks as PNG, SVG and PDF files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import unescape

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.page import PIXELS_PER_INCH
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.widgets.fonts import FAMILY, measure

_TEXT = re.compile(r"<text([^>]*)>([^<]*)</text>")
_IMAGE_RATIO = 2  # for points so many that a vector file holds them as an image


def as_image(marks: Sequence[Mark], page: Rect, dpi: float) -> QImage:
    ratio = dpi / PIXELS_PER_INCH
    size = max(round(page.width * ratio), 1), max(round(page.height * ratio), 1)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        MarkPainter(painter, ratio).paint(marks)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def as_png(image: QImage) -> bytes:
    buffer = _buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(marks: Sequence[Mark], page: Rect, title: str) -> bytes:
    buffer = _buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the smaller profile cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(PIXELS_PER_INCH)
    generator.setSize(QSize(round(page.width), round(page.height)))
    generator.setViewBox(QRectF(*page))
    generator.setTitle(title)
    generator.setDescription("Drawn by gdaviz")
    with QPainter(generator) as painter:
        MarkPainter(painter, _IMAGE_RATIO, vector=True).paint(marks)
    # Text stays text, so it needs a font that the reader is sure to have.
    fonts = f"{FAMILY}, Helvetica, Arial, Liberation Sans, DejaVu Sans, sans-serif"
    svg = bytes(buffer.data().data()).decode().replace(f'font-family="{FAMILY}"', f'font-family="{fonts}"')
    return _TEXT.sub(_with_length, svg).encode()


def _with_length(text: re.Match[str]) -> str:
    """Give a text its width, so that it keeps its place and fits its box in any font."""
    size, weight = (re.search(rf'font-{name}="([\d.]+)', text[1]) for name in ("size", "weight"))
    if not (size and text[2]):
        return text[0]
    width = measure(unescape(text[2]), float(size[1]), bool(weight and float(weight[1]) > 500))
    return f'<text textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"{text[1]}>{text[2]}</text>'


def as_pdf(marks: Sequence[Mark], page: Rect, title: str) -> bytes:
    inches = QSizeF(page.width, page.height) / PIXELS_PER_INCH
    size = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    pdf = Pdf(size, title)
    with pdf.painter() as painter:
        MarkPainter(painter, _IMAGE_RATIO, vector=True).paint(marks)
    return pdf.data


def paper_size() -> QPageSize:
    in_inches = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    return QPageSize(QPageSize.PageSizeId.Letter if in_inches else QPageSize.PageSizeId.A4)


class Pdf:
    """A PDF in memory, with no margins. It is painted in page pixels, and whole once its painter ends."""

    def __init__(self, size: QPageSize, title: str) -> None:
        self._buffer = _buffer()
        self.writer = QPdfWriter(self._buffer)
        self.writer.setResolution(PIXELS_PER_INCH)
        self.writer.setPageSize(size)
        self.writer.setPageMargins(QMarginsF())
        self.writer.setTitle(title)
        self.writer.setCreator("gdaviz")

    def painter(self) -> QPainter:
        painter = QPainter(self.writer)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        return painter

    @property
    def data(self) -> bytes:
        return bytes(self._buffer.data().data())


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer
