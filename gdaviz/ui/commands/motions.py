"""The changes that play as short animations: whitening, swinging the axis, and blending."""

import math
from collections.abc import Callable

from PySide6.QtCore import QAbstractAnimation, QVariantAnimation

from gdaviz.model.document import Document
from gdaviz.ui.store import Store


def play(store: Store, title: str, at: Callable[[Document, float], Document], seconds: float) -> None:
    """`at` gives the document a share of the way along. One undo step; anything else jumps to its end."""
    gesture = store.begin(title)
    animation = QVariantAnimation(store, startValue=0.0, endValue=1.0, duration=math.ceil(1000 * seconds))

    def show(share: float) -> None:
        if not gesture.preview(lambda document: at(document, share)):
            gesture.cancel()
            animation.stop()

    def finish() -> None:
        show(1.0)
        gesture.commit()

    gesture.on_interrupt = finish
    animation.valueChanged.connect(show)
    animation.finished.connect(finish)
    animation.start(QAbstractAnimation.DeletionPolicy.DeleteWhenStopped)
