"""The small phrases that notes and messages are made of."""

from collections.abc import Sequence
from typing import TypeVar

from gdaviz.model.basics.arrays import Ints

_LONGEST_QUOTE = 50

Piece = TypeVar("Piece", bound=Sequence[object])


def plural(count: int, noun: str) -> str:
    """Write "1 row", "2 rows" or "2 classes"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}{'es' if noun.endswith('s') else 's'}"


def agreeing(count: int, one: str, several: str) -> str:
    """Choose the words that go with so many things, such as "is" or "are"."""
    return one if count == 1 else several


def joined(shown: Sequence[str], total: int) -> str:
    """Write "a, b and 3 more", for the first few of `total` things."""
    parts = list(shown)
    if total > len(shown):
        parts.append(f"{total - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def listed(names: Sequence[str], most: int = 6) -> str:
    """Write "a, b and c". A long list ends in a count, though never in "1 more"."""
    return joined(names[:most] if len(names) > most + 1 else names, len(names))


def quoted(text: str) -> str:
    """Put a user's text in quotation marks, on one short line."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * _LONGEST_QUOTE]).split())
    return f"“{text[:_LONGEST_QUOTE]}…”" if len(text) > _LONGEST_QUOTE else f"“{text}”"


def as_class(name: str) -> str:
    """Write a class's name for a sentence, in which a bare number would read as a count."""
    return f"class {name}" if name.lstrip("+-")[:1].isdecimal() else name


def quoted_list(names: Sequence[str], most: int = 8) -> str:
    return joined([quoted(name) for name in names[:most]], len(names))


def counted_rows(numbers: Ints, most: int = 5) -> str:
    """Write "2 rows (rows 3 and 7)"."""
    which = joined([str(number) for number in numbers[:most].tolist()], len(numbers))
    return f"{plural(len(numbers), 'row')} ({agreeing(len(numbers), 'row', 'rows')} {which})"


def only_if(condition: object, piece: Piece) -> Piece:
    """Return a piece of a text or of a list if the condition holds, and otherwise an empty one."""
    return piece if condition else type(piece)()
