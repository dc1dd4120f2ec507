"""What one cell means: a number in one of its many spellings, a gap, or a word."""

import math
import re
import unicodedata
from functools import lru_cache

from gdaviz.model.data.variables import number_text

# Gaps in any column. The others are gaps only among numbers: "None" and "-" are good class names.
NO_LABEL = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", "?", "#N/A", "#NV", "\\N"})
_NO_NUMBER = frozenset(
    {"", "na", "n.a.", "nd", "n.d.", "none", "null", "missing", "-", "--", "–", "—", ".", "*"}
    | {word.lower() for word in NO_LABEL}
)
SHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?]|#+)")

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff\ud800-\udfff]")
_TELLING_ZEROS = re.compile(r"0\d+([.,]\d+)?|-?\d+[.,]\d?[1-9]0|-?\d+[.,][1-9]00", re.ASCII)
_DASHES = str.maketrans("−–‐‑’", "----'")
_DECORATED = re.compile(r"(\()?([-+])?[$€£¥]? ?([-+]?[\d.,][\d.,' ]*?) ?[$€£¥%°]?(-)?(?(1)\))", re.ASCII)


def _number_pattern(mark: str, separators: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{separators}]\d{{3}})+"
    # A trailing comma is punctuation, but "1." is how numpy prints 1.
    fraction = r"\.\d*" if mark == "." else r",\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:{fraction})?|[{mark}]\d+)(?:[eE][-+]?\d+|D[-+]\d+)?", re.ASCII)


_NUMBER = {".": _number_pattern(".", ",' "), ",": _number_pattern(",", ".' ")}
_TO_PYTHON = {".": str.maketrans("D", "e", ",' "), ",": str.maketrans(",D", ".e", ".' ")}


def clean(cell: str) -> str:
    """Strip a cell of what cannot be seen, and of the quotes and guards that programs put around text."""
    text = cell.strip()
    if not (text.isascii() and text.isprintable()) or "  " in text:
        text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    if text.endswith(";") and text[-2:-1].isdigit():  # the end of a row of a MATLAB matrix
        return text[:-1]
    if len(text) > 1 and text[0] == "'":
        if text[-1] == "'":
            return text[1:-1].strip()
        if text[1] in "=+-@":
            return text[1:]
    return text


def is_gap(word: str) -> bool:
    return word.lower() in _NO_NUMBER or (word[0] == "#" and bool(SHEET_ERROR.fullmatch(word)))


def plain_number(text: str, decimal: str = ".") -> float | None:
    """Parse a number. The other decimal mark is accepted too, where it cannot be separating thousands."""
    if text[:1].isalpha():
        return None
    text = _ascii(text)
    for mark in ".," if decimal == "." else ",.":
        if _NUMBER[mark].fullmatch(text):
            value = float(text.translate(_TO_PYTHON[mark]))
            return value if math.isfinite(value) else None
    return None


def decorated_number(text: str, decimal: str = ".") -> float | None:
    """Parse a number as a spreadsheet may show it: $5, 5 %, (5) or 5-."""
    if len(text) > 40 or text[:1].isalpha() or not (match := _DECORATED.fullmatch(_ascii(text))):
        return None
    bracket, sign, digits, minus = match.groups()
    value = plain_number(digits, decimal)
    return -abs(value) if value is not None and (bracket or minus or sign == "-") else value


@lru_cache(4096)  # the first rows of a table are looked at many times
def is_number(text: str) -> bool:
    return bool(_NUMBER["."].fullmatch(text)) or (
        plain_number(text) is not None or decorated_number(text) is not None
    )


def decimal_marks(text: str) -> str:
    """Return the decimal marks under which this is a number: "1,5" gives ",", and "1,500" both."""
    digits = _ascii(text).strip("()$€£¥%°- ")
    return "".join(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(digits))


def number_label(text: str, value: float) -> str:
    """Return the name of a class that is written as a number. 1.0 is "1", but "01" and "1.10" stay."""
    return text.replace(",", ".") if _TELLING_ZEROS.fullmatch(text) else number_text(value)


def _ascii(text: str) -> str:
    if text.isascii():
        return text
    # Only widths and spaces are evened out: NFKC would also turn 10² into 102.
    narrow = (unicodedata.normalize("NFKC", c) if c >= "\uff00" or c.isspace() else c for c in text)
    return "".join(narrow).translate(_DASHES)
