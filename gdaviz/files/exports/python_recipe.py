"""The part of the Python script that turns a user's table into features, derived columns included."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gdaviz.model.data.expressions import ARITHMETIC, COMPARISONS, FUNCTIONS, Formula, members
from gdaviz.model.data.schema import Schema, needs_of
from gdaviz.model.data.syntax import parse
from gdaviz.model.document import Document

_READING = """

def _key(name):
    return re.sub(r"[\\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold()) or name


def _find(spellings, names):
    # Letter case and punctuation count only where they tell two names apart.
    for spelling in spellings:
        alike = [spelling] if spelling in names else [name for name in names if _key(name) == _key(spelling)]
        if len(alike) == 1:
            return alike[0]


def _filled(name, values):
    values = np.atleast_1d(values)
    cells = values.astype(str) if values.dtype.kind in "OUS" else np.where(values != values, "nan", "0")
    for row in np.flatnonzero(np.isin(cells, ["nan", "<NA>", "", "?"]))[:1]:
        raise ValueError(f"X has a gap in {name!r}, in row {row} (from 0). Leave such rows out.")
    return values


def _table(X):
    names = list(X) if isinstance(X, dict) else list(getattr(X, "columns", ()))
    if any(isinstance(name, str) for name in names):
        found = {name: _find([name, HEADINGS.get(name, name)], names) for name in COLUMNS}
        missing = [name for name in COLUMNS if found[name] is None]
        if not missing:
            with np.errstate(all="ignore"):
                X = _features({name: _filled(name, X[own]) for name, own in found.items()})
        elif set(FEATURES) <= set(names):
            X = np.column_stack([X[name] for name in FEATURES])
        else:
            raise ValueError(f"X has no column {', '.join(map(repr, missing))}")
    X = np.asarray(X, dtype=float)
    if X.ndim < 2:
        X = X.reshape((-1, 1) if len(FEATURES) == 1 else (1, -1))
    if X.ndim != 2 or X.shape[1] != len(FEATURES):
        raise ValueError(f"X must have {len(FEATURES)} columns: {FEATURES}")
    for row, place in np.argwhere(~np.isfinite(X))[:1]:
        raise ValueError(f"X must give finite numbers, with no gaps: see {FEATURES[place]!r} in row {row}")
"""
_PLAIN = """

def _features(c):
    return np.column_stack([c[name] for name in FEATURES])
"""
# Each is written only if the script calls it.
_HELPERS = {
    "_levels(": """

def _levels(words, levels):
    # A 0/1 feature for each level but the first.
    places = {word: _find([word], levels) for word in set(words.tolist())}
    for word in sorted(word for word, level in places.items() if level is None):
        raise ValueError(f"{word!r} is none of {levels}")
    return np.array([places[word] for word in words.tolist()])[:, None] == np.array(levels[1:])
""",
    "_words(": """

def _words(values, known=()):
    def word(value):
        text = str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).strip()
        return _find([text], known) or text

    values = np.atleast_1d(values).tolist()
    words = {value: word(value) for value in set(values)}
    return np.array([words[value] for value in values])
""",
    "_compare(": """

def _compare(sign, left, right):
    return np.where(np.isnan(left + right), np.nan, getattr(operator, sign)(left, right))
""",
    "_join(": """

def _join(either, *parts):
    # With "or" or with "and". One part that settles it outweighs a gap in another.
    truths = np.abs(np.sign(np.broadcast_arrays(*parts)))
    return np.where((truths == either).any(axis=0), float(either), truths.sum(axis=0) * 0 + (not either))
""",
}


class _Code(NamedTuple):
    text: str
    is_words: bool = False

    @property
    def as_words(self) -> str:
        return self.text if self.is_words else f"_words({self.text})"


def constants(schema: Schema) -> Iterator[str]:
    headings = {each.name: each.heading for each in schema.inputs if each.heading}
    yield f"FEATURES = {list(schema.features)!r}\n"
    yield f"COLUMNS = {[each.name for each in schema.inputs]!r}\n"
    yield f"HEADINGS = {headings!r}  # of renamed columns, in the file\n"


def functions(document: Document) -> str:
    """Write `_table(X)`, all but its last line, and what it calls. It leaves the (n, D) features in X."""
    is_plain = not document.schema.derives_features and not document.schema.categories
    code = _PLAIN if is_plain else "\n\n" + "".join(f"{line}\n" for line in _features(document))
    return "".join(helper for call, helper in _HELPERS.items() if call in code) + code + _READING


def _features(document: Document) -> Iterator[str]:
    schema, texts = document.schema, set[str]()
    yield "def _features(c):"
    for column in schema.inputs:
        variable = document.table.by_name[column.name] if document.table else None
        if variable.numbers is None if variable else column.levels:
            texts.add(column.name)
            yield f"    c[{column.name!r}] = _words(c[{column.name!r}], {column.levels!r})"
        else:
            yield f"    c[{column.name!r}] = c[{column.name!r}].astype(float)"
    needed = needs_of([column.name for column in schema.columns], schema.derived)
    for name, formula in schema.derived:
        if name in needed:
            code = _Translation(formula, texts).of(parse(formula.text)[0])
            if code.is_words:
                texts.add(name)
            yield f"    c[{name!r}] = {code.text}"
    yield f"    rows = len(c[{schema.inputs[0].name!r}])" if schema.inputs else "    rows = 1"
    yield "    return np.column_stack(["
    for column in schema.columns:
        own = _Code(f"c[{column.name!r}]", column.name in texts)
        if schema.is_derived(column.name):  # it may be a constant
            own = own._replace(text=f"np.broadcast_to({own.text}, rows)")
        yield (
            f"        _levels({own.as_words}, {column.levels!r}),"
            if column.levels
            else f"        {own.text},"
        )
    yield "    ])"


class _Translation:
    """Writes an expression in numpy, over the dict `c` of columns. A user's text goes only into literals."""

    def __init__(self, formula: Formula, texts: set[str]) -> None:
        self._leaves, self._texts = parse(formula.text)[1], texts
        self._constants = iter(formula.constants)

    def of(self, node: ast.expr) -> _Code:
        match node:
            case ast.Call(args=[]):
                return _Code("np.arange(1.0, 1 + len(next(iter(c.values()))))")
            case ast.Compare(ops=[ast.In() | ast.NotIn()]):
                left = self.of(node.left)
                parts = ", ".join(_compared(ast.Eq(), left, self.of(each)) for each in members(node))
                return _Code(f"({'1 - ' if isinstance(node.ops[0], ast.NotIn) else ''}_join(True, {parts}))")
            case ast.Call(args=[argument]):
                function = FUNCTIONS.get(self._leaves[node.func.col_offset].value.lower())
                if function is None:  # a summary of the training rows
                    return _Code(f"np.float64({next(self._constants)!r})")
                return _Code(f"np.{function.__name__}({self.of(argument).text})")
            case ast.UnaryOp(op=ast.Not()):
                return _Code(f'_compare("eq", {self.of(node.operand).text}, 0)')
            case ast.UnaryOp():
                return _Code(f"({'-' if isinstance(node.op, ast.USub) else '+'}{self.of(node.operand).text})")
            case ast.BinOp():
                left, right = self.of(node.left), self.of(node.right)
                if left.is_words or right.is_words:
                    return _Code(f"np.char.add({left.as_words}, {right.as_words})", True)
                return _Code(f"np.{ARITHMETIC[type(node.op)].__name__}({left.text}, {right.text})")
            case ast.BoolOp():
                parts = ", ".join(self.of(each).text for each in node.values)
                return _Code(f"_join({isinstance(node.op, ast.Or)}, {parts})")
            case ast.Compare():
                sides = pairwise(self.of(each) for each in (node.left, *node.comparators))
                each = [_compared(sign, *pair) for sign, pair in zip(node.ops, sides, strict=True)]
                return _Code(each[0] if len(each) == 1 else f"_join(False, {', '.join(each)})")
        return self._leaf(node)

    def _leaf(self, node: ast.expr) -> _Code:
        kind, value, *_ = self._leaves[node.col_offset]
        if kind == "number":
            return _Code(repr(float(value)).replace("inf", "np.nan"))
        if kind == "text":
            return _Code(f"np.array([{value!r}])", True)
        return _Code(f"c[{value!r}]", value in self._texts)


def _compared(sign: ast.cmpop, left: _Code, right: _Code) -> str:
    name = COMPARISONS[type(sign)].__name__
    if left.is_words or right.is_words:
        return f"(1.0 * operator.{name}({left.as_words}, {right.as_words}))"
    return f"_compare({name!r}, {left.text}, {right.text})"
