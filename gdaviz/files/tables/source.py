"""The tables that a document's rows came from, so that other columns can be chosen later."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from gdaviz.files.tables.building import build_dataset
from gdaviz.files.tables.matching import match_dataset
from gdaviz.files.tables.roles import Roles
from gdaviz.files.tables.table import ReadOptions, Table
from gdaviz.model.document import Document
from gdaviz.model.edits.data import add_test_rows, document_from
from gdaviz.model.errors import InputError


@dataclass(frozen=True)
class Source:
    table: Table
    roles: Roles
    reread: Callable[[ReadOptions], Table]
    tests: tuple[tuple[Table, int], ...] = ()  # each with the number of its first row in the document

    def document(self) -> Document:
        """Build the document as it is read, with the rows of each test table that has its columns."""
        document = document_from(build_dataset(self.table, self.roles))
        for table, first_row in self.tests:
            with suppress(InputError):
                document = with_test_rows(replace(document, last_row=first_row - 1), table)
        return document


def with_test_rows(document: Document, table: Table) -> Document:
    names = document.class_names
    return add_test_rows(document, match_dataset(table, document.schema, names, document.centre))
