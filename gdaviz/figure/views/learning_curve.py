"""True error against the size of the sample."""

from dataclasses import dataclass

import numpy as np

from gdaviz.figure.axes import LEFT_MARGIN, bottom_axis, left_axis, outline, y_ticks
from gdaviz.figure.legend import line_legend
from gdaviz.figure.marks import Area, Clipped, Dots, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import Ticks
from gdaviz.figure.pane import LegendEntry
from gdaviz.figure.style import DASH_DOTTED, Colour
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.view import Drawing, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.cache import Job
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.evaluation.learning_curve import SIZES, LearningCurve, learning_curve


@dataclass(frozen=True)
class LearningCurveView:
    repeats: int = 100  # samples of each size
    aspect = 1.6

    def job(self, analysis: Analysis) -> Job[LearningCurve] | None:
        """Return the work behind the curve, or None without two true Gaussians."""
        truth, document = analysis.truth, analysis.document
        inputs = truth, document.settings.divisor, document.seed, self.repeats
        return Job(learning_curve, inputs) if truth and len(truth.classes) > 1 else None

    def in_band(self, analysis: Analysis) -> bool:
        return False

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        job, style = self.job(context.analysis), context.style
        curve: LearningCurve | None = context.result(job) if job else None
        if curve is None:
            return Drawing([])
        scale, x = style.scale, np.log(SIZES)
        rect = rect.inset(LEFT_MARGIN * scale, 12 * scale, 16 * scale, 40 * scale)
        highest = max(
            max(np.quantile(e, 0.75, axis=1).max(), e.mean(axis=1).max()) for e in curve.errors.values()
        )
        left, right = x[0] - 0.2, x[-1] + 0.2
        transform = Transform.spanning(rect, left, right, 0, max(112 * highest, 0.1))
        marks: list[Mark] = []
        keys = []
        looks = (style.accent, "square"), (Colour.of("#e69f00"), "circle")
        for (model, errors), (colour, marker) in zip(curve.errors.items(), looks, strict=True):
            low, high, mean = (
                transform.to_page(np.column_stack([x, 100 * y]))
                for y in (*np.quantile(errors, [0.25, 0.75], axis=1), errors.mean(axis=1))
            )
            marks += [
                Area([np.vstack([low, high[::-1]])], colour.faded(0.15)),
                Lines([mean], colour, 2 * scale),
            ]
            marks.append(Dots(mean, Symbol(marker, 7 * scale, colour, None)))
            keys.append(
                LegendEntry(f"{MODELS[model].title}: mean, and middle half of the samples", colour, 2 * scale)
            )
        floor = transform.to_page(
            np.array([[left, 100 * curve.bayes_error], [right, 100 * curve.bayes_error]])
        )
        marks.append(Lines([floor], style.ink, 1.4 * scale, DASH_DOTTED))
        keys.append(LegendEntry(f"Bayes error, {curve.bayes_error:.2%}", style.ink, 1.4 * scale, DASH_DOTTED))
        corner = Rect(rect.right - 320 * scale, rect.top, 380 * scale, 72 * scale)
        sizes = Ticks(tuple(((x - left) / (right - left)).tolist()), tuple(map(str, SIZES)), "")
        return Drawing(
            [
                Clipped(rect, [*marks, *line_legend(keys, corner, style)]),
                outline(rect, style),
                bottom_axis(rect, sizes, "points in each class", style),
                left_axis(rect, y_ticks(transform, style), "true error (%)", style),
            ]
        )
