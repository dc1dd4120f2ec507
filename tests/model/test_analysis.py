"""What the window asks of a document, frame after frame."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import lazy
from gdaviz.model.data.projection import Plane
from gdaviz.model.describing.remarks import remarks
from gdaviz.model.edits import classes, data, options, points, shaping
from gdaviz.model.samples.generators import CASES
from gdaviz.model.showing.viewport import Viewport
from tests.model.samples import MODELS, clicks, clouds, document_of, fitted, scipy_posteriors

PARTS = [name for name, member in vars(Analysis).items() if isinstance(member, lazy)]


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
    assert np.isfinite(
        [view.x, view.y, 1 / view.width, 1 / view.height, *analysis.plane.points.values.flat]
    ).all()
    if analysis.histogram:
        assert analysis.histogram.counts.sum() == analysis.plane.predictions.training.total
    if analysis.plane.estimate:
        assert analysis.full.estimate.is_well_posed or remarks(document, analysis.full)
        Analysis(document).evaluation.run()


def test_every_part_can_be_had_for_any_few_points():
    for seed in range(200):
        check_every_part(seed)


@pytest.mark.parametrize("name", CASES)
def test_a_standard_case_follows_its_seed_and_size(name):
    first, again, other = (CASES[name].generate(25, seed).points for seed in (1, 1, 2))
    assert_array_equal(first.values, again.values)
    assert not np.array_equal(first.values, other.values)
    assert np.bincount(first.labels[~first.held_out]).max() == round(25 * max(CASES[name].shares or [1]))


def test_the_axis_never_mirrors_as_one_class_passes_the_other():
    document = document_of(*clouds(0, (20, 20), gap=0))
    shape, earlier, axes = shaping.own_shape(document, 1), None, []
    for x in np.linspace(4, -4, 8):
        moved = shaping.transform(document, shape, document.points.moments[0].mean + np.array([x, 0]))
        analysis = Analysis(moved, earlier)
        axes.append(analysis.plane.axis.weights)
        earlier = analysis.carry_over(in_gesture=True)
    assert_allclose(axes, [axes[0]] * 8)
    assert_allclose(Analysis(moved).plane.axis.weights, -axes[0])


def test_histogram_counts_match_numpy_and_its_bins_hold_still_in_a_drag():
    X, y = clouds(1)
    first = Analysis(document_of(X, y))
    bins, scores = first.histogram.bins, first.plane.axis.scores(X)
    for index, counts in enumerate(first.histogram.counts):
        assert_array_equal(counts, np.histogram(scores[y == index], bins.count, (bins.low, bins.high))[0])
    nudged = points.shift(first.document, np.arange(30), np.array([0.2, 0.1]))
    dragged = Analysis(nudged, first.carry_over(in_gesture=True))
    assert dragged.histogram.bins == bins
    assert dragged.released().histogram.bins == Analysis(nudged).histogram.bins


def test_fishers_cut_lies_on_fishers_boundary():
    analysis = Analysis(document_of(*clouds(2, (30, 12)), model="fisher", threshold=3))
    axis = analysis.plane.axis
    (cut,) = axis.cuts
    place = axis.fisher.centre + cut * axis.weights / (axis.weights @ axis.weights)
    assert_allclose(analysis.plane.classifier.posteriors(place[None]), [[0.75, 0.25]])


def test_true_gaussians_classify_with_no_points():
    analysis = Analysis(points.clear(CASES["spheres"].generate()))
    assert analysis.plane.estimate is None
    assert analysis.plane.rule.predict(np.array([[-1, 0], [1, 0]])).tolist() == [0, 1]


def test_a_threshold_stands_aside_for_a_third_class():
    document = document_of(*clouds(3))
    wary = Analysis(replace(document, settings=replace(document.settings, threshold=9)))
    assert_array_equal(wary.plane.predictions.predicted, Analysis(document).plane.predictions.predicted)
    assert "set aside" in remarks(wary.document, wary.full)[0]


def test_axes_are_equally_scaled_where_the_ranges_are_comparable():
    assert Viewport.around(np.array([[0, 0], [4, 2]])).equal
    assert not Viewport.around(np.array([[0, 0], [400, 2]])).equal


def test_an_edit_works_out_only_what_depends_on_it():
    first = Analysis(document_of(*clouds(1, dimension=4)))

    def results(analysis):
        return analysis.full.estimate, analysis.plane.estimate, analysis.full.predictions

    def reused(document):
        now = results(Analysis(document, first.carry_over(in_gesture=True)))
        return [new is old for new, old in zip(now, before, strict=True)]

    before = results(first)
    assert reused(options.place_probe(first.document, (1, 1))) == [True, True, True]
    assert reused(classes.equal_priors(first.document)) == [True, True, False]
    assert reused(data.choose_plane(first.document, Plane("pca"))) == [True, False, True]
    assert reused(options.choose_model(first.document, "lda")) == [False, False, False]


def test_numbers_off_the_plot_are_those_of_all_the_features_whatever_the_plane():
    X, y = clouds(2, (60, 40), dimension=5, gap=0.4)
    expected = roc_auc_score(y, fitted(X, y).classifier.posteriors(X)[:, 1])
    analyses = [
        Analysis(data.choose_plane(document_of(X, y), Plane(kind))) for kind in ("fisher", "pca", "features")
    ]
    assert [each.full.roc().area for each in analyses] == pytest.approx([expected] * 3)
    assert all(np.array_equal(each.histogram.counts, analyses[0].histogram.counts) for each in analyses)


def test_true_gaussians_alone_take_the_model_the_priors_and_the_threshold():
    document = classes.set_prior(points.clear(CASES["different"].generate()), 0, 0.8)
    truths, at = [each.truth.gaussian for each in document.classes], np.array([[0.3, 0.5], [-1, 2]])
    means, covariances = [each.mean for each in truths], [each.covariance for each in truths]
    assert classes.priors(document) == pytest.approx({0: 0.8, 1: 0.2})
    for model, used in (("qda", covariances), ("lda", [np.mean(covariances, axis=0)] * 2)):
        fit = Analysis(options.settings(document, model=model, threshold=3)).full
        assert_allclose(fit.classifier.posteriors(at), scipy_posteriors(at, means, used, [0.8, 0.2]))
        assert (fit.rule.threshold, fit.classifier.is_linear) == (3, model == "lda")
