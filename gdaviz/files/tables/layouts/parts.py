"""One of several sheets or files, and how it can complete another: as its test rows, or as its labels."""

from dataclasses import dataclass, replace
from functools import cached_property

from gdaviz.files.tables.content.names import label_rank, split_role
from gdaviz.files.tables.content.table import Table
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.judging.profiles import Profile
from gdaviz.files.tables.judging.roles import likeliest_label
from gdaviz.files.tables.layouts.choosing import arrange
from gdaviz.files.tables.layouts.joining import with_labels
from gdaviz.files.tables.layouts.stacking import matching_columns, stack
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted_list
from gdaviz.model.data.variables import name_key


@dataclass(frozen=True, eq=False)
class Part:
    sheet: Sheet
    layout: str | None
    place: int  # in the order in which they were stored or given
    full_title: str = ""  # with the extension, which may say "test"

    @property
    def title(self) -> str:
        return self.sheet.title

    @cached_property
    def role(self) -> str:
        """What its title says of its rows: "train", "test" or ""."""
        return split_role(self.full_title or self.title)[0]

    @property
    def stem(self) -> str:
        """The title without the word for its role."""
        return split_role(self.title)[1] if self.role else self.title

    @cached_property
    def reading(self) -> Table | InputError:
        try:
            table = arrange(self.sheet, self.layout)
        except InputError as error:
            return error
        return table.in_each_reading(lambda reading: reading.with_options(sheet=self.title or None))

    @property
    def table(self) -> Table:
        if isinstance(self.reading, InputError):
            raise self.reading
        return self.reading

    @property
    def is_readable(self) -> bool:
        return isinstance(self.reading, Table)

    @property
    def is_empty(self) -> bool:
        """Whether it has at most a line of cells. One that is too large to look at is not empty."""
        try:
            return len(self.sheet.top) < 2
        except InputError:
            return False

    @property
    def has_numbers(self) -> bool:
        return self.is_readable and any(column.is_numeric for column in self.table.columns)

    @cached_property
    def evidence(self) -> Evidence:
        """How much it seems to have a label of its own."""
        if not self.has_numbers:
            return Evidence.NONE
        is_inferred = self.table.plain is not None  # and so no surer than one class a sheet would be
        return min(likeliest_label(self.table)[0], Evidence.TEXT if is_inferred else Evidence.NAMED)

    def columns_in(self, other: "Part") -> list[int | None] | None:
        """Return where each of its columns is in another part, or None if their columns differ."""
        if not (self.has_numbers and other.has_numbers):
            return None
        return matching_columns((self.title, self.table), (other.title, other.table))


def with_tests(main: Part, parts: list[Part]) -> Table:
    """Return a part's table, with the rows of its test parts, if it has any, added and held out."""
    table = main.table
    tests = [part for part in parts if part.role == "test" != main.role and _is_test_of(main, part, parts)]
    if not tests:
        return table
    joined = stack(table.name, [("train", table), *(("test", part.table) for part in tests)], "set")
    note = f"Took {quoted_list([part.title for part in tests])} as test rows."
    return replace(joined.with_note(note), plain=table.plain or table)


def _is_test_of(main: Part, test: Part, parts: list[Part]) -> bool:
    own = [part for part in parts if part.role != "test" and name_key(part.stem) == name_key(test.stem)]
    if (own and main not in own) or (positions := main.columns_in(test)) is None:
        return False
    label = likeliest_label(main.table)[1]
    if label is None or (at := positions[label.position]) is None:
        return False
    return Profile(at, test.table.columns[at]).could_be_classes


def with_labels_beside(pair: list[Part]) -> Table | None:
    """Join two parts, if one is points and the other just a label for each."""
    if not all(part.is_readable for part in pair):
        return None
    labels, points = sorted(pair, key=lambda part: len(part.table.columns))
    *ids, last = labels.table.columns
    has_ids = len(ids) == 1 and bool(label_rank(last.name)) and labels.columns_in(points) is None
    is_narrow = has_ids or (not ids and (len(points.table.columns) > 1 or not last.is_numeric))
    is_as_long = 0 <= labels.table.row_count - points.table.row_count <= 1  # its header may pass for a label
    if is_narrow and is_as_long and Profile(0, last).could_be_classes:
        return with_labels(points.table, labels.table)
    return None
