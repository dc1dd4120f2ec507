"""The main plot: a legend over one pane, or over several side by side."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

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
from gdaviz.figure.labels import placed
from gdaviz.figure.legend import ROW_HEIGHT, LegendEntry, class_legend
from gdaviz.figure.marks import Clipped, Group, Label, Mark, Rect
from gdaviz.figure.overlays import OVERLAYS, one_feature
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Style
from gdaviz.figure.text import fitted
from gdaviz.figure.views.view import DECIDES, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known
from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.evaluation.truth import true_outcome_job
from gdaviz.model.fit import Fit
from gdaviz.model.settings import cutoff_of
from gdaviz.model.showing.display import TURNED, WHITENED
from gdaviz.model.showing.viewport import Viewport

_MOST_IN_A_ROW = 3  # panes


class PlotHeading(NamedTuple):
    """The classes' names above a plot, and the room for each pane's caption."""

    legend: Group
    inner: Rect  # for the panes and their captions
    height: float  # of a caption's own line
    beside: float  # the width of a caption that stands beside the names; 0 if it has its own line

    @staticmethod
    def of(analysis: Analysis, rect: Rect, style: Style, panes: int = 1) -> PlotHeading:
        scale = style.scale
        inner = rect.inset(LEFT_MARGIN * scale, 6 * scale, RIGHT_MARGIN * scale, 38 * scale)
        # The caption's room does not depend on its words, or the plot would move as they change.
        reserved = _caption_width(analysis) * scale
        beside = reserved * (panes == 1 and inner.width > reserved + 250 * scale)
        legend, rows = class_legend(analysis, inner.inset(0, 0, beside, 0), style)
        return PlotHeading(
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
    question = DECIDES
    title, help = "Plane", "The points, with the model's regions and boundaries"
    follows_viewport = True
    legend_rows = 1  # so that a first entry does not shift the plot under the hand

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, viewport, style = context.analysis, context.viewport, context.style
        scale, wanted = style.scale, _panes(analysis, viewport)
        header = PlotHeading.of(analysis, rect, style, len(wanted))
        inner, heading = header.inner, header.height
        shared_axis = all(shown is viewport for _, shown in wanted)
        gap = (10 if shared_axis else LEFT_MARGIN + 8) * scale
        storeys = _storeys(len(wanted), inner, heading)
        columns = -(-len(wanted) // storeys)
        pitch, depth = (inner.width + gap) / columns, inner.height / storeys
        marks: list[Mark] = [header.legend]
        panes, legends = [], []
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
            inside, legend = placed((item for overlay in OVERLAYS for item in overlay(pane)), area, style)
            legends.append(legend)
            marks.append(Clipped(area, inside))
            marks += _rim(pane, not (column and shared_axis), place + columns >= len(wanted))
            marks.append(header.caption(each, area, context, pane.is_narrow))
        return Drawing(marks, panes, legend=_joined(legends, panes))


def _storeys(count: int, room: Rect, heading: float) -> int:
    """Choose the number of rows of panes that makes their shorter side longest."""

    def shorter_side(storeys: int) -> float:
        return min(room.width / math.ceil(count / storeys), room.height / storeys - heading)

    return max(range(2 if count > _MOST_IN_A_ROW else 1, count + 1), key=shorter_side)


def _joined(legends: list[list[LegendEntry]], panes: list[Pane]) -> list[LegendEntry]:
    """Make one legend of the panes' own. An entry that only some models have names them."""
    joined = []
    for entry in dict.fromkeys(entry for legend in legends for entry in legend):
        owners = [pane.fit.short_title for pane, own in zip(panes, legends, strict=True) if entry in own]
        if len(owners) < len(panes) and panes[0].show.compare == "models":
            entry = replace(entry, text=f"{', '.join(owners)}: {entry.text}")
        joined.append(entry)
    return joined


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
        spelled_out = ", ".join([both, *unseen]).replace(", test ", ", test error ")
        return (
            spelled_out,
            ", ".join([both, *unseen]),
            both,
            f"this plane: {plural(training.errors, 'error')}",
        )
    # Fewer errors are no gain if more points are rejected, so that share is never left out.
    rejected = only_if(training.rejected, [f"rejected {training.rejected / training.total:.0%}"])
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
    if fit.is_regularised:
        title += "*" if short else " (regularised)"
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


def _rim(pane: Pane, with_left_axis: bool, with_bottom_axis: bool) -> Iterator[Mark]:
    transform, style = pane.transform, pane.style
    yield outline(transform.rect, style)
    if with_bottom_axis:
        yield bottom_axis(transform.rect, x_ticks(transform, style), _across(pane), style)
    if with_left_axis and pane.dimension == 2:
        up = style.lettering.y_title or _axis_titles(pane)[1]
        yield left_axis(transform.rect, y_ticks(transform, style), up, style)
    elif with_left_axis:
        marked, up = one_feature.left_axis(pane)
        yield left_axis(transform.rect, marked, style.lettering.y_title or up, style)


def _across(pane: Pane) -> str:
    return pane.style.lettering.x_title or _axis_titles(pane)[0]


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
    size, least = style.text_size, 0.75 * style.text_size

    def needed(errors: str) -> float:
        return style.measure(title, size, True) + 8 * style.scale + style.measure(errors, size, False)

    while needed(wordings[-1]) > room.width and size - 1 >= least:
        size -= 1
    errors = next((each for each in wordings if needed(each) <= room.width), "")
    title, size = fitted(title, room.width, style, size, bold=True)
    lead = style.measure(title, size, True) + 8 * style.scale
    x = room.right - 1 - lead - style.measure(errors, size, False) if flush_right else room.left
    y = room.bottom + 1 - (ROW_HEIGHT / 2 + 4) * style.scale
    labels = [Label(title, x, y, style.ink, size, bold=True), Label(errors, x + lead, y, style.muted, size)]
    return Group(room, [label for label in labels if label.text])
