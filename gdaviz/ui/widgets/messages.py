"""Message boxes and file choosers."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from gdaviz.model.basics.errors import InputError
from gdaviz.ui.core.background import Cancelled
from gdaviz.ui.core.settings import set_setting, setting
from gdaviz.ui.widgets.theme import qt_application

Button = QMessageBox.StandardButton


def run(dialog: QDialog) -> int:
    """Delete the dialog afterwards. Deleted any sooner, it would take its answer with it."""
    answer = dialog.exec()
    dialog.deleteLater()
    if parent := dialog.parentWidget():
        parent.activateWindow()  # after a dialog within a dialog, not every window manager does
    return answer


def tell(parent: QWidget, headline: str, reason: str) -> None:
    run(_box(parent, QMessageBox.Icon.Warning, f"{headline}\n\n{reason}", Button.Ok))


@contextmanager
def reporting(parent: QWidget, headline: str) -> Iterator[None]:
    """Show an InputError in a message box, and pass over a cancelled job."""
    try:
        yield
    except InputError as refusal:
        tell(parent, headline, str(refusal))
    except Cancelled:
        return


async def may_discard(parent: QWidget, question: str, save: Callable[[], Awaitable[bool]]) -> bool:
    """Ask whether to save, and say whether the work is now either saved or given up."""
    answer = ask(parent, question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
    return answer == Button.Discard or (answer == Button.Save and await save())


def ask(parent: QWidget, question: str, buttons: Button, default: Button) -> Button:
    box = _box(parent, QMessageBox.Icon.Question, question, buttons)
    box.setDefaultButton(default)
    if discard := box.button(Button.Discard):
        discard.setText("&Don't save")
    return Button(run(box))


def choose(parent: QWidget, question: str, answers: Sequence[str]) -> int | None:
    """Return the place of the answer that is chosen, or None for Cancel. Enter takes the first."""
    box = _box(parent, QMessageBox.Icon.Question, question, Button.Cancel)
    buttons = [box.addButton(each, QMessageBox.ButtonRole.AcceptRole) for each in answers]
    box.setDefaultButton(buttons[0])
    run(box)
    return next((place for place, button in enumerate(buttons) if button is box.clickedButton()), None)


def path_to_open(parent: QWidget, title: str) -> Path | None:
    """Ask for a file to open. Course files come with any extension, so none is hidden."""
    chosen, _ = QFileDialog.getOpenFileName(parent, title, _last_folder())
    return _remembered(Path(chosen)) if chosen else None


def paths_to_open(parent: QWidget, title: str) -> list[Path]:
    """Ask for one file or several."""
    chosen, _ = QFileDialog.getOpenFileNames(parent, title, _last_folder())
    return [_remembered(Path(each)) for each in chosen]


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return _remembered(Path(chosen)) if chosen else None


def path_to_save(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """Ask for a name to save under. `kinds` are titles by suffix; a bare name gets the chosen one."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    stem = "".join(letter if letter not in '/\\:*?"<>|' else "-" for letter in name)
    chosen, kind = QFileDialog.getSaveFileName(
        parent, title, str(Path(_last_folder()) / stem), ";;".join(suffixes)
    )
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix.lower() not in map(str.lower, kinds):
        path = path.with_name(path.name + suffixes.get(kind, next(iter(kinds))))
        # The chooser asked about the name as it was typed, not this one.
        question = f"{path.name} exists already. Replace it?"
        if path.exists() and ask(parent, question, Button.Yes | Button.No, Button.No) != Button.Yes:
            return None
    return _remembered(path)


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str, buttons: Button) -> QMessageBox:
    box = QMessageBox(icon, "gdaviz", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def _last_folder() -> str:
    return setting("folder", str(Path.cwd()))


def _remembered(path: Path) -> Path:
    set_setting("folder", str(path.parent))
    return path


def show_alone(title: str, message: str) -> None:
    """Show a failure when there is no window."""
    qt_application()
    box = QMessageBox(QMessageBox.Icon.Critical, title, message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    run(box)
