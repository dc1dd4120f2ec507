"""Sizes up a zipped workbook before it is loaded.

The library holds a sheet as one full rectangle, with a copy of the text in each cell. So a small file can
take gigabytes: through one stray cell far away, a repeated row, or a long text that many cells share.
"""

import io
import math
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from itertools import pairwise

from gdaviz.files.tables.content.table import check_cells, check_size, check_unpacked
from gdaviz.model.basics.limits import MAX_FILE_BYTES

FAR_ROWS, FAR_COLUMNS = 200, 30  # so many empty ones set a cell apart from the table
_SMALL_AREA = 1_000_000
_SHEET = re.compile(r"xl[/\\]worksheets[/\\][^/\\]+\.xml", re.IGNORECASE)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_PLACE = re.compile(rb'(\br(?:ef)?="|:)([A-Z]{0,3})(\d{1,7})(?=[":])')
_SHARED = re.compile(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d{1,9})<')
_ODS_ROW = re.compile(rb"<table:table-row(?=[\s/>])([^>]*?)(?:/>|>(.*?)</table:table-row>)", re.DOTALL)
_ODS_CELL = re.compile(
    rb"<table:(?:covered-)?table-cell\b([^>]*?)(?:/>|>(.*?)</table:(?:covered-)?table-cell>)", re.DOTALL
)
_ODS_EMPTY_ROWS = b'<table:table-row table:number-rows-repeated="%d"><table:table-cell/></table:table-row>'
_REPEATS = re.compile(rb'(number-(?:rows|columns)-repeated=")(\d{1,18})')
_MANY_REPEATS = re.compile(rb'-repeated="\d{3}')


def within_limits(name: str, data: bytes) -> bytes:
    """Return the workbook, with any vast empty stretches shortened. Raises TooLarge."""
    if not data.startswith(b"PK"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.namelist()
    changed: dict[str, bytes | None] = {}
    shared = b"".join(archive.read(each) for each in members if each.lower().endswith("sharedstrings.xml"))
    lengths = [len(text) for text in re.split(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>", shared)]
    for member in members:
        if _SHEET.fullmatch(member):
            xml = archive.read(member)
            check_size(xml.count(b"</c></row>") - 1, 0)
            _check_shared_text(name, xml, lengths)
            changed[member] = _closed_up(xml)
        elif member == "content.xml" and _MANY_REPEATS.search(xml := archive.read(member)):
            sheets = xml.split(b"</table:table>")
            changed[member] = b"</table:table>".join(_closed_up_ods(name, sheet) for sheet in sheets)
    if not any(changed.values()):
        return data
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for member in dict.fromkeys(members):
            copy.writestr(member, changed.get(member) or archive.read(member))
    return file.getvalue()


def _check_shared_text(name: str, xml: bytes, lengths: list[int]) -> None:
    if max(lengths) * xml.count(b't="s"') > MAX_FILE_BYTES:
        uses = Counter(map(int, _SHARED.findall(xml)))
        check_unpacked(name, sum(lengths[at] * count for at, count in uses.items() if at < len(lengths)))


def _closed_up(xml: bytes) -> bytes | None:
    """Shorten an xlsx sheet's wide gaps, or return None if its cells fill their rectangle well enough."""
    letters = set(re.findall(rb' r="([A-Z]{1,3})', xml))
    last_rows = re.findall(rb'r="[A-Z]*(\d{1,7})"', xml[-100_000:])
    last_row = max(map(int, last_rows), default=FAR_ROWS * _SMALL_AREA)
    if max(map(_column_number, letters), default=0) * last_row <= max(_SMALL_AREA, len(xml) // 10):
        return None
    if not (cells := _FILLED_CELL.findall(xml)):
        return None
    columns = _shortened(map(_column_number, {letters for letters, _ in cells}), FAR_COLUMNS)
    rows = _shortened({int(number) for _, number in cells}, FAR_ROWS)
    check_cells(math.prod(max(own.values()) - min(own.values()) + 1 for own in (rows, columns)))

    def moved(place: re.Match[bytes]) -> bytes:
        column, row = _column_number(place[2]), int(place[3])
        return place[1] + _column_letters(columns.get(column, column)) + b"%d" % rows.get(row, row)

    return re.sub(rb"<(?:\w+:)?(?:c|row|mergeCell)\s[^>]*>", lambda tag: _PLACE.sub(moved, tag[0]), xml)


def _shortened(places: Iterable[int], gap: int) -> dict[int, int]:
    """Map each place to a new one, with every wider gap cut to just over `gap`."""
    ordered = sorted(places)
    moved = {ordered[0]: ordered[0]}
    for before, place in pairwise(ordered):
        moved[place] = moved[before] + min(place - before, gap + 2)
    return moved


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)


def _column_letters(number: int) -> bytes:
    return _column_letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""


def _closed_up_ods(name: str, xml: bytes) -> bytes:
    """Shorten an ods sheet's runs of empty rows, and check what its repeated cells come to."""
    height = width = text = empty_rows = 0

    def repeats(attributes: bytes) -> int:
        return int(match[2]) if (match := _REPEATS.search(attributes)) else 1

    def shortened(row: re.Match[bytes]) -> bytes:
        nonlocal height, width, text, empty_rows
        if b"value-type" not in row[0]:
            empty_rows += (count := min(repeats(row[1]), FAR_ROWS + 1))
            return _ODS_EMPTY_ROWS % count
        place, height, empty_rows = 0, height + empty_rows + repeats(row[1]), 0
        for attributes, content in _ODS_CELL.findall(row[2] or b""):
            place += repeats(attributes)
            if b"value-type" in attributes:
                width, text = max(width, place), text + repeats(row[1]) * repeats(attributes) * len(content)
        return row[0]

    shorter = _ODS_ROW.sub(shortened, xml)
    check_size(height, 0)
    check_cells(height * width)
    check_unpacked(name, text)
    return shorter
