"""What the Lessons menu does. Each part is imported when it is first used, to keep the start quick."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from gdaviz.files.lessons.lesson import LESSON_SUFFIX

if TYPE_CHECKING:
    from gdaviz.ui.lessons.editor import Editor
    from gdaviz.ui.lessons.player import Player
    from gdaviz.ui.lessons.playing import Playing
    from gdaviz.ui.window import Window


class Teaching(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        window.filing.openers[LESSON_SUFFIX] = self._open

    @cached_property
    def player(self) -> Player:
        from gdaviz.ui.lessons.player import Player

        return Player(self._window)

    @cached_property
    def editor(self) -> Editor:
        from gdaviz.ui.lessons.editor import Editor

        return Editor(self._window, self.player)

    @property
    def playing(self) -> Playing | None:
        return self.player.playing if "player" in self.__dict__ else None

    def choose_from_gallery(self) -> None:
        from gdaviz.files.lessons.shipped import shipped_lesson
        from gdaviz.ui.lessons.gallery import choose

        card = choose(self._window, self._window.store.style)
        if card and card.step is not None:
            self.player.play(shipped_lesson(card.name), index=card.step)
        elif card:
            self._window.filing.open_example(card.name)

    def edit_playing(self) -> None:
        assert self.playing
        self.editor.take_up(self.playing.lesson, self.playing.path, self.playing.index)

    def export_handout(self) -> None:
        from gdaviz.ui.lessons.saving import export_handout

        assert self.playing
        if path := export_handout(self._window, self.playing.lesson):
            self._window.store.say(f"Exported {path.name}.")

    def _open(self, path: Path) -> bool:
        from gdaviz.files.lessons.storing import load_lesson
        from gdaviz.ui.background import run_with_progress

        lesson = run_with_progress(self._window, f"Opening {path.name}…", lambda _: load_lesson(path))
        return self.player.play(lesson, path)
