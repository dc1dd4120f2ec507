"""Costs, the cut-off and rejection."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import norm

from gdaviz.model import InputError, fit
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.classifiers.decision import DecisionRule, threshold_costs
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.edits import classes, decisions, points
from gdaviz.model.evaluation.evaluation import Assessment
from gdaviz.model.evaluation.truth import bayes_risk, true_outcome
from tests.model.samples import IRIS, clouds, document_of


@pytest.mark.parametrize("model", ["qda", "fisher", "logistic", "knn"])
def test_the_least_expected_cost_wins_unless_rejecting_costs_less(model):
    rng, (X, y) = np.random.default_rng(0), clouds(0, gap=0.7)
    posteriors = fit(X, y, model).predict_proba(X)
    for costs in (rng.uniform(0, 5, (3, 3)), (1 - np.eye(3)) * rng.uniform(1, 5, (3, 1)) + 2):
        risks = (posteriors @ costs).min(axis=1)
        most = np.median(risks) + 1e-9
        found = fit(X, y, model, costs=costs, reject_cost=most).predict(X)
        assert_array_equal(found.data[~found.mask], (posteriors @ costs).argmin(axis=1)[~found.mask])
        assert_array_equal(found.mask, risks > most)
    assert_array_equal(fit(X, y, model, reject=0.65).predict(X).mask, posteriors.max(axis=1) < 0.65)


def test_the_cut_off_the_odds_and_the_costs_are_one_setting():
    X, y = clouds(1, (60, 50), gap=0.5)
    expected = fit(X, y).predict_proba(X)[:, 1] > 0.2
    for option in (
        {"cutoff": 0.2},
        {"threshold": 4},
        {"costs": [[0, 2], [8, 0]]},
        {"costs": [[1, 2], [7, 3]]},
    ):
        assert_array_equal(fit(X, y, **option).predict(X), expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"costs": [[0, 1], [1, 0]]}, "3 classes"),
        ({"costs": [[0, 1, 1], [1, 0], [1, 1, 0]]}, "3 classes"),
        ({"costs": -np.ones((3, 3))}, "negative"),
        ({"costs": np.full((3, 3), np.nan)}, "ordinary number"),
        ({"reject": 1.2}, "between 0 and 1"),
        ({"cutoff": 1}, "between 0 and 1"),
        ({"cutoff": 0.2}, "two classes"),
        ({"cutoff": 0.2, "costs": np.ones((3, 3))}, "one setting"),
        ({"neighbours": 0}, "whole number"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(options, words):
    with pytest.raises(InputError, match=words):
        fit(*IRIS, **options)


def test_editing_one_view_of_the_setting_shows_in_the_others():
    document = decisions.set_threshold(document_of(*clouds(2, (20, 20))), 4)
    assert decisions.costs(document).tolist() == [[0, 1], [4, 0]]
    document = decisions.set_cost(document, 0, 1, 8)
    assert document.fit.rule.threshold == 0.5
    assert decisions.costs(decisions.set_threshold(document, 3)).tolist() == [[0, 8], [24, 0]]
    free = decisions.set_cost(document, 0, 1, 0)
    assert free.fit.rule.threshold is None and set(free.fit.predictions.predicted) == {1}
    assert decisions.set_threshold(free, 2).fit.rule.threshold == 2


def test_costs_stay_with_their_classes():
    document = decisions.set_cost(document_of(*clouds(3)), 2, 1, 9)
    assert decisions.costs(classes.remove(document, 0)).tolist() == [[0, 1], [9, 0]]
    assert decisions.costs(classes.add(document))[2].tolist() == [1, 9, 0, 1]
    assert points.remove(document, np.flatnonzero(document.points.labels == 0)).fit.rule.threshold == 9


def test_rejected_rows_are_no_errors():
    costs = ((0, 1, 1), (1, 0, 1), (1, 10, 0))
    costly = Assessment.of(document_of(*IRIS, model="lda", costs=costs).fit)
    assert (costly.confusion.counts.tolist(), costly.cost) == (
        [[50, 0, 0], [0, 46, 4], [0, 0, 50]],
        (4, pytest.approx(4 / 150)),
    )
    careful = Assessment.of(document_of(*IRIS, model="lda", reject_cost=0.1).fit).confusion
    assert (careful.errors, careful.rejected, careful.total) == (0, 10, 150)


def test_chosen_priors_weigh_the_expected_cost():
    document = classes.choose_priors(document_of(*clouds(4, (40, 20), gap=0.4), threshold=3), [0.2, 0.8])
    found = Assessment.of(document.fit)
    (_, alarms), (misses, _) = found.confusion.counts
    assert found.cost == (alarms + 3 * misses, pytest.approx(0.2 * alarms / 40 + 0.8 * 3 * misses / 20))


def test_the_bayes_risk_and_the_rejected_share_match_their_closed_forms():
    gaussians = Gaussian.of([0, 0], np.eye(2)), Gaussian.of([1.2, 1.6], np.eye(2))  # 2 apart
    truth, costs = GaussianClassifier((0, 1), gaussians, np.array([0.5, 0.5])), threshold_costs(4)
    shift = np.log(4) / 2
    assert bayes_risk(truth, costs, None) == pytest.approx(
        norm.cdf(shift - 1) / 2 + 2 * norm.cdf(-shift - 1), abs=3e-5
    )
    found = true_outcome(DecisionRule(truth, reject_cost=0.2), truth)
    assert found.error == pytest.approx(norm.cdf(-shift - 1), abs=2e-4)
    assert found.rejected == pytest.approx(norm.cdf(shift - 1) - norm.cdf(-shift - 1), abs=2e-4)
