"""Finding a command, a view, an instrument, an example or a lesson by a student's own word."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gdaviz.files.examples import data_sets, lesson_names, shipped_lesson
from gdaviz.ui.core.commands import commands_in
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.registry import INSTRUMENTS
from gdaviz.ui.shell.help.words import OTHER_WORDS
from gdaviz.ui.tabs.registry import TABS
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.labels import caption, named

_MOST = 40  # results
_SMALL_WORDS = {"a", "an", "the", "to", "of", "how", "do", "i", "my", "in", "on", "for", "and"}
_PASSED_ON = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Entry(NamedTuple):
    name: str  # in OTHER_WORDS
    title: str
    place: str  # where it is found without the search
    about: str
    run: Callable[[], object]
    why_not: str | None = None
    weight: float = 1.0


def command_entries(store: Store, actions: Actions) -> Iterator[Entry]:
    for command, path in (each for menu in actions.table for each in commands_in(menu)):
        keys = actions[command.name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        place = " › ".join(path) + (f"   {keys}" if keys else "")
        reason = command.why_not(store) if command.why_not else None
        weight = 0.7 if command.name.startswith(("float-", "glide-", "class-")) else 1
        yield Entry(
            command.name,
            command.title,
            place,
            command.help,
            partial(actions.run, command.name),
            reason,
            weight,
        )


def panel_entries(reveal: Callable[[str], None]) -> Iterator[Entry]:
    for name, feature in INSTRUMENTS.items():
        yield Entry(
            f"instrument-{name}",
            feature.title,
            "Instruments",
            "Open its controls",
            partial(reveal, name),
            weight=1.1,
        )
    about = (
        "Double-click a name or a prior to change it. Each class has a colour-blind safe colour, and a marker"
    )
    yield Entry("panel-classes", "Classes", "Left panel", about, partial(reveal, "Show"))
    for name in TABS:
        yield Entry(f"tab-{name}", f"{name} tab", "Right panel", "Open this tab", partial(reveal, name))


def example_entries(open_example: Callable[[str], None], play: Callable[[str, int], None]) -> Iterator[Entry]:
    for each in data_sets():
        about = each.shows[0].upper() + each.shows[1:]
        yield Entry(
            each.name,
            each.title,
            f"Example: {each.name}",
            about,
            partial(open_example, each.name),
            weight=0.8,
        )
    for number, name in enumerate(lesson_names(), 1):
        lesson = shipped_lesson(name)
        yield Entry("", lesson.title, f"Lesson {number}", lesson.summary, partial(play, name, 0), weight=0.75)
        for index, step in enumerate(lesson.steps):
            place = f"Lesson {number}, step {index + 1}"
            yield Entry("", step.title, place, lesson.title, partial(play, name, index), weight=0.45)


def found(entries: Iterable[Entry], typed: str) -> list[Entry]:
    """Rank the entries that have the most of the typed words: best in their titles, and then anywhere."""
    wanted = [word for word in _words(typed) if word not in _SMALL_WORDS] or _words(typed)
    scored = []
    for entry in entries:
        title = _words(entry.title)
        fields = (
            (title, 3),
            (_words(OTHER_WORDS.get(entry.name, "")), 2.9),
            (_words(f"{entry.about} {entry.place}"), 1),
        )
        scores = [max(worth * _likeness(word, own) for own, worth in fields) for word in wanted]
        if any(scores):
            score = sum(scores) * entry.weight * (0.85 if entry.why_not else 1) + (title == wanted)
            scored.append((sum(map(bool, scores)), score - 0.01 * len(title), entry))
    most = max((count for count, *_ in scored), default=0)
    return [entry for count, _, entry in sorted(scored, key=lambda each: -each[1]) if count == most][:_MOST]


def _words(text: str) -> list[str]:
    """Part a text into words, so that “cut-off” is “cutoff”, and “normalize” is “normalise”."""
    return re.findall(
        r"\w+", re.sub(r"[-–']", "", text.casefold()).replace("iz", "is").replace("color", "colour")
    )


def _likeness(word: str, words: list[str]) -> float:
    if any(each.removesuffix("s") == word.removesuffix("s") for each in words):
        return 1
    stem = word[: max(len(word) - 3, 5)]
    return 0.7 if any(each.startswith(stem) for each in words) else 0


class Search(QDialog):
    def __init__(self, parent: QWidget, entries: list[Entry]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Search")
        self._entries, self._found = entries, list[Entry]()
        self.line = named(QLineEdit(placeholderText="A command, a view, an example or a lesson"), "Search")
        self.list, self.about = (
            named(QTreeWidget(columnCount=2), "Results"),
            named(caption(), "About the result"),
        )
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        line = self.fontMetrics().height()
        self.about.setFixedHeight(3 * line)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        for part in (self.line, self.list, self.about):
            column.addWidget(part)
        self.resize(42 * line, 25 * line)
        self.line.textChanged.connect(self._search)
        self.line.returnPressed.connect(self._take)
        self.list.itemClicked.connect(self._take)
        self.list.currentItemChanged.connect(self._describe)
        self._search("")

    @property
    def chosen(self) -> Entry | None:
        item = self.list.currentItem()
        return self._found[self.list.indexOfTopLevelItem(item)] if item else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PASSED_ON:
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _search(self, typed: str) -> None:
        self.list.clear()
        self._found, quiet = found(self._entries, typed), self.palette().placeholderText()
        for entry in self._found:
            item = QTreeWidgetItem(
                self.list, [entry.title, "not available now" if entry.why_not else entry.place]
            )
            for column in (0, 1) if entry.why_not else (1,):
                item.setForeground(column, quiet)
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self._describe()

    def _describe(self) -> None:
        if entry := self.chosen:
            self.about.setText(f"{entry.place}. {entry.why_not}" if entry.why_not else entry.about)
        elif self.line.text().strip():
            self.about.setText("Nothing has that word. The manual (F1) may.")
        else:
            self.about.setText("Type a word, such as cut-off, ROC or split.")

    def _take(self) -> None:
        if self.chosen and not self.chosen.why_not:
            self.accept()
