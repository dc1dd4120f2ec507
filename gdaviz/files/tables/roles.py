"""Decides which column is the label, which are features, and why the rest are left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.files.tables.cells import clean, name_key
from gdaviz.files.tables.labelling import label_candidates
from gdaviz.files.tables.names import label_rank
from gdaviz.files.tables.profiles import SPLIT, Profile, find_bookkeeping, marks_test_rows
from gdaviz.files.tables.table import Table
from gdaviz.files.tables.wording import listed, quoted
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_CLASSES


@dataclass(frozen=True)
class Roles:
    label: int | None
    features: tuple[int, ...]
    notes: tuple[str, ...] = ()


class AmbiguousLabel(InputError):
    """The user has to choose, or to confirm how the table was read. `guess` is where to start from."""

    def __init__(self, message: str, option: str, guess: Roles) -> None:
        super().__init__(message, option)
        self.guess = guess


def choose_roles(table: Table, label: str | None = None, features: Sequence[str] | None = None) -> Roles:
    """Choose the label and the features, by name or by position from 1. What is not given is guessed."""
    chosen = (
        None if features is None else tuple(dict.fromkeys(_find(table, f, "--features") for f in features))
    )
    profiles = [Profile(position, column) for position, column in enumerate(table.columns)]
    if (exported := exported_label(table)) is not None:
        declared: int | None = exported
        unused = dict.fromkeys([0, *range(exported + 1, len(profiles))], "gdaviz added it when exporting")
        if marks_test_rows(table.columns[exported + 1]):
            unused[exported + 1] = SPLIT
    else:
        declared = table.label
        unused = find_bookkeeping(table, profiles) | dict.fromkeys(
            table.set_aside, "the file says it is no feature"
        )
    if label is not None:
        candidates = [profiles[_find(table, label, "--label")]]
    elif declared is not None and declared not in (chosen or ()):
        candidates = [profiles[declared]]
    else:
        candidates = label_candidates([p for p in profiles if p.position not in unused], set(chosen or ()))
    position = candidates[0].position if candidates else None
    notes = []
    if position is not None and label is None and declared is None and len(candidates) == 1:
        name = table.columns[position].name
        if not label_rank(name) and position != len(profiles) - 1:
            notes.append(f"Took {quoted(name)} as the label.")
    if chosen is None:
        others = [p for p in profiles if p.position != position]
        if candidates and exported is None:
            unused |= {p.position: "it repeats the label" for p in others if p.recodes(candidates[0])}
        chosen, reasons = _default_features(others, unused)
        notes += reasons
    elif position in chosen:
        raise InputError(
            f"{quoted(table.columns[position].name)} cannot be both the label and a feature.",
            "Leave it out of --features.",
        )
    roles = Roles(position, chosen, tuple(notes))
    if table.ambiguity:
        raise AmbiguousLabel(table.ambiguity.message, table.ambiguity.option, roles)
    if len(candidates) != 1 or (label is None and candidates[0].levels > MAX_CLASSES):
        raise _question(table, candidates, roles)
    return roles


def exported_label(table: Table) -> int | None:
    """Return where the label is, if this is gdaviz's own: row, features, label, [set,] predicted, p(NAME)…"""
    names = table.names
    while names and names[-1].startswith("p("):
        names.pop()
    if len(names) < 4 or names[0] != "row" or names[-1] not in ("predicted", "predicted (2)"):
        return None
    before = table.columns[len(names) - 2]
    has_set = before.name in ("set", "set (2)") and marks_test_rows(before)
    return len(names) - (3 if has_set else 2)


def find_by_name(table: Table, name: str) -> int | None:
    """Find a column. Case and punctuation count only where they tell two columns apart."""
    names = table.names
    if name in names:
        return names.index(name)
    key = name_key(clean(name))
    alike = [position for position, other in enumerate(names) if name_key(other) == key]
    return alike[0] if len(alike) == 1 else None


def _find(table: Table, given: str, flag: str) -> int:
    given = given.strip()
    if (
        given not in table.names
        and given.isdecimal()
        and len(given) < 9
        and 1 <= int(given) <= len(table.columns)
    ):
        return int(given) - 1
    if (position := find_by_name(table, given)) is not None:
        return position
    raise InputError(
        f"{quoted(table.name)} has no column {quoted(given)}. It has {listed(table.names, 20)}.",
        f"Give {flag} names, or positions from 1 to {len(table.columns)}.",
    )


def _default_features(profiles: list[Profile], unused: dict[int, str]) -> tuple[tuple[int, ...], list[str]]:
    counts = {p.position: np.count_nonzero(p.column.is_number) for p in profiles if p.position not in unused}
    fullest = max(counts.values(), default=0)
    features, left_out = [], defaultdict(list)
    for profile in profiles:
        column, position = profile.column, profile.position
        if position in unused:
            left_out[unused[position]].append(column.name)
        elif not column.is_number.any() and not column.is_text.any():
            left_out["it is empty"] += [column.name] * column.named
        elif not column.is_numeric:
            example = quoted(column.cell(int(column.is_text.argmax())))
            left_out[f"it holds text, such as {example}"].append(column.name)
        elif 2 * counts[position] < fullest:
            left_out["most of it is missing"].append(column.name)
        else:
            features.append(position)
    notes = [
        f"Left out the column {listed(names)}: {reason}."
        if len(names) == 1
        else f"Left out the columns {listed(names)}, each because {reason}."
        for reason, names in left_out.items()
        if names
    ]
    return tuple(features), notes


def _question(table: Table, candidates: list[Profile], guess: Roles) -> AmbiguousLabel:
    option = "Name the column with --label."
    if len(candidates) > 1:
        names = listed([profile.column.name for profile in candidates])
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
        f"classes) that repeat. It has {listed(table.names)}.",
        "Name the column with --label, or a file of labels with --labels-from.",
        guess,
    )
