"""From a document to its scene."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import msgspec
import numpy as np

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
from gdaviz.files.scene.table import MOST_LISTED, PreparationRecord, without_private_columns
from gdaviz.model.data.points import Points
from gdaviz.model.document import ClassInfo, Document
from gdaviz.model.errors import InputError


def to_scene(document: Document) -> Scene:
    """Build a document's scene, checked so that no good file is replaced by one that cannot be opened."""
    document = document if document.saves_ids else without_private_columns(document)
    ghosts = [
        GhostRecord(RuleRecord.of(each.rule), each.pinned, each.name) for each in document.instruments.ghosts
    ]
    fields = {
        **SCENE.heading,
        "classes": [_class(each) for each in document.classes],
        "table": TableRecord.of(document.schema),
        "reduction": ReductionRecord.of(document.reduction) if document.reduction else None,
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
        "notes": document.notes,
        "saves_ids": document.saves_ids,
        "case": document.case,
        "preparation": PreparationRecord.of(document) if document.table else None,
        "points": _points(document.points),
    }
    try:
        return msgspec.convert(plain(fields), Scene)
    except msgspec.ValidationError as error:
        raise InputError(f"This scene holds a value that cannot be saved: {error}.") from error


def _class(info: ClassInfo) -> ClassRecord:
    truth = None
    if info.truth:
        gaussian = info.truth.gaussian
        truth = TruthRecord(gaussian.mean.tolist(), gaussian.covariance.tolist(), info.truth.prior)
    return ClassRecord(info.name, info.colour, info.marker, info.prior, truth, info.renamed_from)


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
