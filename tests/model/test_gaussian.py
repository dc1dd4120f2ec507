"""Distances, densities and whitening."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import mahalanobis
from scipy.stats import chi2, multivariate_normal

from gdaviz.model import InputError
from gdaviz.model.basics.gaussian import Gaussian, coverage, principal_axes, rotation
from gdaviz.model.instruments.probe import read_probe
from gdaviz.model.instruments.whitening import Whitening
from gdaviz.model.showing.display import TURNED, WHITENED
from tests.model.samples import clouds, document_of, scipy_scores, textbook

LECTURE = Gaussian.of([0, 0], [[2, 1.7], [1.7, 2]])


def test_the_nearer_point_by_euclid_is_the_farther_by_mahalanobis():
    distances = np.sqrt(LECTURE.squared_distances(np.array([[2, 2], [1, -1]])))
    assert distances.round(2).tolist() == [1.47, 2.58]


def test_density_matches_scipy():
    points = np.random.default_rng(0).normal(size=(20, 2))
    assert_allclose(LECTURE.density(points), multivariate_normal([0, 0], LECTURE.covariance).pdf(points))


@pytest.mark.parametrize("distance", [1, 2, 2.448])
def test_contours_hold_their_stated_share_of_a_sample(distance):
    sample = LECTURE.sample(50_000, np.random.default_rng(0))
    assert coverage(distance) == pytest.approx(chi2.cdf(distance**2, 2))
    assert np.mean(LECTURE.squared_distances(sample) < distance**2) == pytest.approx(coverage(distance), 0.02)


@pytest.mark.parametrize("units", [(1, 1), (1e-9, 1e-9), (1e-3, 1e3), (1e9, 1e-9)])
def test_whitening_turns_and_then_stretches_to_the_identity_with_no_mirror(units):
    for degrees in range(0, 180, 15):
        half = np.diag(units) @ rotation(np.radians(degrees)) @ np.diag([3, 0.2])
        whitening = Whitening.of(Gaussian.of([1, 2], half @ half.T))
        turn, white = whitening.matrix(TURNED), whitening.matrix(WHITENED) @ half
        assert_allclose(whitening.matrix(0), np.eye(2))
        assert_allclose(turn @ turn.T, np.eye(2), atol=1e-14)
        assert_allclose(white @ white.T, np.eye(2), atol=1e-9)
        assert abs(whitening.angle) <= np.pi / 4 + 1e-12
        assert all(np.linalg.det(whitening.matrix(step)) > 0 for step in np.linspace(0, WHITENED, 9))


@pytest.mark.parametrize("covariance", [np.eye(2), [[2, -1], [-1, 2]], [[1, 2], [2, 4]], [[0, 0], [0, 3]]])
def test_principal_axes_rebuild_the_covariance(covariance):
    variances, turn = principal_axes(np.array(covariance, dtype=float))
    assert_allclose(turn * variances @ turn.T, covariance, atol=1e-12)


@pytest.mark.parametrize(
    ("matrix", "words"),
    [
        ([[1, 2], [2, 1]], "no variance"),
        ([[1, 1], [1, 1]], "no variance"),
        ([[2, 4], [4, 8]], "no variance"),
        ([[3, 3], [3, 3]], "no variance"),
        ([[0.1, 0.3], [0.3, 0.9]], "no variance"),
        ([[1, 0.5], [0.2, 1]], "symmetric"),
        ([[0, 0], [0, 1]], "above 0"),
        ([[np.nan, 0], [0, 1]], "finite"),
        ([[1]], "2 × 2"),
    ],
)
def test_a_matrix_that_is_no_covariance_is_refused(matrix, words):
    with pytest.raises(InputError, match=words):
        Gaussian.of([0, 0], matrix)


def test_the_probe_reads_both_distances_and_terms_that_make_the_posteriors():
    X, y = clouds(0)
    means, own, _, counts = textbook(X, y)
    position = np.array([0.5, -1.0])
    readings = read_probe(document_of(X, y).fit, position)
    scores = scipy_scores(position, means, own, counts)[0]
    assert_allclose([each.score for each in readings], scores + np.log(2 * np.pi))
    assert [each.wins for each in readings] == list(scores == scores.max())
    for reading, mean, covariance in zip(readings, means, own, strict=True):
        assert reading.euclidean == pytest.approx(np.linalg.norm(position - mean))
        assert reading.mahalanobis == pytest.approx(mahalanobis(position, mean, np.linalg.inv(covariance)))
