"""Reading an exported parameter file back, to predict with it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct, field

from gdaviz.files.formats import PARAMETERS
from gdaviz.files.records import (
    Coordinate,
    Factor,
    LogDeterminant,
    ReductionRecord,
    Share,
    TableRecord,
    Threshold,
    Variance,
    matrix,
    require,
    vector,
)
from gdaviz.files.rules import CostValue, FactorisedRecord, RivalRecord, RuleRecord
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.matrices import low_rank
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.data.projection import Projection
from gdaviz.model.data.schema import Schema
from gdaviz.model.settings import Settings, reject_cost_of


@dataclass(frozen=True)
class Predictor:
    """A fitted model without its data."""

    rule: DecisionRule
    class_names: tuple[str, ...]  # which `rule.classes` index
    schema: Schema
    reduction: Projection | None
    centre: Floats | None  # the (D,) mean of the schema's features
    model: str  # a key of MODELS


class _Class(Struct):
    name: str
    prior: Share
    mean: list[Coordinate]
    covariance: list[list[Variance]] | None
    whitener: list[list[Factor]] = field(default_factory=list)
    log_det: LogDeterminant = 0.0
    diagonal: list[Annotated[float, Meta(ge=1e-300, le=1e300)]] = field(default_factory=list)  # for wide data
    weights: list[Annotated[float, Meta(ge=0, le=1)]] = field(default_factory=list)
    ignored: list[int] = field(default_factory=list)


class _Parameters(Struct):
    """Only the keys that predicting needs."""

    version: Literal[1]
    threshold: Threshold
    classes: Annotated[list[_Class], Meta(min_length=1, max_length=MAX_CLASSES)]
    table: TableRecord
    reduction: ReductionRecord | None
    costs: list[list[CostValue]] | None = None
    reject: Share = 0.0
    reject_cost: CostValue | None = None  # without it, the level gives the cost
    rival: RivalRecord | None = None
    model: str = "qda"
    factor: list[list[Factor]] = field(default_factory=list)


def load_parameters(path: Path) -> Predictor:
    stored = PARAMETERS.read(path, _Parameters)
    names = tuple(each.name for each in stored.classes)
    classes = [
        FactorisedRecord(index, each.prior, each.mean, each.covariance or [], each.whitener, each.log_det)
        for index, each in enumerate(stored.classes)
    ]
    try:
        Settings(stored.model)
        require(len(set(names)) == len(names), "Two classes have the same name.")
        schema = stored.table.restored()
        reduction = stored.reduction.restored(len(schema.features)) if stored.reduction else None
        dimension = len(reduction.names if reduction else schema.features)
        reject_cost = reject_cost_of(stored.reject) if stored.reject_cost is None else stored.reject_cost
        rule = RuleRecord(classes, stored.threshold, stored.costs, reject_cost, stored.rival).restored(
            dimension, _wide_gaussians(stored, dimension) if stored.factor else ()
        )
        require(
            rule.classes == tuple(range(len(names))), "The model's classes are not those that are listed."
        )
        centre = reduction.centre if reduction else np.mean([each.mean for each in stored.classes], axis=0)
        return Predictor(rule, names, schema, reduction, centre, stored.model)
    except InputError as error:
        raise InputError(f"“{path.name}” is damaged. {error}") from error


def _wide_gaussians(stored: _Parameters, dimension: int) -> tuple[Gaussian, ...]:
    factor, found = matrix(stored.factor, len(stored.factor), dimension, "The factor").T, list[Gaussian]()
    first = stored.classes[0]
    for each in stored.classes:
        mean = vector(each.mean, dimension, "Each mean")
        covariance = low_rank(
            factor,
            vector(each.diagonal, dimension, "Each diagonal"),
            vector(each.weights, len(stored.factor), "The weights"),
        )
        if each.whitener:
            found.append(
                Gaussian(
                    mean, covariance, matrix(each.whitener, dimension, None, "Each whitener"), each.log_det
                )
            )
        elif found and (each.diagonal, each.weights) == (first.diagonal, first.weights):
            found.append(replace(found[0], mean=mean))
        else:
            found.append(Gaussian.of_low_rank(mean, covariance, ~np.isin(range(dimension), each.ignored)))
    return tuple(found)
