"""Decides which column is the label, which are features, and what about them only the user can know."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gdaviz.files.tables.content.cells import is_number
from gdaviz.files.tables.content.missing import doubtful_classes, find_codes
from gdaviz.files.tables.content.table import Table
from gdaviz.files.tables.judging.bookkeeping import SPLIT, Verdict, judge, marks_test_rows
from gdaviz.files.tables.judging.indicators import indicator_runs
from gdaviz.files.tables.judging.labelling import Evidence, evidence_for, label_candidates
from gdaviz.files.tables.judging.lookup import exported_label
from gdaviz.files.tables.judging.profiles import Profile, profiles_of
from gdaviz.model.basics.wording import plural, quoted


class Doubt(NamedTuple):
    """A column that may be no measurement, or with a `code`, a value of it that may stand for a gap."""

    position: int
    words: str
    is_likely: bool  # that it should be left out
    code: str = ""


@dataclass(frozen=True)
class Roles:
    """`features` are those of the likeliest answer to each doubt."""

    label: int | None
    features: tuple[int, ...]
    reasons: Mapping[int, str] = field(default_factory=dict)  # why each other column was left out
    doubts: tuple[Doubt, ...] = ()


class Judgement:
    """A table's columns, judged once for whichever may be the label."""

    def __init__(self, table: Table) -> None:
        self.table, self.profiles = table, profiles_of(table)
        self._exported = exported_label(table)
        self._numeric = sum(each.column.is_numeric for each in self.profiles)

    def candidates(self, features: Sequence[int] = ()) -> list[Profile]:
        """Return the columns that could be the label, the likeliest first."""
        declared = self.table.label if self._exported is None else self._exported
        if declared is not None and declared not in features:
            return [
                self.profiles[at]
                for at in (declared, self.table.rival)
                if at is not None and at not in features
            ]
        usable = [
            each for each in self.usable() if each.position not in features and not each.column.pixel_of
        ]
        return label_candidates(usable, has_features=bool(features))

    def usable(self) -> list[Profile]:
        """Return all but the columns that surely measure nothing, whichever is the label."""
        has_text = any(not each.column.is_numeric and each.could_be_classes for each in self.profiles)
        verdicts = (
            self._verdict(each, None, self._numeric - (1 if has_text else 2)) for each in self.profiles
        )
        return [each for each, own in zip(self.profiles, verdicts, strict=True) if not own or own.doubt]

    def roles(self, label: int | None, features: Sequence[int] | None = None) -> Roles:
        """Judge the other columns beside that label, unless the features are given."""
        reasons, doubts = dict[int, str](), []
        if features is None:
            for position, verdict in self._verdicts(label):
                if verdict.is_likely:
                    reasons[position] = verdict.reason
                if verdict.doubt:
                    words = f"{quoted(self.table.names[position])} {verdict.doubt}"
                    doubts.append(Doubt(position, words, verdict.is_likely))
            reasons |= self._unfit([each for each in self.profiles if each.position not in (label, *reasons)])
            features = [at for at in range(len(self.profiles)) if at != label and at not in reasons]
        if self.table.options.missing is None and self._exported is None:
            doubts += self._doubtful_codes(label, features)
        return Roles(label, tuple(features), reasons, tuple(doubts))

    def _verdicts(self, label: int | None) -> Iterator[tuple[int, Verdict]]:
        own = None if label is None else self.profiles[label]
        others = self._numeric - 1 - (own is not None and own.column.is_numeric)
        runs = (
            indicator_runs(self.table.columns) if own and own.is_zero_one and self._exported is None else ()
        )
        siblings = next((run for run in runs if label in run), range(0))
        for each in self.profiles:
            if each is not own and each.position in siblings:
                yield each.position, Verdict("it marks another of the classes")
            elif each is not own and (verdict := self._verdict(each, own, others)):
                yield each.position, verdict

    def _verdict(self, profile: Profile, label: Profile | None, others: int) -> Verdict | None:
        if profile.column.aside:
            return Verdict(profile.column.aside)
        if profile.column.pixel_of:
            return None
        if self._exported is None:
            return judge(profile, label, max(others, 0))
        if profile.position == self._exported + 1 and marks_test_rows(profile.column):
            return Verdict(SPLIT)
        return None if 0 < profile.position <= self._exported else Verdict("gdaviz added it when exporting")

    @staticmethod
    def _unfit(profiles: list[Profile]) -> dict[int, str]:
        """Say why each column that is not full enough of numbers is no feature."""
        counts = [np.count_nonzero(each.column.is_number) for each in profiles]
        reasons, fullest = {}, max(counts, default=0)
        for profile, count in zip(profiles, counts, strict=True):
            column = profile.column
            if not count and not column.is_text.any():
                reasons[profile.position] = "it is empty"
            elif not column.is_numeric:
                is_coded = is_number(column.cell(int(column.is_text.argmax())))
                reasons[profile.position] = (
                    "the file declares it to hold categories" if is_coded else "it holds text"
                )
            elif 2 * count < fullest:
                reasons[profile.position] = "most of it is missing"
        return reasons

    def _doubtful_codes(self, label: int | None, features: Sequence[int]) -> Iterator[Doubt]:
        columns = self.table.columns
        for at in features if label is None else (label, *features):
            for code in () if columns[at].pixel_of else find_codes(columns[at]).doubtful:
                rows = plural(int(np.count_nonzero(columns[at].numbers == float(code))), "row")
                meaning = dict(columns[at].value_labels).get(float(code))
                value = f"{code} ({quoted(meaning)})" if meaning else code
                words = f"In {quoted(columns[at].name)}, {value} could mark a missing value ({rows})"
                yield Doubt(at, words, True, code)
        if label is None:
            return
        for word in doubtful_classes(columns[label]):
            words = (
                f"In {quoted(columns[label].name)}, {quoted(word)} could mark rows that are to be classified"
            )
            yield Doubt(label, words, word != "NA", word)


def likeliest_label(table: Table) -> tuple[Evidence, Profile | None]:
    """Find the column that looks most like a label, and say how much it does."""
    columns = Judgement(table)
    candidates = columns.candidates()
    if candidates and candidates[0].position == table.label and candidates[0].levels > 1:
        return Evidence.NAMED, candidates[0]
    usable = columns.usable()
    rated = [(evidence_for(candidate, usable), candidate) for candidate in candidates[:100]]
    return max(rated, key=lambda pair: pair[0], default=(Evidence.NONE, None))
