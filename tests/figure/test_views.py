"""Every view, and what the surfaces, the slice, space and the curves of one feature say."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from gdaviz.figure.labels import boxes_of, placed
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Clipped, Group, Label, Lines, Raster, Rect
from gdaviz.figure.numbers import number
from gdaviz.figure.overlays import OVERLAYS, one_feature
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Style
from gdaviz.figure.views import space, surface
from gdaviz.figure.views.registry import VIEWS, draw_view
from gdaviz.figure.views.view import ViewContext
from gdaviz.files.examples import data_sets, load_example
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Known
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Plane
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, decisions, options, points
from tests.ui.test_monkey import numbers_and_texts

STYLE, PAGE = Style(lambda text, size, _: 0.55 * size * len(text)), Rect(0, 0, 760, 560)


def context_of(document):
    """As on screen in mid-drag: nothing slow is waited for."""
    analysis = Analysis(document)
    return ViewContext(analysis, STYLE, document.home or analysis.framing(), lambda _: Known(None, None))


def pane_of(document):
    context = context_of(document)
    return Pane.of(context.analysis, context.viewport, PAGE, STYLE)


def flat(marks):
    for mark in marks:
        yield from flat(mark.marks) if isinstance(mark, Group | Clipped) else [mark]


def first_clicks():
    document = Document()
    yield document
    for place, label in [
        ((0, 0), 0),
        ((2, 1), 1),
        ((0, 0), 1),
        ((1, 1), 0),
        ((2, 2), 0),
        ((1, 3), 0),
        ((4, 0), 1),
    ]:
        yield (document := points.add(document, np.array(place, float), label))


def assert_draws_or_says_why(document):
    context = context_of(document)
    for name, view in VIEWS.items():
        shown = list(numbers_and_texts(draw_view(name, context, PAGE).marks))
        assert shown and all(isinstance(each, str) or np.isfinite(each).all() for each in shown), name
        words = " ".join(each for each in shown if isinstance(each, str))
        assert (view.why_not(context.analysis) or "") in words, name


@pytest.mark.parametrize("example", data_sets(), ids=lambda each: each.name)
def test_each_view_draws_every_example_or_says_why_not(example):
    assert_draws_or_says_why(example.load())


def weighted_densities(document, values):
    """(K, n), by scipy, from the rows themselves."""
    rows = [document.points.values[document.points.labels == k] for k in range(len(document.classes))]
    return np.array(
        [
            len(own)
            / len(document.points)
            * stats.multivariate_normal(own.mean(0), np.cov(own.T)).pdf(values)
            for own in rows
        ]
    )


@pytest.mark.parametrize("orbit", [(25, 24), (-110, 50), (170, 80)])
@pytest.mark.parametrize("name", ["different", "concentric", "unequal"])
def test_the_crease_lies_on_the_exact_boundary(name, orbit):
    document = options.show(load_example(name), orbit=orbit)
    context = context_of(document)
    relief = VIEWS["densities"].relief(context, PAGE)
    floor, landscape = surface._floor(relief, context), relief.landscape
    *_, (boundary, _) = surface._surface_lines(landscape, floor, STYLE)
    ground = np.concatenate(boundary.paths)
    ground = ground[(np.abs(ground) < 1).all(axis=1)]
    first, second = weighted_densities(document, landscape.values(ground))
    assert np.abs(np.log(first / second)).max() < 0.15  # a fraction of a pixel
    heights = np.maximum(first, second) / landscape.limits[1]
    exact = relief.camera.to_page(relief.in_box(ground, heights))
    (drawn,) = surface._draped(relief, relief.draft(), [(boundary, -1)])
    drawn = np.concatenate(drawn.paths)
    assert len(drawn) > 0.3 * len(exact)
    assert np.linalg.norm(drawn[:, None] - exact, axis=2).min(axis=1).max() < 3


def test_the_surface_changes_its_colour_at_the_crease():
    document = options.show(load_example("spheres"), orbit=(20, 60))
    relief = VIEWS["densities"].relief(context_of(document), PAGE)
    raster = relief.fine(1).run().raster
    ground = np.random.default_rng(0).uniform(-0.7, 0.7, (2000, 2))
    both = weighted_densities(document, relief.landscape.values(ground))
    places = relief.in_box(ground, both.max(axis=0) / relief.landscape.limits[1])
    odds = np.log(both[0] / both[1])
    clear = (np.abs(odds) > 0.25) & relief.draft().shows(relief, places + np.array([0, 0, -0.02]))
    x, y = (relief.camera.to_page(places[clear]) - raster.rect[:2]).astype(int).T
    red, _, blue, _ = raster.pixels[y, x].astype(int).T
    assert clear.sum() > 500 and np.mean((blue > red) == (odds[clear] > 0)) > 0.99


def test_at_no_tilt_the_floor_is_the_flat_plot():
    context = context_of(options.show(load_example("three"), tilt=0.0))
    (plane,) = VIEWS["plane"].draw(context, PAGE).panes
    floor = surface._floor(VIEWS["densities"].relief(context, plane.transform.rect), context)
    values = context.analysis.document.points.values
    assert floor.transform.to_page(values) == pytest.approx(plane.transform.to_page(values), abs=0.6)


def test_unweighted_hills_do_not_follow_the_priors():
    def picture(prior, weighted):
        document = options.show(classes.set_prior(load_example("spheres"), 0, prior), weighted=weighted)
        marks = flat(VIEWS["densities"].draw(context_of(document), PAGE).marks)
        return next(mark.pixels for mark in marks if isinstance(mark, Raster))

    assert np.array_equal(picture(0.5, False), picture(0.9, False))
    assert not np.array_equal(picture(0.5, True), picture(0.9, True))


def test_the_slice_s_curves_are_the_posteriors():
    ends = np.array([[-4.0, -1.0], [3.0, 2.0]])
    document = options.place_slice(load_example("three"), ends)
    drawing = VIEWS["slice"].draw(context_of(document), PAGE)
    rect = drawing.transform.rect
    curves = [
        drawing.transform.to_data(mark.paths[0])
        for mark in flat(drawing.marks)
        if isinstance(mark, Lines)
        and mark.paths
        and len(mark.paths[0]) > 100
        and rect.holds(*mark.paths[0][50])
    ]
    assert len(curves) == 3
    for place, curve in enumerate(curves):
        both = weighted_densities(document, np.column_stack([curve[:, 0], np.interp(curve[:, 0], *ends.T)]))
        assert curve[:, 1] == pytest.approx(both[place] / both.sum(axis=0), abs=1e-9)


@pytest.mark.parametrize(("prior", "threshold"), [(0.5, 1), (0.8, 1), (0.5, 4)])
def test_the_error_areas_of_one_feature_are_the_closed_form_s(prior, threshold):
    document = replace(load_example("one-feature"), points=Points(1))
    pane = pane_of(decisions.set_threshold(classes.set_prior(document, 0, prior), threshold))
    drawn = list(one_feature.draw(pane))

    def errors(odds):
        cut = np.log(prior / (1 - prior) / odds) / 2.5
        return [prior * stats.norm.sf(cut + 1.25), (1 - prior) * stats.norm.cdf(cut - 1.25)]

    def size(area):
        x, y = pane.transform.to_data(area.loops[0]).T
        return (
            abs(np.trapezoid(y - one_feature.LANES_TOP, x))
            * pane.analysis.density_top
            / (1 - one_feature.LANES_TOP)
        )

    first, second = errors(threshold)
    shaded = [size(mark) for mark in drawn if isinstance(mark, Area) and mark.colour.alpha > 128]
    assert shaded == pytest.approx([first, second], abs=3e-4)
    assert [each.text for each in drawn if isinstance(each, LegendEntry)][-3:] == [
        f"A taken for B: {first:.2%}",
        f"B taken for A: {second:.2%}",
        f"together {first + second:.2%}; Bayes error {sum(errors(1)):.2%}",
    ]


def iris_in_space():
    return Analysis(replace(options.choose_model(load_example("iris"), "lda"), plane=Plane("features")))


def test_the_walls_in_space_are_where_the_two_best_classes_tie():
    _, fit = iris_in_space().space
    box = space.Cube.around(fit.points)
    walls = space._walls(fit, box)
    assert len(walls) >= 2
    corners = np.concatenate(walls)
    *_, second, best = np.sort(fit.classifier.scores(box.centre + corners * box.halves), axis=0)
    assert best == pytest.approx(second, abs=1e-8) and np.abs(corners).max() <= 1 + 1e-9


def test_in_fisher_s_view_the_line_of_sight_changes_no_score():
    analysis = iris_in_space()
    _, fit = analysis.space
    sight = space.Camera(*space.fisher_orbit(analysis)).directions[2] * space.Cube.around(fit.points).halves
    assert sight @ fit.estimate.fisher.axes == pytest.approx([0, 0], abs=1e-9)


@pytest.mark.parametrize("name", ["spheres", "different", "three", "concentric", "iris", "wine"])
def test_a_contour_s_label_covers_no_point(name):
    pane = pane_of(load_example(name))
    marks, _ = placed(
        (item for overlay in OVERLAYS for item in overlay(pane)), pane.transform.rect, pane.style
    )
    (label,) = [mark for mark in marks if isinstance(mark, Label) and mark.text == "d = 2"]
    (box,) = boxes_of(label, pane.style)
    assert not any(box.holds(*place) for place in pane.transform.to_page(pane.points.values))


def test_a_turned_axis_keeps_the_data_s_units_and_one_scale():
    document = load_example("tilted")
    turned = {angle: Analysis(options.turn_to(document, angle)) for angle in (0, 40, 130, 250)}
    assert len({(each.histogram.bins.low, each.histogram.bins.high) for each in turned.values()}) == 1
    for angle, analysis in turned.items():
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        first, second = (each.mean @ direction for each in analysis.plane.gaussians.values())
        words = draw_view("histogram", context_of(analysis.document), PAGE).marks
        assert any(
            f"gap {number(abs(first - second))}" in mark.text
            for mark in flat(words)
            if isinstance(mark, Label)
        )
