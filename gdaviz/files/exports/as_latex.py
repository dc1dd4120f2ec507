"""A LaTeX document with the matrices and each boundary's equation, to compile or to copy from."""

import math
import unicodedata
from collections.abc import Iterator

import numpy as np

from gdaviz.files.exports.summary import Summary
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.matrices import dense
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.protocol import Boundary, is_linear

DIGITS = 6
MOST_FEATURES = 40
_MOST_EXPANDED = 4  # features of a quadratic that is also written term by term

_PREAMBLE = rf"""\documentclass{{article}}
\usepackage{{amsmath,graphicx}}
\setcounter{{MaxMatrixCols}}{{{max(MOST_FEATURES, MAX_CLASSES)}}}
% Displays a formula, shrunk if it is wider than the page.
\newcommand{{\fitted}}[1]{{\[\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{$#1$}}\]}}
\begin{{document}}
\raggedright"""


def render(summary: Summary) -> Iterator[bytes]:
    summary.check_has_parameters()
    if summary.document.dimension > MOST_FEATURES:
        raise InputError(
            f"A page holds matrices of up to {MOST_FEATURES} features, and these data have "
            f"{summary.document.dimension:,}. Export JSON or CSV, or use fewer features.",
            "Use -o model.json, or --features.",
        )
    fitted = _classes if summary.gaussians else _parameters
    parts = (
        _introduction(summary),
        fitted(summary),
        _decisions(summary),
        _boundaries(summary),
        _fisher(summary),
    )
    for line in (_PREAMBLE, *(line for part in parts for line in part), r"\end{document}"):
        yield f"{line}\n".encode()


def _introduction(summary: Summary) -> Iterator[str]:
    estimate = summary.estimate
    yield rf"\section*{{{latex_text(summary.document.settings.title)}}}"
    divisor = only_if(summary.gaussians, f", with the {summary.document.settings.divisor} divisor")
    yield f"Fitted to $n = {estimate.count}$ rows{divisor}."
    yield f"Numbers are rounded to {DIGITS} digits. The features are"
    named = (f"$x_{{{i}}}$: {latex_text(name)}" for i, name in enumerate(summary.document.features, 1))
    yield ";\n".join(named) + "."
    for note in summary.notes:
        yield rf"\par {latex_text(note)}"


def _classes(summary: Summary) -> Iterator[str]:
    estimate, rule = summary.estimate, summary.classifier
    shared = all(
        np.array_equal(dense(each.covariance), dense(summary.gaussians[0].covariance))
        for each in summary.gaussians
    )
    for k, (name, moments, prior, gaussian, regularised) in enumerate(
        zip(
            summary.names, estimate.moments, rule.priors, summary.gaussians, estimate.regularised, strict=True
        ),
        1,
    ):
        yield rf"\subsection*{{Class {k}: {latex_text(name)}{only_if(regularised, ' (regularised)')}}}"
        yield _display(
            rf"n_{{{k}}} = {moments.count}",
            rf"\pi_{{{k}}} = {_number(prior)}",
            rf"\mu_{{{k}}} = {_matrix(gaussian.mean[:, None])}",
        )
        if not shared:
            yield _display(rf"\Sigma_{{{k}}} = {_matrix(dense(gaussian.covariance))}")
    if shared:
        yield r"\subsection*{Covariance}"
        yield _display(rf"\Sigma = {_matrix(dense(summary.gaussians[0].covariance))}")


def _parameters(summary: Summary) -> Iterator[str]:
    symbols = {name: f"$x_{{{i}}}$" for i, name in enumerate(summary.document.features, 1)}
    for table in summary.parameters.tables:
        yield rf"\subsection*{{{latex_text(table.title)}}}"
        yield rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}"
        yield " & ".join(["", *map(latex_text, table.columns)]) + r" \\ \hline"
        for row, *values in zip(table.rows, *(each.tolist() for each in table.columns.values()), strict=True):
            cells = ("--" if math.isnan(x) else f"${_number(x)}$" for x in values)
            yield " & ".join([symbols.get(row) or latex_text(row), *cells]) + r" \\"
        yield r"\end{tabular}"
    for name, value in summary.parameters.numbers.items():
        yield rf"\par\medskip The {latex_text(name)} is ${_number(value)}$."


def _decisions(summary: Summary) -> Iterator[str]:
    rule = summary.rule
    if not rule.is_plain:
        yield r"\subsection*{Decisions}"
    if rule.costs is not None and not summary.fit.settings.costs:
        yield f"The first class needs odds of ${_number(rule.threshold or 1)}$."
    elif rule.costs is not None:
        yield r"The class $j$ with the least $\sum_i P(i \mid x)\, C_{ij}$ is chosen, where"
        yield _display(f"C = {_matrix(rule.costs)}")
    if rule.rejects:
        yield latex_text(f"A point is rejected where {rule.rejection}.")


def _boundaries(summary: Summary) -> Iterator[str]:
    threshold, linear = summary.rule.threshold or 1, is_linear(summary.classifier)
    by_costs = summary.rule.costs is not None and summary.rule.threshold is None
    verb, the = ("the likelier", "Without the costs, the") if by_costs else ("preferred", "The")
    level = "0" if threshold == 1 else rf"\ln {_number(threshold)}"
    form = r"w^\top x + w_0" if linear else r"x^\top W x + w^\top x + w_0"
    for a, b, boundary in summary.boundaries():
        first, second = latex_text(a), latex_text(b)
        yield rf"\subsection*{{Boundary between {first} and {second}}}"
        if not math.isfinite(boundary.w0):
            yield "There is none: a class with a prior of 0 is never chosen."
            continue
        yield rf"{first} is {verb} where $f(x) = {form} \ge {level}$, with"
        if not linear:
            yield _display(f"W = {_matrix(dense(boundary.W))}")
        yield _display(f"w = {_matrix(boundary.w[:, None])}", f"w_0 = {_number(boundary.w0)}")
        if linear or len(boundary.w) <= _MOST_EXPANDED:
            yield f"{the} boundary is ${_polynomial(boundary)} = {level}$."


def _fisher(summary: Summary) -> Iterator[str]:
    if fisher := summary.estimate.fisher:
        yield r"\subsection*{Fisher's axes}"
        yield rf"Each has unit variance within the classes. On the first, $\Phi = {_number(fisher.phi)}$."
        yield _display(f"A = {_matrix(fisher.axes)}", rf"\lambda = {_matrix(fisher.eigenvalues[:, None])}")


def _polynomial(boundary: Boundary) -> str:
    x = [f"x_{{{i + 1}}}" for i in range(len(boundary.w))]
    W = dense(boundary.W)
    terms = [
        *((W[i, i], f"{x[i]}^2") for i in range(len(x))),
        *((2 * W[i, j], f"{x[i]} {x[j]}") for j in range(len(x)) for i in range(j)),
        *zip(boundary.w, x, strict=True),
        (boundary.w0, ""),
    ]
    written = (
        f"{'-' if factor < 0 else '+'} {_number(abs(factor))}" + (rf"\,{name}" if name else "")
        for factor, name in terms
        if factor
    )
    return "\n".join(written).removeprefix("+ ") or "0"


def _display(*formulas: str) -> str:
    return r"\fitted{" + ", \\quad\n".join(formulas) + "}"


def _matrix(values: Floats) -> str:
    rows = " \\\\\n".join("  " + " & ".join(map(_number, row)) for row in values.tolist())
    return f"\\begin{{pmatrix}}\n{rows}\n\\end{{pmatrix}}"


def _number(value: float) -> str:
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    mantissa, _, exponent = f"{value:z.{DIGITS}g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"


def _greek_name(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1]
    return name.title() if letter.isupper() else name.lower()


_SPELLINGS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{letter: f"$\\{_greek_name(letter)}$" for letter in _GREEK},
    **{"λ": r"$\lambda$", "Λ": r"$\Lambda$"},  # Unicode spells it "lamda"
    **{digit: f"$_{value}$" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{digit: f"$^{value}$" for value, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\`{}"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", '"': r"\texttt{\char34}", "-": "-{}", "µ": r"$\mu$"},
    **{"“": "``", "”": "''", "‘": "`", "’": "'", "–": "--{}", "—": "---{}", "…": r"\dots{}"},
    **{"−": "$-$", "×": r"$\times$", "±": r"$\pm$", "≤": r"$\le$", "≥": r"$\ge$", "°": r"$^\circ$"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def latex_text(text: str) -> str:
    """Spell any text in ASCII that pdfLaTeX takes for text. A character that it lacks becomes [U+732B]."""
    return "".join(map(_spelled, unicodedata.normalize("NFC", " ".join(text.split()))))


def _spelled(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    if " " <= character <= "~":
        return character
    parts = unicodedata.normalize("NFD", character)
    letter, mark = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{letter}}}"
    return f"[U+{ord(character):04X}]"
