"""A boundary that was drawn by hand, as a classifier that can be judged like any other."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.evaluation.truth import bayes_error, sunflower, true_outcome
from gdaviz.model.fit import Fit
from gdaviz.model.scoring.predictions import Predictions
from gdaviz.model.showing.annotations import Stroke

_CELLS = 720  # along each side
_REACH = 4.5  # standard deviations around each class that the cells cover
_CLOSING = 0.2  # a stroke whose ends are nearer than this share of its length is a loop
_AIMING = 0.15  # the share of a stroke that sets the direction in which it runs on


@dataclass(frozen=True, eq=False)
class Sketch(Classifier):
    """The strokes cut the plane into regions. Each takes the class that the model mostly gives it."""

    classes: tuple[int, ...]
    priors: Floats
    bounds: Floats  # (2, 2): the least and the greatest corner of the cells
    places: Ints  # of each cell's class, among `classes`

    has_posteriors = False

    @staticmethod
    def of(strokes: Sequence[Stroke], fit: Fit) -> Sketch:
        from scipy import ndimage  # slow to import

        assert fit.rule
        corners = [
            each.mean + np.outer([-_REACH, _REACH], np.sqrt(each.covariance.diagonal()))
            for each in fit.gaussians.values()
        ]
        every = _in_plane(np.vstack(corners))
        bounds = np.array([every.min(axis=0), every.max(axis=0)])
        paths = [np.array(stroke) for stroke in strokes]
        if fit.points.dimension == 1:
            bounds[:, 1] = -1, 1
            paths = [np.array([[path[:, 0].mean(), y] for y in (-1, 1)]) for path in paths]
        walls = _walls([_in_cells(path, bounds) for path in paths if len(path) > 1])
        regions, count = ndimage.label(~walls)
        if count:  # the strokes' own cells join the nearest region
            regions = regions[tuple(ndimage.distance_transform_edt(walls, return_indices=True)[1])]
        values, weights = _likely_points(fit)
        votes = np.zeros((count + 1, len(fit.classes)))
        said = np.searchsorted(fit.classes, fit.rule.without_rejection.predict(values))
        np.add.at(votes, (regions[_cells_of(values, bounds)], said), weights)
        return Sketch(fit.classes, fit.rule.classifier.priors, bounds, votes.argmax(axis=1)[regions])

    def scores(self, values: Floats) -> Floats:
        scores: Floats = np.eye(len(self.classes))[:, self.places[_cells_of(values, self.bounds)]]
        return scores


class GuessScore(NamedTuple):
    """How a guess and the model each do."""

    agreement: float  # the share of the training rows, or without any of new points, that get the same class
    errors: tuple[int, int] | None  # on the training rows
    true_errors: tuple[float, float, float] | None  # and the Bayes error

    @staticmethod
    def job(strokes: tuple[Stroke, ...], fit: Fit) -> Job[GuessScore]:
        return Job(_judge, (strokes, fit))


def _judge(strokes: tuple[Stroke, ...], fit: Fit, _: Progress) -> GuessScore:
    assert fit.rule
    rules = DecisionRule(Sketch.of(strokes, fit)), fit.rule.without_rejection
    values, weights = _likely_points(fit)
    if fit.points.moments:
        values = fit.points.training[0]
        weights = np.full(len(values), 1 / len(values))
    agreement = float(weights @ (rules[0].predict(values) == rules[1].predict(values)))
    yours, its = (
        (Predictions.of(fit.points, rule, fit.class_count).training.errors for rule in rules)
        if fit.points.moments
        else (0, 0)
    )
    true = None
    if truth := fit.truth:
        true = true_outcome(rules[0], truth).error, true_outcome(rules[1], truth).error, bayes_error(truth)
    return GuessScore(agreement, (yours, its) if fit.points.moments else None, true)


def _likely_points(fit: Fit) -> tuple[Floats, Floats]:
    """Return points that are spread as the classes' Gaussians are, and the share that each stands for."""
    assert fit.classifier
    standard = sunflower(1597, 2584)[:, : fit.points.dimension]
    values = [each.mean + standard @ covariance_factor(each.covariance).T for each in fit.gaussians.values()]
    return np.vstack(values), np.repeat(fit.classifier.priors / len(standard), len(standard))


def _in_plane(values: Floats) -> Floats:
    return np.pad(values, ((0, 0), (0, 2 - values.shape[1])))


def _in_cells(values: Floats, bounds: Floats) -> Floats:
    spans = bounds[1] - bounds[0]
    cells: Floats = (_in_plane(values) - bounds[0]) / np.where(spans > 0, spans, 1) * _CELLS
    return cells.clip(-20 * _CELLS, 20 * _CELLS)


def _cells_of(values: Floats, bounds: Floats) -> tuple[Ints, Ints]:
    x, y = _in_cells(values, bounds).clip(0, _CELLS - 1).astype(int).T
    return x, y


def _walls(paths: Sequence[Floats]) -> Bools:
    """Mark the cells under the strokes. An open one runs straight on, until it meets another or the edge."""
    walls, rays = np.zeros((_CELLS, _CELLS), bool), []
    for path in paths:
        along = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
        is_loop = math.dist(path[0], path[-1]) <= _CLOSING * float(along[-1])
        for start, end in pairwise([*path, *only_if(is_loop, [path[0]])]):
            walls[_along(start, end)] = True
        for end, at in () if is_loop else ((path[0], _AIMING), (path[-1], 1 - _AIMING)):
            heading = end - [np.interp(at * along[-1], along, each) for each in path.T]
            heading /= np.linalg.norm(heading) or 1
            rays.append((end, end + heading * (2 * _CELLS + np.abs(end).max())))
    drawn = walls.copy()
    for start, end in rays:
        x, y = _along(start, end)
        met = np.flatnonzero(drawn[x, y] & (np.hypot(x - start[0], y - start[1]) > 4))
        last = met[0] if len(met) else len(x)
        walls[x[:last], y[:last]] = True
    return walls


def _along(start: Floats, end: Floats) -> tuple[Ints, Ints]:
    """Return the cells that a straight line passes through, in order."""
    steps = np.floor(np.linspace(start, end, 2 + int(2 * math.dist(start, end)))).astype(int)
    x, y = steps[((steps >= 0) & (steps < _CELLS)).all(axis=1)].T
    return x, y
