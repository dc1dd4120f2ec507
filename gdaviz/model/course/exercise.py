"""An exercise, and the marking of an answer against the live scene."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from gdaviz.model.course.reading import Reader
from gdaviz.model.errors import InputError

ExerciseKind = Literal["sketch", "number", "choice", "goal"]
MOST_CHOICES = 6


@dataclass(frozen=True)
class Choice:
    text: str
    when: str = ""  # the condition under which it is right; with none, it never is


@dataclass(frozen=True)
class Exercise:
    kind: ExerciseKind
    check: str = ""  # a number's phrase, or a goal's condition
    choices: tuple[Choice, ...] = ()
    tolerance: float | None = None  # of a number; None is what rounding by hand needs
    hint: str = ""

    def miss(self, reader: Reader, typed: float) -> float:
        """Return 0 for a right number, and otherwise by how much it is too high."""
        value, kind = reader.read(self.check)
        if value is None or isinstance(value, str):
            raise InputError("The scene has no such number just now. Reset the step to bring it back.")
        if kind in ("share", "probability") and 1 < abs(typed) <= 100:  # a percentage without its sign
            typed /= 100
        usual = {"count": 0.0, "share": 0.005, "probability": 0.01}.get(kind, max(0.02 * abs(value), 1e-9))
        allowed = usual if self.tolerance is None else self.tolerance
        return 0.0 if abs(typed - value) <= allowed * (1 + 1e-9) else typed - value

    def is_right(self, reader: Reader, choice: Choice) -> bool:
        return bool(choice.when.strip()) and reader.holds(choice.when)

    def verify(self, reader: Reader) -> None:
        """Raise InputError, with the reason, if it could not be marked on that scene."""
        if self.kind == "number":
            if reader.read(self.check).kind == "word":
                raise InputError(f"“{self.check}” is a word. Ask for it with choices.")
            self.miss(reader, 0)
        elif self.kind == "goal":
            if reader.holds(self.check):
                raise InputError("The goal is met before anything has been done.")
        elif self.kind == "choice":
            if not sum(self.is_right(reader, choice) for choice in self.choices):
                raise InputError("None of the choices is right for this scene.")
        elif len(reader.analysis.plane.classes) < 2:
            raise InputError("There is no boundary to guess: it takes two classes.")
