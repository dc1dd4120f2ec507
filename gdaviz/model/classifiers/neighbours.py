"""k nearest neighbours. The posteriors are the shares of the votes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from gdaviz.model.arrays import Floats, Ints, within
from gdaviz.model.cache import lazy
from gdaviz.model.classifiers.protocol import Classifier, EvidenceClassifier, softmax
from gdaviz.model.data.nearest import NearestRows
from gdaviz.model.data.points import Block, Points
from gdaviz.model.gaussian import EPSILON, FARTHEST

_NO_VOTE = 1e-300  # keeps every score finite, so that a prior of 0 leaves the other classes comparable
_MOST_CHANGED = 24  # rows, for an earlier fit's votes to be worth checking
_MOST_REMEMBERED = 300_000  # points
_MIX = 0.7548776662466927  # of two coordinates into one key; an irrational seldom makes two keys equal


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
        return NearestRows(
            np.ascontiguousarray(self._scaled(self.values)), float((np.abs(self.values) / self.scale).max())
        )

    def nearest(self, values: Floats, count: int | None = None) -> Ints:
        """Return the (m, k) indices, among the training rows, of those that vote at (m, D) values."""
        return self._search.find(self._scaled(values), count or self.count)[0]

    def tally(self, indices: Ints) -> Ints:
        """Count the (K, m) votes of (m, k) rows."""
        cells = self.places.take(indices) * np.intp(len(indices)) + np.arange(len(indices))[:, None]
        shape = len(self.sizes), len(indices)
        return np.bincount(cells.ravel(), minlength=shape[0] * shape[1]).reshape(shape)

    def votes(self, values: Floats) -> Ints:
        """Return each class's (K, m) votes at (m, D) values."""
        if values.shape[1] > 2 or self.standardise:
            return self.tally(self.nearest(values))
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
            indices, reaches[new] = self._search.find(self._scaled(values[new]), self.count)
            votes[:, new] = self.tally(indices)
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
class NearestNeighbours(EvidenceClassifier):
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
        count = min(voters.count, len(voters.places) - 1)
        wider = voters.nearest(voters.values[own], count + 1)
        is_self = wider == own[:, None]
        # Where earlier copies of a row crowd it out, the latest of them makes way instead.
        crowded = np.flatnonzero(~is_self.any(axis=1))
        is_self[crowded, wider[crowded].argmax(axis=1)] = True
        return np.log(np.maximum(voters.tally(wider[~is_self].reshape(-1, count)), _NO_VOTE))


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
