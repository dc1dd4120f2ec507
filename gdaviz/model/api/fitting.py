"""Makes a script's model: from its arrays, or from the document of a window."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdaviz.model.api.arguments import check_applies, decision_settings, prior_weights, reject_settings
from gdaviz.model.api.fitted import Model, Reduced
from gdaviz.model.api.inputs import (
    Table,
    checked_labels,
    checked_values,
    column_names,
    in_class_order,
    plain_names,
)
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.classifiers.protocol import normalised_priors
from gdaviz.model.data.pictures import unit_rows
from gdaviz.model.data.points import UNLABELLED, Points
from gdaviz.model.describing.remarks import why_no_model
from gdaviz.model.document import Document
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings

Priors = Sequence[float] | Mapping[Any, float] | Literal["equal"] | None


def fit(
    X: Table,
    y: ArrayLike,
    model: str = "qda",
    *,
    priors: Priors = None,
    cutoff: float | None = None,
    costs: ArrayLike | None = None,
    reject: float | None = None,
    classes: Sequence[Any] | None = None,
    select: str | None = None,
    reduce: str | None = None,
    normalise: bool = False,
    **options: Any,
) -> Model:
    """Fit (n, D) values X to n labels y. `options` are the other fields of `Settings`."""
    values = unit_rows(checked_values(X)) if normalise else checked_values(X)
    are_pictures = getattr(X, "ndim", 2) == 3  # whose pixels share a unit
    picture_shape = np.shape(np.asarray(X))[1:] if are_pictures else None
    order, (labels, codes) = classes, np.unique(checked_labels(y, len(values)), return_inverse=True)
    if order is not None:
        if len(order) != len(labels) or set(order) != set(labels.tolist()):
            raise InputError(f"`classes` must put these in order: {labels.tolist()}.")
        places = np.array([labels.tolist().index(each) for each in order])
        labels, codes = labels[places], np.argsort(places)[codes]
    reducer = Reducer.named(select, reduce, options.get("standardise", not are_pictures))
    if len(labels) > MAX_CLASSES:
        raise InputError(f"There are {len(labels):,} different labels; gdaviz takes at most {MAX_CLASSES}.")
    deciding = decision_settings(len(labels), options.pop("threshold", None), cutoff, costs)
    deciding |= reject_settings(reject, options.pop("reject_cost", None))
    settings = Settings(model, **options, **deciding)
    check_applies(settings, priors is not None, settings.has_decision_rule)
    weights = prior_weights(in_class_order(priors, labels.tolist()), len(labels))
    if weights is not None:
        normalised_priors(weights)  # refuses what a fit would set aside
    points, reduced = Points.of(values, codes), None
    if reducer:
        reduced = Reduced(reducer, reducer.fitted(points, plain_names(points.dimension)), points)
        points = reduced.projection.of_points(points)
    fitted = Fit(points, settings, None if weights is None else tuple(enumerate(weights)))
    assert fitted.rule
    return Model(labels, column_names(X), fitted, fitted.rule, reduced, normalise, picture_shape)


def model_of(document: Document, labels: NDArray[Any]) -> Model:
    """Return a document's model. `labels` has one for each of its classes; those with no rows drop out."""
    whole, points = document.fit, document.points
    if not points.moments or whole.rule is None:
        raise InputError(why_no_model(document))
    present = list(whole.classes)
    places = np.full(len(labels) + 1, UNLABELLED)
    places[present] = range(len(present))
    costs = None if whole.rule.costs is None else tuple(map(tuple, whole.rule.costs.tolist()))
    fitted = Fit(
        Points.of(points.values, places[points.labels], points.held_out, points.rows),
        replace(document.settings, costs=costs, threshold=1.0)
        if document.settings.costs
        else document.settings,
        whole.priors and tuple(enumerate(whole.rule.classifier.priors.tolist())),
        categories=whole.categories,
    )
    assert fitted.rule
    normalises = bool(document.schema.picture and document.schema.picture.normalised)
    if document.reducer and document.reduction:
        unreduced = Points.of(
            document.validation.unreduced.values, fitted.points.labels, points.held_out, points.rows
        )
        reduced = Reduced(document.reducer, document.reduction, unreduced)
        return Model(labels[present], document.schema.features, fitted, fitted.rule, reduced, normalises)
    return Model(
        labels[present], document.features, fitted, fitted.rule, None, normalises and not document.reduction
    )
