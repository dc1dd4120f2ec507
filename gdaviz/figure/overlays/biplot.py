"""An arrow for each feature: the way that a point moves as that feature rises."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdaviz.figure.marks import Mark
from gdaviz.figure.overlays.gaussians import names_at_means
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.shapes import arrow, knob_at
from gdaviz.figure.text import kept_inside, shortened, tag, tag_rect
from gdaviz.model.arrays import Floats
from gdaviz.model.instruments.biplot import arrows

_MOST = 13  # of very many features, the longest arrows
_SHARE = 0.4  # of the frame that the longest takes


class DrawnArrows(NamedTuple):
    origin: Floats  # on the page
    tips: dict[int, Floats]  # by the feature
    gain: float  # the plane's units to one of `arrows`'


def drawn_arrows(pane: Pane) -> DrawnArrows | None:
    analysis, plane, transform = pane.analysis, pane.document.plane, pane.transform
    projection, estimate = analysis.projection, analysis.full.estimate
    if not (pane.show.biplot and projection and estimate) or projection.kind == "features":
        return None
    moves, reach = arrows(projection, replace(plane, kind=projection.kind), estimate)
    if not reach:
        return None
    room = min(np.abs(transform.inverse) @ [transform.rect.width, transform.rect.height])
    gain, longest = (
        _SHARE * float(room) / reach,
        np.argsort(-np.linalg.norm(moves, axis=1), kind="stable")[:_MOST],
    )
    return DrawnArrows(
        transform.to_page(np.zeros(2)),
        dict(zip(longest.tolist(), transform.to_page(gain * moves[longest]), strict=True)),
        gain,
    )


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    if (drawn := drawn_arrows(pane)) is None:
        return
    style, taken, labels = pane.style, [rect for *_, rect in names_at_means(pane)], list[Mark]()
    for feature, tip in drawn.tips.items():
        yield from arrow(drawn.origin, tip, style.accent, 1.5 * style.scale)
        if style.knobs and pane.is_own_plane:
            labels.append(knob_at(tip, style.accent, style, size=7))
        across, down = (tip - drawn.origin) / (np.linalg.norm(tip - drawn.origin) or 1)
        name = shortened(pane.document.features[feature], 150 * style.scale, style, style.small_size)
        first = tag_rect(
            name, tip[0] + 7 * style.scale * across, tip[1] + 13 * style.scale * down, style, (1 - across) / 2
        )
        places = (
            kept_inside(first._replace(top=first.top + step * first.height), pane.transform.rect)
            for step in (0, 1, -1, 2, -2)
        )
        if place := next((each for each in places if not any(map(each.overlaps, taken))), None):
            taken.append(place)
            labels += tag(name, place, style.accent, style)
    yield from labels
    if pane.document.dimension > _MOST:
        yield LegendEntry(
            f"the {_MOST} longest arrows of {pane.document.dimension:,}", style.accent, 1.5 * style.scale
        )
