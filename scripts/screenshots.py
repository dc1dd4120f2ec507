"""Makes the manual's pictures from the real window: python scripts/screenshots.py"""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from gdaviz.model.edits import data, options
from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.shell.window import Window
from gdaviz.ui.widgets.theme import qt_application

DOCS = Path(__file__).parent.parent / "docs"
SIZE, SAVED_SIZE = (1200, 675), (720, 405)


def take(window: Window, name: str) -> None:
    QTest.qWait(1500)
    while window.store.is_busy or any(each.share is not None for each in window.findChildren(Jobs)):
        QTest.qWait(200)
    QTest.qWait(200)
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    picture = Image.frombytes("RGBX", image.size().toTuple(), bytes(image.constBits())).convert("RGB")
    picture.resize(SAVED_SIZE, Image.Resampling.LANCZOS).save(DOCS / f"{name}.png", optimize=True)
    window.store.open_document.saved = window.store.document


def main() -> None:
    qt_application()
    window = Window()
    window.appearance.choose_theme("light")
    window.resize(*SIZE)
    window.show()

    window.files.open_example("penguins")
    window.store.apply("Split", lambda now: data.split(options.choose_model(now, "lda"), 0.3, seed=1))
    window.panels.reveal("Table")
    window.panels.reveal("Errors")
    take(window, "table")

    window.files.open_example("digits")
    window.store.when_ready("Show the model", lambda: window.panels.reveal("Model"))
    take(window, "digits")

    window.lessons.play_shipped("lda", 2)
    for _ in range(3):
        window.lessons.player.forward()
    take(window, "lesson")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"GDAVIZ_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        main()
    os._exit(0)
