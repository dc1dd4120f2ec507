"""Tells fingers from a mouse: on a touchpad they scroll, and on a screen they stand in for it or pinch."""

from __future__ import annotations

import sys
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QEventPoint, QInputDevice, QMouseEvent, QTouchEvent, QWheelEvent

from gdaviz.model.basics.arrays import Floats

_NOTCH = 120
_PIXELS_PER_NOTCH = 60
_ONE_SWIPE_MS = 400
Type, Button = QEvent.Type, Qt.MouseButton


class Touchpad:
    def __init__(self) -> None:
        self._last: int | None = None  # when fingers last scrolled

    def pan_of(self, event: QWheelEvent) -> Floats | None:
        """Return the pixels by which a wheel event pans, or None if it zooms."""
        if (
            Qt.KeyboardModifier.ControlModifier in event.modifiers()
        ):  # which is also how Windows sends a pinch
            return None
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.pixelDelta().isNull():
            return np.array([event.pixelDelta().x(), event.pixelDelta().y()], dtype=float)
        turn = event.angleDelta()
        # Windows calls a touchpad a mouse. Its steps are parts of a notch, but for one now and then.
        is_part = sys.platform == "win32" and turn.y() % _NOTCH
        if is_part or turn.x() or event.deviceType() == QInputDevice.DeviceType.TouchPad:
            self._last = event.timestamp()
        elif self._last is None or not 0 < event.timestamp() - self._last < _ONE_SWIPE_MS:
            return None
        return np.array([each * _PIXELS_PER_NOTCH / _NOTCH for each in (turn.x(), turn.y())])


class Touchscreen:
    """One finger is the left button. A second takes back what the first began, and the two pan and zoom."""

    def __init__(
        self,
        mouse: Callable[[QMouseEvent], None],
        cancel: Callable[[], None],
        pinch: Callable[[Floats, float, Floats], None],  # takes the shift, the factor and its centre
    ) -> None:
        self._mouse, self._cancel, self._pinch = mouse, cancel, pinch
        self._pressed: QPointF | None = None
        self._pair: Floats | None = None

    def handle(self, event: QTouchEvent) -> None:
        down = [each.position() for each in event.points() if each.state() != QEventPoint.State.Released]
        if event.type() == Type.TouchCancel or len(event.points()) > 1:
            if self._pressed is not None:
                self._cancel()
                self._send(Type.MouseButtonRelease, self._pressed)
            self._follow(np.array([(at.x(), at.y()) for at in down]) if len(down) == 2 else None)
        elif event.type() == Type.TouchBegin and down:
            self._pair = None
            self._send(Type.MouseButtonPress, down[0])
        elif self._pressed is not None:
            self._send(Type.MouseMove if down else Type.MouseButtonRelease, event.points()[0].position())

    def _follow(self, pair: Floats | None) -> None:
        before, self._pair = self._pair, pair
        if before is not None and pair is not None:
            then, now = (max(float(np.linalg.norm(each[0] - each[1])), 10) for each in (before, pair))
            self._pinch((pair - before).mean(axis=0), now / then, pair.mean(axis=0))

    def _send(self, kind: QEvent.Type, at: QPointF) -> None:
        self._pressed = None if kind == Type.MouseButtonRelease else at
        button = Button.NoButton if kind == Type.MouseMove else Button.LeftButton
        held = Button.NoButton if self._pressed is None else Button.LeftButton
        self._mouse(QMouseEvent(kind, at, at, button, held, Qt.KeyboardModifier.NoModifier))
