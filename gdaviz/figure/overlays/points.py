"""The points, rings round those that are classified wrongly, and on screen, halos round the selected."""

from collections.abc import Iterator
from dataclasses import replace

from gdaviz.figure.cloud import density_image, in_sight
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Cloud, Dots, Mark, Symbol
from gdaviz.figure.pane import Pane
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.wording import only_if

_MANY_RINGS, MOST_RINGS = 80, 1_000
_SIZES = ((400, 8.5), (1_500, 7.0), (5_000, 5.5))  # up to so many points, so many pixels
_SMALLEST = 4.0


def point_size(pane: Pane) -> float:
    crowd = len(pane.points) * (12 if pane.is_narrow else 1)
    return pane.style.scale * next((size for most, size in _SIZES if crowd <= most), _SMALLEST)


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    transform, style, size, predictions = (
        pane.transform,
        pane.style,
        point_size(pane),
        pane.fit.predictions,
    )
    if not len(pane.points):
        return
    looks = [("circle", style.muted, 0.8 * size)]
    looks += [(info.marker, pane.colour(index), size) for index, info in enumerate(pane.document.classes)]
    rim = style.background.faded(0.8) if size > 6 * style.scale else None
    filled = [Symbol(marker, across, colour, rim, 0.7 * style.scale) for marker, colour, across in looks]
    hollow = [Symbol(marker, across * 0.9, None, colour, size / 6) for marker, colour, across in looks]
    yield Cloud(pane.points, transform.rect, transform.origin, transform.matrix, (*filled, *hollow))
    if pane.show.errors and predictions:
        wrong = replace(predictions, points=pane.points).wrong_within(transform.bounds, MOST_RINGS)
        if wrong is None:
            yield LegendEntry("Too many errors to ring" + only_if(style.knobs, ": zoom in"))
        elif len(wrong):
            ink = style.ink if len(wrong) < _MANY_RINGS else style.ink.faded(0.55)
            yield Dots(transform.to_page(wrong), Symbol("circle", 1.8 * size, None, ink, size / 7))


_MOST_HALOS = 3_000


def selection_marks(pane: Pane, selection: Ints) -> Iterator[Mark]:
    if not len(selection):
        return
    transform, accent = pane.transform, pane.style.accent
    halo = Symbol("circle", 2.1 * point_size(pane), accent.faded(0.22), accent, 1.2 * pane.style.scale)
    blocks = pane.points.blocks  # which spares a copy, if all are selected
    if len(selection) < len(pane.points):
        blocks = (pane.points.take(selection),)
    cloud = Cloud(
        pane.points,
        transform.rect,
        transform.origin,
        transform.matrix,
        (halo,) * 2 * (len(pane.document.classes) + 1),
    )
    if seen := in_sight(cloud, blocks, _MOST_HALOS):
        yield Dots(seen[0], halo)
    else:
        yield density_image(
            replace(cloud, symbols=(halo._replace(fill=accent),) * len(cloud.symbols)), blocks
        )
