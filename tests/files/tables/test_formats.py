"""Spreadsheets, ARFF, Orange and MATLAB."""

import struct

import numpy as np
import pytest
import scipy.sparse

from gdaviz.files.tables import read_table
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import dataset, mat, notes_of, opened, rows_of, table_of, workbook
from tests.files.tables.writers import ods_of, ods_row

ROWS = [[1.234, 2, "A"], [3, 4.5, "A"], [5, 6, "B"], [7, 8, "B"]]
SHEET = [["x", "y", "kind"], *ROWS]
X = np.array([row[:2] for row in ROWS])


def test_the_sheet_with_the_data_is_found_and_another_can_be_chosen(tmp_path, one_process):
    book = workbook(About=[["Read me"], ["Version", 2]], Data=SHEET, More=[["u", "c"], [9, "Z"]])
    table = table_of(tmp_path, book)
    assert (table.sheets, table.options.sheet) == (("About", "Data", "More"), "Data")
    assert rows_of(opened(tmp_path, book)) == ROWS
    for sheet in ("More", "more", "3"):
        assert rows_of(opened(tmp_path, book, sheet=sheet)) == [[9, "Z"]]
    with pytest.raises(InputError, match="no sheet “Gone”"):
        opened(tmp_path, book, sheet="Gone")


def test_a_sheet_with_a_title_an_offset_and_a_remark(tmp_path):
    rows = [["My data"], [], *([None, *row] for row in SHEET)]
    rows[4] += [None, "check this"]
    data = opened(tmp_path, workbook(Data=rows))
    assert (data.schema.features, rows_of(data)) == (("x", "y"), ROWS)


def test_stored_numbers_keep_their_value_beside_text_with_decimal_commas(tmp_path):
    rows = [SHEET[0], ROWS[0], ["3,0", "4,5", "A"], ["5,0", "6,0", "B"], ["7,0", 8, "B"]]
    assert rows_of(opened(tmp_path, workbook(Data=rows))) == ROWS


def test_a_merged_label_covers_its_rows(tmp_path):
    assert rows_of(opened(tmp_path, workbook(merge="C2:C3", Data=SHEET))) == ROWS


def test_ods(tmp_path):
    assert rows_of(opened(tmp_path, ods_of(map(ods_row, SHEET)))) == ROWS


def test_xls(tmp_path):
    def record(kind, layout, *values):
        return struct.pack(f"<HH{layout}", kind, struct.calcsize(f"<{layout}"), *values)

    def cell(row, column, value):
        if isinstance(value, str):
            return record(0x204, f"4HB{len(value)}s", row, column, 0, len(value), 0, value.encode())
        return record(0x203, "3Hd", row, column, 0, value)

    cells = b"".join(cell(r, c, value) for r, row in enumerate(SHEET) for c, value in enumerate(row))
    start, end = record(0x809, "2H12x", 0x600, 5), record(0xA, "")
    stream = start + record(0x85, "I4B4s", 40, 0, 0, 4, 0, b"Data") + end
    stream = (stream + record(0x809, "2H12x", 0x600, 0x10) + cells + end).ljust(4096, b"\0")

    # The container: a header, one sector that chains the others, a directory, and the stream.
    def entry(name, kind, child, first, size):
        encoded = name.encode("utf-16-le")
        return struct.pack("<64sH2B3i36xiQ", encoded, len(encoded) + 2, kind, 1, -1, -1, child, first, size)

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<117i", 1, 1, 0, 4096, -2, 0, -2, 0, 0, *[-1] * 108)
    chain = struct.pack("<128i", -3, -2, *range(3, 10), -2, *[-1] * 118)
    directory = (entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)).ljust(512, b"\0")
    assert rows_of(opened(tmp_path, header + chain + directory + stream)) == ROWS


def test_arff():
    data = dataset(
        "% about\n@RELATION r\n@attribute 'leaf width' REAL\n@attribute\ty\tnumeric\n@attribute note string\n"
        "@attribute Type { 'red oak', elm, unused}\n\n@DATA\n"
        "1, 2, 'it\\'s, so', 'red oak'\n% aside\n3,?,a,elm\n5,6,b,?\n{1 8, 3 elm}\n{0 9}\n7,7,c,elm % why\n"
    )
    assert data.schema.features == ("leaf width", "y")
    assert rows_of(data) == [[1, 2, "red oak"], [5, 6, None], [0, 8, "elm"], [9, 0, "red oak"], [7, 7, "elm"]]


def test_declared_categories_are_no_measurements_and_na_can_be_one():
    arff = "@relation r\n@attribute site {1,2,3}\n@attribute x real\n@attribute zip string\n"
    arff += "@attribute class {NA,01,1}\n@data\n"
    orange = "site\tx\tzip\tclass\nd\tc\ts\td\n\t\t\tclass\n"
    body = "1,0.5,10115,NA\n3,1.5,20095,01\n2,2.5,80331,1\n2,3.5,50667,?\n"
    assert rows_of(dataset(arff + body)) == [[0.5, "NA"], [1.5, "01"], [2.5, "1"], [3.5, None]]
    for text in (arff + body, orange + body.replace(",", "\t")):
        assert "“site” and “zip”, each because the file declares it to hold categories" in notes_of(
            dataset(text)
        )
        assert dataset(text, features=["site", "x"]).schema.features == ("site=2", "site=3", "x")


@pytest.mark.parametrize(
    "header",
    ["k\tx\tw\tother\nd\tc\tc\ta b\nclass\t\tmeta\n", "cD#k\tx\tmC#w\tother\n"],
    ids=["three", "one"],
)
def test_orange_flags(header):
    data = dataset(header + "1\t0.5\t3.5\ta\n2\t1.5\t4.5\tb\n")
    assert (data.schema.label.name, rows_of(data)) == ("k", [[0.5, "1"], [1.5, "2"]])


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "y": [[1], [1], [2], [2]], "C": 3.0},
        {"X": X.T, "y": [1, 1, 2, 2]},
        {"data": np.c_[X, [1, 1, 2, 2]]},
        {"meas": X, "species": np.array(["1", "1", "2", "2"], object)},
        {"meas": X, "species": ["1 ", "1 ", "2 ", "2 "]},
        {"a": X[:, 0], "b": X[:, 1], "label": [1, 1, 2, 2]},
        {"study": {"X": X, "y": [1, 1, 2, 2]}},
        {"Xval": -X, "X": X, "y": [1, 1, 2, 2]},
        {"X": X, "y": [1, 1, 2, 2], "mu": [0.5, 1.5], "Sigma": np.eye(2)},
        {"inputs": X.T, "targets": [[1, 1, 0, 0], [0, 0, 1, 1]]},
        {"X": scipy.sparse.csc_array(X), "y": [1, 1, 2, 2]},
        {"X": X.reshape(4, 1, 2), "y": [1, 1, 2, 2]},
        {"point": [{"a": a, "b": b, "class": c} for (a, b), c in zip(X, "1122", strict=True)]},
        {
            "raw": np.array(
                [["a", "b", "class"], *([*row, c] for row, c in zip(X, "1122", strict=True))], object
            )
        },
    ],
)
def test_mat(tmp_path, one_process, variables):
    assert rows_of(opened(tmp_path, mat(**variables))) == [
        [*row, c] for row, c in zip(X, "1122", strict=True)
    ]


def test_another_matrix_brings_its_own_labels(tmp_path):
    file = mat(X=X, y=[1, 1, 2, 2], Xval=-X, yval=[3, 3, 4, 4])
    assert "Xval" in notes_of(opened(tmp_path, file))
    assert rows_of(opened(tmp_path, file, sheet="Xval"))[0] == [-1.234, -2, "3"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (workbook(Data=SHEET)[:900], "damaged"),
        (workbook(Data=[]), "no rows"),
        (mat(X=X)[:170], "damaged"),
        (mat(note="hello"), "no matrix"),
        (b"MATLAB 7.3 MAT-file".ljust(126) + b"IM", "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"@relation r\n@data\n1,2\n", "no attributes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files(tmp_path, one_process, data, cause):
    with pytest.raises(InputError, match=cause):
        opened(tmp_path, data)


def test_errors_and_cancelling_cross_from_the_other_process(tmp_path):
    with pytest.raises(InputError, match="no sheet") as caught:
        table_of(tmp_path, workbook(Data=SHEET), sheet="Gone")
    assert "--sheet" in caught.value.option
    calls = iter([None, None])
    with pytest.raises(StopIteration):
        read_table(tmp_path / "data", progress=lambda _: next(calls))
