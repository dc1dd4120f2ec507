"""The one error that users are shown."""

import re
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Input that cannot be used. The message names the cause, in a student's words.

    `option` says how to mend it on the command line ("name it with --label"); the window leaves it out.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class Question(InputError):
    """Input that could mean several things.

    `lines` put the whole question to the command line, and `answer` holds the options that give the likeliest
    reading, if any do.
    """

    def __init__(self, message: str, lines: list[str], answer: list[str]) -> None:
        super().__init__(message, " ".join(lines))
        self.lines, self.answer = lines, answer


def or_reason(work: Callable[[], T]) -> T | str:
    """Return the result, or the reason why there is none."""
    try:
        return work()
    except InputError as reason:
        return str(reason)


def printable(text: str) -> str:
    """Blank the control characters of a name from a file, which could break a line or steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
