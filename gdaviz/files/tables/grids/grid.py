"""Collects rows of cells into a Table, whether they came from text or from a sheet."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile, islice

import numpy as np

from gdaviz.files.tables.content.cells import clean, is_number
from gdaviz.files.tables.content.columns import ColumnBuilder
from gdaviz.files.tables.content.decimals import DecimalEvidence, with_decimal_mark
from gdaviz.files.tables.content.names import SUMMARY_WORDS, label_rank
from gdaviz.files.tables.content.percentages import in_one_unit
from gdaviz.files.tables.content.table import Column, ReadOptions, Table, check_size, distinct_names
from gdaviz.files.tables.grids.header import COMMENT_MARKS, Header, Row, find_header, is_blank, is_comment
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CELLS, MAX_CLASSES
from gdaviz.model.basics.wording import plural, quoted
from gdaviz.model.data.variables import name_key

_SUMMARY_ROWS = 6
_BLOCK_CELLS = 20_000
_MOST_CODED = 8  # columns whose numbers keep their spelling, which takes longer


def read_rows(
    name: str, rows: Callable[[], Iterable[Row]], options: ReadOptions, names: Row | None = None
) -> Table:
    """Make a table of rows of cells, which may be gone through twice. With `names`, every row is data."""

    def read(options: ReadOptions) -> Table:
        rest = dropwhile(is_blank, rows())
        head = list(islice(rest, 100))
        step = max(100, _BLOCK_CELLS // max(map(len, head), default=1))
        head += islice(rest, step - 100)
        grid = Grid(find_header(head, options) if names is None else given_header(names, head), options)
        grid.add_rows(head[grid.header.start :])
        while block := list(islice(rest, step)):
            grid.add_rows(block)
        return grid.finish(name)

    return with_decimal_mark(read, options)


def given_header(names: Row, rows: list[Row]) -> Header:
    """Describe rows that are all data, under names that are known."""
    sample = [([*map(clean, row)] + [""] * len(names))[: len(names)] for row in rows[:100] if row]
    return Header(names, 0, any(names), sample)


class Grid:
    def __init__(
        self, header: Header, options: ReadOptions, most_cells: int = MAX_CELLS, rows: int = 0
    ) -> None:
        """Start with room for so many `rows` in one matrix, which the points can then share."""
        self.header, self.width, self._options = header, len(header.names), options
        check_size(0, self.width - 1)  # one may be only a trailing separator
        self.sample = list(zip(*header.sample, strict=True)) or [()] * self.width
        self.decimals = DecimalEvidence(self.sample, options)
        coded = header.coded or _coded_columns(header.names, self.sample)
        marks = self.decimals.assumed.by_column
        room = np.empty((self.width, rows))
        self.builders = [ColumnBuilder(mark, at in coded, room[at]) for at, mark in enumerate(marks)]
        self._most_cells = most_cells
        self._count = self._comments = 0
        self._short: list[int] = []

    def add_rows(self, rows: list[Row]) -> None:
        kept: list[Row] = []
        for row in rows:
            if not row or (not row[0][:1].isalnum() and self._is_skipped(row)):
                continue
            kept.append(row if len(row) == self.width else self._fitted(row, self._count + len(kept) + 1))
        if kept:
            columns = list(zip(*kept, strict=True))
            self.decimals.see(columns)
            for builder, cells in zip(self.builders, columns, strict=True):
                builder.add_cells(cells)
            self.count_rows(len(kept))

    def count_rows(self, added: int) -> None:
        self._count += added
        check_size(self._count, self.width - 1, self._most_cells)

    def finish(self, name: str) -> Table:
        given, decimals = self.header.names, self.decimals.verdict()
        columns = [
            builder.finish(name, bool(name)) for builder, name in zip(self.builders, given, strict=True)
        ]
        used = [at for at, column in enumerate(columns) if column.named or not column.is_empty]
        if not (used and self._count):
            raise InputError(f"{quoted(name)} has no rows of data.")
        columns = columns[used[0] : used[-1] + 1]
        check_size(0, len(columns))
        names = distinct_names(column.name for column in columns)
        columns = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
        notes = list(self.header.notes)
        if self._comments:
            notes.append(f"Skipped {plural(self._comments, 'comment line')} among the data.")
        if self._short and self._options.delimiter == " ":
            notes.append(
                f"{plural(len(self._short), 'row')} had too few values (the first is row {self._short[0]}); "
                "the last columns were taken to be the empty ones."
            )
        if summary := _summary(columns):
            end, word = summary
            notes.append(
                f"Skipped {plural(self._count - end, 'summary row')} at the end, from {quoted(word)}."
            )
            columns = [column.take(np.arange(end)) for column in columns]
        columns, percent_notes, percent_ambiguity = in_one_unit(columns)
        options = replace(self._options, header=self.header.is_present, decimal=decimals.usual)
        ambiguity = self.header.ambiguity or decimals.ambiguity or percent_ambiguity
        table = Table(name, tuple(columns), options, notes=(*notes, *percent_notes), ambiguity=ambiguity)
        return replace(table, has_comments=bool(self._comments))

    def _is_skipped(self, row: Row) -> bool:
        if is_comment(row, self.width, self.header.starts_with_number):
            self._comments += 1
            return True
        return is_blank(row)

    def _fitted(self, row: Row, number: int) -> Row:
        if len(row) < self.width:
            self._short.append(number)
            return row + [""] * (self.width - len(row))
        extra = "".join(row[self.width :]).strip()
        if not extra or extra.startswith(COMMENT_MARKS):
            return row[: self.width]
        filled = [cell for cell in row if cell.strip()]
        if self._options.delimiter == "\t" and len(filled) == self.width:  # tabs doubled to line things up
            return filled
        raise InputError(
            f"Row {number:,} has {len(row):,} values, but the table has {plural(self.width, 'column')}: "
            f"{quoted((self._options.delimiter or ' ').join(row))}. "
            "A value that contains the delimiter needs quotes around it.",
            "If the delimiter was guessed wrongly, give it with --delimiter.",
        )


def _coded_columns(names: Row, sample: Sequence[Sequence[str]]) -> list[int]:
    """Return the columns of numbers that are the likeliest to hold classes."""
    counts = {at: len(set(cells)) for at, cells in enumerate(sample) if any(map(is_number, cells[:5]))}
    few = [at for at, count in counts.items() if count <= min(MAX_CLASSES, max(8, 0.75 * len(sample[at])))]
    few.sort(key=lambda at: (-label_rank(names[at]), at not in (0, len(names) - 1), counts[at]))
    return few[:_MOST_CODED]


def _summary(columns: list[Column]) -> tuple[int, str] | None:
    """Return the row at which totals and means begin below the data, and the word that gives it away."""
    count = len(columns[0].numbers)
    worded = [column for column in columns if column.words]
    for row in range(max(_SUMMARY_ROWS, count - _SUMMARY_ROWS), count):
        for column in worded:
            if name_key(word := column.cell(row)) in SUMMARY_WORDS:
                above, below = column.codes[:row], column.codes[row:]
                # In a column of classes, nothing from here on is one of them.
                are_distinct = len(set(below.tolist())) == len(below)
                is_new = are_distinct and not np.isin(below[below >= 0], above).any()
                if is_new and not any(_is_known(other, row) for other in worded):
                    return row, word
    return None


def _is_known(column: Column, row: int) -> bool:
    return bool(column.is_text[row] and column.codes[row] in column.codes[:row])
