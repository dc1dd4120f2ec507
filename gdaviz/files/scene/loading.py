"""From a scene to its document. The schema has checked each value; here they must fit together."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from gdaviz.files.records import matrix, require, vector
from gdaviz.files.scene.schema import (
    PACKED,
    ClassRecord,
    FigureRecord,
    InstrumentsRecord,
    KeptRecord,
    ListedPoints,
    PackedPoints,
    ParagraphRecord,
    PlaneRecord,
    ReducerRecord,
    Scene,
    ShowRecord,
)
from gdaviz.files.scene.table import check_row_numbers
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.limits import MAX_ROWS
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.data.points import UNLABELLED, Points
from gdaviz.model.data.projection import Plane, Turned
from gdaviz.model.data.recipe import Recipe
from gdaviz.model.data.table import is_among, union
from gdaviz.model.document import MARKERS, ClassInfo, Document, ShelvedClasses, Titles, Truth
from gdaviz.model.edits.following import followed, tidied
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.evaluation.folds import Folds
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Candidate, Ghost, Instruments, Orientation, Show
from gdaviz.model.showing.viewport import Viewport
from gdaviz.model.write_up import KeptResult, Paragraph, Part, Report, ReportFigure, SectionName


def from_scene(scene: Scene) -> Document:
    """Build a scene's document. Raises InputError where its parts do not fit together."""
    if scene.data is None:
        document = without_data(scene, ())
        require(not document.schema.derived, "The derived columns have no table.")
        points = _points(scene.points or ListedPoints(), document.dimension, len(document.classes))
        return replace(document, points=points, recipe=Recipe())
    require(scene.points is None, "A scene has a table or points, not both.")
    table = scene.data.restored(scene.table.width)
    document = replace(without_data(scene, table.by_name), table=table)
    edits = document.recipe.edits
    require(not is_among(edits.added, table.rows).any(), "A row was both read and added.")
    edited = reduce(
        union, (each.rows for each in (*edits.cells.values(), *edits.scores.values())), edits.spared
    )
    return followed(tidied(document, edited, list(edits.cells)))


def without_data(scene: Scene, columns: Collection[str]) -> Document:
    """Build all of a scene's document but its rows. `columns` name those of its table, if it has one."""
    schema, recipe = scene.table.restored(), scene.recipe.restored(columns)
    reduction = scene.reduction.restored(len(schema.features)) if scene.reduction else None
    dimension, count = len(reduction.names if reduction else schema.features), len(scene.classes)
    if columns:
        known = {*columns, *(each.name for each in recipe.derived)}
        used = {each.name for each in (*schema.columns, *schema.sources, schema.label) if each}
        require(
            used <= known and set(schema.derived) <= set(recipe.derived),
            "A column that is in use is not in the table.",
        )
        kept = [*scene.kept, *(result for each in scene.shelved_classes for result in each.kept)]
        require(all(set(each.features) <= known for each in kept), "A kept column is not in the table.")
    require(bool(columns) or not (scene.reducer or scene.kept), "A reducer and kept results need a table.")
    turned, parts = _plane(scene.plane).turned, scene.report.parts
    require(
        not turned or len(turned.axes) == len(turned.centre) == dimension,
        "The turned plane does not fit the features.",
    )
    return Document(
        points=Points(dimension),
        classes=_classes(scene.classes, dimension),
        schema=schema,
        recipe=recipe,
        shelved_classes=tuple(
            ShelvedClasses(each.label, _classes(each.classes, dimension), _kept(each.kept))
            for each in scene.shelved_classes
        ),
        saves_whole_table=scene.saves_whole_table,
        titles=Titles(**asdict(scene.titles)),
        reduction=reduction,
        reducer=_reducer(scene.reducer),
        kept=_kept(scene.kept),
        report=Report(
            scene.report.title, scene.report.author, None if parts is None else tuple(map(_part, parts))
        ),
        drawn=scene.drawn,
        last_row=scene.last_row,
        chosen_priors=scene.chosen_priors,
        settings=Settings(**asdict(scene.settings)),
        folds=Folds(**asdict(scene.folds)),
        plane=_plane(scene.plane),
        show=_show(scene.show),
        instruments=_instruments(scene.instruments, min(dimension, 2), count),
        home=Viewport(**asdict(scene.home)).limited() if scene.home else None,
        orientation=Orientation(**asdict(scene.orientation)),
        seed=scene.seed,
        draws=scene.draws,
        notes=scene.notes,
        case=scene.case,
    )


def _show(stored: ShowRecord) -> Show:
    require(set(stored.compared) <= set(MODELS), f"A compared model must be one of {', '.join(MODELS)}.")
    require(len(set(stored.stage)) == len(stored.stage), "A view cannot stand beside itself.")
    return Show(**asdict(stored))


def _plane(stored: PlaneRecord) -> Plane:
    return replace(Plane(**asdict(stored)), turned=Turned(**asdict(stored.turned)) if stored.turned else None)


def _kept(stored: Sequence[KeptRecord]) -> tuple[KeptResult, ...]:
    return tuple(
        KeptResult(Settings(**asdict(each.settings)), each.features, _reducer(each.reducer), each.normalised)
        for each in stored
    )


def _reducer(stored: ReducerRecord | None) -> Reducer | None:
    require(not stored or stored.kind == "stepwise" or stored.count > 0, "A reducer keeps no component.")
    return Reducer(**asdict(stored)) if stored else None


def _part(stored: SectionName | ParagraphRecord | FigureRecord) -> Part:
    if isinstance(stored, FigureRecord):
        return ReportFigure(
            stored.caption, _show(stored.show), _plane(stored.plane), Settings(**asdict(stored.settings))
        )
    return stored if isinstance(stored, str) else Paragraph(stored.text)


def _classes(stored: list[ClassRecord], dimension: int) -> tuple[ClassInfo, ...]:
    classes = tuple(_class(each, dimension) for each in stored)
    require(len({each.name for each in classes}) == len(classes), "Two classes have the same name.")
    require(len({each.level for each in classes}) == len(classes), "Two classes have the same level.")
    return classes


def _class(stored: ClassRecord, dimension: int) -> ClassInfo:
    require(stored.marker in MARKERS, f"A marker must be one of {', '.join(MARKERS)}.")
    truth = None
    if stored.truth:
        require(dimension <= 2, "A true Gaussian needs data with one or two features.")
        mean = vector(stored.truth.mean, dimension, "A true mean")
        covariance = matrix(stored.truth.covariance, dimension, dimension, "A true covariance")
        truth = Truth(Gaussian.of(mean, covariance), stored.truth.prior)
    return ClassInfo(stored.name, stored.colour, stored.marker, stored.prior, truth, stored.level)


def _instruments(stored: InstrumentsRecord, dimension: int, class_count: int) -> Instruments:
    require((stored.whitened_class or 0) < class_count, "The whitened class is not among the classes.")
    require(stored.axis is None or any(stored.axis), "The turned axis has no direction.")
    ghosts = tuple(Ghost(each.rule.restored(dimension), each.pinned, each.name) for each in stored.ghosts)
    fields: dict[str, Any] = asdict(stored) | {"ghosts": ghosts, "annotations": stored.annotations.restored()}
    fields["candidate"] = stored.candidate and Candidate(**asdict(stored.candidate))
    return Instruments(**fields)


def _points(stored: ListedPoints | PackedPoints, dimension: int, class_count: int) -> Points:
    count = len(stored.labels)
    require(count <= MAX_ROWS, f"gdaviz holds at most {MAX_ROWS:,} points.")

    def column(name: str, length: int = count) -> NDArray[Any]:
        data = getattr(stored, name)
        packed = isinstance(data, bytes)
        size = np.dtype(PACKED[name]).itemsize if packed else 1
        require(
            len(data) == length * size, f"There are {count:,} labels, and the “{name}” do not match them."
        )
        return np.frombuffer(data, PACKED[name]) if packed else np.array(data, PACKED[name])

    if isinstance(stored, ListedPoints):
        values = matrix(stored.values, count, dimension, "The points' values")
    else:
        values = column("values", count * dimension).reshape(count, dimension)
    labels = column("labels")
    rows = np.arange(1, count + 1) if stored.rows is None else column("rows")
    require(
        np.all((labels >= UNLABELLED) & (labels < class_count)), "A point's class is not among the classes."
    )
    check_row_numbers(rows)
    return Points.of(values, labels, False if stored.held_out is None else column("held_out"), rows)
