"""The equation of the chosen pair's boundary, with its present numbers."""

import math
from collections.abc import Iterator

from gdaviz.figure.numbers import number
from gdaviz.figure.overlays.boundary import WIDTH
from gdaviz.figure.stage import Key, Stage
from gdaviz.model.geometry.boundary_name import boundary_name

_DIGITS = 4


def draw(stage: Stage) -> Iterator[Key]:
    analysis, classifier = stage.analysis, stage.analysis.classifier
    if not (stage.show.equation and stage.show.boundaries and classifier and analysis.pair):
        return
    first, second = (stage.document.classes[classifier.classes[place]].name for place in analysis.pair)
    shape = boundary_name(classifier, *analysis.pair)
    yield Key(f"{first} against {second}: {shape}", stage.style.ink, WIDTH * stage.style.scale)
    f = classifier.boundary(*analysis.pair)
    if not math.isfinite(f.w0):
        return
    if stage.dimension == 1:
        terms = [(f.W[0, 0], " x²"), (f.w[0], " x")]
    else:
        terms = [
            (f.W[0, 0], " x₁²"),
            (2 * f.W[0, 1], " x₁x₂"),
            (f.W[1, 1], " x₂²"),
            (f.w[0], " x₁"),
            (f.w[1], " x₂"),
        ]
    written = [number(value, _DIGITS) + name for value, name in terms if value] + [number(f.w0, _DIGITS)]
    level = math.log(classifier.threshold) if len(classifier.classes) == 2 else 0
    yield Key(f"{' + '.join(written).replace('+ −', '− ')} = {number(level, _DIGITS)}")
