"""Each line of the course's derivations, worked out from its very LaTeX, equals the line before."""

import re

import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power
from scipy.stats import multivariate_normal

from gdaviz.figure.live_numbers import MATHS
from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.model.course.derivation import lines_of, pieces

DERIVATIONS = {
    name: step.derivation for name in lesson_names() for step in shipped_lesson(name).steps if step.derivation
}
TOKEN = re.compile(r"\\Phi\([vw]\)|\\?[A-Za-z]+_\w|\\[a-zA-Z]+|\d+|\S")


class Latex:
    """Evaluates the little LaTeX that the derivations use. Every value is a matrix."""

    def __init__(self, text, symbols):
        text = re.sub(r"\\(left|right|,)", "", text)
        spaced = re.sub(r"(?<![\\A-Za-z])([A-Za-z])(?=[A-Za-z])", r"\1 ", text)
        self.tokens, self.symbols = [*TOKEN.findall(spaced), ""], symbols
        self.value = self.sum()
        assert self.tokens == [""], text

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens[0] in wanted else None

    def sum(self):
        total = (-1 if self.take("-") else 1) * self.product()
        while sign := self.take("+", "-"):
            total = total + (1 if sign == "+" else -1) * self.product()
        return total

    def product(self):
        value = self.power()
        while self.tokens[0] not in ("", "+", "-", ")", "}") and (
            self.tokens[0] != "|" or "|" in self.tokens[1:]
        ):
            other = 1 / self.power() if self.take("/") else self.power()
            value = value * other if 1 in (value.size, other.size) else value @ other
        return value

    def power(self):
        value = self.atom()
        if not self.take("^"):
            return value
        return value.T if self.take(r"\top") else fractional_matrix_power(value, self.atom().item())

    def atom(self):
        token = self.tokens.pop(0)
        if token in "({|":
            value = self.atom() if token == "|" else self.sum()
            assert self.take(")", "}", "|")
            return np.atleast_2d(np.linalg.det(value)) if token == "|" else value
        if token == r"\frac":
            return self.atom() / self.atom()
        if token in (r"\ln", r"\exp"):
            return getattr(np, {r"\ln": "log", r"\exp": "exp"}[token])(self.power())
        return np.atleast_2d(float(token) if token.isdigit() else self.symbols[token])


def symbols_of(lesson, rng):
    """Define each symbol by what it means, and never by the formula that is derived for it."""
    x, v, first, second = rng.normal(size=(4, 2, 1))
    spreads = [each @ each.T + np.eye(2) for each in rng.normal(size=(2, 2, 2))]
    spreads = spreads[:1] * 2 if lesson == "lda" else spreads
    priors = 0.3, 0.7
    classes = [
        multivariate_normal(mean.ravel(), own) for mean, own in zip((first, second), spreads, strict=True)
    ]

    def f(*at):
        return np.log(priors[0] * classes[0].pdf(at) / (priors[1] * classes[1].pdf(at)))

    def phi(u):
        return (u.T @ (first - second)) ** 2 / (u.T @ spreads[0] @ u + u.T @ spreads[1] @ u)

    grid = rng.normal(size=(12, 2))
    terms = np.column_stack([grid**2, grid.prod(axis=1), grid, np.ones(12)])
    xx, yy, xy, *w, w0 = np.linalg.lstsq(terms, [f(*at) for at in grid])[0]
    variances, directions = np.linalg.eigh(spreads[0])
    known = {"x": x, "v": v, "f": f(*x.ravel()), "W": [[xx, xy / 2], [xy / 2, yy]], "w": np.c_[w], "w_0": w0}
    known |= {r"\mu": first, r"\Sigma": spreads[0], "Q": directions, r"\Lambda": np.diag(variances)}
    known["z"] = directions.T @ (x - first) / np.sqrt(variances)[:, None]
    weighted = [prior * own.pdf(x.ravel()) for prior, own in zip(priors, classes, strict=True)]
    for at, (name, own) in enumerate(zip("AB", classes, strict=True)):
        known |= {rf"\mu_{name}": np.c_[own.mean], rf"\Sigma_{name}": spreads[at], rf"\pi_{name}": priors[at]}
        known |= {f"p_{name}": own.pdf(x.ravel()), f"P_{name}": weighted[at] / sum(weighted)}
        known[f"d_{name}"] = np.sqrt(2 * (own.logpdf(own.mean) - own.logpdf(x.ravel())))
        known[f"g_{name}"] = np.log(2 * np.pi * weighted[at])
    peaks = [np.log(prior) + own.logpdf(own.mean) for prior, own in zip(priors, classes, strict=True)]
    known |= {"d": known["d_A"], "c": 2 * np.pi if lesson == "bayes" else peaks[0] - peaks[1]}
    if lesson == "logistic":
        known["f"] = -known["f"]
    if lesson == "fisher":
        total, best = sum(spreads), np.linalg.solve(sum(spreads), second - first)
        assert all(phi(other) <= phi(best) for other in rng.normal(size=(200, 2, 1)))
        known |= {
            "S": total,
            r"\delta": second - first,
            "u": fractional_matrix_power(total, 0.5) @ v,
            "w": best,
        }
        known |= {r"\Phi(v)": phi(v), r"\Phi(w)": phi(best)}
    return known


def equations(line, strikes=False):
    """Join a line's neighbouring formulas. Words part them."""
    text = "".join(piece.text for piece in pieces(line) if not (strikes and piece.cancels))
    joined = "".join(
        run.strip("$") + " " if at % 2 else ";" * bool(run.strip())
        for at, run in enumerate(MATHS.split(text))
    )
    return [each for each in joined.split(";") if "=" in each]


def test_six_things_are_derived():
    assert set(DERIVATIONS) == {"distance", "bayes", "qda", "lda", "logistic", "fisher"}


@pytest.mark.parametrize("strikes", [False, True])
@pytest.mark.parametrize("lesson", DERIVATIONS)
def test_each_line_equals_the_one_before_also_without_what_is_struck_out(lesson, strikes):
    for seed in range(5):
        symbols, before, checked = symbols_of(lesson, np.random.default_rng(seed)), None, 0
        for equation in (each for line in lines_of(DERIVATIONS[lesson]) for each in equations(line, strikes)):
            first, *rest = equation.split("=")
            before = Latex(first, symbols).value if first.strip() else before
            for side in rest:
                assert np.allclose(Latex(side, symbols).value, before), equation
                checked += 1
        assert checked >= 4
