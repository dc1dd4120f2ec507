"""A lesson that is being written survives a crash."""

import shutil

from PySide6.QtTest import QTest

from gdaviz.ui.folders import drafts_folder
from gdaviz.ui.lessons.teaching import Teaching
from gdaviz.ui.safety.offer import offer_drafts
from tests.ui.hand import LEFT, pressing


def copies():
    return sorted(drafts_folder().glob("*.gdalesson"))


def test_a_draft_is_kept_offered_back_only_when_orphaned_and_dropped_when_given_up(hand, qtbot, tmp_path):
    hand.keys("Ctrl+K")
    editor = hand.window.findChild(Teaching).editor
    editor.draft.set("caption", "Half a thought")
    qtbot.waitUntil(lambda: any("Half a thought" in copy.read_text() for copy in copies()))
    with hand.answering():
        offer_drafts(hand.window)
    shutil.copy(copies()[0], tmp_path / "left")
    editor.draft.undo()
    editor.draft.undo()
    qtbot.waitUntil(lambda: not copies())

    shutil.copy(tmp_path / "left", drafts_folder() / "crashed.gdalesson")
    with hand.answering(lambda box: QTest.mouseClick(box.defaultButton(), LEFT)):
        offer_drafts(hand.window)
    assert (editor.draft.step.caption, editor.draft.is_unsaved) == ("Half a thought", True)
    with hand.answering(pressing("Discard")):
        hand.window.close()
    assert not copies()
