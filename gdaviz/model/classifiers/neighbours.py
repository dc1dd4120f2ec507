"""k nearest neighbours. The posteriors are the shares of the votes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints, within
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import EPSILON, FARTHEST
from gdaviz.model.basics.wording import plural
from gdaviz.model.classifiers.parts import Formulas, Naming, Parameters, Script, Stored, Witnesses
from gdaviz.model.classifiers.protocol import Classifier, EvidenceClassifier, Rival, softmax
from gdaviz.model.data.nearest import NearestRows
from gdaviz.model.data.points import Block, Points, checked_coordinates

_NO_VOTE = 1e-300  # keeps every score finite, so that a prior of 0 leaves the other classes comparable
_MOST_CHANGED = 24  # rows, for an earlier fit's votes to be worth checking
_MOST_REMEMBERED = 300_000  # points
_MIX = 0.7548776662466927  # of two coordinates into one key; an irrational seldom makes two keys equal

_UNEVEN = 10  # the widest feature's standard deviation, over the middle one of the others
_SCRIPT = """
def _evidence(X):
    # ROWS are the training rows, and PLACES gives each one's place in CLASSES.
    votes = []
    for x in X:
        distances = np.linalg.norm((ROWS - x) / SCALE, axis=1)
        last = np.partition(distances, K - 1)[K - 1]
        # Every row that ties with the last one, but for rounding, votes too.
        near = distances <= last + 2e-15 * (np.abs(ROWS / SCALE).max() + last)
        votes.append(np.bincount(PLACES[near], minlength=len(CLASSES)))
    return np.log(np.maximum(np.reshape(votes, (-1, len(CLASSES))), 1e-300) / SHARES)
"""


class _Votes(NamedTuple):
    values: Floats  # (D, m)
    votes: Ints  # (K, m)
    reaches: Floats  # (m,): no change to a row farther away than this can alter the votes


@dataclass(frozen=True, eq=False)
class Voters:
    """The training rows. In a plane it remembers the votes that it counted, which never changes an answer."""

    values: Floats  # (n, D)
    places: Ints  # (n,), each row's class from 0
    count: int  # k, and at most n
    standardise: bool
    inherited: _Votes | None = None  # from an earlier fit, in the order of their keys
    _counted: list[_Votes] = field(default_factory=list)

    @lazy
    def sizes(self) -> Ints:
        return np.bincount(self.places)

    @lazy
    def scale(self) -> Floats:
        """The (D,) units of distance. A constant column's is infinite, if the columns are standardised."""
        if not self.standardise:
            return np.ones(self.values.shape[1])
        deviations = (self.values - self.values[0]).std(axis=0)
        return np.where(deviations > 2 * EPSILON * np.abs(self.values[0]), deviations, np.inf)

    @lazy
    def _search(self) -> NearestRows:
        magnitude = float((np.abs(self.values) / self.scale).max())
        return NearestRows(
            np.ascontiguousarray(self._scaled(self.values)), magnitude, self.places, len(self.sizes)
        )

    def counted(self, values: Floats, count: int) -> tuple[Ints, Floats]:
        """Return the (K, m) votes of so many neighbours and any that tie, and how far those reach."""
        return self._search.votes(self._scaled(values), count)

    def votes(self, values: Floats) -> Ints:
        """Return each class's (K, m) votes at (m, D) values."""
        if values.shape[1] > 2 or self.standardise:
            return self.counted(values, self.count)[0]
        columns, known = np.ascontiguousarray(values.T), self.inherited
        reaches: Floats
        if known is None:
            votes, reaches = np.empty((len(self.sizes), len(values)), int), np.empty(len(values))
            new = np.arange(len(values))
        else:
            places = np.searchsorted(self._inherited_keys, _keys(columns)).clip(max=len(known.reaches) - 1)
            votes, reaches = known.votes.take(places, axis=1), known.reaches.take(places)
            new = np.flatnonzero((known.values.take(places, axis=1) != columns).any(axis=0))
        if len(new):
            votes[:, new], reaches[new] = self.counted(values[new], self.count)
        remembered = sum(len(each.reaches) for each in self._counted) + len(values)
        if remembered <= _MOST_REMEMBERED:
            self._counted.append(_Votes(columns.copy(), votes, reaches))
        return votes

    def votes_that_hold_for(self, values: Floats, places: Ints) -> _Votes | None:
        """Return those of the votes counted here that other training rows would give too."""
        counted = list(self._counted)
        if not counted or (changed := _changed_rows(self.values, self.places, values, places)) is None:
            return None
        columns, votes, reaches = (np.concatenate(part, axis=-1) for part in zip(*counted, strict=True))
        hold, squares = np.ones(len(reaches), bool), np.square(reaches)
        for row in changed:
            hold &= np.square(columns - row[:, None]).sum(axis=0) > squares
        kept = np.flatnonzero(hold)
        kept = kept[_keys(columns).take(kept).argsort()]
        return (
            _Votes(*(part.take(kept, axis=-1) for part in (columns, votes, reaches))) if len(kept) else None
        )

    @lazy
    def _inherited_keys(self) -> Floats:
        assert self.inherited
        return _keys(self.inherited.values)

    def _scaled(self, values: Floats) -> Floats:
        return within((values - self.values[0]) / self.scale, FARTHEST)


def _keys(columns: Floats) -> Floats:
    keys: Floats = columns[0] + _MIX * columns[-1]
    return keys


def _changed_rows(old: Floats, old_places: Ints, new: Floats, new_places: Ints) -> Floats | None:
    """Return the rows that one table has and the other lacks, or None if they are many."""
    if old.shape[1] != new.shape[1]:
        return None

    def differing(first: slice, second: slice) -> Ints:
        differs = old_places[first] != new_places[second]
        for before, after in zip(old[first].T, new[second].T, strict=True):
            differs |= before != after
        return np.flatnonzero(differs)

    common = min(len(old), len(new))
    early = differing(slice(common), slice(common))
    if len(old) == len(new):
        changed = np.vstack([old[early], new[early]])
    else:
        start = early[0] if len(early) else common
        late = differing(slice(len(old) - common + start, None), slice(len(new) - common + start, None))
        tail = common - start - (late[-1] + 1 if len(late) else 0)
        changed = np.vstack([old[start : len(old) - tail], new[start : len(new) - tail]])
    return changed if len(changed) <= _MOST_CHANGED else None


@dataclass(frozen=True, eq=False)
class NearestNeighbours(EvidenceClassifier, Rival):
    score_name: ClassVar[str] = "votes"
    formulas: ClassVar[Formulas] = Formulas(
        (r"P(j \mid \x) = \frac{k_j}{k}",),
        "Of the k training points nearest to x, kⱼ are of class j. Any that tie with the last one vote too.",
    )
    rounding: ClassVar[float] = 1e-12
    classes: tuple[int, ...]
    priors: Floats
    voters: Voters

    @property
    def shares(self) -> Floats:
        return self.voters.sizes / len(self.voters.places)

    @property
    def constants(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors / self.shares)

    def evidence(self, values: Floats) -> Floats:
        return np.log(np.maximum(self.voters.votes(values), _NO_VOTE))

    def posteriors_of(self, scores: Floats) -> Floats:
        return softmax(scores).round(15)  # three votes of five are 0.6, to the last digit

    def left_out_scores(self, block: Block, first: int) -> Floats | None:
        voters, own = self.voters, first + np.arange(np.count_nonzero(block.fitted_labels >= 0))
        if voters.standardise or not np.array_equal(self.priors, self.shares):
            return None  # each fold has a scale or shares of its own
        votes, _ = voters.counted(voters.values[own], min(voters.count + 1, len(voters.places)))
        votes[voters.places[own], range(len(own))] -= 1
        return np.log(np.maximum(votes, _NO_VOTE))

    def record(self) -> dict[str, Any]:
        """The training rows are all that this model is."""
        voters = self.voters
        return {
            "neighbours": voters.count,
            "standardise": voters.standardise,
            "values": voters.values,
            "places": voters.places,
        }

    @classmethod
    def restored(cls, classes: tuple[int, ...], priors: Floats, dimension: int, stored: Stored) -> Self:
        places = stored.whole("places", None, below=len(classes)).astype(np.int8)
        if len(np.unique(places)) < len(classes):
            raise InputError("Each class of a rule must have rows.")
        count = min(int(stored.whole("neighbours", least=1)), len(places))
        values = checked_coordinates(stored.array("values", len(places), dimension))
        return cls(classes, priors, Voters(values, places, count, bool(stored.whole("standardise", below=2))))

    def python(self) -> Script:
        voters = self.voters
        constants = {"SHARES": self.shares, "K": voters.count, "SCALE": voters.scale}
        return Script(constants | {"ROWS": voters.values, "PLACES": voters.places}, _SCRIPT)

    def parameters(self, naming: Naming) -> Parameters:
        units = "standard deviations" if self.voters.standardise else "own units"
        return Parameters(
            description="There are no parameters. A point's posteriors are the shares of the votes of its "
            f"{plural(self.voters.count, 'nearest training point')} and any that tie, by Euclidean distance "
            f"in the features' {units}."
        )

    def remarks(self, naming: Naming) -> list[str]:
        voters, found = self.voters, []
        if voters.count == len(voters.places) > 1:
            found.append(f"There are only {plural(voters.count, 'training row')}, so all of them vote.")
        if not voters.standardise and len(voters.places) > 10:
            spreads = np.sort(voters.values[:: len(voters.places) // 1000 + 1].std(axis=0))
            spreads = spreads[spreads > EPSILON * spreads[-1]]
            if len(spreads) > 1 and spreads[-1] > _UNEVEN * spreads[(len(spreads) - 1) // 2]:
                found.append(
                    "The features' spreads differ widely, so the widest decides who is near. "
                    "Standardising evens them out."
                )
        return found

    def shown_scores(self, values: Floats) -> Floats:
        return self.voters.votes(values).astype(float)

    def witnesses(self, position: Floats) -> Witnesses:
        voters = self.voters
        (reach,) = voters.counted(position[None], voters.count)[1]
        distances = np.linalg.norm((voters.values - position) / voters.scale, axis=1)
        return Witnesses(
            np.flatnonzero(distances <= reach),
            np.where(np.isinf(voters.scale), np.inf, reach * voters.scale.clip(max=FARTHEST)),
        )

    def landmarks(self) -> tuple[Floats, Ints]:
        return self.voters.values, self.voters.places

    @property
    def largest_log_odds(self) -> float:
        return math.log(2 * self.voters.count - 1)

    @property
    def held_rows(self) -> int:
        return len(self.voters.places)


def nearest_neighbours(
    points: Points, neighbours: int, standardise: bool, earlier: Classifier | None = None
) -> NearestNeighbours:
    """Keep the training rows. An `earlier` fit to nearly the same ones only saves searches."""
    classes, (values, places) = tuple(points.moments), points.training
    count, inherited = min(neighbours, len(places)), None
    if isinstance(earlier, NearestNeighbours) and (earlier.classes, earlier.voters.count) == (classes, count):
        inherited = None if standardise else earlier.voters.votes_that_hold_for(values, places)
    voters = Voters(values, places, count, standardise, inherited)
    return NearestNeighbours(classes, voters.sizes / len(places), voters)
