"""The tables that a document's rows came from, so that they can be read in another way later."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gdaviz.files.tables.content.missing import with_missing
from gdaviz.files.tables.content.table import ReadOptions, Table, TooLarge
from gdaviz.files.tables.judging.asking import choose_roles
from gdaviz.files.tables.judging.lookup import find_column
from gdaviz.files.tables.judging.profiles import Profile
from gdaviz.files.tables.judging.roles import Roles
from gdaviz.files.tables.keeping import build_document
from gdaviz.files.tables.layouts.joining import with_labels
from gdaviz.files.tables.matching import match_document
from gdaviz.files.tables.reading import read_table, read_tables
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.model.edits.data import add_test_rows

Reread = Callable[[ReadOptions, Progress], Table]


@dataclass(frozen=True)
class Source:
    table: Table
    roles: Roles
    reread: Reread
    options: ReadOptions  # only those that the user gave
    tests: tuple[Table, ...] = ()

    def answered(self, roles: Roles, missing: tuple[str, ...] | None) -> "Source":
        """Take the user's answer: the roles, and the codes for a gap if any value was in doubt."""
        table = self.table if missing is None else with_missing(self.table, missing)
        options = self.options if missing is None else replace(self.options, missing=missing)
        return replace(
            self, table=replace(table, plain=None), roles=replace(roles, doubts=()), options=options
        )

    def document(self) -> Document:
        """Build the document as it is read, with the rows of each test table that has its columns."""
        document = build_document(self.table, self.roles)
        for table in self.tests:
            with suppress(InputError):
                document = with_test_rows(document, table)
        return document


def open_source(
    paths: Sequence[Path],
    options: ReadOptions,
    label: str | None = None,
    features: Sequence[str] | None = None,
    labels_from: Path | None = None,
    labelled: bool = True,
    left_out: Sequence[str] | None = None,
) -> Source:
    """Read files without asking: whatever is ambiguous raises InputError. `labelled` seeks a label."""
    table = read_tables(paths, options)
    if labels_from:
        table = with_labels_from(table, labels_from, options)
    elif label is not None:
        table = _reading_with(table, label)
    elif not labelled and not options.layout:
        table = table.plain or table
    roles = choose_roles(table, label, features, labelled, left_out)
    return Source(replace(table, plain=None), roles, partial(read_tables, paths), options)


def with_labels_from(
    table: Table, path: Path, options: ReadOptions, progress: Progress = lambda _: None
) -> Table:
    """Add the labels of a second file to a table that was read with those options."""
    labels = read_table(path, ReadOptions(encoding=options.encoding, missing=options.missing), progress)
    return with_labels(table, labels)


def read_further(paths: Sequence[Path], options: ReadOptions, progress: Progress = lambda _: None) -> Table:
    """Read test rows or new points. The layout that was given for the first table holds only if it fits."""
    if options.layout:
        try:
            return read_tables(paths, options, progress)
        except TooLarge:
            raise
        except InputError:
            options = replace(options, layout=None)
    return read_tables(paths, options, progress)


def with_test_rows(document: Document, table: Table) -> Document:
    return add_test_rows(document, match_document(table, document))


def _reading_with(table: Table, label: str) -> Table:
    """Go back to the table as it lies, if another reading was inferred only for want of this label."""
    plain = table.plain
    if plain is None or (position := find_column(plain, label)) is None:
        return table
    keeps_label = table.options.layout in ("rows", "columns", "fill-down", "side-by-side")
    if keeps_label and find_column(table, label) is not None:
        return table
    return plain if Profile(position, plain.columns[position]).levels > 1 else table
