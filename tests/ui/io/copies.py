"""Looks at the recovery folder, and answers the offer."""

import os
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gdaviz.model.data.points import Points
from gdaviz.model.document import Document
from gdaviz.model.showing.display import Orientation
from gdaviz.ui.core.settings import recovery_folder
from gdaviz.ui.io.recovery_copy import RecoveryCopy
from gdaviz.ui.shell.window import Window
from tests.files.documents import contents


def cloud(count):
    labels = np.arange(count) % 2
    return Document(points=Points.of(np.random.default_rng(1).normal(labels[:, None], 1, (count, 2)), labels))


def on_disk():
    """The document in each whole copy, by its name."""
    copies = [RecoveryCopy(index.parent) for index in recovery_folder().glob("*/index.json")]
    return {os.fsdecode((index := copy.read_index()).name): copy.read_document(index) for copy in copies}


def orphan(document, name, path=None):
    copy = RecoveryCopy(recovery_folder() / os.urandom(4).hex())
    copy.write(document, name, path)
    copy.release()
    return copy


def same(first, second):
    """But for the view."""
    first, second = (
        contents(replace(each, home=None, orientation=Orientation())) for each in (first, second)
    )
    return first == second


def windows():
    return [each for each in QApplication.topLevelWidgets() if isinstance(each, Window) and each.isVisible()]


def choosing(words, *saying):
    def answer(box):
        assert all(part in box.text() for part in saying), box.text()
        (button,) = [button for button in box.buttons() if words in button.text()]
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    return answer
