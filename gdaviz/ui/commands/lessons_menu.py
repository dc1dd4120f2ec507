"""The Lessons menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gdaviz.ui.commands.command import Command, Menu
from gdaviz.ui.lessons.teaching import Teaching
from gdaviz.ui.store import Store

if TYPE_CHECKING:
    from gdaviz.ui.window import Window


def menu(window: Window) -> Menu:
    teaching = Teaching(window)

    def no_lesson(_: Store) -> str | None:
        return None if teaching.playing else "No lesson is open. Choose one from the gallery."

    def at_the_start(store: Store) -> str | None:
        playing = teaching.playing
        return "This is the first step." if playing and not playing.index else no_lesson(store)

    def at_the_end(store: Store) -> str | None:
        playing = teaching.playing
        if playing and playing.is_last and not (playing.visit.is_hidden or playing.visit.withholds_answer):
            return "This is the last step."
        return no_lesson(store)

    return Menu(
        "&Lessons",
        [
            Command(
                "gallery",
                "&Gallery…",
                teaching.choose_from_gallery,
                ["Ctrl+L"],
                "Choose a lesson, real data or a standard case",
                "graduation-cap",
            ),
            None,
            Command(
                "next-step",
                "&Next step",
                lambda: teaching.player.forward(),
                ["PgDown"],
                "Reveal what is hidden, or else go to the next step",
                why_not=at_the_end,
            ),
            Command(
                "previous-step",
                "&Previous step",
                lambda: teaching.player.back(),
                ["PgUp"],
                icon="chevron-left",
                why_not=at_the_start,
            ),
            Command(
                "reset-step",
                "&Reset the step",
                lambda: teaching.player.reset(),
                ["Ctrl+R"],
                "Put this step back as it began",
                "rotate-ccw",
                why_not=no_lesson,
            ),
            Command(
                "leave-lesson",
                "&Leave the lesson",
                lambda: teaching.player.leave(),
                ["Ctrl+Shift+L"],
                "Leave the lesson, and go back to your own work",
                "x",
                why_not=no_lesson,
            ),
            None,
            Command(
                "write-lesson",
                "&Write a lesson…",
                lambda: teaching.editor.appear(),
                [],
                "Make a lesson of your own from the scenes in this window",
            ),
            Command(
                "add-step",
                "&Add the scene as a step",
                lambda: teaching.editor.add_step(),
                ["Ctrl+K"],
                "Add what the window shows to the lesson that you are writing",
            ),
            Command(
                "edit-lesson",
                "&Edit this lesson…",
                teaching.edit_playing,
                [],
                "Change the open lesson, or make it the start of your own",
                why_not=no_lesson,
            ),
            Command(
                "export-handout",
                "Export a &handout…",
                teaching.export_handout,
                [],
                "Export the open lesson as a PDF, with the answers at the end",
                why_not=no_lesson,
            ),
        ],
    )
