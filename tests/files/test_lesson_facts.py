"""What the shipped lessons say is true of their scenes."""

import math
import re

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import mahalanobis
from scipy.stats import chi2, norm
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale

from gdaviz.files.examples import lesson_names, load_example, shipped_lesson
from gdaviz.model.analysis import Analysis
from gdaviz.model.edits import classes, options
from gdaviz.model.evaluation.truth import bayes_error, true_outcome
from gdaviz.model.scoring.score_axis import first_component, mean_difference

STEPS = {
    f"{name}-{number}": step
    for name in lesson_names()
    for number, step in enumerate(shipped_lesson(name).steps, 1)
}
# Subscripts, powers and halves belong to the formulas.
NOTATION = re.compile(r"[_^](\d|\{[^}]*\})|/2")


class Facts:
    def __init__(self, scene):
        self.scene, self.analysis = scene, Analysis(scene)
        self.values, self.labels, self.n = scene.points.values, scene.points.fitted_labels, len(scene.points)

    def of(self, label):
        return self.values[self.labels == label]

    def under(self, model):
        return Facts(options.choose_model(self.scene, model))

    @property
    def wrong(self):
        return self.analysis.plane.predictions.training.errors

    @property
    def misses_and_alarms(self):
        counts = self.analysis.plane.predictions.training.counts
        return counts[1, 0], counts[0, 1]

    @property
    def phi(self):
        first, second = (self.of(label) @ self.scene.instruments.axis for label in (0, 1))
        return (first.mean() - second.mean()) ** 2 / (first.var(ddof=1) + second.var(ddof=1))

    @property
    def true_errors(self):
        rules = [
            self.analysis.plane.rule,
            *(ghost.rule for ghost in self.scene.instruments.ghosts),
        ]
        return [100 * true_outcome(rule, self.analysis.truth).error for rule in rules]

    @property
    def boundary(self):
        return self.analysis.plane.classifier.boundary(0, 1)


def distances(f):
    far, near = f.scene.instruments.probes
    mean, inverse = f.values.mean(axis=0), np.linalg.inv(np.cov(f.values.T))
    return [
        *far,
        *(math.dist(p, mean) for p in (far, near)),
        *(mahalanobis(p, mean, inverse) for p in (far, near)),
    ]


def two_cuts(f):
    wide, narrow = (norm(f.of(label).mean(), f.of(label).std(ddof=1)) for label in (0, 1))
    cuts = [brentq(lambda x: wide.pdf(x) - narrow.pdf(x), end, narrow.mean()) for end in (0, 10)]
    assert f.analysis.plane.rule.predict(np.array([[10.0]]))[0] == 0
    return [10, *((10 - each.mean()) / each.std() for each in (wide, narrow)), *cuts]


def slant(f):
    gap, w = f.of(0).mean(axis=0) - f.of(1).mean(axis=0), f.boundary.w
    return [math.degrees(math.asin(abs(gap @ w) / np.linalg.norm(gap) / np.linalg.norm(w)))]


def odds(f):
    first, second = f.analysis.plane.classifier.priors
    return [first / second, math.log(first / second)]


def rare(f):
    equal = Facts(classes.equal_priors(f.scene))
    return [f.wrong, f.n, f.misses_and_alarms[0], len(f.of(1)), equal.misses_and_alarms[0], equal.wrong]


def costs(f):
    threshold, plain = f.scene.settings.threshold, Facts(options.settings(f.scene, threshold=1.0))
    (missed, alarms), (now_missed, now_alarms) = plain.misses_and_alarms, f.misses_and_alarms
    changes = [missed, now_missed, alarms, now_alarms, 4 * missed + alarms, 4 * now_missed + now_alarms]
    return [1 / (1 + threshold), threshold, *changes]


def noise(f):
    left_out = (f.analysis.evaluation.run().leave_one_out.decisions != f.labels).sum()
    return [f.wrong, f.n, f.scene.dimension, left_out, f.n]


def small_samples(f):
    best = 100 * bayes_error(f.analysis.truth)
    return [len(f.of(0)), len(f.true_errors), np.mean(f.true_errors), best]


def largest(values):
    return np.abs(values).max()


# Each step's numbers, in the order in which its caption, question and answer quote them.
QUOTED = {
    "distance-2": lambda f: [largest(f.of(0).mean(axis=0)), *np.cov(f.of(0).T)[0], *f.of(-1).ravel()],
    "distance-3": distances,
    "distance-4": lambda f: np.linalg.eigvalsh(np.cov(f.values.T))[::-1],
    "distance-7": lambda f: [f.wrong, f.n, f.under("lda").wrong],
    "gaussian-1": lambda f: [f.values.mean(), f.values.std(ddof=1)],
    "gaussian-2": lambda f: [f.of(0).mean(), f.of(1).mean()],
    "gaussian-4": lambda f: [
        *(1, *100 * chi2(2).cdf(np.square(f.scene.show.distances)), *f.scene.show.distances),
        *(95, chi2(2).ppf(0.95) ** 0.5),
    ],
    "gaussian-6": two_cuts,
    "qda-2": lambda f: [0],
    "qda-5": lambda f: {round(f.of(label)[:, 0].var(ddof=1), 9) for label in (0, 1)},
    "qda-7": lambda f: [abs(np.trace(f.boundary.W)) + largest(f.boundary.w) + abs(f.boundary.w0)],
    "lda-2": lambda f: [1, f.scene.settings.pooling],
    "lda-3": lambda f: [f.scene.settings.pooled_share, largest(f.boundary.W), 0],
    "lda-6": slant,
    "priors-1": lambda f: set(f.analysis.plane.classifier.priors),
    "priors-2": odds,
    "priors-3": lambda f: [1, 1 / f.scene.settings.threshold],
    "priors-4": lambda f: [roc_auc_score(f.labels, -f.values @ f.boundary.w)],
    "priors-5": rare,
    "priors-6": costs,
    "fisher-2": lambda f: [f.phi, f.wrong, f.n],
    "fisher-3": lambda f: [f.phi, f.wrong],
    "fisher-4": lambda f: [f.phi, f.wrong],
    "reduction-1": lambda f: [f.n, f.scene.dimension, f.wrong],
    "reduction-2": lambda f: [100 * PCA(1).fit(f.values).explained_variance_ratio_[0], f.wrong],
    "reduction-3": lambda f: [1, 100 * PCA(2).fit(scale(f.values)).explained_variance_ratio_.sum(), f.wrong],
    "reduction-6": noise,
    "limits-3": small_samples,
    "limits-4": lambda f: [len(f.true_errors), f.n, np.mean(f.true_errors)],
    "limits-5": lambda f: [len(f.of(0)), *f.true_errors, *f.under("lda").true_errors],
    "limits-6": lambda f: [f.wrong, f.n, f.under("lda").wrong],
    "limits-7": lambda f: [f.under("lda").wrong, f.n, f.wrong],
}


@pytest.mark.parametrize("name", STEPS)
def test_every_number_that_a_step_quotes_is_its_scenes(name):
    step = STEPS[name]
    words = NOTATION.sub("", f"{step.caption} {step.question} {step.answer}").replace("−", "-")
    quoted = re.findall(r"-?\d+(?:\.\d+)?", words)
    found = list(QUOTED[name](Facts(step.scene))) if name in QUOTED else []
    assert len(quoted) == len(found)
    assert quoted == [
        f"{value:.{len(text.partition('.')[2])}f}" for text, value in zip(quoted, found, strict=True)
    ]


def facts(name):
    return Facts(load_example(name))


@pytest.mark.parametrize("name", ["distance-2", "distance-3", "distance-6"])
def test_the_first_cloud_has_exactly_the_mean_and_covariance_that_it_claims(name):
    cloud = facts(name).of(0)
    assert largest(cloud.mean(axis=0)) < 1e-12
    assert largest(np.cov(cloud.T) - [[2, 1.7], [1.7, 2]]) < 1e-12


@pytest.mark.parametrize(
    ("name", "signs"), [("qda-2", [-1, 1]), ("qda-4", [-1, -1]), ("qda-5", [-1, 0]), ("qda-7", [-1, 1])]
)
def test_each_conic_is_of_the_kind_that_it_is_called(name, signs):
    assert np.sign(np.linalg.eigvalsh(facts(name).boundary.W).round(9)).tolist() == signs


def test_the_prior_and_the_threshold_give_one_line_parallel_to_the_first():
    equal, likelier, threshold = (facts(f"priors-{number}") for number in (1, 2, 3))
    assert np.allclose(equal.boundary.w, likelier.boundary.w)
    assert likelier.boundary.w0 == pytest.approx(
        threshold.boundary.w0 - math.log(threshold.scene.settings.threshold)
    )


@pytest.mark.parametrize(
    ("name", "direction"),
    [
        ("fisher-2", first_component),
        ("fisher-3", mean_difference),
        ("fisher-4", lambda fit: fit.fisher.axes[:, 0]),
    ],
)
def test_each_axis_points_where_its_step_says(name, direction):
    f = facts(name)
    wanted = direction(f.analysis.plane.estimate)
    assert abs(wanted @ f.scene.instruments.axis) == pytest.approx(np.linalg.norm(wanted))


def test_the_other_claims():
    assert facts("reduction-4").wrong == 0
    assert np.array_equal(facts("limits-3").values, facts("limits-4").values)
    outlier = facts("limits-2").analysis.plane.rule
    assert outlier.predict(np.array([[-2.0, 0], [1.3, 0], [5, 0]])).tolist() == [0, 1, 0]
