"""Offers back the work that a crash or a kill left unsaved."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QDate, QDateTime, QLocale, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from gdaviz.files.lessons.lesson import Lesson, PlayedLesson
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural
from gdaviz.ui.core.background import Cancelled
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.core.settings import recovery_folder
from gdaviz.ui.io.recovery_copy import Index, RecoveryCopy, claim_orphans

Role = QMessageBox.ButtonRole
Restored = OpenDocument | Lesson | PlayedLesson


async def offer_recovery(parent: QWidget) -> list[tuple[Restored, RecoveryCopy]]:
    """Ask about each copy whose window is gone, and return those that are wanted. Raises OSError."""
    orphans, wanted = claim_orphans(recovery_folder()), []
    for place, copy in enumerate(orphans, 1):
        title = "Unsaved work" + (f" ({place} of {len(orphans)})" if len(orphans) > 1 else "")
        if restored := await _offer(parent, title, copy):
            wanted.append((restored, copy))
        else:
            copy.release()
    return wanted


async def _offer(parent: QWidget, title: str, copy: RecoveryCopy) -> Restored | None:
    when = _when(copy.time)
    try:
        if lesson := copy.read_lesson():
            if isinstance(lesson, PlayedLesson):
                question = f"Restore your work and answers in the lesson “{lesson.lesson.name}”?"
            else:
                question = f"Restore the lesson “{lesson.name}”, which you were writing?"
            return (
                lesson if _ask(parent, title, question, f"It was last changed {when}.", copy, True) else None
            )
        index = copy.read_index()
        name, path = os.fsdecode(index.name), Path(os.fsdecode(index.path)) if index.path else None
        details = f"gdaviz stopped before it was saved. It has {plural(index.count, 'point')}, "
        details += f"and was last changed {when}."
        if path and _is_newer(path, copy):
            details += f"\n\n{path.name} has been saved since then, so Save will ask for a name."
            path = None
        if _ask(parent, title, f"Restore your work on “{name}”?", details, copy, can_restore=True):
            return await _restored(copy, index, name, path)
    except InputError as refusal:
        details = f"It was last changed {when}. {refusal}\n\nIts files are in {copy.folder}."
        _ask(parent, title, "Some unsaved work cannot be restored.", details, copy, can_restore=False)
    return None


async def _restored(copy: RecoveryCopy, index: Index, name: str, path: Path | None) -> OpenDocument | None:
    try:
        document = await in_background(f"Restoring {name}", lambda _: copy.read_document(index))
        work = await OpenDocument.fitted(document, name, path)
    except Cancelled:
        return None
    work.saved = None
    return work


def _ask(
    parent: QWidget,
    title: str,
    headline: str,
    details: str,
    copy: RecoveryCopy,
    can_restore: bool,
) -> bool:
    """Ask whether to restore a copy. Only the Delete button deletes it: every other way out means later."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, f"{headline}\n\n{details}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    restore = box.addButton("&Restore", Role.AcceptRole) if can_restore else None
    later = box.addButton("Ask me &later", Role.RejectRole)
    delete = box.addButton("Delete it", Role.ResetRole)  # which sets it apart, out of reach of a slip
    box.setDefaultButton(restore or later)
    box.setEscapeButton(later)
    box.exec()
    chosen = box.clickedButton()
    box.deleteLater()
    if chosen is delete:
        copy.remove()
    return can_restore and chosen is restore


def _is_newer(path: Path, copy: RecoveryCopy) -> bool:
    with suppress(OSError):
        return path.stat().st_mtime > copy.time
    return False


def _when(seconds: float) -> str:
    moment, english = QDateTime.fromSecsSinceEpoch(int(seconds)), QLocale.c()
    day = "today" if moment.date() == QDate.currentDate() else english.toString(moment, "'on' d MMMM yyyy")
    return f"{day} at {english.toString(moment, 'HH:mm')}"
