"""Tables with a line for each point, for files and for the clipboard."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gdaviz.files.exports.cells import (
    encoding_mark,
    lines,
    name_cells,
    number_cells,
    plain_names,
    text_cell,
    text_line,
)
from gdaviz.files.writing import reporting, write_atomically
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.cache import Progress, checkpoint
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import REJECTED_NAME, DecisionRule
from gdaviz.model.data.cells import Ids
from gdaviz.model.data.points import BLOCK_ROWS, Block, Points
from gdaviz.model.data.variables import Variable
from gdaviz.model.document import Document
from gdaviz.model.fit import Fit


def export_points(
    path: Path, document: Document, progress: Progress = lambda _: None, with_scores: bool = False
) -> None:
    """Write the points as CSV, with the predictions of the model on all the features once there is one."""
    chunks = points_csv(
        document.points,
        document.class_names,
        document.label,
        document.features,
        (fit := document.fit).rule,
        ids=document.ids,
        scored=fit if with_scores else None,
    )
    write_atomically(path, reporting(chunks, len(document.points.blocks) + 2, progress))


def points_csv(
    points: Points,
    class_names: Sequence[str],
    label: str,
    features: Sequence[str] = (),
    rule: DecisionRule | None = None,
    numbered: bool = True,
    sets: bool = True,
    ids: Ids | None = None,
    is_file: bool = True,
    scored: Fit | None = None,
) -> Iterator[bytes]:
    """Yield CSV of the row, any named features, the label, any set, the predictions, and any id.

    With `scored`, each row also has its scores on that fit's Fisher axes, and its distance from each mean.
    """
    features = plain_names(features)
    fisher = scored.estimate.fisher if scored and scored.estimate else None
    gaussians = scored.gaussians if scored else {}
    has_test = sets and points.has_test

    def columns(block: Block) -> Iterator[list[bytes]]:
        if numbered:
            yield number_cells(block.rows[:, None])
        if features:
            yield number_cells(block.values)
        yield name_cells(class_names, block.labels)
        if has_test:
            yield name_cells(("training", "test"), block.held_out.astype(int))
        if rule:
            scores = rule.classifier.block_scores(block)
            yield name_cells([*class_names, REJECTED_NAME], np.minimum(rule.choose(scores), len(class_names)))
            yield number_cells((rule.classifier.posteriors_of(scores) if has_posteriors else scores).T)
        if fisher:
            yield number_cells((block.values - fisher.centre) @ fisher.axes)
        if gaussians:
            yield number_cells(
                np.sqrt([each.squared_distances(block.values) for each in gaussians.values()]).T
            )
        if ids:
            yield list(map(text_cell, ids.of_rows(block.rows)))

    has_posteriors = rule is not None and rule.classifier.has_posteriors
    figure = "p" if has_posteriors else "fitted"
    verdicts = ["predicted", *(f"{figure}({class_names[i]})" for i in rule.classes)] if rule else []
    verdicts += [f"Fisher axis {place + 1}" for place in range(len(fisher.eigenvalues) if fisher else 0)]
    verdicts += [f"distance({class_names[index]})" for index in gaussians]
    id_texts = [ids.name, *ids.of_rows(points.rows)] if ids and is_file else []
    yield encoding_mark([*features, label, *class_names, *id_texts] if is_file else [])
    yield text_line(
        [
            *only_if(numbered, ["row"]),
            *features,
            label,
            *only_if(has_test, ["set"]),
            *verdicts,
            *([ids.name] if ids else []),
        ]
    )
    for block in points.blocks:
        yield lines(list(columns(block)))


def selection_table(document: Document, indices: Ints) -> str:
    """Write points for the clipboard, with tabs: the columns in use, the classes, and any test marks."""
    has_cells = document.table is not None and not document.has_fixed_reduction
    names = list(document.features)
    if has_cells:
        names = list(dict.fromkeys(each.name for each in (*document.schema.columns, *document.schema.inputs)))
    has_test = bool(document.points.held_out[indices].any())
    parts = [b"\t".join(map(text_cell, [*names, document.label, *only_if(has_test, ["set"])])) + b"\n"]
    for start in range(0, len(indices), BLOCK_ROWS):  # one long call would keep the window from Python
        checkpoint()
        block = document.points.take(indices[start : start + BLOCK_ROWS])
        if has_cells:
            cells = document.cells(block.rows)
            columns = [_column_cells(cells[name]) for name in names]
        else:
            columns = [[numbers.replace(b",", b"\t") for numbers in number_cells(block.values)]]
        columns.append(name_cells(document.class_names, block.labels))
        if has_test:
            columns.append(name_cells(("training", "test"), block.held_out.astype(int)))
        parts.append(b"".join(b"\t".join(row) + b"\n" for row in zip(*columns, strict=True)))
    return b"".join(parts).decode()


def _column_cells(column: Variable) -> list[bytes]:
    if column.numbers is not None:
        return [cell.replace(b"null", b"") for cell in number_cells(column.numbers[:, None])]
    assert column.codes is not None
    return name_cells(column.words, column.codes)
