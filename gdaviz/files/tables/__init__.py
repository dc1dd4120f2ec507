"""Tables in: a file becomes a Table, its columns get Roles, and the two make a Dataset."""

from gdaviz.files.tables.building import build_dataset
from gdaviz.files.tables.joining import with_labels
from gdaviz.files.tables.matching import match_dataset
from gdaviz.files.tables.reading import parse_table, read_table, read_tables
from gdaviz.files.tables.roles import AmbiguousLabel, Roles, choose_roles
from gdaviz.files.tables.table import Column, ReadOptions, Table

__all__ = [
    "AmbiguousLabel",
    "Column",
    "ReadOptions",
    "Roles",
    "Table",
    "build_dataset",
    "choose_roles",
    "match_dataset",
    "parse_table",
    "read_table",
    "read_tables",
    "with_labels",
]
