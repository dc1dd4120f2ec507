"""Columns judged by their values, codes for gaps, and labels that stay as they are written."""

import numpy as np
import pytest

from gdaviz.files.tables import TableQuestion, choose_roles, parse_table
from gdaviz.files.tables.content.missing import parse_codes
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import (
    csv_of,
    dataset,
    labelled,
    matched,
    notes_of,
    opened,
    points,
    read_as,
    rows_of,
    workbook,
)

ROWS = labelled(points(0, (6, 6, 6)))
SHUFFLED = np.random.default_rng(0).permutation(18)


def beside(values, name="Wert", place=0, label="Baum"):
    """The table of ROWS, with one more column."""
    lines = [["len", "wid", label], *map(list, ROWS)]
    for line, value in zip(lines, [name, *values], strict=True):
        line.insert(place, value)
    return csv_of("", lines)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (range(1951, 1969), "date"),
        (2007 + SHUFFLED % 3, "date"),
        (range(1700, 1880, 10), "date"),
        (45010 + 5 * SHUFFLED, "date"),
        (range(36526, 36526 + 18 * 365, 365), "date"),
        (739000 + 3 * SHUFFLED, "date"),
        (20240501 + SHUFFLED, "date"),
        (range(1_700_000_000, 1_700_064_800, 3600), "date"),
        ([*range(101, 107), *range(201, 207), *range(301, 307)], "number the rows"),
        ([*range(1, 7)] * 3, "number the rows"),
        ([1, 2, 3, 4, 6, 7, *range(1, 7), *range(1, 7)], "number the rows"),
        (np.repeat(range(11, 20), 2), "the subjects"),
        (43_001 + 97 * SHUFFLED, "date"),
        (np.repeat([7, 3, 5], 6), "one value in each class"),
        (np.repeat([1, 1, 2], 6), "one value in each class"),
    ],
)
def test_a_column_whose_values_alone_raise_a_doubt_is_asked_about(values, reason):
    with pytest.raises(TableQuestion, match=f"“Wert”.*{reason}"):
        dataset(beside(values, label="class"))
    table = parse_table(beside(values, label="class"))
    assert rows_of(read_as(table, choose_roles(table, left_out=["Wert"]))) == ROWS
    assert choose_roles(table, left_out=["none"]).features == (0, 1, 2)
    assert dataset(beside(values), features=["Wert"]).values[:, 0].tolist() == list(values)


@pytest.mark.parametrize(
    "values",
    [
        30_000 + 1_000 * SHUFFLED,  # salaries
        31_007 + 913 * SHUFFLED,
        1_500 + 53 * SHUFFLED,  # grams
        sorted(20 + 3 * SHUFFLED),  # ages, in order
        1e9 + SHUFFLED / 7,
        82 + SHUFFLED + (SHUFFLED == 16),  # marks, up to 99
        -99 + 11.5 * SHUFFLED,
    ],
)
def test_measurements_of_the_same_size_are_kept(values):
    assert dataset(beside(values)).values[:, 0].tolist() == list(values)


def test_typed_points_may_lie_on_a_line_for_each_class():
    rows = [[x, y, name] for y, name in enumerate("AB") for x in range(1, 7)]
    for header in ("x,y,class", "x1,x2,class"):
        assert rows_of(dataset(csv_of(header, rows))) == rows


@pytest.mark.parametrize("name", ["filter_$", "testIndicator", "is_train", "holdout"])
@pytest.mark.parametrize("place", [0, 3])
def test_a_filter_is_neither_a_feature_nor_the_label(name, place):
    assert rows_of(dataset(beside(SHUFFLED % 2, name, place))) == ROWS


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Wert", range(1, 19)),
        ("year", 2007 + SHUFFLED % 3),
        ("Subject", np.repeat(range(11, 20), 2)),
        ("specimen", [*range(101, 107)] * 3),
        ("y_pred", SHUFFLED % 3),
        ("predclass1", SHUFFLED / 20),
        ("class_code", np.repeat([7, 3, 5], 6)),
    ],
)
def test_a_column_is_left_out_if_it_counts_the_rows_or_its_name_and_values_agree(name, values):
    data = dataset(beside(values, name, label="class"))
    assert rows_of(data) == ROWS and f"“{name}”" in notes_of(data)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("selected", SHUFFLED % 2),
        ("Dis1_1", SHUFFLED / 7 - 1),
        ("prob", SHUFFLED / 20),
        ("Freq", 3 * SHUFFLED),
    ],
)
def test_a_column_whose_name_alone_raises_a_doubt_is_asked_about(name, values):
    with pytest.raises(TableQuestion, match=f"“{name}” could") as caught:
        dataset(beside(values, name, label="class"))
    assert caught.value.answer == ["--leave-out", name]


@pytest.mark.parametrize("name", ["residual sugar", "posterior width", "refractive index", "predator mass"])
def test_a_measurement_may_have_a_word_of_such_a_name(name):
    assert name in dataset(beside(2.5 + SHUFFLED / 7, name)).schema.features


def test_rows_can_stand_for_their_counts():
    data = dataset("x,class,Freq\n1.5,a,2\n2.5,a,0\n3.5,b,1\n", layout="counts")
    assert rows_of(data) == [[1.5, "a"], [1.5, "a"], [3.5, "b"]]


def test_rows_that_are_marked_unknown_are_asked_about_and_a_lone_last_row_is_named():
    with pytest.raises(TableQuestion, match="to be classified") as caught:
        dataset(csv_of("len,wid,class", [*ROWS, *[[1, 2, "Unknown"]] * 5]))
    assert caught.value.answer == ["--missing", "class=Unknown"]
    assert '--missing "class=fossil"' in notes_of(dataset(csv_of("len,wid,class", [*ROWS, [1, 2, "fossil"]])))


@pytest.mark.parametrize("last", [["day", "night"], [0, 1]])
def test_a_last_column_that_the_measurements_know_nothing_of_is_asked_about(last):
    rows = [[*row[:2], ["ash", "elm", "oak"].index(row[2]) + 1, last[at % 2]] for at, row in enumerate(ROWS)]
    with pytest.raises(TableQuestion, match="could be “Beruf” and “Schicht”") as caught:
        dataset(csv_of("len,wid,Beruf,Schicht", (rows[at] for at in SHUFFLED)))
    assert caught.value.guess.label == 2


def test_a_measurement_is_no_label_whatever_it_is_called():
    with pytest.raises(TableQuestion, match="“target” is named like the label, but holds measurements"):
        dataset(csv_of("len,target", (row[:2] for row in ROWS)))


def with_cells(cells, column=0):
    """The table of ROWS, with those cells in its first rows."""
    rows = [[*row[:column], cell, *row[column + 1 :]] for row, cell in zip(ROWS, cells, strict=False)]
    return csv_of("len,wid,class", rows + ROWS[len(cells) :])


@pytest.mark.parametrize(
    "cells", [["-999"], ["-99.9"], ["-9999.0", "-9998"], ["999", "999"], ["-999", "9999", "9999"]]
)
def test_a_code_far_outside_its_column_is_missing(cells):
    data = dataset(with_cells(cells))
    assert rows_of(data) == ROWS[len(cells) :]
    assert "taken as missing" in notes_of(data)
    assert dataset(with_cells(cells), missing=("none",)).values[0, 0] == float(cells[0])


@pytest.mark.parametrize("cells", [["99"], ["-9", "-9"], ["-1", "-1"]])
def test_a_number_that_may_be_a_code_is_asked_about(cells):
    with pytest.raises(TableQuestion, match="could mark a missing value") as caught:
        dataset(with_cells(cells))
    assert caught.value.answer == ["--missing", f"len={cells[0]}"]
    assert rows_of(dataset(with_cells(cells), missing=(f"len={cells[0]}",))) == ROWS[len(cells) :]
    assert len(dataset(with_cells(cells), missing=("NA",)).rows) == 18
    assert len(dataset(with_cells(cells), features=["wid"]).rows) == 18


def test_exported_points_hold_no_codes():
    rows = [[-999, 1.5, "01"], *([*row[:2], "1"] for row in ROWS)]
    text = csv_of("row,len,wid,tree,predicted", ([at, *row, "1"] for at, row in enumerate(rows, 1)))
    assert rows_of(dataset(text)) == rows


def test_given_codes_hold_for_numbers_words_and_labels():
    text = "x,y,class\n0,1.5,a\n2.5,0.0,b\n3.5,Unknown,a\n4.5,2.5,unknown\n5.5,3.5,NA\n"
    assert rows_of(dataset(text, missing=parse_codes("0; unknown"))) == [[4.5, 2.5, None], [5.5, 3.5, None]]
    assert rows_of(dataset(text, missing=parse_codes("y=0, none")))[::2] == [[0, 1.5, "a"], [5.5, 3.5, "NA"]]
    with pytest.raises(InputError, match="“z=0” names no column"):
        dataset(text, missing=("z=0",))


def test_the_codes_of_the_fitted_table_hold_for_a_few_new_points():
    fitted = dataset(with_cells(["-999"]))
    rows = matched(parse_table("len,wid\n-999,10\n9.5,10\n"), fitted.schema, fitted.class_names)
    assert rows.values.tolist() == [[9.5, 10]]


def named(*names):
    return csv_of("len,wid,class", ([*row[:2], names[at // 6]] for at, row in enumerate(ROWS)))


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        (("1.1", "1.10", "1.2"), None),
        (("01", "1", "2"), None),
        (("1.8", "1.9", "1.10"), ("1.10", "1.8", "1.9")),
        (("-.5", "0", ".5"), ("-0.5", "0", "0.5")),
        (("1.0", "2.00", "3.000e+00"), ("1", "2", "3")),
        (("*", "+", "o"), None),
        (("a", ".", "*"), ("a",)),
        (("ash", "elm", "*"), ("ash", "elm")),
        (("1", "2", "-999"), ("1", "2")),
    ],
)
def test_labels_stay_as_written(written, classes):
    assert dataset(named(*written)).class_names == (classes or written)


def test_a_spelling_counts_however_late_it_comes():
    for early, late in (("1", "01"), ("1.1", "1.10"), ("2", "1.10")):
        text = csv_of("x,c", ([at / 7, late if at > 59_000 else early] for at in range(60_000)))
        assert sorted(dataset(text).class_names) == sorted([early, late])


def test_text_and_stored_numbers_in_a_sheet(tmp_path, one_process):
    rows = [[*row[:2], ["01", 1, 1.234][at // 6]] for at, row in enumerate(ROWS)]
    assert opened(tmp_path, workbook(S=[["a", "b", "class"], *rows])).class_names == ("01", "1", "1.234")


def test_a_resaved_test_table_finds_its_classes_by_value():
    fitted = dataset(named("01", "02", "03"))
    rows = matched(parse_table(named(1, 2, 3)), fitted.schema, fitted.class_names)
    assert rows_of(rows) == rows_of(fitted)


def test_halves_are_classes_under_any_name():
    rows = [[*row[:2], "-0.5" if at % 2 else "0.5"] for at, row in enumerate(ROWS[:8])]
    assert rows_of(dataset(csv_of("len,wid,sex", rows))) == rows


@pytest.mark.parametrize("names", [("NA", "LIB", "GRN"), ("Asia", "NA", "Europe")])
def test_na_that_lies_like_a_class_is_asked_about(names):
    with pytest.raises(TableQuestion, match="“NA” could mark rows"):
        dataset(named(*names))
    assert set(dataset(named(*names), missing=("none",)).class_names) == set(names)
    assert set(dataset(named(*names), missing=("NA",)).class_names) == set(names) - {"NA"}


def test_rows_to_classify_may_follow_with_na():
    assert dataset(named("ash", "elm", "NA")).class_names == ("ash", "elm")


def test_a_class_that_loses_every_row_is_named_first():
    data = dataset(csv_of("len,wid,class", ([a, "" if name == "elm" else b, name] for a, b, name in ROWS)))
    assert data.document.omissions.classes == ("elm",) and "“elm”" in data.notes[0]
    assert (
        dataset(csv_of("len,wid,class", [*ROWS, ["len", "wid", "class"], *ROWS])).document.omissions.classes
        == ()
    )


@pytest.mark.parametrize(
    "header", [",len,married,state", ",1950,1960,1970"], ids=["a name that is also a value", "years"]
)
def test_a_header_with_an_empty_corner(header):
    rows = [[at + 1, at / 4, at * at, "married" if "state" in header else 3 - at] for at in range(5)]
    assert parse_table(csv_of(header.replace("married,state", "age,married"), rows)).row_count == 5


def test_a_gap_among_a_few_numbers_is_noted_once_as_among_many():
    rows = [f"{at * 0.37:.2f},{at % 3},{'ab'[at % 2]}" for at in range(30)]
    read = dataset("\n".join(["size,arm,class", *rows, "1.5,NA,a"]))
    (note,) = read.notes
    assert note == "Left out 1 row (row 31) with a missing value in “arm”."
