"""`gdaviz.plot`: the figure, for a notebook or a file."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Any

from gdaviz.scripting.command import Invocation, failure


class Figure:
    """A drawn figure. `notes` are the remarks on its data and its fit."""

    def __init__(self, command: Invocation) -> None:
        self._command, path = command, command.folder / "figure.png"
        self.notes = self._draw(path)
        self._png = path.read_bytes()
        command.clear()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as .png, .svg or .pdf, or with `animate` as .gif."""
        try:
            self._draw(Path(path))
        finally:
            self._command.clear()

    def _draw(self, path: Path) -> list[str]:
        still = {} if path.suffix.lower() == ".gif" else {"animate": None}
        words = self._command.words("plot", output=path.absolute(), **still)
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
        )
        if done.returncode:
            raise failure(done.stderr)
        return [line.removeprefix("note: ") for line in done.stderr.splitlines() if line.startswith("note: ")]

    def _repr_png_(self) -> bytes:
        return self._png

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Show it at its own size, however many dots an inch it has."""
        width = int.from_bytes(self._png[16:20]) * 96 / float(self._command.options.get("dpi") or 192)
        return {"image/png": self._png}, {"image/png": {"width": round(width)}}

    def __repr__(self) -> str:
        return "\n".join(["<gdaviz figure>", *self.notes])


def plot(data: Any, y: Any = None, **options: Any) -> Figure:
    """Draw a data frame, a file or `"example:iris"`, or X with labels y. Options are `gdaviz plot`'s."""
    return Figure(Invocation(data, y, options))
