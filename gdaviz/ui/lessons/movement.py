"""One step moving into the next: what can slide does, and the old picture fades where it cannot."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QAbstractAnimation, QEasingCurve, QObject, Qt, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gdaviz.model.document import Document
from gdaviz.model.edits import transition
from gdaviz.model.turning import plane_turn
from gdaviz.ui.core.store import Store

_MOVING_MS, _FADING_MS = 650, 260


class Movement:
    """Notes what is on show. After the store has switched to another step, `play` comes from there."""

    def __init__(self, store: Store, picture: QWidget) -> None:
        self._store, self._document, self._viewport = store, store.document, store.viewport
        self._analysis, self._fade = store.analysis, _Fade(picture)

    def play(self) -> None:
        store, start = self._store, self._document
        slides = transition.is_same_plane(start, store.document)
        if slides:
            self._slide(partial(transition.between, start))
        elif start.class_names == store.document.class_names and (
            turn := plane_turn(self._analysis, self._viewport, store.analysis)
        ):
            self._viewport = store.viewport
            self._slide(turn)
            slides = True
        if slides and start.show == store.document.show and len(start.points) == len(store.document.points):
            self._fade.deleteLater()
        else:
            self._fade.play()

    def _slide(self, at: Callable[[Document, float], Document]) -> None:
        """Preview the scenes between, as a gesture that is cancelled: nothing enters the history."""
        store, work = self._store, self._store.open_document
        gesture, home = store.begin("Go to the step"), work.viewport
        animation = _animation(store, _MOVING_MS)

        def show(share: float) -> None:
            if gesture.preview(lambda document: at(document, share)):
                store.set_viewport(transition.viewport_between(self._viewport, home, share))
            else:
                finish()

        def finish() -> None:
            animation.stop()
            gesture.cancel()
            work.viewport = home
            store.notify()

        gesture.on_interrupt = finish
        animation.valueChanged.connect(show)
        animation.finished.connect(finish)
        animation.start(QAbstractAnimation.DeletionPolicy.DeleteWhenStopped)
        show(0.0)


class _Fade(QWidget):
    def __init__(self, over: QWidget) -> None:
        picture = over.grab()
        super().__init__(over)
        self._picture, self._opacity = picture, 1.0
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(over.size())

    def play(self) -> None:
        animation = _animation(self, _FADING_MS)
        animation.valueChanged.connect(self._dim)
        animation.finished.connect(self.deleteLater)
        animation.start()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(self._opacity)
            painter.drawPixmap(0, 0, self._picture)

    def _dim(self, share: float) -> None:
        self._opacity = 1 - share
        self.update()


def _animation(parent: QObject, milliseconds: int) -> QVariantAnimation:
    easing = QEasingCurve(QEasingCurve.Type.InOutSine)
    return QVariantAnimation(parent, startValue=0.0, endValue=1.0, duration=milliseconds, easingCurve=easing)
