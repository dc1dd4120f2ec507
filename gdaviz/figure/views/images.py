"""Means, axes, weights, covariances and new draws, each as the picture that it is."""

from collections.abc import Iterator, Sequence

from gdaviz.figure.axes import LEFT_MARGIN
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Label, Mark, Rect
from gdaviz.figure.pictures import CAPTION, grid_of, sized, tile_marks
from gdaviz.figure.style import NEGATIVE, POSITIVE
from gdaviz.figure.text import fitted, shrunk
from gdaviz.figure.views.chart import notice
from gdaviz.figure.views.view import LOOKS, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.instruments.pictures import IN_A_ROW, Shelf, gallery_job, mean_tiles
from gdaviz.model.showing.display import PicturesOf

TITLES: dict[PicturesOf, str] = {
    "overview": "A row of each",
    "means": "Means",
    "components": "Principal components",
    "axes": "Fisher's axes",
    "weights": "LDA's weights",
    "covariances": "Covariances",
    "drawn": "Drawn from the model",
    "wrong": "Classified wrongly",
}
_SCALED = "weights × each pixel's SD"
_KEYS: dict[PicturesOf, str] = {
    "overview": f"shares are of the variance, or of the separation; {_SCALED}",
    "components": "each with its share of the variance",
    "axes": f"each with its share of the separation; {_SCALED}",
    "weights": f"red speaks for the class; {_SCALED}",
    "wrong": "true class → predicted",
}
_GAP, _HEADING, _LARGEST, _NAMES = 7, 24, 170, 90


class ImagesView(View):
    title, question, aspect, options = "Pictures", LOOKS, 1.4, ("pictures_of", "draw_again")
    help = "Means, axes, weights and covariances as pictures, new ones from the model, and the errors"

    def why_not(self, analysis: Analysis) -> str | None:
        if analysis.pictures is None:
            return "This is for rows that are pictures, such as the handwritten digits."
        return None if analysis.document.points.moments else "This needs rows with a class."

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, document = context.analysis, context.style, context.analysis.document
        what, scale = document.show.pictures_of, style.scale
        assert analysis.pictures
        seed = document.seed + document.draws
        job = gallery_job(
            analysis.pictures, analysis.full, document.reduction, document.class_names, what, seed
        )
        shelves: list[Shelf] | None = (known := context.result(job)).value
        if shelves is None and what == "overview":  # its first row takes no time
            shelves = [Shelf(TITLES["means"], mean_tiles(analysis.pictures, document.class_names))]
        if not (shelves and shelves[0].tiles):
            return notice(
                self.title, f"{shelves[0].title}: nothing to show." if shelves else known.waiting, rect, style
            )
        room = rect.inset(LEFT_MARGIN * scale + 8, 6 * scale, 14 * scale, 0)
        if shelves[0].owner is None:
            marks = list(_with_titles(shelves, room, context))
        else:
            marks = list(_beside_names(shelves, _heading(what, analysis), room, context))
        legend = [LegendEntry(_KEYS[what])] if what in _KEYS else []
        if any(tile.is_signed for shelf in shelves for tile in shelf.tiles):
            legend += [
                LegendEntry("negative", NEGATIVE, 9 * scale),
                LegendEntry("positive", POSITIVE, 9 * scale),
            ]
        if (count := len(document.points.moments)) > IN_A_ROW and len(shelves) > 1:
            legend.append(LegendEntry(f"the first {IN_A_ROW} of {count} classes"))
        return Drawing(marks, text=f"Pictures: {', '.join(each.title for each in shelves)}", legend=legend)


def _heading(what: PicturesOf, analysis: Analysis) -> str:
    if what == "covariances":
        return "Each class's mean, and the main directions of its covariance"
    source = f"its Gaussian under {analysis.full.title}" if analysis.full.is_gaussian else "its Gaussian"
    return f"Each class's mean, and new pictures drawn from {source}"


def _with_titles(shelves: Sequence[Shelf], room: Rect, context: ViewContext) -> Iterator[Mark]:
    """Set each shelf under its title, or beside it if that makes the pictures larger."""
    style, scale, shape = context.style, context.style.scale, shelves[0].tiles[0].picture.shape
    gap, caption, count = _GAP * scale, CAPTION * scale, max(len(each.tiles) for each in shelves)
    longest = max(style.measure(each.title, style.text_size, True) for each in shelves) + 2 * gap

    def laid_out(beside: float, above: float) -> tuple[float, int, float, float]:
        share = Rect(0, 0, room.width - beside, room.height / len(shelves) - above)
        return *grid_of(count, shape, share, caption, gap, _LARGEST * scale), beside, above

    under = laid_out(0, _HEADING * scale)
    side, columns, beside, above = max(under, laid_out(longest, 0)) if len(shelves) > 1 else under
    (width, height), rows = sized(shape, side), -(-count // columns)
    left = room.left + (room.width + beside - columns * (width + gap) + gap) / 2
    for place, shelf in enumerate(shelves):
        top = room.top + place * (above + rows * (height + caption + gap))
        text, size = fitted(shelf.title, room.right - left + beside, style, style.text_size, bold=True)
        yield Label(text, left - beside, top + (above or height) / 2 - scale, style.ink, size, bold=True)
        yield from tile_marks(
            shelf.tiles, (left, top + above), side, columns, gap, context.analysis.document, style
        )


def _beside_names(shelves: Sequence[Shelf], title: str, room: Rect, context: ViewContext) -> Iterator[Mark]:
    style, scale, shape = context.style, context.style.scale, shelves[0].tiles[0].picture.shape
    document, gap, heading = context.analysis.document, 5 * scale, _HEADING * scale
    names = min(max(style.measure(each.title, style.text_size, True) for each in shelves), _NAMES * scale)
    columns, (across, down) = max(len(each.tiles) for each in shelves), sized(shape, 1000)
    widest = ((room.width - names - 2 * gap) / columns - gap) * 1000 / across
    side = max(min(widest, ((room.height - heading) / len(shelves) - gap) * 1000 / down, _LARGEST * scale), 4)
    width, height = sized(shape, side)
    left = room.left + (room.width + names + 2 * gap - columns * (width + gap)) / 2
    text, size = fitted(title, room.width, style, style.text_size, bold=True)
    yield Label(text, room.centre[0], room.top + heading / 2 - scale, style.ink, size, 0.5, bold=True)
    for place, shelf in enumerate(shelves):
        assert shelf.owner is not None
        top, colour = (
            room.top + heading + place * (height + gap),
            style.class_colour(shelf.owner, document.classes[shelf.owner]),
        )
        text, size = shrunk(shelf.title, names + 1, style, style.text_size, bold=True)
        yield Label(text, left - 2 * gap, top + height / 2, style.text_colour(colour), size, 1, bold=True)
        yield from tile_marks(shelf.tiles, (left, top), side, columns, gap, document, style)
