import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gdaviz.files.scene import load_scene, save_scene
from gdaviz.ui.core.settings import recovery_folder
from gdaviz.ui.shell.application import restore_unsaved
from tests.ui.hand import Hand
from tests.ui.io.copies import choosing, cloud, on_disk, orphan, same, windows


def offer(hand, *answers):
    with hand.answering(*answers):
        restore_unsaved(hand.window)


def test_restored_work_has_its_name_and_path_and_is_unsaved(hand, qtbot, tmp_path):
    path = tmp_path / "week 3.gdaviz"
    save_scene(path, cloud(4))
    os.utime(path, (0, 0))
    orphan(cloud(9), path.name, path)
    offer(hand, choosing("Restore", "“week 3.gdaviz”", "9 points", " at "))
    assert same(hand.document, cloud(9)) and hand.window.isWindowModified()
    assert windows() == [hand.window] and list(on_disk()) == [path.name]
    hand.keys("Ctrl+S")
    qtbot.waitUntil(lambda: hand.window.autosaver.is_idle)
    assert same(load_scene(path), cloud(9)) and not on_disk()


def test_a_file_that_was_saved_since_is_not_overwritten(hand, tmp_path):
    path = tmp_path / "week 3.gdaviz"
    copy = orphan(cloud(9), path.name, path)
    save_scene(path, cloud(4))
    os.utime(path, (copy.time + 60, copy.time + 60))
    offer(hand, choosing("Restore", "has been saved since"))
    assert hand.store.open_document.path is None and same(hand.document, cloud(9))


def test_further_work_opens_in_further_windows(hand):
    hand.show(cloud(3))
    orphan(cloud(5), "one"), orphan(cloud(7), "two")
    offer(hand, choosing("Restore"), choosing("Restore"))
    shown = {each.store.open_document.name: len(each.store.document.points) for each in windows()}
    assert shown == {"Untitled": 3, "one": 5, "two": 7}


@pytest.mark.parametrize(
    "answer", [choosing("later"), lambda box: QTest.keyClick(box, Qt.Key.Key_Escape), lambda box: box.close()]
)
def test_only_the_delete_button_deletes(hand, answer):
    orphan(cloud(5), "one")
    offer(hand, answer)
    assert list(on_disk()) == ["one"] and not len(hand.document.points)
    offer(hand, choosing("Delete"))
    assert not any(recovery_folder().iterdir())


def test_the_work_of_a_living_window_is_not_offered(hand, qtbot):
    other = Hand(hand.window.open_another())
    other.click((1, 1))
    qtbot.waitUntil(lambda: other.window.autosaver.is_idle)
    offer(hand)
    assert list(on_disk()) == ["Untitled"]


@pytest.mark.parametrize("file", ["index.json", "*.npz"])
@pytest.mark.parametrize("damage", [lambda data: data[:200], lambda data: data[:150] + bytes(9) + data[159:]])
def test_a_damaged_copy_gets_a_message_and_stays(hand, file, damage):
    (path,) = orphan(cloud(50), "one").folder.glob(file)
    path.write_bytes(damage(path.read_bytes()))
    first = [choosing("Restore")] if file == "*.npz" else []
    offer(hand, *first, choosing("later", "cannot be restored", "damaged"))
    assert path.exists() and not len(hand.document.points)


def test_what_never_became_a_copy_is_cleared_away(hand):
    (orphan(cloud(5), "one").folder / "index.json").unlink()
    offer(hand)
    assert not any(recovery_folder().iterdir())
