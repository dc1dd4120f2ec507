"""Writing a lesson or its handout, and saying so if that fails."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson
from gdaviz.files.lessons.storing import save_lesson
from gdaviz.files.writing import write_atomically
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.recent import remember
from gdaviz.ui.lessons.handout import handout
from gdaviz.ui.widgets import messages


def save(parent: QWidget, lesson: Lesson, path: Path | None = None, name: str = "") -> Path | None:
    """Save to the path, or ask for one. Return it if the lesson was saved."""
    suggested, kinds = (name or lesson.name) + LESSON_SUFFIX, {LESSON_SUFFIX: "gdaviz lesson"}
    if path := path or messages.path_to_save(parent, "Save the lesson", suggested, kinds):
        with messages.reporting(parent, f"{path.name} cannot be saved."):
            save_lesson(path, lesson)
            remember(path)
            return path
    return None


def export_handout(parent: QWidget, store: Store, lesson: Lesson) -> None:
    if path := messages.path_to_save(
        parent, "Export a handout", f"{lesson.name}.pdf", {".pdf": "PDF document"}
    ):
        with messages.reporting(parent, f"{path.name} cannot be exported."):
            write_atomically(path, handout(lesson))
            store.show_message(f"Exported {path.name}.")
