"""Handles on a class's own ellipse, or on its true Gaussian's."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.overlays.gaussians import mean_on_page
from gdaviz.figure.overlays.one_feature import on_curve
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DOTTED
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Edit
from gdaviz.model.edits import classes, shaping
from gdaviz.model.edits.shaping import Shape
from gdaviz.ui.plot.tool import Grip, Pointer

_CROWDED = 5  # classes; beyond, only the current one has handles


def within_reach(pane: Pane, current_class: int) -> list[Shape]:
    """List the shapes that have handles. A lone point has none."""
    document = pane.document
    return [
        shape
        for shape in (shaping.shapes(document) if pane.is_own_plane else ())
        if shape.covariance.any() and (len(document.classes) <= _CROWDED or shape.index == current_class)
    ]


def mean_grips(pane: Pane, shapes: Iterable[Shape]) -> Iterator[Grip]:
    for shape in shapes:
        yield Grip(
            _on_page(pane, shape, shape.mean[None])[0],
            f"Move {_noun(shape)}",
            partial(_carrying, shape),
            not shape.true,
        )


def arm_grips(pane: Pane, shapes: Iterable[Shape]) -> Iterator[Grip]:
    for shape in shapes:
        for arm in _arms(shape):
            yield Grip(
                _on_page(pane, shape, shape.mean + arm[None])[0],
                f"Shape {_noun(shape)}",
                partial(_pulling, shape, arm),
                not shape.true,
            )


def handle_marks(pane: Pane, shapes: Iterable[Shape]) -> Iterator[Mark]:
    style, scale = pane.style, pane.style.scale
    for shape in shapes:
        colour = pane.line_colour(shape.index)
        handles = _on_page(pane, shape, shape.mean + _arms(shape))
        outline = ellipse(pane.transform, shape.mean, shape.arms.T) if pane.dimension == 2 else handles
        yield Lines([outline], colour, scale, DOTTED if shape.true else ())
        # In ink, since a hollow mark in the class's colour is a test row.
        knob = Symbol(
            "circle" if shape.true else "square", 8 * scale, style.background, style.ink, 1.3 * scale
        )
        yield Dots(handles, knob)
        if shape.true or not pane.show.means:
            cross = Symbol("cross", 14 * scale, style.background, colour, scale)
            yield Dots(_on_page(pane, shape, shape.mean[None]), cross)


def _arms(shape: Shape) -> Floats:
    arms = shape.arms
    return np.vstack([arms, -arms])[np.tile(arms.any(axis=1), 2)]


def _on_page(pane: Pane, shape: Shape, values: Floats) -> Floats:
    """Place a shape's handles. With one feature they sit on its curve, all but a class's own mean."""
    if pane.dimension == 2:
        return pane.transform.to_page(values)
    if not shape.true and len(values) == 1 and values[0] == shape.mean:
        return mean_on_page(pane, shape.mean)[None]
    prior = (
        shaping.true_prior(pane.document, shape.index)
        if shape.true
        else classes.priors(pane.document).get(shape.index, 1)
    )
    page = on_curve(pane, values[:, 0], shape.mean[0], shape.covariance[0, 0], prior)
    return np.maximum(page, [-np.inf, pane.transform.rect.top + 8])


def _noun(shape: Shape) -> str:
    return "a true Gaussian" if shape.true else "a class"


def _carrying(shape: Shape, press: Pointer) -> Callable[[Pointer], Edit]:
    return lambda now: lambda document: shaping.transform(document, shape, shape.mean + now.data - press.data)


def _pulling(shape: Shape, arm: Floats, press: Pointer) -> Callable[[Pointer], Edit]:
    return lambda now: (
        lambda document: shaping.pull_arm(document, shape, arm, shape.mean + arm + now.data - press.data)
    )
