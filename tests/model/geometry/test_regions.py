"""Traced boundaries and regions on a page of 1000 × 700 pixels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import normalised_priors
from gdaviz.model.geometry.conics import conic_name
from gdaviz.model.geometry.sampled import Landmarks, sample_plane
from tests.model import scenes
from tests.model.samples import clouds, fitted
from tests.model.scenes import Scene, faults

PAGE = np.zeros(2), np.eye(2) / 100  # from (−5, −3.5) to (5, 3.5)


def rule(means, variances=None, weights=None):
    variances = variances or [(1, 1)] * len(means)
    gaussians = tuple(Gaussian.of(m, np.diag(v)) for m, v in zip(means, variances, strict=True))
    return GaussianClassifier(
        tuple(range(len(means))), gaussians, normalised_priors(weights or [1] * len(means))
    )


@pytest.mark.parametrize(
    ("kind", "count"),
    [
        (scenes.ordinary, 150),
        (scenes.needles, 200),
        (scenes.specks, 150),
        (scenes.eleven, 40),
        (scenes.clicked, 400),
        (scenes.symmetric, 450),
        (scenes.stamped, 450),
    ],
)
def test_random_scenes_are_traced_within_half_a_pixel(kind, count):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        assert not faults(kind(rng), rng), seed


@pytest.mark.parametrize(
    ("classifier", "lines"),
    [
        pytest.param(rule([(0, 0)]), 0, id="one class"),
        pytest.param(rule([(1, 0), (1, 0)]), 0, id="twins"),
        pytest.param(rule([(1, 0), (0, 1)], weights=[0, 1]), 0, id="a prior of 0"),
        pytest.param(rule([(3.5, -5), (-3.5, 5)]), 1, id="through two corners"),
        pytest.param(rule([(4, 0), (6, 0)]), 1, id="along the rim"),
        pytest.param(rule([(1, 1), (-1, 1), (-1, -1), (1, -1)]), 4, id="four at a point"),
        pytest.param(rule([(-1, 0), (0, 0), (1, 0)], weights=[1, np.exp(-0.5), 1]), 1, id="three on a line"),
        pytest.param(rule([(0.3, 0), (0.3, 0)], [(1, 1), (9, 1)], [1, 3]), 0, id="touching on a line"),
    ],
)
def test_degenerate_layouts_have_just_their_own_lines(classifier, lines):
    scene = Scene(classifier, *PAGE)
    assert not faults(scene, np.random.default_rng(0))
    assert sum(np.ptp(line, axis=0).max() > 0.5 for line in scene.regions().boundaries) == lines


def test_boundaries_that_meet_at_a_glancing_angle_leave_no_gap():
    rng = np.random.default_rng(1771)
    assert not faults(scenes.clicked(rng), rng)


def test_the_check_notices_a_boundary_that_is_a_pixel_out():
    scene = Scene(fitted(*clouds(0)).classifier, *PAGE)
    regions, rng = scene.regions(), np.random.default_rng(0)
    scene.origin = np.array([0.01, 0.01])
    assert len(scenes.false_points(scene, regions, rng))
    assert len(scenes.missed_points(scene, regions, rng))


@pytest.mark.parametrize("deviation", [0.5, 1e-2, 1e-4])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e7)])
def test_a_ring_is_one_closed_line_of_the_right_radius(deviation, scale, offset):
    mean, variances = scale * np.array([1.0, 2.0]) + offset, [[(deviation * scale) ** 2] * 2, [scale**2] * 2]
    scene = Scene(rule([mean, mean], variances), np.full(2, offset), scale * PAGE[1])
    (ring,) = scene.regions().boundaries
    radius = 100 * np.sqrt(-4 * np.log(deviation) / (deviation**-2 - 1))
    assert_allclose(np.linalg.norm(ring - [100, 200], axis=1), radius, rtol=1e-6)
    assert_allclose(ring[0], ring[-1], atol=1e-3)


@pytest.mark.parametrize(
    ("conic", "name"),
    [
        ((0, 0, 0, 1, 2, 3), "line"),
        ((1, 1, 2, 0, 0, -1), "ellipse"),
        ((1, 2, 1, 1, -1, 0), "parabola"),
        ((0, 1, 0, 0, 0, 1), "hyperbola"),
        ((1, 0, -1, 2, 0, 1), "pair of lines"),
        ((1, 0, 0, 0, 0, -1), "pair of lines"),
        ((1, 0, 1, 0, 0, 1), "none"),
        ((1, 0, 0, 2, 0, 1), "none"),
        ((0, 0, 0, 0, 0, 1), "none"),
    ],
)
def test_conics_are_named(conic, name):
    assert conic_name(conic) == name


def test_a_crowd_of_landmarks_does_not_push_a_sampled_boundary():
    rng = np.random.default_rng(0)
    positions = rng.uniform(-30, 30, (60_000, 2))

    def decide(places):
        return (places[:, 0] + places[:, 1] > 0.4).astype(int)

    crowded = sample_plane(decide, 100, 100, Landmarks(positions, decide(positions)))
    bare = sample_plane(decide, 100, 100, Landmarks(positions[:0], decide(positions[:0])))
    offsets = [np.concatenate(found.boundaries).sum(axis=1) for found in (crowded, bare)]
    assert np.nanmax(np.abs(offsets[0] - 0.4)) <= np.nanmax(np.abs(offsets[1] - 0.4)) + 0.5
