"""Pen strokes, text and guesses on the plot, and the cards that float over it."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_MAGNITUDE
from gdaviz.model.basics.wording import only_if
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.showing.annotations import (
    LONGEST_TEXT,
    MOST_STROKE_POINTS,
    MOST_STROKES,
    MOST_TEXTS,
    FloatingName,
    Stroke,
    Text,
)
from gdaviz.model.showing.display import Pair

Ink = Literal["strokes", "guess"]


def annotations(document: Document, **fields: Any) -> Document:
    return options.instruments(document, annotations=replace(document.instruments.annotations, **fields))


def add_stroke(document: Document, ink: Ink, stroke: Stroke) -> Document:
    strokes = getattr(document.instruments.annotations, ink)
    if len(strokes) >= MOST_STROKES:
        raise InputError(
            f"The plot holds at most {MOST_STROKES} strokes. Rub some out with the right button."
        )
    _check_near(stroke)
    return annotations(document, **{ink: (*strokes, stroke[:: len(stroke) // MOST_STROKE_POINTS + 1])})


def set_text(document: Document, place: int | None, position: Pair, text: str) -> Document:
    """Change the text at that place in the list, or with None add one. An empty text is removed."""
    texts, text = list(document.instruments.annotations.texts), " ".join(text.split())[:LONGEST_TEXT]
    place = len(texts) if place is None else place
    texts[place : place + 1] = only_if(text, [Text(position, text)])
    if len(texts) > MOST_TEXTS:
        raise InputError(f"The plot holds at most {MOST_TEXTS} labels. Rub some out with the right button.")
    _check_near((position,))
    return annotations(document, texts=tuple(texts))


def set_floating(document: Document, name: FloatingName, on: bool) -> Document:
    others = tuple(each for each in document.show.floating if each != name)
    return options.show(document, floating=(*others, *only_if(on, [name])))


def _check_near(positions: Stroke) -> None:
    if not np.all(np.abs(positions) <= MAX_MAGNITUDE):
        raise InputError("That is too far away to draw on.")
