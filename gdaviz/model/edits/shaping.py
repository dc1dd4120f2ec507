"""Taking hold of a whole class, or of its true Gaussian."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import EPSILON, Gaussian, covariance_factor, principal_axes, rotation
from gdaviz.model.basics.matrices import dense
from gdaviz.model.document import Document, Truth
from gdaviz.model.edits import classes, points
from gdaviz.model.estimation.covariances import own_covariance

HANDLE_DISTANCE = 2.0  # the contour that carries the handles; with one feature they stand at ±σ
_FLAT = 1e-12  # a class whose variances are further apart than this lies on a line
_ROUNDING = 64 * EPSILON  # the spread, for its distance from 0, that turning a line can leave
_THINNEST = 1e-4  # share of its size below which one drag cannot squeeze an axis


@dataclass(frozen=True, eq=False)
class Shape:
    """A class's own mean and covariance, whatever the model does with them; or its truth's."""

    index: int
    true: bool
    mean: Floats
    covariance: Floats

    @property
    def rank(self) -> int:
        """Judged on the correlations, so that the columns' units do not matter."""
        scale = np.sqrt(np.diag(self.covariance))
        varying = scale > _ROUNDING * np.abs(self.mean)
        correlation = self.covariance[np.ix_(varying, varying)] / scale[varying] / scale[varying, None]
        return int((np.linalg.eigvalsh(correlation) > _FLAT).sum())

    @property
    def arms(self) -> Floats:
        """(D, D): a row from the mean to a handle along each principal axis, or zeros where it is flat."""
        if len(self.mean) == 1:
            return np.sqrt(self.covariance) * self.rank
        variances, turn = principal_axes(self.covariance)
        variances[variances.argsort()[: 2 - self.rank]] = 0
        arms: Floats = HANDLE_DISTANCE * np.sqrt(variances)[:, None] * turn.T
        return arms


def why_not_shaped(document: Document) -> str | None:
    if document.dimension > 2:
        return f"A mean and covariance can be set for one or two features, not for {document.dimension:,}."
    if document.reduction:
        return None
    if document.schema.derives_features:
        return "These features are derived, so their mean and covariance cannot be set."
    if any(each.levels for each in document.schema.columns):
        return "A feature is text, so its mean and covariance cannot be set."
    return None


def shapes(document: Document) -> list[Shape]:
    """Return all that can be taken hold of in data of one or two features."""
    if why_not_shaped(document):
        return []
    found = [own_shape(document, index) for index in document.points.moments]
    for index, each in enumerate(document.classes):
        if each.truth and document.show.truth:
            found.append(shape_of(document, index, True))
    return found


def own_shape(document: Document, index: int) -> Shape:
    moments = document.points.moments.get(index)
    if moments is None:
        raise InputError(f"{document.classes[index].name} has no points yet.")
    return Shape(index, False, moments.mean, dense(own_covariance(moments, document.settings.ddof)))


def transform(document: Document, shape: Shape, mean: Floats, matrix: Floats | None = None) -> Document:
    """Map a shape by x → mean + matrix (x − the old mean). A class's test rows go along."""
    if shape.true:
        covariance = shape.covariance if matrix is None else matrix @ shape.covariance @ matrix.T
        return set_truth(document, shape.index, Gaussian.of(mean, (covariance + covariance.T) / 2))
    return points.map_class(document, shape.index, shape.mean, mean, matrix)


def pull_arm(document: Document, shape: Shape, arm: Floats, target: Floats) -> Document:
    """Turn the shape until the arm points at the target, and stretch that axis to reach it."""
    reach = target - shape.mean
    along = arm / np.linalg.norm(arm)
    stretch = max(float(np.linalg.norm(reach) / np.linalg.norm(arm)), _THINNEST)
    if len(arm) == 1:
        return transform(document, shape, shape.mean, np.array([[stretch]]))
    turn = rotation(float(np.arctan2(reach[1], reach[0]) - np.arctan2(arm[1], arm[0])))
    return transform(document, shape, shape.mean, turn @ (np.eye(2) + (stretch - 1) * np.outer(along, along)))


def _check_has_spread(document: Document, shape: Shape) -> None:
    if shape.rank < document.dimension:
        name = document.classes[shape.index].name
        raise InputError(
            f"{name} lies on a line: it can be moved and turned, but not widened. Add a point off the line."
            if document.dimension == 2
            else f"{name} has no spread in some direction, so it can be moved but not reshaped."
        )


def reshape(document: Document, index: int, target: Gaussian) -> Document:
    """Move the class's points so that their mean and covariance are the target's."""
    shape = own_shape(document, index)
    _check_has_spread(document, shape)
    return transform(
        document,
        shape,
        target.mean,
        covariance_factor(target.covariance) @ np.linalg.inv(covariance_factor(shape.covariance)),
    )


def set_truth(
    document: Document, index: int, gaussian: Gaussian | None, prior: float | None = None
) -> Document:
    if gaussian and (reason := why_not_shaped(document)):
        raise InputError(reason)
    earlier = document.classes[index].truth
    others = [each.truth.prior for each in document.classes if each.truth]
    if prior is None:
        prior = earlier.prior if earlier else float(np.mean(others or [1.0]))
    if not 0 <= prior < np.inf:
        raise InputError("A prior must be a number, and cannot be negative.")
    changed = classes.change(document, index, truth=Truth(gaussian, prior) if gaussian else None)
    return replace(changed, show=replace(document.show, truth=True))


def add_truth(document: Document, index: int) -> Document:
    """Give a class a true Gaussian: that of its own points if they have one, or else a standard one."""
    count = document.dimension
    if count > 2:
        raise InputError("True Gaussians need data with one or two features.")
    shape = own_shape(document, index) if index in document.points.moments else None
    mean = shape.mean if shape else np.eye(count)[0] * (3.0 * index - 1.5)
    return set_truth(
        document,
        index,
        Gaussian.of(mean, shape.covariance if shape and shape.rank == count else np.eye(count)),
    )


def set_mean(document: Document, value: float, index: int, true: bool, feature: int) -> Document:
    """Set one coordinate of a true Gaussian's mean, or move a class's points to have it."""
    shape = shape_of(document, index, true)
    return transform(document, shape, np.where(np.arange(len(shape.mean)) == feature, value, shape.mean))


def set_covariance(
    document: Document, value: float, index: int, true: bool, cell: tuple[int, int]
) -> Document:
    """Set an entry of a true covariance, with its mirror; or reshape a class's points to have it."""
    shape = shape_of(document, index, true)
    covariance = shape.covariance.copy()
    covariance[cell] = covariance[cell[::-1]] = value
    if true:
        return set_truth(document, index, Gaussian.of(shape.mean, covariance))
    _check_has_spread(document, shape)
    return reshape(document, index, Gaussian.of(shape.mean, covariance))


def shape_of(document: Document, index: int, true: bool) -> Shape:
    if not true:
        return own_shape(document, index)
    if (truth := document.classes[index].truth) is None:
        raise InputError(f"{document.classes[index].name} has no true Gaussian.")
    return Shape(index, True, truth.gaussian.mean, dense(truth.gaussian.covariance))


def sample_truth(document: Document, index: int, count: int) -> Document:
    """Replace the class's training points by a sample from its true Gaussian."""
    truth = document.classes[index].truth
    if truth is None:
        raise InputError(
            f"{document.classes[index].name} has no true Gaussian. Drag one out with the Gaussian tool."
        )
    document, rng = points.remove(
        document, np.flatnonzero(document.points.fitted_labels == index)
    ).draw_random()
    return points.add(document, truth.gaussian.sample(count, rng), index)


def true_prior(document: Document, index: int) -> float:
    """Return a true Gaussian's prior as a probability. A new one gets an even share."""
    weights = {i: each.truth.prior for i, each in enumerate(document.classes) if each.truth}
    total = sum(weights.values())
    return weights[index] / total if index in weights and total else 1 / len({*weights, index})
