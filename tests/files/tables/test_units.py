"""Numbers that could be misread without a word: thousands, late decimal marks, percentages, and splits."""

import numpy as np
import pytest

from gdaviz.files.tables import ReadOptions, parse_table
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import dataset, matched, notes_of, opened, workbook


@pytest.fixture(autouse=True)
def short_blocks(monkeypatch):
    """So that a few thousand rows reach beyond the first block of text, as 60,000 would."""
    monkeypatch.setattr("gdaviz.files.tables.formats.delimited._BLOCK", 1 << 14)


def table(cells, delimiter="\t", more=None):
    rows = [[str(i % 7), cell, "AB"[i % 2], *([more[i]] if more else [])] for i, cell in enumerate(cells)]
    return "".join(delimiter.join(row) + "\n" for row in [["a", "b", "class", *["set"] * bool(more)], *rows])


@pytest.mark.parametrize("delimiter", "\t;,| ")
def test_hundreds_beside_three_digits_after_a_point_are_asked_about(delimiter):
    text = table(["978", "1.004", "1.250", "860"] * 3, delimiter)
    with pytest.raises(InputError, match=r"could mean 1\.004 or 1004"):
        dataset(text)
    assert dataset(text, decimal=",").values[:2, 1].tolist() == [978, 1004]


@pytest.mark.parametrize("rows", [600, 6_000])
@pytest.mark.parametrize(
    ("early", "late", "delimiter"),
    [("3", "1,326", ";"), ("978", "1,326", "\t"), ("978", "1.326", "\t"), ("1.326", "978", "\t")],
)
def test_an_ambiguous_number_is_asked_about_however_late_it_comes(early, late, delimiter, rows):
    with pytest.raises(InputError, match=r"could mean 1\.326 or 1326"):
        dataset(table([early] * rows + [late, early], delimiter))


@pytest.mark.parametrize("rows", [600, 6_000])
@pytest.mark.parametrize(
    ("late", "expected"),
    [
        (["1,326", "2,5"], [1.326, 2.5]),
        (["1.326", "2.5"], [1.326, 2.5]),
        (["1.326", "1.200,5"], [1326, 1200.5]),
    ],
)
def test_a_late_cell_that_settles_the_mark_settles_it_for_every_row(late, expected, rows):
    cells = ["978"] * rows + late[:1] + ["978"] * rows + late[1:]
    assert dataset(table(cells)).values[[rows, -1], 1].tolist() == expected


def test_a_late_decimal_comma_in_a_sheet(tmp_path):
    rows = [[i % 7 / 2, cell, "AB"[i % 2]] for i, cell in enumerate([978] * 8_000 + ["1,326", "2,5"])]
    assert opened(tmp_path, workbook(S=[["a", "b", "class"], *rows])).values[-2:, 1].tolist() == [1.326, 2.5]


def test_three_decimals_throughout_are_decimals():
    cells = [f"{value:.3f}" for value in np.random.default_rng(0).uniform(10, 20, 40_000)]
    assert dataset(table(cells)).values[:, 1].tolist() == list(map(float, cells))


@pytest.mark.parametrize("bare", [["0.2", "0.45"], ["20", "45"]])
def test_percentages_and_bare_numbers_come_to_one_unit(bare):
    data = dataset(table([*bare, "35%", "12.5 %"] * 2))
    assert data.values[:4, 1].tolist() == pytest.approx([20, 45, 35, 12.5])
    assert "per cent" in notes_of(data)


def test_a_bare_number_that_could_be_either_is_asked_about():
    with pytest.raises(InputError, match="fraction or be in per cent"):
        dataset(table(["0.5", "4%", "0.7", "6%"] * 2))


@pytest.mark.parametrize("fitted", [["0.2", "0.4"], ["20%", "40%"]])
def test_percentages_in_a_second_table_take_the_fitted_unit(fitted):
    first = dataset(table(fitted * 4))
    second = parse_table(table(["20%", "40%"] * 4), ReadOptions())
    rows = matched(second, first.schema, first.class_names, first.values.mean(axis=0))
    assert rows.values == pytest.approx(first.values)


@pytest.mark.parametrize("word", ["val", "Validation", "TEST", "dev", "holdout"])
def test_rows_that_are_marked_as_unseen_are_held_out(word):
    data = dataset(table(["1.5", "2.5", "4"] * 4, more=["train"] * 9 + [word] * 3))
    assert data.held_out.tolist() == [False] * 9 + [True] * 3
    assert "Held out 3 rows" in notes_of(data)


def test_no_note_speaks_of_holding_out_where_every_row_is_fitted():
    for word in ("train", "test"):
        data = dataset(table(["1.5", "2.5", "4"] * 4, more=[word] * 12))
        assert not np.any(data.held_out) and "held out" not in notes_of(data).lower()
