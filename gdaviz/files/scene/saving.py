"""From a document to its scene."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import msgspec
import numpy as np
from msgspec import structs

from gdaviz.files.formats import SCENE
from gdaviz.files.json_files import plain
from gdaviz.files.records import ReductionRecord, TableRecord
from gdaviz.files.rules import RuleRecord
from gdaviz.files.scene.schema import (
    PACKED,
    ClassRecord,
    GhostRecord,
    ListedPoints,
    PackedPoints,
    Scene,
    ShowRecord,
    TruthRecord,
)
from gdaviz.files.scene.table import MOST_LISTED, DataRecord, RecipeRecord
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.matrices import dense
from gdaviz.model.data.points import Points
from gdaviz.model.document import ClassInfo, Document
from gdaviz.model.write_up import Part, ReportFigure


def to_scene(document: Document) -> Scene:
    """Build the scene of a whole document. Raises InputError for a value that no scene can hold."""
    if document.table:
        return structs.replace(without_rows(document), data=DataRecord.of(document.table))
    return structs.replace(without_rows(document), points=_points(document.points))


def without_rows(document: Document) -> Scene:
    """Build all of a scene but its table or its points, and check each value against the schema."""
    ghosts = [
        GhostRecord(RuleRecord.of(each.rule), each.pinned, each.name) for each in document.instruments.ghosts
    ]
    report = document.report
    fields = {
        **SCENE.heading,
        "classes": [_class(each) for each in document.classes],
        "table": TableRecord.of(document.schema),
        "drawn": document.drawn,
        "last_row": document.last_row,
        "chosen_priors": document.chosen_priors,
        "settings": asdict(document.settings),
        "folds": asdict(document.folds),
        "plane": asdict(document.plane),
        "show": ShowRecord(**vars(document.show)),
        "instruments": asdict(replace(document.instruments, ghosts=())) | {"ghosts": ghosts},
        "home": asdict(document.home) if document.home else None,
        "bearing": asdict(document.orientation),
        "seed": document.seed,
        "draws": document.draws,
        "notes": () if document.table else document.notes,
        "titles": asdict(document.titles),
        "shelved_classes": [
            {"label": label, "classes": list(map(_class, own)), "kept": list(map(asdict, kept))}
            for label, own, kept in document.shelved_classes
        ],
        "saves_whole_table": document.saves_whole_table,
        "case": document.case,
        "reduction": ReductionRecord.of(document.reduction) if document.reduction else None,
        "reducer": asdict(document.reducer) if document.reducer else None,
        "kept": list(map(asdict, document.kept)),
        "report": {**vars(report), "parts": None if report.parts is None else list(map(_part, report.parts))},
        "recipe": RecipeRecord.of(document.recipe),
    }
    try:
        return msgspec.convert(plain(fields), Scene)
    except msgspec.ValidationError as error:
        raise InputError(f"This scene holds a value that cannot be saved: {error}.") from error


def _part(part: Part) -> object:
    if isinstance(part, ReportFigure):
        return asdict(part) | {"kind": "figure", "show": ShowRecord(**vars(part.show))}
    return part if isinstance(part, str) else {"kind": "paragraph", "text": part.text}


def _class(info: ClassInfo) -> ClassRecord:
    truth = None
    if info.truth:
        gaussian = info.truth.gaussian
        truth = TruthRecord(gaussian.mean.tolist(), dense(gaussian.covariance).tolist(), info.truth.prior)
    level = "" if info.level == info.name else info.level
    return ClassRecord(info.name, info.colour, info.marker, info.prior, truth, level)


def _points(points: Points) -> ListedPoints | PackedPoints:
    names = ["values", "labels"]
    if points.has_test:
        names.append("held_out")
    if not np.array_equal(points.rows, np.arange(1, len(points) + 1)):
        names.append("rows")
    if len(points) * points.dimension <= MOST_LISTED:
        return ListedPoints(**{name: getattr(points, name).tolist() for name in names})
    return PackedPoints(**{name: b"".join(_packed(points, name)) for name in names})


def _packed(points: Points, name: str) -> Iterator[bytes]:
    for block in points.blocks:
        array = getattr(block, name)
        for at in range(0, len(array), 512):  # in short runs, so that other threads get their turn
            yield np.asarray(array[at : at + 512], PACKED[name]).tobytes()
