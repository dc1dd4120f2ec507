"""An exercise, and the marking of an answer against the live scene."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.course.mistakes import mistakes
from gdaviz.model.course.quantities import Kind
from gdaviz.model.course.reading import Reader, Reading
from gdaviz.model.data.expressions import Formula
from gdaviz.model.document import Document

ExerciseKind = Literal["sketch", "number", "choice", "goal"]
MOST_CHOICES = 6
_USUAL_TOLERANCES = {"count": 0.0, "share": 0.005, "probability": 0.01}  # for any other kind, 2%


@dataclass(frozen=True)
class Choice:
    text: str
    when: str = ""  # the condition under which it is right; with none, it never is


class Attempt(NamedTuple):
    """What a student last answered on one set of numbers, and its mark."""

    answer: str
    is_right: bool
    tries: int = 1
    deal: int = 1


@dataclass(frozen=True)
class Exercise:
    kind: ExerciseKind
    check: str = ""  # a number's phrase or the number itself, or a goal's condition
    choices: tuple[Choice, ...] = ()
    tolerance: float | None = None  # of a number; None is what rounding by hand needs
    hint: str = ""

    @property
    def conditions(self) -> list[str]:
        """All that it reads from the scene."""
        return [each.when for each in self.choices] if self.kind == "choice" else [self.check]

    def wanted(self, reader: Reader) -> Reading:
        if (fixed := calculated(self.check)) is not None:
            return Reading(fixed, "number")
        return reader.read(self.check)

    def fault_of(self, reader: Reader, typed: float) -> str:
        """Say what is wrong with a number, or nothing if it is right."""
        value, kind = self.wanted(reader)
        if value is None or isinstance(value, str):
            raise InputError("The scene has no such number.")
        if kind in ("share", "probability") and 1 < abs(typed) <= 100:  # a percentage without its sign
            typed /= 100

        def is_near(target: float) -> bool:
            return abs(typed - target) <= self._leeway(target, kind)

        for mistaken, reply in mistakes(reader, self.check):
            # Within the tolerance it counts against the student only if it has the mistake's very digits.
            is_its_own = abs(typed - mistaken) < abs(typed - value) / (20 if is_near(value) else 1) - 1e-9
            if is_near(mistaken) and is_its_own and not math.isclose(mistaken, value, rel_tol=0.005):
                return reply
        return "" if is_near(value) else f"That is too {'high' if typed > value else 'low'}."

    def confusable(self, scene: Document) -> int:
        """Count the usual mistakes that come so near to the answer on that scene that they could pass."""
        if self.kind != "number":
            return 0
        reader, count = Reader(Analysis(scene)), 0
        with suppress(InputError):  # marking reports an exercise that does not suit its scene
            for mistaken, _ in mistakes(reader, self.check):
                value, kind = self.wanted(reader)
                if isinstance(value, float) and abs(mistaken - value) <= 1.5 * self._leeway(value, kind):
                    count += 1
        return count

    def _leeway(self, target: float, kind: Kind) -> float:
        usual = _USUAL_TOLERANCES.get(kind, max(0.02 * abs(target), 1e-9))
        return (usual if self.tolerance is None else self.tolerance) * (1 + 1e-9)

    def is_right(self, reader: Reader, choice: Choice) -> bool:
        return bool(choice.when.strip()) and reader.holds(choice.when)

    def verify(self, reader: Reader) -> None:
        """Raise InputError, with the reason, if it could not be marked on that scene."""
        if self.kind == "number":
            if self.wanted(reader).kind == "word":
                raise InputError(f"“{self.check}” is a word. Ask for it with choices.")
            self.fault_of(reader, 0)
        elif self.kind == "goal":
            if reader.holds(self.check):
                raise InputError("The goal is met before anything has been done.")
        elif self.kind == "choice":
            if not sum(self.is_right(reader, choice) for choice in self.choices):
                raise InputError("None of the choices is right for this scene.")
        elif len(reader.analysis.plane.classes) < 2:
            raise InputError("There is no boundary to guess: it takes two classes.")


def calculated(text: str) -> float | None:
    """Work out arithmetic such as sqrt(14/3). None for any other text."""
    try:
        if Formula(text).columns:
            return None
        value = float(Formula.of(text, {}).evaluate("", {}, 1).as_numbers()[0])
    except InputError:
        return None
    return value if math.isfinite(value) else None
