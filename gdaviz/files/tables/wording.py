"""The small phrases that notes and messages are made of."""

from collections.abc import Sequence

from gdaviz.model.arrays import Ints

_LONGEST_QUOTE = 50


def quoted(text: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * _LONGEST_QUOTE]).split())
    return f"“{text[:_LONGEST_QUOTE]}…”" if len(text) > _LONGEST_QUOTE else f"“{text}”"


def listed(names: Sequence[str], most: int = 8) -> str:
    return joined([quoted(name) for name in names[:most]], len(names))


def row_numbers(rows: Ints, most: int = 5) -> str:
    """Write rows that are counted from 0 as words that count from 1."""
    return ("row " if len(rows) == 1 else "rows ") + joined([str(row + 1) for row in rows[:most]], len(rows))


def joined(shown: list[str], total: int) -> str:
    """Write "a, b and 3 more", for the first few of `total` things."""
    parts = shown + ([f"{total - len(shown):,} more"] if total > len(shown) else [])
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
