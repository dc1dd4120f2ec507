"""Takes the README's picture of the real window: python scripts/screenshot.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from gdaviz.files.examples import load_example
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.shell.window import Window
from gdaviz.ui.widgets.theme import qt_application

PICTURE = Path(__file__).parent.parent / "docs" / "window.png"


def main() -> None:
    qt_application()
    window = Window()
    window.appearance.choose_theme("light")
    window.resize(1280, 720)
    window.store.switch(OpenDocument(load_example("three")))
    window.show()
    QTest.qWait(1000)
    window.grab().save(str(PICTURE))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(GDAVIZ_HOME=home, QT_SCALE_FACTOR="1.5", QT_QPA_PLATFORM="offscreen")
        main()
