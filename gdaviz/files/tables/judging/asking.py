"""Takes the roles that are plain, and otherwise puts every doubt about a table into one question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.content.missing import NONE, check_missing
from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.content.table import Ambiguity, Table
from gdaviz.files.tables.judging.lookup import named_column, other_sheets
from gdaviz.files.tables.judging.profiles import Profile
from gdaviz.files.tables.judging.roles import Doubt, Judgement, Roles
from gdaviz.model.basics.errors import InputError, Question
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import joined, quoted, quoted_list

AS_COUNTS = ("--layout", "counts")
_MOST_LISTED = 40  # candidates or doubts; a table of pixels may have hundreds


class TableQuestion(Question):
    """What only the user knows. `guess` is the likeliest answer, and `candidates` the possible labels."""

    def __init__(
        self, table: Table, guess: Roles, candidates: list[Profile], ambiguity: Ambiguity | None
    ) -> None:
        self.guess, self.ambiguity = guess, ambiguity
        self.candidates = [each.position for each in candidates]
        self._table, self._rivals = table, candidates if len(candidates) > 1 else []
        super().__init__(self._message(), list(self._lines()), self._answer())
        self.guess = with_categories(table, guess)

    def _message(self) -> str:
        said = [f"{self.ambiguity.message} {self.ambiguity.advice}".rstrip()] if self.ambiguity else []
        if self._rivals:
            said.append(f"The label could be {quoted_list([each.column.name for each in self._rivals])}.")
        return " ".join([*said, *(f"{each.words}." for each in self.guess.doubts[:4])])

    def _lines(self) -> Iterator[str]:
        if self.ambiguity:
            yield f"{self.ambiguity.message} {self.ambiguity.option}"
        if self._rivals:
            yield f"Which column of {quoted(self._table.name)} is the label? Name it with --label:"
            yield from _limited([f"{quoted(each.column.name)}: {classes_of(each)}" for each in self._rivals])
        if doubts := [each.words for each in self.guess.doubts if not each.code]:
            yield "Are these measurements? Name any that are not with --leave-out, or choose --features:"
            yield from _limited(doubts)
            doubtful, columns = {each.position for each in self.guess.doubts}, self._table.columns
            if sure := [
                columns[at].name for at in self.guess.reasons if at not in doubtful and columns[at].is_numeric
            ]:
                yield f"  (Left out in any case: {quoted_list(sure)}.)"
        if doubts := [each.words for each in self.guess.doubts if each.code]:
            yield "Are these real values? Name any that are not with --missing, or give --missing none:"
            yield from _limited(doubts)

    def _answer(self) -> list[str]:
        if self.ambiguity and not self.ambiguity.answer:
            return []
        names, doubts = self._table.names, self.guess.doubts
        options = list(self.ambiguity.answer if self.ambiguity else ())
        if self._rivals and "--label" not in options:
            options += ["--label", self._rivals[0].column.name]
        if texts := [names[at] for at in _text_features(self._table, self.guess)]:
            options += ["--features", _list(texts)]
        elif columns := [each for each in doubts if not each.code]:
            likely = [names[each.position] for each in columns if each.is_likely]
            options += ["--leave-out", _list(likely or [NONE])]
        if any(each.code for each in doubts):
            gaps = [each for each in doubts if each.is_likely]
            options += ["--missing", _list(missing_codes(self._table, gaps))]
        return options


def choose_roles(
    table: Table,
    label: str | None = None,
    features: Sequence[str] | None = None,
    labelled: bool = True,
    left_out: Sequence[str] | None = None,
) -> Roles:
    """Take the label and the features, by name or by position from 1, and work out what is not given.

    `left_out` settles every doubt about the columns: those are no features, and the doubtful others are.
    Without `labelled`, the label is yet to be derived. Raises TableQuestion.
    """
    check_missing(table)
    judgement = Judgement(table)
    chosen = None if features is None else _positions(table, features, "--features")
    if label is not None:
        candidates = [judgement.profiles[named_column(table, label, "--label")]]
    else:
        candidates = judgement.candidates(chosen or ()) if labelled else []
    position = candidates[0].position if candidates else None
    if position is not None and position in (chosen or ()):
        raise InputError(
            f"{quoted(table.names[position])} cannot be both the label and a feature.",
            "Leave it out of --features.",
        )
    roles = judgement.roles(position, chosen)
    if left_out is not None:
        roles = without(roles, _positions(table, [each for each in left_out if each != NONE], "--leave-out"))
    ambiguity = table.ambiguity
    if labelled and label is None and (position is None or position != table.label):
        ambiguity = ambiguity or _lack_of_label(judgement, candidates, roles)
    if chosen is None and left_out is None and ambiguity is None:
        ambiguity = _only_counts(table, roles)
        if ambiguity and labelled and label is None:  # rank the labels as if the counts were not there
            candidates = judgement.candidates(roles.features) or candidates
            roles = judgement.roles(candidates[0].position)
    if ambiguity or roles.doubts or len(candidates) > 1:
        raise TableQuestion(table, roles, candidates, ambiguity)
    return roles


def without(roles: Roles, left_out: Sequence[int]) -> Roles:
    """Settle the doubts about columns: those are left out, and the other doubtful ones are features."""
    doubtful = {each.position for each in roles.doubts if not each.code}
    features = [at for at in roles.features if at not in left_out]
    features = sorted({*features, *(doubtful - set(left_out))}) if doubtful else features
    reasons = dict.fromkeys(left_out, "you chose so") | dict(roles.reasons)
    return replace(
        roles,
        features=tuple(features),
        reasons={at: reason for at, reason in reasons.items() if at not in (*features, roles.label)},
        doubts=tuple(each for each in roles.doubts if each.code and each.position not in left_out),
    )


def with_categories(table: Table, roles: Roles) -> Roles:
    """Where there is no feature, take the columns of categories."""
    if roles.features:
        return roles
    features = tuple(_text_features(table, roles))
    reasons = {at: reason for at, reason in roles.reasons.items() if at not in features}
    return replace(roles, features=features, reasons=reasons)


def missing_codes(table: Table, gaps: Sequence[Doubt]) -> tuple[str, ...]:
    """Write the option that takes those doubtful values as gaps, and all the others as real."""
    return tuple(f"{table.names[each.position]}={each.code}" for each in gaps if each.code) or (NONE,)


def classes_of(candidate: Profile, most: int = 5) -> str:
    """Write a column's classes with their counts: "elm (12), oak (30)"."""
    _, firsts, counts = np.unique(candidate.groups, return_index=True, return_counts=True)
    share = len(candidate.column.numbers) / len(candidate.groups)
    classes = [
        f"{candidate.sample.cell(first)[:30]} ({'about ' if share > 1 else ''}{round(count * share):,})"
        for first, count in zip(firsts.tolist(), counts.tolist(), strict=True)
        if candidate.groups[first] >= 0
    ]
    return joined(classes[:most], len(classes))


def _positions(table: Table, given: Sequence[str], option: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(named_column(table, each, option) for each in given))


def _limited(lines: list[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_MOST_LISTED])
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED:,} more"


def _list(names: Sequence[str]) -> str:
    return ",".join(
        '"' + name.replace('"', '""') + '"' if {",", ";", '"'} & set(name) else name for name in names
    )


def _is_only_counts(table: Table, roles: Roles) -> bool:
    if len(roles.features) != 1:
        return False
    (position,) = roles.features
    return Profile(position, table.columns[position]).could_be_frequencies


def _text_features(table: Table, roles: Roles) -> list[int]:
    """Return the columns of categories, if the table has no measurement to fit."""
    if roles.features and not _is_only_counts(table, roles):
        return []
    texts = (at for at, each in enumerate(table.columns) if at != roles.label and not each.is_numeric)
    return [at for at in texts if Profile(at, table.columns[at]).could_be_classes]


def _only_counts(table: Table, roles: Roles) -> Ambiguity | None:
    if not (_is_only_counts(table, roles) and _text_features(table, roles)):
        return None
    return Ambiguity(
        f"{quoted(table.names[roles.features[0]])} could count how often each row occurs.",
        "If so, give --layout counts. Either way, choose the features with --features.",
        "The layout with a count in each row reads it so.",
        AS_COUNTS,
    )


def _lack_of_label(judgement: Judgement, candidates: list[Profile], roles: Roles) -> Ambiguity | None:
    """Say why no column will do as the label, or why the only one that might is suspect."""
    profiles = judgement.profiles
    rank = max((label_rank(each.column.name) for each in candidates[:1]), default=0)
    better_named = [each for each in profiles if label_rank(each.column.name) > max(rank, 1)]
    suspicion = _too_many_classes([*candidates[:1], *better_named] if candidates else profiles)
    if suspicion := suspicion or _named_measurement(profiles, candidates):
        others = [each.column.name for each in candidates if each.could_be_classes]
        return replace(suspicion, answer=("--label", others[0])) if others else suspicion
    return _one_row_a_class(candidates[0], roles) if candidates else _no_candidate(judgement.table)


def _too_many_classes(profiles: list[Profile]) -> Ambiguity | None:
    for each in profiles:
        could_be_label = not each.column.is_numeric or (each.is_whole and label_rank(each.column.name))
        if could_be_label and MAX_CLASSES < each.levels <= each.filled / 2:
            return Ambiguity(
                f"{quoted(each.column.name)} looks like the label, but has {each.levels:,} different values; "
                f"gdaviz takes at most {MAX_CLASSES} classes.",
                "Name another column with --label.",
            )
    return None


def _named_measurement(profiles: list[Profile], candidates: list[Profile]) -> Ambiguity | None:
    named = [each for each in profiles if label_rank(each.column.name) == 3 and each.is_measurement]
    if not named or any(label_rank(each.column.name) for each in candidates):
        return None
    return Ambiguity(
        f"{quoted(named[0].column.name)} is named like the label, but holds measurements.",
        "Name the column of classes with --label, or say where they are with --layout.",
    )


def _one_row_a_class(label: Profile, roles: Roles) -> Ambiguity | None:
    if label.position > 0 or not 1 < label.levels == label.filled < len(roles.features) >= 5:
        return None
    return Ambiguity(
        f"With {quoted(label.column.name)} as the label, each class has one row of {len(roles.features):,} "
        "numbers. Perhaps the table has one point in each column.",
        "If so, give --layout columns. If not, name the label with --label.",
        "If so, choose that layout.",
    )


def _no_candidate(table: Table) -> Ambiguity:
    if len(table.columns) == 1 and not table.columns[0].is_numeric:
        return Ambiguity(
            f"{quoted(table.name)} has only one column, such as {quoted(table.columns[0].cell(0))}. "
            "Perhaps it has an unusual delimiter, or each whole line is in quotes or in one cell.",
            "Give the delimiter with --delimiter.",
        )
    sheets = other_sheets(table)
    return Ambiguity(
        f"No column of {quoted(table.name)} looks like a label: one with a few values (at most {MAX_CLASSES} "
        f"classes) that repeat. It has {quoted_list(table.names)}.{sheets}",
        f"{'Choose another with --sheet. ' if sheets else ''}Name the column with --label, or a file of "
        "labels with --labels-from, or say where the classes are with --layout.",
    )
