"""A model on derived features, seen in the plane of the two columns that they derive from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.cache import lazy
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.data.cells import Cells
from gdaviz.model.data.points import Points
from gdaviz.model.data.recipe import Recipe
from gdaviz.model.data.schema import Schema
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import Variable
from gdaviz.model.fit import Fit
from gdaviz.model.scoring.score_axis import ScoreAxis


@dataclass(frozen=True, eq=False)
class Derived(Classifier):
    """Derives each point's features, and has another classifier score those."""

    classes: tuple[int, ...]
    priors: Floats
    inner: Classifier
    schema: Schema

    def scores(self, values: Floats) -> Floats:
        return self.inner.scores(np.nan_to_num(self._features(values)))

    def posteriors_of(self, scores: Floats) -> Floats:
        return self.inner.posteriors_of(scores)

    def undefined(self, values: Floats) -> Bools:
        return np.asarray(np.isnan(self._features(values)).any(axis=1))

    def _features(self, values: Floats) -> Floats:
        pairs = zip(self.schema.inputs, values.T, strict=True)
        return self.schema.features_from(
            {each.name: Variable(each.name, own) for each, own in pairs}, len(values)
        )


class _DerivedWithoutPosteriors(Derived):
    has_posteriors = False


@dataclass(frozen=True)
class CurvedFit(Fit):
    """Its points are the two columns, and its rule is `full`'s own. Its Gaussians are only to look at."""

    full: Fit = field(kw_only=True)
    schema: Schema = field(kw_only=True)

    @lazy
    def model_rule(self) -> DecisionRule | None:
        return self.cache(_through, self.full.model_rule, self.schema) if self.full.model_rule else None

    @lazy
    def axis(self) -> ScoreAxis | None:
        return None

    @property
    def is_gaussian(self) -> bool:
        return False

    @property
    def title(self) -> str:
        return f"{self.full.title} on {self.full.points.dimension:,} features"


def _through(rule: DecisionRule, schema: Schema) -> DecisionRule:
    inner = rule.classifier
    kind = Derived if inner.has_posteriors else _DerivedWithoutPosteriors
    return replace(rule, classifier=kind(inner.classes, inner.priors, inner, schema))


def input_points(points: Points, table: DataTable, recipe: Recipe, schema: Schema) -> Points:
    """Return the same rows in the columns that their features derive from."""
    cells = Cells(table, recipe, points.rows)
    values = np.column_stack([cells[each.name].as_numbers() for each in schema.inputs])
    return Points.of(values, points.labels, points.held_out, points.rows)
