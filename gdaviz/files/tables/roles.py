"""Decides which column is the label, which are features, and why the rest are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gdaviz.files.tables.bookkeeping import SPLIT, find_bookkeeping, find_giveaways, marks_test_rows
from gdaviz.files.tables.cells import clean, is_number
from gdaviz.files.tables.doubts import doubt_about_features, doubt_about_gaps, doubt_about_label
from gdaviz.files.tables.labelling import Evidence, evidence_for, label_candidates
from gdaviz.files.tables.missing import check_missing
from gdaviz.files.tables.names import label_rank
from gdaviz.files.tables.profiles import Profile, profiles_of
from gdaviz.files.tables.table import Table
from gdaviz.model.data.variables import find_name
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_CLASSES
from gdaviz.model.wording import quoted, quoted_list

_FEW_VALUES = 7


@dataclass(frozen=True)
class Roles:
    label: int | None
    features: tuple[int, ...]
    notes: tuple[str, ...] = ()
    reasons: Mapping[int, str] = field(default_factory=dict)  # why each other column was left out


class AmbiguousLabel(InputError):
    """The user has to choose, or to confirm how the table was read. `guess` is where to start from."""

    def __init__(self, message: str, option: str, guess: Roles, advice: str = "") -> None:
        super().__init__(message, option)
        self.guess = guess
        self.in_window = f"{message} {advice}".rstrip()


def choose_roles(
    table: Table, label: str | None = None, features: Sequence[str] | None = None, labelled: bool = True
) -> Roles:
    """Choose the label and the features, by name or by position from 1. What is not given is guessed."""
    check_missing(table)
    chosen = (
        None if features is None else tuple(dict.fromkeys(_find(table, f, "--features") for f in features))
    )
    profiles = profiles_of(table)
    unused, is_exported = _unused(table, profiles), exported_label(table) is not None
    if not labelled:  # the label is yet to be derived
        candidates = []
    elif label is None:
        candidates = _candidates(table, profiles, unused, set(chosen or ()))
    else:
        candidates = [profiles[_find(table, label, "--label")]]
    position = candidates[0].position if candidates else None
    is_guess = label is None and not is_exported and position != table.label
    notes, reasons = [], dict[int, str]()
    if position is not None and is_guess and len(candidates) == 1:
        name = table.columns[position].name
        if not label_rank(name) and any(at not in unused for at in range(position + 1, len(profiles))):
            notes.append(f"Took {quoted(name)} as the label.")
    if chosen is None:
        others = [p for p in profiles if p.position != position]
        if candidates and not is_exported:
            unused |= find_giveaways(table, [p for p in others if p.position not in unused], candidates[0])
        chosen, reasons = _default_features(others, unused)
        notes += _note_on_codes([profiles[at] for at in chosen])
    elif position in chosen:
        raise InputError(
            f"{quoted(table.columns[position].name)} cannot be both the label and a feature.",
            "Leave it out of --features.",
        )
    roles = Roles(position, chosen, tuple(notes), reasons)
    if table.ambiguity:
        raise AmbiguousLabel(table.ambiguity.message, table.ambiguity.option, roles, table.ambiguity.advice)
    if not labelled:
        gaps = (
            table.options.missing is None
            and chosen
            and doubt_about_gaps(profiles[chosen[0]], [profiles[at] for at in chosen[1:]])
        )
        if gaps:
            raise AmbiguousLabel(gaps.message, gaps.option, roles, gaps.advice)
        return roles
    if len(candidates) != 1 or (label is None and candidates[0].levels > MAX_CLASSES):
        raise _question(table, candidates, roles)
    used = candidates[0], [profiles[at] for at in chosen]
    doubt = not is_exported and (
        (is_guess and doubt_about_label(*used))
        or (features is None and doubt_about_features(*used))
        or (table.options.missing is None and doubt_about_gaps(*used))
    )
    if doubt:
        raise AmbiguousLabel(doubt.message, doubt.option, roles, doubt.advice)
    return roles


def likeliest_label(table: Table) -> tuple[Evidence, Profile | None]:
    """Find the column that looks most like a label, and say how much it does."""
    profiles = profiles_of(table)
    unused = _unused(table, profiles)
    candidates = _candidates(table, profiles, unused, set())
    if candidates and candidates[0].position == table.label and candidates[0].levels > 1:
        return Evidence.NAMED, candidates[0]
    usable = [profile for profile in profiles if profile.position not in unused]
    rated = [(evidence_for(candidate, usable), candidate) for candidate in candidates]
    return max(rated, key=lambda pair: pair[0], default=(Evidence.NONE, None))


def _unused(table: Table, profiles: list[Profile]) -> dict[int, str]:
    """Return the columns that are neither the label nor features, each with the reason."""
    if (exported := exported_label(table)) is None:
        aside = dict.fromkeys(table.set_aside, "the file says it is no feature")
        return find_bookkeeping(table, profiles) | aside
    unused = dict.fromkeys([0, *range(exported + 1, len(profiles))], "gdaviz added it when exporting")
    return unused | ({exported + 1: SPLIT} if marks_test_rows(table.columns[exported + 1]) else {})


def _candidates(
    table: Table, profiles: list[Profile], unused: dict[int, str], features: set[int]
) -> list[Profile]:
    declared = table.label if (exported := exported_label(table)) is None else exported
    if declared is not None and declared not in features:
        return [profiles[at] for at in (declared, table.rival) if at is not None and at not in features]
    return label_candidates([profile for profile in profiles if profile.position not in unused], features)


def exported_label(table: Table) -> int | None:
    """Return where the label is, if this is gdaviz's own: row, features, label, [set,] predicted, p(NAME)…"""
    names = table.names
    if (
        len(names) > 4
        and names[-2].startswith(("p(", "fitted("))
        and not names[-1].startswith(("p(", "fitted("))
    ):
        names.pop()  # the rows' ids
    while names and names[-1].startswith(("p(", "fitted(")):
        names.pop()
    if len(names) < 4 or names[0] != "row" or names[-1] not in ("predicted", "predicted (2)"):
        return None
    before = table.columns[len(names) - 2]
    has_set = before.name in ("set", "set (2)") and marks_test_rows(before)
    return len(names) - (3 if has_set else 2)


def find_by_name(table: Table, name: str) -> int | None:
    """Find a column. Case and punctuation count only where they tell two columns apart."""
    names = table.names
    found = name if name in names else find_name(clean(name), names)
    return None if found is None else names.index(found)


def find_column(table: Table, given: str) -> int | None:
    """Find a column by its name, or by its position from 1."""
    given = given.strip()
    is_position = given not in table.names and given.isdecimal() and len(given) < 9
    return (
        int(given) - 1
        if is_position and 1 <= int(given) <= len(table.columns)
        else find_by_name(table, given)
    )


def _find(table: Table, given: str, flag: str) -> int:
    if (position := find_column(table, given)) is not None:
        return position
    raise InputError(
        f"{quoted(table.name)} has no column {quoted(given)}. It has {quoted_list(table.names, 20)}."
        + _other_sheets(table),
        f"Give {flag} names, or positions from 1 to {len(table.columns)}.",
    )


def _default_features(
    profiles: list[Profile], unused: dict[int, str]
) -> tuple[tuple[int, ...], dict[int, str]]:
    """Return the features, and why each other column is none."""
    counts = {p.position: np.count_nonzero(p.column.is_number) for p in profiles if p.position not in unused}
    fullest = max(counts.values(), default=0)
    features, reasons = [], {}
    for profile in profiles:
        column, position = profile.column, profile.position
        if position in unused:
            reasons[position] = unused[position]
        elif not column.is_number.any() and not column.is_text.any():
            reasons[position] = "it is empty"
        elif not column.is_numeric:
            is_coded = is_number(column.cell(int(column.is_text.argmax())))
            reasons[position] = "the file declares it to hold categories" if is_coded else "it holds text"
        elif 2 * counts[position] < fullest:
            reasons[position] = "most of it is missing"
        else:
            features.append(position)
    return tuple(features), reasons


def _note_on_codes(features: list[Profile]) -> list[str]:
    """Name the features that could as well be codes for groups."""
    few = [p.column.name for p in features if p.is_whole and 1 < p.levels <= min(_FEW_VALUES, p.filled / 3)]
    if len(few) < 2:
        return [f"The feature {quoted(name)} has only a few whole values; it may be a code." for name in few]
    return [f"The features {quoted_list(few)} have only a few whole values; they may be codes."]


def _other_sheets(table: Table) -> str:
    others = [title for title in table.sheets if title != table.options.sheet]
    if not others or table.options.sheet is None:
        return ""
    return f" That is {quoted(table.options.sheet)}; the file also holds {quoted_list(others, 20)}."


def _question(table: Table, candidates: list[Profile], guess: Roles) -> AmbiguousLabel:
    option = "Name the column with --label."
    if len(candidates) > 1:
        names = quoted_list([profile.column.name for profile in candidates])
        return AmbiguousLabel(
            f"It is not clear which column holds the classes: {names} could.", option, guess
        )
    if candidates:
        message = (
            f"{quoted(candidates[0].column.name)} looks like the label, but has more than {MAX_CLASSES} "
            f"different values; gdaviz takes at most {MAX_CLASSES} classes."
        )
        return AmbiguousLabel(message, option, guess)
    if len(table.columns) == 1 and not table.columns[0].is_numeric:
        return AmbiguousLabel(
            f"{quoted(table.name)} has only one column, such as {quoted(table.columns[0].cell(0))}. "
            "Perhaps it has an unusual delimiter, or each whole line is in quotes or in one cell.",
            "Give the delimiter with --delimiter.",
            guess,
        )
    return AmbiguousLabel(
        f"No column of {quoted(table.name)} looks like a label: one with a few values (at most {MAX_CLASSES} "
        f"classes) that repeat. It has {quoted_list(table.names)}.{_other_sheets(table)}",
        "Choose another with --sheet. "
        * bool(_other_sheets(table))
        + "Name the column with --label, or a file of labels with --labels-from, or say where the classes "
        "are with --layout.",
        guess,
    )
