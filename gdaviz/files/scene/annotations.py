"""A scene's pen strokes and text, as they are stored."""

from typing import Annotated

from msgspec import Meta

from gdaviz.files.records import Coordinate, Record
from gdaviz.model.showing.annotations import (
    LONGEST_TEXT,
    MOST_STROKE_POINTS,
    MOST_STROKES,
    MOST_TEXTS,
    Annotations,
    Text,
)

Position = tuple[Coordinate, Coordinate]
Stroke = Annotated[tuple[Position, ...], Meta(min_length=1, max_length=MOST_STROKE_POINTS)]
Strokes = Annotated[tuple[Stroke, ...], Meta(max_length=MOST_STROKES)]


class TextRecord(Record, frozen=True):
    position: Position
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)]


class AnnotationsRecord(Record, frozen=True, omit_defaults=True):
    strokes: Strokes = ()
    texts: Annotated[tuple[TextRecord, ...], Meta(max_length=MOST_TEXTS)] = ()
    guess: Strokes = ()

    def restored(self) -> Annotations:
        return Annotations(
            self.strokes, tuple(Text(each.position, each.text) for each in self.texts), self.guess
        )
