"""The bar above the plot: a step's words, and the buttons that go through the lesson."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolBar, QToolButton, QWidget

from gdaviz.figure.live_numbers import LIVE, filled
from gdaviz.model.course.reading import Reader
from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.core.store import Store
from gdaviz.ui.lessons.playing import LessonState
from gdaviz.ui.lessons.prose import ProseView, paragraphs, with_numbers
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.labels import plain, tip

_TEXT_PIXELS, _PRESENTED_SHARE = 15, 0.7  # the words grow with the plot's text, by this power of its scale
_MOST_OF_WINDOW = 0.22
_STEERING_DIGITS = 25  # its width
_SHEET = """
QToolBar { background: palette(base); padding: 0; }
QToolButton#forward { background: palette(highlight); color: palette(highlighted-text); font-weight: 600; }
QToolButton#forward:hover, QToolButton#forward:focus { border-color: palette(text); }
"""


class LessonBar(QToolBar):
    """As high as the lesson's longest step, so that the plot does not jump."""

    step_chosen = Signal(int)

    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__("Lesson", movable=False)
        self.toggleViewAction().setVisible(False)
        self.setStyleSheet(_SHEET)
        self._store, self._actions, self._jobs = store, actions, Jobs(self)
        self._jobs.changed.connect(store.notify)
        self._playing: LessonState | None = None
        self._fitted: tuple[object, ...] = ()
        self._body = QWidget()
        self._body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.addWidget(self._body)
        self.words = ProseView("The step's words", _TEXT_PIXELS)
        self._count = plain()
        self._count.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self._progress = _Progress()
        self._progress.chosen.connect(self.step_chosen)
        self._buttons = QWidget()
        row = QHBoxLayout(self._buttons)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(3)
        self.forward = QToolButton()
        self.forward.setObjectName("forward")
        self.forward.setAccessibleName("Forward")
        self.forward.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.forward.clicked.connect(self._go_on)
        back, reset, leave = (self._button(name) for name in ("previous-step", "reset-step", "leave-lesson"))
        for button in (back, self.forward, reset, leave):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(button)
        for part in (self.words, self._count, self._progress, self._buttons):
            part.setParent(self._body)

    def follow(self, playing: LessonState) -> None:
        self._playing, store = playing, self._store
        visit, count = playing.visit, len(playing.lesson.steps)
        with self._jobs.asking(start=store.gesture is None) as result:
            fill = partial(filled, reader=visit.reader(store.analysis, result))
            prose = paragraphs(visit.step, visit.hinted, visit.answered)
            written = with_numbers(prose, fill)
            if visit.solved and visit.answered and visit.step.answer.strip():
                written[-1:] = with_numbers(prose[-1:], partial(filled, reader=Reader(visit.solved, result)))
            self.words.write(written)
        if store.gesture:
            return
        self._count.setText(f"Step {playing.index + 1} of {count}")
        self._count.setToolTip(tip(playing.lesson.name))
        self._progress.mark(playing.index, count)
        if visit.withholds_lines:
            text, meaning = "Next line", "Show the derivation's next line (Page Down)"
        elif visit.withholds_hint:
            text, meaning = "Hint", "Show a hint (Page Down)"
        elif visit.is_hidden:
            text, meaning = "Reveal", "Show what is hidden (Page Down)"
        elif visit.withholds_answer:
            text, meaning = "Answer", "Show the answer (Page Down)"
        elif (coming := playing.neighbour(1)) is None:
            text, meaning = "Lessons…", "That was the last step. Choose another lesson"
        elif coming[0] is playing.lesson:
            text, meaning = "Next", "Go to the next step (Page Down)"
        else:
            text, meaning = "Next lesson", tip(f"Go on to “{coming[0].name}” (Page Down)")
        self.forward.setText(text)
        self.forward.setToolTip(meaning)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _button(self, name: str) -> QToolButton:
        button = QToolButton()
        button.setDefaultAction(self._actions[name])
        button.setAccessibleName(self._actions[name].iconText())
        self.iconSizeChanged.connect(button.setIconSize)
        return button

    def _go_on(self) -> None:
        self._actions["next-step" if self._actions["next-step"].isEnabled() else "gallery"].trigger()

    def _fit(self) -> None:
        """Place the parts by hand: the height depends on the width, which a toolbar cannot allow for."""
        window, metrics = self.window(), self.fontMetrics()
        fitted = self._playing, self._store.style.scale, window.size(), metrics.height()
        if self._playing is None or fitted == self._fitted:
            return
        self._fitted, lesson = fitted, self._playing.lesson
        line, wide = metrics.height(), _STEERING_DIGITS * metrics.horizontalAdvance("0")
        margin, pad, button = line, line // 2, round(1.7 * line)
        left = window.width() - margin - wide
        self.setIconSize(QSize(line, line))
        self.words.resize(left - 2 * margin - pad, 1)
        texts = [
            with_numbers(paragraphs(step, hinted, answered), partial(LIVE.sub, "00.0%"))
            for step in lesson.steps
            for hinted, answered in ((True, False), (False, True))
        ]
        size = round(_TEXT_PIXELS * self._store.style.scale**_PRESENTED_SHARE)
        height = max(self.words.fit(texts, size, _MOST_OF_WINDOW * window.height()), 2 * line + button)
        self.words.setGeometry(margin, pad - 1, self.words.width(), height + 2)
        self._count.setGeometry(left, pad + 1, wide, line)
        self._progress.setGeometry(left, pad + line, wide, line)
        self._buttons.setGeometry(left, pad + 2 * line, wide, button)
        self._body.setFixedHeight(height + 2 * pad)


class _Progress(QWidget):
    """A dash for each step; a click goes to it."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Steps")
        self.setToolTip("Click to go to a step")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._index, self._count = 0, 1

    def mark(self, index: int, count: int) -> None:
        if (index, count) != (self._index, self._count):
            self._index, self._count = index, count
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(min(max(int(event.position().x() / self.width() * self._count), 0), self._count - 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        thick, gap = self.height() / 4, min(3, self.width() / self._count / 4)
        pitch = (self.width() + gap) / self._count
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(self._count):
                painter.setBrush(self.palette().highlight() if index <= self._index else self.palette().mid())
                dash = QRectF(index * pitch, (self.height() - thick) / 2, pitch - gap, thick)
                painter.drawRoundedRect(dash, thick / 2, thick / 2)
