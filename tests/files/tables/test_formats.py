"""Spreadsheets, ARFF, Orange and MATLAB."""

import io
import struct
import zipfile

import numpy as np
import pytest
from scipy.io import savemat

from gdaviz.files.tables import read_table
from gdaviz.model.errors import InputError
from tests.files.tables.helpers import dataset, notes_of, opened, rows_of, table_of, workbook

ROWS = [[1.234, 2, "A"], [3, 4.5, "A"], [5, 6, "B"], [7, 8, "B"]]
SHEET = [["x", "y", "kind"], *ROWS]
X = np.array([row[:2] for row in ROWS])


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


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
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        stored = f' office:value="{value}"' * (kind == "float")
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="{kind}"{stored}>{text}</table:table-cell>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in SHEET)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert rows_of(opened(tmp_path, file.getvalue())) == ROWS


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
        {"Xval": -X, "yval": [3, 3, 4, 4], "X": X, "y": [1, 1, 2, 2]},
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
        (b"MATLAB 7.3 MAT-file".ljust(126) + b"IM", "-v7"),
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
