"""The mixture against scikit-learn's EM, and the likelihood against scipy."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import make_moons
from sklearn.mixture import GaussianMixture

from gdaviz.files.scene import load_scene, save_scene
from gdaviz.model import fit
from gdaviz.model.basics.gaussian import rotation
from gdaviz.model.classifiers.mixture import mixture
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.instruments.likelihood import Likelihood, at_the_peak
from gdaviz.model.showing.display import Candidate
from tests.files.documents import contents

VALUES, LABELS = make_moons(300, noise=0.12, random_state=0)
POINTS = Points.of(VALUES, LABELS)


def log_likelihood(own, rows):
    densities = [multivariate_normal(each.mean, each.covariance).pdf(rows) for each in own.gaussians]
    return np.log(own.weights @ densities).mean()


@pytest.mark.parametrize("count", [2, 3])
def test_each_class_is_as_likely_as_under_scikit_learns_best_start(count):
    for label, own in enumerate(mixture(POINTS, count, None, 1).mixtures):
        rows = VALUES[label == LABELS]
        peer = GaussianMixture(count, n_init=10, tol=1e-6, max_iter=500, random_state=0).fit(rows)
        assert log_likelihood(own, rows) > peer.score(rows) - 0.02


def test_every_step_of_em_raises_the_likelihood():
    found = [
        log_likelihood(mixture(POINTS, 2, steps, 1).mixtures[0], VALUES[LABELS == 0]) for steps in range(6)
    ]
    assert np.all(np.diff(found) > 0)


def test_it_parts_the_moons_and_with_one_component_it_is_qda():
    assert np.mean(fit(VALUES, LABELS, "mixture").predict(VALUES) != LABELS) < 0.02
    for divisor in ("mle", "unbiased"):
        one, qda = (
            fit(VALUES, LABELS, "mixture", components=1, divisor=divisor),
            fit(VALUES, LABELS, divisor=divisor),
        )
        assert np.allclose(one.predict_proba(VALUES), qda.predict_proba(VALUES))


def test_a_small_class_gets_fewer_components_and_an_edit_refits_only_its_own_class():
    before = mixture(POINTS, 3, None, 1)
    after = mixture(
        POINTS.appended(np.array([[3.0, 3], [4, 3], [3, 4], [5, 5]]), np.full(4, 2)), 3, None, 1, before
    )
    assert [len(each.weights) for each in after.mixtures] == [3, 3, 1] and after.mixtures[
        0
    ] is before.mixtures[0]


def test_the_log_likelihood_is_scipys_and_peaks_at_the_estimate():
    rows, arms = VALUES[LABELS == 0], rotation(0.4) * [2, 0.5]
    found = Likelihood.of(Candidate((1, 0), (2, 0.5), 0.4), POINTS)
    assert np.allclose(found.logs, multivariate_normal([1, 0], arms @ arms.T).logpdf(rows))
    assert found.peak == pytest.approx(
        multivariate_normal(rows.mean(axis=0), np.cov(rows.T, ddof=0)).logpdf(rows).sum()
    )
    assert found.gap > 0 and Likelihood.of(at_the_peak(POINTS), POINTS).gap < 1e-9


def test_a_pinned_mixture_survives_saving(tmp_path):
    document = options.choose_model(Document(POINTS), "mixture")
    document = options.add_ghost(document, document.fit.rule, True)
    save_scene(tmp_path / "a.gdaviz", document)
    assert contents(load_scene(tmp_path / "a.gdaviz")) == contents(document)
