"""Delimited text, as people and programs write it."""

import numpy as np
import pytest

from gdaviz.files.tables import ReadOptions, TableQuestion, parse_table, read_table, reading
from gdaviz.files.tables.content import table
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import dataset, notes_of, opened, rows_of, table_of

ROWS = [[1.5, 2, "A"], [-3, 4.25, "B"], [5, 6, "A"], [7, 0.5, "B"]]
BODY = "1.5,2,A\n-3,4.25,B\n5,6,A\n7,0.5,B\n"
CLEAN = "x,y,kind\n" + BODY
SPACED = BODY.replace(",", " ")

WITH_HEADER = {
    "clean": CLEAN,
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Survey 2024, second try\n\n" + CLEAN,
    "title with as many cells": "Survey,by Ann,in May\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "details": "Exported,2024-05-01\nRows,4\n\n" + CLEAN,
    "comments": '# a 5" disk, and more\n% two\n' + CLEAN + "# 9,9,B\n",
    "many comments": "# note\n" * 600 + CLEAN,
    "comment below the header": "x,y,kind\n# in cm\n" + BODY,
    "numpy header": "# x y kind\n" + SPACED,
    "numpy header with commas": "# x,y,kind\n" + BODY,
    "units": "x,y,kind\ncm,kg,\n" + BODY,
    "units in brackets": "x,y,kind\n(cm),(kg),(-)\n" + BODY,
    "group names": "Size,,Truth\n" + CLEAN,
    "trailing delimiter in the header only": "x,y,kind,\n" + BODY,
    "trailing delimiter in the rows only": "x,y,kind\n" + BODY.replace("\n", ",\n"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "markdown": "| x | y | kind |\n|---|---|:-:|\n" + "".join(f"| {x} | {y} | {c} |\n" for x, y, c in ROWS),
    "fenced": "```csv\n" + CLEAN + "```\n",
    "R's write.table": '"x" "y" "kind"\n'
    + "".join(f'"{n}" {x} {y} "{c}"\n' for n, (x, y, c) in enumerate(ROWS, 1)),
    "pandas index": ",x,y,kind\n" + "".join(f"{n},{x},{y},{c}\n" for n, (x, y, c) in enumerate(ROWS)),
    "tabs doubled": "x\t\ty\tkind\n1.5\t\t2\tA\n-3\t4.25\tB\n5\t\t6\t\tA\n7\t0.5\tB\n",
    "spaces and decimal commas": "x y kind\n" + SPACED.replace(".", ","),
    "quoted decimal commas": 'x,y,kind\n"1,5",2,A\n-3,"4,25",B\n5,6,A\n7,"0,5",B\n',
    "both decimal marks": "x;y;kind\n1,5;2;A\n-3;4.25;B\n5;6;A\n7;0,5;B\n",
    "single quotes": CLEAN.replace("A", "'A'").replace("B", "'B'"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "spelled numbers": "x,y,kind\n$1.50,+2.,A\n(3),4.25%,B\n５,6e0,A\n0.7D+01,.5,B\n",
    "minus sign": CLEAN.replace("-", "−"),
    "end-of-file mark": CLEAN + "\x1a",
    "comment after a row": "x y kind\n" + SPACED.replace("6 A", "6 A # odd one"),
}


@pytest.mark.parametrize("text", WITH_HEADER.values(), ids=WITH_HEADER)
def test_same_table(text):
    data = dataset(text)
    assert (data.schema.features, data.schema.label.name) == (("x", "y"), "kind")
    assert rows_of(data) == ROWS
    assert data.rows.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        SPACED,
        BODY.replace(",", ";").replace(".", ","),
        SPACED.replace(".", ","),
        "My points\n" + BODY,
        "4,2,oak,elm,ash\n" + BODY,
        "My points\n" + SPACED,
        "# made by hand, in May\n" + BODY,
        "A 1.5 2;\nB -3 4.25;\nA 5 6;\nB 7 0.5",
        "A 1.5 2\nB -3 4.25\nA 5 6\nB 7 0.5",
    ],
)
def test_without_a_header_the_first_row_is_kept(text):
    assert rows_of(dataset(text)) == ROWS


@pytest.mark.parametrize("header", ["0,1,2", "0,1,label", "2020,2021,class"])
def test_numbers_can_be_column_names(header):
    read = parse_table(header + "\n" + "0.5,1.5,0\n2.5,3.5,1\n" * 4)
    assert (read.names, read.row_count) == (header.split(","), 8)


@pytest.mark.parametrize("first", ["0,1,A", "NA,NA,A", "?,2,B", "about 3,2,A", ",2,A", "1,2,", "1,2,C"])
def test_an_odd_first_row_is_still_data(first):
    assert parse_table(f"{first}\n{BODY}").row_count == 5
    assert parse_table(f"x,y,kind\n{first}\n{BODY}").row_count == 5


def test_the_header_guess_can_be_overridden():
    assert parse_table(BODY, ReadOptions(header=True)).names == ["1.5", "2", "A"]
    assert parse_table(CLEAN, ReadOptions(header=False)).columns[0].cell(0) == "x"


@pytest.mark.parametrize("header", ["", "x y c\n"])
def test_most_rows_may_stop_before_the_label(header):
    assert [row[2] for row in rows_of(dataset(header + "1 2 A\n3 4\n5 6\n7 8 B\n9 9\n", layout="rows"))] == [
        "A",
        None,
        None,
        "B",
        None,
    ]


def test_printed_data_frames_may_have_spaces_in_their_names():
    indexed = dataset("   leaf width  leaf mass  c\n0  1.5  2.5  A\n1  3.5  4.5  B\n2  5.5  1.5  A\n")
    assert indexed.schema.features == ("leaf width", "leaf mass")
    tight = dataset("leaf width  leaf mass c\n   1.5   2.5 A\n   3.5   4.5 B\n   5.5   1.5 A\n")
    assert rows_of(tight) == rows_of(indexed) == [[1.5, 2.5, "A"], [3.5, 4.5, "B"], [5.5, 1.5, "A"]]


def test_units_in_the_cells_do_not_make_spaces_the_delimiter():
    assert parse_table("x,y,c\n1.5 cm,2.5 kg,A\n3.5 cm,4.5 kg,B\n").names == ["x", "y", "c"]


def test_missing_and_repeated_names():
    assert parse_table("x,,x,x,c\n1,2,3,4,A\n").names == ["x", "column 2", "x (2)", "x (3)", "c"]


@pytest.mark.parametrize("gap", [" ", "   "])
def test_class_names_with_spaces_in_a_spaced_table(gap):
    lines = [["x", "y", "kind"], ["1", "2", "red oak"], ["3", "4", "elm"], ["5", "6", "red oak"]]
    assert dataset("\n".join(map(gap.join, lines))).class_names == ("elm", "red oak")


@pytest.mark.parametrize("delimiter", ["\t", ";", ","])
def test_class_names_with_numbers(delimiter):
    assert dataset("1.5,5 mg\n2,class 1\n3,5 mg\n".replace(",", delimiter)).class_names == ("5 mg", "class 1")


def test_quoted_cells_hold_delimiters_and_line_breaks():
    assert dataset('x,c\n1,"a, b"\n2,"two\nlines"\n3,"5"" nail"\n').class_names == (
        '5" nail',
        "a, b",
        "two lines",
    )


def test_a_class_may_start_like_a_comment():
    assert dataset("c,x\n#1,2.5\nB,3\n#1,4\nB,5\n").class_names == ("#1", "B")


def test_totals_below_the_data_are_no_class():
    data = dataset("kind,x,y\n" + "A,1,2\nB,3,4.5\n" * 4 + "Mean,2,3.25\nSD,1,1.3\n")
    assert (data.class_names, len(data.values)) == (("A", "B"), 8)
    assert "Mean" in notes_of(data)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x;c\n1.234,5;A\n2.000;B\n", [1234.5, 2000]),
        ('x,c\n"1,234.5",A\n"2,000",B\n', [1234.5, 2000]),
        ('x,c\n"1,234",A\n950,B\n', [1234, 950]),
        ("x;c\n1\u00a0234,5;A\n2'000;B\n", [1234.5, 2000]),
        ("x;c\n1,234;A\n2,500;B\n", [1.234, 2.5]),
        ("x;c\n1.234;A\n2.500;B\n", [1.234, 2.5]),
    ],
)
def test_thousands(text, values):
    assert dataset(text).values[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("text", "comma"), [("x\tc\n1,250\tA\n950\tB\n", 1.25), ("x;c\n1.250;A\n950;B\n", 1250)]
)
def test_an_ambiguous_mark_is_asked_about(text, comma):
    with pytest.raises(TableQuestion, match=r"1\.250 or 1250") as caught:
        dataset(text)
    assert "--decimal" in caught.value.option
    assert dataset(text, decimal=",").values[0, 0] == comma


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y,class\n", "no rows"),
        (",,\n,,\n", "no rows"),
        (CLEAN + "1,5,2,A\n", "Row 5 has 4 values"),
        ("x,y,class\n1,5,2,5,A\n3,5,4,5,B\n1,7,2,1,A\n", "names 3 columns"),
        ("x,y,class\n1,5,2,A\n3,5,4,B\n7,7,2,A\n", "names 3 columns"),
        (CLEAN + '1,2,"A\n' + BODY, "quote"),
        ("<!DOCTYPE html>\n<p>1,2</p>", "web page"),
        ("[[1, 2, 0],\n [3, 4, 1]]", "brackets"),
        ("1 1:0.5 2:0.3\n-1 1:0.2 2:0.1\n", "LIBSVM"),
        ('"x,y,class"\n"1,2,A"\n"3,4,B"\n', "only one column"),
        ('{"x": [1, 2]}', "JSON"),
        ("a,b\nred,A\nblue,B\ngreen,A\n", "no column of numbers"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        dataset(text)
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(
    "option", [{"delimiter": "ab"}, {"decimal": "x"}, {"encoding": "klingon"}, {"encoding": "hex"}]
)
def test_bad_options(tmp_path, option):
    with pytest.raises(InputError) as caught:
        table_of(tmp_path, CLEAN.encode(), **option)
    assert f"--{next(iter(option))}" in caught.value.option


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-8", "Möwe"), ("utf-8-sig", "Möwe"), ("utf-16", "Möwe"), ("cp1252", "Möwe"), ("cp1251", "Чайка")],
)
def test_encodings(tmp_path, encoding, name):
    data = opened(tmp_path, CLEAN.replace("B", name).replace("\n", "\r\n").encode(encoding))
    assert (data.schema.features, data.class_names) == (("x", "y"), ("A", name))


def test_the_encoding_can_be_overridden(tmp_path):
    data = CLEAN.replace("B", "Γλάρος").encode("cp1253")
    assert opened(tmp_path, data, encoding="cp1253").class_names == ("A", "Γλάρος")
    with pytest.raises(InputError, match="not text in the encoding utf-8"):
        opened(tmp_path, data, encoding="utf-8")


def test_paths_that_are_no_files(tmp_path):
    with pytest.raises(InputError, match=r"no file .*gone\.csv"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="at most 10,000"):
        parse_table("1," * 10_000 + "A\n")
    monkeypatch.setattr(table, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="more than 3 rows"):
        parse_table(CLEAN)
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        table_of(tmp_path, CLEAN.encode())


@pytest.fixture(scope="module")
def long_table():
    values = np.random.default_rng(0).normal(size=(30_000, 2))
    return values, [f"{x!r},{y!r},{'AB'[row % 2]}\n" for row, (x, y) in enumerate(values.tolist())]


@pytest.mark.parametrize(
    "odd",
    ["", "\n", "# 1,2,A\n", "1,nan,A\n", "1,inf,A\n", "1_0,2,A\n", "x,y,kind\n", ',2,"two\nlines"\n', ",,\n"],
)
def test_late_oddities_cost_no_other_row(long_table, odd):
    values, lines = long_table
    data = dataset("".join(["x,y,kind\n", *lines[:20_000], odd, *lines[20_000:]]))
    assert np.array_equal(data.values, values)
    assert data.class_names == ("A", "B")
    assert np.array_equal(data.labels, np.arange(len(values)) % 2)


def test_progress_rises_and_cancels(tmp_path, long_table):
    path, shares = tmp_path / "long.csv", []
    path.write_text("".join(long_table[1]))
    read_table(path, progress=shares.append)
    assert len(shares) > 3 and shares == sorted(shares) and shares[-1] == 1

    def cancel(share):
        if share > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        read_table(path, progress=cancel)
