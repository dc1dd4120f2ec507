"""The one place to choose a view: a small picture of each, for the present data."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QVBoxLayout, QWidget

from gdaviz.figure.axes import LEFT_MARGIN, RIGHT_MARGIN
from gdaviz.figure.marks import Label, Mark, Rect
from gdaviz.figure.views.registry import VIEWS
from gdaviz.figure.views.surface import faced
from gdaviz.figure.views.view import HOW_GOOD, QUESTIONS, SETTING, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known, Progress
from gdaviz.model.edits import options
from gdaviz.model.showing.display import ViewName
from gdaviz.ui.core.background import Task
from gdaviz.ui.core.sizes import is_large
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.stage import applicable_views, choose_view, is_chosen, place_beside
from gdaviz.ui.plot.thumbnails import as_pixmap, wordless
from gdaviz.ui.widgets.inputs import Button
from gdaviz.ui.widgets.labels import caption, named
from gdaviz.ui.widgets.picture_list import Picture, PictureList

_SCALE = 0.25  # of a picture's lines and points
_MOST_COLUMNS = 6


class ViewChooser(QFrame):
    """Its pictures are drawn in the background: first all that are quick, and then those with slow work."""

    def __init__(self, button: QWidget, store: Store) -> None:
        super().__init__(button.window(), Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAccessibleName("Views")
        self._store = store
        self.names = sorted(applicable_views(store), key=lambda name: QUESTIONS.index(VIEWS[name].question))
        views = [VIEWS[name] for name in self.names]
        room, line = self.screen().availableGeometry(), self.fontMetrics().height()
        longest = max(Counter(view.question for view in views).values())
        columns = max(min(longest, _MOST_COLUMNS, room.width() // (11 * line) - 1), 3)
        pictures = (Picture(view.title, None, view.help, view.question) for view in views)
        self.list = named(PictureList(pictures, columns, QSize(10, 5)), "Views")
        self.beside, self._about = named(QCheckBox("Beside the main view"), "Beside the main view"), caption()
        alone = Button(
            "One view alone",
            "One view alone",
            "Close the view that stands beside the main one",
            shrinks=False,
        )
        alone.clicked.connect(partial(self._place, None))
        foot, column = QHBoxLayout(), QVBoxLayout(self)
        foot.addWidget(self._about, 1)
        foot.addWidget(self.beside)
        foot.addWidget(alone)
        column.addWidget(self.list)
        column.addLayout(foot)
        alone.setVisible(len(store.document.show.stage) > 1)
        self._about.setFixedHeight(2 * line + 2)
        self.list.setMouseTracking(True)
        self.list.itemEntered.connect(self._point_at)
        self.list.currentRowChanged.connect(self._describe)
        self.list.clicked_on.connect(self._choose)
        self.list.choose(next(place for place, name in enumerate(self.names) if is_chosen(store, name)))
        self._describe()
        rows = sum(-(-count // columns) for count in Counter(view.question for view in views).values())
        height = rows * self.list.cell.height() + (2 * len({view.question for view in views}) + 5) * line
        self.resize(self.sizeHint().width(), min(height, room.height()))
        corner = button.mapToGlobal(QPoint(0, button.height()))
        self.move(
            max(min(corner.x(), room.right() - self.width()), room.left()),
            max(min(corner.y(), room.bottom() - self.height()), room.top()),
        )
        self._undrawn = [(place, False) for place in range(len(self.names))]
        self._draw_next()
        self.list.setFocus()

    @property
    def is_drawing(self) -> bool:
        return self._task is not None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._task:
            self._task.cancel()

    def _point_at(self, item: Any) -> None:
        if item.flags() & Qt.ItemFlag.ItemIsEnabled:
            self._about.setText(item.data(Qt.ItemDataRole.AccessibleDescriptionRole))

    def _describe(self) -> None:
        if self.list.chosen is not None:
            self._about.setText(VIEWS[self.names[self.list.chosen]].help)

    def _choose(self) -> None:
        if self.list.chosen is None:
            return
        name = self.names[self.list.chosen]
        if self.beside.isChecked():
            self._place(name)
        else:
            self.close()
            self._store.when_ready("Change the view", partial(choose_view, self._store, name))

    def _place(self, name: ViewName | None) -> None:
        self.close()
        place_beside(self._store, name)

    def _draw_next(self) -> None:
        self._task: Task[tuple[list[Mark], bool]] | None = None
        if not self._undrawn:
            return
        store, (place, is_patient), size = self._store, self._undrawn.pop(0), self.list.picture_size
        page, ratio = Rect(0, 0, size.width(), size.height()), self.devicePixelRatioF()
        context = ViewContext(
            store.analysis, replace(store.style, scale=_SCALE, knobs=False), store.viewport, ratio=ratio
        )
        task = self._task = Task(self, partial(_picture, self.names[place], context, page, is_patient))

        def show() -> None:
            marks, is_whole = task.result()
            self.list.set_picture(place, as_pixmap(marks, page, store.style, ratio))
            if not (is_whole or is_large(store.document)):
                self._undrawn.append((place, True))
            self._draw_next()

        task.finished.connect(show)


def _picture(
    name: ViewName, context: ViewContext, page: Rect, is_patient: bool, progress: Progress
) -> tuple[list[Mark], bool]:
    """Draw a view, and say whether it is whole. Unless `is_patient`, it does without slow results."""
    skipped, analysis = [], context.analysis
    if VIEWS[name].why_not(analysis):  # an edit that was waiting has been made since the chooser opened
        return [], True

    def result(job: Job[Any]) -> Known[Any]:
        if job.is_quick or is_patient:
            return Known(value := job.run(progress), value)
        skipped.append(job)
        return Known(None, None)

    if name not in analysis.document.show.stage and not is_large(analysis.document):
        staged = options.stage(faced(analysis, name)(analysis.document), name)
        analysis = Analysis(staged, analysis.carry_over(in_gesture=False))
    marks = VIEWS[name].draw(replace(context, analysis=analysis, result=result), page).marks
    if name == "table":
        return marks, not skipped
    marks = list(wordless(marks))
    is_empty_chart = skipped and VIEWS[name].question in (HOW_GOOD, SETTING)
    if is_empty_chart and is_large(analysis.document):  # it stays empty, which would look broken
        x, y = page.inset(LEFT_MARGIN * _SCALE, 0, RIGHT_MARGIN * _SCALE, 0).centre
        marks.append(Label("Drawn when chosen", x, y, context.style.muted, page.height / 7, 0.5))
    return marks, not skipped
