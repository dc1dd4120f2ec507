"""The lines of a derivation, whose terms stand for things in the picture."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gdaviz.model.document import Document

MOST_LINES = 12
CANCELLED = "cancels"
THINGS = ("boundary", "axis", "probe", "pooled")  # that a term can stand for, besides a class
_TERM = re.compile(r"\[\[([^:\[\]]{1,80}):(.+?)\]\]")
Thing = int | str  # a class's index, or one of THINGS


class Piece(NamedTuple):
    """A run of a line. `[[A: $x$]]` stands for the class A, and `[[A, cancels: $x$]]` is struck out too."""

    text: str
    tag: str = ""
    cancels: bool = False

    def thing_in(self, document: Document) -> Thing | None:
        if self.tag in document.class_names:
            return document.class_names.index(self.tag)
        return self.tag if self.tag in THINGS else None


def pieces(line: str) -> Iterator[Piece]:
    plain, *rest = _TERM.split(line)
    yield Piece(plain)
    for tag, text, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        name = tag.strip().removesuffix(CANCELLED).rstrip(", ")
        yield Piece(text, name, tag.strip().endswith(CANCELLED))
        yield Piece(after)


def lines_of(derivation: str) -> list[str]:
    return [line for line in derivation.splitlines() if line.strip()][:MOST_LINES]
