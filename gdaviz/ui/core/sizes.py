"""Which documents are too large to edit, fit or draw within a frame."""

from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.document import Document

_FEW_NUMBERS = 200_000  # rows × features × classes
_FEW_IN_A_PLANE = 1_500_000  # likewise, for Gaussians, which an edit refits from one block
_FEW_PARAMETERS = 60  # features × classes
_FEW_CLASSES = 20  # whose regions are traced


def is_large(document: Document) -> bool:
    """Say whether an edit, or the fit and the drawing after it, might take longer than a frame."""
    size, kinds = document.dimension * len(document.classes), _models(document)
    rows = max(len(document.points), len(document.table.rows) if document.table else 0)
    if document.dimension <= 2 and not any(MODELS[each].reads_rows for each in kinds):
        return rows * size > _FEW_IN_A_PLANE or len(document.classes) > _FEW_CLASSES
    return size > _FEW_PARAMETERS or rows * size * max(_neighbours(document) / 10, 1) > _FEW_NUMBERS


def is_slow_to_draw(document: Document) -> bool:
    """Say whether drawing might take longer than a frame even once all is fitted, as after a zoom."""
    has_many_regions = len(document.classes) > _FEW_CLASSES or _neighbours(document) > 0
    is_plain = document.show.stage == ("plane",) and not document.show.compares_models
    return (has_many_regions or not is_plain) and is_large(document)


def _models(document: Document) -> tuple[str, ...]:
    return document.settings.model, *(document.show.compared if document.show.compares_models else ())


def _neighbours(document: Document) -> int:
    has_neighbours = any("neighbours" in MODELS[each].options for each in _models(document))
    return document.settings.neighbours if has_neighbours else 0
