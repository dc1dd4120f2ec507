"""Writing a lesson or its handout, and saying so if that fails."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson
from gdaviz.files.lessons.storing import save_lesson
from gdaviz.files.writing import write_atomically
from gdaviz.model.errors import InputError
from gdaviz.ui.dialogs import messages
from gdaviz.ui.lessons.handout import handout
from gdaviz.ui.recent import remember


def save(parent: QWidget, lesson: Lesson, path: Path) -> Path | None:
    try:
        save_lesson(path, lesson)
    except InputError as refusal:
        messages.tell(parent, f"{path.name} cannot be saved.", str(refusal))
        return None
    remember(path)
    return path


def save_as(parent: QWidget, lesson: Lesson, stem: str) -> Path | None:
    kinds = {LESSON_SUFFIX: "gdaviz lesson"}
    path = messages.path_to_save(parent, "Save the lesson", stem + LESSON_SUFFIX, kinds)
    return save(parent, lesson, path) if path else None


def export_handout(parent: QWidget, lesson: Lesson) -> Path | None:
    path = messages.path_to_save(parent, "Export a handout", f"{lesson.name}.pdf", {".pdf": "PDF document"})
    if path is None:
        return None
    try:
        write_atomically(path, handout(lesson))
    except InputError as refusal:
        messages.tell(parent, f"{path.name} cannot be exported.", str(refusal))
        return None
    return path
