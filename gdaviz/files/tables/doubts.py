"""Checks the chosen columns for signs that they are not what they seem, and words the question."""

import re
from collections import Counter

import numpy as np

from gdaviz.files.tables.bookkeeping import serial_days
from gdaviz.files.tables.missing import find_codes
from gdaviz.files.tables.names import flag_rank
from gdaviz.files.tables.profiles import Profile
from gdaviz.files.tables.table import Ambiguity
from gdaviz.model.wording import joined, plural, quoted

_ABOUT_FEATURES = "Say which columns to fit with --features.", "If it is no feature, leave it out below."
_NO_CODES = {"YES", "NO", "TRUE", "FALSE", "MALE", "POS", "NEG", "LOW", "HIGH", "PASS", "FAIL"}


def doubt_about_label(label: Profile, features: list[Profile]) -> Ambiguity | None:
    """Question a guessed label that leaves about one row in each class."""
    column = label.column
    if column.is_numeric and not label.is_whole and label.levels > max(3, label.filled / 2):
        return Ambiguity(
            f"{quoted(column.name)} is named like the label, but holds measurements.",
            "Name the column of classes with --label, or say where they are with --layout.",
        )
    is_one_each = label.levels == label.filled > 1 and len(features) >= max(5, label.filled + 1)
    if label.position > 0 or not is_one_each:
        return None
    return Ambiguity(
        f"With {quoted(label.column.name)} as the label, each class has one row of {len(features):,} "
        "numbers. Perhaps the table has one point in each column.",
        "If so, give --layout columns. If not, name the label with --label.",
        "If so, choose that layout.",
    )


def doubt_about_features(label: Profile, features: list[Profile]) -> Ambiguity | None:
    """Question a guessed feature that may be a flag or a date."""
    measurements = [profile for profile in features if profile.is_measurement]
    flags = [profile for profile in features if profile.is_zero_one and profile.column.named]
    if len(flags) == 1 and len(measurements) == len(features) - 1 > 0:
        flag = flags[0]
        is_last = flag is features[-1]
        is_appended = is_last and measurements[-1].position < label.position < flag.position
        is_unrelated = (
            is_last and label.position < flag.position and not label.is_clear(label.separation(flags))
        )
        if is_appended or is_unrelated or flag_rank(flag.column.name):
            return Ambiguity(
                f"{quoted(flag.column.name)} holds only 0 and 1. It could be a feature, or a flag that "
                "picks out some rows.",
                *_ABOUT_FEATURES,
            )
    for profile in features if len(features) > 1 else ():
        if profile.filled >= 6 and (days := serial_days(profile)) is not None and days <= 3700:
            return Ambiguity(
                f"{quoted(profile.column.name)} could be a measurement, or dates that are stored as "
                f"numbers, such as {profile.column.cell(int(profile.column.is_number.argmax()))}.",
                *_ABOUT_FEATURES,
            )
    return None


def doubt_about_gaps(label: Profile, features: list[Profile]) -> Ambiguity | None:
    """Question a number that may be a code for a gap, and an NA that may be a class."""
    found = [(p.column, code) for p in (label, *features) for code in find_codes(p.column).doubtful]
    if found:
        column, code = found[0]
        rows = plural(int(np.count_nonzero(column.numbers == float(code))), "row")
        others = [f"{code} in {quoted(column.name)}" for column, code in found[1:]]
        codes = ",".join(f"{column.name}={code}" for column, code in found[:8])
        return Ambiguity(
            f"In {quoted(column.name)}, {code} lies well outside the other values ({rows}). It could be a "
            "true value, or a code for a missing one."
            + f" So could {joined(others[:7], len(others))}."
            * bool(others),
            f'Give --missing "{codes}" to leave such rows out, or --missing NA to keep them.',
            f"If it is a code, type {codes} under “Also missing”.",
        )
    if _could_be_a_class(label):
        return Ambiguity(
            f"In {quoted(label.column.name)}, “NA” could be a class, or mark the rows that have none.",
            "Give --missing none if it is a class, or --missing NA if it is not.",
            "If it is a class, type none under “Also missing”.",
        )
    return None


def _could_be_a_class(label: Profile) -> bool:
    """Say whether NA has about a class's share of the rows, and looks or lies like the classes."""
    sample = label.sample
    if "NA" not in sample.words or sample.literal or sample.is_numeric:
        return False
    counts = Counter(sample.codes[label.groups >= 0].tolist())
    rows = np.flatnonzero(sample.codes == sample.words.index("NA"))
    names = [sample.words[code] for code in counts if code >= 0]
    if not names or len(rows) < max(3, min(counts.values()) / 2):
        return False
    if all(re.fullmatch(r"[A-Z]{2}", name) for name in names):
        return False  # it is read as a class
    if all(re.fullmatch(r"[A-Z]{1,4}", name) and name not in _NO_CODES for name in names):
        return max(map(len, names)) > 1
    # Rows that are to be classified are put at the end.
    return bool(label.is_grouped and np.ptp(rows) < len(rows) and rows[-1] < len(sample.codes) - 1)
