"""Tables in: a file becomes a Table, its columns get Roles, and the two make a Document."""

from gdaviz.files.tables.content.table import Column, ReadOptions, Table
from gdaviz.files.tables.judging.asking import TableQuestion, choose_roles
from gdaviz.files.tables.judging.roles import Roles
from gdaviz.files.tables.keeping import build_document
from gdaviz.files.tables.layouts.joining import with_labels
from gdaviz.files.tables.matching import match_document, match_schema
from gdaviz.files.tables.reading import parse_table, read_table, read_tables

__all__ = [
    "Column",
    "ReadOptions",
    "Roles",
    "Table",
    "TableQuestion",
    "build_document",
    "choose_roles",
    "match_document",
    "match_schema",
    "parse_table",
    "read_table",
    "read_tables",
    "with_labels",
]
