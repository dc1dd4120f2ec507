"""The steps of a draft, with the buttons that add, reorder and delete them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QPushButton, QToolButton, QVBoxLayout, QWidget

from gdaviz.files.lessons.lesson import MOST_STEPS
from gdaviz.model.document import Document
from gdaviz.ui.core.store import Store
from gdaviz.ui.lessons.draft import Draft
from gdaviz.ui.plot.thumbnails import thumbnail
from gdaviz.ui.widgets.icons import icon

_PICTURE = QSize(44, 28)
_DRAWN = _PICTURE * 3  # and shown smaller, so that the points do not crowd it


def push_button(text: str, meaning: str, run: Callable[[], object]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.setAccessibleName(text.replace("&", "").removesuffix("…"))
    button.setToolTip(meaning)
    button.clicked.connect(lambda: run())
    return button


class StepList(QWidget):
    def __init__(
        self, draft: Draft, store: Store, add: Callable[[], None], replace_scene: Callable[[], None]
    ) -> None:
        super().__init__()
        self._draft, self._store = draft, store
        self._pictured: list[Document | None] = []
        self.list = QListWidget()
        self.list.setIconSize(_PICTURE)
        self.list.setFixedHeight(5 * _PICTURE.height() // 2 + 10)
        self.list.setAccessibleName("Steps")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(draft.choose)
        self._add = push_button("&Add the scene", "What the window shows becomes a new step", add)
        self._add.setIcon(icon("plus"))
        self._replace = push_button(
            "&Replace it", "What the window shows becomes this step's scene", replace_scene
        )
        self._up = _tool_button("Move up", "arrow-up", partial(draft.move, -1))
        self._down = _tool_button("Move down", "arrow-down", partial(draft.move, 1))
        self._delete = _tool_button("Delete the step", "trash-2", draft.delete)
        self._undo = _tool_button("Undo the last change", "undo-2", draft.undo)
        row = QHBoxLayout()
        row.setSpacing(2)
        for button in (self._add, self._replace, self._up, self._down, self._delete, self._undo):
            row.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.list)
        column.addLayout(row)
        draft.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        draft, steps = self._draft, self._draft.lesson.steps
        with QSignalBlocker(self.list):
            while len(self._pictured) > len(steps):
                self._pictured.pop()
                self.list.takeItem(len(self._pictured))
            for row, step in enumerate(steps):
                if row == len(self._pictured):
                    self._pictured.append(None)
                    self.list.addItem("")
                self.list.item(row).setText(f"{row + 1}. {step.title}")
                if self._pictured[row] is not step.scene:
                    self._pictured[row] = step.scene
                    self.list.item(row).setIcon(self._picture(step.scene))
            self.list.setCurrentRow(draft.row)
        self._add.setEnabled(len(steps) < MOST_STEPS)
        self._replace.setEnabled(bool(steps))
        self._delete.setEnabled(bool(steps))
        self._up.setEnabled(draft.row > 0)
        self._down.setEnabled(draft.row < len(steps) - 1)
        self._undo.setEnabled(bool(draft.history.done))

    def _picture(self, scene: Document) -> QIcon:
        pixmap = thumbnail(lambda: scene, self._store.style, _DRAWN, 1)
        picture = QIcon(pixmap)
        picture.addPixmap(pixmap, QIcon.Mode.Selected)
        return picture


def _tool_button(name: str, picture: str, run: Callable[[], None]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(picture))
    button.setAccessibleName(name)
    button.setToolTip(name)
    button.clicked.connect(lambda: run())
    return button
