"""Mahalanobis contours."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import DASHED
from gdaviz.model.gaussian import root, rotation

_WIDTH = 1.3


def has_contours(stage: Stage) -> bool:
    """A lone first point has none."""
    fit = stage.analysis.fit
    is_lone = fit is not None and fit.pooled.sphere and len(fit.moments) == 1
    return stage.show.contours and stage.dimension == 2 and not is_lone


def draw(stage: Stage) -> Iterator[Mark | Key]:
    if not has_contours(stage):
        return
    analysis, style, width = stage.analysis, stage.style, _WIDTH * stage.style.scale
    fit, whitening = analysis.fit, analysis.whitening
    regularised = fit.regularised if fit else ()
    for place, (index, gaussian) in enumerate(analysis.gaussians.items()):
        arms = root(gaussian.covariance)
        rings = [ellipse(stage.frame, gaussian.mean, arms * d) for d in stage.show.distances]
        made_up = fit is not None and (regularised[place] or fit.span.rank < 2)
        yield Lines(rings, stage.line_colour(index), width, DASHED if made_up else ())
        if made_up:
            yield Key("regularised covariance", style.muted, width, DASHED)
    is_pooled = stage.document.instruments.whitened_class is None
    if whitening and is_pooled and fit and len(fit.moments) > 1 and not fit.classifier.is_linear:
        # No class has the covariance that is being whitened, so nothing else would become a circle.
        arms = rotation(whitening.angle) * np.sqrt(whitening.variances)
        yield Lines([ellipse(stage.frame, whitening.mean, arms)], style.muted, width)
        yield Key("pooled covariance, d = 1", style.muted, width)
