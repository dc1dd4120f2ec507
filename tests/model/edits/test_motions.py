"""Animated edits start where the document is, and end exactly on their target."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gdaviz.files.examples import load_example
from gdaviz.model.document import Document
from gdaviz.model.edits import motions, options
from gdaviz.model.showing.display import WHITENED

SHARES = np.linspace(0, 1, 21).tolist()


@pytest.mark.parametrize(("start", "target"), [(0.0, WHITENED), (0.4, WHITENED), (WHITENED, 0.0)])
def test_whitening_runs_one_way(start, target):
    document = options.instruments(Document(), whitening=start)
    steps = [motions.whiten(document, share, target).instruments.whitening for share in SHARES]
    assert (steps[0], steps[-1]) == (start, target)
    assert (np.diff(steps) * (target - start) > 0).all()


def test_the_axis_swings_the_short_way_round():
    start, end = np.array([1.0, 0.0]), np.array([-3.0, 4.0])
    axes = np.array([motions.swing(Document(), share, start, end).instruments.axis for share in SHARES])
    assert_allclose(axes[[0, -1]], [start, [0.6, -0.8]], atol=1e-12)
    assert (np.diff(axes[:, 1]) < 0).all()


def test_a_blend_slides_from_lda_to_its_stop():
    lda = options.choose_model(Document(), "lda")
    steps = [motions.glide(lda, share, "naive-bayes").settings for share in SHARES]
    assert (steps[0].title, steps[-1].title) == ("LDA", "Naive Bayes")
    assert (np.diff([each.pooled_share for each in steps]) < 0).all()


def test_a_visit_to_the_nearest_mean_leaves_measured_data_their_diagonal():
    nearest = motions.glide(load_example("wine"), 1, "nearest-mean")
    assert nearest.settings.towards == "sphere"
    for back in (motions.glide(nearest, 1, "qda"), options.choose_model(nearest, "lda")):
        assert back.settings.towards == "diagonal"
    assert (
        options.choose_model(motions.glide(Document(), 1, "naive-bayes"), "qda").settings.towards == "sphere"
    )
