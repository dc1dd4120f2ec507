"""What a file holds, before it is known where its classes are."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from gdaviz.files.tables.content.cells import clean
from gdaviz.files.tables.content.table import Ambiguity, ReadOptions, Table
from gdaviz.files.tables.grids.header import Row, is_blank

_TOP_ROWS = 30


@dataclass(frozen=True, eq=False)
class Sheet:
    """A text, a worksheet, a matrix or a data frame. It is read when it is first asked for."""

    file: str
    title: str
    options: ReadOptions  # for reading its cells
    read: Callable[[], Table]
    rows: Callable[[], Iterable[Row]]  # every row of cells, with any titles and blank rows
    size: Callable[[], int] = int  # roughly, in cells
    turn: Callable[[], Table] | None = None  # read it with one point a column, without going through cells
    is_typed: bool = False  # its format gives the columns, so there are no titles or headings
    is_hidden: bool = False

    @cached_property
    def table(self) -> Table:
        """The sheet read as it lies. Raises InputError."""
        return self.read()

    @cached_property
    def top(self) -> list[Row]:
        """The first rows that are not blank, cleaned."""
        filled = (row for row in self.rows() if not is_blank(row))
        return [[*map(clean, row)] for row in islice(filled, _TOP_ROWS)]


@dataclass(frozen=True)
class Book:
    sheets: list[Sheet]  # the likeliest first
    noun: str = "sheet"  # what its format calls one
    titles: list[str] = field(default_factory=list)  # in the file's own order
    ambiguity: Ambiguity | None = None  # to raise unless the file says which column is the label


def typed_sheet(file: str, title: str, read: Callable[[], Table]) -> Sheet:
    """Make the sheet of a table whose format gives its columns."""

    def rows() -> Iterator[Row]:
        table = sheet.table
        if any(column.named for column in table.columns):
            yield [column.name if column.named else "" for column in table.columns]
        for row in range(table.row_count):
            yield [column.cell(row) for column in table.columns]

    sheet = Sheet(file, title, ReadOptions(decimal="."), read, rows, is_typed=True)
    return sheet


def book_of(table: Table) -> Book:
    return Book([typed_sheet(table.name, "", lambda: table)])
