"""Recovery copies on disk.

Each is a folder. A scene's has a file for each block of points, and an index that holds the rest and names
those files, so an edit to one of a million points writes one block. The index is replaced last, and whole,
so the folder holds one complete version at every moment. A lesson's folder holds just its file.
"""

from __future__ import annotations

import io
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from weakref import WeakKeyDictionary
from zipfile import BadZipFile

import msgspec
import numpy as np
from PySide6.QtCore import QLockFile

from gdaviz.files.formats import RECOVERY_COPY
from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson
from gdaviz.files.lessons.storing import save_lesson
from gdaviz.files.scene import Scene, from_scene, to_scene
from gdaviz.files.scene.schema import PACKED, PackedPoints
from gdaviz.files.writing import write_atomically
from gdaviz.model.data.points import Block, Points
from gdaviz.model.document import Document
from gdaviz.model.errors import InputError

_LESSON = f"draft{LESSON_SUFFIX}"


class Index(msgspec.Struct):
    format: str
    version: int
    name: bytes  # both as the system spells them, which need not be valid text
    path: bytes | None
    count: int  # of points
    blocks: list[Annotated[str, msgspec.Meta(pattern=r"^\w+\.npz$")]]
    scene: Scene  # without its points


class RecoveryCopy:
    """It belongs to whoever holds its lock. One thread may use it at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._index, self.lesson_file = folder, folder / "index.json", folder / _LESSON
        self._lock = QLockFile(str(folder.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # only its owner's death frees it, never its age
        self._files: WeakKeyDictionary[Block, str] = WeakKeyDictionary()

    @property
    def time(self) -> float:
        return (self._index if self._index.exists() else self.lesson_file).stat().st_mtime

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

    def write(self, content: Document | Lesson, name: str, path: Path | None) -> int:
        """Write the copy, and return the number of bytes written. Raises InputError."""
        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not self.claim():
                raise OSError("it is read-only, or the disk is full")
            self.folder.mkdir(0o700, exist_ok=True)
            if isinstance(content, Document):
                return self._write(content, name, path)
            save_lesson(self.lesson_file, content)
            return self.lesson_file.stat().st_size
        except OSError as error:
            reason = (error.strerror or str(error)).lower()
            raise InputError(f"Cannot write in “{self.folder.parent}”: {reason}.") from error

    def read_index(self) -> Index:
        return RECOVERY_COPY.read(self._index, Index)

    def read_document(self, index: Index) -> Document:
        parts: dict[str, list[bytes]] = {column: [] for column in PACKED}
        try:
            for file in index.blocks:
                with np.load(io.BytesIO((self.folder / file).read_bytes())) as arrays:
                    for column, kind in PACKED.items():
                        parts[column].append(np.asarray(arrays[column], kind).tobytes())
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError("Some of its points are missing or damaged.") from error
        points = PackedPoints(**{column: b"".join(pieces) for column, pieces in parts.items()})
        return from_scene(msgspec.structs.replace(index.scene, points=points))

    def is_whole(self) -> bool:
        return self._index.exists() or self.lesson_file.exists()

    def _write(self, document: Document, name: str, path: Path | None) -> int:
        scene = to_scene(replace(document, points=Points(document.dimension)))
        present, written = {file.name for file in self.folder.iterdir()}, 0
        for block in document.points.blocks:
            if self._files.get(block) not in present:
                file, packed = f"{os.urandom(6).hex()}.npz", io.BytesIO()
                np.savez(packed, **{column: getattr(block, column) for column in PACKED})
                written += _write_privately(self.folder / file, packed.getvalue())
                self._files[block] = file
        files = [self._files[block] for block in document.points.blocks]
        whence = os.fsencode(path.absolute()) if path else None
        index = Index(
            RECOVERY_COPY.name,
            RECOVERY_COPY.version,
            os.fsencode(name),
            whence,
            len(document.points),
            files,
            scene,
        )
        written += _write_privately(self._index, msgspec.json.encode(index))
        for file in present - {*files, self._index.name}:
            (self.folder / file).unlink(missing_ok=True)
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
            draft.replace(folder / draft.stem / _LESSON)
            lock.unlock()


def _write_privately(path: Path, data: bytes) -> int:
    write_atomically(path, data)
    path.chmod(0o600)
    return len(data)
