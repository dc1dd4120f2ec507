"""Choosing the command, and turning what goes wrong into one plain message."""

import argparse
import io
import shlex
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from gdaviz.cli.output import show, tell
from gdaviz.model.basics.errors import InputError, Question

BAD_INPUT, PIPE_CLOSED = 2, 141

# A command's module is imported only when it runs.
COMMANDS = {
    "window": "open the window; this is what gdaviz does with no command",
    "fit": "fit a model, and report on it or export its parameters",
    "predict": "print each row's class and posteriors, as CSV",
    "project": "print each row's scores on Fisher's axes or principal components, as CSV",
    "plot": "draw the figure into a PNG, SVG or PDF file",
    "examples": "list the examples",
}

_OVERVIEW = """\
usage: gdaviz [SOURCE] [options]
       gdaviz COMMAND SOURCE [options]

See Gaussian discriminant analysis: QDA, LDA and Fisher's discriminant.
SOURCE is a table, a scene (.gdaviz) or example:NAME. Several tables are one class a file.

commands:
{commands}

examples:
  gdaviz example:iris
  gdaviz fit marks.csv --label grade --model lda
  gdaviz predict marks.csv --on new.csv
  gdaviz plot example:wine -o wine.png

gdaviz COMMAND --help lists a command's options, and gdaviz --version gives the version."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        message = message.removeprefix("argument ")
        raise InputError(f"{message[0].upper()}{message[1:]}.", f"See {self.prog} --help.")


def dispatch(argv: Sequence[str] | None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        return _run(list(words))
    except Question as question:
        _ask(question, words)
    except InputError as error:
        tell(f"gdaviz: {error} {error.option}".rstrip())
    except MemoryError:
        tell("gdaviz: There is not enough memory for these data. Choose fewer columns with --features.")
    except BrokenPipeError:
        return PIPE_CLOSED
    return BAD_INPUT


def _ask(question: Question, words: list[str]) -> None:
    first, *lines = question.lines
    if question.answer:
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        lines += ["For the likeliest answer, run:", f"  {join(['gdaviz', *words, *question.answer])}"]
    for line in (f"gdaviz: {first}", *lines):
        tell(line)


def _run(words: list[str]) -> int:
    if words[:1] == ["--version"]:
        show(f"gdaviz {_version()}")
        return 0
    if words[:1] in (["-h"], ["--help"]):
        show(_OVERVIEW.format(commands="\n".join(f"  {name:10}{job}" for name, job in COMMANDS.items())))
        return 0
    named = bool(words) and words[0] in COMMANDS
    name = words.pop(0) if named else "window"
    command = import_module(f"gdaviz.cli.{name}")
    job = COMMANDS[name]
    parser = _Parser(f"gdaviz {name}" if named else "gdaviz", description=f"{job[0].upper()}{job[1:]}.")
    command.add_arguments(parser)
    # argparse would take a list such as -999,-99 for an option.
    for option in ("--missing", "--x-limits", "--y-limits", "--where", "--test-where"):
        while option in words[:-1] and not words[(at := words.index(option)) + 1].startswith("--"):
            words[at : at + 2] = [f"{option}={words[at + 1]}"]
    status: int = command.run(parser.parse_intermixed_args(words))
    return status


def _version() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("gdaviz")
    except PackageNotFoundError:
        return "(a checkout that is not installed)"
