import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.syntax import ExpressionError
from gdaviz.model.data.variables import Variable

NAN = np.nan
X, Y = np.array([1.0, 2, 0, NAN]), np.array([4.0, -1, 3, 2])
COLUMNS = {
    each.name: each
    for each in (
        Variable("x", X),
        Variable("Petal.Width", Y),
        Variable("größe (mm)", 2 * Y),
        Variable("class", None, np.array([0, 1, -1, 0]), ("a b", "c")),
    )
}


def value(text):
    return Formula.of(text, COLUMNS).evaluate("", COLUMNS, 4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  -x**2 + Petal.Width / 2", -(X**2) + Y / 2),
        ("`größe (mm)` − petal_width", Y),
        ("log(x)", [0, np.log(2), NAN, NAN]),
        ("1 / x", [1, 0.5, NAN, NAN]),
        ("x ** 0", [1, 1, 1, NAN]),
        ("sqrt(`Petal.Width`)", [2, NAN, 3**0.5, 2**0.5]),
        ("exp(1000 * x)", [NAN, NAN, 1, NAN]),
        ("x > MEDIAN(x)", [0, 1, 0, NAN]),
        ("x - mean(x - median(x)) - mean(Petal.Width)", X - 2),
        ("0 < x <= 1", [1, 0, 0, NAN]),
        ("x > 1 OR Petal.Width == 2", [0, 1, 0, 1]),
        ("x > 0 and Petal.Width > 3", [1, 0, 0, 0]),
        ("not x", [0, 0, 1, NAN]),
        ('class != "a b"', [0, 1, NAN, 0]),
        ("class == “c”", [0, 1, NAN, 0]),
        ("007 + .5e1", [12] * 4),
    ],
)
def test_an_expression_gives_numpy_s_answer_and_a_gap_where_there_is_none(text, expected):
    assert value(text).numbers == pytest.approx(np.array(expected, float), nan_ok=True)


def test_plus_joins_text():
    assert value("class + '/' + x").cells(np.arange(4)) == ["a b/1", "c/2", "", ""]


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("x + petal", "petal", "Did you mean Petal.Width"),
        ("`größe (mm)` + open(1)", "open", "no function"),
        ("x = 1", "=", "=="),
        ("x ^ 2", "^", r"\*\*"),
        ("2x", "x", "missing"),
        ("größe mm > 1", "größe mm", "backticks"),
        ("log(x", "(", "bracket"),
        ("x >", ">", "not complete"),
        ("x * / 2", "/", "missing"),
        ("class * 2", "class", "is text"),
        ('class == "C"', '"C"', "It holds “a b”, “c”"),
        ('x == "1"', "x", "is a number"),
        ('class == "c', '"', "never closed"),
        ("x[0]", "[", "cannot stand"),
        ("__import__('os')", "__import__", "no function"),
        ("x // 2", "x // 2", "cannot be worked out"),
    ],
)
def test_a_fault_is_named_at_its_place(text, place, words):
    with pytest.raises(ExpressionError, match=words) as fault:
        value(text)
    assert text[fault.value.start : fault.value.end] == place


def test_a_median_is_that_of_the_table_that_it_was_written_for():
    formula = Formula.of("x > median(x)", COLUMNS)
    assert formula.evaluate("", {"x": Variable("x", np.array([5.0, 6, 7]))}, 3).numbers.tolist() == [1, 1, 1]
    assert formula.renamed({"x": "new `x`"}).columns == ("new `x`",)


PIECES = [
    "x",
    "class",
    "`größe (mm)`",
    "1",
    "1e999",
    '"c"',
    "log",
    "mean",
    "not",
    "and",
    "is",
    "in",
    "lambda",
    " ",
    " ",
    *"()+-*/<>=.,",
    "**",
    "==",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=1500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=1), max_size=9).map("".join))
def test_any_text_gives_a_column_or_a_placed_fault(text):
    try:
        assert len(value(text).is_known) == 4
    except ExpressionError as fault:
        assert 0 <= fault.start <= max(len(text) - 1, 0)


@pytest.mark.parametrize("text", ["-" * 1500 + "x", "(" * 700 + "x" + ")" * 700, "+".join("x" * 790)])
def test_a_very_deep_expression_is_refused(text):
    with pytest.raises(ExpressionError):
        value(text)
