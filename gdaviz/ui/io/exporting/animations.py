"""Whitening, the turning axis, QDA becoming LDA, and the plane tilting into a surface, as GIFs."""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

from gdaviz.figure.page import Layout
from gdaviz.figure.views.registry import VIEWS
from gdaviz.files.writing import write_atomically
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import rotation
from gdaviz.model.document import Document
from gdaviz.model.edits import motions, options
from gdaviz.model.showing.display import WHITENED, SurfaceName
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.io.exporting.figures import figure_image

_FRAME_MS, _PAUSE_MS = 50, 1_200
_MOST_PIXELS = 2_500_000  # in a frame; all the frames are in memory at once


@dataclass(frozen=True)
class Animation:
    title: str
    frames: int
    at: Callable[[Analysis, float], Document]
    needs_axis: bool = False


def _whitening(start: Analysis, share: float) -> Document:
    return motions.whiten(options.instruments(start.document, whitening=0.0), share, WHITENED)


def _turning(start: Analysis, share: float) -> Document:
    """Turn the axis through half a circle, which tries every direction and ends on Fisher's."""
    assert start.plane.axis
    return options.turn_axis(
        start.document, rotation(math.pi * (share - 1)) @ start.plane.axis.fisher.axes[:, 0]
    )


def _pooling(start: Analysis, share: float) -> Document:
    return motions.glide(options.choose_model(start.document, "qda"), share, "lda")


def _tilting(start: Analysis, share: float) -> Document:
    """Tilt up into the surface that is on show, or the first that applies; rest there; and tilt back."""
    surfaces = sorted(get_args(SurfaceName), key=lambda name: name not in start.document.show.stage)
    name = next(name for name in surfaces if not VIEWS[name].why_not(start))
    return motions.tilt(
        options.show(start.document, stage=("plane",)), min(2.6 * min(share, 1 - share), 1), name
    )


ANIMATIONS = {
    "whitening": Animation("Whitening", 56, _whitening),
    "axis": Animation("The axis turning", 72, _turning, needs_axis=True),
    "pooling": Animation("QDA becoming LDA", 40, _pooling),
    "tilt": Animation("The plane tilting into a surface", 64, _tilting),
}


async def export_animation(path: Path, start: Analysis, layout: Layout, name: str) -> None:
    from PIL import Image

    animation, (width, height) = ANIMATIONS[name], layout.image_size
    if (
        start.document.dimension < 2
        or (start.plane.estimate is None and not (name == "tilt" and start.truth))
        or (name == "tilt" and all(VIEWS[each].why_not(start) for each in get_args(SurfaceName)))
        or (animation.needs_axis and start.plane.axis is None)
    ):
        classes = "two classes whose means differ" if animation.needs_axis else "some labelled points"
        raise InputError(f"This animation needs two features and {classes}.")
    if width * height > _MOST_PIXELS:
        raise InputError(f"{width:,} × {height:,} pixels are too many for a GIF.", "Lower --dpi or --size.")
    opaque = replace(layout, theme="dark" if layout.theme == "dark" else "light")

    def quantized(pixels: bytes, _: Progress) -> Image.Image:
        frame = Image.frombytes("RGB", (width, height), pixels, "raw", "BGRX")
        return frame.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)

    frames, held = [], start.carry_over(in_gesture=False)
    for place in range(animation.frames):
        done = place / animation.frames
        analysis = Analysis(animation.at(start, place / (animation.frames - 1)), held)
        image = await figure_image(analysis, opaque, done)
        held = analysis.carry_over(in_gesture=True)
        frames.append(
            await in_background("Drawing the figure", partial(quantized, bytes(image.constBits())), done)
        )
    file, durations = io.BytesIO(), [_PAUSE_MS, *[_FRAME_MS] * (len(frames) - 2), _PAUSE_MS]
    save = partial(
        frames[0].save, file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    await in_background(f"Writing {path.name}", lambda _: save(), 1.0)
    write_atomically(path, file.getvalue())
