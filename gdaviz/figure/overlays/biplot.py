"""An arrow for each feature: the way that a point moves as that feature rises."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Mark
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import arrow, knob_at
from gdaviz.figure.text import one_line
from gdaviz.model.basics.arrays import Floats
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


def draw(pane: Pane) -> Iterator[Mark | Tag | LegendEntry]:
    if (drawn := drawn_arrows(pane)) is None:
        return
    style = pane.style
    for feature, tip in drawn.tips.items():
        yield from arrow(drawn.origin, tip, style.accent, 1.5 * style.scale)
        yield Tag.around(one_line(pane.document.features[feature]), style.accent, tip, tip - drawn.origin)
    if style.knobs and pane.is_own_plane:
        yield from (knob_at(tip, style.accent, style, size=7) for tip in drawn.tips.values())
    if pane.document.dimension > _MOST:
        text = f"the {_MOST} longest arrows of {pane.document.dimension:,}"
        yield LegendEntry(text, style.accent, 1.5 * style.scale)
