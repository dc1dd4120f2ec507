import os
import stat
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QTimer

from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.model.data.points import BLOCK_ROWS
from gdaviz.model.edits import points
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.core.settings import recovery_folder
from gdaviz.ui.io import autosave, recovery_copy
from tests.files.documents import drawn, hostile, reduced
from tests.ui.hand import naming
from tests.ui.io.copies import cloud, on_disk, same


@pytest.fixture
def kept(hand, qtbot):
    def once_idle():
        hand.settle()
        qtbot.waitUntil(lambda: hand.window.autosaver.is_idle)
        return on_disk()

    return once_idle


def adding(x):
    return lambda document: points.add(document, np.array([x, 0.0]), 0)


def test_the_first_click_is_kept_and_then_nothing_runs(hand, kept):
    assert kept() == {} and not recovery_folder().exists()
    hand.click((1, 2))
    assert same(kept()["Untitled"], hand.document)
    assert not any(timer.isActive() for timer in hand.window.autosaver.findChildren(QTimer))


@pytest.mark.parametrize("build", [drawn, hostile, reduced])
def test_a_copy_holds_the_whole_document(hand, kept, build):
    work = OpenDocument(build(), "caf\udce9.csv" if sys.platform == "linux" else "café.csv")
    work.saved = None
    hand.store.switch(work)
    assert same(kept()[work.name], work.document)


def test_a_long_run_of_edits_does_not_put_the_copy_off(hand, qtbot, monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 200)

    def edit_and_look():
        hand.store.apply("Add", adding(1))
        return any(recovery_folder().glob("*/index.json"))

    qtbot.waitUntil(edit_and_look, timeout=30_000)
    assert len(hand.document.points) > 1


def test_a_preview_is_never_kept_but_what_came_before_it_is(hand, kept):
    hand.store.apply("Add", adding(1))
    before = hand.document
    hand.store.begin("Drag").preview(adding(2))
    assert same(kept()["Untitled"], before)


def test_the_copy_goes_when_saved_or_undone_to_what_was_saved(hand, kept, tmp_path):
    hand.click((1, 2))
    assert kept()
    with hand.answering(naming(tmp_path / "mine.gdaviz")):
        hand.keys("Ctrl+S")
    assert not kept()
    hand.click((3, 1))
    assert list(kept()) == ["mine.gdaviz"]
    hand.keys("Ctrl+Z")
    assert not kept() and not any(recovery_folder().iterdir())


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+Q"])
def test_the_copy_goes_only_when_the_work_is_given_up(hand, when_asked, kept, keys):
    hand.click((1, 2))
    when_asked("Cancel")
    hand.keys(keys)
    assert kept()
    when_asked("Discard")
    hand.keys(keys)
    assert not kept() and not any(recovery_folder().iterdir())


def test_work_that_is_set_aside_stays_kept_even_past_closing(hand, when_asked, kept):
    hand.store.apply("Add", adding(1))
    aside = hand.store.open_document
    hand.store.switch(OpenDocument(cloud(10), "lesson"))
    hand.click((3, 3))
    assert set(kept()) == {"Untitled", "lesson"}
    when_asked("Discard")
    hand.window.close()
    (left,) = recovery_copy.claim_orphans(recovery_folder())
    assert same(left.read_document(left.read_index()), aside.document)


def test_a_lesson_leaves_the_users_copy_alone_and_takes_its_own_away(hand, kept, when_asked):
    hand.click((1, 2))
    player = hand.window.lessons.player
    player.play(shipped_lesson(lesson_names()[0]))
    hand.store.apply("Add", adding(1))
    assert list(kept()) == ["Untitled"] and any(recovery_folder().glob("*/played.gdalesson"))
    when_asked("Discard")
    hand.keys("Ctrl+Shift+L")
    assert list(kept()) == ["Untitled"] and not any(recovery_folder().glob("*/played.gdalesson"))


def test_one_edit_to_large_data_writes_one_block_off_the_gui_thread(hand, kept, monkeypatch):
    hand.show(cloud(8 * BLOCK_ROWS))
    hand.store.apply("Add", adding(1))
    kept()
    writes, write = [], recovery_copy.write_atomically

    def watched(path, data):
        writes.append((threading.current_thread() is threading.main_thread(), len(data)))
        write(path, data)

    monkeypatch.setattr(recovery_copy, "write_atomically", watched)
    hand.store.apply("Move", lambda document: points.shift(document, np.array([5]), np.ones(2)))
    assert same(kept()["Untitled"], hand.document)
    assert [on_gui_thread for on_gui_thread, _ in writes] == [False, False]
    assert sum(size for _, size in writes) < 25 * BLOCK_ROWS
    assert len(list(recovery_folder().glob("*/*.npz"))) == 9
    hand.wheel((0, 0), 2)
    assert kept() and len(writes) == 2


@pytest.mark.skipif(os.name != "posix", reason="no permission bits")
def test_only_the_user_can_read_it(hand, kept):
    hand.click((1, 2))
    kept()
    for path in [recovery_folder(), *recovery_folder().glob("*/"), *recovery_folder().glob("*/*")]:
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_an_unwritable_folder_is_mentioned_once_and_tried_again(hand, kept):
    recovery_folder().write_text("in the way")
    hand.click((1, 2))
    notice = hand.window.notice
    assert not kept() and notice.isVisible() and "cannot keep a recovery copy" in notice.label.text()
    hand.push("Close the notice")
    hand.click((2, 2))
    assert not kept() and not notice.isVisible()
    recovery_folder().unlink()
    hand.click((3, 2))
    assert len(kept()["Untitled"].points) == 3
