"""The new case, marked where it falls in the plane."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Dots, Mark, Symbol
from gdaviz.figure.overlays.gaussians import mean_on_page
from gdaviz.figure.pane import Pane
from gdaviz.figure.text import one_line
from gdaviz.model.classifiers.decision import REJECTED


def draw(pane: Pane) -> Iterator[Mark | Tag | LegendEntry]:
    analysis, style, rect = pane.analysis, pane.style, pane.transform.rect
    if (values := analysis.case) is None:
        return
    position = analysis.projection.apply(values) if analysis.projection else values
    if pane.document.in_columns:
        position = np.array(
            [dict(pane.document.case)[each.name] for each in pane.document.schema.inputs], float
        )
    at, text, rule = mean_on_page(pane, position), "new case", analysis.full.rule
    if rule and len(rule.classes) > 1 and pane.show.tells_decisions:
        index = int(rule.predict(values[None])[0])
        name = "rejected" if index == REJECTED else pane.document.classes[index].name
        text += f": {one_line(name)}"
        if analysis.projection and pane.fit.rule and pane.fit.rule.predict(position[None])[0] != index:
            text += f", by all {pane.document.dimension:,} features"
    if not rect.holds(*at):
        yield LegendEntry(f"{text} (out of sight)")
        return
    yield Dots(
        at[None],
        Symbol(
            "star", (11 if pane.is_narrow else 20) * style.scale, style.ink, style.background, style.scale
        ),
    )
    if not pane.is_narrow:
        yield Tag.around(text, style.ink, at, (0, 1), is_needed=True)
