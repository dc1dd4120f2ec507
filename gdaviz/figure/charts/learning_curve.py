"""True error against the size of the sample."""

import numpy as np

from gdaviz.figure.axes import LEFT_MARGIN, bottom_axis, left_axis, outline, y_ticks
from gdaviz.figure.frame import Frame
from gdaviz.figure.legend import line_key
from gdaviz.figure.marks import Area, Clipped, Dots, Lines, Mark, Rect, Symbol
from gdaviz.figure.stage import Key
from gdaviz.figure.style import DASH_DOTTED, Colour, Style
from gdaviz.figure.ticks import Ticks
from gdaviz.model.judging.learning_curve import SIZES, LearningCurve
from gdaviz.model.settings import MODEL_TITLES


def draw(curve: LearningCurve, page: Rect, style: Style) -> list[Mark]:
    scale, x = style.scale, np.log(SIZES)
    rect = page.inset(LEFT_MARGIN * scale, 12 * scale, 16 * scale, 40 * scale)
    highest = max(
        max(np.quantile(e, 0.75, axis=1).max(), e.mean(axis=1).max()) for e in curve.errors.values()
    )
    left, right = x[0] - 0.2, x[-1] + 0.2
    frame = Frame.spanning(rect, left, right, 0, max(112 * highest, 0.1))
    marks: list[Mark] = []
    keys = []
    looks = (style.accent, "square"), (Colour.of("#e69f00"), "circle")
    for (model, errors), (colour, marker) in zip(curve.errors.items(), looks, strict=True):
        low, high, mean = (
            frame.to_page(np.column_stack([x, 100 * y]))
            for y in (*np.quantile(errors, [0.25, 0.75], axis=1), errors.mean(axis=1))
        )
        marks += [Area([np.vstack([low, high[::-1]])], colour.faded(0.15)), Lines([mean], colour, 2 * scale)]
        marks.append(Dots(mean, Symbol(marker, 7 * scale, colour, None)))
        keys.append(Key(f"{MODEL_TITLES[model]}: mean, and middle half of the samples", colour, 2 * scale))
    floor = frame.to_page(np.array([[left, 100 * curve.bayes_error], [right, 100 * curve.bayes_error]]))
    marks.append(Lines([floor], style.ink, 1.4 * scale, DASH_DOTTED))
    keys.append(Key(f"Bayes error, {curve.bayes_error:.2%}", style.ink, 1.4 * scale, DASH_DOTTED))
    corner = Rect(rect.right - 320 * scale, rect.top, 380 * scale, 72 * scale)
    sizes = Ticks(tuple(((x - left) / (right - left)).tolist()), tuple(map(str, SIZES)), "")
    return [
        Clipped(rect, [*marks, *line_key(keys, corner, style)]),
        outline(rect, style),
        bottom_axis(rect, sizes, "points in each class", style),
        left_axis(rect, y_ticks(frame, style), "true error (%)", style),
    ]
