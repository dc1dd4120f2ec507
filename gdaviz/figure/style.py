"""The colours and sizes of a figure."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.document import ClassInfo
from gdaviz.model.settings import Settings

Dashes = tuple[float, ...]  # in line widths
DASHED: Dashes = (4, 3)
LONG_DASHED: Dashes = (9, 2.5)
DOTTED: Dashes = (1, 2.2)
DASH_DOTTED: Dashes = (6, 2.5, 1, 2.5)
BAND_OPACITY = 0.2  # of the ink, where points are rejected


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255

    @staticmethod
    @lru_cache(maxsize=512)
    def of(code: str) -> Colour:
        """Parse #rrggbb."""
        return Colour(*bytes.fromhex(code[1:]))

    def faded(self, opacity: float) -> Colour:
        return Colour(self.red, self.green, self.blue, round(255 * opacity))

    @lru_cache(maxsize=1024)  # noqa: B019  (colours are values)
    def towards(self, other: Colour, share: float) -> Colour:
        return Colour(
            *(round(mine + (theirs - mine) * share) for mine, theirs in zip(self, other, strict=True))
        )


_GREYS = ("#111111", "#707070", "#404040", "#8c8c8c")
# In the order of the table of models, and unlike the first classes' colours.
_MODEL_LOOKS = (
    ("#c2185b", LONG_DASHED),
    ("#00838f", DASHED),
    ("#5b3fb5", DOTTED),
    ("#1b7a2e", DASH_DOTTED),
    ("#6d6d6d", (2, 2)),
    ("#946200", (6, 1.5, 2, 1.5)),
    ("#4e342e", (3, 1.5)),
    ("#8e24aa", (1.5, 1)),
    ("#1a237e", (8, 1.5, 1, 1.5)),
)
_GREY_TINTS = (0.02, 0.09, 0.17, 0.25)


@dataclass(frozen=True)
class Lettering:
    """What a paper's figure of the plane says, where that differs from the screen."""

    x_title: str = ""  # empty is the axis's own
    y_title: str = ""
    caption: bool = True
    contour_labels: bool = True
    names_at_means: bool = False
    cards: bool = True


@dataclass(frozen=True)
class Style:
    measure: Callable[[str, float, bool], float]  # the width of a text, for its size and whether it is bold
    dark: bool = False
    scale: float = 1.0  # of text, points and lines together
    transparent: bool = False
    greyscale: bool = False
    knobs: bool = False  # what can be dragged has one on screen, and never in an export
    lettering: Lettering = field(default_factory=Lettering)

    @cached_property
    def background(self) -> Colour:
        return Colour.of(("#1a1a1a" if self.greyscale else "#17191e") if self.dark else "#ffffff")

    @cached_property
    def ink(self) -> Colour:
        if self.greyscale:
            return Colour.of("#eeeeee" if self.dark else "#1c1c1c")
        return Colour.of("#eceef2" if self.dark else "#1f2430")

    @cached_property
    def muted(self) -> Colour:
        return self.ink.towards(self.background, 0.32)

    @cached_property
    def faint(self) -> Colour:
        return self.ink.towards(self.background, 0.78)

    @cached_property
    def accent(self) -> Colour:
        """For what is neither a class nor the boundary: the Fisher axis, the probe, the selection."""
        return self.ink if self.greyscale else Colour.of("#b9a3ff" if self.dark else "#5b3fb5")

    @cached_property
    def text_size(self) -> float:
        return 12 * self.scale

    @cached_property
    def small_size(self) -> float:
        return 11 * self.scale

    def class_colour(self, index: int, info: ClassInfo) -> Colour:
        if self.greyscale:
            grey = Colour.of(_GREYS[index % len(_GREYS)])
            return Colour(*(255 - part for part in grey[:3])) if self.dark else grey
        colour = Colour.of(info.colour)
        return colour.towards(Colour(255, 255, 255), 0.2) if self.dark else colour

    def model_colour(self, settings: Settings) -> Colour:
        """Return the colour that a model has wherever models are compared."""
        if self.greyscale:
            return self.ink
        return Colour.of(_look_of(settings)[0]).towards(Colour(255, 255, 255), 0.35 * self.dark)

    def model_look(self, settings: Settings, is_in_use: bool) -> tuple[Colour, Dashes]:
        """Return how a compared model's lines are drawn. The one in use is solid."""
        if is_in_use:
            return self.model_colour(settings), ()
        return self.muted if self.greyscale else self.model_colour(settings), _look_of(settings)[1]

    def text_colour(self, colour: Colour) -> Colour:
        """Return a class's colour, with the contrast that small text and thin lines need."""
        return colour.towards(self.ink, 0.22)

    def tint(self, index: int, info: ClassInfo, boost: float = 1.0) -> Colour:
        """Return the colour of a class's region."""
        if self.greyscale:
            colour, strength = self.ink, _GREY_TINTS[index % len(_GREY_TINTS)]
        else:
            colour, strength = Colour.of(info.colour), 0.2 if self.dark else 0.15
        strength *= boost
        return colour.faded(strength) if self.transparent else self.background.towards(colour, strength)


def _look_of(settings: Settings) -> tuple[str, Dashes]:
    return _MODEL_LOOKS[list(MODELS).index(settings.model) % len(_MODEL_LOOKS)]


NEGATIVE, POSITIVE = Colour.of("#2166ac"), Colour.of("#b2182b")  # the ends of a signed scale
