"""A row of views on screen. It follows the store, and passes drags on to the charts that take them."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent, QWheelEvent

from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.views.registry import VIEWS
from gdaviz.figure.views.view import Drawing, Slide, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.edits import options
from gdaviz.model.showing.display import ViewName
from gdaviz.model.showing.viewport import Viewport
from gdaviz.ui.core.background import Cancelled, Task
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.core.shown import Draw
from gdaviz.ui.core.sizes import is_slow_to_draw
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.marks_view import MarksView

_CURSORS = {
    "across": Qt.CursorShape.SizeHorCursor,
    "choice": Qt.CursorShape.PointingHandCursor,
    "free": Qt.CursorShape.OpenHandCursor,
}
_REACH = 8  # pixels beyond a chart's rim from which its knob can still be taken


class ViewRow(MarksView):
    def __init__(
        self, store: Store, name: str, draw: Callable[[ViewContext, Rect], dict[ViewName, Drawing]]
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.store, self._draw, self.jobs = store, draw, Jobs(self)
        self.drawings: dict[ViewName, Drawing] = {}
        self._drawn_from: tuple[object, ...] = ()
        self._is_new = False
        self._task: Task[Callable[[], None]] | None = None
        store.drawers.append(self._drawer_for_store)
        self._jobs_are_for = weakref.ref(store.open_document)
        self._sliding: tuple[Gesture, Slide, Rect] | None = None
        self._click_edited = False  # so that a double click can take its first click back
        store.changed.connect(self.compose)
        self.jobs.changed.connect(self._draw_again)

    def compose(self) -> None:
        if self.isVisible() and self.redraw():
            self.display(self.store.style.background, self.marks)

    @property
    def marks(self) -> list[Mark]:
        return [mark for drawing in self.drawings.values() for mark in drawing.marks]

    def redraw(self) -> bool:
        """Bring the drawings up to date with the store, and say whether they are new since the last call.

        Slow ones are drawn by a Task, one after another, and the last stay on show meanwhile.
        """
        store = self.store
        if self._jobs_are_for() is not store.open_document:
            self._jobs_are_for = weakref.ref(store.open_document)
            self._forget()
        is_provisional = any(each.is_provisional for each in self.drawings.values())
        has_deferred = store.gesture is None and (self.jobs.has_deferred or is_provisional)
        if (
            self._inputs(store.analysis, store.viewport) != self._drawn_from or has_deferred
        ) and not self._task:
            draw = partial(self._drawer(), store.analysis, store.viewport)
            if is_slow_to_draw(store.document):
                self._draw_aside(draw)
            else:
                draw()()
        is_new, self._is_new = self._is_new, False
        return is_new

    @property
    def is_drawing(self) -> bool:
        return self._task is not None

    def _inputs(self, analysis: Analysis, viewport: Viewport) -> tuple[object, ...]:
        follows = any(VIEWS[name].follows_viewport for name in self.drawings)
        return analysis, self.store.style, viewport if follows else None, self.page

    def _drawer(self) -> Draw:
        """Gather all that drawing needs, so that any thread can do it."""
        draw_views, style, page, ratio = self._draw, self.store.style, self.page, self.devicePixelRatioF()
        asking, rows = self.jobs.answers(), {name: each.legend_rows for name, each in self.drawings.items()}
        holds_still = self.store.gesture is not None and bool(rows) and not self.store.is_busy

        def draw(analysis: Analysis, viewport: Viewport) -> Callable[[], None]:
            drawings = draw_views(
                ViewContext(analysis, style, viewport, asking, ratio, rows, holds_still), page
            )

            def keep() -> None:
                self._stop_drawing()
                self.drawings, self._is_new, is_idle = drawings, True, self.store.gesture is None
                self._drawn_from = analysis, style, self._inputs(analysis, viewport)[2], page
                self.jobs.take_on(asking, start=is_idle)
                self.setAccessibleDescription(
                    " ".join(filter(None, (each.text for each in drawings.values())))
                )

            return keep

        return draw

    def _drawer_for_store(self) -> Draw | None:
        """Draw a large document's next version with its fit.

        A fault is met again, and reported, on screen.
        """
        draw = self._drawer()

        def guarded(analysis: Analysis, viewport: Viewport) -> Callable[[], None]:
            try:
                keep = draw(analysis, viewport)
            except Cancelled:
                raise
            except Exception:
                return self._forget
            return keep

        return guarded if self.isVisible() else None

    def _draw_aside(self, draw: Callable[[], Callable[[], None]]) -> None:
        task = Task(self, lambda _: draw())

        def finish() -> None:
            self._task = None
            self.jobs.watch(None)
            task.result()()
            self.compose()

        if not self.drawings and task.wait():  # or an empty plot would flash by
            task.result()()
        else:
            self._task = task
            self.jobs.watch(task)
            task.finished.connect(finish)

    def _stop_drawing(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
            self.jobs.watch(None)

    def _forget(self) -> None:
        self._stop_drawing()
        self.drawings, self._drawn_from, self._is_new = {}, (), True
        self.jobs.forget()

    @property
    def _viewport(self) -> Viewport | None:
        """The store's, if anything that is drawn depends on it."""
        return self.store.viewport if any(VIEWS[name].follows_viewport for name in self.drawings) else None

    def _draw_again(self) -> None:
        self._drawn_from = ()
        self._stop_drawing()
        self.compose()

    def showEvent(self, event: QShowEvent) -> None:
        self.compose()

    def hideEvent(self, event: QHideEvent) -> None:
        self._drawn_from = ()
        self._stop_drawing()
        self.jobs.forget()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.store.interrupt()
        self.compose()
        slide, rect = self._slide_at(event.position())
        self._click_edited = False
        if isinstance(slide, str):
            self.store.show_message(slide)
        elif slide and event.button() == Qt.MouseButton.LeftButton:
            self._sliding = self.store.begin(slide.title), slide, rect
            ViewRow.mouseMoveEvent(self, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Put a small view on the stage."""
        store, name = self.store, self._view_at(event.position())
        if name is None or name in store.document.show.stage or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
            return
        if self._click_edited:
            store.undo()
        store.apply("Change the view", partial(options.stage, name=name))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._sliding:
            gesture, slide, rect = self._sliding
            x = event.position().x()
            x = min(max(x, rect.left), rect.right) if slide.kind == "across" else x
            gesture.preview(slide.edit_at(np.array([x, event.position().y()])))
        else:
            self.set_cursor(self._chart_cursor(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._sliding:
            gesture = self._sliding[0]
            gesture.commit(
                then=lambda: setattr(self, "_click_edited", self.store.document is not gesture.start)
            )
        self._sliding = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _view_at(self, position: QPointF) -> ViewName | None:
        """Name the chart under a position."""
        for name, drawing in self.drawings.items():
            if drawing.transform and drawing.transform.rect.grown(_REACH).holds(position.x(), position.y()):
                return name
        return None

    def _slide_at(self, position: QPointF) -> tuple[Slide | str | None, Rect]:
        name = self._view_at(position)
        chart = self.drawings[name].transform if name else None
        if not (name and chart):
            return None, self.page
        slide = self.drawings[name].slide
        return slide(np.array([position.x(), position.y()])) if callable(slide) else slide, chart.rect

    def _chart_cursor(self, position: QPointF) -> Qt.CursorShape:
        slide, _ = self._slide_at(position)
        if not isinstance(slide, Slide):
            return Qt.CursorShape.ArrowCursor
        return _CURSORS[slide.kind]
