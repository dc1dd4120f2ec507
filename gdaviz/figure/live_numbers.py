"""A scene's quantities as they are written into a lesson's words."""

import re
from functools import partial

from gdaviz.figure.numbers import fixed, number
from gdaviz.model.basics.errors import InputError
from gdaviz.model.course.quantities import Waiting
from gdaviz.model.course.reading import Reader

LIVE = re.compile(r"\{\{([^{}]+)\}\}")
# As in Pandoc, so that "$5 and $6" is no formula. \$ is a dollar sign.
MATHS = re.compile(
    r"(?<!\\)(\$\$(?=\s*[^\s$])(?:\\.|[^$\\])+?\$\$|\$(?=[^\s$])(?:\\.|[^$\\])+?(?<=\S)\$(?!\d))"
)


def written(reader: Reader, phrase: str) -> str:
    """Write a quantity with the digits that the plot gives it. Raises InputError for an unknown phrase."""
    try:
        value, kind = reader.read(phrase)
    except Waiting:
        return "…"
    if value is None or isinstance(value, str):
        return "–" if value is None else value
    if kind == "share":
        return f"{value:.1%}"
    text = f"{value:,.0f}" if kind == "count" else fixed(value, 3) if kind == "probability" else number(value)
    # A round number, such as a prior of 0.5, is written as it was typed.
    return (
        re.sub(r"\.?0+$", "", text)
        if "." in text and abs(value - round(value, 2)) < 1e-9 * abs(value) + 1e-13
        else text
    )


def filled(text: str, reader: Reader) -> str:
    """Put in the value of each {{phrase}}. One that names nothing stays as it was typed."""

    def value(match: re.Match[str], in_maths: bool) -> str:
        try:
            own = written(reader, match[1])
        except InputError:
            return match[0]
        if not in_maths:
            return own.replace("$", r"\$")
        if any(map(str.isalpha, own)):  # a class's name must stay text
            return r"\text{" + re.sub(r"[^\w .-]|_", " ", own) + "}"
        return "{" + own.replace("%", r"\%").replace(",", "{,}") + "}"

    if "{{" not in text:
        return text
    return "".join(
        LIVE.sub(partial(value, in_maths=bool(place % 2)), run) for place, run in enumerate(MATHS.split(text))
    )
