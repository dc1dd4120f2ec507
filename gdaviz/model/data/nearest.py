"""Finding the nearest rows to many points, exactly. Every row that ties with the last one counts too."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.cache import checkpoint, lazy
from gdaviz.model.basics.gaussian import EPSILON

if TYPE_CHECKING:
    from scipy.spatial import KDTree

_MOST_TREE_FEATURES = 12  # beyond, a tree reads nearly every row, and a matrix product does that faster
_FEW_QUERIES = 20_000  # for which a second thread is not worth starting
_CHUNK = 2**21  # numbers
_MOST_COARSE = 1e36  # a squared size that single precision can still hold


@dataclass(frozen=True, eq=False)
class NearestRows:
    rows: Floats  # (n, D)
    magnitude: float  # of the numbers that they came from, whose rounding must not break a tie
    places: Ints  # (n,), each row's class from 0
    class_count: int

    def votes(self, values: Floats, count: int) -> tuple[Ints, Floats]:
        """Count the (K, m) classes of the rows nearest to (m, D) values. Also say how far each search went.

        A row beyond that distance could be added or taken away without changing the answer.
        """
        step = max(_CHUNK // (count + 1), 1)
        parts = [self._votes(values[at : at + step], count) for at in range(0, max(len(values), 1), step)]
        votes, reaches = zip(*parts, strict=True)
        return np.concatenate(votes, axis=1), np.concatenate(reaches)

    def _votes(self, values: Floats, count: int) -> tuple[Ints, Floats]:
        checkpoint()
        distances, indices = self._candidates(values, min(count + 1, len(self.rows)))
        cells = self.places.take(indices[:, :count]) * np.intp(len(values)) + np.arange(len(values))[:, None]
        votes = np.bincount(cells.ravel(), minlength=self.class_count * len(values)).reshape(
            self.class_count, -1
        )
        last = distances[:, count - 1]
        slack = 8 * EPSILON * (self.magnitude + last)
        tied = np.flatnonzero((distances[:, -1] <= last + slack) & (count < len(self.rows)))
        if len(tied):
            votes[:, tied] = self._votes_within(values[tied], (last + slack)[tied], count)
        return votes, last + 2 * slack

    def _votes_within(self, values: Floats, radii: Floats, count: int) -> Ints:
        """Look ever further among the distinct rows, until every one within the radius has been seen."""
        distinct, tallies = self._distinct
        votes, waiting, width = (
            np.empty((self.class_count, len(values)), int),
            np.arange(len(values)),
            count + 4,
        )
        while len(waiting):
            width, unsettled = min(width, len(tallies)), []
            for part in np.array_split(waiting, len(waiting) * width * self.class_count // _CHUNK + 1):
                checkpoint()
                distances, indices = distinct._candidates(values[part], width)
                is_within = distances <= radii[part, None]
                votes[:, part] = np.einsum("mw,mwk->km", is_within.astype(int), tallies[indices])
                unsettled.append(part[is_within[:, -1] & (width < len(tallies))])
            waiting, width = np.concatenate(unsettled), 4 * width
        return votes

    @lazy
    def _distinct(self) -> tuple[NearestRows, Ints]:
        """The search among the distinct rows, and how many of each class each one stands for."""
        order = np.lexsort(self.rows.T)
        is_new = np.append(True, np.diff(self.rows[order], axis=0).any(axis=1))
        cells, firsts = (np.cumsum(is_new) - 1) * self.class_count + self.places[order], order[is_new]
        tallies = np.bincount(cells, minlength=len(firsts) * self.class_count).reshape(-1, self.class_count)
        return replace(self, rows=self.rows[firsts], places=self.places[firsts]), tallies

    @lazy
    def _tree(self) -> KDTree:
        from scipy.spatial import KDTree  # slow to import, and not needed to open the window

        return KDTree(
            self.rows, leafsize=16, balanced_tree=False, compact_nodes=len(self.rows) > _FEW_QUERIES
        )

    @lazy
    def _terms(self) -> Floats:
        """(n, D + 1): −2 r and |r|² of each row, which (x, 1) turns into |r|² − 2 r·x."""
        return np.column_stack([-2 * self.rows, np.einsum("nd,nd->n", self.rows, self.rows)])

    @lazy
    def _coarse_terms(self) -> Floats:
        """The same in single precision, which is twice as quick and mostly gives as short a list."""
        return self._terms.astype(np.float32)

    def _candidates(self, values: Floats, count: int) -> tuple[Floats, Ints]:
        """Return the ascending (m, count) distances to the nearest rows, and their indices, ties anyhow."""
        if self.rows.shape[1] <= _MOST_TREE_FEATURES or not len(values):
            distances, indices = self._tree.query(values, count, workers=1 + (len(values) > _FEW_QUERIES))
            return np.reshape(distances, (-1, count)), np.reshape(indices, (-1, count))
        step = max(_CHUNK // len(self.rows), 16)
        parts = [self._by_products(values[at : at + step], count) for at in range(0, len(values), step)]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    def _by_products(self, values: Floats, count: int) -> tuple[Floats, Ints]:
        """Shortlist by |r|² − 2 r·x, which is quick but rounded, and measure the shortlist exactly."""
        checkpoint()
        sizes = self._terms[:, -1].max() + np.einsum("md,md->m", values, values)
        listed = (
            self._shortlist(values, self._coarse_terms, sizes, count) if sizes.max() < _MOST_COARSE else None
        )
        if listed is None or len(listed) > 16 * count * len(values):
            listed = self._shortlist(values, self._terms, sizes, count)
        owners, indices = np.divmod(listed, len(self.rows))
        distances, step = np.empty(len(owners)), max(_CHUNK // 32 // values.shape[1], 1)
        for part in (slice(at, at + step) for at in range(0, len(owners), step)):
            offsets = self.rows[indices[part]] - values[owners[part]]
            distances[part] = np.sqrt(np.einsum("md,md->m", offsets, offsets))
        firsts = np.searchsorted(owners, np.arange(len(values)))
        nearest = np.lexsort((distances, owners))[firsts[:, None] + np.arange(count)]
        return distances[nearest], indices[nearest]

    def _shortlist(self, values: Floats, terms: Floats, sizes: Floats, count: int) -> Ints:
        """Return the flat (m, n) places of all rows that rounding could put among the nearest."""
        rough = np.column_stack([values.astype(terms.dtype), np.ones(len(values), terms.dtype)]) @ terms.T
        # Among the nearest of each of many groups, the count-th is at least as far as the count-th of all.
        groups = min(max(16 * count, 256), len(self.rows))
        least = rough[:, : len(self.rows) // groups * groups].reshape(len(values), -1, groups).min(axis=1)
        precision = np.finfo(terms.dtype)
        rounding = (2 * terms.shape[1] + 38) * (precision.eps * sizes + precision.tiny)
        limits = np.partition(least, count - 1, axis=1)[:, count - 1] + rounding.astype(terms.dtype)
        return np.flatnonzero(rough <= limits[:, None])
