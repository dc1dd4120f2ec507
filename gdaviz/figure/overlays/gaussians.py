"""The class Gaussians apart from their contours: means, eigenvectors and densities."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.cloud import LANES_TOP
from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Dots, Lines, Mark, Symbol
from gdaviz.figure.numbers import number
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import arrow, ellipse
from gdaviz.figure.style import DASHED
from gdaviz.figure.text import one_line
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import covariance_factor, principal_axes
from gdaviz.model.classifiers.protocol import is_linear


def mean_on_page(pane: Pane, mean: Floats) -> Floats:
    return pane.transform.to_page(mean if pane.dimension == 2 else np.array([mean[0], LANES_TOP]))


def draw_means(pane: Pane) -> Iterator[Mark]:
    """Mark each class's mean with a cross that stands out from its points."""
    style, estimate = pane.style, pane.fit.estimate
    one_line = pane.fit.is_gaussian and is_linear(pane.fit.classifier) and len(pane.fit.classes) == 2
    if pane.show.means and pane.analysis.whitening and one_line:
        # Whitened, LDA's line is square to this one.
        means = np.array([each.mean for each in pane.fit.gaussians.values()])
        yield Lines([pane.transform.to_page(means)], style.ink, 1.2 * style.scale, DASHED)
    for index, gaussian in pane.fit.gaussians.items() if pane.show.means else ():
        # A class's only point is its mean, and should look like the point that was just placed.
        if estimate is None or pane.fit.points.moments[index].count > 1:
            cross = Symbol(
                "cross", 15 * style.scale, pane.line_colour(index), style.background, 1.3 * style.scale
            )
            yield Dots(mean_on_page(pane, gaussian.mean)[None], cross)


def draw_names(pane: Pane) -> Iterator[Tag]:
    for index, gaussian in pane.fit.gaussians.items() if pane.style.lettering.names_at_means else ():
        name, mean = one_line(pane.document.classes[index].name), mean_on_page(pane, gaussian.mean)
        yield Tag.around(name, pane.line_colour(index), mean, (0, -1))


_MOST_LABELLED = 4  # classes


def draw_eigenvectors(pane: Pane) -> Iterator[Mark | Tag]:
    """Draw each covariance's eigenvectors, as arrows of length √λ from its mean."""
    gaussians, style = pane.fit.gaussians, pane.style
    if not pane.show.eigenvectors or pane.dimension != 2:
        return
    for index, gaussian in gaussians.items():
        variances, turn = principal_axes(gaussian.covariance)
        start = pane.transform.to_page(gaussian.mean)
        ends = pane.transform.to_page(gaussian.mean + np.sqrt(variances)[:, None] * turn.T)
        if not (pane.show.contours and 1 in pane.show.distances):  # the arrows end on this one
            yield Lines(
                [ellipse(pane.transform, gaussian.mean, covariance_factor(gaussian.covariance))],
                pane.contour_colour(index),
                style.scale,
            )
        by_size = "₁₂" if variances[0] >= variances[1] else "₂₁"
        for end, variance, subscript in zip(ends, variances, by_size, strict=True):
            yield from arrow(start, end, style.ink, 1.8 * style.scale)
            length = float(np.linalg.norm(end - start))
            if len(gaussians) <= _MOST_LABELLED and length > 8 and not pane.is_narrow:
                text = f"√λ{subscript} = {number(variance**0.5)}"
                yield Tag.around(text, pane.line_colour(index), end, end - start)


_LEVELS = 9
_FAINTEST = 4.0  # the lowest level lies this far, in logs, under the lowest peak


def draw_density(pane: Pane) -> Iterator[Mark | LegendEntry]:
    """Shade each class's density times its prior, at levels that all classes share."""
    classifier = pane.fit.classifier
    if pane.show.shading != "density" or classifier is None or pane.dimension != 2:
        return
    gaussians = pane.fit.gaussians
    peaks = {
        index: math.log(prior) - gaussian.log_det / 2
        for (index, gaussian), prior in zip(gaussians.items(), classifier.priors, strict=True)
        if prior
    }
    levels = np.linspace(min(peaks.values()) - _FAINTEST, max(peaks.values()) - 0.12, _LEVELS)
    arms = {index: covariance_factor(gaussians[index].covariance) for index in peaks}
    for level in levels:
        for index, peak in peaks.items():
            if peak > level:
                loop = ellipse(
                    pane.transform, gaussians[index].mean, arms[index] * math.sqrt(2 * (peak - level))
                )
                yield Area([loop], pane.colour(index).faded(0.075), smooth=False)
    yield LegendEntry(
        f"Each shade: prior × density {math.exp(min(levels[1] - levels[0], 99)):.2g} times higher"
    )
