"""What the window asks of a document, frame after frame."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gdaviz.model.analysis import Analysis
from gdaviz.model.edits import classes, data, options, points, shaping
from gdaviz.model.generators import CASES
from gdaviz.model.judging.judgement import Judgement
from gdaviz.model.projection import Plane
from gdaviz.model.remarks import remarks
from gdaviz.model.viewport import Viewport
from tests.model.samples import MODELS, clicks, clouds, document_of

PARTS = [name for name, member in vars(Analysis).items() if isinstance(member, cached_property)]


def check_every_part(seed):
    rng = np.random.default_rng(seed)
    X, y = clicks(rng, rng.integers(1, 10), rng.integers(1, 4), rng.choice([1, 2, 2, 3, 5]))
    X = (X + rng.choice([0, 1e8])) * 10.0 ** rng.integers(-9, 10, rng.choice([1, X.shape[1]]))
    document = document_of(X, y - (seed % 5 == 0), model=MODELS[seed % 3], threshold=rng.choice([1, 3]))
    document = data.choose_plane(document, Plane(rng.choice(["features", "fisher", "pca"])))
    document = options.instruments(document, whitening=2.0, axis=(0.6, 0.8) if seed % 2 else None)
    document = options.show(document, histogram_of=rng.choice(["axis", "log_ratio"]))
    if seed % 4 == 0:
        document = classes.choose_priors(document, rng.integers(2, size=len(document.classes)).tolist())
    analysis = Analysis(document)
    for name in PARTS:
        getattr(analysis, name)
    view = analysis.framing()
    assert np.isfinite([view.x, view.y, 1 / view.width, 1 / view.height, *analysis.points.values.flat]).all()
    if analysis.histogram:
        assert analysis.histogram.counts.sum() == analysis.tally.training.total
    if analysis.fit:
        assert analysis.fit.is_well_posed or remarks(document, analysis.fit, analysis.axis_titles)
        Judgement.of(document, analysis.full_fit)


def test_every_part_can_be_had_for_any_few_points():
    for seed in range(200):
        check_every_part(seed)


@pytest.mark.parametrize("name", CASES)
def test_a_standard_case_follows_its_seed_and_size(name):
    first, again, other = (CASES[name].generate(25, seed).points for seed in (1, 1, 2))
    assert_array_equal(first.values, again.values)
    assert not np.array_equal(first.values, other.values)
    assert np.bincount(first.labels).max() == 25


def test_the_axis_never_mirrors_as_one_class_passes_the_other():
    document = document_of(*clouds(0, (20, 20), gap=0))
    shape, earlier, axes = shaping.own_shape(document, 1), None, []
    for x in np.linspace(4, -4, 8):
        moved = shaping.transform(document, shape, document.points.moments[0].mean + np.array([x, 0]))
        analysis = Analysis(moved, earlier)
        axes.append(analysis.axis.weights)
        earlier = analysis.continuity(in_gesture=True)
    assert_allclose(axes, [axes[0]] * 8)
    assert_allclose(Analysis(moved).axis.weights, -axes[0])


def test_histogram_counts_match_numpy_and_its_bins_hold_still_in_a_drag():
    X, y = clouds(1)
    first = Analysis(document_of(X, y))
    bins, scores = first.histogram.bins, first.axis.scores(X)
    for index, counts in enumerate(first.histogram.counts):
        assert_array_equal(counts, np.histogram(scores[y == index], bins.count, (bins.low, bins.high))[0])
    nudged = points.shift(first.document, np.arange(30), np.array([0.2, 0.1]))
    dragged = Analysis(nudged, first.continuity(in_gesture=True))
    assert dragged.histogram.bins == bins
    assert dragged.released().histogram.bins == Analysis(nudged).histogram.bins


def test_fishers_cut_lies_on_fishers_boundary():
    analysis = Analysis(document_of(*clouds(2, (30, 12)), model="fisher", threshold=3))
    axis = analysis.axis
    (cut,) = axis.cuts
    place = axis.fisher.centre + cut * axis.weights / (axis.weights @ axis.weights)
    assert_allclose(analysis.classifier.posteriors(place[None]), [[0.75, 0.25]])


def test_true_gaussians_classify_with_no_points():
    analysis = Analysis(points.clear(CASES["spheres"].generate()))
    assert analysis.fit is None
    assert analysis.classifier.decide(np.array([[-1, 0], [1, 0]])).tolist() == [0, 1]


def test_a_threshold_stands_aside_for_a_third_class():
    document = document_of(*clouds(3))
    wary = Analysis(replace(document, settings=replace(document.settings, threshold=9)))
    assert_array_equal(wary.tally.predicted, Analysis(document).tally.predicted)
    assert "set aside" in remarks(wary.document, wary.fit, document.features)[0]


def test_axes_are_equally_scaled_where_the_ranges_are_comparable():
    assert Viewport.around(np.array([[0, 0], [4, 2]])).equal
    assert not Viewport.around(np.array([[0, 0], [400, 2]])).equal


def test_an_edit_that_changes_no_fit_refits_nothing():
    first = Analysis(document_of(*clouds(1, dimension=4)))
    fits = first.fit, first.full_fit, first.full_tally
    probed = Analysis(options.place_probe(first.document, (1, 1)), first.continuity(in_gesture=True))
    assert (probed.fit, probed.full_fit, probed.full_tally) == fits
    other = Analysis(options.choose_model(first.document, "lda"), first.continuity(in_gesture=True))
    assert other.full_fit.classifier.is_linear
