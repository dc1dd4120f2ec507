"""Reading and writing a lesson or its handout, in the background."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson
from gdaviz.files.lessons.storing import load_lesson, save_lesson
from gdaviz.files.writing import write_atomically
from gdaviz.model.basics.wording import only_if
from gdaviz.model.edits.dealing import MOST_DEALS
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.recent import remember
from gdaviz.ui.lessons.handout import handout
from gdaviz.ui.widgets import messages
from gdaviz.ui.widgets.labels import named
from gdaviz.ui.widgets.messages import run


async def load(path: Path) -> Lesson:
    return await in_background(f"Opening {path.name}", lambda _: load_lesson(path))


async def save(parent: QWidget, lesson: Lesson, path: Path | None = None, name: str = "") -> Path | None:
    """Save to the path, or ask for one. Return it if the lesson was saved."""
    suggested, kinds = (name or lesson.name) + LESSON_SUFFIX, {LESSON_SUFFIX: "gdaviz lesson"}
    if path := path or messages.path_to_save(parent, "Save the lesson", suggested, kinds):
        with messages.reporting(parent, f"{path.name} cannot be saved."):
            await in_background(f"Saving {path.name}", lambda _: save_lesson(path, lesson))
            remember(path)
            return path
    return None


async def export_handout(parent: QWidget, store: Store, lesson: Lesson, deal: int = 1) -> None:
    choices = HandoutDialog(parent, lesson, deal)
    if not run(choices):
        return
    answers, deal = choices.answers.isChecked(), choices.deal.value()
    name = lesson.name + only_if(deal > 1, f", deal {deal}") + only_if(answers, " (with answers)")
    if path := messages.path_to_save(parent, "Export a handout", f"{name}.pdf", {".pdf": "PDF document"}):
        with messages.reporting(parent, f"{path.name} cannot be exported."):
            write_atomically(path, await handout(lesson, answers, deal))
            store.show_message(f"Exported {path.name}.")


class HandoutDialog(QDialog):
    def __init__(self, parent: QWidget, lesson: Lesson, deal: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a handout")
        self.answers = named(QCheckBox("With the answers, on pages of their own"), "With the answers")
        self.deal = named(QSpinBox(minimum=1, maximum=MOST_DEALS, value=deal), "New numbers")
        self.deal.setToolTip("Each deal has other numbers. The same deal in the window has the same ones")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(self.answers)
        form.addRow("Set of numbers", self.deal)
        form.setRowVisible(self.deal, any(step.deals for step in lesson.steps))
        form.addRow(buttons)
