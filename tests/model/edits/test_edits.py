from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gdaviz.model import InputError
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.document import Document, named_classes
from gdaviz.model.edits import classes, data, options, points, sampling, shaping
from gdaviz.model.samples.generators import CASES
from gdaviz.model.showing.display import Instruments
from tests.model.samples import IRIS, clouds, document_of

TARGET = Gaussian.of([3, -1], [[2, 1.7], [1.7, 2]])


@pytest.mark.parametrize("divisor", ["unbiased", "mle"])
def test_typing_a_covariance_moves_that_class_s_points_to_it(divisor):
    X, y = clouds(0)
    after = shaping.reshape(document_of(X, y, divisor=divisor), 1, TARGET).points.values
    assert_allclose(after[y == 1].mean(axis=0), TARGET.mean)
    assert_allclose(np.cov(after[y == 1].T, ddof=divisor == "unbiased"), TARGET.covariance)
    assert_array_equal(after[y != 1], X[y != 1])


@pytest.mark.parametrize("dimension", [1, 4])
def test_a_covariance_can_be_typed_in_any_dimension(dimension):
    X, y = clouds(0, dimension=dimension)
    target = Gaussian.of(np.ones(dimension), np.eye(dimension) + 1)
    after = shaping.reshape(document_of(X, y), 0, target).points.values
    assert_allclose(np.cov(after[y == 0].T), target.covariance)


@pytest.mark.parametrize("true", [False, True])
@pytest.mark.parametrize("arm", [0, 1])
def test_pulling_a_handle_makes_the_covariance_the_ellipse_drawn(arm, true):
    document = shaping.set_truth(document_of(*clouds(1, (30,))), 0, TARGET)
    shape, reach = shaping.shapes(document)[true], np.array([-3.0, 4.0])
    after = shaping.shapes(shaping.pull_arm(document, shape, shape.arms[arm], shape.mean + reach))[true]
    across = np.array([0.8, 0.6]) * np.linalg.norm(shape.arms[1 - arm])
    drawn = (np.outer(reach, reach) + np.outer(across, across)) / shaping.HANDLE_DISTANCE**2
    assert_allclose(after.covariance, drawn)
    assert_allclose(after.mean, shape.mean)


@pytest.mark.parametrize("true", [False, True])
def test_a_handle_dropped_on_the_mean_can_be_pulled_out_again(true):
    document = shaping.set_truth(document_of(*clouds(1, (30,))), 0, TARGET)
    shape = shaping.shapes(document)[true]
    assert shaping.shapes(shaping.pull_arm(document, shape, shape.arms[0], shape.mean))[true].rank == 2


@pytest.mark.parametrize("step", [(1, 0), (0.1, 0.3)])
def test_a_class_on_a_line_can_be_turned_but_not_widened(step):
    document = document_of(np.outer([0, 1, 3], step), [0, 0, 0])
    shape = shaping.own_shape(document, 0)
    (arm,) = [arm for arm in shape.arms if arm.any()]
    turned = shaping.pull_arm(document, shape, arm, shape.mean + np.array([0, 2]))
    assert_allclose(np.cov(turned.points.values.T), [[0, 0], [0, 1]], atol=1e-12)
    for flat in (document, turned):
        with pytest.raises(InputError, match="lies on a line"):
            shaping.reshape(flat, 0, TARGET)


def test_sampling_the_truth_replaces_the_class_and_follows_the_seed():
    start = shaping.set_truth(document_of(*clouds(2)), 1, TARGET)
    after = shaping.sample_truth(start, 1, 5000)
    assert np.bincount(after.points.labels).tolist() == [30, 5000, 11]
    assert_allclose(shaping.own_shape(after, 1).covariance, TARGET.covariance, atol=0.1)
    assert_array_equal(shaping.sample_truth(start, 1, 5000).points.values, after.points.values)
    assert not np.array_equal(shaping.sample_truth(after, 1, 5000).points.values, after.points.values)


def test_spray_stays_within_its_reach():
    sprayed = sampling.spray(Document(), np.full((500, 2), 7.0), np.diag([2, 0.5]), 1).points
    assert 0.95 < np.linalg.norm((sprayed.values - 7) / [2, 0.5], axis=1).max() <= 1


def test_resampling_draws_from_the_truth_and_leaves_the_old_boundary():
    before = CASES["unequal"].generate()
    after = sampling.resample(before, before.points)
    assert_array_equal(after.points.labels, before.points.labels)
    assert (after.points.values != before.points.values).all()
    (ghost,) = after.instruments.ghosts
    assert_array_equal(
        ghost.rule.classifier.boundary(0, 1).w, Analysis(before).plane.classifier.boundary(0, 1).w
    )


def test_resampling_loaded_data_leaves_them_alone():
    document = document_of(*IRIS)
    for _ in range(options.MOST_FADING + 2):
        document = sampling.resample(document, Analysis(document).plane.points)
    assert_array_equal(document.points.values, IRIS[0])
    assert (
        len({g.rule.classifier.boundary(1, 2).w0 for g in document.instruments.ghosts}) == options.MOST_FADING
    )


def test_a_split_is_stratified_and_seeded_and_leaves_each_class_a_row():
    document = document_of(*clouds(3, (40, 20, 1)))
    held = [data.split(document, 0.75, seed).points.held_out for seed in (1, 1, 2)]
    assert np.bincount(document.points.labels, held[0]).tolist() == [30, 15, 0]
    assert np.array_equal(held[0], held[1]) and not np.array_equal(held[0], held[2])
    again = data.split(data.split(document, 0.75, 1), 0.1, 1)
    assert again.points.held_out.sum() == 6
    assert not data.train_on_all(again).points.has_test
    assert len(data.remove_test_rows(again).points) == 55


def test_removing_a_class_takes_its_points_and_renumbers_the_rest():
    X, y = clouds(4)
    after = classes.remove(options.instruments(document_of(X, y), whitened_class=2), 1)
    assert [each.name for each in after.classes] == ["C0", "C2"]
    assert_array_equal(after.points.values, X[y != 1])
    assert_array_equal(after.points.labels, y[y != 1] // 2)
    assert after.instruments.whitened_class == 1


def test_setting_a_prior_keeps_the_others_in_proportion():
    document = classes.set_prior(document_of(*clouds(5, (30, 10, 10))), 2, 0.6)
    assert_allclose(Analysis(document).plane.classifier.priors, [0.3, 0.1, 0.6])
    restored = classes.set_prior(classes.set_prior(document, 2, 1), 2, 0.5)
    assert classes.priors(restored) == pytest.approx({0: 0.25, 1: 0.25, 2: 0.5})
    assert_allclose(Analysis(classes.counted_priors(document)).plane.classifier.priors, [0.6, 0.2, 0.2])


def test_a_prior_set_before_any_click_holds_afterwards():
    document = points.add(classes.set_prior(Document(), 0, 0.9), [[0, 0], [1, 1]], [0, 1])
    assert_allclose(Analysis(document).plane.classifier.priors, [0.9, 0.1])


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda d: classes.set_prior(d, 0, -0.1), "between 0 and 1"),
        (lambda d: classes.rename(d, 0, " B "), "already"),
        (lambda d: classes.rename(d, 0, " "), "needs a name"),
        (lambda d: classes.remove(replace(d, classes=d.classes[:1]), 0), "last class"),
        (lambda d: data.split(d, 0.3, 1), "no row at all"),
        (lambda d: data.first_axes(d, "fisher", 1, True), "no Fisher axis"),
        (lambda d: sampling.resample(d, d.points), "two classes"),
        (lambda d: shaping.sample_truth(d, 0, 5), "no true Gaussian"),
        (lambda d: shaping.reshape(d, 0, TARGET), "no points"),
    ],
)
def test_an_impossible_edit_says_why(edit, words):
    with pytest.raises(InputError, match=words):
        edit(Document())


@pytest.mark.parametrize(("removed", "names"), [(0, "CD"), (1, "CD"), (2, "AD"), (3, "AC"), (4, "CD")])
def test_removing_a_class_keeps_the_chosen_pair_or_what_is_left_of_it(removed, names):
    document = Document(classes=named_classes("ABCDE"), instruments=Instruments(pair=(2, 3)))
    after = classes.remove(document, removed)
    assert "".join(after.classes[index].name for index in after.instruments.pair) == names
