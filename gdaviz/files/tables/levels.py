"""Reads a column as categories: the classes of a label, or the levels of a text feature."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from gdaviz.files.tables.cells import NO_LABEL, SHEET_ERROR, number_text, plain_number
from gdaviz.files.tables.table import NO_WORD, Column
from gdaviz.files.tables.wording import listed, quoted
from gdaviz.model.arrays import Ints
from gdaviz.model.data.dataset import UNLABELLED
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_CLASSES
from gdaviz.model.remarks import plural

_MOST_SPELLINGS = 8 * MAX_CLASSES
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
    """Read a column as categories, the known ones first. If `literal`, only an empty cell is a gap."""
    plain = column.is_number & (column.codes == NO_WORD)
    numbers = np.unique(column.numbers[plain])
    if len(numbers) > _MOST_SPELLINGS:
        raise TooManyLevels(column, len(numbers))
    spellings = [*column.words, *map(number_text, numbers.tolist())]
    codes = column.codes.astype(np.intp)
    codes[plain] = len(column.words) + np.searchsorted(numbers, column.numbers[plain])
    tally = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:]
    counts = Counter({spellings[at]: int(tally[at]) for at in np.flatnonzero(tally)})
    if len(counts) > _MOST_SPELLINGS:
        raise TooManyLevels(column, len(counts))
    notes = []
    if not literal and (gaps := [name for name in counts if name not in known and _is_gap(name, counts)]):
        total = sum(counts.pop(name) for name in gaps)
        notes.append(
            f"In {quoted(column.name)}, {listed(gaps)} was taken as missing ({plural(total, 'row')})."
        )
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
    index = {spelling: names.index(name) for spelling, name in meant.items()}
    lookup = np.array([*(index.get(spelling, UNLABELLED) for spelling in spellings), UNLABELLED])
    return Levels(names, lookup[codes], tuple(notes))


def _is_gap(name: str, counts: Counter[str]) -> bool:
    if name == "NA" and len(counts) > 1 and all(re.fullmatch(r"[A-Z]{2}", other) for other in counts):
        return False  # North America, beside EU and AS
    if name in (".", "-"):
        return len(counts) > 2 and all(plain_number(other) is not None for other in counts if other != name)
    return name in NO_LABEL or (name.startswith("#") and bool(SHEET_ERROR.fullmatch(name)))


def _usual_spellings(counts: Counter[str], known: tuple[str, ...]) -> dict[str, str]:
    """Join "Setosa" and "setosa." to "setosa", but keep genotypes such as AA, Aa and aa apart."""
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
            is_slip = is_word or counts[name] <= _RARE * counts[usual] or usual not in counts
            meant[name] = usual if is_slip and name not in known else name
    return meant


def _order(name: str) -> tuple[bool, float, str, str]:
    number = plain_number(name)
    return number is None, number or 0, unicodedata.normalize("NFD", name).casefold(), name
