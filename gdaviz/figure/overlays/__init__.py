"""The layers of a pane, from the bottom up. Each takes a Stage and yields marks, or keys to its lines."""

from collections.abc import Callable, Iterable

from gdaviz.figure.marks import Mark
from gdaviz.figure.overlays import (
    boundary,
    contours,
    curves,
    density,
    eigenvectors,
    fisher_axis,
    ghosts,
    grid,
    means,
    points,
    probe,
    regions,
    truth,
)
from gdaviz.figure.pane import LegendEntry, Pane

OVERLAYS: tuple[Callable[[Pane], Iterable[Mark | LegendEntry]], ...] = (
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
    boundary.draw_equation,
    fisher_axis.draw,
    contours.draw_labels,
    eigenvectors.draw,
    means.draw,
    probe.draw,
    probe.draw_card,
)
