"""How the Data tab shares its width."""

from __future__ import annotations

import math

from gdaviz.ui.tabs.data.point_rows import Column, coordinate
from gdaviz.ui.tabs.data.points_model import PointsModel
from gdaviz.ui.tabs.header import PAD
from gdaviz.ui.tabs.painting.faces import Face

_LONGEST_NAME = 10  # in units of the font's size


def column_widths(model: PointsModel, face: Face, room: int) -> list[int]:
    """Numbers are never cut. Names are, where that lets two features do without scrolling sideways."""
    document, figures = model.analysis.document, Face(face.pixels, "figures")
    points = document.points
    bounds = points.bounds.T.tolist() if len(points) else [[-1.0, 1.0]] * document.dimension
    name = min(max(face.width(each.name) for each in document.classes), _LONGEST_NAME * face.pixels)

    def least_and_wanted(column: Column) -> tuple[float, float]:
        title = min(face.width(column.title), _LONGEST_NAME * face.pixels)
        match column.kind:
            case "row":
                least = figures.width(str(points.blocks[-1].rows[-1]) if len(points) else "0")
            case "feature":
                resolution = model.resolutions[column.feature]
                least = max(figures.width(coordinate(x, resolution)) for x in bounds[column.feature])
            case "posterior":
                least = figures.width("0.00")
            case "test":
                least = title - PAD
            case _:
                return title, PAD + max(title, face.pixels + 2 + name)
        return least, max(least, title)

    sizes = [least_and_wanted(column) for column in model.columns]
    least, wanted = ([math.ceil(size) + 2 * PAD for size in each] for each in zip(*sizes, strict=True))
    if document.dimension > 2 and sum(wanted) > room:
        return [width + PAD for width in wanted]
    share = min(max(room - sum(least), 0) / max(sum(wanted) - sum(least), 1), 1)
    widths = [low + int(share * (high - low)) for low, high in zip(least, wanted, strict=True)]
    spare = max(room - sum(widths), 0) // len(widths)
    return [width + spare for width in widths]
