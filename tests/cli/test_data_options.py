"""Layouts, several files, missing codes and second files of labels, on the command line."""

import argparse
from pathlib import Path

import pytest

from gdaviz.cli.source import add_source_arguments, load_with_source
from tests.files.tables.helpers import csv_of, labelled, points, workbook

CLASSES = points()
ROWS = labelled(CLASSES)


@pytest.fixture(autouse=True)
def files(gdaviz):
    for name, rows in CLASSES.items():
        Path(f"{name}.txt").write_text(csv_of("", rows))
    Path("x.dat").write_text(csv_of("", (row[:2] for row in ROWS)))
    Path("y.dat").write_text(csv_of("", (row[2:] for row in ROWS)))


def counts(outcome):
    return {each["name"]: each["count"] for each in outcome.json["classes"]}


@pytest.mark.parametrize("line", ["ash.txt elm.txt --json", "ash.txt --json elm.txt", "x.dat y.dat --json"])
def test_several_files(gdaviz, line):
    assert counts(gdaviz(f"fit {line}")) == {"ash": 6, "elm": 6}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit ash.txt example:iris", "only tables"),
        ("fit a.gdaviz ash.txt", "only tables"),
        ("predict m.json ash.txt --on x.dat", "only tables"),
        ("fit ash.txt gone.txt", "no file gone.txt"),
        ("predict ash.txt elm.txt -o elm.txt", "would be lost"),
        ("fit ash.txt elm.txt --test x.dat", "--test-labels-from"),
        ("fit ash.txt elm.txt --test-labels-from y.dat", "--test"),
        ("fit example:iris --layout columns", "Leave out --layout"),
        ("fit x.dat --layout blocks:5,5", "add up to 10"),
        ("fit x.dat --missing", "--missing"),
    ],
)
def test_refusals(gdaviz, line, cause):
    status, _, said = gdaviz(line)
    assert status == 2 and cause in said and said.count("\n") == 1


def test_a_test_table_takes_its_labels_from_a_second_file(gdaviz):
    result = gdaviz("fit x.dat --labels-from y.dat --test x.dat --test-labels-from y.dat --json").json
    assert result["test"]["confusion"] == result["training"]["confusion"] == [[6, 0], [0, 6]]


def test_blocks_hold_for_test_rows_but_not_for_new_points(gdaviz):
    assert gdaviz("fit x.dat --layout blocks:6,6 --test x.dat --json").json["test"]["errors"] == 0
    rows = gdaviz("predict x.dat --layout blocks:6,6 --on x.dat").rows
    assert [(row["label"], row["predicted"]) for row in rows] == [("", name) for name in "111111222222"]


def test_a_layout_that_new_points_do_not_have_is_dropped_for_them(gdaviz):
    Path("t.csv").write_text(
        csv_of("", ([*row[:2], int(row[2] == "ash"), int(row[2] == "elm")] for row in ROWS))
    )
    assert len(gdaviz("predict t.csv --layout one-hot --on ash.txt").rows) == 6


def test_missing_codes_may_be_negative_and_stay_with_the_parameters(gdaviz):
    Path("t.csv").write_text(csv_of("len,wid,class", [[-5, 1, "ash"], [1, -7, "elm"], *ROWS]))
    assert gdaviz("fit t.csv --missing -5,-7 -o m.json --json").json["n"] == 12
    Path("new.csv").write_text("len,wid\n-5,10\n9.5,10\n")
    assert [row["row"] for row in gdaviz("predict m.json --on new.csv").rows] == ["2"]


def test_a_named_label_comes_before_an_inferred_layout(gdaviz):
    sheets = {
        name: [["a", "b", "lobes"], *([*row, 3 + at % 2] for at, row in enumerate(rows))]
        for name, rows in CLASSES.items()
    }
    Path("t.xlsx").write_bytes(workbook(**sheets))
    assert counts(gdaviz("fit t.xlsx --json")) == {"ash": 6, "elm": 6}
    assert counts(gdaviz("fit t.xlsx --label lobes --json")) == {"3": 3, "4": 3}


def test_the_window_gets_the_source_of_a_table_that_is_opened_with_options():
    add_source_arguments(parser := argparse.ArgumentParser())
    document, source = load_with_source(parser.parse_args(["x.dat", "--layout", "blocks:6,6"]))
    assert source.options.layout == "blocks:6,6" and source.document().schema == document.schema
    assert load_with_source(parser.parse_args(["example:iris"]))[1] is None
