"""Reads a column as categories: the classes of a label, or the levels of a text feature."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from gdaviz.files.tables.content.cells import NO_LABEL, SHEET_ERROR, plain_number
from gdaviz.files.tables.content.columns import MOST_SPELLINGS, spelled_out
from gdaviz.files.tables.content.table import Column
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import plural, quoted, quoted_list
from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.data.variables import number_text

_ENOUGH_ROWS = 20_000  # to see that a column is a measurement
_RARE = 0.1


class TooManyLevels(InputError):
    def __init__(self, column: Column, count: int) -> None:
        super().__init__(
            f"{quoted(column.name)} has {count:,} different values, too many for classes or categories: "
            f"gdaviz takes at most {MAX_CLASSES}.",
            "Choose other columns with --label and --features.",
        )


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]
    codes: Ints  # an index into names, or UNLABELLED
    notes: tuple[str, ...]


def find_levels(column: Column, known: tuple[str, ...] = (), literal: bool = False) -> Levels:
    """Read a column as categories, the known ones first. If `literal`, no mark or spelling is questioned."""
    if (count := len(np.unique(column.numbers[:_ENOUGH_ROWS]))) > MOST_SPELLINGS:
        raise TooManyLevels(column, max(count, len(np.unique(column.numbers))))
    codes, spellings = spelled_out(column)
    tally = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:]
    counts: Counter[str] = Counter()
    for at in np.flatnonzero(tally):
        counts[spellings[at]] += int(tally[at])
    if len(counts) > MOST_SPELLINGS:
        raise TooManyLevels(column, len(counts))
    notes = []
    gaps = [
        name
        for name in counts
        if name in column.missing
        or not (literal or column.literal or name in known or _is_name(name, counts))
    ]
    gap_rows = sum(counts.pop(name) for name in gaps)
    if gaps and (column.missing or not column.is_numeric):  # among numbers, NA can mean nothing else
        notes.append(taken_as_missing(column, gaps, gap_rows))
    meant = {name: name for name in counts} if literal and not known else _usual_spellings(counts, known)
    notes += [
        f"In {quoted(column.name)}, {quoted(name)} was read as {quoted(usual)} "
        f"({plural(counts[name], 'row')})."
        for name, usual in meant.items()
        if name != usual
    ]
    names = (*known, *sorted(set(meant.values()) - set(known), key=_order))
    if len(names) > MAX_CLASSES:
        raise TooManyLevels(column, len(names))
    if twins := _equal_numbers(names):
        notes.append(
            f"In {quoted(column.name)}, {quoted_list(twins)} are equal as numbers, but were kept apart."
        )
    index = {spelling: names.index(name) for spelling, name in meant.items()}
    lookup = np.array([*(index.get(spelling, UNLABELLED) for spelling in spellings), UNLABELLED])
    return Levels(names, lookup[codes], tuple(notes))


def taken_as_missing(column: Column, marks: list[str], rows: int) -> str:
    verb = "was" if len(marks) == 1 else "were"
    return f"In {quoted(column.name)}, {quoted_list(marks)} {verb} taken as missing ({plural(rows, 'row')})."


def _is_name(word: str, counts: Counter[str]) -> bool:
    """Say whether a word names a class, and is no mark for a missing one."""
    if word == "NA" and len(counts) > 1 and all(re.fullmatch(r"[A-Z]{2}", other) for other in counts):
        return True  # North America, beside EU and AS
    if word in (".", "*"):  # unless the classes are plotting symbols: * beside + and o
        return any(len(other) == 1 and not other.isalnum() and other not in ".*?" for other in counts) or (
            len(counts) == 2 and max(map(len, counts)) == 1
        )
    if word == "-":
        return len(counts) <= 2 or any(plain_number(other) is None for other in counts if other != word)
    return word not in NO_LABEL and not (word.startswith("#") and SHEET_ERROR.fullmatch(word))


def _usual_spellings(counts: Counter[str], known: tuple[str, ...]) -> dict[str, str]:
    """Join "Setosa" and "setosa." to "setosa", but keep AA and Aa apart, and 1.1 and 1.10."""
    alike = defaultdict(list)
    for name in dict.fromkeys([*known, *(name for name, _ in counts.most_common())]):
        number = plain_number(name)
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".") or name
        alike[key if number is None else number_text(number)].append(name)
    meant = {}
    for key, group in alike.items():
        usual = group[0]
        is_word = len(key) > 2 and all(
            name in (name.lower(), name.upper(), name.capitalize()) for name in group
        )
        for name in filter(counts.__contains__, group):
            is_rare = counts[name] <= _RARE * counts[usual]
            is_slip = usual not in counts or (plain_number(name) is None and (is_word or is_rare))
            meant[name] = usual if is_slip and name not in known else name
    return meant


def _equal_numbers(names: tuple[str, ...]) -> list[str]:
    values = [plain_number(name) for name in names]
    return [
        name
        for name, value in zip(names, values, strict=True)
        if values.count(value) > 1 and value is not None
    ]


def _order(name: str) -> tuple[bool, float, str, str]:
    number = plain_number(name)
    return number is None, number or 0, unicodedata.normalize("NFD", name).casefold(), name
