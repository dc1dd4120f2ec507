"""From a scene to its document. The schema has checked each value; here they must fit together."""

from dataclasses import replace
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from gdaviz.files.records import matrix, require, vector
from gdaviz.files.scene.schema import (
    PACKED,
    ClassRecord,
    InstrumentsRecord,
    ListedPoints,
    PackedPoints,
    Scene,
)
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.data.dataset import UNLABELLED
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Plane, Turned
from gdaviz.model.display import Ghost, Instruments, Orientation, Show
from gdaviz.model.document import MARKERS, ClassInfo, Document, Truth
from gdaviz.model.evaluation.folds import Folds
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.limits import MAX_ROWS
from gdaviz.model.settings import Settings
from gdaviz.model.viewport import Viewport


def from_scene(scene: Scene) -> Document:
    """Build a scene's document. Raises InputError where its parts do not fit together."""
    schema = scene.table.restored()
    reduction = scene.reduction.restored(len(schema.features)) if scene.reduction else None
    dimension, count = len(reduction.names if reduction else schema.features), len(scene.classes)
    require(len({each.name for each in scene.classes}) == count, "Two classes have the same name.")
    require(set(scene.show.compared) <= set(MODELS), f"A compared model must be one of {', '.join(MODELS)}.")
    require(len(set(scene.show.stage)) == len(scene.show.stage), "A view cannot stand beside itself.")
    turned = Turned(**asdict(scene.plane.turned)) if scene.plane.turned else None
    require(
        not turned or len(turned.axes) == len(turned.centre) == dimension,
        "The turned plane does not fit the features.",
    )
    require(scene.preparation or not schema.derived, "The derived columns have no table.")
    document = Document(
        points=_points(scene.points, dimension, count),
        classes=tuple(_class(each, dimension) for each in scene.classes),
        schema=schema,
        reduction=reduction,
        drawn=scene.drawn,
        last_row=scene.last_row,
        chosen_priors=scene.chosen_priors,
        settings=Settings(**asdict(scene.settings)),
        folds=Folds(**asdict(scene.folds)),
        plane=replace(Plane(**asdict(scene.plane)), turned=turned),
        show=Show(**asdict(scene.show)),
        instruments=_instruments(scene.instruments, min(dimension, 2), count),
        home=Viewport(**asdict(scene.home)).limited() if scene.home else None,
        orientation=Orientation(**asdict(scene.orientation)),
        seed=scene.seed,
        draws=scene.draws,
        notes=scene.notes,
        saves_ids=scene.saves_ids,
        case=scene.case,
    )
    return scene.preparation.restored(document) if scene.preparation else document


def _class(stored: ClassRecord, dimension: int) -> ClassInfo:
    require(stored.marker in MARKERS, f"A marker must be one of {', '.join(MARKERS)}.")
    truth = None
    if stored.truth:
        require(dimension <= 2, "A true Gaussian needs data with one or two features.")
        mean = vector(stored.truth.mean, dimension, "A true mean")
        covariance = matrix(stored.truth.covariance, dimension, dimension, "A true covariance")
        truth = Truth(Gaussian.of(mean, covariance), stored.truth.prior)
    return ClassInfo(stored.name, stored.colour, stored.marker, stored.prior, truth, stored.renamed_from)


def _instruments(stored: InstrumentsRecord, dimension: int, class_count: int) -> Instruments:
    require((stored.whitened_class or 0) < class_count, "The whitened class is not among the classes.")
    require(stored.axis is None or any(stored.axis), "The turned axis has no direction.")
    ghosts = tuple(Ghost(each.rule.restored(dimension), each.pinned, each.name) for each in stored.ghosts)
    fields: dict[str, Any] = asdict(stored) | {"ghosts": ghosts, "annotations": stored.annotations.restored()}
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
    require(
        np.all((rows >= 1) & (rows <= 2**30)) and np.all(np.diff(rows) > 0),
        "The row numbers must count upwards from 1.",
    )
    return Points.of(values, labels, False if stored.held_out is None else column("held_out"), rows)
