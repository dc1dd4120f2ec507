"""The points, and rings round those that are classified wrongly."""

from collections.abc import Iterator
from dataclasses import replace

from gdaviz.figure.marks import Cloud, Dots, Mark, Symbol
from gdaviz.figure.stage import Key, Stage

_MANY_RINGS, MOST_RINGS = 80, 1_000
_SIZES = ((400, 8.5), (1_500, 7.0), (5_000, 5.5))  # up to so many points, so many pixels
_SMALLEST = 4.0


def point_size(stage: Stage) -> float:
    crowd = len(stage.points) * (12 if stage.is_narrow else 1)
    return stage.style.scale * next((size for most, size in _SIZES if crowd <= most), _SMALLEST)


def draw(stage: Stage) -> Iterator[Mark | Key]:
    frame, style, size, tally = stage.frame, stage.style, point_size(stage), stage.analysis.tally
    if not len(stage.points):
        return
    looks = [("circle", style.muted, 0.8 * size)]
    looks += [(info.marker, stage.colour(index), size) for index, info in enumerate(stage.document.classes)]
    rim = style.ground.faded(0.8) if size > 6 * style.scale else None
    filled = [Symbol(marker, across, colour, rim, 0.7 * style.scale) for marker, colour, across in looks]
    hollow = [Symbol(marker, across * 0.9, None, colour, size / 6) for marker, colour, across in looks]
    yield Cloud(stage.points, frame.rect, frame.origin, frame.matrix, (*filled, *hollow))
    if stage.show.errors and tally:
        wrong = replace(tally, points=stage.points).wrong_within(frame.bounds, MOST_RINGS)
        if wrong is None:
            yield Key("Too many errors to ring: zoom in")
        elif len(wrong):
            ink = style.ink if len(wrong) < _MANY_RINGS else style.ink.faded(0.55)
            yield Dots(frame.to_page(wrong), Symbol("circle", 1.8 * size, None, ink, size / 7))
