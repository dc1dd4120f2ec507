"""What every classifier gives, and what more a view may ask of one whose scores are quadratics."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, Self
from weakref import WeakKeyDictionary

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.cache import checkpoint, lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.matrices import Matrix
from gdaviz.model.classifiers.parts import Formulas, Naming, Parameters, Script, Stored, Witnesses
from gdaviz.model.data.points import Block


class Classifier(Protocol):
    """A fitted model, as a frozen dataclass. It scores points, and leaves the choice to a DecisionRule.

    It also supplies the parts that are its own: its formulas, its numbers and its scripts. The views, tabs
    and exports ask for those, and know no model by name.
    """

    classes: tuple[int, ...]  # the document's index of each of its K classes, ascending
    priors: Floats  # (K,)
    has_posteriors: ClassVar[bool] = True  # without them the largest score wins, whatever the costs
    rounding: ClassVar[float] = 0.0  # scores or posteriors that are this close are tied
    formulas: ClassVar[Formulas] = Formulas((), "")
    score_name: ClassVar[str] = "score"  # of what `shown_scores` gives

    @abstractmethod
    def scores(self, values: Floats) -> Floats:
        """Return the (K, n) log posteriors of (n, D) values, up to a term that all classes share."""

    def python(self) -> Script:
        """Write it for the exported Python script."""
        raise InputError("This model cannot be written as a script.")

    def r_script(self) -> str:
        """Fit it again in R, from `x`, `y` and `training`, and leave `score`: a column for each class.

        That is the score without ln π. Raises InputError, with the reason, if R cannot.
        """
        raise InputError(
            "The R script fits plain LDA and QDA (with MASS), logistic regression and least squares."
        )

    def parameters(self, naming: Naming) -> Parameters:
        return Parameters()

    def exported(self) -> dict[str, Any]:
        """Return any keys of its own for the parameter file."""
        return {}

    def remarks(self, naming: Naming) -> list[str]:
        """Say what a user should know about this very fit."""
        return []

    @property
    def caveat(self) -> str:
        """A few words for the legend if this is not the plain fit. Its boundary is then dashed."""
        return ""

    def shown_scores(self, values: Floats) -> Floats:
        """Return the (K, n) scores as the probe shows them."""
        return self.scores(values)

    def witnesses(self, position: Floats) -> Witnesses | None:
        """Return the rows that decide at a (D,) position, if single rows do."""
        return None

    def landmarks(self) -> tuple[Floats, Ints] | None:
        """Return (m, D) points at which a small region may lie, each with its class's place."""
        return None

    @property
    def largest_log_odds(self) -> float:
        """Beyond this, its posteriors only say 0 or 1."""
        return math.inf

    @property
    def held_rows(self) -> int:
        """How many training rows its record holds."""
        return 0

    def refit_work(self, rows: int) -> float:
        """About how many multiplications a refit to so many rows takes, if that is more than reading them."""
        return 0.0

    def scores_of_shares(self, shares: Floats) -> Floats:
        """Return what the classes' (K,) shares of the rows add to its scores, if no prior is held."""
        return np.zeros_like(shares)

    def block_scores(self, block: Block) -> Floats:
        """Return the scores of a block's rows, which some classifiers need not work out again."""
        return self.scores(block.values)

    def posteriors(self, values: Floats) -> Floats:
        """Return the (n, K) posteriors of (n, D) values."""
        return self.posteriors_of(self.scores(values)).T

    def posteriors_of(self, scores: Floats) -> Floats:
        """Turn its own (K, n) scores into (K, n) posteriors."""
        return softmax(scores)

    def undefined(self, values: Floats) -> Bools | None:
        """Mark any values that it cannot score, as where a feature is the log of 0."""
        return None

    def left_out_scores(self, block: Block, first: int) -> Floats | None:
        """Score each training row as a refit without it would, if that can be done without refitting.

        `first` is the number of training rows in earlier blocks. A row that needs a refit gets NaN.
        """
        return None

    def with_priors(self, priors: Floats) -> Self:
        """Return the same fit under other (K,) priors."""
        this: Any = self
        changed: Self = replace(this, priors=priors)
        return changed

    @property
    def log_priors(self) -> Floats:
        return np.array([math.log(prior) if prior else -math.inf for prior in self.priors.tolist()])


class Rival(Classifier):
    """A classifier that is more than a Gaussian for each class. It has a record and a script of its own."""

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """Return the numbers and arrays from which `restored` rebuilds it, besides its classes and priors."""

    @classmethod
    @abstractmethod
    def restored(cls, classes: tuple[int, ...], priors: Floats, dimension: int, stored: Stored) -> Self:
        """Rebuild it from its record, for points with so many features."""

    @abstractmethod
    def python(self) -> Script:
        """Write it for the exported Python script."""


@dataclass(frozen=True, eq=False)
class Boundary:
    """f(x) = xᵀWx + wᵀx + w0, positive for the first of two classes."""

    W: Matrix
    w: Floats
    w0: float  # not finite where a prior is 0

    @staticmethod
    def flat(w: Floats, w0: float) -> Boundary:
        return Boundary(np.broadcast_to(0.0, (len(w), len(w))), w, w0)


class EvidenceClassifier(Classifier):
    """One whose scores are the evidence of the features, plus a constant for each class.

    Only the constants depend on the priors, so the same fit under other priors reads no row again.
    """

    @property
    @abstractmethod
    def constants(self) -> Floats:
        """The (K,) constants."""

    @abstractmethod
    def evidence(self, values: Floats) -> Floats:
        """Return the (K, n) scores of (n, D) values, without the constants."""

    def scores(self, values: Floats) -> Floats:
        scores = self.evidence(values)
        scores += self.constants[:, None]
        return scores

    def block_scores(self, block: Block) -> Floats:
        return self.block_evidence(block) + self.constants[:, None]

    def block_evidence(self, block: Block) -> Floats:
        """Return the evidence of a block's rows, which is remembered and must not be changed."""
        if block.values.shape[1] < max(len(self.classes), 3):  # it would outweigh the rows
            return self.evidence(block.values)
        if (evidence := self._evidence.get(block)) is None:
            checkpoint()
            evidence = self._evidence[block] = self.evidence(block.values)
        return evidence

    def with_priors(self, priors: Floats) -> Self:
        changed = super().with_priors(priors)
        vars(changed)["_evidence"] = self._evidence
        return changed

    @lazy
    def _evidence(self) -> WeakKeyDictionary[Block, Floats]:
        return WeakKeyDictionary()


class QuadraticClassifier(EvidenceClassifier):
    """A classifier whose scores are quadratics, so that its boundaries can be solved exactly."""

    @property
    @abstractmethod
    def is_linear(self) -> bool:
        """Whether every boundary is flat."""

    @abstractmethod
    def boundary(self, a: int, b: int) -> Boundary:
        """Return the difference of its a-th and b-th scores, in the data's own units."""

    @abstractmethod
    def plane_terms(self, origin: Floats, basis: Floats) -> list[tuple[float, ...]]:
        """Return each score's coefficients of x², xy, y², x and y at the point origin + basis @ (x, y)."""


def is_linear(classifier: Classifier | None) -> bool:
    return isinstance(classifier, QuadraticClassifier) and classifier.is_linear


def softmax(scores: Floats) -> Floats:
    """Turn (K, n) scores into shares that add up to 1 down each column."""
    shares: Floats = np.exp(scores - scores.max(axis=0))
    shares /= shares.sum(axis=0)
    return shares


def normalised_priors(weights: Sequence[float]) -> Floats:
    priors = np.array(weights, dtype=float)
    if not np.all(np.isfinite(priors) & (priors >= 0)):
        raise InputError("A prior must be a number, and cannot be negative.")
    if not priors.any():
        raise InputError("At least one prior must be above 0.")
    priors /= priors.max()
    priors /= priors.sum()
    return priors
