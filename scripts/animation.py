"""Makes the README's animation, by driving the real window: python scripts/animation.py"""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from gdaviz.model.edits import motions
from gdaviz.ui.shell.window import Window
from gdaviz.ui.widgets.theme import qt_application

ANIMATION = Path(__file__).parent.parent / "docs" / "window.gif"
BUTTONS = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def main() -> None:
    qt_application()
    window, frames, durations = Window(), [], []
    window.appearance.choose_theme("light")
    window.resize(1120, 630)
    window.show()
    store, plot = window.store, window.canvas.viewport()

    def take(milliseconds: int) -> None:
        QTest.qWait(60 if milliseconds < 1000 else 600)
        image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        frames.append(
            Image.frombytes("RGBX", image.size().toTuple(), bytes(image.constBits())).convert("RGB")
        )
        durations.append(milliseconds)

    def at(position):
        return QPointF(*window.canvas.panes[0].transform.to_page(position)).toPoint()

    rng = np.random.default_rng(4)
    for count in range(30):
        spread = [[0.6, 0.3], [0, 0.9]] if count % 2 else [[1.5, 0.7], [0, 0.9]]
        position = np.array([1.8, -0.8] if count % 2 else [-1.8, 0.6]) + rng.standard_normal(2) @ spread
        QTest.mouseClick(plot, BUTTONS[count % 2], PLAIN, at(position))
        take(300 if count < 6 else 90)
    take(1000)
    mean = store.analysis.plane.gaussians[1].mean
    QTest.mousePress(plot, BUTTONS[0], PLAIN, at(mean))
    for share in np.linspace(0.1, 1, 10):
        QTest.mouseMove(plot, at(mean + share * np.array([-1.3, 0.4])))
        take(70)
    QTest.mouseRelease(plot, BUTTONS[0], PLAIN, at(mean + np.array([-1.3, 0.4])))
    take(1000)
    for motion in (
        lambda share, start: motions.glide(start, share, "lda"),
        lambda share, start: motions.tilt(start, share, "densities"),
    ):
        gesture = store.begin("Move")
        for share in np.linspace(0.1, 1, 10).tolist():
            gesture.preview(partial(motion, share))
            take(70)
        gesture.commit()
        take(1600)
    # One palette for all, so that what stands still is stored once.
    sample = Image.fromarray(np.vstack([np.array(frames[place]) for place in (30, -8, -1)]))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ANIMATION, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(GDAVIZ_HOME=home, QT_QPA_PLATFORM="offscreen")
        main()
