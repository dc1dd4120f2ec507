"""The main plot: a legend over one pane, or over several side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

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
from gdaviz.figure.marks import Card, Clipped, Group, Label, Mark, Rect
from gdaviz.figure.overlays import OVERLAYS, one_feature
from gdaviz.figure.overlays.knobs import knobs
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.views.view import Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.cache import Job, Known
from gdaviz.model.display import TURNED, WHITENED
from gdaviz.model.evaluation.truth import true_outcome_job
from gdaviz.model.fit import Fit
from gdaviz.model.settings import cutoff_of
from gdaviz.model.viewport import Viewport
from gdaviz.model.wording import plural

_MOST_IN_A_ROW = 3  # panes


class Header(NamedTuple):
    """The classes' names above a plot, and the room for each pane's caption."""

    legend: Group
    inner: Rect  # for the panes and their captions
    height: float  # of a caption's own line
    beside: float  # the width of a caption that stands beside the names; 0 if it has its own line

    @staticmethod
    def of(analysis: Analysis, rect: Rect, style: Style, panes: int = 1) -> Header:
        scale = style.scale
        inner = rect.inset(LEFT_MARGIN * scale, 6 * scale, RIGHT_MARGIN * scale, 38 * scale)
        # The caption's room does not depend on its words, or the plot would move as they change.
        reserved = _caption_width(analysis) * scale
        beside = reserved * (panes == 1 and inner.width > reserved + 250 * scale)
        legend, rows = class_legend(analysis, inner.inset(0, 0, beside, 0), style)
        return Header(
            legend,
            inner.inset(0, rows * ROW_HEIGHT * scale, 0, 0),
            (ROW_HEIGHT * (not beside) + 4) * scale,
            beside,
        )

    def caption(self, analysis: Analysis, area: Rect, context: ViewContext, short: bool = False) -> Group:
        """Write the model and its errors above a pane."""
        return self.written(
            model_title(analysis.plane, short)
            if analysis.document.show.tells_decisions
            else _bare_title(analysis.plane),
            error_summaries(analysis, context.result),
            area,
            context.style,
        )

    def written(self, title: str, wordings: tuple[str, ...], area: Rect, style: Style) -> Group:
        """Write a title, and the first of the wordings that fits beside it."""
        title, wordings = (title, wordings) if style.lettering.caption else ("", ("",))
        room = heading_room(area.inset(area.width - self.beside, 0, 0, 0) if self.beside else area, style)
        return _caption(title, wordings, room, bool(self.beside), style)


class PlaneView(View):
    title, help = "Plane", "The points, with the model's regions and boundaries"
    follows_viewport = True

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, viewport, style = context.analysis, context.viewport, context.style
        scale, wanted = style.scale, _panes(analysis, viewport)
        header = Header.of(analysis, rect, style, len(wanted))
        inner, heading = header.inner, header.height
        shared_axis = all(shown is viewport for _, shown in wanted)
        gap = (10 if shared_axis else LEFT_MARGIN + 8) * scale
        storeys = 1 + (len(wanted) > _MOST_IN_A_ROW)
        columns = -(-len(wanted) // storeys)
        pitch, depth = (inner.width + gap) / columns, inner.height / storeys
        marks: list[Mark] = [header.legend]
        panes = []
        for place, (each, shown) in enumerate(wanted):
            row, column = divmod(place, columns)
            area = inner.inset(
                column * pitch,
                row * depth + heading,
                (columns - 1 - column) * pitch,
                (storeys - 1 - row) * depth,
            )
            pane = Pane.of(each, shown, area, style, is_own_plane=shown is viewport)
            panes.append(pane)
            marks += _pane(pane, not (column and shared_axis), place + columns >= len(wanted))
            marks.append(header.caption(each, area, context, pane.is_narrow))
        return Drawing(marks, panes)


def _caption_width(analysis: Analysis) -> int:
    document = analysis.document
    longer: float = (
        (analysis.truth is not None) + document.points.has_test + document.settings.kind.reads_rows
    )
    longer += 1.5 * (analysis.truth is not None and not document.points.moments)
    return (350 if analysis.projection or document.in_columns else 280) + round(85 * longer)


def error_summaries(
    analysis: Analysis, result: Callable[[Job[Any]], Known[Any]] = Known.now
) -> tuple[str, ...]:
    """Word the model's errors, from the fullest way to the briefest."""
    fit, shown, full = analysis.plane, analysis.plane.predictions, analysis.full.predictions
    if not (shown and full and len(fit.classes) > 1 and analysis.document.show.tells_decisions):
        return ("",)
    unseen = [f"test {full.test.error_rate:.1%}"] if full.test else []
    if job := true_outcome_job(fit):
        true = result(job).value
        unseen.append(f"true {true.error:.1%}" if true else "true …")
    if not fit.points.moments:
        return (unseen[-1].replace("true", "true error") if unseen else "",)
    training = shown.training
    if analysis.projection:
        everything = f"all {analysis.document.dimension:,} features: {full.training.errors:,}"
        both = f"this plane: {plural(training.errors, 'error')}; {everything}"
        return ", ".join([both, *unseen]), both, f"this plane: {plural(training.errors, 'error')}"
    # Fewer errors are no gain if more points are rejected, so that share is never left out.
    rejected = [f"rejected {training.rejected / training.total:.0%}"] * bool(training.rejected)
    if not unseen:
        counts = f"{training.errors:,} of {training.total:,} wrong", f"{training.errors:,} wrong"
        return str(training), *(" · ".join([each, *rejected]) for each in counts)
    rate = f"training {training.error_rate:.1%}"
    shorter = [rate, *unseen], unseen, unseen[:1]
    return " · ".join([f"training {training}", *unseen]), *(
        " · ".join([*each, *rejected]) for each in shorter
    )


def model_title(fit: Fit, short: bool = False) -> str:
    rule = fit.rule
    if rule is None:
        return ""
    title, priors = fit.short_title if short else fit.title, rule.classifier.priors
    if fit.settings.stop == "nearest-mean" and priors.min() < priors.max():
        title += " + priors"
    if rule.costs is None:
        return title
    return f"{title}, cut-off {cutoff_of(rule.threshold):.3g}" if rule.threshold else f"{title}, with costs"


def _bare_title(fit: Fit) -> str:
    """Name the model without its cut-off, which may be what a class is being asked for."""
    return fit.title if fit.rule else ""


def _panes(analysis: Analysis, viewport: Viewport) -> list[tuple[Analysis, Viewport]]:
    compare = analysis.document.show.compare
    if compare == "models":
        return [(each, viewport) for each in analysis.compared]
    if compare == "planes" and analysis.document.in_columns:
        return [(analysis, viewport), (analysis.other_plane, replace(viewport))]  # a copy: its own axes
    if compare == "planes" and analysis.projection:
        return [(analysis, viewport), (analysis.other_plane, analysis.other_plane.framing())]
    return [(analysis, viewport)]


def _pane(pane: Pane, with_left_axis: bool, with_bottom_axis: bool) -> Iterator[Mark]:
    transform, style = pane.transform, pane.style
    drawn = [item for overlay in OVERLAYS for item in overlay(pane)]
    keys = list(dict.fromkeys(item for item in drawn if isinstance(item, LegendEntry)))
    inside = [item for item in drawn if not isinstance(item, LegendEntry)]
    if keys:
        inside += line_legend(
            keys,
            transform.rect,
            style,
            _occupied(pane, [mark.rect for mark in inside if isinstance(mark, Card)]),
            any_corner=pane.dimension == 1 and len(pane.points) > 0,
        )
    yield Clipped(transform.rect, inside)
    yield outline(transform.rect, style)
    across, up = _axis_titles(pane)
    across, own_up = style.lettering.x_title or across, style.lettering.y_title
    if with_bottom_axis:
        yield bottom_axis(transform.rect, x_ticks(transform, style), across, style)
    if with_left_axis:
        marked, up = (y_ticks(transform, style), up) if pane.dimension == 2 else one_feature.left_axis(pane)
        yield left_axis(transform.rect, marked, own_up or up, style)


def _occupied(pane: Pane, cards: list[Rect]) -> Floats:
    """Return page positions for the legend to keep off: the points, and far more so, knobs and cards."""
    taken = [pane.transform.to_page(block.values) for block in pane.points.blocks[:1]]
    if pane.dimension == 1 and pane.fit.gaussians:
        peaks = np.array([[each.mean[0], 0.75] for each in pane.fit.gaussians.values()])
        taken.append(pane.transform.to_page(peaks))
    fixed = np.vstack(
        [knobs(pane), *(np.add(card.centre, [0, card.height * up]) for card in cards for up in (-0.4, 0.4))]
    )
    return np.concatenate([*taken, fixed.repeat(sum(map(len, taken)) + 1, axis=0)])


def _axis_titles(pane: Pane) -> tuple[str, str]:
    titles, progress = pane.analysis.axis_titles, pane.document.instruments.whitening
    if pane.dimension == 1:
        return titles[0], ""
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
def _caption(title: str, wordings: tuple[str, ...], room: Rect, flush_right: bool, style: Style) -> Group:
    size = style.text_size
    title = shortened(title, room.width, style, size, bold=True)
    lead = style.measure(title, size, True) + 8 * style.scale
    errors = next(
        (each for each in wordings if style.measure(each, size, False) <= room.width - lead), wordings[-1]
    )
    errors = shortened(errors, room.width - lead, style, size) if errors else ""
    x = room.right - 1 - lead - style.measure(errors, size, False) if flush_right else room.left
    y = room.bottom + 1 - (ROW_HEIGHT / 2 + 4) * style.scale
    labels = [Label(title, x, y, style.ink, size, bold=True), Label(errors, x + lead, y, style.muted, size)]
    return Group(room, [label for label in labels if label.text])
