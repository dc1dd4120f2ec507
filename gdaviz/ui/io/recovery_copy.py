"""Recovery copies on disk.

Each is a folder. A scene's has a file for its table, or one for each block of drawn points, and an index that
holds the rest and names those files. So an edit never writes a table again, and of a million points only one
block. The index is replaced last, and whole, so the folder holds one complete version at every moment.
A lesson's folder holds just its file, whose name says if it was being written or played.
"""

from __future__ import annotations

import io
import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Annotated
from weakref import WeakKeyDictionary
from zipfile import BadZipFile

import msgspec
import numpy as np
from PySide6.QtCore import QLockFile

from gdaviz.files.formats import RECOVERY_COPY, SCENE
from gdaviz.files.json_files import Decoded, plain, readable_json
from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson, PlayedLesson
from gdaviz.files.lessons.storing import load_lesson, save_lesson
from gdaviz.files.scene import Scene, from_scene
from gdaviz.files.scene.saving import without_rows
from gdaviz.files.scene.schema import PACKED
from gdaviz.files.scene.table import DataRecord
from gdaviz.files.writing import write_atomically
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.points import Block
from gdaviz.model.data.table import DataTable
from gdaviz.model.document import Document

_DRAFT, _PLAYED = f"draft{LESSON_SUFFIX}", f"played{LESSON_SUFFIX}"


class Index(msgspec.Struct):
    format: str
    version: int
    name: bytes  # both as the system spells them, which need not be valid text
    path: bytes | None
    count: int  # of points
    blocks: list[Annotated[str, msgspec.Meta(pattern=r"^\w+\.npz$")]]
    scene: Decoded  # without its table or its points, and of any version
    table: Annotated[str, msgspec.Meta(pattern=r"^\w+\.json$")] | None = None


class RecoveryCopy:
    """It belongs to whoever holds its lock. One thread may use it at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._index = folder, folder / "index.json"
        self._lock = QLockFile(str(folder.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # only its owner's death frees it, never its age
        self._files: WeakKeyDictionary[Block | DataTable, str] = WeakKeyDictionary()

    @property
    def time(self) -> float:
        return (self._lesson_file or self._index).stat().st_mtime

    @property
    def _lesson_file(self) -> Path | None:
        return next(filter(Path.exists, (self.folder / _DRAFT, self.folder / _PLAYED)), None)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        """Delete the copy. The index goes first: without it, whatever a crash leaves is not offered."""
        with suppress(OSError):
            self._index.unlink()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def write(self, content: Document | Lesson | PlayedLesson, name: str, path: Path | None) -> int:
        """Write the copy, and return the number of bytes written. Raises InputError."""
        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not self.claim():
                raise OSError("it is read-only, or the disk is full")
            self.folder.mkdir(0o700, exist_ok=True)
            if isinstance(content, Document):
                return self._write(content, name, path)
            if isinstance(content, PlayedLesson):
                file, lesson = self.folder / _PLAYED, content.lesson
            else:
                file, lesson = self.folder / _DRAFT, content
            save_lesson(file, lesson, whole_tables=True)
            return file.stat().st_size
        except OSError as error:
            reason = (error.strerror or str(error)).lower()
            raise InputError(f"Cannot write in “{self.folder.parent}”: {reason}.") from error

    def read_lesson(self) -> Lesson | PlayedLesson | None:
        """Return the lesson, or None if the copy is a scene's."""
        if (file := self._lesson_file) is None:
            return None
        return PlayedLesson(load_lesson(file)) if file.name == _PLAYED else load_lesson(file)

    def read_index(self) -> Index:
        return RECOVERY_COPY.read(self._index, Index)

    def read_document(self, index: Index) -> Document:
        try:
            if index.table:
                rows = {"data": msgspec.json.decode((self.folder / index.table).read_bytes())}
            else:
                rows = {"points": self._read_points(index.blocks)}
        except (OSError, ValueError, KeyError, EOFError, BadZipFile, msgspec.DecodeError) as error:
            raise InputError("Some of its points are missing or damaged.") from error
        return from_scene(SCENE.convert(deepcopy(index.scene) | rows, Scene, self._index))

    def _read_points(self, files: list[str]) -> Decoded:
        parts: dict[str, list[bytes]] = {column: [] for column in PACKED}
        for file in files:
            with np.load(io.BytesIO((self.folder / file).read_bytes())) as arrays:
                for column, kind in PACKED.items():
                    parts[column].append(np.asarray(arrays[column], kind).tobytes())
        return {"encoding": "base64"} | {column: b"".join(pieces) for column, pieces in parts.items()}

    def is_whole(self) -> bool:
        return self._index.exists() or self._lesson_file is not None

    def _write(self, document: Document, name: str, path: Path | None) -> int:
        parts: Sequence[Block | DataTable] = [document.table] if document.table else document.points.blocks
        present, written = {file.name for file in self.folder.iterdir()}, 0
        for part in parts:
            if self._files.get(part) not in present:
                suffix, data = _encoded(part)
                file = self.folder / f"{os.urandom(6).hex()}{suffix}"
                written += _write_privately(file, data)
                self._files[part] = file.name
        files = [self._files[part] for part in parts]
        index = Index(
            RECOVERY_COPY.name,
            RECOVERY_COPY.version,
            os.fsencode(name),
            os.fsencode(path.absolute()) if path else None,
            len(document.points),
            [] if document.table else files,
            plain(without_rows(document)),
            files[0] if document.table else None,
        )
        written += _write_privately(self._index, [msgspec.json.encode(index)])
        for stale in present - {*files, self._index.name}:
            (self.folder / stale).unlink(missing_ok=True)
        return written


def claim_orphans(folder: Path) -> list[RecoveryCopy]:
    """Lock the copies whose windows are gone, newest first, and clear away any that is not whole."""
    _move_drafts_in(folder)
    orphans = []
    for name in {entry.stem for entry in folder.glob("*") if entry.is_dir() or entry.suffix == ".lock"}:
        copy = RecoveryCopy(folder / name)
        if not copy.claim():
            continue
        if copy.is_whole():
            orphans.append(copy)
        else:
            copy.remove()
    return sorted(orphans, key=lambda copy: copy.time, reverse=True)


def _move_drafts_in(folder: Path) -> None:
    """Migrate version 1's copies of lessons, which were single files in a folder of their own."""
    for draft in folder.with_name("drafts").glob(f"*{LESSON_SUFFIX}"):
        lock = QLockFile(f"{draft}.lock")
        lock.setStaleLockTime(0)
        if lock.tryLock(0):
            (folder / draft.stem).mkdir(0o700, parents=True, exist_ok=True)
            draft.replace(folder / draft.stem / _DRAFT)
            lock.unlock()


def _encoded(part: Block | DataTable) -> tuple[str, Iterable[bytes]]:
    """Return the suffix of a part's file, and its bytes."""
    if isinstance(part, DataTable):
        return ".json", readable_json(DataRecord.of(part))
    packed = io.BytesIO()
    np.savez(packed, **{column: getattr(part, column) for column in PACKED})
    return ".npz", [packed.getvalue()]


def _write_privately(path: Path, data: Iterable[bytes]) -> int:
    write_atomically(path, data)
    path.chmod(0o600)
    return path.stat().st_size
