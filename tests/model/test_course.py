"""The numbers that lessons name, against scikit-learn and scipy; and guesses, deals and transitions."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import mahalanobis
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from gdaviz.figure.live_numbers import filled
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.course.exercise import Exercise
from gdaviz.model.course.quantities import QUANTITIES
from gdaviz.model.course.reading import Reader
from gdaviz.model.course.sketch import GuessScore
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, decisions, options, transition
from gdaviz.model.edits.dealing import deal
from gdaviz.model.samples.generators import CASES

PROBE = (1.0, 2.0)
SCENE = options.instruments(CASES["skewed"].generate(40), probes=(PROBE,))


def reader(document=SCENE):
    return Reader(Analysis(document))


def test_the_quantities_agree_with_independent_answers():
    points = SCENE.points
    (x, y), (test_x, test_y) = (
        points.training,
        (points.values[points.held_out], points.labels[points.held_out]),
    )
    own = [multivariate_normal(x[y == k].mean(axis=0), np.cov(x[y == k].T)) for k in (0, 1)]

    def ratio(values):
        return own[1].logpdf(values) - own[0].logpdf(values)

    lda, logistic = LinearDiscriminantAnalysis().fit(x, y), LogisticRegression(C=np.inf, tol=1e-10).fit(x, y)
    said, scores = ratio(x) > 0, lda.decision_function(x)
    expected = {
        "points of B": 40,
        "errors": (said != y).sum(),
        "error of B": (~said[y == 1]).mean(),
        "errors under LDA": (lda.predict(x) != y).sum(),
        "Errors of a under logistic regression": logistic.predict(x)[y == 0].sum(),
        "test error": ((ratio(test_x) > 0) != test_y).mean(),
        "auc": roc_auc_score(y, ratio(x)),
        "test auc": roc_auc_score(test_y, ratio(test_x)),
        "mean y of B": own[1].mean[1],
        "deviation of A": x[y == 0, 0].std(ddof=1),
        "correlation of A": np.corrcoef(x[y == 0].T)[0, 1],
        "smaller eigenvalue of B": np.linalg.eigvalsh(own[1].cov)[0],
        "density of B": own[1].pdf(PROBE),
        "posterior of A": 1 / (1 + math.exp(ratio(PROBE))),
        "euclid of A": math.dist(PROBE, own[0].mean),
        "mahalanobis of B": mahalanobis(PROBE, own[1].mean, np.linalg.inv(own[1].cov)),
        "phi": (scores[y == 0].mean() - scores[y == 1].mean()) ** 2
        / sum(scores[y == k].var(ddof=1) for k in (0, 1)),
    }
    assert {name: reader().read(name).value for name in expected} == pytest.approx(expected)
    costly, cautious = reader(decisions.set_threshold(SCENE, 4)), ratio(x) > -math.log(4)
    for name, rule in (("cost", cautious), ("plain cost", said)):
        assert costly.read(name).value == rule[y == 0].sum() + 4 * (~rule[y == 1]).sum()


def test_the_cuts_on_a_line_are_where_the_densities_cross():
    scene = CASES["one-feature-widths"].generate()
    x, y = scene.points.training
    first, second = (norm(x[y == k].mean(), x[y == k].std(ddof=1)) for k in (0, 1))
    cuts = [brentq(lambda at: first.pdf(at) - second.pdf(at), end, first.mean()) for end in (-5, 5)]
    assert [reader(scene).read(name).value for name in ("cut", "upper cut")] == pytest.approx(cuts)


@pytest.mark.parametrize("model", ["qda", "fisher", "knn", "least-squares"])
@pytest.mark.parametrize(
    "scene", [Document(), SCENE, *(CASES[name].generate(8) for name in ("one-feature", "three", "low-rank"))]
)
def test_every_quantity_can_be_written_for_any_scene(scene, model):
    own = reader(options.choose_model(options.instruments(scene, probes=(PROBE,)), model))
    for name, quantity in QUANTITIES.items():
        text = filled("{{" + name + " of B" * (quantity.of_class != "never") + "}}", own)
        assert text and "{" not in text and "nan" not in text


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("speed > 3", "names no number"),
        ("errors", "is no condition"),
        ("posterior > 0.5", "a class"),
        ("`phi of A` > 1", "takes no class"),
        ("errors > 1000 and `prior of Z` == 1", "no class named “Z”"),
        ("boundary == line", "A word goes in quotes"),
        ("boundary < 3", "is a number, and is compared with text"),
        ("errors = 3", "Compare with =="),
        ("__import__('os') == 1", "no function"),
    ],
)
def test_a_bad_condition_is_refused_with_the_reason(condition, message):
    with pytest.raises(InputError, match=message):
        reader().holds(condition)


def test_a_condition_can_name_any_class():
    own = reader(classes.rename(SCENE, 0, "Black and white"))
    prior = own.read("prior of Black and white").value
    assert own.holds(f"`prior of Black and white` == {prior} and not errors < 0")
    assert own.holds('winner == "black and WHITE"') != own.holds('winner == "B"')


def test_a_class_s_name_stays_text_in_and_out_of_formulas():
    renamed = replace(SCENE, classes=tuple(replace(each, name=rf"$\{each.name}_$") for each in SCENE.classes))
    assert filled("{{winner}} and $k = {{winner}}$", reader(renamed)) == r"\$\B_\$ and $k = \text{  B  }$"


def test_a_number_is_marked_to_what_rounding_needs():
    value, exercise = reader().read("posterior of B").value, Exercise("number", "posterior of B")
    assert not any(exercise.fault_of(reader(), typed) for typed in (round(value, 2), round(100 * value)))
    assert "too low" in exercise.fault_of(reader(), value - 0.02)
    assert "too high" in Exercise("number", "points").fault_of(reader(), 81)
    assert not Exercise("number", "sqrt(2)").fault_of(reader(), 1.41)


def judged(name, *strokes):
    return GuessScore.job(strokes, Analysis(CASES[name].generate()).plane).run()


def test_a_short_stroke_runs_on_and_has_the_true_error_of_its_line():
    verdict = judged("spheres", ((0.0, -0.5), (0.0, 0.5)))
    assert verdict.true_errors[0] == pytest.approx(norm.cdf(-1.6), abs=2e-3)
    assert verdict.true_errors[2] == pytest.approx(norm.cdf(-math.hypot(1.6, 0.6)), abs=1e-4)
    x, y = CASES["spheres"].generate().points.training
    assert verdict.errors[0] == ((x[:, 0] > 0) != y).sum()


def test_a_loop_that_is_not_quite_closed_is_a_ring():
    angles = np.linspace(0, 5.9, 60)
    verdict = judged("concentric", tuple(zip(1.4 * np.cos(angles), 1.4 * np.sin(angles), strict=True)))
    outside_narrow, inside_wide = math.exp(-(1.4**2) / 0.72), 1 - math.exp(-(1.4**2) / 8)
    assert verdict.true_errors[0] == pytest.approx((outside_narrow + inside_wide) / 2, abs=3e-3)


def test_on_a_line_each_stroke_is_a_cut_and_a_dot_is_nothing():
    assert judged("one-feature", ((0.4, 0.1), (0.6, 0.9))).true_errors[0] == pytest.approx(
        (norm.cdf(-1.75) + norm.cdf(-0.75)) / 2, abs=2e-3
    )
    assert judged("spheres", ((0.0, 0.0),)).true_errors[0] == pytest.approx(0.5)


def test_a_deal_is_the_same_every_time_and_differs_from_the_others():
    assert deal(SCENE, 1) is SCENE
    again, other = deal(SCENE, 2), deal(SCENE, 3)
    assert np.array_equal(deal(SCENE, 2).points.values, again.points.values)
    assert not np.array_equal(other.points.values, again.points.values)
    assert again.instruments.probes != other.instruments.probes


def test_a_transition_runs_from_one_scene_to_the_other():
    end = decisions.set_threshold(options.choose_model(deal(SCENE, 2), "lda"), 9)
    first, middle, last = (transition.between(SCENE, end, share) for share in (0, 0.5, 1))
    assert np.allclose(first.points.values, SCENE.points.values) and np.allclose(
        last.points.values, end.points.values
    )
    assert (middle.settings.pooled_share, middle.settings.threshold) == pytest.approx((0.5, 3))
