"""Handles on a class's own ellipse, or on its true Gaussian's."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DOTTED
from gdaviz.model.arrays import Floats
from gdaviz.model.document import Edit
from gdaviz.model.edits import shaping
from gdaviz.model.edits.shaping import Shape
from gdaviz.ui.plot.tool import Grip, Pointer

_CROWDED = 5  # classes; beyond, only the current one has handles


def within_reach(pane: Pane, current_class: int) -> list[Shape]:
    """List the shapes that have handles. A lone point has none."""
    document = pane.document
    return [
        shape
        for shape in shaping.shapes(document)
        if shape.covariance.any() and (len(document.classes) <= _CROWDED or shape.index == current_class)
    ]


def mean_grips(pane: Pane, shapes: Iterable[Shape]) -> Iterator[Grip]:
    for shape in shapes:
        yield Grip(
            pane.transform.to_page(shape.mean),
            f"Move {_noun(shape)}",
            partial(_carrying, shape),
            not shape.true,
        )


def arm_grips(pane: Pane, shapes: Iterable[Shape]) -> Iterator[Grip]:
    for shape in shapes:
        for arm in _arms(shape):
            yield Grip(
                pane.transform.to_page(shape.mean + arm),
                f"Shape {_noun(shape)}",
                partial(_pulling, shape, arm),
                not shape.true,
            )


def handle_marks(pane: Pane, shapes: Iterable[Shape]) -> Iterator[Mark]:
    style, scale = pane.style, pane.style.scale
    for shape in shapes:
        colour = pane.line_colour(shape.index)
        yield Lines(
            [ellipse(pane.transform, shape.mean, shape.arms.T)], colour, scale, DOTTED if shape.true else ()
        )
        knob = Symbol("circle" if shape.true else "square", 9 * scale, style.background, colour, 1.8 * scale)
        yield Dots(pane.transform.to_page(shape.mean + _arms(shape)), knob)
        if shape.true or not pane.show.means:
            cross = Symbol("cross", 14 * scale, style.background, colour, scale)
            yield Dots(pane.transform.to_page(shape.mean[None]), cross)


def _arms(shape: Shape) -> Floats:
    arms = shape.arms
    return np.vstack([arms, -arms])[np.tile(arms.any(axis=1), 2)]


def _noun(shape: Shape) -> str:
    return "a true Gaussian" if shape.true else "a class"


def _carrying(shape: Shape, press: Pointer) -> Callable[[Pointer], Edit]:
    return lambda now: lambda document: shaping.transform(document, shape, shape.mean + now.data - press.data)


def _pulling(shape: Shape, arm: Floats, press: Pointer) -> Callable[[Pointer], Edit]:
    return lambda now: (
        lambda document: shaping.pull_arm(document, shape, arm, shape.mean + arm + now.data - press.data)
    )
