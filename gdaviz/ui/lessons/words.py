"""The widget that shows a step's words."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gdaviz.ui.lessons.prose import Paragraph, Pen, Prose, lay_out

SMALLEST_TEXT = 11


class Words(QWidget):
    def __init__(self, name: str, size: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.text_size = size
        self._parts: Sequence[Paragraph] = ()

    def write(self, parts: Sequence[Paragraph]) -> None:
        if parts != self._parts:
            self._parts = parts
            self.setAccessibleDescription("\n".join(f"{part.lead}: {part.text}" for part in parts))
            self.update()

    def fit(self, texts: Sequence[Sequence[Paragraph]], size: int, most: float) -> int:
        """Shrinks the text from `size` until the tallest of these is at `most` high. Returns its height."""
        while True:
            self.text_size = size
            height = math.ceil(max(self._laid_out(parts).height for parts in texts))
            if height <= most or size <= SMALLEST_TEXT:
                self.update()
                return height
            size = max(min(size - 1, round(size * math.sqrt(most / height))), SMALLEST_TEXT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._laid_out(self._parts).paint(painter, 0, 0)

    def _laid_out(self, parts: Sequence[Paragraph]) -> Prose:
        colours = self.palette()
        pen = Pen(self.text_size, colours.text().color(), colours.link().color(), self.devicePixelRatioF())
        return lay_out(parts, max(self.width(), 120), pen)
