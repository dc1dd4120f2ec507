"""Small files that would expand to very much, and stray cells far from their table."""

import gzip
import io
import struct
import sys
import zlib

import h5py
import numpy as np
import openpyxl
import pytest
import scipy.sparse

from gdaviz.files.tables import ReadOptions
from gdaviz.files.tables.content import table
from gdaviz.files.tables.content.table import TooLarge
from gdaviz.files.tables.formats.isolation import read_apart
from gdaviz.model.basics.limits import MAX_READER_BYTES
from tests.files.tables.helpers import labelled, mat, notes_of, opened, points, rows_of, table_of, workbook
from tests.files.tables.writers import mat_7_3, ods_of, ods_row, xlsx_of, zipped

ROWS = labelled(points(0, (10, 10)))
SHEET = [["len", "wid", "tree"], *ROWS]


CELL = "<c><v>1</v></c>"


def shared_text():
    row = '<row><c><v>1.5</v></c><c t="s"><v>0</v></c></row>'
    return xlsx_of(row * 40_000, f"<si><t>{'x' * 32_000}</t></si>")


def diagonal():
    places = ((openpyxl.utils.get_column_letter(at), 10 * at) for at in range(1, 9_000))
    return xlsx_of(
        "".join(f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>' for column, row in places)
    )


def npy_header():
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**4)}
    )
    return file.getvalue()


def packed_matrix():
    packed = zlib.compress(struct.pack("<2I", 14, 3_000_000_000) + bytes(100))
    return mat()[:128] + struct.pack("<2I", 15, len(packed)) + packed


def unwritten_dataset():
    file = io.BytesIO(mat_7_3())
    with h5py.File(file, "r+") as hdf:
        hdf.create_dataset("X", (10**4, 10**6), "f8", chunks=(100, 100))
    return file.getvalue()


BOMBS = {
    "shared text": shared_text,
    "one long row": lambda: xlsx_of(f"<row>{CELL * 9_000}</row>" + f"<row>{CELL}</row>" * 20_000),
    "cells on a diagonal": diagonal,
    "repeated cells": lambda: ods_of([ods_row([1.5], repeats=1_000_000, each=1_000)]),
    "repeated text": lambda: ods_of([ods_row(["x" * 30_000], repeats=1_000_000)]),
    "npy": npy_header,
    "npz": lambda: zipped({"X.npy": npy_header()}),
    "packed matrix": packed_matrix,
    "sparse matrix": lambda: mat(X=scipy.sparse.csc_array(([1.0], ([0], [0])), (4_000_000, 9_000))),
    "MAT 7.3": unwritten_dataset,
    "sparse ARFF": lambda: ("@attribute a real\n" * 5_000 + "@data\n" + "{}\n" * 50_000).encode(),
    "short rows": lambda: gzip.compress(
        b"1," * 9_000 + b"a\n" + (b"1," * 9_000 + b"a\n") * 50 + b"1\n" * 50_000
    ),
    "many rows": lambda: gzip.compress(b"1,a\n" * 5_100_000, 1),
}


@pytest.mark.parametrize("make", BOMBS.values(), ids=BOMBS)
def test_what_would_expand_past_a_limit_is_refused_by_naming_it(tmp_path, make):
    with pytest.raises(TooLarge, match=r"more than (1 GB|5,000,000 rows|100,000,000 cells)"):
        table_of(tmp_path, make())


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"xl/workbook.xml": data})])
def test_unpacking_stops_at_the_limit(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(table, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(TooLarge, match="expands to more than"):
        table_of(tmp_path, pack(b"1,2,a\n" * 10_000))


def greedy(*_):
    return np.empty(MAX_READER_BYTES, np.uint8)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_reader_cannot_take_all_the_memory():
    with pytest.raises(TooLarge, match="more than 3 GB of memory"):
        read_apart(greedy, "data", b"", ReadOptions(), lambda _: None)


def with_strays(cells, merge=None):
    book = openpyxl.load_workbook(io.BytesIO(workbook(merge, Data=SHEET)))
    for place, value in cells.items():
        book.active[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "places", [["Z1048576"], ["XFD1048576"], ["XFD3"], ["A5000"], ["AZ2", "B900", "XFD70000"]]
)
@pytest.mark.parametrize("value", ["x", 7.5])
def test_a_stray_cell_costs_a_table_nothing(tmp_path, one_process, places, value):
    data = opened(tmp_path, with_strays(dict.fromkeys(places, value), merge="C2:C11"))
    assert (rows_of(data), data.document.last_row) == (ROWS, 20)
    assert f"{len(places)} stray cell" in notes_of(data)


def test_a_stray_cell_in_ods(tmp_path, one_process):
    far = [ods_row([], repeats=1_048_000, skip=16_384), ods_row(["x"], skip=16_000)]
    assert rows_of(opened(tmp_path, ods_of([*map(ods_row, SHEET), *far]))) == ROWS


def test_rows_after_a_wide_gap_are_no_strays(tmp_path, one_process):
    far = {
        f"{column}{900_000 + at}": cell
        for at, row in enumerate(ROWS[:2])
        for column, cell in zip("ABC", row, strict=True)
    }
    assert rows_of(opened(tmp_path, with_strays(far))) == ROWS + ROWS[:2]
