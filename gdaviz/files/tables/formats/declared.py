"""Text formats that declare their columns: Weka's ARFF and Orange's .tab."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from gdaviz.files.tables.content.cells import clean
from gdaviz.files.tables.content.columns import as_categories
from gdaviz.files.tables.content.missing import mark_missing
from gdaviz.files.tables.content.table import ReadOptions, Table
from gdaviz.files.tables.formats.delimited import DelimitedText, split_rows
from gdaviz.files.tables.formats.splitting import Splitter
from gdaviz.files.tables.grids.grid import given_header
from gdaviz.files.tables.grids.header import Header, Row
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted
from gdaviz.model.data.variables import name_key

_QUOTED = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+(?:{_QUOTED}|([^\s{{]+))\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*(?:{_QUOTED}|([^,\t%]*))[ ]*([,\t]?)")
_SPARSE_VALUE = re.compile(rf"(\d{{1,9}})\s+(?:{_QUOTED}|([^,}}]*))")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time", ""}
_ORANGE_GAPS = ["?", ".", "~", "nan", "NA"]
_ORANGE_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=\S*")
_ORANGE_PREFIX = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")


def is_arff(head: list[str]) -> bool:
    first = next((line for line in map(str.strip, head) if line and line[0] != "%"), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: DelimitedText) -> Table:
    name, (head, rest) = text.name, text.start()
    lines, names, kinds = iter(head), [], []
    for line in map(str.strip, chain(lines, rest)):
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            names.append(clean(_text(match.groups()[:3])))
            kinds.append(match[4])
    if not names:
        raise InputError(f"{quoted(name)} is an ARFF file that declares no attributes.")
    if any(kind.lower().startswith("relational") for kind in kinds):
        raise InputError(f"{quoted(name)} has a relational attribute, so it is not a flat table.")
    # What a sparse row leaves out is 0, or the first of the listed values.
    zeros = [_values(kind.strip("{} "))[0] if kind.startswith("{") else "0" for kind in kinds]

    def split_line(line: str) -> Row:
        line = line.strip()
        if not line.startswith("{"):
            cells = _values(line) if len(names) == 1 or "," in line or "\t" in line else line.split()
            return [] if line.startswith("%") else cells
        row = list(zeros)
        for match in _SPARSE_VALUE.finditer(line):
            if int(match[1]) >= len(row):
                raise InputError(f"The row {quoted(line)} refers to an attribute that is not declared.")
            row[int(match[1])] = _text(match.groups()[1:])
        return row

    worded = [at for at, kind in enumerate(kinds) if kind.lower().startswith(("{", "string", "date"))]
    header, options = Header(names, 0, True, [], coded=worded), ReadOptions(delimiter=",", decimal=".")
    table = text.table(header, map(split_line, lines), rest, Splitter(",", split_line), options)
    table = _with_categories(table, worded, ["?"])
    nominal = [at for at, kind in enumerate(kinds) if kind.startswith("{")]
    labels = [at for at in nominal if name_key(names[at]) == "class" or at == len(names) - 1]
    return replace(table, options=ReadOptions(), label=labels[0] if labels else None)


def _with_categories(table: Table, positions: Iterable[int], gaps: list[str]) -> Table:
    """Make words of the columns that are declared to hold no measurements. Only `gaps` are missing there."""
    columns = list(table.columns)
    for at in positions:
        columns[at] = as_categories(columns[at], dict.fromkeys(gaps, ""))
    return replace(table, columns=tuple(columns))


def _text(groups: tuple[str | None, ...]) -> str:
    return re.sub(r"\\(.)", r"\1", "".join(filter(None, groups)))


def _values(line: str) -> Row:
    if not any(mark in line for mark in "'\"%\t"):
        return line.split(",")
    cells = []
    for match in _VALUE.finditer(line):
        cells.append(_text(match.groups()[:3]))
        if not match[4]:
            break
    return cells


def is_orange(head: list[str]) -> bool:
    if len(head) < 3 or "\t" not in head[0]:
        return False
    kinds, flags = ([cell.strip() for cell in line.split("\t")] for line in head[1:3])
    # A discrete type may also be given as the list of its values.
    typed = bool(set(kinds) & (_ORANGE_TYPES - {""})) and all(k in _ORANGE_TYPES or " " in k for k in kinds)
    return typed and all(_ORANGE_FLAG.fullmatch(flag) for cell in flags for flag in cell.split())


def read_orange(text: DelimitedText, options: ReadOptions) -> Table:
    head, rest = text.start()
    names = [clean(cell.strip().strip('"')) for cell in head[0].split("\t")]
    flags = [set(cell.split()) for cell in head[2].split("\t")]
    splitter = Splitter("\t")
    rows = split_rows(head[3:], rest, splitter) if head[3:] else []
    given = ReadOptions(delimiter="\t", decimal=options.decimal)
    table = text.table(given_header(names, rows), rows, rest, splitter, given)
    table = replace(table, options=ReadOptions(), ambiguity=None)
    flags += [set() for _ in names]
    for kind, own in zip(map(str.strip, head[1].split("\t")), flags, strict=False):
        own.add("C" if kind in ("c", "continuous", "") else "D")
    return _with_flags(table, dict(zip(names, flags, strict=False)))


def with_orange_prefixes(table: Table) -> Table:
    """Take the flags out of the names of Orange's one-line header: cD#species, mS#name."""
    matches = [_ORANGE_PREFIX.fullmatch(name) for name in table.names]
    names = [match[2] if match else name for match, name in zip(matches, table.names, strict=True)]
    if not any(matches) or len(set(names)) < len(names):
        return table
    return _with_flags(table.renamed(names), {match[2]: set(match[1]) for match in matches if match})


def _with_flags(table: Table, flags: dict[str, set[str]]) -> Table:
    def flagged(*wanted: str) -> list[int]:
        return [at for at, name in enumerate(table.names) if not flags.get(name, set()).isdisjoint(wanted)]

    table = _with_categories(table, flagged("D", "S", "T"), _ORANGE_GAPS)
    columns = tuple(mark_missing(each, ["~"]) if "~" in each.words else each for each in table.columns)
    labels = flagged("class", "c")
    aside = flagged("meta", "m", "ignore", "i", "weight", "w") + labels[1:]
    return replace(table, columns=columns, label=labels[0] if labels else None).setting_aside(aside)
