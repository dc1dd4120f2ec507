"""A whole figure as it is exported: its size and look, a title, the main view, and the small ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from gdaviz.figure.cards import figure_cards
from gdaviz.figure.cards.card import FigureCard
from gdaviz.figure.marks import Boxes, Label, Mark, Rect
from gdaviz.figure.rooms import share_out
from gdaviz.figure.style import Lettering, Style
from gdaviz.figure.text import shrunk
from gdaviz.figure.views.registry import band_views, draw_band, draw_stage
from gdaviz.figure.views.view import ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_MAGNITUDE
from gdaviz.model.edits import options
from gdaviz.model.showing.display import Pair
from gdaviz.model.showing.viewport import Viewport

PIXELS_PER_INCH = 96  # of the page
MOST_IMAGE_PIXELS = 120_000_000
POINTS_AT_SCALE_1, SMALLEST_POINTS, LARGEST_POINTS = 9, 4, 48  # of an axis's title
SMALLEST, LARGEST = 200, 8_000  # page pixels along a side

Theme = Literal["light", "dark", "transparent"]
Panels = Literal["both", "plot", "histogram"]

# A title, and the size in page pixels.
SIZES = {
    "slide": ("Slide, 16:9", (960, 540)),
    "slide-4x3": ("Slide, 4:3", (960, 720)),
    "paper": ("Paper, text width (6.5 in)", (624, 528)),
    "column": ("Paper, one column (3.5 in)", (336, 360)),
    "a4": ("A4, landscape", (1123, 794)),
    "letter": ("US Letter, landscape", (1056, 816)),
}


@dataclass(frozen=True)
class Layout:
    width: int = 960
    height: int = 720
    dpi: float = 192  # of a PNG
    title: str = ""
    panels: Panels = "both"
    theme: Theme = "light"
    greyscale: bool = False
    scale: float | None = None  # of text, points and lines; None suits them to the size
    lettering: Lettering = field(default_factory=Lettering)
    x_limits: Pair | None = None  # of the plane
    y_limits: Pair | None = None

    def __post_init__(self) -> None:
        if not all(SMALLEST <= side <= LARGEST for side in (self.width, self.height)):
            raise InputError(
                f"Each side of a figure must be from {SMALLEST} to {LARGEST:,} pixels.", "Change --size."
            )
        if not 24 <= self.dpi <= 2400:
            raise InputError("The resolution must be from 24 to 2,400 dots an inch.", "Change --dpi.")
        for low, high in filter(None, (self.x_limits, self.y_limits)):
            if not (-MAX_MAGNITUDE <= low < high <= MAX_MAGNITUDE):
                raise InputError("An axis's limits are two numbers, the lower one first.")
        if self.scale and not SMALLEST_POINTS <= round(self.scale * POINTS_AT_SCALE_1, 6) <= LARGEST_POINTS:
            raise InputError(
                f"The text's size must be from {SMALLEST_POINTS} to {LARGEST_POINTS} points.",
                "Change --text-size.",
            )

    def titled(self, analysis: Analysis) -> "Layout":
        """Fill in the titles that it lacks with the document's own."""
        titles, lettering = analysis.document.titles, self.lettering
        x_title, y_title = (dict(titles.axes).get(axis, "") for axis in analysis.axis_names)
        lettering = replace(
            lettering, x_title=lettering.x_title or x_title, y_title=lettering.y_title or y_title
        )
        return replace(self, title=self.title or titles.figure, lettering=lettering)

    def limited(self, viewport: Viewport) -> Viewport:
        """Apply the limits. Each axis then has a scale of its own."""
        if self.x_limits:
            viewport = replace(
                viewport, x=sum(self.x_limits) / 2, width=self.x_limits[1] - self.x_limits[0], equal=False
            )
        if self.y_limits:
            viewport = replace(
                viewport, y=sum(self.y_limits) / 2, height=self.y_limits[1] - self.y_limits[0], equal=False
            )
        return viewport.limited() if self.x_limits or self.y_limits else viewport

    def style(self, measure: Callable[[str, float, bool], float]) -> Style:
        is_dark, is_transparent = self.theme == "dark", self.theme == "transparent"
        return Style(
            measure, is_dark, self.drawn_scale, is_transparent, self.greyscale, lettering=self.lettering
        )

    @property
    def page(self) -> Rect:
        return Rect(0, 0, self.width, self.height)

    @property
    def image_size(self) -> tuple[int, int]:
        return round(self.width * self.dpi / PIXELS_PER_INCH), round(self.height * self.dpi / PIXELS_PER_INCH)

    @property
    def drawn_scale(self) -> float:
        return self.scale or max(min(self.width / 760, self.height / 500) ** 0.6, 0.7)


def compose_page(
    analysis: Analysis,
    layout: Layout,
    measure: Callable[[str, float, bool], float],
    result: Callable[[Job[Any]], Known[Any]] = Known.now,
    cards: Sequence[FigureCard] = (),
) -> list[Mark]:
    """Draw a whole figure, of the document's home viewport. `cards` stand above the figure's own."""
    scale, style = layout.drawn_scale, layout.style(measure)
    marks: list[Mark] = [] if style.transparent else [Boxes([layout.page], style.background)]
    room = layout.page
    if layout.title:
        title, size = shrunk(layout.title, room.width - 20 * scale, style, 17 * scale, bold=True)
        marks.append(Label(title, room.centre[0], 21 * scale, style.ink, size, 0.5, bold=True))
        room = room.inset(0, 36 * scale, 0, 0)
    if layout.panels == "both" and not band_views(analysis):
        analysis = Analysis(
            options.show(analysis.document, histogram=True, histogram_elsewhere=True),
            analysis.carry_over(in_gesture=False),
        )
    context = ViewContext(
        analysis,
        style,
        layout.limited(analysis.document.home or analysis.framing()),
        result,
        layout.dpi / PIXELS_PER_INCH,
    )
    if layout.panels == "histogram":
        plain = options.show(analysis.document, histogram=True, table=False, stage=("plane",))
        alone = replace(context, analysis=Analysis(plain, analysis.carry_over(in_gesture=False)))
        return marks + [mark for drawing in draw_band(alone, room).values() for mark in drawing.marks]
    cards = [*cards, *figure_cards(analysis, style)] if layout.lettering.cards else []
    has_band = layout.panels == "both" and has_exported_band(analysis)
    rooms = share_out(analysis, room, scale, [card.size for card in cards], has_band)
    drawings = [*draw_band(context, rooms.band).values()] if rooms.band else []
    drawings += draw_stage(context, rooms.stage).values()
    marks += [mark for drawing in drawings for mark in drawing.marks]
    for card, rect in zip(cards, rooms.cards, strict=True):
        assert rooms.side
        marks += card.marks(
            rect._replace(left=rooms.side.left + rect.left, top=rooms.side.top + rect.top), style
        )
    return marks


def has_exported_band(analysis: Analysis) -> bool:
    """Say whether a figure has the band, which it lacks while the histogram has nothing to show."""
    return bool(analysis.histogram) or "table" in band_views(analysis)
