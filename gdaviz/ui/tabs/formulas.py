"""The formulas, in LaTeX with a few short forms. A line may wrap between its pieces."""

from __future__ import annotations

import re
from functools import cache
from typing import Literal

Form = Literal["quadratic", "linear", "fisher"]
Line = tuple[str, ...]

# Each command as LaTeX, and as plain text.
_COMMANDS = {
    "x": (r"\mathbf{x}", "x"),
    "w": (r"\mathbf{w}", "w"),
    "m": (r"\boldsymbol{\mu}", "μ"),
    "o": (r"\boldsymbol{\omega}", "ω"),
    "S": (r"\mathrm{Σ}", "Σ"),
    "Lambda": (r"\mathrm{Λ}", "Λ"),
    "Phi": (r"\mathrm{Φ}", "Φ"),
    "T": (r"^{\mathsf{T}}", "ᵀ"),
    "half": (r"\tfrac{1}{2}", "½"),
    "minus": (r"\text{−}", "−"),  # a sign, which takes no space around it
    "plus": (r"\text{+}", "+"),
    "equals": (r"\text{=}", "="),
    "pi": (r"\pi", "π"),
    "ln": (r"\ln", "ln"),
    "exp": (r"\exp", "exp"),
    "geq": (r"\geq", "≥"),
    "mid": (r"\mid", "|"),
    "sqrt": (r"\sqrt", "√"),
    "propto": (r"\propto", "∝"),
    "sum": (r"\sum", "Σ"),
    "frac": (r"\frac", ""),
}
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_PLAIN = {r"\,": " ", "^{-1}": "⁻¹", "^2": "²", "_0": "₀", "}{": ") / (", "{": "(", "}": ")"}

DENSITY: tuple[Line, ...] = (
    (r"p(\x \mid k) = \frac{\exp(\minus\half d_k^2)}{\sqrt{|2\pi \S_k|}}",),
    (r"d_k^2 = (\x - \m_k)\T \S_k^{-1} (\x - \m_k)",),
)
# In these, # is the class's letter.
OWN_DENSITY = r"p(\x \mid #) =", r"\exp(\minus\half d_#^2)"
OWN_SCORE, OWN_FISHER_SCORE = r"g_#(\x) = \minus\half d_#^2", r"g_#(\x) = \minus\half s_#^2"

_FULL_SCORE = ((r"g_k(\x) = \minus\half d_k^2 - \half \ln |\S_k| + \ln \pi_k",),)
SCORE: dict[Form, tuple[Line, ...]] = {
    "quadratic": _FULL_SCORE,
    "linear": _FULL_SCORE,
    "fisher": ((r"g_k(\x) = \minus\half s_k^2", r"\plus\,\ln \pi_k"), (r"s_k = |A\T (\x - \m_k)|",)),
}

BOUNDARY: tuple[Line, ...] = ((r"f(\x) = g_a - g_b", r"\equals\,\x\T W \x + \w\T \x + w_0"),)
_LINEAR_CONSTANT = r"w_0 = \minus\half \w\T (\m_a + \m_b)", r"\plus\,\ln \frac{\pi_a}{\pi_b}"
COEFFICIENTS: dict[Form, tuple[Line, ...]] = {
    "quadratic": (
        (r"W = \half (\S_b^{-1} - \S_a^{-1})",),
        (r"\w = \S_a^{-1} \m_a - \S_b^{-1} \m_b",),
        (
            r"w_0 = \half \m_b\T \S_b^{-1} \m_b",
            r"\minus\,\half \m_a\T \S_a^{-1} \m_a",
            r"\minus\,\half \ln \frac{|\S_a|}{|\S_b|}",
            r"\plus\,\ln \frac{\pi_a}{\pi_b}",
        ),
    ),
    "linear": (("W = 0",), (r"\w = \S^{-1} (\m_a - \m_b)",), _LINEAR_CONSTANT),
    "fisher": (("W = 0",), (r"\w = A A\T (\m_a - \m_b)",), _LINEAR_CONSTANT),
}

FLAT_BOUNDARY: tuple[Line, ...] = ((r"f(\x) = g_a - g_b", r"\equals\,\w\T \x + w_0"),)
RISK: tuple[Line, ...] = ((r"R(j \mid \x) = \sum_i P(i \mid \x)\, C_{ij}",),)

SHAPE: tuple[Line, ...] = ((r"\S = Q \Lambda Q\T",),)

PHI_OF_TWO: Line = (r"\Phi(\o) =", r"\frac{(\o\T \m_a - \o\T \m_b)^2}{\o\T \S_a \o + \o\T \S_b \o}")
PHI_OF_MANY: Line = (r"\Phi(\o) =", r"\frac{\o\T B \o}{\o\T S \o}")
# By the definition of the spread, and by whether the axis points towards a.
BEST_DIRECTION: dict[tuple[str, bool], Line] = {
    ("pooled", True): (r"\o \propto \S^{-1} (\m_a - \m_b)", r"\equals\,\w_{LDA}"),
    ("pooled", False): (r"\o \propto \S^{-1} (\m_b - \m_a)", r"\equals\,\minus\w_{LDA}"),
    ("equal", True): (r"\o \propto (\S_a + \S_b)^{-1} (\m_a - \m_b)",),
    ("equal", False): (r"\o \propto (\S_a + \S_b)^{-1} (\m_b - \m_a)",),
}
# By whether there are more than two classes, and by the definition of the spread within them.
SPREADS = {
    (False, "pooled"): "Here both Σ are the pooled covariance.",
    (False, "equal"): "Here each Σ is the class's own covariance, so the two count equally.",
    (True, "pooled"): "B is the scatter between the means of all the classes, and S the scatter within them.",
    (True, "equal"): "B is the covariance of all the classes' means, and S the average of their covariances.",
}


@cache
def expanded(source: str) -> tuple[str, str]:
    """Spell a formula out as ordinary LaTeX, and as plain text."""
    latex = _COMMAND.sub(lambda found: _COMMANDS.get(found[1], (found[0], found[1]))[0], source)
    plain = _COMMAND.sub(lambda found: _COMMANDS.get(found[1], (found[0], found[1]))[1], source)
    for old, new in _PLAIN.items():
        plain = plain.replace(old, new)
    return latex, re.sub(r"ln \((\S+)\) / \((\S+)\)", r"ln(\1 / \2)", plain).replace(" - ", " − ")
