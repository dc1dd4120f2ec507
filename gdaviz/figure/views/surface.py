"""The densities, the scores or a posterior as a lit surface, over a floor that is the flat plot."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gdaviz.figure.camera import Camera, box_corners, edge_axis, orbiting
from gdaviz.figure.labels import Tag, uncrowded
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Clipped, Dots, Lines, Mark, Rect, Segments, Symbol
from gdaviz.figure.overlays import boundary, contours, gaussians, points, regions
from gdaviz.figure.pane import Pane, at_small_steps
from gdaviz.figure.relief import Painting, Relief
from gdaviz.figure.style import Style
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.plane import PlotHeading
from gdaviz.figure.views.view import DECIDES, Drawing, Slide, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.describing.remarks import why_no_posteriors
from gdaviz.model.document import Edit
from gdaviz.model.edits import options, shaping
from gdaviz.model.geometry.sampled import stretches
from gdaviz.model.instruments.landscape import Landscape
from gdaviz.model.showing.display import LOWEST_ELEVATION, Show, SurfaceName, ViewName
from gdaviz.model.showing.viewport import Viewport

_GAP, _RISE = 0.85, 0.95  # between the floor and the surface, and the surface's own; the floor's area is 4
_STRETCH = 0.75  # the most by which a surface is widened to fill a wide room
_ASKEW = 25.0  # degrees
_MESH = [
    np.column_stack([np.full(61, at), np.linspace(-1, 1, 61)])[:, ::way]
    for at in np.linspace(-1, 1, 9)
    for way in (1, -1)
]
_REACH = 12  # pixels from which a mean can be taken
_FLOOR = (
    regions.draw,
    regions.draw_reject_band,
    points.draw,
    contours.draw,
    boundary.draw,
    gaussians.draw_means,
)
_SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
_CIRCLE = np.array([np.cos(np.linspace(0, 2 * np.pi, 97)), np.sin(np.linspace(0, 2 * np.pi, 97))])
_WORDS: dict[SurfaceName, tuple[str, str]] = {
    "densities": (
        "Densities",
        "Each Gaussian as a 3-D hill, with the boundary in their crease. Drag to turn it, or drag a mean",
    ),
    "scores": ("Scores", "Each class's score as a 3-D surface, of which the highest wins. Drag to turn it"),
    "posteriors": (
        "Posteriors",
        "A class's posterior as a 3-D step, or the largest as a plateau. Drag to turn it",
    ),
}


@dataclass(frozen=True, eq=False)
class _Floor(Pane):
    @cached_property
    def show(self) -> Show:
        """Without the marks that would crowd it, or that only one model has."""
        show = super().show
        return replace(
            show, errors=False, compare="off", shading="none" if show.shading == "none" else "regions"
        )


class SurfaceView(View):
    question = DECIDES
    aspect, follows_viewport = 1.3, True

    def __init__(self, name: SurfaceName) -> None:
        self._name, (self.title, self.help) = name, _WORDS[name]
        self.options = (
            ("weighted",) if name == "densities" else ("posterior_of",) if name == "posteriors" else ()
        )

    def why_not(self, analysis: Analysis) -> str | None:
        fit = analysis.plane
        if analysis.document.dimension < 2:
            return "A surface needs two features. With one, the plane shows these as curves."
        if fit.classifier is None:
            return "This needs a class with points, or a true Gaussian."
        if self._name == "densities" and not fit.is_gaussian:
            return f"{fit.settings.title} models no densities: only Gaussian models do."
        if self._name == "scores" and not isinstance(fit.classifier, QuadraticClassifier):
            return f"{fit.settings.title} have votes, and no scores. See their posteriors."
        if self._name == "posteriors" and len(fit.classes) < 2:
            return "Posteriors need two classes."
        return why_no_posteriors(fit) if self._name == "posteriors" else None

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, show = context.analysis, context.style, context.analysis.document.show
        header = PlotHeading.of(analysis, rect, style)
        area = header.inner.inset(0, header.height, 0, 0)
        relief = self.relief(context, area)
        floor = _floor(relief, context)
        painting: Painting = context.result(relief.fine(context.ratio)).value or relief.draft()
        outline = relief.camera.to_page(np.column_stack([_SQUARE * relief.halves, np.zeros(5)]))
        on_floor = [
            mark for overlay in _FLOOR for mark in overlay(floor) if not isinstance(mark, Tag | LegendEntry)
        ]
        axes = _axes(relief, outline, analysis, self._height_title(analysis, relief.landscape), style)
        opacity = min(2 * show.tilt, 1)
        raster = painting.raster
        if opacity < 1:
            raster = replace(raster, pixels=(raster.pixels * np.float32(opacity)).astype(np.uint8))
        marks: list[Mark] = [
            Clipped(floor.transform.rect, on_floor, outline),
            Lines([outline], style.faint.towards(style.ink, 0.2), 1.3 * style.scale),
            *_posts(relief, style),
            *uncrowded(axes, rect.inset(0, area.top - rect.top, 0, 0), style),
            raster,
            *(_on_surface(relief, painting, floor) if opacity == 1 else ()),
        ]
        marks = [header.legend, header.caption(analysis, area, context), Clipped(rect, marks)]
        text = f"{self.title} of {analysis.plane.title}, as a surface"
        return Drawing(
            marks,
            transform=Transform.spanning(area, 0, 1, 0, 1),
            slide=lambda press: _slide(relief, floor, press),
            text=text,
        )

    def relief(self, context: ViewContext, area: Rect) -> Relief:
        """Place the surface in the area. At a tilt of 0 its floor is just where the flat plot would be."""
        analysis, viewport, style = context.analysis, context.viewport, context.style
        document, classifier, tilt = analysis.document, analysis.plane.classifier, analysis.document.show.tilt
        assert classifier
        flat, own = Transform.of(viewport, area).seen(viewport), _squarish(viewport)
        sides = (1 - tilt) * np.array([flat.width, flat.height]) + tilt * np.array([own.width, own.height])
        aspect = (
            sides[0] / sides[1] if viewport.equal else (1 - tilt) * area.width / area.height + 1.25 * tilt
        )
        halves, (azimuth, elevation) = (math.sqrt(aspect), 1 / math.sqrt(aspect)), document.show.orbit
        # A hill's top is near the middle, but a step or a plane reaches its full height at the corners.
        has_hills = self._name != "posteriors" and analysis.plane.is_gaussian
        rise, at_corners = (_RISE, 0.8 * _RISE) if has_hills else (0.7 * _RISE, 0.7 * _RISE)
        corners = box_corners(
            np.array([-halves[0], -halves[1], 0]), np.array([*halves, tilt * (_GAP + at_corners)])
        )
        orbit = tilt * azimuth, 90 + tilt * (max(elevation, LOWEST_ELEVATION) - 90)
        margin = 14 * style.scale * tilt
        camera = Camera.fitting(orbit, corners, area.inset(margin, 0, 3 * margin, 0), 1 + _STRETCH * tilt)
        shown = document.show.posterior_of
        landscape = Landscape(
            self._name,
            classifier,
            (viewport.x, viewport.y),
            (float(sides[0] / 2), float(sides[1] / 2)),
            document.show.weighted,
            classifier.classes.index(shown) if shown in classifier.classes else None,
        )
        colours = tuple(style.class_colour(index, document.classes[index]) for index in classifier.classes)
        return Relief(landscape, camera, halves, tilt * _GAP, tilt * rise, colours, style.background)

    def _height_title(self, analysis: Analysis, landscape: Landscape) -> str:
        fit = analysis.plane
        if self._name == "posteriors":
            shown = (
                None
                if landscape.place is None
                else analysis.document.classes[fit.classes[landscape.place]].name
            )
            return "largest posterior" if shown is None else f"P({shown} | x)"
        if self._name == "scores":
            return "score g(x)" if fit.settings.kind.has_posteriors or fit.is_gaussian else "fitted value"
        return (
            only_if(landscape.weighted, "prior × ")
            + "density"
            + only_if(fit.settings.kind.on_axes, " on the axes")
        )


def faced(analysis: Analysis, name: ViewName) -> Edit:
    """Return the edit that gets a surface ready to be seen, unless the user has turned the view already.

    The pair's hills are to stand side by side, and a posterior's step is to rise away from the eye.
    """
    document, gaussians = analysis.document, list(analysis.plane.gaussians.values())
    if name not in _WORDS or document.dimension < 2 or analysis.pair is None:
        return lambda unchanged: unchanged
    (azimuth, elevation), view = document.show.orbit, analysis.framing()
    means = np.array([each.mean for each in gaussians]) / (
        1 if view.equal else np.array([view.width, view.height])
    )
    if document.show.orbit == Show().orbit:
        across, up = (means[analysis.pair[1]] - means[analysis.pair[0]]).tolist()
        level = math.remainder(math.degrees(math.atan2(up, across)), 180)
        # Straight on, the floor would have no sides, and a step no face.
        azimuth = min(max(level + math.copysign(_ASKEW, level + 10), -75), 75)
    farthest = int((means @ Camera(azimuth, elevation).directions[2, :2]).argmin())
    whose = None if document.show.posterior_of is None else analysis.plane.classes[farthest]
    return partial(options.show, orbit=(azimuth, elevation), posterior_of=whose)


def _squarish(viewport: Viewport) -> Viewport:
    """Widen the shorter side of a viewport with equal scales to two thirds of the longer, at least."""
    least = viewport.equal * max(viewport.width, viewport.height) * 2 / 3
    return replace(viewport, width=max(viewport.width, least), height=max(viewport.height, least))


def _floor(relief: Relief, context: ViewContext) -> Pane:
    landscape, camera = relief.landscape, relief.camera
    steps = camera.matrix[:, :2] * relief.halves
    width, height = (2 * np.ceil(np.abs(steps).sum(axis=1))).tolist()
    rect = Rect(round(camera.origin[0] - width / 2), round(camera.origin[1] - height / 2), width, height)
    inverse, centre = np.linalg.inv(steps) * np.array(landscape.halves)[:, None], np.array(landscape.centre)
    origin, ranges = (
        centre + inverse @ (rect.centre - camera.origin),
        centre + np.outer([-1, 1], landscape.halves),
    )
    transform = Transform(rect, origin, steps / landscape.halves, inverse, ranges)
    style = replace(
        context.style, scale=context.style.scale * round(1 - 0.3 * context.analysis.document.show.tilt, 1)
    )
    return _Floor(context.analysis, transform, transform, style, True)


def _posts(relief: Relief, style: Style) -> Iterator[Mark]:
    tops = relief.in_box(_SQUARE[:4], 0.0)
    yield Segments(relief.camera.to_page(tops * [1, 1, 0]), relief.camera.to_page(tops), style.faint, 1)


def _axes(
    relief: Relief, outline: Floats, analysis: Analysis, height_title: str, style: Style
) -> Iterator[Mark]:
    landscape, middle = relief.landscape, np.array(relief.camera.origin)
    for axis, edges in enumerate((([0, 1], [3, 2]), ([0, 3], [1, 2]))):
        # The nearer of the two edges, or if they are level, the left one.
        ends = max(
            (outline[edge] for edge in edges), key=lambda each: each[:, 1].sum() - 1e-3 * each[:, 0].sum()
        )
        centre, half = landscape.centre[axis], landscape.halves[axis]
        yield from edge_axis(ends, middle, (centre - half, centre + half), analysis.axis_titles[axis], style)
    corner = _SQUARE[outline[:, 0].argmin()]
    ends = relief.camera.to_page(relief.in_box(np.array([corner, corner]), np.array([0.0, 1])))
    yield Lines([ends], style.muted, 1)
    yield from edge_axis(ends, middle, landscape.limits, height_title, style)


def _on_surface(relief: Relief, painting: Painting, floor: Pane) -> Iterator[Mark]:
    """Draw the mesh, the contours and the boundary where they can be seen, and the means on the hilltops."""
    style, tops = replace(floor.style, scale=floor.style.scale / 0.7), _hilltops(relief, floor)
    if groups := [group for group in _surface_lines(relief.landscape, floor, style) if group[0].paths]:
        yield from _draped(relief, painting, groups)
    if tops and floor.show.means:
        places = np.array(list(tops.values()))
        for index, page, is_seen in zip(
            tops, relief.camera.to_page(places), painting.shows(relief, places), strict=True
        ):
            look = 12 * style.scale, floor.line_colour(index), style.background, 1.2 * style.scale
            yield Dots(page[None][: int(is_seen)], Symbol("cross", *look))


def _surface_lines(landscape: Landscape, floor: Pane, style: Style) -> Iterator[tuple[Lines, int]]:
    """Yield lines in the landscape's coordinates, each with the place of the class that it lies on, or −1."""
    fit, centre, halves = floor.fit, np.array(landscape.centre), np.array(landscape.halves)
    assert fit.rule
    if isinstance(fit.classifier, QuadraticClassifier):
        yield Lines(_MESH, style.ink.faded(0.13), 1), -1
    has_rings = contours.has_contours(floor) and landscape.name != "posteriors"
    for place, (index, gaussian) in enumerate(fit.gaussians.items() if has_rings else ()):
        ring = (covariance_factor(gaussian.covariance) @ _CIRCLE).T
        rings = [(gaussian.mean - centre + d * ring) / halves for d in floor.show.distances]
        yield Lines(rings, floor.line_colour(index).towards(style.ink, 0.3), 1.2 * style.scale), place
    if floor.show.boundaries and len(fit.classes) > 1 and isinstance(fit.classifier, QuadraticClassifier):
        paths = (floor.transform.to_data(at_small_steps(path, 2.5)) for path in floor.boundaries(fit.rule))
        yield Lines([(path - centre) / halves for path in paths], style.ink, 2 * style.scale), -1


def _draped(relief: Relief, painting: Painting, groups: list[tuple[Lines, int]]) -> Iterator[Lines]:
    """Lift the lines onto the surface, all in one pass, and keep the stretches that can be seen."""
    ground = np.concatenate([path for lines, _ in groups for path in lines.paths])
    inside = (np.abs(ground) <= 1 + 1e-9).all(axis=1)
    heights, on_top = relief.landscape.at(ground := ground.clip(-1, 1))
    raised = relief.in_box(ground, heights)
    seen, page, start = (
        inside & (heights >= 0) & painting.shows(relief, raised),
        relief.camera.to_page(raised),
        0,
    )
    for lines, place in groups:
        ends = np.cumsum([len(path) for path in lines.paths])
        own = slice(start, start := start + ends[-1])
        shown = seen[own] & (on_top[own] == place) if place >= 0 else seen[own]
        yield replace(lines, paths=stretches(page[own], shown[:-1] & shown[1:], ends))


def _hilltops(relief: Relief, floor: Pane) -> dict[int, Floats]:
    """Return the place in the box of each class's mean on the surface, where it has one."""
    landscape = relief.landscape
    if landscape.name == "posteriors" or not isinstance(landscape.classifier, GaussianClassifier):
        return {}
    means = (
        np.array([each.mean for each in floor.fit.gaussians.values()]) - landscape.centre
    ) / landscape.halves
    heights, on_top = landscape.at(means.clip(-1, 1))
    is_top = (on_top == np.arange(len(means))) & (np.abs(means) <= 1).all(axis=1)
    return {
        index: top
        for index, top, shown in zip(floor.fit.classes, relief.in_box(means, heights), is_top, strict=True)
        if shown
    }


def _slide(relief: Relief, floor: Pane, press: Floats) -> Slide:
    """Take hold of a mean, on the floor or on its hilltop; or else of the whole view."""
    tops, document = _hilltops(relief, floor), floor.document
    for shape in shaping.shapes(document) if floor.show.means else ():
        places = [
            floor.transform.to_page(shape.mean),
            *(relief.camera.to_page(tops[shape.index][None]) if shape.index in tops else ()),
        ]
        is_drawn = shape.true != (shape.index in document.points.moments)
        if is_drawn and min(math.dist(place, press) for place in places) <= _REACH * floor.style.scale:
            return Slide("Move a class", partial(_carrying, shape, floor.transform.inverse, press), "choice")
    return Slide("Turn the view", orbiting(document.show.orbit, press, LOWEST_ELEVATION), "free")


def _carrying(shape: shaping.Shape, inverse: Floats, press: Floats, page: Floats) -> Edit:
    return partial(shaping.transform, shape=shape, mean=shape.mean + inverse @ (page - press))
