"""Boundaries that are no conics, and the reject band, held against the rule's own decisions."""

from dataclasses import replace

import numpy as np
import pytest

from gdaviz.figure.marks import Rect
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Style
from gdaviz.model.analysis import Analysis
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule
from gdaviz.model.showing.viewport import Viewport
from tests.model.samples import clouds, document_of
from tests.model.scenes import distances, filled, ovals

RECT = Rect(40, 30, 800, 560)


def pane_of(document=None, width=14):
    style = Style(lambda text, size, _: size * len(text))
    return Pane.of(
        Analysis(document or document_of(*clouds(0))), Viewport(0, 0, width, 0.7 * width), RECT, style
    )


def misdrawn(pane, rule, pixels, reach=2):
    """The pixels whose colour is not their decision's, and which no line covers."""
    decided = rule.predict(pane.transform.to_data(pixels)[:, : pane.dimension])
    wrong = ~np.isin(decided, list(pane.outlines(rule)))
    for index, loops in pane.outlines(rule).items():
        wrong |= filled(pixels, loops) != (decided == index)
    return pixels[wrong][distances(pixels[wrong], pane.boundaries(rule)) > reach]


def anywhere(rng, count=1500):
    return rng.uniform(RECT[:2], (RECT.right, RECT.bottom), (count, 2))


@pytest.mark.parametrize(("neighbours", "dimension"), [(1, 2), (5, 2), (4, 1)])
def test_neighbours_regions_hold_every_point_and_nearly_every_pixel(neighbours, dimension):
    pane = pane_of(document_of(*clouds(1, (90, 60, 30), dimension), model="knn", neighbours=neighbours))
    on_page = pane.transform.to_page(pane.points.values)
    assert not len(misdrawn(pane, pane.fit.rule, on_page[[RECT.holds(*each) for each in on_page]]))
    assert (
        len(misdrawn(pane, pane.fit.rule, anywhere(np.random.default_rng(0)))) <= 3
    )  # in specks without a point


def test_a_sampled_boundary_lies_on_the_true_one():
    rng, pane = np.random.default_rng(2), pane_of()
    rule = DecisionRule(ovals(rng, 3, sizes=(0, 0.3)), rng.uniform(1, 3, (3, 3)) * (1 - np.eye(3)))
    assert not rule.is_conic
    corners = np.vstack(pane.boundaries(rule))
    corners = corners[[RECT.holds(*each) for each in corners]]
    around = corners[:, None] + 0.3 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    decided = rule.predict(pane.transform.to_data(around.reshape(-1, 2))).reshape(-1, 4)
    assert len(corners) > 200 and (np.ptp(decided, axis=1) > 0).mean() > 0.99
    assert not len(misdrawn(pane, rule, anywhere(rng)))


@pytest.mark.parametrize(
    "shape", [{"sizes": (-4, -1.5)}, {"sizes": (-0.3, 0.3), "thinness": (-4, -2)}], ids=["specks", "needles"]
)
def test_no_small_or_thin_class_is_lost(shape):
    pane = pane_of()
    for seed in range(15):
        rng = np.random.default_rng(seed)
        small, broad = ovals(rng, 2, **shape), ovals(rng, 1, sizes=(0.3, 0.4))
        classifier = replace(
            small, classes=(0, 1, 2), gaussians=small.gaussians + broad.gaussians, priors=np.ones(3) / 3
        )
        rule = DecisionRule(classifier, rng.uniform(1, 5, (3, 3)) * (1 - np.eye(3)))
        for gaussian in small.gaussians:
            on_page = pane.transform.to_page(gaussian.sample(40, rng))
            seen = on_page[[RECT.holds(*each) for each in on_page]]
            # Where two needles cross, they share the grid's nodes.
            assert len(misdrawn(pane, rule, seen)) <= 2 and not len(misdrawn(pane, rule, seen, reach=8))
        assert len(pane.outlines(rule)[0]) <= 3  # in one piece, or cut by the other needle


@pytest.mark.parametrize(
    ("counts", "model"),
    [((40, 30), "qda"), ((40, 30, 30), "qda"), ((40, 30, 30), "logistic"), ((40, 30), "knn")],
)
def test_the_band_covers_what_is_rejected(counts, model):
    pane = pane_of(document_of(*clouds(3, counts), model=model, reject_cost=0.25))
    pixels, band = anywhere(np.random.default_rng(0)), pane.reject_band(pane.fit.rule)
    rejected = pane.fit.rule.predict(pane.transform.to_data(pixels)) == REJECTED
    wrong = pixels[filled(pixels, band) != rejected]
    assert rejected.sum() > 20 and (distances(wrong, band) > 2).sum() <= 1
