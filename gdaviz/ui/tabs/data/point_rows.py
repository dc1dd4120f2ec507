"""The points as the Data tab lists them: its columns, and what each holds for any rows."""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdaviz.figure.numbers import fixed, number
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.data.points import UNLABELLED, Block
from gdaviz.model.document import Document

Kind = Literal["row", "id", "feature", "class", "test", "predicted", "posterior", "picture"]


class PointColumn(NamedTuple):
    kind: Kind
    title: str
    meaning: str
    feature: int = 0

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("row", "feature", "posterior")


class Row(NamedTuple):
    point: int  # its index in the document
    number: int
    values: Floats
    label: int
    held_out: bool
    predicted: int  # or REJECTED; UNLABELLED with no model
    posterior: float
    id: str


def columns_of(document: Document) -> tuple[PointColumn, ...]:
    """List the table's columns. Many features come last, so that the predictions need no scrolling."""
    features = [PointColumn("feature", name, name, place) for place, name in enumerate(document.features)]
    model = f"the model on all {document.dimension:,} features" if document.dimension > 2 else "the model"
    verdicts = [
        PointColumn("class", "Class", f"The true class ({document.label})"),
        *only_if(
            document.points.has_test, [PointColumn("test", "Test", "Test rows take no part in the fit")]
        ),
        PointColumn("predicted", "Pred.", f"The class that {model} predicts; red where it is wrong"),
        PointColumn(
            "posterior", "P", "The posterior probability of the predicted class, or if rejected, the largest"
        )
        if document.settings.kind.has_posteriors
        else PointColumn("posterior", "Fit", "The fitted value of the predicted class's indicator"),
    ]
    rest = features + verdicts if document.dimension <= 2 else verdicts + features
    if document.schema.picture:
        rest = [
            PointColumn("picture", "Image", "The row's picture"),
            *verdicts,
            *(features if document.reduction else ()),
        ]
    name = document.ids and document.ids.name
    ids = [PointColumn("id", name, name)] if name else []
    return PointColumn("row", "#", "The row's number"), *(
        rest + ids if document.schema.picture else ids + rest
    )


def rows_at(analysis: Analysis, indices: Ints) -> list[Row]:
    """Read and classify the rows at these indices, which need not ascend."""
    ascending = np.sort(indices)
    block = analysis.document.points.take(ascending)
    predicted, posteriors = _verdicts(analysis.full.rule, block.values)
    ids = own.of_rows(block.rows) if (own := analysis.document.ids) else [""] * len(ascending)
    columns = (
        ascending.tolist(),
        block.rows.tolist(),
        block.values,
        block.labels.tolist(),
        block.held_out.tolist(),
    )
    rows = [Row(*each) for each in zip(*columns, predicted.tolist(), posteriors.tolist(), ids, strict=True)]
    return [rows[place] for place in np.searchsorted(ascending, indices).tolist()]


def sort_keys(analysis: Analysis, column: PointColumn) -> NDArray[Any]:
    if column.kind == "id" and (ids := analysis.document.ids):
        own = ids.column(analysis.document.points.rows)
        return (
            own.numbers
            if own.numbers is not None
            else np.append(np.argsort(np.argsort(own.words)), -1)[own.codes]
        )

    def of(block: Block) -> NDArray[Any]:
        match column.kind:
            case "row" | "picture":
                return block.rows
            case "feature":
                return block.values[:, column.feature]
            case "class":
                return block.labels
            case "test":
                return block.held_out.view(np.int8)
        return _verdicts(analysis.full.rule, block.values)[column.kind == "posterior"]

    return np.concatenate([of(block) for block in analysis.document.points.blocks] or [np.empty(0)])


def resolutions(document: Document) -> list[float]:
    """Return for each feature, the power of ten that tells its values apart at a glance."""
    if not len(document.points):
        return [0.01] * document.dimension
    low, high = document.points.bounds
    spans = np.where(high > low, high - low, np.where(high, np.abs(high), 1.0))
    return [10.0 ** math.floor(math.log10(max(span, 1e-290) / 200)) for span in spans.tolist()]


def coordinate(value: float, resolution: float) -> str:
    if 1e-6 <= resolution <= 1e4 and abs(value) < 1e15 * resolution:
        return fixed(value, max(-round(math.log10(resolution)), 0))
    return number(value, min(max(math.ceil(math.log10(max(abs(value) / resolution, 1))), 2), 15))


def _verdicts(rule: DecisionRule | None, values: Floats) -> tuple[Ints, Floats]:
    if rule is None:
        return np.full(len(values), UNLABELLED), np.zeros(len(values))
    scores = rule.classifier.scores(values)
    return rule.choose(scores), rule.posterior_of_choice(scores)
