"""The main plot: a legend over one pane, or over several side by side."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from gdaviz.figure.axes import (
    LEFT_MARGIN,
    RIGHT_MARGIN,
    bottom_axis,
    heading_room,
    left_axis,
    outline,
    x_ticks,
    y_ticks,
)
from gdaviz.figure.legend import ROW_HEIGHT, class_legend, line_legend
from gdaviz.figure.marks import Clipped, Group, Label, Mark, Rect
from gdaviz.figure.numbers import NO_TICKS, number
from gdaviz.figure.overlays import OVERLAYS
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.views.view import Drawing, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.display import TURNED, WHITENED
from gdaviz.model.fit import Fit
from gdaviz.model.remarks import plural
from gdaviz.model.viewport import Viewport


class PlaneView:
    aspect = None

    def in_band(self, analysis: Analysis) -> bool:
        return False

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, viewport, style = context.analysis, context.viewport, context.style
        scale, wanted = style.scale, _panes(analysis, viewport)
        inner = rect.inset(LEFT_MARGIN * scale, 6 * scale, RIGHT_MARGIN * scale, 38 * scale)
        # The caption's room does not depend on its words, or the plot would move as they change.
        reserved = (350 if analysis.projection else 280) * scale
        beside = len(wanted) == 1 and inner.width > 1.9 * reserved
        legend, rows = class_legend(analysis, inner.inset(0, 0, reserved if beside else 0, 0), style)
        header = ((rows + (not beside)) * ROW_HEIGHT + 4) * scale
        shared_axis = all(shown is viewport for _, shown in wanted)
        gap = (10 if shared_axis else LEFT_MARGIN + 8) * scale
        pitch = (inner.width + gap) / len(wanted)
        marks: list[Mark] = [legend]
        panes = []
        for place, (each, shown) in enumerate(wanted):
            area = inner.inset(place * pitch, header, (len(wanted) - 1 - place) * pitch, 0)
            pane = Pane.of(each, shown, area, style, is_own_plane=shown is viewport)
            panes.append(pane)
            marks += _pane(pane, with_left_axis=not (place and shared_axis))
            room = heading_room(area.inset(area.width - reserved, 0, 0, 0) if beside else area, style)
            marks.append(_caption(model_title(each.plane), error_summary(each), room, beside, style))
        return Drawing(marks, panes)


def error_summary(analysis: Analysis) -> str:
    fit, shown = analysis.plane, analysis.plane.predictions
    if (
        fit.estimate is None
        or shown is None
        or len(fit.classes) < 2
        or not analysis.document.show.tells_decisions
    ):
        return ""
    if analysis.projection and (full := analysis.full.predictions):
        everything = f"all {analysis.document.dimension:,} features: {full.training.errors:,}"
        return f"this plane: {plural(shown.training.errors, 'error')}; {everything}"
    return str(shown.training)


def model_title(fit: Fit) -> str:
    if fit.rule is None:
        return ""
    title, priors = fit.title, fit.rule.classifier.priors
    if fit.settings.stop == "Nearest mean" and priors.min() < priors.max():
        title += " + priors"
    return title if fit.rule.threshold == 1 else f"{title}, T = {number(fit.rule.threshold)}"


def _panes(analysis: Analysis, viewport: Viewport) -> list[tuple[Analysis, Viewport]]:
    compare = analysis.document.show.compare
    if compare == "models":
        return [(each, viewport) for each in analysis.under_each_model]
    if compare == "planes" and analysis.projection:
        return [(analysis, viewport), (analysis.other_plane, analysis.other_plane.framing())]
    return [(analysis, viewport)]


def _pane(pane: Pane, with_left_axis: bool) -> Iterator[Mark]:
    transform, style = pane.transform, pane.style
    drawn = [item for overlay in OVERLAYS for item in overlay(pane)]
    keys = list(dict.fromkeys(item for item in drawn if isinstance(item, LegendEntry)))
    inside = [item for item in drawn if not isinstance(item, LegendEntry)]
    if keys:
        inside += line_legend(
            keys,
            transform.rect,
            style,
            transform.to_page(pane.points.blocks[0].values) if pane.points.blocks else None,
        )
    yield Clipped(transform.rect, inside)
    yield outline(transform.rect, style)
    across, up = _axis_titles(pane)
    yield bottom_axis(transform.rect, x_ticks(transform, style), across, style)
    if with_left_axis:
        yield left_axis(
            transform.rect, y_ticks(transform, style) if pane.dimension == 2 else NO_TICKS, up, style
        )


def _axis_titles(pane: Pane) -> tuple[str, str]:
    titles, progress = pane.analysis.axis_titles, pane.document.instruments.whitening
    if pane.dimension == 1:
        return titles[0], "prior × density"
    whitening = pane.analysis.whitening
    if whitening is None:
        return titles[0], titles[1]
    if progress == WHITENED:
        return "z₁ (standard deviations)", "z₂ (standard deviations)"
    doing = "dividing by √λ{1}" if progress > TURNED else "along eigenvector {0}"
    doing = "turning onto eigenvector {0}" if progress < TURNED else doing
    larger, smaller = doing.format(1, "₁"), doing.format(2, "₂")
    return (larger, smaller) if whitening.variances[0] >= whitening.variances[1] else (smaller, larger)


@lru_cache(maxsize=8)
def _caption(title: str, errors: str, room: Rect, flush_right: bool, style: Style) -> Group:
    size = style.text_size
    title = shortened(title, room.width, style, size, bold=True)
    lead = style.measure(title, size, True) + 8 * style.scale
    if style.measure(errors, size, False) > room.width - lead:
        errors = errors.partition(" (")[0]
    errors = shortened(errors, room.width - lead, style, size) if errors else ""
    x = room.right - 1 - lead - style.measure(errors, size, False) if flush_right else room.left
    y = room.bottom + 1 - (ROW_HEIGHT / 2 + 4) * style.scale
    labels = [Label(title, x, y, style.ink, size, bold=True), Label(errors, x + lead, y, style.muted, size)]
    return Group(room, [label for label in labels if label.text])
