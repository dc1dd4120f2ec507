import math

import numpy as np
import pytest
from PySide6.QtGui import QColor
from scipy.stats import multivariate_normal

from gdaviz.files.examples import staged_example
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.classifiers.decision import DecisionRule, threshold_costs
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.edits import options, points
from gdaviz.model.geometry.field import boundary_name
from gdaviz.ui.tabs.model_tab import ModelTab
from gdaviz.ui.widgets import typeset
from tests.ui.tabs.scenes import SCENES, cloud, figures_after, settle


def test_the_numbers_are_those_of_the_density_and_the_log_ratio(open_tab):
    document = cloud()
    text = open_tab("Formula", document).paper.text
    each = [document.points.values[document.points.labels == k] for k in (0, 1)]
    a, b = (multivariate_normal(values.mean(axis=0), np.cov(values.T)) for values in each)
    assert figures_after("p(x | a) =", text)[0] == pytest.approx(a.pdf(a.mean), rel=0.005)
    *square, w1, w2, w0 = figures_after("f(x) = xᵀ [", text, 7)
    x = np.array([0.7, -0.4])
    shown = x @ np.reshape(square, (2, 2)) @ x + x @ [w1, w2] + w0
    assert shown == pytest.approx(a.logpdf(x) - b.logpdf(x), rel=0.01)
    turn, variances = np.reshape(figures_after("\nQ =", text, 8), (2, 2, 2))
    assert turn @ variances @ turn.T == pytest.approx(a.cov, abs=0.03)


def test_phi_follows_the_axis_turned_by_hand(open_tab):
    document = SCENES["fisher"]()
    a, b = (document.points.values[document.points.labels == k] @ [0.6, 0.8] for k in (0, 1))
    top, bottom = (a.mean() - b.mean()) ** 2, a.var(ddof=1) + b.var(ddof=1)
    line = [each for each in open_tab("Formula", document).paper.text.splitlines() if each.startswith("Φ")][1]
    assert figures_after("=", line, 3) == pytest.approx([top, bottom, top / bottom], rel=0.005)


def test_the_threshold_rule_shows_only_where_there_is_one(open_tab):
    assert "f(x) ≥ ln T = 1.39" in open_tab("Formula", SCENES["lda"]()).paper.text
    assert "ln T" not in open_tab("Formula", options.settings(cloud("ABC"), threshold=4.0)).paper.text


def test_a_drag_typesets_nothing(open_tab):
    tab = open_tab("Formula", cloud())
    before, typeset_so_far = tab.paper.text, typeset._painted.cache_info().misses
    tab.store.begin("Drag").preview(lambda document: points.move(document, np.array([0]), [5, 5]))
    settle()
    assert tab.paper.text != before
    assert typeset._painted.cache_info().misses == typeset_so_far


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (2.0**-30, 0), (0.125, 1e7), (2.0**60, 0)])
@pytest.mark.parametrize(
    ("mean", "variances", "threshold", "name"),
    [
        ((2, 1), (1, 1), 1, "line"),
        ((1, 0), (4, 4), 1, "ellipse"),
        ((0, 0), (4, 4), 5, "none"),
        ((1, 0), (4, 0.25), 1, "hyperbola"),
        ((0, 0), (4, 0.25), 1, "pair of lines"),
        ((0, 0), (4, 0.25), 2, "hyperbola"),
        ((0, 2), (4, 1), 1, "parabola"),
        ((0, 0), (1, 1), 1, "none"),
        ((2,), (1,), 1, "one cut point"),
        ((2,), (4,), 1, "two cut points"),
    ],
)
def test_the_boundary_is_named_in_any_units(mean, variances, threshold, name, scale, offset):
    first = Gaussian.of(np.full(len(mean), offset), scale**2 * np.eye(len(mean)))
    second = Gaussian.of(scale * np.array(mean) + offset, scale**2 * np.diag(variances))
    rule = DecisionRule(
        GaussianClassifier((0, 1), (first, second), np.array([0.5, 0.5])), threshold_costs(threshold)
    )
    assert boundary_name(rule, 0, 1, (first, second)) == boundary_name(rule, 1, 0, (first, second)) == name


@pytest.mark.parametrize("ratio", [1.0, 2.0])
def test_typesetting_stands_on_its_baseline_in_its_colour(qapp, ratio):
    piece = typeset.typeset(r"\mathrm{H}", 40, QColor("red"), ratio)
    image = piece.image
    inked = [
        (x, y)
        for x in range(image.width())
        for y in range(image.height())
        if image.pixelColor(x, y).alpha() > 200
    ]
    assert max(y for _, y in inked) + 1 == piece.baseline * ratio
    assert image.pixelColor(*inked[0]).name() == "#ff0000"
    assert image.width() == math.ceil(piece.width * ratio)
    assert typeset.typeset(r"\mathrm{H}", 40, QColor("red"), ratio) is piece


@pytest.mark.parametrize("latex", ["", r"\frac{1", "x^", r"\left( x", "a & b"])
def test_bad_latex_is_bad_input(qapp, latex):
    with pytest.raises(InputError, match="LaTeX"):
        typeset.typeset(latex, 15, QColor("black"), 1.0)


def test_what_is_out_of_sight_is_written_when_there_is_time(hand, qtbot, monkeypatch):
    hand.show(staged_example("wine"))
    paper = hand.window.right.findChild(ModelTab).paper
    whole = paper.text
    hand.show(staged_example("tilted"))
    monkeypatch.setattr("gdaviz.ui.tabs.painted_tab._BURST_SECONDS", 0)
    hand.show(staged_example("wine"))
    assert "Training" in paper.text and "This plane" not in paper.text
    monkeypatch.setattr("gdaviz.ui.tabs.painted_tab._BURST_SECONDS", 0.02)
    qtbot.waitUntil(lambda: paper.text == whole)
