"""Reading a scene's quantities by their phrases, and conditions on them. Nothing is ever executed."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known, lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.course.quantities import QUANTITIES, Asked, Kind, Value
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.syntax import parse
from gdaviz.model.data.variables import GAP, Variable
from gdaviz.model.document import Document

ALWAYS = "always"
_MODEL_NAMES = {
    name.casefold(): key for key, kind in MODELS.items() for name in (key, kind.title, kind.short) if name
}
_PHRASE = re.compile(
    rf"({'|'.join(QUANTITIES)})(?: of (.+?))?(?: under ({'|'.join(_MODEL_NAMES)}))?( at first)?",
    re.IGNORECASE,
)
_OF_THE_MODEL = ("pooling", "shrinkage")


class Reading(NamedTuple):
    value: Value
    kind: Kind


class Requirement(NamedTuple):
    phrase: str
    sign: str
    other: float | str  # a number or a word


def comparisons(condition: str) -> list[Requirement] | None:
    """Split “phi > 6 and errors < 10” into its parts; None unless each sets a quantity against a value."""
    if _is_always(condition):
        return []
    (tree, leaves), found = parse(condition), []
    is_joined = isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And)
    for part in tree.values if isinstance(tree, ast.BoolOp) and is_joined else [tree]:
        match part:
            case ast.Compare(left=ast.Name() as left, comparators=[ast.Name() as right]):
                phrase, other = leaves[left.col_offset], leaves[right.col_offset]
            case _:
                return None
        if phrase.kind != "column" or other.kind == "column":
            return None
        value = float(other.value) if other.kind == "number" else other.value
        found.append(Requirement(phrase.value, condition[phrase.end : other.start].strip(" ()"), value))
    return found


def _is_always(condition: str) -> bool:
    return condition.strip().casefold() == ALWAYS


def as_spoken_of(now: Document, start: Document) -> Document:
    """Give a scene the model, the plane and the axis with which its step began, if they still apply."""
    deciding = {name: getattr(now.settings, name) for name in ("threshold", "costs", "reject_cost")}
    settings = replace(start.settings, **deciding)
    if now.features == start.features and now.plane != start.plane:
        now = replace(now, plane=start.plane, instruments=start.instruments)
    if now.plane == start.plane and now.instruments.axis != start.instruments.axis:
        now = replace(now, instruments=replace(now.instruments, axis=start.instruments.axis))
    return now if settings == now.settings else replace(now, settings=settings)


class Reader:
    """Reads one scene. Slow quantities raise Waiting until `result` knows them.

    A step's words speak of the model and the plane with which it began. So given that `start`, a number
    follows the points, the priors, the costs and the probe, but stays with that model and plane.
    """

    def __init__(
        self,
        analysis: Analysis,
        result: Callable[[Job[Any]], Known[Any]] = Known.now,
        start: Analysis | None = None,
    ) -> None:
        self.analysis, self.result, self._start = analysis, result, start or analysis

    @lazy
    def _spoken_of(self) -> Analysis:
        tied = as_spoken_of(self.analysis.document, self._start.document)
        return self.analysis if tied is self.analysis.document else self.analysis.aside(tied)

    def read(self, phrase: str) -> Reading:
        """Read “NAME [of CLASS] [under MODEL] [at first]”. Raises InputError for any other phrase."""
        match = _PHRASE.fullmatch(" ".join(phrase.split()))
        if match is None:
            raise InputError(f"“{phrase.strip()}” names no number of a scene.")
        name, whose, model, at_first = match.groups()
        quantity, index = QUANTITIES[name.lower()], None if whose is None else self._class(whose)
        if quantity.of_class == ("always" if whose is None else "never"):
            raise InputError(f"Write “{name} of” a class." if whose is None else f"“{name}” takes no class.")
        analysis = (
            self._start if at_first else self.analysis if name.lower() in _OF_THE_MODEL else self._spoken_of
        )
        analysis = analysis.under(_MODEL_NAMES[model.casefold()]) if model else analysis
        value = quantity.read(Asked(analysis, index, self.result))
        return Reading(None if isinstance(value, float) and math.isnan(value) else value, quantity.kind)

    def holds(self, condition: str) -> bool:
        """Say whether an expression is true, whose columns are phrases. One about something absent is not."""
        if _is_always(condition):
            return True
        tree, leaves = parse(condition)
        if not any(isinstance(node, ast.Compare) for node in ast.walk(tree)):
            raise InputError(f"“{condition.strip()}” is no condition. Write one like “errors < 10”.")
        words = [token.value for token in leaves.values() if token.kind == "text"]
        columns = {phrase: self._column(phrase, words) for phrase in Formula(condition).columns}
        return bool(Formula.of(condition, columns).evaluate("", columns, 1).as_numbers()[0] == 1)

    def _column(self, phrase: str, words: list[str]) -> Variable:
        """Make a quantity a column of one cell. `words` are those that it may be compared with."""
        try:
            value, kind = self.read(phrase)
        except InputError as error:
            advice = "" if _PHRASE.fullmatch(" ".join(phrase.split())) else " A word goes in quotes."
            raise InputError(f"{error}{advice}") from error
        if kind != "word":  # rounded, so that 0.1 + 0.2 is 0.3
            return Variable(
                phrase, np.array([math.nan if value is None else round(float(f"{value:.10g}"), 12)])
            )
        known = tuple(dict.fromkeys([*words, str(value)]))
        alike = [word.casefold() for word in known].index(str(value).casefold())
        return Variable(phrase, None, np.array([GAP if value is None else alike]), known)

    def _class(self, name: str) -> int:
        names = [" ".join(each.split()) for each in self.analysis.document.class_names]
        for spelt in (str, str.casefold):
            if spelt(name) in (own := [spelt(each) for each in names]):
                return own.index(spelt(name))
        raise InputError(f"This scene has no class named “{name}”.")
