import errno
import os
import sys

import pytest

from gdaviz.files.writing import write_atomically
from gdaviz.model.basics.errors import InputError

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.txt"
    path.write_bytes(b"old")
    return path


def test_chunks_replace_the_file_and_leave_nothing_else(old):
    write_atomically(old, iter([b"a", b"b"]))
    assert old.read_bytes() == b"ab"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("failure", "raised"), [(OSError(errno.ENOSPC, ""), InputError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_failure_half_way_leaves_the_old_file_whole(old, failure, raised):
    def chunks():
        yield b"half"
        raise failure

    with pytest.raises(raised):
        write_atomically(old, chunks())
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match="folder does not exist"):
        write_atomically(tmp_path / "nowhere" / "a.txt", b"")


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(tmp_path, b"")
    assert tmp_path.is_dir()


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(InputError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


@posix
def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)


@posix
def test_a_pipe_is_written_into(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


def test_a_write_clears_what_a_killed_one_left_and_spares_one_under_way(tmp_path):
    left, other = tmp_path / ".gdaviz-0123456789ab.tmp", tmp_path / ".gdaviz-notes.tmp"
    for path in (left, other):
        path.write_bytes(b"half a scene")

    def slowly():
        yield bytes(100_000)
        write_atomically(tmp_path / "second", b"2")
        yield b"1"

    write_atomically(tmp_path / "first", slowly())
    assert sorted(path.name for path in tmp_path.iterdir()) == [other.name, "first", "second"]
    assert (tmp_path / "first").stat().st_size == 100_001
