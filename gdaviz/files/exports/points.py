"""Tables with a line for each point."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gdaviz.files.exports.cells import lines, name_cells, number_cells, text_line
from gdaviz.files.writing import reporting, write_atomically
from gdaviz.model.analysis import fit_document
from gdaviz.model.classifier import Classifier
from gdaviz.model.document import Document
from gdaviz.model.points import Block, Points


def export_points(path: Path, document: Document, progress: Callable[[float], None] = lambda _: None) -> None:
    """With the verdicts of the model on all the features, once there is one."""
    fit = fit_document(document, document.points)
    names = [each.name for each in document.classes]
    rule = fit.classifier if fit else None
    chunks = points_csv(document.points, names, document.label, document.features, rule)
    write_atomically(path, reporting(chunks, len(document.points.blocks) + 1, progress))


def points_csv(
    points: Points,
    class_names: Sequence[str],
    label: str,
    features: Sequence[str] = (),
    classifier: Classifier | None = None,
    numbered: bool = True,
    sets: bool = True,
) -> Iterator[bytes]:
    """Columns: row, the features if they are named, the label, set if there are test rows, the verdicts."""
    has_test = sets and points.has_test

    def columns(block: Block) -> Iterator[list[bytes]]:
        if numbered:
            yield number_cells(block.rows[:, None])
        if features:
            yield number_cells(block.values)
        yield name_cells(class_names, block.labels)
        if has_test:
            yield name_cells(("training", "test"), block.held_out.astype(int))
        if classifier:
            yield name_cells(class_names, classifier.decide(block.values))
            yield number_cells(classifier.posteriors(block.values))

    verdicts = ["predicted", *(f"p({class_names[i]})" for i in classifier.classes)] if classifier else []
    yield text_line([*["row"] * numbered, *features, label, *["set"] * has_test, *verdicts])
    for block in points.blocks:
        yield lines(list(columns(block)))
