"""A tab that paints its own text: in a drag, only the numbers that are on screen and have changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gdaviz.model.analysis import Analysis
from gdaviz.ui.controls.panel import Panel
from gdaviz.ui.look.icons import icon
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.painting.page import Look, Page, Placed

Part = Callable[[Page], None]

MARGIN = 12
_NARROWEST = 195  # pixels of width that a tab needs at a scale of 1; type grows no further
_BLEED = 2  # how far a glyph may reach beyond its box
_CATCH_UP_MS = 40
_RESTYLED = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange)


class PaintedTab(Panel):
    """A subclass lists its `parts`. Widgets that they embed must be children of `paper`."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store)
        self._look: Look | None = None
        self._embedded: dict[QWidget, QRect] = {}
        self._written_in_gesture: Analysis | None = None
        self._catch_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._catch_up.timeout.connect(self._look_again)
        self.paper = _Paper()
        self.paper.setAccessibleName(name)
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
        copy = QAction(icon("copy"), "Copy as text", self)
        copy.triggered.connect(self._copy)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _follow(self) -> None:
        """The end of a gesture changes no number in sight, so the next event need not wait for it."""
        if self.store.gesture is None and self._written_in_gesture is self.store.analysis:
            self._catch_up.start()
        else:
            super()._follow()

    def parts(self) -> Sequence[Part]:
        """Each is called only if it is needed, so the work belongs inside them."""
        raise NotImplementedError

    @property
    def text(self) -> str:
        return "\n".join(line for _, page in self.paper.pages for line in page.lines).strip()

    def refresh(self) -> None:
        look, parts, before = self._present_look(), self.parts(), self.paper.pages
        self._written_in_gesture = self.store.analysis if self.store.gesture else None
        # In a gesture, a part that is out of sight waits; it keeps its place, so nothing jumps.
        may_wait = self.store.gesture is not None and len(parts) == len(before)
        first = self.area.verticalScrollBar().value()
        last, top, pages = first + self.height(), MARGIN, []
        for number, part in enumerate(parts):
            page = before[number][1] if may_wait else None
            if page is None or page.look != look or (top < last and top + page.height >= first):
                page = Page(self.store, look)
                part(page)
            pages.append((top, page))
            top += page.height
        self.paper.turn_to(pages)
        self.paper.resize(self.width(), top + MARGIN)
        self._place_widgets(look)
        if self.store.gesture is None:
            self.paper.setAccessibleDescription(self.text)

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

    def _present_look(self) -> Look:
        scale = min(self.store.style.scale, max(self.width() / _NARROWEST, 1))
        if self._look is None or self._look.text.pixels != round(13 * scale):
            # The scroll bar's room is always kept, so that its coming and going wraps nothing anew.
            room = self.width() - MARGIN - self.area.verticalScrollBar().sizeHint().width() - 4
            self._look = Look.of(self, max(room, 100), scale)
        return self._look

    def _place_widgets(self, look: Look) -> None:
        places = {
            widget: QRect(MARGIN, top + offset, look.width, height)
            for top, page in self.paper.pages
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
            self.store.announce()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text)


class _Paper(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pages: list[tuple[int, Page]] = []  # each with its top
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def turn_to(self, pages: list[tuple[int, Page]]) -> None:
        before, self.pages = self.pages, pages
        if [top for top, _ in before] != [top for top, _ in pages]:
            self.update()
            return
        for (top, old), (_, new) in zip(before, pages, strict=True):
            if old is not new:
                for placed in set(old.placed).symmetric_difference(new.placed):
                    self.update(_bounds(top, placed))

    def paintEvent(self, event: QPaintEvent) -> None:
        region, around = event.region(), event.rect()
        first, last = around.top() - _BLEED, around.bottom() + _BLEED
        with QPainter(self) as painter:
            painter.fillRect(around, self.palette().color(QPalette.ColorRole.Window))
            for top, page in self.pages:
                if top > last or top + page.height < first:
                    continue
                for placed in page.placed:
                    if region.intersects(_bounds(top, placed)):
                        placed[2].draw(painter, MARGIN + placed[0], top + placed[1])


def _bounds(top: int, placed: Placed) -> QRect:
    x, baseline, box = placed
    return QRect(
        MARGIN + x - _BLEED,
        top + baseline - box.ascent - 1,
        box.width + 2 * _BLEED,
        box.ascent + box.descent + 2,
    )
