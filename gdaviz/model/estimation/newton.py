"""The multinomial logistic likelihood, climbed by Newton's method, which also tells if it has a top.

A short Newton step proves that a maximum exists: the posteriors that it leads to, to first order, are
positive and solve the score equations. A step that helps some rows and harms none proves that there is none.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.cache import checkpoint, lazy

Penalty = tuple[Floats, Floats]  # P adds ½ Σ (P[0] @ B * P[1]) * B to −ln L

_SETTLED = 1e-5  # a step that moves no log odds further is the last; it leaves an error of about its square
_HARMLESS = 1e-9  # of the most that a step helps any row
_FLAT = 1e-14  # of the largest curvature
_MOST_STEPS, _MOST_NEAR_STEPS = 100, 8
_MOST_DIRECT_WORK = 3e9  # rows × coefficients²; beyond, conjugate gradients find each step
_CHUNK = 2**15  # numbers, which stay in the processor's cache


class Value(NamedTuple):
    loss: float  # −ln L, and any penalty
    posteriors: Floats  # (K − 1, n), of the later classes
    classifies_all: bool


@dataclass(frozen=True, eq=False)
class LogisticLikelihood:
    """Coefficients are (K − 1, m): each later class's log odds against the first."""

    design: Floats  # (m, n): ones, and whitened features
    places: Ints  # (n,), each row's class from 0
    class_count: int
    # For a limit, as some coefficients go to infinity: the (K, n) classes that each row then cannot have,
    # and the (j, (K − 1) m) orthonormal directions in which the likelihood has become flat.
    ruled_out: Bools | None = None
    flat: Floats | None = None

    @lazy
    def _indicators(self) -> Floats:
        indicators: Floats = (self.places == np.arange(1, self.class_count)[:, None]).astype(float)
        return indicators

    def at(self, coefficients: Floats, penalty: Penalty | None = None) -> Value:
        scores = coefficients @ self.design
        if self.ruled_out is not None:
            return self._in_the_limit(np.where(self.ruled_out, -np.inf, np.vstack([0 * scores[0], scores])))
        top = scores.max(axis=0, initial=0)
        shortfall = top - np.einsum("kn,kn->n", scores, self._indicators)
        posteriors = np.exp(np.subtract(scores, top, out=scores), out=scores)
        total = posteriors.sum(axis=0) + np.exp(-top)
        posteriors /= total
        loss = float(shortfall.sum() + np.log(total).sum())
        if penalty:
            loss += float((_pull(penalty, coefficients) * coefficients).sum()) / 2
        return Value(loss, posteriors, not shortfall.any() and total.max() < 1.99)

    def _in_the_limit(self, scores: Floats) -> Value:
        scores = scores - scores.max(axis=0)
        total = np.exp(scores).sum(axis=0)
        loss = float(np.log(total).sum() - scores[self.places, range(len(total))].sum())
        return Value(loss, np.exp(scores[1:]) / total, False)

    def margins(self, coefficients: Floats) -> Floats:
        """Return the (K, n) leads of each row's own class over every class."""
        scores = np.vstack([np.zeros(len(self.places)), coefficients @ self.design])
        leads: Floats = scores[self.places, range(len(self.places))] - scores
        return leads

    def information(self, value: Value) -> Floats:
        """Return the second derivatives of −ln L, by the coefficients row by row."""
        (later, rows), width = value.posteriors.shape, len(self.design)
        size = later * width
        information, own = np.zeros((size, size)), np.zeros((size, width))
        for start in range(0, rows, step := max(_CHUNK // size, 1024)):
            design = self.design[:, start : start + step]
            weighted = (value.posteriors[:, None, start : start + step] * design).reshape(size, -1)
            information -= weighted @ weighted.T
            own += weighted @ design.T
        blocks = information.reshape(later, width, later, width)
        blocks[range(later), :, range(later)] += own.reshape(later, width, width)
        return information

    def is_parted_by(self, direction: Floats) -> bool:
        """Say whether moving the coefficients that way, however far, helps some row and harms none."""
        return self._parts(direction @ self.design)

    def maximise(self, start: Floats, is_near: bool = False) -> tuple[Floats | None, Floats | None]:
        """Return the best coefficients; or None, and if one was found, a direction that parts the classes.

        From a start that `is_near`, it gives up early, and None proves nothing.
        """
        return self._climb(start, None, _MOST_NEAR_STEPS if is_near else _MOST_STEPS)

    def maximise_with(self, penalty: Penalty, start: Floats, near: Floats | None = None) -> Floats:
        """Return the best coefficients under a penalty, from whichever of the two starts is better."""
        if near is not None and self.at(near, penalty).loss < self.at(start, penalty).loss:
            start = near
        best, _ = self._climb(start, penalty, _MOST_STEPS)
        assert best is not None
        return best

    def _climb(self, now: Floats, penalty: Penalty | None, most: int) -> tuple[Floats | None, Floats | None]:
        if not now.size:
            return now, None
        value = self.at(now, penalty)
        for _ in range(most):
            checkpoint()
            if value.classifies_all and not penalty:
                return None, now
            uphill = (self._indicators - value.posteriors) @ self.design.T
            uphill -= _pull(penalty, now) if penalty else 0
            if (step := self._newton_step(value, uphill, penalty)) is None:
                break
            changes = step @ self.design
            if np.abs(changes).max() < _SETTLED:
                return now + step, None
            if not penalty and self._parts(changes):
                return None, step
            if (uphill * step).sum() < _FLAT * (1 + value.loss) and not self.is_direct:
                break  # the likelihood has stopped rising, and still the coefficients run on
            for share in 0.5 ** np.arange(40):
                if (tried := self.at(now + share * step, penalty)).loss <= value.loss * (1 + 1e-13):
                    break
            now, value = now + share * step, tried
        return now if penalty else None, None

    def _parts(self, changes: Floats) -> bool:
        own = np.einsum("kn,kn->n", changes, self._indicators)
        if self.ruled_out is not None:
            leads = (own - np.vstack([0 * own, changes]))[~self.ruled_out]
            return bool(-leads.min() < _HARMLESS * leads.max())
        harm = (changes.max(axis=0, initial=0) - own).max()
        return bool(harm < _HARMLESS * (own - changes.min(axis=0, initial=0)).max())

    @property
    def is_direct(self) -> bool:
        """Whether the information matrix is small enough to be written out."""
        width, rows = self.design.shape
        size = (self.class_count - 1) * width
        return bool((rows + size) * size**2 <= _MOST_DIRECT_WORK)

    def _newton_step(self, value: Value, uphill: Floats, penalty: Penalty | None) -> Floats | None:
        """Solve for the step. None means that the likelihood is flat in some direction."""
        if not self.is_direct:
            return self._iterated_step(value, uphill, penalty)
        from scipy.linalg.lapack import dposv  # slow to import, and not needed to open the window

        information = self.information(value)
        if penalty:
            information += np.kron(penalty[0], np.diag(penalty[1]))
        if self.flat is not None:  # any curvature will do where there is no slope
            information += self.flat.T @ self.flat
        factor, step, failed = dposv(information, uphill.ravel())
        pivots = np.square(factor.diagonal())
        is_flat = failed or (not penalty and pivots.min() < _FLAT * pivots.max())
        return None if is_flat else np.reshape(step, uphill.shape)

    def _iterated_step(self, value: Value, uphill: Floats, penalty: Penalty | None) -> Floats:
        from scipy.sparse.linalg import LinearOperator, cg

        posteriors, design, size = value.posteriors, self.design, uphill.size

        def curvature(flat: Floats) -> Floats:
            checkpoint()
            direction = flat.reshape(uphill.shape)
            weighted = posteriors * (direction @ design)
            weighted -= posteriors * weighted.sum(axis=0)
            return np.ravel(weighted @ design.T + (_pull(penalty, direction) if penalty else 0))

        diagonal = (posteriors * (1 - posteriors)) @ np.square(design).T + (penalty[1] if penalty else 0)
        scales = 1 / np.maximum(diagonal.ravel(), _FLAT * max(diagonal.max(), 1))
        operators = (
            LinearOperator((size, size), product, dtype=float)
            for product in (curvature, lambda x: scales * x)
        )
        step, _ = cg(next(operators), uphill.ravel(), rtol=1e-3, maxiter=200, M=next(operators))
        return np.reshape(step, uphill.shape)


def _pull(penalty: Penalty, coefficients: Floats) -> Floats:
    return penalty[0] @ coefficients * penalty[1]
