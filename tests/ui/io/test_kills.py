import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from gdaviz.files.scene import load_scene, save_scene
from gdaviz.ui.core.settings import own_folder
from gdaviz.ui.shell.application import restore_unsaved
from tests.ui.io.copies import choosing, cloud, on_disk, same, windows


@pytest.fixture
def start():
    """Starts a child, and returns it with the first thing that it tells."""
    children, reader = [], ThreadPoolExecutor(1)

    def started(*arguments):
        command = [sys.executable, "-m", "tests.ui.io.child", *map(str, arguments)]
        child = subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3])
        children.append(child)
        return child, json.loads(reader.submit(child.stdout.readline).result(timeout=60))

    yield started
    for child in children:
        kill(child)
        child.stdout.close()


def kill(child):
    child.kill()
    child.wait()


def test_two_windows_killed_while_editing_are_offered_only_then(hand, start):
    child, _ = start("edit_in_two_windows")
    with hand.answering():
        restore_unsaved(hand.window)
    kill(child)
    with hand.answering(choosing("Restore"), choosing("Restore")):
        restore_unsaved(hand.window)
    restored = {each.store.open_document.name: each.store.document.points.values[:, 0] for each in windows()}
    assert set(restored) == {"Untitled", "Other"}
    for name, sign in (("Untitled", 1), ("Other", -1)):
        assert len(restored[name]) >= 5
        assert np.array_equal(restored[name], sign * np.arange(1, len(restored[name]) + 1))


@pytest.mark.parametrize("part", ["stop_in_a_save", "stop_in_a_copy"])
def test_a_kill_in_mid_write_leaves_the_old_file_whole_and_the_work_to_restore(hand, start, tmp_path, part):
    path = tmp_path / "mine.gdaviz"
    save_scene(path, cloud(30))
    before = path.read_bytes()
    child, told = start(part, path)
    kill(child)
    assert told == "half written" and path.read_bytes() == before
    with hand.answering(choosing("Restore", "mine.gdaviz", "31 points")):
        restore_unsaved(hand.window)
    hand.keys("Ctrl+S")
    assert load_scene(path).points.values.tolist() == [*cloud(30).points.values.tolist(), [7, 0]]


def test_the_next_start_opens_its_file_and_offers_the_work_which_survives_another_kill(start, tmp_path):
    for name, count in (("mine.gdaviz", 30), ("other.gdaviz", 4)):
        save_scene(tmp_path / name, cloud(count))
    kill(start("stop_in_a_save", tmp_path / "mine.gdaviz")[0])
    child, shown = start("report_restored", tmp_path / "other.gdaviz")
    kill(child)
    assert shown == {"mine.gdaviz": 31, "other.gdaviz": 4}
    assert list(on_disk()) == ["mine.gdaviz"]


def test_the_window_starts_saves_and_quits_with_a_document_that_cannot_be_fitted(start):
    child, notice_is_shown = start("save_what_cannot_be_fitted")
    assert notice_is_shown and child.wait(timeout=60) == 0
    assert same(load_scene(own_folder() / "rescued.gdaviz"), cloud(20))
    assert "ZeroDivisionError" in (own_folder() / "errors.log").read_text("utf-8")
