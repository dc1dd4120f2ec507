"""Expressions over a table's columns. They are parsed and walked, and never executed."""

from __future__ import annotations

import ast
import difflib
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import LONGEST_MADE_TEXT, MAX_MAGNITUDE, MOST_MADE_TEXT
from gdaviz.model.basics.wording import only_if
from gdaviz.model.data.syntax import ExpressionError, Token, parse, quoted_name, references, source
from gdaviz.model.data.variables import GAP, Variable, find_name, one_word

FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    "log": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs,
    "floor": np.floor, "round": np.rint,
}  # fmt: skip
SUMMARIES: dict[str, Callable[[Floats], Any]] = {
    "mean": np.mean,
    "median": np.median,
    "sd": lambda values: np.std(values, ddof=1) if len(values) > 1 else 0.0,
}
ROW = "row"  # the function that gives a row's number in its file
# np.power's last bit depends on the number of rows, so an added point would differ once it was reopened.
ARITHMETIC: dict[type, Callable[[Floats, Floats], Floats]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.Pow: np.float_power, ast.Mod: np.remainder,
}  # fmt: skip
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip


@dataclass(frozen=True)
class Formula:
    """An expression whose columns have their exact names.

    Its means and medians are `constants`, taken of the first file's rows, so that it gives every row the
    same value whatever other rows come with it.
    """

    text: str
    constants: tuple[float, ...] = ()

    @staticmethod
    def of(
        text: str, columns: Mapping[str, Variable], settling: Bools | None = None, rows: Ints | None = None
    ) -> Formula:
        """Check an expression. `settling` marks the rows of which means and medians are taken."""
        names = {token.value: _column_of(token, list(columns)) for token in references(text)}
        walk = _Walk(text, {typed: columns[name] for typed, name in names.items()}, None, settling, rows=rows)
        walk.value(parse(text)[0])
        return Formula(text.strip(), tuple(walk.constants)).renamed(names)

    def resettled(self, columns: Mapping[str, Variable], settling: Bools, rows: Ints) -> Formula:
        """Take its means and medians again, of those rows."""
        walk = _Walk(self.text, columns, None, settling, is_checked=False, rows=rows)
        walk.value(parse(self.text)[0])
        return Formula(self.text, tuple(walk.constants))

    def with_summaries_of(self, other: Formula) -> Formula:
        """Give its means and medians the values that the same ones have in another formula."""
        known = dict(other.summaries)
        return Formula(self.text, tuple(known.get(text, value) for text, value in self.summaries))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(token.value for token in references(self.text)))

    @property
    def summaries(self) -> list[tuple[str, float]]:
        """Each mean and median as it is written, with its value."""
        return list(
            zip(
                map(partial(source, self.text), _summaries(parse(self.text)[0], self.text)),
                self.constants,
                strict=True,
            )
        )

    @property
    def summary_count(self) -> int:
        return len(list(_summaries(parse(self.text)[0], self.text)))

    def renamed(self, names: Mapping[str, str]) -> Formula:
        text = self.text
        for token in reversed(references(text)):
            text = text[: token.start] + quoted_name(names.get(token.value, token.value)) + text[token.end :]
        return Formula(text, self.constants)

    def evaluate(
        self, name: str, columns: Mapping[str, Variable], count: int, rows: Ints | None = None
    ) -> Variable:
        """Work it out for a table of so many rows, with those numbers.

        A row that it cannot serve gets a gap.
        """
        value = _Walk(self.text, columns, self.constants, rows=rows).value(parse(self.text)[0])
        if isinstance(value, Variable):
            assert value.codes is not None
            return Variable(name, None, np.broadcast_to(value.codes, count), value.words)
        return Variable(name, np.broadcast_to(value, count))


def _column_of(token: Token, names: Sequence[str]) -> str:
    if found := find_name(token.value, names):
        return found
    typed = token.value.casefold()
    near = [name for name in names if typed in name.casefold()] or difflib.get_close_matches(
        token.value, names, 3
    )
    advice = f" Did you mean {' or '.join(map(quoted_name, near[:3]))}?" if near else " Text goes in quotes."
    raise ExpressionError(f"There is no column “{token.value}”.{advice}", token.start, token.end)


def _summaries(node: ast.AST, text: str) -> Iterator[ast.expr]:
    """Yield the outermost means and medians, in the order in which they are worked out."""
    if isinstance(node, ast.Call) and source(text, node.func).lower() in SUMMARIES:
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _summaries(child, text)


Value = Floats | Variable  # numbers, with NaN in a gap; or text


class _Walk:
    """Works a tree out. Without `constants` it is new: its summaries are taken, and its text checked."""

    def __init__(
        self,
        text: str,
        columns: Mapping[str, Variable],
        constants: Sequence[float] | None,
        settling: Bools | None = None,
        is_checked: bool = True,
        rows: Ints | None = None,
    ) -> None:
        self._text, self._columns, self._settling = text, columns, settling
        self._rows = np.array([np.nan]) if rows is None else rows.astype(float)
        self._is_settling = constants is None
        self._is_new = self._is_settling and is_checked
        self.constants: list[float] = []
        self._given = iter(constants or ())

    def value(self, node: ast.expr) -> Value:
        with np.errstate(all="ignore"):
            value = self._value(node)
        return (
            value if isinstance(value, Variable) else np.where(np.abs(value) <= MAX_MAGNITUDE, value, np.nan)
        )

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Name():
                return self._leaf(node)
            case ast.Call(func=ast.Name(), args=[argument], keywords=[]) if (
                self._token(node.func).kind == "function"
            ):
                return self._call(node, argument)
            case ast.Call(func=ast.Name(), args=[]) if self._token(node.func).value.lower() == ROW:
                return self._rows
            case ast.Compare(ops=[ast.In() | ast.NotIn()]):
                return self._membership(node)
            case ast.Tuple() | ast.Call(args=[_, _, *_]):
                raise self._fault(node, "Write decimals with a point. A function takes one thing.")
            case ast.UnaryOp(op=ast.Not()):
                return 1 - self._truth(node.operand)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return self._numbers(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
            case ast.BinOp() if type(node.op) in ARITHMETIC:
                return self._arithmetic(node)
            case ast.BoolOp():
                return _joined([self._truth(each) for each in node.values], isinstance(node.op, ast.Or))
            case ast.Compare() if all(type(each) in COMPARISONS for each in node.ops):
                sides = [(each, self.value(each)) for each in (node.left, *node.comparators)]
                pairs = zip(node.ops, pairwise(sides), strict=True)
                return _joined([self._compared(sign, *pair) for sign, pair in pairs], either=False)
        raise self._fault(
            node, f"“{source(self._text, node)}” cannot be worked out. A sign or a value is missing."
        )

    def _membership(self, node: ast.Compare) -> Floats:
        left = node.left, self.value(node.left)
        matches = [self._compared(ast.Eq(), left, (each, self.value(each))) for each in members(node)]
        if not matches:
            raise self._fault(node, "The list is empty.")
        is_in = _joined(matches, either=True)
        return 1 - is_in if isinstance(node.ops[0], ast.NotIn) else is_in

    def _token(self, node: ast.expr) -> Token:
        token = parse(self._text)[1].get(node.col_offset)
        if token is None or token.end != node.end_col_offset:
            raise self._fault(node, "Put a space on each side of “and”, “or” and “not”.")
        return token

    def _leaf(self, node: ast.expr) -> Value:
        token = self._token(node)
        if token.kind == "number":
            return np.array([float(token.value)])
        if token.kind == "text":
            return one_word("", token.value)
        column = self._columns[token.value]
        return column if column.numbers is None else column.numbers

    def _call(self, node: ast.Call, argument: ast.expr) -> Floats:
        name = self._token(node.func).value.lower()
        if name in FUNCTIONS:
            return FUNCTIONS[name](self._numbers(argument))
        if name == ROW:
            raise self._fault(node, "Write row() with nothing in its brackets.")
        if name not in SUMMARIES:
            known = ", ".join([*FUNCTIONS, *SUMMARIES, ROW])
            raise self._fault(
                node.func, f"There is no function “{self._token(node.func).value}”. There are {known}."
            )
        if not self._is_settling:
            return np.array([next(self._given, np.nan)])
        count, values = len(self.constants), self._numbers(argument)
        values = (
            values[self._settling]
            if self._settling is not None and len(values) == len(self._settling)
            else values
        )
        if np.isnan(values).all():
            raise self._fault(node, f"There is no value to take the {name} of.")
        self.constants[count:] = [float(SUMMARIES[name](values[~np.isnan(values)]))]
        return np.array(self.constants[-1:])

    def _arithmetic(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        if isinstance(node.op, ast.Add) and (isinstance(left, Variable) or isinstance(right, Variable)):
            return _concatenated(_as_text(left), _as_text(right))
        left, right = self._as_numbers(node.left, left), self._as_numbers(node.right, right)
        return np.where(np.isnan(left + right), np.nan, ARITHMETIC[type(node.op)](left, right))

    def _compared(self, sign: ast.cmpop, *sides: tuple[ast.expr, Value]) -> Floats:
        compare, (left, right) = COMPARISONS[type(sign)], (value for _, value in sides)
        if not (isinstance(left, Variable) or isinstance(right, Variable)):
            return np.where(np.isnan(left + right), np.nan, compare(left, right))
        for (node, value), (other_node, other) in (sides, sides[::-1]) if self._is_new else ():
            if not isinstance(value, Variable):
                raise self._fault(
                    node, f"“{source(self._text, node)}” is a number, and is compared with text."
                )
            is_typed = isinstance(node, ast.Name) and self._token(node).kind == "text"
            is_absent = is_typed and isinstance(other, Variable) and value.words[0] not in other.words
            if is_absent and isinstance(other, Variable) and isinstance(sign, ast.Eq | ast.NotEq):
                held = ", ".join(f"“{word}”" for word in other.words[:6]) + only_if(
                    len(other.words) > 6, ", …"
                )
                name = source(self._text, other_node)
                raise self._fault(node, f"No row of {name} is “{value.words[0]}”. It holds {held}.")
        texts = _as_text(left), _as_text(right)
        ranks = {word: rank for rank, word in enumerate(sorted({*texts[0].words, *texts[1].words}))}
        first, second = (np.array([*map(ranks.get, each.words), np.nan], float)[each.codes] for each in texts)
        return np.where(np.isnan(first + second), np.nan, compare(first, second))

    def _numbers(self, node: ast.expr) -> Floats:
        return self._as_numbers(node, self.value(node))

    def _as_numbers(self, node: ast.expr, value: Value) -> Floats:
        if isinstance(value, Variable) and self._is_new:
            raise self._fault(node, f"“{source(self._text, node)}” is text, and a number is needed here.")
        return value.as_numbers() if isinstance(value, Variable) else value

    def _truth(self, node: ast.expr) -> Floats:
        return np.abs(np.sign(self._numbers(node)))

    def _fault(self, node: ast.expr, message: str) -> ExpressionError:
        return ExpressionError(message, node.col_offset, node.end_col_offset or 0)


def members(node: ast.Compare) -> list[ast.expr]:
    """Return what stands in the brackets after “in”."""
    listed = node.comparators[0]
    return listed.elts if isinstance(listed, ast.Tuple) else [listed]


def _joined(truths: Sequence[Floats], either: bool) -> Floats:
    """Join with “or” or “and”. One part that settles it outweighs a gap in another."""
    settled = reduce(np.logical_or, (each == either for each in truths))
    return np.where(settled, float(either), reduce(np.add, truths) * 0 + (not either))


def _as_text(value: Value) -> Variable:
    return value if isinstance(value, Variable) else Variable("", value).as_text()


def _concatenated(left: Variable, right: Variable) -> Variable:
    assert left.codes is not None and right.codes is not None
    width = max(len(right.words), 1)
    pairs = np.where(
        (left.codes == GAP) | (right.codes == GAP), GAP, left.codes.astype(np.int64) * width + right.codes
    )
    distinct, codes = np.unique(pairs, return_inverse=True)
    filled = distinct[distinct != GAP]
    _check_text_size(_lengths(left)[filled // width] + _lengths(right)[filled % width])
    texts = [
        left.words[pair // width] + right.words[pair % width] if pair != GAP else None
        for pair in distinct.tolist()
    ]
    places = {word: place for place, word in enumerate(sorted({each for each in texts if each is not None}))}
    lookup = np.array([GAP if each is None else places[each] for each in texts], int)
    return Variable("", None, lookup[codes], tuple(places))


def _lengths(text: Variable) -> Ints:
    return np.fromiter(map(len, text.words), int, len(text.words))


def _check_text_size(lengths: Ints) -> None:
    """Refuse joined texts before they are made: a few short expressions could otherwise fill the memory."""
    if lengths.max(initial=0) > LONGEST_MADE_TEXT:
        raise InputError(
            f"That text is too long: an expression makes at most {LONGEST_MADE_TEXT:,} characters in a cell."
        )
    check_made_text(int(lengths.sum()))


def check_made_text(characters: int) -> None:
    if characters > MOST_MADE_TEXT:
        raise InputError(
            f"That text is too long: expressions make at most {MOST_MADE_TEXT:,} characters in all."
        )
