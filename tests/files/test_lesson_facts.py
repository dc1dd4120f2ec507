"""What the shipped lessons say is true of their scenes."""

import math
import re

import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis
from scipy.stats import chi2
from sklearn.decomposition import PCA

from gdaviz.figure.live_numbers import LIVE, filled
from gdaviz.files.examples import lesson_names, load_example, shipped_lesson
from gdaviz.model.analysis import Analysis
from gdaviz.model.course.reading import Reader, comparisons
from gdaviz.model.data.projection import Plane
from gdaviz.model.edits import data, options
from gdaviz.model.evaluation.simulation import Simulation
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

    @property
    def boundary(self):
        return self.analysis.plane.classifier.boundary(0, 1)


def distances(f):
    far, near = f.scene.instruments.probes
    mean, inverse = f.values.mean(axis=0), np.linalg.inv(np.cov(f.values.T))
    return [
        *far,
        *near,
        *(math.dist(p, mean) for p in (far, near)),
        *(mahalanobis(p, mean, inverse) for p in (far, near)),
    ]


def slant(f):
    gap, w = f.of(0).mean(axis=0) - f.of(1).mean(axis=0), f.boundary.w
    return [math.degrees(math.asin(abs(gap @ w) / np.linalg.norm(gap) / np.linalg.norm(w)))]


def largest(values):
    return np.abs(values).max()


def inverse_terms(f):
    """The formula 2(u² − uv + v²)/3."""
    inverse = np.linalg.inv(f.scene.classes[0].truth.gaussian.covariance)
    assert np.allclose(inverse * 3 / 2, [[1, -0.5], [-0.5, 1]])
    return [2, 3]


# The numbers that are typed into each step's caption, question and answer, in order. The targets of goals
# are checked against the goals, and a bare constant stands for a part of a formula.
QUOTED = {
    "distance-2": lambda f: [
        largest(f.of(0).mean(axis=0)), *np.cov(f.of(0).T)[0], *np.ravel(f.scene.instruments.probes),
        *f.scene.instruments.probes[0],
    ],
    "distance-3": distances,
    "distance-8": inverse_terms,
    "gaussian-1": lambda f: [f.values.mean(), f.values.std(ddof=1)],
    "gaussian-2": lambda f: [f.of(0).mean(), f.of(1).mean()],
    "gaussian-4": lambda f: [
        *(1, *100 * chi2(2).cdf(np.square(f.scene.show.distances)), *f.scene.show.distances),
        *(95, chi2(2).ppf(0.95) ** 0.5),
    ],
    "gaussian-6": lambda f: [f.scene.instruments.probes[0][0]],
    "bayes-1": lambda f: [f.scene.instruments.probes[0][0]],
    "bayes-3": lambda f: [1, 2],
    "bayes-8": lambda f: [0, 1],
    "qda-2": lambda f: [0],
    "qda-5": lambda f: {round(f.of(label)[:, 0].var(ddof=1), 9) for label in (0, 1)},
    "qda-7": lambda f: [abs(np.trace(f.boundary.W)) + largest(f.boundary.w) + abs(f.boundary.w0)],
    "lda-2": lambda f: [1],
    "lda-3": lambda f: [f.scene.settings.pooled_share, largest(f.boundary.W), 0],
    "lda-6": slant,
    "priors-1": lambda f: set(f.analysis.plane.classifier.priors),
    "priors-3": lambda f: [1, 1 / f.scene.settings.threshold],
    "priors-6": lambda f: [f.scene.settings.threshold],
    "reduction-1": lambda f: [f.scene.dimension],
    "reduction-2": lambda f: [100 * PCA(1).fit(f.values).explained_variance_ratio_[0]],
    "reduction-3": lambda f: [1],
    "reduction-6": lambda f: [f.scene.dimension],
    "estimation-1": lambda f: [1],
    "estimation-4": lambda f: [
        len(f.of(0)), math.comb(f.scene.dimension + 1, 2), math.comb(f.scene.dimension, 2), len(f.of(1)),
    ],
    "estimation-5": lambda f: [1, 1],
    "logistic-1": lambda f: [1, 1],
    "logistic-6": lambda f: [0, 1],
    "limits-3": lambda f: [len(f.of(0))],
    "limits-4": lambda f: [f.n],
    "limits-5": lambda f: [len(f.of(0))],
    "limits-8": lambda f: [f.scene.settings.neighbours],
}  # fmt: skip
NUMBER = r"-?\d+(?:\.\d+)?"


@pytest.mark.parametrize("name", STEPS)
def test_every_number_that_is_typed_into_a_step_is_its_scenes(name):
    step = STEPS[name]
    words = NOTATION.sub("", LIVE.sub("", f"{step.caption} {step.question} {step.answer}")).replace("−", "-")
    quoted = re.findall(NUMBER, words)
    found = list(QUOTED[name](Facts(step.scene))) if name in QUOTED else []
    if step.exercise and step.exercise.kind == "goal":
        reader, goals = Reader(Analysis(step.scene)), comparisons(step.exercise.check)
        found += [
            each.other * (100 if reader.read(each.phrase).kind == "share" else 1)
            for each in goals
            if isinstance(each.other, float)
        ]
    assert len(quoted) == len(found)
    assert quoted == [
        f"{value:.{len(text.partition('.')[2])}f}" for text, value in zip(quoted, found, strict=True)
    ]


@pytest.mark.parametrize("name", STEPS)
def test_every_live_number_has_a_value_and_every_exercise_can_be_marked_on_any_deal(name):
    for step in (STEPS[name].dealt(number) for number in range(1, 30 if STEPS[name].deals else 2)):
        reader = Reader(Analysis(step.scene))
        for phrase in LIVE.findall(f"{step.caption} {step.task} {step.question} {step.answer} {step.hint}"):
            is_solved = step.solution and phrase in step.answer
            assert (Reader(Analysis(step.solution)) if is_solved else reader).read(phrase).value is not None
        if step.exercise:
            step.exercise.verify(reader)


# What each step's words claim, beyond their numbers.
CLAIMS = {
    "distance-7": "`errors under LDA` < 5 and `errors under nearest mean` > 20",
    "gaussian-2": 'boundary == "one cut point" and cut == 5.5 and `variance of A` == `variance of B`',
    "gaussian-6": 'boundary == "two cut points" and `mahalanobis of B` > 5.7 and `mahalanobis of A` < 3.01',
    "bayes-1": "`density of Chinstrap` > `density of Adelie` and `posterior of Adelie` > 0.5",
    "bayes-4": "`prior of ill` == 0.1",
    "bayes-9": 'boundary == "ellipse" and `true error` == `bayes error` and `prior of A` == 0.5',
    "qda-2": 'boundary == "hyperbola"',
    "qda-4": 'boundary == "ellipse" and `larger eigenvalue of A` < `smaller eigenvalue of B`',
    "qda-5": 'boundary == "parabola"',
    "lda-3": 'boundary == "line"',
    "priors-2": '`prior of A` == 0.75 and winner == "B"',
    "priors-5": "error < 0.1 and `error of B` > 0.5",
    "priors-6": "cost < `plain cost`",
    "costs-2": "cost < `plain cost`",
    "costs-7": "`true risk` == `bayes risk`",
    "reduction-4": "errors == 0",
    "reduction-7": "`leave-one-out error` >= 0.5 and `full error` < 0.05",
    "estimation-3": "error < 0.1 and `correlation of Adelie` == 0 "
    "and `correlation of Adelie under QDA` > 0.3",
    "estimation-4": "`full errors` == 0 and `test error` > 0.2",
    "logistic-3": "`errors under LDA` > `errors under logistic`",
    "logistic-4": "`test error under LDA` > `test error under logistic`",
    "logistic-6": "`errors under least squares` > `errors under logistic`",
    "logistic-7": "`error of B` > 0.9 and `error of B under LDA` < 0.05",
    "limits-3": "`true error` > `true error under LDA` and errors >= `errors under LDA`",
    "limits-4": "`true error` < `true error under QDA` and errors <= `errors under QDA`",
    "limits-5": "`true error` < `true error under LDA` and errors < `errors under LDA`",
    "limits-8": "errors == 0",
    "limits-9": "`test error` < 0.3 and `true error` > 0.49",
    "limits-11": "errors == 0",
    "pictures-7": "errors == 0",
    "homework-3": "`test error` < 0.03 and `test error under nearest mean` > 0.15",
    "homework-6": 'case == "Chinstrap" and features == 4',
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_step_s_scene_bears_out_its_words(name):
    assert Reader(Analysis(STEPS[name].scene)).holds(CLAIMS[name])


def test_the_steps_about_many_samples_are_borne_out_by_them():
    def medians(name, models):
        scene = STEPS[name].scene
        settings = [scene.settings.as_model(each) for each in models]
        found = Simulation.like(scene.points, Analysis(scene).truth, settings, scene.seed, scene.show.repeats)
        return np.median(found.run().errors, axis=2).ravel()

    assert np.less(*medians("limits-4", ["lda", "qda"]))
    assert np.less(*medians("logistic-5", ["lda", "logistic"]))


def test_the_sample_on_which_qda_wins_is_not_matched_to_its_truth():
    f = facts("limits-5")
    assert largest(f.of(0).mean(axis=0) - f.scene.classes[0].truth.gaussian.mean) > 0.01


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
    assert np.array_equal(facts("limits-3").values, facts("limits-4").values)
    outlier = facts("limits-2").analysis.plane.rule
    assert outlier.predict(np.array([[-2.0, 0], [1.3, 0], [5, 0]])).tolist() == [0, 1, 0]


GOALS = [name for name, step in STEPS.items() if step.is_goal]


@pytest.mark.parametrize("name", GOALS)
def test_a_goal_has_a_solution_and_is_never_judged_by_test_rows(name):
    step = STEPS[name]
    assert Reader(Analysis(step.solution)).holds(step.exercise.check)
    assert "test" not in step.exercise.check and not step.opening.points.has_test
    assert not step.opening.show.marks_best


@pytest.mark.parametrize(
    "name", [name for name, step in STEPS.items() if "{{" in step.caption + step.question]
)
def test_a_steps_numbers_stay_with_its_model_and_its_plane_whatever_is_chosen(name):
    step, start = STEPS[name], Analysis(STEPS[name].scene)
    words = f"{step.caption} {step.question}".replace("{{pooling}}", "")
    others = [options.choose_model(step.scene, model) for model in ("qda", "lda", "naive-bayes")]
    if step.scene.dimension > 2:
        others.append(data.choose_plane(step.scene, Plane("features", (1, 2))))
    elif step.scene.dimension == 2:
        others.append(options.turn_to(step.scene, 10))
    for other in others:
        assert filled(words, Reader(Analysis(other), start=start)) == filled(words, Reader(start))


@pytest.mark.parametrize(
    ("name", "mistake", "reply"),
    [
        ("distance-8", lambda read: read("euclid of A"), "Euclid"),
        ("distance-8", lambda read: read("mahalanobis of A") ** 2, "square root"),
        (
            "bayes-4",
            lambda read: read("density of ill") / (read("density of ill") + read("density of healthy")),
            "priors",
        ),
        ("estimation-1", lambda read: read("variance of A") * 5 / 4, "divisor"),
    ],
)
def test_a_usual_mistake_gets_its_own_reply_on_any_deal(name, mistake, reply):
    for step in map(STEPS[name].dealt, range(1, 30)):
        reader = Reader(Analysis(step.scene))
        right, wrong = (
            reader.read(step.exercise.check).value,
            mistake(lambda each, r=reader: r.read(each).value),
        )
        assert not step.exercise.fault_of(reader, float(f"{right:.3g}"))
        assert math.isclose(right, wrong, rel_tol=0.005) or step.exercise.fault_of(reader, wrong)
    first = Reader(Analysis(STEPS[name].scene))
    assert reply in STEPS[name].exercise.fault_of(first, mistake(lambda each: first.read(each).value))
