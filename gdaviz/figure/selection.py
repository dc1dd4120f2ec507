"""Halos round the selected points. They belong to the screen, and never to an export."""

from collections.abc import Iterator
from dataclasses import replace

from gdaviz.figure.cloud import density_image, in_sight
from gdaviz.figure.marks import Cloud, Dots, Mark, Symbol
from gdaviz.figure.overlays.points import point_size
from gdaviz.figure.pane import Pane
from gdaviz.model.arrays import Ints

_MOST_HALOS = 3_000


def selection_marks(pane: Pane, selection: Ints) -> Iterator[Mark]:
    if not len(selection):
        return
    transform, accent = pane.transform, pane.style.accent
    halo = Symbol("circle", 2.1 * point_size(pane), accent.faded(0.22), accent, 1.2 * pane.style.scale)
    blocks = [pane.points.take(selection)]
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
