"""Codes that stand for a missing value: those that the user names, and those such as -999 that stand out."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdaviz.files.tables.content.cells import NO_LABEL, clean, plain_number
from gdaviz.files.tables.content.names import word_set
from gdaviz.files.tables.content.table import NO_WORD, Column, Table
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted, quoted_list
from gdaviz.model.data.variables import name_key, number_text

NONE = "none"

_CODE = re.compile(r"-?(9{2,}(\.9+)?|9+[78]|8{3,}|7{3,})|-999\.25|-88|-77")
_NO_ANSWER = re.compile(
    r"refus|(don.?t|do not|not) (know|ask|appl|answer|stated)|no (answer|response)|missing|inapplicable"
    r"|^(dk|na|nap|iap|n/a|unknown)$|weiß nicht|keine angabe|verweigert|ne sait pas|no sabe",
    re.IGNORECASE,
)
_UNKNOWN = word_set(
    "unknown unk unclassified unlabelled unlabeled unidentified undetermined tbd unassigned ungrouped "
    "missing unbekannt inconnu desconocido"
)
_ANSWERS = {"YES", "NO", "TRUE", "FALSE", "MALE", "POS", "NEG", "LOW", "HIGH", "PASS", "FAIL"}
_SMALL_CODES = (-9, -1, 9)  # these are far more often what they seem


class Codes(NamedTuple):
    sure: list[str]
    doubtful: list[str]


def with_missing(table: Table, given: tuple[str, ...] | None) -> Table:
    """Blank the cells that hold a given code, or one that surely stands for a gap."""
    literal = NONE in (given or ())

    def marked(column: Column) -> Column:
        if column.pixel_of and not given:
            return column
        codes = [code for name, code in map(_split, given or ()) if name in ("", name_key(column.name))]
        codes = [code for code in codes if code != NONE] + ([] if literal else find_codes(column).sure)
        return mark_missing(replace(column, literal=True) if literal else column, codes)

    def blanked(reading: Table) -> Table:
        return replace(reading, columns=tuple(map(marked, reading.columns))).with_options(missing=given)

    return table.in_each_reading(blanked)


def parse_codes(text: str) -> tuple[str, ...]:
    """Split a list of codes at commas and semicolons. One that holds a comma goes in double quotes."""
    cells = next(csv.reader([" ".join(text.replace(";", ",").splitlines())], skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells if cell.strip())


def check_missing(table: Table) -> None:
    """Refuse a COLUMN=CODE whose column the table does not have."""
    known = {"", *map(name_key, table.names)}
    for given in table.options.missing or ():
        if _split(given)[0] not in known:
            raise InputError(
                f"{quoted(given)} names no column of {quoted(table.name)}. It has "
                f"{quoted_list(table.names, 20)}.",
                "Change --missing.",
            )


def mark_missing(column: Column, codes: Sequence[str]) -> Column:
    """Turn the cells that hold one of the codes into gaps, which still show what was written."""
    if not codes:
        return column
    numbers, cells, words = column.numbers.copy(), column.codes.copy(), list(column.words)
    missing = dict.fromkeys(column.missing)
    for code in map(clean, codes):
        value = plain_number(code)
        code = code if value is None else number_text(value)
        alike = [word for word in words if word.casefold() == code.casefold()]
        missing |= dict.fromkeys(alike or [code])
        if value is not None and (rows := numbers == value).any():
            if code not in words:
                words.append(code)
            numbers[rows], cells[rows] = np.nan, words.index(code)
    return replace(column, numbers=numbers, codes=cells, words=tuple(words), missing=tuple(missing))


def find_codes(column: Column) -> Codes:
    """Find numbers such as -999 and 99 that lie well outside the rest of their column."""
    found, ends = _labelled_codes(column), []
    rest = column.numbers
    if labelled := [*found.sure, *found.doubtful]:
        rest = rest[~np.isin(rest, list(map(float, labelled)))]
    for extreme in (np.fmin, np.fmax):
        for _ in range(3):  # such as 97, 98 and 99
            value = float(extreme.reduce(rest, initial=np.nan))
            is_small = value in _SMALL_CODES and (value < 0) == (extreme is np.fmin)
            if not (is_small or _CODE.fullmatch(number_text(value))):
                break
            others = rest[rest != value]
            ends.append((value, len(rest) - len(others)))
            rest = others
    if not ends or not column.is_numeric or len(rest := rest[~np.isnan(rest)]) < 4:
        return found
    for value, count in ends:
        if (is_sure := _is_code(value, count, rest)) is not None:
            (found.sure if is_sure else found.doubtful).append(number_text(value))
    return found


def _labelled_codes(column: Column) -> Codes:
    """Find the numbers that are labelled as no answer. They are sure if they also lie outside the answers."""
    codes = [code for code, label in column.value_labels if is_no_answer(label) and code in column.numbers]
    found = Codes([], [])
    answers = column.numbers[column.is_number & ~np.isin(column.numbers, codes)] if codes else ()
    for code in codes if len(answers) else ():
        is_outside = not np.min(answers) <= code <= np.max(answers)
        (found.sure if is_outside else found.doubtful).append(number_text(code))
    return found


def is_no_answer(label: str) -> bool:
    return bool(_NO_ANSWER.search(label))


def doubtful_classes(label: Column) -> list[str]:
    """Find the words of a label that could be classes, or mark the rows that have none."""
    if label.is_numeric and not label.words:
        return []
    counts = Counter(label.codes[label.codes != NO_WORD].tolist())
    words = {
        label.words[code]: count for code, count in counts.items() if label.words[code] not in label.missing
    }
    found = [word for word in words if name_key(word) in _UNKNOWN and len(words) > 2]
    rare = (word for word, count in words.items() if len(words) > 2 and count < 0.15 * len(label.codes))
    found += [word for word in rare if len(word) > 3 and is_no_answer(word) and word not in found]
    others = {word: count for word, count in words.items() if word not in NO_LABEL}
    if label.literal or not others or words.get("NA", 0) < max(3, min(others.values()) / 2):
        return found
    rows = np.flatnonzero(label.codes == label.words.index("NA"))
    is_inner_block = np.ptp(rows) < len(rows) and rows[-1] < len(label.codes) - 1
    longest = max(map(len, others))
    is_among_codes = all(word.isupper() and word not in _ANSWERS for word in others) and longest <= 4
    # Among codes of two letters, such as EU, it is a class without asking.
    is_doubtful = longest > 2 if is_among_codes else is_inner_block
    return [*found, "NA"] if is_doubtful else found


def _is_code(value: float, count: int, rest: Floats) -> bool | None:
    """Judge a number that occurs `count` times outside the rest: True if sure, False if in doubt, or None."""
    low, high = float(rest.min()), float(rest.max())
    gap, spread = max(low - value, value - high), high - low
    if value in _SMALL_CODES:
        if count < 2 or low < 0 or not spread:
            return None
        if value == 9:  # beside the answers to a questionnaire
            return False if high <= 5 and count > 2 and (rest == rest.round()).all() else None
        return False if value == -9 or (gap > 1 + spread / 20 and spread > 2) else None
    if value < 0 and (low >= 0 or gap > 3 * spread):
        return True
    if not spread or gap < 10:
        return None
    if gap > 3 * spread:
        return count > 1
    return False if count > 1 and gap > (1 if count == 2 else 0.35) * spread else None


def _split(given: str) -> tuple[str, str]:
    """Return the key of the column, or "" for every column, and the code."""
    name, _, code = given.rpartition("=")
    return (name_key(name.strip()), code.strip()) if name and code else ("", given)
