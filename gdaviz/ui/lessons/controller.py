"""What the Lessons menu does. Each part is imported when it is first used, to keep the start quick."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from gdaviz.files.lessons.lesson import LESSON_SUFFIX
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.settings import set_setting, setting
from gdaviz.ui.core.store import Store
from gdaviz.ui.lessons.host import LessonHost
from gdaviz.ui.widgets.actions import Actions

if TYPE_CHECKING:
    from gdaviz.ui.lessons.editor import Editor
    from gdaviz.ui.lessons.player import Player
    from gdaviz.ui.lessons.playing import LessonState


MOVEMENT_SETTING = "lessons/movement"


class LessonController(QObject):
    def __init__(self, host: LessonHost, actions: Actions) -> None:
        super().__init__(host.window)
        self._host, self._actions = host, actions
        self._moves = setting(MOVEMENT_SETTING, True)
        host.files.openers[LESSON_SUFFIX] = self._open

    @cached_property
    def player(self) -> Player:
        from gdaviz.ui.lessons.player import Player

        return Player(self._host, self._actions, moves=lambda: self._moves)

    @cached_property
    def editor(self) -> Editor:
        from gdaviz.ui.lessons.editor import Editor

        return Editor(self._host, self.player)

    @property
    def playing(self) -> LessonState | None:
        return self.player.playing if "player" in self.__dict__ else None

    def commands(self) -> list[MenuGroup]:
        def no_lesson(_: Store) -> str | None:
            return None if self.playing else "No lesson is open. Choose one from the gallery."

        def at_the_start(store: Store) -> str | None:
            is_first = self.playing and not self.playing.neighbour(-1)
            return "This is the first step." if is_first else no_lesson(store)

        def at_the_end(store: Store) -> str | None:
            is_last = self.playing and self.playing.visit.is_done and not self.playing.neighbour(1)
            return "This is the last step." if is_last else no_lesson(store)

        return [
            MenuGroup(
                "gallery",
                [
                    Command(
                        "gallery",
                        "&Gallery…",
                        self.choose_from_gallery,
                        ["Ctrl+L"],
                        "Choose a lesson, real data or a standard case",
                        "graduation-cap",
                    )
                ],
            ),
            MenuGroup(
                "playing",
                [
                    Command(
                        "next-step",
                        "&Next step",
                        lambda: self.player.forward(),
                        ["PgDown"],
                        "Give the hint or reveal what is hidden, or else go to the next step",
                        why_not=at_the_end,
                    ),
                    Command(
                        "previous-step",
                        "&Previous step",
                        lambda: self.player.back(),
                        ["PgUp"],
                        icon="chevron-left",
                        why_not=at_the_start,
                    ),
                    Command(
                        "reset-step",
                        "&Reset the step",
                        lambda: self.player.reset(),
                        ["Ctrl+R"],
                        "Put this step back as it began",
                        "rotate-ccw",
                        why_not=no_lesson,
                    ),
                    Command(
                        "save-answers",
                        "&Save the lesson with my answers…",
                        lambda: self.player.save_with_answers(),
                        [],
                        "A copy that keeps what you answered, and its marks",
                        why_not=no_lesson,
                    ),
                    Command(
                        "leave-lesson",
                        "&Leave the lesson",
                        lambda: self.player.leave(),
                        ["Ctrl+Shift+L"],
                        "Leave the lesson, and go back to your own work",
                        "x",
                        why_not=no_lesson,
                    ),
                    Command(
                        "move-between-steps",
                        "&Move between steps",
                        self._switch_movement,
                        [],
                        "Let each step move into the next, instead of cutting to it",
                        checked=lambda _: self._moves,
                    ),
                ],
            ),
            MenuGroup(
                "writing",
                [
                    Command(
                        "write-lesson",
                        "&Write a lesson…",
                        lambda: self.editor.appear(),
                        [],
                        "Make a lesson of your own from the scenes in this window",
                    ),
                    Command(
                        "add-step",
                        "&Add the scene as a step",
                        lambda: self.editor.add_step(),
                        ["Ctrl+K"],
                        "Add what the window shows to the lesson that you are writing",
                    ),
                    Command(
                        "edit-lesson",
                        "&Edit this lesson…",
                        self.edit_playing,
                        [],
                        "Change the open lesson, or make it the start of your own",
                        why_not=no_lesson,
                    ),
                    Command(
                        "export-handout",
                        "Export a &handout…",
                        self.export_handout,
                        [],
                        "Export the open lesson as a PDF, with or without the answers",
                        why_not=no_lesson,
                    ),
                ],
            ),
        ]

    def choose_from_gallery(self) -> None:
        from gdaviz.ui.lessons.gallery import choose

        card = choose(self._host.window, self._host.store.style)
        if card and card.step is not None:
            self.play_shipped(card.name, card.step)
        elif card:
            self._host.files.open_example(card.name)

    def play_shipped(self, name: str, index: int) -> None:
        from gdaviz.files.examples import shipped_lesson

        self.player.play(shipped_lesson(name), index=index)

    def _switch_movement(self) -> None:
        self._moves = not self._moves
        set_setting(MOVEMENT_SETTING, self._moves)

    async def edit_playing(self) -> None:
        assert self.playing
        await self.editor.replace_with(self.playing.lesson, self.playing.path, self.playing.index)

    async def export_handout(self) -> None:
        from gdaviz.ui.lessons.saving import export_handout

        assert self.playing
        await export_handout(
            self._host.window, self._host.store, self.playing.lesson, self.playing.visit.deal
        )

    async def _open(self, path: Path) -> bool:
        from gdaviz.ui.lessons.saving import load

        self.player.play(await load(path), path)
        return True
