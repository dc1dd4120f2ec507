"""A reduction that is fitted, like the model itself, to whichever rows are the training rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_FIT_FEATURES
from gdaviz.model.basics.wording import plural
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Projection, feature_projection, principal_components
from gdaviz.model.estimation.stepwise import F_TO_ENTER, StepwiseMove, stepwise

_NO_SPREAD = 1e-14  # of the variance: such a component is only rounding
# All that a kind of reducer finds in some rows, whatever its count.
Path = Projection | list[StepwiseMove]


@dataclass(frozen=True)
class Reducer:
    """The first `count` principal components, or the features after `count` steps of selection.

    A count of 0 lets the selection run to its end.
    """

    kind: Literal["pca", "stepwise"]
    count: int = 0
    standardise: bool = True  # the features, before their components are found

    @staticmethod
    def named(select: str | None, reduce: str | None, standardise: bool) -> Reducer | None:
        """Read `--select` and `--reduce`, or the API's arguments of those names."""
        if select and reduce:
            raise InputError("Features are selected or reduced, not both.", "Leave out --select or --reduce.")
        if select and select.lower() != "stepwise":
            raise InputError(f"“{select}” is no way of selecting.", "Use --select stepwise.")
        if not reduce:
            return Reducer("stepwise") if select else None
        match = re.fullmatch(r"\s*pca\s*[:= ]\s*(\d{1,6})\s*", reduce, re.IGNORECASE)
        if not (match and int(match[1])):
            raise InputError(
                f"“{reduce}” is no reduction.", "Give the components to keep, as in --reduce pca:10."
            )
        return Reducer("pca", int(match[1]), standardise)

    @property
    def title(self) -> str:
        if self.kind == "pca":
            return plural(self.count, "principal component")
        return f"stepwise, {plural(self.count, 'step')}" if self.count else "stepwise"

    def path(self, points: Points) -> Path:
        if self.kind == "pca":
            return principal_components(points, self.standardise)
        return stepwise(list(points.moments.values()))

    def along(self, path: Path, names: Sequence[str]) -> Projection:
        """Stop a path at the count, or at its end. Where no feature enters, a constant stands in."""
        if isinstance(path, Projection):
            # A fold has fewer directions than the whole.
            spread = sum((share or 0) > _NO_SPREAD for share in path.shares)
            return path.pick(range(min(self.count, max(spread, 1))))
        if steps := path[: self.count or None]:
            return feature_projection(names, steps[-1].features)
        return replace(feature_projection(names, [0]), axes=np.zeros((len(names), 1)))

    def fitted(self, points: Points, names: Sequence[str]) -> Projection:
        """Fit it to the training rows. Raises InputError if they do not bear it out."""
        path = self.path(points)
        if isinstance(path, Projection) and self.count > (most := most_components(points)):
            raise InputError(
                f"These training rows have at most {plural(most, 'principal component')}, not "
                f"{self.count:,}.",
                "Change --reduce.",
            )
        if not path:
            raise InputError(
                f"No feature parts the classes well enough to be selected: that takes an F of {F_TO_ENTER}.",
                "Leave out --select.",
            )
        return self.along(path, names)


def most_components(points: Points) -> int:
    rows = int((points.fitted_labels >= 0).sum()) or int((~points.held_out).sum())
    return max(min(points.dimension, rows - 1, MAX_FIT_FEATURES), 1)
