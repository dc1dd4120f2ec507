"""What there is to say about a fit, in a student's words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from gdaviz.model.basics.wording import agreeing, listed, only_if, quoted
from gdaviz.model.classifiers.parts import Naming
from gdaviz.model.document import Document
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.fit import Fit

_MANY_CLICKS = 20  # a class with more rows is not asked for more
_FLOORED = "In some direction no class has any spread, so a small variance stands in (regularised)."


Remedy = Literal[
    "points", "shrink", "features", "standardise", "another model", "priors", "costs", "groups", "data"
]


class Note(NamedTuple):
    text: str
    remedy: Remedy | None = None  # None if no one command would help


def why_no_model(document: Document) -> str:
    """Give the reason for a document that has no fit, naming the label if that is what is empty."""
    if document.table and document.schema.label and len(document.points) and not document.points.moments:
        return f"There is no model yet: no training row has a class in {quoted(document.label)}."
    return "There is no model yet: it takes at least one point with a class."


def remarks(document: Document, fit: Fit) -> list[str]:
    return [note.text for note in notes_on(document, fit)]


def notes_on(document: Document, fit: Fit) -> list[Note]:
    """Return what a user should know about the model on all the features, the most pressing first."""
    estimate, features = fit.estimate, document.features
    if estimate is None:
        return []
    names = [document.classes[index].name for index in fit.classes]
    assert fit.classifier
    more: Remedy = "points" if document.drawn else "features"
    found = _of_gaussians(estimate, fit, names, features, more) if fit.is_gaussian else []
    own: Remedy = "standardise" if "standardise" in fit.settings.kind.options else "another model"
    found += [Note(text, own) for text in fit.classifier.remarks(Naming(names, features))]
    ignores_repeats = fit.settings.kind.ignores_repeats and not fit.settings.shrinkage
    found += [Note(text, more) for text in _idle_columns(estimate, features, ignores_repeats)]
    if len(names) == 1:
        one = "With one class there is no boundary and no Fisher axis."
        found.append(Note(one, "points" if document.drawn else "data"))
    elif estimate.fisher is None:
        decides = ", so the priors decide" if fit.settings.pooled_share == 1 else ""
        found.append(Note(f"The means are equal: there is no Fisher axis{decides}.", more))
    tested = {index for block in document.points.blocks for index in block.test_classes if index >= 0}
    if unseen := [document.classes[index].name for index in sorted(tested - set(fit.classes))]:
        found.append(Note(f"No training row is of class {listed(unseen)}: such test rows count as errors."))
    return found + _set_aside(document, fit)


def _set_aside(document: Document, fit: Fit) -> list[Note]:
    """Name the settings that the model cannot use."""
    settings, found = document.settings, []
    if fit.classifier and not fit.classifier.has_posteriors:
        if document.chosen_priors or settings.has_decision_rule:
            text = f"{settings.title} gives no posteriors, so priors, costs and rejection are set aside."
            found.append(Note(text, "another model"))
        return found
    if settings.threshold != 1 and len(fit.classes) > 2:
        found.append(
            Note("The cut-off is set aside: with more than two classes, the costs do its job.", "costs")
        )
    if document.chosen_priors and not settings.kind.takes_priors:
        text = f"{settings.title} takes the classes as equally likely, so the priors are set aside."
        found.append(Note(text, "another model"))
    elif document.chosen_priors and not any(document.classes[index].prior for index in fit.classes):
        found.append(Note("Every class with points has a prior of 0, so the counts stand in.", "priors"))
    return found


def _of_gaussians(
    estimate: Estimate, fit: Fit, names: Sequence[str], features: Sequence[str], more: Remedy
) -> list[Note]:
    pairs = zip(estimate.moments, estimate.singular, strict=True)
    lacks_no_rows = any(is_singular and moments.count > _MANY_CLICKS for moments, is_singular in pairs)
    if has_many_features(estimate) or lacks_no_rows:
        found = [Note(text, more) for text in _too_few_rows(estimate, names, features)]
    else:
        found = [Note(text, more) for text in _missing_spread(estimate, names)]
    if noisy := barely_enough_rows(fit):
        cure = "automatic shrinkage" if fit.settings.kind.blends else "LDA with automatic shrinkage"
        whose = f"In {_classes([names[place] for place in noisy])}, the covariance"
        whose = "The pooled covariance" if fit.settings.pooled_share else whose
        text = (
            f"{whose} has under {2 * estimate.span.rank:,} rows for {estimate.span.rank:,} features. "
            f"It is exact but noisy, and {cure} usually predicts better."
        )
        found.append(Note(text, "shrink" if fit.settings.kind.blends else "another model"))
    return found


def has_many_features(estimate: Estimate) -> bool:
    """Say whether the rules for many features apply, and not those for clicks in a plane."""
    return not estimate.pooled.sphere and (estimate.span.rank > 2 or estimate.pooled.shrunk)


def barely_enough_rows(fit: Fit) -> list[int]:
    """Return the places of the classes whose exact covariance rests on under two rows a feature."""
    estimate = fit.estimate
    if (
        estimate is None
        or not has_many_features(estimate)
        or fit.settings.blend.shrinkage
        or not fit.is_gaussian
    ):
        return []
    rows = [estimate.count if fit.settings.pooled_share else each.count for each in estimate.moments]
    return [
        place
        for place, n in enumerate(rows)
        if n < 2 * estimate.span.rank and not estimate.regularised[place]
    ]


def _too_few_rows(estimate: Estimate, names: Sequence[str], features: Sequence[str]) -> list[str]:
    """Say why each covariance of many features is regularised: too few rows, or a column that is flat."""
    found, width = [], estimate.span.rank
    if estimate.pooled.shrunk:
        stand_in = "Fisher's axes use it" if estimate.shrinkage else "it is"
        found.append(
            f"A pooled covariance of {width:,} features needs {width + len(names):,} rows, and there are "
            f"{estimate.count:,}, so {stand_in} shrunk automatically towards its diagonal (regularised)."
        )
    causes: dict[str, list[str]] = {}
    for name, moments, is_singular in zip(names, estimate.moments, estimate.singular, strict=True):
        if not is_singular:
            continue
        flat = list(compress(features, estimate.span.varying & (moments.scatter.diagonal() == 0)))
        if moments.count <= width:
            cause = f"a covariance of {width:,} features needs {width + 1:,} rows, and there are fewer"
        elif flat:
            cause = f"{listed(flat, 3)} never {'varies' if len(flat) == 1 else 'vary'}"
        else:
            cause = "some features determine one another"
        causes.setdefault(cause, []).append(name)
    if causes:
        reasons = "; in ".join(f"{_classes(borrowing)}, {cause}" for cause, borrowing in causes.items())
        borrowers = "every class borrows" if all(estimate.borrows) else "such a class borrows"
        found.append(f"In {reasons}. So {borrowers} from the pooled covariance (regularised).")
    return found + only_if(estimate.pooled.floored, [_FLOORED])


def _missing_spread(estimate: Estimate, names: Sequence[str]) -> list[str]:
    dimension = len(estimate.span.centre)
    needed = (dimension if estimate.pooled.sphere else max(estimate.span.rank, min(dimension, 2))) + 1
    shape = {2: "not all the same", 3: "not on one line"}.get(needed, "spread in every direction")
    if estimate.pooled.sphere:
        if len(names) == 1:
            return [f"{names[0]} needs {needed} points, {shape}, for its own covariance."]
        return ["No class has any spread yet, so all get the same round covariance (regularised)."]
    found = []
    if borrowing := [name for name, borrows in zip(names, estimate.borrows, strict=True) if borrows]:
        verb = "needs" if len(borrowing) == 1 else "each need"
        found.append(
            f"{listed(borrowing)} {verb} {needed} points, {shape}, for its own covariance; "
            "until then it borrows from the pooled one (regularised)."
        )
    if estimate.pooled.floored:
        found.append(_FLOORED)
    elif not found and not estimate.is_well_posed:
        found.append(
            f"A covariance needs {dimension + 1} points, {shape}; a small variance stands in (regularised)."
        )
    return found


def _idle_columns(estimate: Estimate, features: Sequence[str], ignores_repeats: bool) -> list[str]:
    found: list[str] = []
    if estimate.count <= 2 or estimate.pooled.sphere:
        return found
    if constant := [features[i] for i in np.flatnonzero(~estimate.span.varying).tolist()]:
        verb = "is constant, so it changes" if len(constant) == 1 else "are constant, so they change"
        found.append(f"{listed(constant)} {verb} no posterior.")
    dependent = [features[i] for i in np.flatnonzero(estimate.span.dependent).tolist()]
    if dependent and estimate.count > estimate.span.rank + 1 and not estimate.pooled.shrunk:
        effect = "adds nothing" if ignores_repeats else "counts again under this model"
        found.append(f"{listed(dependent)} duplicate or determine one another; the repeat {effect}.")
    return found


def _classes(names: Sequence[str]) -> str:
    return f"{agreeing(len(names), 'class', 'classes')} {listed(names)}"


def why_no_posteriors(fit: Fit) -> str | None:
    if fit.settings.kind.has_posteriors or not fit.points.moments:
        return None
    return f"{fit.settings.title} gives no posteriors, so priors, costs and rejection do not apply."


def why_no_threshold(fit: Fit) -> str | None:
    if len(fit.classes) < 2:
        return "There is no boundary yet: it takes two classes."
    if len(fit.classes) > 2:
        return (
            why_no_posteriors(fit) or "A cut-off needs exactly two classes. With more, the costs do its job."
        )
    return why_no_posteriors(fit) or (None if fit.has_threshold else "A prior of 0 leaves no choice to tilt.")
