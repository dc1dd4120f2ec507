"""A widget that paints laid-out text, which can be selected, copied, and read out part by part."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import (
    QAccessible,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import QLabel, QWidget

from gdaviz.ui.widgets.text import boxes
from gdaviz.ui.widgets.text.boxes import Glyphs
from gdaviz.ui.widgets.text.layout import TextBlock, plain_text

Key = QKeySequence.StandardKey
_DESCRIBED_UNASKED = 100  # lines, until a screen reader is running
_BLEED = 2  # how far a glyph may reach beyond its box


class TextView(QWidget):
    """It repaints only the boxes that have changed. A word, a number or a matrix is selected whole."""

    def __init__(self, name: str, background: QPalette.ColorRole, margin: int = 0) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.blocks: Sequence[TextBlock] = ()
        self._background, self._margin = background, margin
        self._anchor, self._selected = 0, range(0)  # places among all the boxes
        self._readers: list[QLabel] = []
        for text, run in (("Copy", self.copy), ("Select all", self.select_all)):
            self.addAction(text, run)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def text(self) -> str:
        """All of it, with the numbers as they are shown."""
        return boxes.shown(plain_text([each for block in self.blocks for each in block.placed]))

    def set_blocks(self, blocks: Sequence[TextBlock]) -> None:
        before, self.blocks = self.blocks, blocks
        if len(before) != len(blocks) or any(
            old[0] != new[0] for old, new in zip(before, blocks, strict=True)
        ):
            self._selected = range(0)
            self.update()
            return
        for (_, _, old), (top, _, new) in zip(before, blocks, strict=True):
            if old is not new:
                for each in {each[:3] for each in old} ^ {each[:3] for each in new}:
                    self.update(self._bounds(top, *each))

    def describe(self) -> None:
        """Give screen readers the text, in an empty label beside each line or paragraph."""
        blocks = self.blocks if QAccessible.isActive() else self.blocks[:_DESCRIBED_UNASKED]
        while len(self._readers) < len(blocks):
            self._readers.append(QLabel(self))
            self._readers[-1].setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for reader, block in zip_longest(self._readers, blocks):
            reader.setAccessibleName(boxes.shown(plain_text(block.placed)) if block else "")
            reader.setVisible(bool(reader.accessibleName()))
            if block:  # over the text, it would be painted with it
                reader.setGeometry(0, block.top, 1, block.height)

    def copy(self) -> None:
        """Copy the selection, or without one all the text, with its numbers in full precision."""
        placed = [each for block in self.blocks for each in block.placed]
        chosen = placed[self._selected.start : self._selected.stop] or placed
        QGuiApplication.clipboard().setText(
            boxes.copied(plain_text([chosen[0]._replace(joint=""), *chosen[1:]] if chosen else []))
        )

    def select_all(self) -> None:
        self._select(range(sum(len(block.placed) for block in self.blocks)))

    def event(self, event: QEvent) -> bool:
        """Take Copy and Select all from the window's own shortcuts, while it has the focus."""
        overrides = event.type() == QEvent.Type.ShortcutOverride and self.hasFocus()
        if overrides and isinstance(event, QKeyEvent) and any(map(event.matches, (Key.Copy, Key.SelectAll))):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Key.Copy):
            self.copy()
        elif event.matches(Key.SelectAll):
            self.select_all()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._anchor = self._place_at(event.position().toPoint())
            self._select(range(0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if Qt.MouseButton.LeftButton in event.buttons():
            first, last = sorted((self._anchor, self._place_at(event.position().toPoint())))
            self._select(range(first, last + 1))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._select(range(0))

    def paintEvent(self, event: QPaintEvent) -> None:
        region, around, first = event.region(), event.rect().adjusted(0, -_BLEED, 0, _BLEED), 0
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self.palette().color(self._background))
            for top, height, placed in self.blocks:
                in_sight = top <= around.bottom() and top + height >= around.top()
                for place, (x, baseline, glyphs, _, _) in enumerate(placed if in_sight else (), first):
                    if region.intersects(bounds := self._bounds(top, x, baseline, glyphs)):
                        if place in self._selected and glyphs.ascent:
                            painter.fillRect(bounds, self.palette().midlight())
                        glyphs.draw(painter, self._margin + x, top + baseline)
                first += len(placed)

    def _select(self, places: range) -> None:
        if places != self._selected:
            self._selected = places
            self.update()

    def _place_at(self, point: QPoint) -> int:
        """Find the box nearest to a point: by its line first, and then along it."""

        def distance(bounds: QRect) -> tuple[int, int]:
            down = max(bounds.top() - point.y(), point.y() - bounds.bottom(), 0)
            return down, max(bounds.left() - point.x(), point.x() - bounds.right(), 0)

        every = [
            distance(self._bounds(block.top, *each[:3])) for block in self.blocks for each in block.placed
        ]
        return every.index(min(every)) if every else 0

    def _bounds(self, top: int, x: int, baseline: int, glyphs: Glyphs) -> QRect:
        left, height = self._margin + x - _BLEED, glyphs.ascent + glyphs.descent + 2
        return QRect(left, top + baseline - glyphs.ascent - 1, glyphs.width + 2 * _BLEED, height)
