"""The figures of a paper's discriminant analysis: its axes, its features, and the classes' normality."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.basics.errors import InputError, or_reason
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import dense
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.data.moments import Moments, merge, within_scatter
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import correlations
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.estimation.fisher import FisherAxes
from gdaviz.model.evaluation.statistics import Statistic, axis_tests, plain_estimate
from gdaviz.model.fit import Fit

_MOST_PRODUCTS = 2e9  # for Mardia's skewness, which is about a second's work
_MOST_QUANTILES = 400
_CHUNK = 2**20  # numbers that are multiplied at a time


class Canonical(NamedTuple):
    """Columns run over Fisher's axes."""

    standardised: Floats  # (D, k)
    structure: Floats  # (D, k)
    centroids: Floats  # (K, k)

    @staticmethod
    def of(fisher: FisherAxes, moments: tuple[Moments, ...]) -> Canonical:
        freedom = max(sum(each.count - 1 for each in moments), 1)
        pooled = within_scatter(moments) / freedom
        means = np.array([each.mean for each in moments])
        standardised = fisher.axes * np.sqrt(pooled.diagonal())[:, None]
        return Canonical(
            standardised, correlations(fisher.axes, pooled), (means - fisher.centre) @ fisher.axes
        )


class FeatureTests(NamedTuple):
    """Each is (D,), with NaN where a feature has no such figure."""

    wilks: Floats
    f: Floats
    p: Floats
    f_to_remove: Floats


class Mardia(NamedTuple):
    skewness: float  # as χ²
    p_skewness: float
    kurtosis: float  # as z
    p_kurtosis: float


@dataclass(frozen=True, eq=False)
class Discriminants:
    """A figure that cannot be had is replaced by the reason."""

    canonical: Canonical | None
    functions: tuple[Floats, Floats] | None  # (K, D) w and (K,) w0, where the classes share a covariance
    tests: tuple[Statistic, ...] | str  # of each axis together with the later ones
    correlations: Floats | None  # canonical ones
    distances: Floats | str  # (K, K), squared, between the means
    features: FeatureTests | str
    mardia: tuple[Mardia | str, ...]

    @staticmethod
    def of(fit: Fit, why_seen: str | None) -> Discriminants:
        estimate = fit.estimate
        assert estimate
        plain = or_reason(lambda: plain_estimate(fit.points, 1.0, "A test of the axes"))
        withheld = why_seen and f"The tests are withheld. {why_seen}"
        eigenvalues = plain.fisher.eigenvalues if isinstance(plain, Estimate) and plain.fisher else None
        return Discriminants(
            Canonical.of(estimate.fisher, estimate.moments) if estimate.fisher else None,
            classification_functions(fit),
            withheld or (plain if isinstance(plain, str) else axis_tests(plain)),
            None if eigenvalues is None else np.sqrt(eigenvalues / (1 + eigenvalues)),
            _NO_DISTANCES if isinstance(plain, str) else mean_distances(plain),
            withheld
            or or_reason(lambda: feature_tests(estimate.moments, None if isinstance(plain, str) else plain)),
            tuple(or_reason(partial(mardia, fit.points, index)) for index in estimate.classes),
        )


_NO_DISTANCES = "The distances between the means need two classes, and a regular pooled covariance."


def classification_functions(fit: Fit) -> tuple[Floats, Floats] | None:
    classifier = fit.classifier
    if not (
        isinstance(classifier, GaussianClassifier) and classifier.is_linear and fit.settings.pooled_share == 1
    ):
        return None
    whitener = classifier.gaussians[0].whitener
    whitened = np.array([each.mean for each in classifier.gaussians]) @ whitener
    return whitened @ whitener.T, classifier.log_priors - np.square(whitened).sum(axis=1) / 2


def mean_distances(plain: Estimate) -> Floats:
    means = plain.pooled.gaussian.whiten(np.array([each.mean for each in plain.moments])).T
    distances: Floats = np.square(means[:, None] - means).sum(axis=2)
    return distances


def one_way_wilks(moments: tuple[Moments, ...]) -> Floats:
    """Return each feature's share of scatter that lies within the classes; NaN for a constant one."""
    within, total = sum(each.scatter.diagonal() for each in moments), merge(moments).scatter.diagonal()
    shares: Floats = np.divide(within, total, out=np.full(len(total), np.nan), where=total > 0)
    return shares.clip(max=1)


def feature_tests(moments: tuple[Moments, ...], plain: Estimate | None) -> FeatureTests:
    from scipy.special import fdtrc  # slow to import

    count, classes, width = sum(each.count for each in moments), len(moments), len(moments[0].mean)
    if classes < 2 or count <= classes:
        raise InputError("A test of each feature needs two classes, and more rows than classes.")
    wilks, to_remove = one_way_wilks(moments), np.full(width, np.nan)
    with np.errstate(divide="ignore", over="ignore"):
        f = (1 / wilks - 1) * (count - classes) / (classes - 1)
    if plain and plain.span.rank == width and plain.fisher and count - classes - width >= 0:
        # T⁻¹ is W⁻¹ less a term for each of Fisher's axes, which spares a second inverse.
        inverse = np.square(dense(plain.pooled.gaussian.whitener)).sum(axis=1)
        explained = np.square(plain.fisher.axes) @ (plain.fisher.eigenvalues / (1 + plain.fisher.eigenvalues))
        to_remove = (
            explained / (inverse - explained).clip(1e-300) * (count - classes - width + 1) / (classes - 1)
        )
    return FeatureTests(wilks, f, fdtrc(classes - 1, count - classes, f), to_remove)


def own_whitened(points: Points, index: int, ddof: int) -> Floats:
    """Return a class's training rows as (D, n) coordinates that its own covariance makes standard."""
    moments = points.moments[index]
    try:
        if moments.count <= points.dimension + 1:
            raise InputError("too few rows")
        gaussian = Gaussian.of(moments.mean, dense(moments.scatter) / (moments.count - ddof))
    except InputError:
        raise InputError(
            f"more than {points.dimension + 1:,} rows in the class, spread in every direction"
        ) from None
    return np.hstack([gaussian.whiten(block.values[block.fitted_labels == index]) for block in points.blocks])


def mardia(points: Points, index: int) -> Mardia:
    """Test one class of m rows for skewness and kurtosis.

    With gᵢⱼ = (xᵢ − μ)ᵀS⁻¹(xⱼ − μ), and S divided by m, the first is χ² = Σ gᵢⱼ³ / 6m, and the second
    z = (mean gᵢᵢ² − D(D + 2)) / √(8D(D + 2) / m).
    """
    count, width = points.moments[index].count, points.dimension
    if count * width * min(width**2, count) > _MOST_PRODUCTS:
        raise InputError("Mardia's test is withheld: with so many rows and features it would take too long.")
    try:
        z = own_whitened(points, index, ddof=0)
    except InputError as lack:
        raise InputError(f"Mardia's test needs {lack}.") from None
    if width**2 < count:  # Σ g³ is the squared size of the third moments
        cubes = sum(float(np.square((z * row) @ z.T).sum()) for row in z)
    else:
        parts = (
            z[:, start : start + _CHUNK // count + 1].T @ z for start in range(0, count, _CHUNK // count + 1)
        )
        cubes = sum(float((part * part * part).sum()) for part in parts)
    skewness, fourth = cubes / (6 * count), float(np.square(np.einsum("dn,dn->n", z, z)).mean())
    normal = width * (width + 2)
    kurtosis = (fourth - normal) / math.sqrt(8 * normal / count)
    return Mardia(
        skewness, _p_of_skewness(skewness, count, width), kurtosis, _p_of_kurtosis(fourth, count, width)
    )


def _p_of_skewness(chi2: float, n: int, d: int) -> float:
    """Test with Mardia's correction, without which a small Gaussian sample is seldom rejected."""
    correction = (d + 1) * (n + 1) * (n + 3) / (n * ((n + 1) * (d + 1) - 6))
    return Statistic.of(chi2, chi2 * correction, d * (d + 1) * (d + 2) // 6).p


def _p_of_kurtosis(fourth: float, n: int, d: int) -> float:
    """Test by the exact mean and variance.

    Those of a large sample reject small Gaussian ones far too often.
    """
    mean = d * (d + 2) * (n - 1) / (n + 1)
    variance = 8 * d * (d + 2) * (n - 3) * (n - d - 1) * (n - d + 1) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    return math.erfc(abs(fourth - mean) / math.sqrt(2 * variance)) if variance > 0 else math.nan


@dataclass(frozen=True, eq=False)
class Quantiles:
    by_class: dict[int, Floats]  # (m, 2): χ²'s quantile, and the squared distance; of many rows, a choice

    @staticmethod
    def job(points: Points) -> Job[Quantiles]:
        return Job(_quantiles, (points,), is_quick=len(points) * points.dimension**2 < 1e6)


def _quantiles(points: Points, _: Progress) -> Quantiles:
    from scipy.special import chdtri  # slow to import

    found = {}
    for index, moments in points.moments.items():
        if not isinstance(z := or_reason(partial(own_whitened, points, index, 1)), str):
            count = moments.count
            even = np.linspace(0, count - 1, min(count, _MOST_QUANTILES)).round().astype(int)
            ranks = np.union1d(even, count - np.geomspace(1, count, 100).astype(int))  # and the far tail
            distances = np.sort(np.einsum("dn,dn->n", z, z))[ranks]
            found[index] = np.column_stack([chdtri(points.dimension, 1 - (ranks + 0.5) / count), distances])
    return Quantiles(found)
