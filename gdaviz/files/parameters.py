"""Reading an exported parameter file back, to predict with it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from gdaviz.files.formats import PARAMETERS
from gdaviz.files.records import (
    Coordinate,
    Factor,
    FactorisedRecord,
    LogDeterminant,
    ReductionRecord,
    RuleRecord,
    Share,
    TableRecord,
    Threshold,
    Variance,
    require,
)
from gdaviz.model.arrays import Floats
from gdaviz.model.classifier import Classifier
from gdaviz.model.dataset import Schema
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_CLASSES
from gdaviz.model.projection import Projection


@dataclass(frozen=True)
class Predictor:
    """A fitted model without its data."""

    classifier: Classifier
    class_names: tuple[str, ...]  # which `classifier.classes` index
    schema: Schema
    reduction: Projection | None

    @property
    def centre(self) -> Floats:
        """The (D,) mean of the schema's features, before any reduction."""
        means = [each.mean for each in self.classifier.gaussians]
        return self.reduction.centre if self.reduction else np.mean(means, axis=0)


class _Class(Struct):
    name: str
    prior: Share
    mean: list[Coordinate]
    covariance: list[list[Variance]]
    whitener: list[list[Factor]]
    log_det: LogDeterminant


class _Parameters(Struct):
    """Only the keys that predicting needs."""

    version: Literal[1]
    threshold: Threshold
    classes: Annotated[list[_Class], Meta(min_length=1, max_length=MAX_CLASSES)]
    table: TableRecord
    reduction: ReductionRecord | None


def load_parameters(path: Path) -> Predictor:
    stored = PARAMETERS.read(path, _Parameters)
    names = tuple(each.name for each in stored.classes)
    classes = [
        FactorisedRecord(index, each.prior, each.mean, each.covariance, each.whitener, each.log_det)
        for index, each in enumerate(stored.classes)
    ]
    try:
        require(len(set(names)) == len(names), "Two classes have the same name.")
        schema = stored.table.restored()
        reduction = stored.reduction.restored(len(schema.features)) if stored.reduction else None
        dimension = len(reduction.names if reduction else schema.features)
        return Predictor(RuleRecord(classes, stored.threshold).restored(dimension), names, schema, reduction)
    except InputError as error:
        raise InputError(f"“{path.name}” is damaged. {error}") from error
