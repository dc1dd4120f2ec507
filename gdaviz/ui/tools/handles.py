"""Handles on a class's own ellipse, or on its true Gaussian's."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.stage import Stage
from gdaviz.figure.style import DOTTED
from gdaviz.model.arrays import Floats
from gdaviz.model.edits import shaping
from gdaviz.model.edits.shaping import Shape
from gdaviz.ui.store import Edit
from gdaviz.ui.tools.base import Grip, Pointer

_CROWDED = 5  # classes; beyond, only the current one has handles


def within_reach(stage: Stage, current_class: int) -> list[Shape]:
    """A lone point has no shape to take hold of."""
    document = stage.document
    return [
        shape
        for shape in shaping.shapes(document)
        if shape.covariance.any() and (len(document.classes) <= _CROWDED or shape.index == current_class)
    ]


def mean_grips(stage: Stage, shapes: Iterable[Shape]) -> Iterator[Grip]:
    for shape in shapes:
        yield Grip(
            stage.frame.to_page(shape.mean), f"Move {_noun(shape)}", partial(_carrying, shape), not shape.true
        )


def arm_grips(stage: Stage, shapes: Iterable[Shape]) -> Iterator[Grip]:
    for shape in shapes:
        for arm in _arms(shape):
            yield Grip(
                stage.frame.to_page(shape.mean + arm),
                f"Shape {_noun(shape)}",
                partial(_pulling, shape, arm),
                not shape.true,
            )


def handle_marks(stage: Stage, shapes: Iterable[Shape]) -> Iterator[Mark]:
    style, scale = stage.style, stage.style.scale
    for shape in shapes:
        colour = stage.line_colour(shape.index)
        yield Lines(
            [ellipse(stage.frame, shape.mean, shape.arms.T)], colour, scale, DOTTED if shape.true else ()
        )
        knob = Symbol("circle" if shape.true else "square", 9 * scale, style.ground, colour, 1.8 * scale)
        yield Dots(stage.frame.to_page(shape.mean + _arms(shape)), knob)
        if shape.true or not stage.show.means:
            cross = Symbol("cross", 14 * scale, style.ground, colour, scale)
            yield Dots(stage.frame.to_page(shape.mean[None]), cross)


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
