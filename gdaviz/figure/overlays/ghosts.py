"""Earlier boundaries: pinned ones, and those of other samples, which fade with age."""

from collections.abc import Iterator

from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import DASHED

_MOST_PAIRS = 1_000  # of classes, over all the fading ghosts; tracing takes time for each
_FADE = 0.92  # of its opacity that a ghost keeps at each resampling


def draw(stage: Stage) -> Iterator[Mark | Key]:
    ghosts, style = stage.document.instruments.ghosts, stage.style
    if not stage.show.boundaries:
        return
    # QDA's curves would make LDA's lines seem to scatter too, so each model shows its own kind.
    is_linear = stage.analysis.classifier is not None and stage.analysis.classifier.is_linear
    fading = [ghost for ghost in ghosts if not ghost.pinned and ghost.classifier.is_linear == is_linear]
    fading = fading[-max(_MOST_PAIRS // len(stage.document.classes) ** 2, 1) :]
    for age, ghost in enumerate(reversed(fading)):
        yield Lines(stage.boundaries(ghost.classifier), style.ink.faded(0.6 * _FADE**age), style.scale)
    if fading:
        yield Key("boundaries of other samples", style.ink.faded(0.6), style.scale)
    look = style.ink.towards(style.ground, 0.5), 2 * style.scale, DASHED
    for ghost in ghosts:
        if ghost.pinned:
            yield Lines(stage.boundaries(ghost.classifier), *look)
            yield Key("pinned boundary", *look)
