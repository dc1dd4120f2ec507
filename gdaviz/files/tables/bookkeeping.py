"""Finds the columns that measure nothing: ids, dates, splits, and codes for the classes."""

import re
from itertools import pairwise

import numpy as np

from gdaviz.files.tables.cells import is_gap
from gdaviz.files.tables.indicators import indicator_runs
from gdaviz.files.tables.names import (
    DATES,
    FOLDS,
    PREDICTIONS,
    REMARKS,
    YEARS,
    flag_rank,
    id_rank,
    label_rank,
    names_a_counter,
)
from gdaviz.files.tables.profiles import Profile
from gdaviz.files.tables.table import Column, Table
from gdaviz.model.arrays import Bools
from gdaviz.model.data.variables import name_key
from gdaviz.model.limits import MAX_CLASSES

SPLIT = "it divides the rows into parts"
_DATE = "it is a date, not a measurement"
_COUNTER = "it numbers the rows"
_DATE_OR_TIME = re.compile(r"(\d{4}|\d\d?)([-/.])\d\d?\2(\d{4}|\d\d?)([ T].*)?|\d\d?:[0-5]\d(:.*| ?[AP]M)?")
_TRAINING, _TEST = {"train", "training"}, {"test", "testing"}
# Alone, these could as well be classes.
_ALSO_HELD_OUT = {"val", "valid", "validate", "validation", "dev", "eval", "holdout", "hold-out", "held-out"}
# How programs store the years 1980 to 2035 as numbers, and the length of a day in each.
_SERIAL_DATES = (
    (29_221, 49_674, 1),  # spreadsheets
    (723_181, 743_634, 1),  # MATLAB
    (2_444_239, 2_464_693, 1),  # Julian days
    (315e6, 2_083e6, 86_400),  # Unix
    (315e9, 2_083e9, 86_400_000),
)


def find_bookkeeping(table: Table, profiles: list[Profile]) -> dict[int, str]:
    """Return the columns that measure nothing, whichever is the label, each with the reason."""
    numeric = [profile for profile in profiles if profile.column.is_numeric]
    measured = sum(not profile.is_whole or not profile.could_be_classes for profile in numeric)
    has_text = any(not p.column.is_numeric and p.could_be_classes for p in profiles)
    # How many other features there are, if one column of numbers has to be the label.
    others = max(measured, len(numeric) - (not has_text)) - 1
    reasons = {profile.position: _reason(table, profile, others) for profile in profiles}
    return {position: reason for position, reason in reasons.items() if reason}


def find_giveaways(table: Table, profiles: list[Profile], label: Profile) -> dict[int, str]:
    """Return the columns that only count or recode the label's classes, each with the reason."""
    if not 1 < label.levels <= MAX_CLASSES:
        return {}
    numeric = [profile for profile in profiles if profile.column.is_numeric]
    reasons = {}
    for profile in numeric:
        if profile.is_constant_within(label):
            is_same = profile.levels == label.levels
            reason = "it repeats the label" if is_same else "it only sorts the classes into groups"
        elif profile.counts_rows_of(label):
            reason = "it numbers the rows of each class"
        else:
            continue
        # Typed points may well lie on a line for each class, or have x = 1, 2, 3 in each.
        is_typed = _is_coordinate(table, profile, label) or (len(numeric) <= 2 and not profile.column.named)
        if len(numeric) > 1 and not is_typed:
            reasons[profile.position] = reason
    for run in indicator_runs(table.columns) if label.is_zero_one else ():
        if label.position in run:
            reasons |= dict.fromkeys(set(run) - {label.position}, "it marks another of the classes")
    return reasons


def marks_test_rows(column: Column) -> bool:
    parts = {word.lower() for word in column.words[:13] if not is_gap(word)} - _ALSO_HELD_OUT
    return len(column.words) <= 12 and bool(parts) and parts <= _TRAINING | _TEST


def held_out_rows(column: Column) -> Bools:
    return column.holds(lambda word: word.lower() in _TEST | _ALSO_HELD_OUT)


def serial_days(profile: Profile) -> float | None:
    """Return how many days a column spans, if its numbers could be dates as some program counts them."""
    low, high = profile.bounds
    for first, last, day in _SERIAL_DATES:
        # Prices and salaries are of that size too, but round; a precise measurement varies far less.
        if first <= low and high <= last and high - low > day / 24:
            return None if day == 1 and not (profile.numbers % 10).any() else (high - low) / day
    return None


def _reason(table: Table, profile: Profile, others: int) -> str:
    column = profile.column
    if label_rank(column.name) < 2 and marks_test_rows(column):
        return SPLIT
    is_corner = profile.position == 0 and bool(table.options.header) and not column.named
    if is_corner and profile.is_whole and others > 0 and not profile.could_be_classes:
        return _COUNTER
    if label_rank(column.name) or (column.is_numeric and not profile.is_whole):
        return ""
    key = name_key(column.name)
    if (key in FOLDS and profile.could_be_classes) or (profile.levels == 2 and flag_rank(column.name) == 2):
        return SPLIT
    if key in PREDICTIONS:
        return "it holds predictions"
    if key in DATES or _holds_dates(column):
        return _DATE
    rank = id_rank(column.name) if column.named else int(is_corner)
    if not column.is_numeric:
        if key in REMARKS:
            return "it holds remarks"
        return "it names the rows" if rank and profile.is_distinct and profile.filled > 3 else ""
    if key in YEARS and others >= 2 and 1800 <= profile.median <= 2200:
        return _DATE
    if others and _is_date_number(profile) and not _is_coordinate(table, profile):
        return _DATE
    return _id_reason(table, profile, rank, others)


def _id_reason(table: Table, profile: Profile, rank: int, others: int) -> str:
    """Judge a column of whole numbers as an id. `rank` is what its name says."""
    column, is_first = profile.column, profile.position == 0
    if rank == 2 or (rank == 1 and profile.is_distinct and (others >= 2 or profile.counts_rows)):
        return _COUNTER
    if rank == 1 and column.named and profile.counts_in_runs:
        return _COUNTER
    if not others or not profile.is_distinct:
        return ""
    is_before_y = column.name == "X" and ("X", "Y") in pairwise(table.names)
    if others >= 2 and names_a_counter(column.name) and not is_before_y and profile.counts_rows:
        return _COUNTER
    # A few typed points may well have x = 0, 1, 2, 3.
    if not _is_coordinate(table, profile):
        fewest_rows = 50 if others < 2 else 10 if column.named or not is_first else 6
        if table.row_count >= fewest_rows and (profile.counts_rows or _is_serial_number(profile)):
            return _COUNTER
    if is_first and not column.named and others >= 5 and profile.median >= 1e5:
        return "it looks like an id"
    return ""


def _is_serial_number(profile: Profile) -> bool:
    """Say whether whole numbers mostly rise by 1, or are too close together never to repeat by chance."""
    if profile.levels < profile.filled or profile.filled < 10:
        return False
    steps = np.diff(profile.column.numbers[:1000])
    low, high = profile.bounds
    return bool((steps == 1).mean() >= 0.7 or profile.filled**2 > 20 * (high - low + 1))


def _is_date_number(profile: Profile) -> bool:
    """Say whether whole numbers are years, or dates such as 45010 or 20240501."""
    if profile.filled < 6 or profile.levels < 2:
        return False
    (low, high), numbers = profile.bounds, profile.numbers
    if low >= 1900 and high <= 2040:
        return True
    if low >= 19000101 and high <= 20401231:
        return bool(((numbers // 100 % 100 - 1) % 100 < 12).all() and ((numbers % 100 - 1) % 100 < 31).all())
    if low >= 190001 and high <= 204012:
        return bool(((numbers % 100 - 1) % 100 < 12).all())
    days = serial_days(profile)
    if days is None and not (low >= 1500 and high <= 2100):
        return False
    steps = np.diff(profile.column.numbers[:1000])
    usual = np.median(steps)
    is_run = usual != 0 and (np.abs(steps - usual) <= 0.1 * abs(usual)).mean() >= 0.7
    return bool(is_run or (days is not None and days <= 750))


def _is_coordinate(table: Table, profile: Profile, label: Profile | None = None) -> bool:
    """Say whether a column is named like an axis, beside others: x and y, or x1, x2 and x3."""

    def family(name: str) -> str:
        return "x" if name.lower() in ("x", "y", "z") else name.lower().rstrip("0123456789")

    own = family(profile.column.name)
    if not profile.column.named or (own != "x" and (label is None or family(label.column.name) == own)):
        return False  # V1, V2, V3 for every column, the label too, say nothing
    return sum(family(name) == own for name in table.names) > 1


def _holds_dates(column: Column) -> bool:
    words = [word for word in column.words[:20] if not is_gap(word)]
    return not column.is_numeric and bool(words) and all(map(_DATE_OR_TIME.fullmatch, words))
