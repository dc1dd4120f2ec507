"""Earlier boundaries: pinned ones, and those of other samples, which fade with age."""

from collections.abc import Iterator

from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.style import DASHED
from gdaviz.model.classifiers.protocol import is_linear

_MOST_PAIRS = 1_000  # of classes, over all the fading ghosts; tracing takes time for each
_FADE = 0.92  # of its opacity that a ghost keeps at each resampling


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    ghosts, style = pane.document.instruments.ghosts, pane.style
    if not pane.show.boundaries:
        return
    # QDA's curves would make LDA's lines seem to scatter too, so each model shows its own kind.
    straight = is_linear(pane.fit.classifier)
    fading = [ghost for ghost in ghosts if not ghost.pinned and is_linear(ghost.rule.classifier) == straight]
    fading = fading[-max(_MOST_PAIRS // len(pane.document.classes) ** 2, 1) :]
    for age, ghost in enumerate(reversed(fading)):
        yield Lines(pane.boundaries(ghost.rule), style.ink.faded(0.6 * _FADE**age), style.scale)
    if fading:
        yield LegendEntry("boundaries of other samples", style.ink.faded(0.6), style.scale)
    look = style.ink.towards(style.background, 0.5), 2 * style.scale, DASHED
    for ghost in ghosts:
        if ghost.pinned:
            yield Lines(pane.boundaries(ghost.rule), *look)
            yield LegendEntry("pinned boundary", *look)
