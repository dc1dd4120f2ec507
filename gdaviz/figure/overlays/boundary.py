"""The model's boundary, and the other models' where they are being compared with it."""

from collections.abc import Iterator

from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.numbers import to_resolution
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import DASHED, DOTTED, LONG_DASHED
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.remarks import plural

WIDTH = 2.0
_DASHES = {"qda": LONG_DASHED, "lda": DASHED, "fisher": DOTTED}


def draw(stage: Stage) -> Iterator[Mark | Key]:
    classifier, style = stage.analysis.classifier, stage.style
    if classifier is None or len(classifier.classes) < 2 or not stage.show.boundaries:
        return
    paths = stage.boundaries(classifier)
    yield Lines(paths, style.ink, WIDTH * style.scale)
    if stage.show.compare == "overlay" and stage.analysis.fit:
        yield Key(stage.analysis.title, style.ink, WIDTH * style.scale)
        yield from _other_models(stage)
    if stage.dimension == 1:
        for place, path in enumerate(sorted(paths, key=lambda path: path[0, 0])):
            text = to_resolution(stage.frame.to_data(path[0])[0], stage.frame.inverse[0, 0])
            y = stage.frame.rect.top + (14 + 18 * (place % 2)) * style.scale
            yield from tag(
                f"cut at {text}", tag_rect(f"cut at {text}", path[0, 0], y, style), style.ink, style
            )


def _other_models(stage: Stage) -> Iterator[Mark | Key]:
    style = stage.style
    for other in stage.analysis.under_each_model:
        settings = other.document.settings
        if settings != stage.document.settings and other.classifier and other.tally:
            colour = style.accent if settings.model == "fisher" else style.muted
            look = colour, 1.8 * style.scale, _DASHES[settings.model]
            yield Lines(stage.boundaries(other.classifier), *look)
            yield Key(f"{other.title}: {plural(other.tally.training.errors, 'error')}", *look)
