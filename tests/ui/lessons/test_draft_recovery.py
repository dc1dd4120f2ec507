"""A lesson that is being written survives a crash."""

import shutil

from PySide6.QtTest import QTest

from gdaviz.ui.core.settings import recovery_folder
from gdaviz.ui.shell.application import restore_unsaved
from tests.ui.hand import LEFT, pressing


def copies():
    return sorted(recovery_folder().glob("*/*.gdalesson"))


def test_a_draft_is_kept_offered_back_only_when_orphaned_and_dropped_when_given_up(hand, qtbot, tmp_path):
    hand.keys("Ctrl+K")
    editor = hand.window.lessons.editor
    editor.draft.set("caption", "Half a thought")
    qtbot.waitUntil(lambda: any("Half a thought" in copy.read_text("utf-8") for copy in copies()))
    with hand.answering():
        restore_unsaved(hand.window)
    shutil.copytree(copies()[0].parent, tmp_path / "left")
    editor.draft.undo()
    editor.draft.undo()
    qtbot.waitUntil(lambda: not copies())

    shutil.copytree(tmp_path / "left", recovery_folder() / "crashed")
    with hand.answering(lambda box: QTest.mouseClick(box.defaultButton(), LEFT)):
        restore_unsaved(hand.window)
    assert (editor.draft.step.caption, editor.draft.is_unsaved) == ("Half a thought", True)
    with hand.answering(pressing("Discard")):
        hand.window.close()
    assert not copies()
