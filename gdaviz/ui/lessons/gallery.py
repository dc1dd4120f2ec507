"""The lessons, the real data and the standard cases, as pictures to choose from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.style import Style
from gdaviz.files.examples import data_sets, lesson_names, shipped_lesson, staged_example
from gdaviz.model.document import Document
from gdaviz.ui.plot.thumbnails import thumbnail
from gdaviz.ui.widgets.labels import caption, named
from gdaviz.ui.widgets.messages import run
from gdaviz.ui.widgets.picture_list import Picture, PictureList


class GalleryEntry(NamedTuple):
    group: str
    name: str
    title: str
    shows: str
    load: Callable[[], Document]
    step: int | None = None  # at which the lesson opens; None for data


def choose(parent: QWidget, style: Style) -> GalleryEntry | None:
    gallery = Gallery(parent, style)
    return gallery.card if run(gallery) else None


class Gallery(QDialog):
    def __init__(self, parent: QWidget, style: Style) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gallery")
        self._cards = list(_cards())
        pictures = (
            Picture(each.title, partial(thumbnail, each.load, style), each.shows, each.group)
            for each in self._cards
        )
        self.list = named(PictureList(pictures, 4, QSize(14, 7)), "Lessons and examples")
        self._about = caption()
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        foot, column = QHBoxLayout(), QVBoxLayout(self)
        foot.addWidget(self._about, 1)
        foot.addWidget(buttons)
        column.addWidget(self.list)
        column.addLayout(foot)
        self.list.currentRowChanged.connect(self._describe)
        self.list.clicked_on.connect(self.accept)
        self._describe()
        self.resize(1, min(40 * self.fontMetrics().height(), self.screen().availableSize().height() - 60))

    @property
    def card(self) -> GalleryEntry | None:
        return None if self.list.chosen is None else self._cards[self.list.chosen]

    def _describe(self) -> None:
        self._about.setText(self.card.shows if self.card else "")


def _cards() -> Iterator[GalleryEntry]:
    for number, name in enumerate(lesson_names(), 1):
        lesson = shipped_lesson(name)
        shows = f"{lesson.summary} {len(lesson.steps)} steps."
        cover = partial(getattr, lesson.steps[len(lesson.steps) // 2], "scene")
        yield GalleryEntry("Lessons", name, f"{number}. {lesson.title}", shows, cover, step=0)
    for each in data_sets():
        yield GalleryEntry(
            each.group,
            each.name,
            each.title,
            f"{each.shows[0].upper()}{each.shows[1:]}.",
            partial(staged_example, each.name),
        )
    for number, name in enumerate(lesson_names(), 1):
        lesson = shipped_lesson(name)
        for index, step in enumerate(lesson.steps):
            shows = f"Opens the lesson at step {index + 1} of {len(lesson.steps)}."
            scene = partial(getattr, step, "scene")
            yield GalleryEntry(
                f"Steps of lesson {number}: {lesson.title}", name, step.title, shows, scene, index
            )
