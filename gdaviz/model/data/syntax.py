"""The grammar of expressions, for derived columns, conditions on rows and the goals of lessons."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from gdaviz.model.basics.errors import InputError

CONNECTIVES = ("and", "or", "not")
_DEEPEST = 120  # signs within signs
LONGEST_EXPRESSION = 1_600  # characters
_WORD = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""(?P<column>`(?:[^`]|``)+`)|(?P<text>"[^"]*"|'[^']*'|[“„][^“”]*[”“]|‘[^’]*’)"""
    rf"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<word>{_WORD})"
    r"|(?P<sign>\*\*|[<>=!]=|[-+*/<>()−%,])|(?P<space>\s+)|(?P<other>.)",
    re.DOTALL,
)
_BEFORE_IN = re.compile(r"[_)]\s*(not\s+)?$")
_INSTEAD = {
    "=": "Compare with ==.", "^": "Write ** for a power.", "&": "Write “and”.", "|": "Write “or”.",
    "!": "Write “not”, or != for “is not”.", "≠": "Write !=.", "≤": "Write <=.", "≥": "Write >=.",
    "×": "Write * for a product.",
    **dict.fromkeys("`\"'“‘", "It is never closed."),
}  # fmt: skip


class ExpressionError(InputError):
    """A fault, with the stretch of the text at which it lies."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.start, self.end = start, max(end, start + 1)


class Token(NamedTuple):
    kind: str  # column, text, number or function
    value: str
    start: int
    end: int


def quoted_name(name: str) -> str:
    """Write a column's name as an expression must have it."""
    is_plain = re.fullmatch(_WORD, name) and name.lower() not in CONNECTIVES
    return name if is_plain else "`" + name.replace("`", "``") + "`"


def quoted_text(text: str) -> str:
    """Write a text as an expression must have it, in a kind of quotes that it does not hold itself."""
    quote = next((each for each in "\"'" if each not in text), None)
    return f"{quote}{text}{quote}" if quote else f"“{text}”"


def references(text: str) -> list[Token]:
    return [token for token in parse(text)[1].values() if token.kind == "column"]


@lru_cache(maxsize=256)
def parse(text: str) -> tuple[ast.expr, dict[int, Token]]:
    """Return the tree, and its leaves by where they start. Python's parser sees only signs and blanks."""
    if len(text) > LONGEST_EXPRESSION or not text.strip():
        raise ExpressionError("That is too long." if text.strip() else "Type an expression.", 0, len(text))
    masked, leaves = "", {}
    for match in _TOKEN.finditer(text):
        kind, value = match.lastgroup or "", match[0]
        if kind == "other":
            advice = _INSTEAD.get(value, "A name with such a sign in it goes in `backticks`.")
            raise ExpressionError(f"“{value}” cannot stand here. {advice}", *match.span())
        # A column may be called “in”, so that is a sign only between a value and a list.
        is_in = (
            value.lower() == "in"
            and _BEFORE_IN.search(masked)
            and text[match.end() :].lstrip().startswith("(")
        )
        if kind in ("sign", "space") or value.lower() in CONNECTIVES or is_in:
            masked += " " * len(value) if kind == "space" else value.lower().replace("−", "-")
            continue
        if kind in ("column", "text"):
            value = value[1:-1].replace("``", "`")
        if masked.endswith("_"):
            raise ExpressionError(f"A sign such as * is missing before “{match[0]}”.", *match.span())
        kind = (
            ("function" if text[match.end() :].lstrip().startswith("(") else "column")
            if kind == "word"
            else kind
        )
        leaves[match.start()] = Token(kind, value, *match.span())
        masked += "_" * len(match[0])
    try:
        tree = ast.parse(masked.lstrip(), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise _syntax_error(text, masked, leaves, error) from None
    level: list[ast.AST] = [tree]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ExpressionError("That is too involved. Derive it in steps.", 0, len(text))
    for node in ast.walk(tree) if (indent := len(masked) - len(masked.lstrip())) else ():
        if isinstance(node, ast.expr):
            node.col_offset, node.end_col_offset = (
                node.col_offset + indent,
                (node.end_col_offset or 0) + indent,
            )
    return tree, leaves


def _syntax_error(text: str, masked: str, leaves: dict[int, Token], error: Exception) -> ExpressionError:
    if percent := re.search(r"%\s*($|[)<>=!,]|and|or)", masked):
        return ExpressionError("% gives a remainder, as in year % 2. Write 0.05 for 5%.", percent.start(), 0)
    for first, second in pairwise(leaves.values()):
        if text[first.end : second.start].isspace():
            advice = "A name with spaces goes in `backticks`, and text in quotes."
            return ExpressionError(
                f"A sign is missing before “{second.value}”. {advice}", first.start, second.end
            )
    if masked.count("(") != masked.count(")"):
        at = masked.rfind("(" if masked.count("(") > masked.count(")") else ")")
        return ExpressionError("A bracket has no partner.", at, at)
    at = (getattr(error, "offset", 0) or 0) - 1 + len(masked) - len(masked.lstrip())
    if 0 < at < len(text.rstrip()):
        return ExpressionError(f"Something is missing before “{text[at:].split()[0]}”.", at, at)
    return ExpressionError("The expression is not complete.", len(text.rstrip()) - 1, 0)


def source(text: str, node: ast.expr) -> str:
    """Return the stretch of an expression that a node of its tree stands for."""
    return text[node.col_offset : node.end_col_offset]
