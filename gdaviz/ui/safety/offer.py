"""Offers back the work that a crash or a kill left unsaved."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDate, QDateTime, QLocale, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from gdaviz.files.lessons.storing import load_lesson
from gdaviz.model.errors import InputError
from gdaviz.model.remarks import plural
from gdaviz.ui.background import Cancelled, run_with_progress
from gdaviz.ui.folders import recovery_folder
from gdaviz.ui.lessons.draft_keeper import DraftCopy, orphaned_drafts
from gdaviz.ui.lessons.teaching import Teaching
from gdaviz.ui.safety.copies import Copy, Index, claim_orphans
from gdaviz.ui.work import Work

if TYPE_CHECKING:
    from gdaviz.ui.window import Window

Role = QMessageBox.ButtonRole


def offer_recovery(window: Window) -> None:
    """Work goes into this window if it is blank, and otherwise into a new one."""
    try:
        orphans = claim_orphans(recovery_folder())
    except OSError as error:
        window.notice.tell(f"gdaviz cannot look for unsaved work in “{recovery_folder()}”: {error.strerror}.")
        return
    wanted = []
    for place, copy in enumerate(orphans, 1):
        title = "Unsaved work" + (f" ({place} of {len(orphans)})" if len(orphans) > 1 else "")
        if work := _offer(window, title, copy):
            wanted.append((work, copy))
        else:
            copy.release()
    for work, copy in wanted:
        if not (window.store.work.is_blank(window.store.document) and window.filing.take_up(work)):
            window = window.open_another()
            window.filing.take_up(work)
        window.keeper.adopt(work, copy)
        window.store.say(f"Restored “{work.name}”. It is not saved yet.")


def offer_drafts(window: Window) -> None:
    """Each lesson that is restored gets an editor, and so a window, of its own."""
    free: Window | None = window
    for copy in orphaned_drafts():
        details = f"It was last changed {_when(copy.path.stat().st_mtime)}."
        try:
            lesson = load_lesson(copy.path)
        except InputError as refusal:
            details += f" {refusal}\n\nIts file is {copy.path}."
            _ask(window, "Unsaved lesson", "An unsaved lesson cannot be restored.", details, copy, False)
            continue
        if _ask(window, "Unsaved lesson", f"Restore the lesson “{lesson.name}”?", details, copy, True):
            teaching, free = (free or window.open_another()).findChild(Teaching), None
            assert teaching
            teaching.editor.keeper.copy = copy
            teaching.editor.draft.restore(lesson)
            teaching.editor.appear()


def _offer(parent: QWidget, title: str, copy: Copy) -> Work | None:
    when = _when(copy.time)
    try:
        index = copy.read_index()
        name, path = os.fsdecode(index.name), Path(os.fsdecode(index.path)) if index.path else None
        details = f"gdaviz stopped before it was saved. It has {plural(index.count, 'point')}, "
        details += f"and was last changed {when}."
        if path and _is_newer(path, copy):
            details += f"\n\n{path.name} has been saved since then, so Save will ask for a name."
            path = None
        if _ask(parent, title, f"Restore your work on “{name}”?", details, copy, can_restore=True):
            return _restored(parent, copy, index, name, path)
    except InputError as refusal:
        details = f"It was last changed {when}. {refusal}\n\nIts files are in {copy.folder}."
        _ask(parent, title, "Some unsaved work cannot be restored.", details, copy, can_restore=False)
    return None


def _restored(parent: QWidget, copy: Copy, index: Index, name: str, path: Path | None) -> Work | None:
    try:
        document = run_with_progress(parent, f"Restoring {name}…", lambda _: copy.read_document(index))
    except Cancelled:
        return None
    work = Work(document, name, path)
    work.saved = None
    return work


def _ask(
    parent: QWidget, title: str, headline: str, details: str, copy: Copy | DraftCopy, can_restore: bool
) -> bool:
    """Whether to restore it. Only the Delete button deletes it: every other way out means later."""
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


def _is_newer(path: Path, copy: Copy) -> bool:
    with suppress(OSError):
        return path.stat().st_mtime > copy.time
    return False


def _when(seconds: float) -> str:
    moment, english = QDateTime.fromSecsSinceEpoch(int(seconds)), QLocale.c()
    day = "today" if moment.date() == QDate.currentDate() else english.toString(moment, "'on' d MMMM yyyy")
    return f"{day} at {english.toString(moment, 'HH:mm')}"
