"""The choices for an exported figure, which the dialog and the command line share."""

from dataclasses import dataclass
from typing import Literal

from gdaviz.figure.marks import Rect
from gdaviz.model.errors import InputError

PIXELS_PER_INCH = 96  # of the page
MOST_IMAGE_PIXELS = 120_000_000
SMALLEST, LARGEST = 200, 8_000  # page pixels along a side

Ground = Literal["light", "dark", "transparent"]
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
    ground: Ground = "light"
    greyscale: bool = False
    scale: float | None = None  # of text, points and lines; None suits them to the size

    def __post_init__(self) -> None:
        if not all(SMALLEST <= side <= LARGEST for side in (self.width, self.height)):
            raise InputError(
                f"Each side of a figure must be from {SMALLEST} to {LARGEST:,} pixels.", "Change --size."
            )
        if not 24 <= self.dpi <= 2400:
            raise InputError("The resolution must be from 24 to 2,400 dots an inch.", "Change --dpi.")

    @property
    def page(self) -> Rect:
        return Rect(0, 0, self.width, self.height)

    @property
    def image_size(self) -> tuple[int, int]:
        return round(self.width * self.dpi / PIXELS_PER_INCH), round(self.height * self.dpi / PIXELS_PER_INCH)

    @property
    def drawn_scale(self) -> float:
        return self.scale or max(min(self.width / 760, self.height / 500) ** 0.6, 0.7)
