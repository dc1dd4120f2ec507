"""`gdaviz.show`: the window, with its points and its model handed back as they are edited."""

from __future__ import annotations

import subprocess
import sys
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.scene import load_scene
from gdaviz.model.api.fitted import Model
from gdaviz.model.api.fitting import model_of
from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.scripting.command import Invocation, failure


class EditedPoints(NamedTuple):
    X: Floats  # (n, D)
    y: NDArray[Any]  # None where a point has no class
    is_test: Bools
    features: tuple[str, ...]


class Session:
    """An open window, or one that was closed. `points` and `model` are as it has them at that moment."""

    def __init__(self, command: Invocation) -> None:
        self._command, self._scene = command, command.folder / "edited.gdaviz"
        self._last: Document | None = None
        log = command.folder / "errors.txt"
        with log.open("wb") as errors:
            # In a session of its own, so that interrupting a notebook does not end it.
            self._process = subprocess.Popen(
                command.words("window", hand_back=self._scene),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                bufsize=0,
                start_new_session=True,
            )
        if not self._fetch():
            self._process.wait()
            raise failure(log.read_text("utf-8", "replace"))

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    @property
    def points(self) -> EditedPoints:
        document = self._document()
        points, labels = document.points, self._labels(document)
        y = np.append(labels, [None]) if points.labels.min(initial=0) < 0 else labels
        return EditedPoints(points.values, y[points.labels], points.held_out, document.features)

    @property
    def model(self) -> Model:
        document = self._document()
        return model_of(document, self._labels(document))

    def wait(self) -> Session:
        """Return once the window has been closed."""
        self._process.wait()
        with suppress(InputError):
            self._document()
        return self

    def close(self) -> None:
        self._ask(b"close\n")
        self.wait()

    def __repr__(self) -> str:
        return f"<gdaviz window, {'open' if self.is_open else 'closed'}: see .points and .model>"

    def _ask(self, request: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has been closed
            self._process.stdin.write(request)

    def _fetch(self) -> bool:
        """Have the scene written. False if the window has gone, which wrote it as it closed."""
        assert self._process.stdout
        self._ask(b"write\n")
        return any(line.strip() == b"written" for line in self._process.stdout)

    def _document(self) -> Document:
        """Read the window's document. Once it has closed, keep that in memory and no longer on the disk."""
        if self._last:
            return self._last
        is_open, document = self._fetch(), load_scene(self._scene)
        if not is_open:
            self._process.wait()
            self._last = document
            self._command.clear()
        return document

    def _labels(self, document: Document) -> NDArray[Any]:
        """Return each class's label as it was given, or its name if it was made or renamed in the window."""
        labels = [self._command.labels.get(name, name) for name in document.class_names]
        return np.array(labels, dtype=None if len(set(map(type, labels))) == 1 else object)


def show(data: Any = None, y: Any = None, *, block: bool | None = None, **options: Any) -> Session:
    """Open the window on a data frame, a file or `"example:iris"`, or on X with labels y.

    A script waits until it is closed; a notebook or a prompt goes on. `block` decides otherwise.
    """
    session = Session(Invocation(data, y, options))
    is_interactive = hasattr(sys, "ps1") or "ipykernel" in sys.modules
    return session.wait() if (not is_interactive if block is None else block) else session
