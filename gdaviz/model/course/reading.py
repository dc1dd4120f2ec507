"""Reading a scene's quantities by their phrases, and conditions on them. Nothing is ever executed."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from gdaviz.model.analysis import Analysis
from gdaviz.model.cache import Job, Known
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.course.quantities import QUANTITIES, Asked, Kind, Value
from gdaviz.model.errors import InputError

ALWAYS = "always"
_MODEL_NAMES = {
    name.casefold(): key for key, kind in MODELS.items() for name in (key, kind.title, kind.short) if name
}
_PHRASE = re.compile(
    rf"({'|'.join(QUANTITIES)})(?: of (.+?))?(?: under ({'|'.join(_MODEL_NAMES)}))?", re.IGNORECASE
)
_SIGNS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "!=": operator.ne,
    "=": operator.eq,
}
_SIGN = re.compile(f"({'|'.join(_SIGNS)})")


class Reading(NamedTuple):
    value: Value
    kind: Kind


class Comparison(NamedTuple):
    phrase: str
    sign: str
    other: str  # a number, a word, or another phrase


def comparisons(condition: str) -> list[Comparison]:
    """Split “phi > 6 and errors < 10” into its parts. “always” has none."""
    if condition.strip().casefold() == ALWAYS:
        return []
    found = []
    for part in re.split(r"\sand\s", condition.replace("==", "=")):
        pieces = [piece.strip() for piece in _SIGN.split(part)]
        if len(pieces) != 3 or not all(pieces):
            raise InputError(f"“{part.strip()}” is no condition. Write one like “errors < 10”.")
        found.append(Comparison(*pieces))
    return found


class Reader:
    """Reads one scene. Slow quantities raise Waiting until `result` knows them."""

    def __init__(self, analysis: Analysis, result: Callable[[Job[Any]], Known[Any]] = Known.now) -> None:
        self.analysis, self.result = analysis, result

    def read(self, phrase: str) -> Reading:
        """Read “NAME [of CLASS] [under MODEL]”. Raises InputError for any other phrase."""
        match = _PHRASE.fullmatch(" ".join(phrase.split()))
        if match is None:
            raise InputError(f"“{phrase.strip()}” names no number of a scene.")
        name, whose, model = match.groups()
        quantity, index = QUANTITIES[name.lower()], None if whose is None else self._class(whose)
        if quantity.of_class == ("always" if whose is None else "never"):
            raise InputError(f"Write “{name} of” a class." if whose is None else f"“{name}” takes no class.")
        analysis = self.analysis.under(_MODEL_NAMES[model.casefold()]) if model else self.analysis
        value = quantity.read(Asked(analysis, index, self.result))
        return Reading(None if isinstance(value, float) and math.isnan(value) else value, quantity.kind)

    def holds(self, condition: str) -> bool:
        """Say whether every part of a condition is true. One about something that is absent is not."""
        return all([self._holds(each) for each in comparisons(condition)])  # noqa: C419 (each part is checked)

    def _holds(self, comparison: Comparison) -> bool:
        (value, kind), other = self.read(comparison.phrase), comparison.other
        if kind == "word" and comparison.sign not in ("=", "!="):
            raise InputError(f"“{comparison.phrase}” is a word, so compare it with = or !=.")
        against: Value = other
        try:
            if kind != "word":
                against = float(other.replace("−", "-").removesuffix("%")) / (100 if "%" in other else 1)
        except ValueError:
            against = self.read(other).value
        if isinstance(value, str) and isinstance(against, str):
            return bool(_SIGNS[comparison.sign](value.casefold(), against.casefold()))
        if isinstance(value, str | None) or isinstance(against, str | None):
            return False
        is_tied = math.isclose(value, against, rel_tol=1e-9, abs_tol=1e-12)
        return bool(_SIGNS[comparison.sign](value, value if is_tied else against))

    def _class(self, name: str) -> int:
        names = [" ".join(each.split()) for each in self.analysis.document.class_names]
        for spelt in (str, str.casefold):
            if spelt(name) in (own := [spelt(each) for each in names]):
                return own.index(spelt(name))
        raise InputError(f"This scene has no class named “{name}”.")
