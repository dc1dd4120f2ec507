"""Each covariance's eigenvectors, as arrows of length √λ from its mean."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Mark
from gdaviz.figure.numbers import number
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import arrow
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.gaussian import principal_axes

_MOST_LABELLED = 4  # classes


def draw(pane: Pane) -> Iterator[Mark]:
    gaussians, style = pane.fit.gaussians, pane.style
    if not pane.show.eigenvectors or pane.dimension != 2:
        return
    for index, gaussian in gaussians.items():
        variances, turn = principal_axes(gaussian.covariance)
        start = pane.transform.to_page(gaussian.mean)
        ends = pane.transform.to_page(gaussian.mean + np.sqrt(variances)[:, None] * turn.T)
        by_size = "₁₂" if variances[0] >= variances[1] else "₂₁"
        for end, variance, subscript in zip(ends, variances, by_size, strict=True):
            yield from arrow(start, end, style.ink, 1.8 * style.scale)
            length = float(np.linalg.norm(end - start))
            if len(gaussians) <= _MOST_LABELLED and length > 8 and not pane.is_narrow:
                across, down = (end - start) / length
                text = f"√λ{subscript} = {number(variance**0.5)}"
                x, y = end + np.array([4 * across, 11 * down]) * style.scale
                yield from tag(
                    text, tag_rect(text, x, y, style, (1 - across) / 2), pane.line_colour(index), style
                )
