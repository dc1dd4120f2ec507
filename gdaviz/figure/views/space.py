"""Three directions of the data as a cloud that orbits, with ellipsoids and flat boundaries."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from gdaviz.figure.camera import Camera, box_corners, edge_axis, orbiting
from gdaviz.figure.labels import uncrowded
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Clipped, Dots, Lines, Mark, Rect, Symbol
from gdaviz.figure.style import Style
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.plane import PlotHeading, model_title
from gdaviz.figure.views.view import LOOKS, Drawing, Slide, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.basics.wording import plural
from gdaviz.model.classifiers.protocol import QuadraticClassifier, is_linear
from gdaviz.model.data.points import Points
from gdaviz.model.fit import Fit
from gdaviz.model.showing.display import Pair

MOST_POINTS = 5_000
_MOST_WALLED = 6  # classes; the walls between more would hide everything
_ANGLES = np.linspace(0, 2 * np.pi, 65)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_CUBE = box_corners(-np.ones(3), np.ones(3))


@dataclass(frozen=True, eq=False)
class Cube:
    """The data's three directions, each from −1 to 1."""

    centre: Floats
    halves: Floats

    @staticmethod
    def around(points: Points) -> Cube:
        low, high = points.bounds
        halves = 0.55 * (high - low)
        least = np.maximum(1e-11 * np.abs(high), 1e-100)
        return Cube((low + high) / 2, np.where(halves > least, halves, np.maximum(least, 1)))

    def inside(self, values: Floats) -> Floats:
        return (values - self.centre) / self.halves


class SpaceView(View):
    question = LOOKS
    title, aspect, options = "Space", 1.25, ("depth", "fisher_view")
    help = "Three features, Fisher axes or principal components, as a cloud that you turn"

    def why_not(self, analysis: Analysis) -> str | None:
        return (
            None
            if len(analysis.document.points) and analysis.space
            else "Space needs points with three features or more."
        )

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, show = context.analysis, context.style, context.analysis.document.show
        assert analysis.space
        (projection, fit), header = analysis.space, PlotHeading.of(analysis, rect, style)
        area, box = header.inner.inset(0, header.height, 0, 0), Cube.around(fit.points)
        # One scale for every side, so that the cloud keeps its size as it turns.
        x, y = area.centre.tolist()
        camera = Camera(*show.orbit, min(area.width / 3.0, area.height / 3.05), (x, y))
        walls = _walls(fit, box) if show.boundaries else []
        keys, below = list[LegendEntry](), rect.inset(0, area.top - rect.top, 0, 0)
        near, far = _points(analysis, fit, box, camera, style, walls)
        marks: list[Mark] = [*uncrowded(_frame(camera, box, projection.names, style), below, style), *far]
        for wall in walls:
            page = camera.to_page(wall)
            marks += [
                Area([page], style.ink.faded(0.13)),
                Lines([np.vstack([page, page[:1]])], style.ink, 1.5 * style.scale),
            ]
        marks += near
        if show.contours if fit.is_gaussian else show.rival_contours:
            marks += _ellipsoids(analysis, fit, box, camera, style)
            keys.append(LegendEntry(f"ellipsoids at d = {max(show.distances, default=1):.4g}"))
        if show.boundaries and len(fit.classes) > 1 and not walls:
            keys.append(LegendEntry(_why_no_wall(fit)))
        if len(fit.points) > MOST_POINTS:
            keys.append(LegendEntry(f"a sample of {len(fit.points.thinned(MOST_POINTS)):,} of the points"))
        errors = ""
        if fit.predictions and analysis.full.predictions and len(fit.classes) > 1 and show.tells_decisions:
            errors = f"this space: {plural(fit.predictions.training.errors, 'error')}"
            if (count := analysis.document.dimension) > 3:
                errors += f"; all {count:,} features: {analysis.full.predictions.training.errors:,}"
        caption = header.written(model_title(fit), (errors,), area, style)
        return Drawing(
            [header.legend, caption, Clipped(rect, marks)],
            transform=Transform.spanning(area, 0, 1, 0, 1),
            slide=lambda press: Slide("Turn the view", orbiting(show.orbit, press, -90.0), "free"),
            text=f"Space of {', '.join(projection.names)}. {errors}",
            legend=keys,
        )


def fisher_orbit(analysis: Analysis) -> Pair | None:
    """Find the nearest side from which Fisher's first two axes lie in the page, or his only one does."""
    estimate = analysis.space[1].estimate if analysis.space else None
    if analysis.space is None or estimate is None or estimate.fisher is None:
        return None
    gradients = estimate.fisher.axes[:, :2].T * Cube.around(analysis.space[1].points).halves
    free, now = (
        np.linalg.svd(gradients)[2][len(gradients) :],
        Camera(*analysis.document.show.orbit).directions[2],
    )
    eye = free.T @ (free @ now)
    x, y, z = (eye / np.linalg.norm(eye) if np.linalg.norm(eye) > 1e-9 else free[0]).tolist()
    azimuth = math.degrees(math.atan2(x, -y)) if math.hypot(x, y) > 1e-6 else 0.0
    return azimuth, math.degrees(math.asin(min(max(z, -1), 1)))


def _frame(camera: Camera, box: Cube, titles: tuple[str, ...], style: Style) -> Iterator[Mark]:
    """Draw the three far sides of the cube, and an axis along an outer edge for each direction."""
    far, middle = -np.where(camera.directions[2] < 0, -1, 1), np.array(camera.origin)
    for axis in range(3):
        side = camera.to_page(_CUBE[_CUBE[:, axis] == far[axis]][[0, 1, 3, 2, 0]])
        yield Area([side], style.ink.faded(0.025), smooth=False)
        yield Lines([side], style.faint, 1)
    for axis, title in enumerate(titles):
        first, second = (each for each in range(3) if each != axis)
        edges = []
        for sign in (1, -1):  # the two edges of this direction that lie on the outline
            ends = np.zeros((2, 3))
            ends[:, axis], ends[:, first], ends[:, second] = (-1, 1), sign * far[first], -sign * far[second]
            edges.append(camera.to_page(ends))
        chosen = max(edges, key=lambda each: each[:, 1].sum() - (2 if axis == 2 else 0.01) * each[:, 0].sum())
        low, high = (box.centre[axis] + box.halves[axis] * np.array([-1, 1])).tolist()
        yield from edge_axis(chosen, middle, (low, high), title, style)


def _points(
    analysis: Analysis, fit: Fit, box: Cube, camera: Camera, style: Style, walls: list[Floats]
) -> tuple[list[Mark], list[Mark]]:
    """Return the points that are in front of every wall, and those that lie behind one."""
    points, classes = fit.points.thinned(MOST_POINTS), analysis.document.classes
    inside, labels, held_out = box.inside(points.values), points.labels, points.held_out
    page, hidden = camera.to_page(inside), np.zeros(len(points), bool)
    for wall in walls:
        corners = camera.to_page(wall)
        sides = np.roll(corners, -1, axis=0) - corners
        turns = sides[:, :1] * (page[:, 1] - corners[:, 1:]) - sides[:, 1:] * (page[:, 0] - corners[:, :1])
        normal = np.cross(wall[1:-1] - wall[0], wall[2:] - wall[0]).sum(axis=0)
        is_beyond = (inside - wall[0]) @ normal * (normal @ camera.directions[2]) < 0
        hidden |= is_beyond & ((turns > 0).all(axis=0) | (turns < 0).all(axis=0))
    size = style.scale * (7.5 if len(points) <= 400 else 5.5 if len(points) <= 2_000 else 4)
    layers: tuple[list[Mark], list[Mark]] = [], []
    for index, is_test, is_hidden in product(range(-1, len(classes)), (False, True), (False, True)):
        if (own := (labels == index) & (held_out == is_test) & (hidden == is_hidden)).any():
            marker, colour = (
                (classes[index].marker, style.class_colour(index, classes[index]))
                if index >= 0
                else ("circle", style.muted)
            )
            colour = colour.towards(style.background, 0.3 * is_hidden)
            symbol = (
                Symbol(marker, 0.9 * size, None, colour, size / 6)
                if is_test
                else Symbol(marker, size, colour, None)
            )
            layers[is_hidden].append(Dots(page[own], symbol))
    return layers


def _ellipsoids(analysis: Analysis, fit: Fit, box: Cube, camera: Camera, style: Style) -> Iterator[Mark]:
    """Draw each ellipsoid's outline, and the near halves of the three ellipses between its axes."""
    distance = max(analysis.document.show.distances, default=1)
    for index, gaussian in fit.gaussians.items():
        colour = style.class_colour(index, analysis.document.classes[index])
        mean, arms = (
            box.inside(gaussian.mean),
            distance * covariance_factor(gaussian.covariance) / box.halves[:, None],
        )
        directions, lengths, _ = np.linalg.svd(arms.clip(-1e6, 1e6))
        arms = directions * lengths
        rim = camera.to_page(mean + (arms @ np.linalg.svd(camera.matrix @ arms)[2][:2].T @ _CIRCLE).T)
        facing, rings = directions.T @ camera.directions[2] / np.maximum(lengths, 1e-9), []
        for pair in map(list, combinations(range(3), 2)):
            half = math.atan2(*facing[pair][::-1]) + _ANGLES[:33] - math.pi / 2
            rings.append(camera.to_page(mean + (arms[:, pair] @ [np.cos(half), np.sin(half)]).T))
        yield Area([rim], colour.faded(0.1), smooth=False)
        yield Lines(rings, style.text_colour(colour).faded(0.5), 1)
        yield Lines([rim], style.text_colour(colour), 1.5 * style.scale)


def _why_no_wall(fit: Fit) -> str:
    if not (fit.rule and fit.rule.is_conic and is_linear(fit.classifier)):
        return "This boundary is curved, and not drawn. LDA's is a plane."
    return (
        "There are too many boundaries to draw."
        if len(fit.classes) > _MOST_WALLED
        else "No boundary crosses this box."
    )


def _walls(fit: Fit, box: Cube) -> list[Floats]:
    """Return the (m, 3) corners, in the box, of each flat piece of boundary."""
    rule, classifier = fit.rule, fit.classifier
    if not (
        rule
        and isinstance(classifier, QuadraticClassifier)
        and classifier.is_linear
        and rule.decision_offsets is not None
    ):
        return []
    scores = (
        classifier.scores(box.centre + np.vstack([np.zeros(3), np.diag(box.halves)]))
        - rule.decision_offsets[:, None]
    )
    scores = scores[np.isfinite(scores).all(axis=1)]
    planes = np.column_stack([scores[:, 1:] - scores[:, :1], scores[:, 0]])  # slopes, and then the constant
    sides, walls = np.column_stack([np.vstack([np.eye(3), -np.eye(3)]), np.ones(6)]), []
    for a, b in combinations(range(len(planes) * (len(planes) <= _MOST_WALLED)), 2):
        *slopes, constant = planes[a] - planes[b]
        if abs(constant) < np.abs(slopes).sum():
            steepness = math.hypot(*slopes)
            _, *across = np.linalg.svd(np.array([slopes]) / steepness)[2]
            corners = (
                -constant / steepness * (np.array(slopes) / steepness)
                + 2 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ across
            )
            for limit in (*sides, *(planes[a] - np.delete(planes, [a, b], axis=0))):
                corners = _cut(corners, corners @ limit[:3] + limit[3])
            if len(corners) > 2:
                walls.append(corners)
    return walls


def _cut(corners: Floats, margins: Floats) -> Floats:
    """Cut a convex polygon down to where a linear function, given at its corners, is not negative."""
    kept = []
    for here, there, own, other in zip(
        corners, np.roll(corners, -1, axis=0), margins, np.roll(margins, -1), strict=True
    ):
        if own >= 0:
            kept.append(here)
        if (own < 0) != (other < 0):
            kept.append(here + (there - here) * own / (own - other))
    return np.reshape(kept, (-1, 3))
