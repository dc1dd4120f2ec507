"""The line along which the slice is taken, while that view is on show."""

from collections.abc import Iterator

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import knob_at
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.wording import only_if


def drawn_ends(pane: Pane) -> Floats | None:
    """Return the (2, 2) ends of the slice on the page, if it is drawn."""
    ends = pane.analysis.slice if "slice" in pane.show.stage and pane.is_own_plane else None
    return None if ends is None else pane.transform.to_page(ends)


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    style, ends = pane.style, drawn_ends(pane)
    if ends is None:
        return
    yield Lines([ends], style.background, 5 * style.scale)
    yield Lines([ends], style.accent, 2.6 * style.scale)
    yield LegendEntry("slice", style.accent, 2.6 * style.scale)
    for place in (*ends, *only_if(style.knobs, [ends.mean(axis=0)])):
        yield knob_at(place, style.accent, style, 11)
