"""The layers of a pane, from the bottom up. Each takes a Stage and yields marks, or keys to its lines."""

from collections.abc import Callable, Iterable

from gdaviz.figure.marks import Mark
from gdaviz.figure.overlays import (
    boundary,
    contour_labels,
    contours,
    curves,
    density,
    eigenvectors,
    equation,
    fisher_axis,
    ghosts,
    grid,
    means,
    points,
    probe,
    probe_card,
    regions,
    truth,
)
from gdaviz.figure.stage import Key, Stage

OVERLAYS: tuple[Callable[[Stage], Iterable[Mark | Key]], ...] = (
    regions.draw,
    density.draw,
    grid.draw,
    fisher_axis.draw_drop_lines,
    curves.draw,
    points.draw,
    ghosts.draw,
    truth.draw,
    contours.draw,
    boundary.draw,
    equation.draw,
    fisher_axis.draw,
    contour_labels.draw,
    eigenvectors.draw,
    means.draw,
    probe.draw,
    probe_card.draw,
)
