"""The main plot: a legend over one pane, or over several side by side."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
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
from gdaviz.figure.legend import ROW_HEIGHT, class_legend, line_key
from gdaviz.figure.marks import Clipped, Group, Label, Mark, Rect
from gdaviz.figure.numbers import number
from gdaviz.figure.overlays import OVERLAYS
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.ticks import NO_TICKS
from gdaviz.model.analysis import Analysis
from gdaviz.model.display import TURNED, WHITENED
from gdaviz.model.remarks import plural
from gdaviz.model.viewport import Viewport


@dataclass(frozen=True, eq=False)
class Plot:
    marks: list[Mark]
    stages: list[Stage]


def compose_plot(analysis: Analysis, viewport: Viewport, rect: Rect, style: Style) -> Plot:
    scale, panes = style.scale, _panes(analysis, viewport)
    inner = rect.inset(LEFT_MARGIN * scale, 6 * scale, RIGHT_MARGIN * scale, 38 * scale)
    # The caption's room does not depend on its words, or the plot would move as they change.
    reserved = (350 if analysis.projection else 280) * scale
    beside = len(panes) == 1 and inner.width > 1.9 * reserved
    legend, rows = class_legend(analysis, inner.inset(0, 0, reserved if beside else 0, 0), style)
    header = ((rows + (not beside)) * ROW_HEIGHT + 4) * scale
    shared_axis = all(shown is viewport for _, shown in panes)
    gap = (10 if shared_axis else LEFT_MARGIN + 8) * scale
    pitch = (inner.width + gap) / len(panes)
    marks: list[Mark] = [legend]
    stages = []
    for place, (each, shown) in enumerate(panes):
        pane = inner.inset(place * pitch, header, (len(panes) - 1 - place) * pitch, 0)
        stage = Stage.of(each, shown, pane, style, is_own_plane=shown is viewport)
        stages.append(stage)
        marks += _pane(stage, with_left_axis=not (place and shared_axis))
        room = heading_room(pane.inset(pane.width - reserved, 0, 0, 0) if beside else pane, style)
        marks.append(_caption(model_title(each), error_summary(each), room, beside, style))
    return Plot(marks, stages)


def error_summary(analysis: Analysis) -> str:
    tally, full = analysis.tally, analysis.full_tally
    if (
        analysis.fit is None
        or tally is None
        or len(analysis.fit.moments) < 2
        or not analysis.document.show.tells_decisions
    ):
        return ""
    if analysis.projection and full:
        everything = f"all {analysis.document.dimension:,} features: {full.training.errors:,}"
        return f"this plane: {plural(tally.training.errors, 'error')}; {everything}"
    return str(tally.training)


def model_title(analysis: Analysis) -> str:
    if analysis.fit is None:
        return "Bayes' rule for the true Gaussians" if analysis.bayes else ""
    title, classifier = analysis.title, analysis.fit.classifier
    if title == "Nearest mean" and classifier.priors.min() < classifier.priors.max():
        title += " + priors"
    return title if classifier.threshold == 1 else f"{title}, T = {number(classifier.threshold)}"


def _panes(analysis: Analysis, viewport: Viewport) -> list[tuple[Analysis, Viewport]]:
    compare = analysis.document.show.compare
    if compare == "models":
        return [(each, viewport) for each in analysis.under_each_model]
    if compare == "planes" and analysis.projection:
        return [(analysis, viewport), (analysis.other_plane, analysis.other_plane.framing())]
    return [(analysis, viewport)]


def _pane(stage: Stage, with_left_axis: bool) -> Iterator[Mark]:
    frame, style = stage.frame, stage.style
    drawn = [item for overlay in OVERLAYS for item in overlay(stage)]
    keys = list(dict.fromkeys(item for item in drawn if isinstance(item, Key)))
    inside = [item for item in drawn if not isinstance(item, Key)]
    if keys:
        inside += line_key(
            keys,
            frame.rect,
            style,
            frame.to_page(stage.points.blocks[0].values) if stage.points.blocks else None,
        )
    yield Clipped(frame.rect, inside)
    yield outline(frame.rect, style)
    across, up = _axis_titles(stage)
    yield bottom_axis(frame.rect, x_ticks(frame, style), across, style)
    if with_left_axis:
        yield left_axis(frame.rect, y_ticks(frame, style) if stage.dimension == 2 else NO_TICKS, up, style)


def _axis_titles(stage: Stage) -> tuple[str, str]:
    titles, progress = stage.analysis.axis_titles, stage.document.instruments.whitening
    if stage.dimension == 1:
        return titles[0], "prior × density"
    whitening = stage.analysis.whitening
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
