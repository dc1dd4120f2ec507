"""What there is to say about a fit, in a student's words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gdaviz.model.document import Document
from gdaviz.model.estimation.fitting import Fit


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most + 1 else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def remarks(document: Document, fit: Fit, features: Sequence[str]) -> list[str]:
    """The most pressing first."""
    names = [document.classes[index].name for index in fit.classifier.classes]
    found = _missing_spread(fit, names) + _idle_columns(fit, features)
    if len(names) == 1:
        found.append("With one class there is no boundary and no Fisher axis.")
    elif fit.fisher is None:
        decides = ", so the priors decide" if fit.classifier.is_linear else ""
        found.append(f"The means are equal: there is no Fisher axis{decides}.")
    if document.settings.threshold != 1 and len(names) > 2:
        found.append("The threshold is set aside: with more than two classes, the priors do its job.")
    if document.chosen_priors and not any(document.classes[index].prior for index in fit.classifier.classes):
        found.append("Every class with points has a prior of 0, so the counts stand in.")
    return found


def _missing_spread(fit: Fit, names: Sequence[str]) -> list[str]:
    dimension = len(fit.span.centre)
    needed = max(fit.span.rank, min(dimension, 2)) + 1
    shape = {2: "not all the same", 3: "not on one line"}.get(needed, "spread in every direction")
    if fit.pooled.sphere:
        if len(names) == 1:
            return [f"{names[0]} needs {needed} points, {shape}, for its own covariance."]
        return ["No class has any spread yet, so all get the same round covariance (regularised)."]
    found = []
    if borrowing := [name for name, borrows in zip(names, fit.borrows, strict=True) if borrows]:
        verb = "needs" if len(borrowing) == 1 else "each need"
        found.append(
            f"{listed(borrowing)} {verb} {needed} points, {shape}, for its own covariance; "
            "until then it borrows from the pooled one (regularised)."
        )
    if fit.pooled.floored:
        found.append(
            "In some direction no class has any spread, so a small variance stands in (regularised)."
        )
    elif not found and not fit.is_well_posed:
        found.append(
            f"A covariance needs {dimension + 1} points, {shape}; a small variance stands in (regularised)."
        )
    return found


def _idle_columns(fit: Fit, features: Sequence[str]) -> list[str]:
    found: list[str] = []
    if fit.count <= 2 or fit.pooled.sphere:
        return found
    if constant := [features[i] for i in np.flatnonzero(~fit.span.varying).tolist()]:
        verb = "is constant, so it changes" if len(constant) == 1 else "are constant, so they change"
        found.append(f"{listed(constant)} {verb} no posterior.")
    dependent = [features[i] for i in np.flatnonzero(fit.span.dependent).tolist()]
    if dependent and fit.count > fit.span.rank + 1:
        found.append(f"{listed(dependent)} duplicate or determine one another; the repeat adds nothing.")
    return found
