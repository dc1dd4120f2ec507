"""The layers of a pane, from the bottom up. Each takes a Pane and yields marks, tags or legend entries."""

from collections.abc import Callable, Iterable

from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Mark
from gdaviz.figure.overlays import (
    annotations,
    biplot,
    boundary,
    case,
    contours,
    estimates,
    fisher_axis,
    gaussians,
    grid,
    one_feature,
    points,
    probe,
    regions,
    slice,
    thumbnails,
    truth,
)
from gdaviz.figure.pane import Pane

OVERLAYS: tuple[Callable[[Pane], Iterable[Mark | Tag | LegendEntry]], ...] = (
    regions.draw,
    regions.draw_reject_band,
    gaussians.draw_density,
    grid.draw,
    fisher_axis.draw_drop_lines,
    fisher_axis.draw_histogram,
    one_feature.draw,
    estimates.draw_scatter,
    points.draw,
    estimates.draw_components,
    estimates.draw_likelihood,
    boundary.draw_ghosts,
    truth.draw,
    contours.draw,
    boundary.draw,
    boundary.draw_equation,
    fisher_axis.draw,
    gaussians.draw_eigenvectors,
    gaussians.draw_means,
    thumbnails.draw,
    biplot.draw,
    gaussians.draw_names,
    case.draw,
    slice.draw,
    probe.draw,
    annotations.draw,
    contours.draw_labels,
)
