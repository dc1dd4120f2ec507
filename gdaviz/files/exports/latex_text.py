"""Any text, as ASCII that pdfLaTeX typesets with its default fonts and never takes for a command."""

import unicodedata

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
    """A character that those fonts lack is given by its code point, such as [U+732B]."""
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
