"""A tab that paints its own text: in a drag, only the numbers that are on screen and have changed."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gdaviz.model.analysis import Analysis
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.panel import Panel
from gdaviz.ui.widgets.text.layout import TextBlock
from gdaviz.ui.widgets.text.page import Page, TextStyle
from gdaviz.ui.widgets.text.text_view import TextView

Writer = Callable[[Page], None]

_NARROWEST = 195  # pixels of width that a tab needs at a scale of 1; type grows no further
_CATCH_UP_MS = 40
_BURST_SECONDS = 0.02  # of writing, before other events get their turn
_RESTYLED = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange)


class PaintedTab(Panel):
    """A subclass lists its `parts`. Widgets that they embed must be children of `paper`."""

    margin = 12

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store)
        self._look: TextStyle | None = None
        self._embedded: dict[QWidget, QRect] = {}
        self._written_in_gesture: Analysis | None = None
        self._catch_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._catch_up.timeout.connect(self._look_again)
        self._going_on = QTimer(self, singleShot=True, interval=0)
        self._going_on.timeout.connect(self._go_on)
        self._fresh: set[int] = set()  # the places of the parts that show the present document
        self._has_been_whole = False
        self._pages: list[tuple[int, Page]] = []  # each with its top
        self.paper = TextView(name, QPalette.ColorRole.Window, self.margin)
        self.area = QScrollArea()
        self.area.setAccessibleName(name)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.setWidget(self.paper)
        self.area.verticalScrollBar().valueChanged.connect(self._scrolled)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.area)

    def _follow(self) -> None:
        """Refresh, but a little later at the end of a gesture, which changes no number in sight."""
        if self.store.gesture is None and self._written_in_gesture is self.store.analysis:
            self._catch_up.start()
        else:
            super()._follow()

    def watched(self) -> tuple[object, ...]:
        """A selected cell of a confusion matrix shows its pictures."""
        return *super().watched(), self.store.document.schema.picture and self.store.selection

    def parts(self) -> Sequence[Writer]:
        """List the writers of the tab's parts.

        Each is called only if needed, so the work belongs inside them.
        """
        raise NotImplementedError

    def refresh(self) -> None:
        self._written_in_gesture = self.store.analysis if self.store.gesture else None
        self._fresh = set()
        self._write_on()

    def _write_on(self) -> None:
        """Write the parts that are in sight. The others wait for a gesture's end, or for time to spare.

        A part that waits keeps its place, so nothing jumps. The first writing can be slow, as formulas are
        typeset only once, so then the parts in sight wait their turn too.
        """
        look, parts, before = self._present_look(), self.parts(), self._pages
        has_had_burst = self._going_on.isActive()  # as when a tab is shown, and at once resized
        deadline = time.perf_counter() + (0 if self.store.gesture or has_had_burst else _BURST_SECONDS)
        first = self.area.verticalScrollBar().value()
        last, top, pages = first + self.height(), self.margin, []
        for number, part in enumerate(parts):
            page = before[number][1] if len(parts) == len(before) else None
            if page is None or page.look != look:
                page, is_needed = Page(self.store, look), top < last
                self._fresh.discard(number)
            else:
                is_needed = top < last and top + page.height >= first
            is_urgent = is_needed and (self._has_been_whole or self.store.gesture is not None)
            if number not in self._fresh and (is_urgent or time.perf_counter() < deadline):
                page = Page(self.store, look)
                part(page)
                self._fresh.add(number)
            pages.append((top, page))
            top += page.height
        self._pages = pages
        self.paper.set_blocks(
            [TextBlock(top + y, height, placed) for top, page in pages for y, height, placed in page.blocks]
        )
        self.paper.resize(self.width(), top + self.margin)
        self._place_widgets(look)
        self._going_on.stop()
        if self.store.gesture is None and len(self._fresh) < len(parts):
            self._going_on.start()
        elif self.store.gesture is None:
            self._has_been_whole = True
            self.paper.describe()

    def _go_on(self) -> None:
        if self.isVisible() and self._is_up_to_date():
            self._write_on()
        else:
            self._look_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def event(self, event: QEvent) -> bool:
        if event.type() in _RESTYLED:
            self._restyle()
        return super().event(event)

    def _restyle(self) -> None:
        self._look = None
        self._look_again()

    def _look_again(self) -> None:
        self._seen = self._written_in_gesture = None
        self._follow()

    @property
    def _scale(self) -> float:
        return min(self.store.style.scale, max(self.width() / _NARROWEST, 1))

    @property
    def _room(self) -> int:
        """The scroll bar's own is always kept, so that its coming and going wraps nothing anew."""
        return self.width() - self.margin - self.area.verticalScrollBar().sizeHint().width() - 4

    def _present_look(self) -> TextStyle:
        if self._look is None or self._look.text.pixels != round(13 * self._scale):
            self._look = TextStyle.of(self, max(self._room, 100), self._scale)
        return self._look

    def _place_widgets(self, look: TextStyle) -> None:
        places = {
            widget: QRect(self.margin, top + offset, look.width, height)
            for top, page in self._pages
            for widget, offset, height in page.widgets
        }
        for widget in self._embedded.keys() - places.keys():
            widget.hide()
        for widget, place in places.items():
            if self._embedded.get(widget) != place:
                widget.setGeometry(place)
                widget.show()
        self._embedded = places

    def _scrolled(self) -> None:
        if self.store.gesture:
            self._seen = None
            self.store.notify()
