"""Finds the header and the first data row among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gdaviz.files.tables.content.cells import SHEET_ERROR, clean, is_gap, is_number, plain_number
from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.content.table import Ambiguity, ReadOptions, check_size
from gdaviz.model.basics.wording import plural, quoted

Row = list[str]
COMMENT_MARKS = ("#", "%", "//")

_SAMPLE_CELLS = 20_000
_RULE = re.compile(r"\s*(```\w*|[-=_:+~ ]{3,}|\x1a)?\s*")  # what is drawn around a typed table
_UNIT = re.compile(r"[(\[].*[)\]]|[mckµμnd]?(m|g|s|l|L|V|A|Hz|Pa|mol)([²³23]|/\w+)?|°[CF]?|%|-|units?|years?")


@dataclass(frozen=True)
class Header:
    names: Row  # one for each column; "" where it has none
    start: int  # the first data row
    is_present: bool
    sample: list[Row]  # some data rows, cleaned and of full width
    starts_with_number: bool = False
    notes: tuple[str, ...] = ()
    ambiguity: Ambiguity | None = None
    coded: Sequence[int] = ()  # the columns that the file declares to hold categories


def is_blank(row: Row) -> bool:
    return all(map(_RULE.fullmatch, row))


def is_remark(row: Row) -> bool:
    """Say whether a row starts as a comment does, whatever the table around it."""
    first = row[0].strip()
    return first.startswith(COMMENT_MARKS) and not is_gap(first)


def is_comment(row: Row, width: int, starts_with_number: bool) -> bool:
    """Say whether a row is a comment. Data may also start with a class or an id such as "#1"."""
    first = row[0].strip()
    if not first.startswith(COMMENT_MARKS) or (len(row) == width and SHEET_ERROR.fullmatch(first)):
        return False
    return starts_with_number or len(row) != width or first.lstrip("#%/")[:1] in ("", " ") or not any(row[1:])


class _Body:
    """What the data rows look like."""

    def __init__(self, rows: list[Row]) -> None:
        numeric = [row for row in rows if any(map(is_number, row))]
        plain = [row for row in numeric if not row[0].startswith(COMMENT_MARKS)]
        typical = plain or numeric or [row for row in rows if not row[0].startswith(COMMENT_MARKS)] or rows
        if 4 * len(typical) < len(rows) and not numeric[1:]:  # a stray number in a table of words
            typical = rows
        self.width = Counter(map(len, reversed(typical))).most_common(1)[0][0]
        # Most rows may stop short of the label, if only a few have one.
        labelled = [row for row in typical if len(row) == self.width + 1 and row[-1][:1].isalpha()]
        if sum(all(map(is_number, row[:-1])) for row in labelled) > 1:
            self.width += 1
        self.rows = [row for row in typical if len(row) == self.width]
        self.columns = list(zip(*self.rows, strict=True))
        self.numeric = {at for at, cells in enumerate(self.columns) if _mostly_numbers(cells)}
        self.used = [at for at, cells in enumerate(self.columns) if 2 * sum(map(bool, cells)) >= len(cells)]

    @property
    def counts_rows(self) -> bool:
        """Whether the first column starts 0, 1, 2 or 1, 2, 3."""
        first = "".join([cell for cell in self.columns[0] if cell][:3])
        return len(first) > 1 and first in "0123"

    @property
    def has_row_names(self) -> bool:
        first = self.columns[0]
        if len(set(first)) < len(first) or 0 not in self.numeric:
            return len(set(first)) == len(first)
        return all(map(str.isdecimal, first)) and (self.counts_rows or len(first) >= 20)

    @property
    def starts_with_classes(self) -> bool:
        """Whether the first column alone holds a few values that repeat."""
        first, last = self.columns[0], self.columns[-1]
        if self.numeric == set(range(1, self.width)):
            return True
        is_coded = all(map(str.isdecimal, first)) and 3 * len(set(first)) <= len(first)
        return is_coded and all("." in cell for cell in last[:5]) and 2 * len(set(last)) > len(last)

    @property
    def ends_with_classes(self) -> bool:
        """Whether the last column alone holds words, and the commas before it cannot be decimal marks."""
        has_points = any("." in cell for cells in self.columns[:-1] for cell in cells)
        return self.numeric == set(range(self.width - 1)) and self.width > 2 and has_points

    def is_data(self, row: Row) -> bool:
        numbers = sum(is_number(cell) for at, cell in enumerate(row) if at in self.numeric)
        if is_comment(row, self.width, 0 in self.numeric):
            return False
        if extent(row) > self.width and 2 * sum(map(is_number, row)) < len(row):  # a wordy preamble
            return False
        return self.is_filled(row) and 2 * numbers > len(self.numeric)

    def is_filled(self, row: Row) -> bool:
        return 2 * sum(bool(row[at]) for at in self.used if at < len(row)) > len(self.used) - (not row[0])

    def repeats(self, row: Row) -> bool:
        """Say whether one of its words is found in the data below it, as a class name would be."""
        itself = any(row is other for other in self.rows)
        return any(
            cell and at not in self.numeric and cells.count(cell) > itself
            for at, (cell, cells) in enumerate(zip(row, self.columns, strict=False))
        )

    def is_words(self, row: Row) -> bool:
        """Say whether it has words where the data has numbers."""
        cells = [cell for at, cell in enumerate(row) if at in self.numeric and cell]
        words = sum(not is_number(cell) and (cell.isalpha() or not is_gap(cell)) for cell in cells)
        missing = len(set(cells)) == 1 and is_gap(cells[0])
        has_value = any("." in cell and is_number(cell) for cell in cells) and words == 1
        return words > 0 and 2 * words >= len(cells) and not (missing or has_value or self.repeats(row))

    def has_corner(self, row: Row) -> bool:
        """Say whether its first cell alone is empty, above the names or numbers of the rows."""
        below = [other[0] for other in self.rows if other is not row]
        return not row[0] and all(row[1:]) and all(below) and len(set(below)) == len(below) > 2

    def names_every_number(self, row: Row) -> bool:
        """Say whether it has a different word over each column of numbers, as no point has."""
        numeric = self.numeric - ({0} if self.has_corner(row) else set())
        if not numeric and self.numeric:  # row numbers beside words
            return len(set(row)) == len(row) == self.width and self.counts_rows
        cells = {cell for at, cell in enumerate(row) if at in numeric}
        if len(cells) == 1 and not min(cells)[:1].isalpha():  # a lone "1.5?" is a slip, not a name
            return False
        return len(cells) == len(numeric) > 0 and not any(is_number(cell) or is_gap(cell) for cell in cells)

    def is_numbered_header(self, row: Row) -> bool:
        """Say whether a row of numbers is a header, such as 0,1,2 or 400,410,420,class."""
        if len(row) != self.width or self.repeats(row):
            return False
        rules = self._names_a_label, self._is_default_header, self._is_scale_beside_corner, self._is_series
        return any(rule(row) for rule in rules)

    def _names_a_label(self, row: Row) -> bool:
        """Such as 5,7,class; or with a less sure name, 2019,2020,group."""
        numbers = _whole_numbers(row)
        rank = max((label_rank(cell) for cell in row if not is_number(cell)), default=0)
        is_rising = len(numbers) == len(self.numeric) > 1 and numbers == sorted(set(numbers))
        return rank > 1 or (rank == 1 and is_rising and len(self.rows) > 5)

    def _is_scale_beside_corner(self, row: Row) -> bool:
        """Such as years or wavelengths, above rows that have names."""
        if not (self.has_corner(row) and len(row) > 3 and all(map(is_number, row[1:]))):
            return False
        values = [plain_number(cell) or 0 for cell in row[1:]]
        below = [plain_number(cell) or 0 for other in self.rows if other is not row for cell in other[1:]]
        return values == sorted(set(values)) and (values[0] > max(below) or len(values) > 6)

    def _is_series(self, row: Row) -> bool:
        """Whole numbers that rise evenly: beside a word, or from 0 above fractions."""
        numbers = _whole_numbers(row)
        words = [at for at, cell in enumerate(row) if cell and not is_number(cell)]
        steps = {after - before for before, after in pairwise(numbers)}
        if len(steps) != 1 or min(steps) < 1 or len(numbers) + len(words) != sum(map(bool, row)):
            return False
        if words:
            return (len(numbers) > 2 and len(self.rows) > 10) or not self.numeric.isdisjoint(words)
        fractional = any(all("." in cell or "," in cell for cell in cells[1:]) for cells in self.columns)
        return numbers[:2] == [0, 1] and len(self.rows) > 5 and fractional

    def _is_default_header(self, row: Row) -> bool:
        """Say whether a row holds the positions that pandas writes for names, and cannot be a point."""
        positions = [str(at) for at in range(self.width + 1)]
        if self.width < 2:
            return False
        if not row[0]:  # beside the index; a label that was joined on is numbered afresh
            return self.counts_rows and row[1:-1] == positions[:-3] and row[-1] in ("0", positions[-3])
        below = [cells[1:] for cells in self.columns]
        if len(self.rows) <= 5:
            return False
        if row == [*positions[:-2], "0"]:
            return all(len(cell) > 6 and not cell.isdecimal() for cells in below[:-1] for cell in cells)
        is_no_class = row[-1] not in below[-1] and 3 * len(set(below[-1])) <= len(below[-1])
        return row in (positions[:-1], positions[1:]) and (is_no_class or not self.numeric >= {*self.used})


def find_header(head: list[Row], options: ReadOptions) -> Header:
    """Find the header and the first row of data among a file's first rows."""
    if not (filled := [at for at, row in enumerate(head) if not is_blank(row)]):
        return Header([], 0, False, [])
    widest = max(map(len, head))
    wanted = max(12, min(400, _SAMPLE_CELLS // widest))
    uncommented = [at for at in filled if not head[at][0].lstrip().startswith(COMMENT_MARKS)] or filled
    top = [at for at in filled if at <= uncommented[:wanted][-1]]
    spread = filled[len(top) :: 1 + len(filled) // wanted]
    rows = {at: [clean(cell) for cell in head[at]] for at in top + spread}
    body = _Body(list(rows.values()))
    check_size(0, len(body.used))
    lead = _leading_rows(rows, top, body)
    header, names = (None, []) if options.header is False else _header_row(rows, lead, top, body, options)
    width = max(body.width, extent(names))

    def belongs(at: int) -> bool:
        row = rows[at]
        if (header is not None and at <= header) or is_comment(row, width, 0 in body.numeric):
            return False
        if header is not None:
            return at not in lead or not (body.is_words(row) or is_units(row))
        return at not in lead or (len(row) == width and body.is_filled(row))

    start = next((at for at in rows if belongs(at)), len(head))
    skipped = [rows[at] for at in top if at < start and at != header]
    skipped = [row for row in skipped if not row[0].startswith(COMMENT_MARKS)]
    notes, ambiguity = [], None
    if skipped:
        notes.append(f"Skipped {plural(len(skipped), 'line')} above the data.")
    above = rows.get(start - 1, [])
    if header is None and options.header is None and options.delimiter != " " and above in skipped[-1:]:
        ambiguity = _ambiguity_of(above, body)
    names = (names + [""] * width)[:width]
    sample = [(row + [""] * width)[:width] for at, row in rows.items() if at >= start and any(row)]
    return Header(names, start, header is not None, sample, 0 in body.numeric, tuple(notes), ambiguity)


def _leading_rows(rows: dict[int, Row], top: list[int], body: _Body) -> list[int]:
    """Return the rows above the first that is plainly data."""
    first = next((index for index, at in enumerate(top) if body.is_data(rows[at])), None)
    if first is None:
        return top[: next((index for index, at in enumerate(top) if rows[at] in body.rows), 0)]
    # Details such as "Rows, 150" can pass for data, but a blank row and the header follow them.
    for index in range(first + 1, min(first + 4, len(top) - 1)):
        row, after_blank = rows[top[index]], top[index] - 1 not in rows
        is_first_header = not any(rows[at] == row for at in top[:index])
        if after_blank and is_first_header and body.is_filled(row) and body.is_words(row):
            return top[: index + 1] if not any(map(is_number, row)) else top[:first]
    return top[:first]


def _header_row(
    rows: dict[int, Row], lead: list[int], top: list[int], body: _Body, options: ReadOptions
) -> tuple[int | None, Row]:
    candidates: dict[int, Row] = {}
    for at in lead:
        names = _as_names(rows[at], body, options)
        commented = rows[at][0].startswith(COMMENT_MARKS)
        if commented and (at != lead[-1] or len(names) != body.width or names[0].endswith(":")):
            continue
        too_long = options.delimiter == " " and len(names) > body.width
        fits = len(names) > max(body.used, default=0) and not too_long and body.is_filled(names)
        # The first such row is the header even if a class has the name of its column, as in x,y,c.
        plainly = not candidates and body.names_every_number(names)
        if fits and (plainly or body.is_words(names) or (not commented and body.is_numbered_header(names))):
            candidates[at] = names

    def merit(at: int) -> tuple[bool, int, bool, int]:
        names = candidates[at][: body.width]  # row names need no name above them
        has_label = any(label_rank(name) > 1 for name in names)
        return has_label or not is_units(names), len(set(names[1:]) - {"", names[0]}), has_label, at

    if candidates:
        best = max(candidates, key=merit)
        return best, candidates[best]
    first = top[len(lead)] if len(lead) < len(top) else top[-1]
    row = rows[first]
    if options.header:
        above = [at for at in lead if extent(rows[at]) > 1 and not rows[at][0].startswith(COMMENT_MARKS)]
        first = above[-1] if above else first
        return first, _as_names(rows[first], body, options)
    if body.numeric:
        return (first, row) if body.is_numbered_header(row) else (None, [])
    named = (len(set(row)) == len(row) and len(body.used) > 1) or any(map(label_rank, row))
    return (first, row) if named and not body.repeats(row) else (None, [])


def _as_names(row: Row, body: _Body, options: ReadOptions) -> Row:
    if row[0].startswith(COMMENT_MARKS):
        bare = row[0].lstrip("#%/ ")
        if row[0][0] == "#" or row[0].startswith("//") or not bare:
            row = [bare or row[0], *row[1:]] if bare or len(row) <= body.width else row[1:]
    if options.delimiter == "\t" and len(row) > body.width == sum(map(bool, row)):
        return [name for name in row if name]
    if len(row) != body.width - 1 or not body.columns[-1][-1]:
        return row
    # R writes no name above its row names.
    if body.has_row_names or (body.starts_with_classes and not any(map(label_rank, row))):
        return ["", *row]
    return [*row, ""] if options.delimiter != " " and body.ends_with_classes else row


def _ambiguity_of(row: Row, body: _Body) -> Ambiguity | None:
    if not 1 < sum(map(bool, row)) == len(row) < body.width or any(map(is_number, row)):
        return None
    return Ambiguity(
        f"The line {quoted(', '.join(row))} names {len(row)} columns, but the rows below it have "
        f"{body.width} values. Perhaps a name is missing, or the delimiter is also the decimal mark.",
        "Mend the file, or use --header no if that line is a title.",
    )


def _whole_numbers(row: Row) -> list[int]:
    return [int(cell) for cell in row if cell.isdecimal() and len(cell) < 9]


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    numbers = sum(map(is_number, cells))
    return numbers > 0 and 2 * numbers >= sum(not is_gap(cell) for cell in cells)


def is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells)
    return 2 * units > len(cells) and not any(map(is_number, cells))


def extent(row: Row) -> int:
    """Return a row's length without the empty cells at its end."""
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)
