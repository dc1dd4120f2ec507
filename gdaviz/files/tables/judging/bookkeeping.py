"""Finds the columns that may measure nothing: ids, dates, splits, predictions and codes for the classes.

Each kind has a rule for the column's name and one for its values. If both speak, the column is left out.
If only one does, the user is asked.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gdaviz.files.tables.content import names
from gdaviz.files.tables.content.cells import is_gap
from gdaviz.files.tables.content.table import Column
from gdaviz.files.tables.judging.profiles import FEW_CODES, Profile
from gdaviz.model.basics.arrays import Bools
from gdaviz.model.data.variables import name_key

SPLIT = "it divides the rows into parts"
_COUNTER = "it numbers the rows"
_ENOUGH = 10  # rows, for a pattern in the values to be more than chance
_DATE_OR_TIME = re.compile(r"(\d{4}|\d\d?)([-/.])\d\d?\2(\d{4}|\d\d?)([ T].*)?|\d\d?:[0-5]\d(:.*| ?[AP]M)?")
_TRAINING, _TEST = {"train", "training"}, {"test", "testing"}
# Alone, these could as well be classes.
_ALSO_HELD_OUT = {"val", "valid", "validate", "validation", "dev", "eval", "holdout", "hold-out", "held-out"}
# How programs store recent dates as numbers, and the most that ten years would span.
_DATE_NUMBERS = (
    (1_500, 2_040, 140),  # years
    (29_221, 49_674, 3_700),  # spreadsheets
    (190_001, 204_012, 1_100),  # 202405
    (723_181, 743_634, 3_700),  # MATLAB
    (2_444_239, 2_464_693, 3_700),  # Julian days
    (19_000_101, 20_401_231, 1_400_000),  # 20240501
    (315e6, 2_083e6, 320e6),  # Unix
    (315e9, 2_083e9, 320e9),
)


class Sign(IntEnum):
    """What a column's values say of it."""

    UNLIKELY = -1  # they speak against its name
    NONE = 0
    FITTING = 1  # nothing by themselves, but they bear its name out
    POSSIBLE = 2  # enough to ask, though it is likelier to be a measurement
    LIKELY = 3


class Kind(NamedTuple):
    reason: str  # why it is left out
    doubt: str  # what it could be
    # Each takes the column, and the label if there is one.
    is_named: Callable[[Profile, Profile | None], bool]
    sign: Callable[[Profile, Profile | None], Sign]


class Verdict(NamedTuple):
    reason: str
    doubt: str = ""  # if it is not sure
    is_likely: bool = True


def judge(profile: Profile, label: Profile | None, others: int) -> Verdict | None:
    """Say why a column is, or may be, no measurement. `others` is how many more features there could be."""
    column = profile.column
    if not column.is_numeric:
        return _judge_text(profile)
    has_enough_rows = profile.filled >= (6 if others > 1 else 50)
    if profile.counts_rows and not profile.is_coordinate and others and has_enough_rows:
        return Verdict(_COUNTER)
    doubts = []
    for kind in _KINDS:
        is_named, sign = kind.is_named(profile, label), kind.sign(profile, label)
        if is_named and sign > Sign.NONE:
            return Verdict(kind.reason)
        if is_named or (sign > Sign.FITTING and profile.filled >= _ENOUGH and not profile.is_coordinate):
            doubts.append(
                Verdict(kind.reason, kind.doubt, sign == Sign.LIKELY or (is_named and sign == Sign.NONE))
            )
    return max(doubts, key=lambda each: each.is_likely, default=None) if others else None


def _judge_text(profile: Profile) -> Verdict | None:
    """Text is no feature by default, so it is judged only to keep it from passing for the label."""
    column, key = profile.column, name_key(profile.column.name)
    words = [word for word in column.words[:20] if not is_gap(word)]
    if (names.label_rank(column.name) < 2 and marks_test_rows(column)) or key in names.FOLDS:
        return Verdict(SPLIT)
    if key in names.DATES or (words and all(map(_DATE_OR_TIME.fullmatch, words))):
        return Verdict("it is a date")
    if key in names.REMARKS:
        return Verdict("it holds remarks")
    if names.names_predictions(column.name, ""):
        return Verdict("it holds predictions")
    if names.id_rank(column.name) and profile.is_distinct and profile.filled > 3:
        return Verdict("it names the rows")
    return None


def _is_named_id(profile: Profile, label: Profile | None) -> bool:
    column = profile.column
    if not profile.is_whole or names.label_rank(column.name):
        return False
    if not column.named:
        is_counted = profile.counts_rows or (label is not None and profile.counts_rows_of(label))
        return profile.is_corner and (is_counted or not profile.could_be_classes)
    rank = names.id_rank(column.name)
    return rank == 2 or (rank == 1 and (profile.levels > FEW_CODES or profile.is_distinct))


def _id_sign(profile: Profile, label: Profile | None) -> Sign:
    if not profile.is_whole:
        return Sign.NONE
    low, high = profile.bounds
    is_distinct, steps = profile.levels == profile.filled, np.diff(profile.column.numbers[:1000])
    is_large_and_first = profile.position == 0 and not profile.column.named and low >= 1000 and high >= 1e5
    if (is_distinct and (steps == 1).sum() >= 0.7 * len(steps)) or (
        is_large_and_first and profile.is_distinct
    ):
        return Sign.POSSIBLE if name_key(profile.column.name) in names.STEPPED else Sign.LIKELY
    if profile.repeats_in_step or (label and profile.counts_rows_of(label)):
        return Sign.LIKELY
    if is_distinct and profile.filled**2 > 20 * (high - low + 1):  # too close never to repeat by chance
        return Sign.POSSIBLE
    if profile.is_distinct or profile.is_grouped or "id" in names.name_parts(profile.column.name):
        return Sign.FITTING
    return Sign.UNLIKELY if names.id_rank(profile.column.name) and not profile.repeats_evenly else Sign.NONE


def _is_named_date(profile: Profile, _: Profile | None) -> bool:
    key = name_key(profile.column.name)
    return key in names.DATES or (key in names.YEARS and profile.is_whole and profile.bounds[0] >= 1500)


def _date_sign(profile: Profile, _: Profile | None) -> Sign:
    (low, high), steps = profile.bounds, np.diff(profile.numbers)
    is_even = len(steps) > 1 and bool(np.ptp(steps) <= abs(steps[0]) / 10)
    spans = [most for first, last, most in _DATE_NUMBERS if first <= low < high <= last]
    if not spans or not (profile.is_whole or (low > 29_000 and high - low > spans[0] / 1e4)):
        return Sign.FITTING if profile.is_whole else Sign.NONE
    if is_even or (high - low <= spans[0] and (low > 1e7 or (steps >= 0).mean() > 0.8)):
        return Sign.LIKELY
    is_round = not (profile.numbers % 10).any()  # as prices and salaries are
    return Sign.POSSIBLE if high - low <= spans[0] and low >= 1_900 and not is_round else Sign.FITTING


def _is_named_split(profile: Profile, _: Profile | None) -> bool:
    name = profile.column.name
    if name_key(name) in names.FOLDS:
        return profile.could_be_classes
    return profile.is_zero_one and names.flag_rank(name) > 0


def _split_sign(profile: Profile, _: Profile | None) -> Sign:
    """The values are a few codes, as a feature's may be. So only a name that is sure gets their support."""
    name = profile.column.name
    return Sign.FITTING if name_key(name) in names.FOLDS or names.flag_rank(name) == 2 else Sign.NONE


def _is_named_prediction(profile: Profile, label: Profile | None) -> bool:
    name = f"{profile.column.name} {profile.column.description}"
    return names.names_predictions(name, label.column.name if label else "")


def _is_named_probability(profile: Profile, _: Profile | None) -> bool:
    return names.names_probabilities(profile.column.name) and _prediction_sign(profile, None) > Sign.NONE


def _prediction_sign(profile: Profile, label: Profile | None) -> Sign:
    is_probability = profile.bounds[0] >= 0 and profile.bounds[1] <= 1
    has_classes = label is not None and profile.is_whole and profile.levels <= label.levels
    return Sign.FITTING if is_probability or has_classes else Sign.NONE


def _is_named_code(profile: Profile, label: Profile | None) -> bool:
    if label is None or not profile.is_constant_within(label):
        return False
    name = profile.column.name
    return names.label_rank(name) > 1 or name_key(label.column.name) in names.name_parts(name)


def _code_sign(profile: Profile, label: Profile | None) -> Sign:
    return Sign.LIKELY if label and profile.is_constant_within(label) else Sign.NONE


def _is_named_frequency(profile: Profile, _: Profile | None) -> bool:
    return profile.could_be_frequencies


def _frequency_sign(profile: Profile, label: Profile | None) -> Sign:
    """Some rows of a table of frequencies are nearly always rare."""
    return Sign.UNLIKELY if profile.bounds[0] > 5 else Sign.NONE


def _no_sign(profile: Profile, label: Profile | None) -> Sign:
    """A measurement could have just the same values, so such a column is always asked about."""
    return Sign.NONE


_KINDS = (
    Kind("it is a date", "could be dates", _is_named_date, _date_sign),
    Kind(
        "it numbers the rows or the subjects", "could number the rows or the subjects", _is_named_id, _id_sign
    ),
    Kind(SPLIT, "could be a flag that picks out some rows", _is_named_split, _split_sign),
    Kind("it holds predictions", "could be a model's saved results", _is_named_prediction, _prediction_sign),
    Kind("it holds predictions", "could be a model's saved probabilities", _is_named_probability, _no_sign),
    Kind("it is a code for the classes", "has one value in each class", _is_named_code, _code_sign),
    Kind(
        "it counts how often each row occurs",
        "could count how often each row occurs (the layout “counts” repeats each row so often)",
        _is_named_frequency,
        _frequency_sign,
    ),
)


def marks_test_rows(column: Column) -> bool:
    parts = {word.lower() for word in column.words[:13] if not is_gap(word)} - _ALSO_HELD_OUT
    return len(column.words) <= 12 and bool(parts) and parts <= _TRAINING | _TEST


def held_out_rows(column: Column) -> Bools:
    return column.holds(lambda word: word.lower() in _TEST | _ALSO_HELD_OUT)
