"""The slow figures of the table of models: those in view, and the kept results."""

from __future__ import annotations

from collections.abc import Sequence

from gdaviz.model.basics.cache import Progress, part_of
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.model.edits import keeping
from gdaviz.model.evaluation.comparison import Figures
from gdaviz.model.evaluation.evaluation import CrossValidation
from gdaviz.model.fit import Fit


def figures_of_models(
    fits: Sequence[Fit], validation: CrossValidation, document: Document | None, progress: Progress
) -> tuple[Figures, ...]:
    kept = document.kept if document else ()
    parts = (part_of(progress, number, len(fits) + len(kept)) for number in range(len(fits) + len(kept)))
    rows = [Figures.in_full(fit, validation, next(parts)) for fit in fits]
    for result in kept:
        assert document
        try:
            back = keeping.bring_back(document, result)
            figures = Figures.in_full(back.fit, back.validation, next(parts))
        except InputError:  # the present rows do not bear it out
            figures = Figures("")
        rows.append(figures._replace(title=keeping.title_of(result)))
    counts = [each.training.confusion.total if each.training else 0 for each in rows]
    if len(set(counts) - {0}) > 1:  # a feature with gaps costs rows
        return tuple(
            own._replace(title=f"{own.title} ({n:,} rows)") for own, n in zip(rows, counts, strict=True)
        )
    return tuple(rows)
