"""Tables that lie just inside or outside a rule of the reader."""

import io

import numpy as np
import openpyxl
import pytest
from PIL import Image

from gdaviz.files.tables import ReadOptions, TableQuestion, choose_roles, parse_table, with_labels
from gdaviz.files.tables.content.missing import parse_codes
from gdaviz.files.tables.formats.picture_files import read_picture
from gdaviz.files.tables.source import open_source
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import (
    csv_of,
    dataset,
    labelled,
    mat,
    notes_of,
    opened,
    points,
    rows_of,
    workbook,
)

pytestmark = pytest.mark.usefixtures("one_process")

CLASSES = points(0, (12, 12))
ROWS, (ASH, ELM) = labelled(CLASSES), (each.tolist() for each in CLASSES.values())
LEN, WID, TREE = zip(*ROWS, strict=True)
AT = np.random.default_rng(0).permutation(24)


def text(**columns):
    return csv_of(",".join(columns), zip(*columns.values(), strict=True))


def verdict(name, values):
    """What becomes of one more column: it is kept, left out, or asked about with one of those ready."""
    table = parse_table(text(**{name: values, "len": LEN, "wid": WID, "class": TREE}))
    try:
        return "kept" if 0 in choose_roles(table).features else "left out"
    except TableQuestion as question:
        return "keep?" if 0 in question.guess.features else "leave out?"


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("Unnamed: 0", 100 + 7 * AT, "left out"),
        ("", 100 + 7 * AT, "left out"),
        ("plot_id", 10 + AT // 3 * 5, "left out"),
        ("year", 3 + AT % 9, "kept"),
        ("year", 1990.25 + AT, "kept"),
        ("mass", 1_650 + 3 * AT + AT % 2, "kept"),
        ("mass", 1_950 + 3 * AT + AT % 2, "keep?"),
        ("pay", 40_000 + 100 * AT, "kept"),
        ("stamp", 45_000.5 + 31 * np.sqrt(np.arange(24)) ** 3 / 2, "leave out?"),
        ("count", 0.5 + AT / 7, "kept"),
        ("count", AT % 11 - 5, "kept"),
        ("test score", AT % 2, "kept"),
        ("is_test", AT % 2, "left out"),
        ("species", np.repeat([4, 9], 12), "left out"),
        ("change", [-1, -1, *(0.02 + AT[2:] / 50)], "kept"),
        ("change", [-9, -9, *(AT[2:] / 4 - 2)], "kept"),
    ],
)
def test_a_column_is_judged_by_its_name_and_its_values_together(name, values, expected):
    assert verdict(name, values) == expected


def test_a_count_called_y_is_not_taken_for_the_label():
    rows = text(len=LEN * 2, y=np.arange(48) * 5 % 17, tree=TREE * 2)
    assert dataset(rows).schema.label.name == "tree"


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["known", "unknown"], ("known", "unknown")),
        (["YES", "NO", "NA"], ("NO", "YES")),
        (["ash", "elm", "#REF!"], ("ash", "elm")),
    ],
)
def test_words_for_a_gap_among_the_classes(names, classes):
    assert dataset(text(len=LEN, wid=WID, **{"class": np.resize(names, 24)})).class_names == classes


def test_the_answer_quotes_a_name_with_a_comma_and_names_what_goes_anyway():
    rows = zip(range(1, 25), 2001 + np.arange(24), LEN, TREE, strict=True)
    with pytest.raises(TableQuestion, match="could be dates") as asked:
        dataset('no,"seen, in",len,class\n' + csv_of("", rows))
    assert "Left out in any case: “no”" in "\n".join(asked.value.lines)
    assert parse_codes(asked.value.answer[1]) == ("seen, in",)


def test_dummies_in_the_middle_or_in_two_sets_are_asked_about():
    ash, elm = (np.equal(TREE, name).astype(int) for name in CLASSES)
    for columns in (
        {"len": LEN, "ash": ash, "elm": elm, "wid": WID},
        {"len": LEN, "wet": AT % 2, "dry": 1 - AT % 2, "wid": WID, "ash": ash, "elm": elm},
    ):
        with pytest.raises(TableQuestion, match="just one of “ash” and “elm”"):
            dataset(text(**columns))


def test_groups_take_their_names_from_a_label_of_their_own():
    rows = csv_of(
        "class,len,wid,class,len,wid", (["ash", *a, "elm", *b] for a, b in zip(ASH, ELM, strict=True))
    )
    assert rows_of(dataset(rows)) == ROWS


def test_one_column_a_class_may_follow_the_rows_numbers():
    rows = csv_of(",ash,elm", zip(range(12), LEN[:12], LEN[12:], strict=True))
    assert rows_of(dataset(rows, layout="side-by-side")) == [row[::2] for row in ROWS]


def test_a_header_of_wavelengths_names_the_columns():
    table = parse_table(csv_of("400,410,420,sample", ([*row[:2], row[0] + 1, row[2]] for row in ROWS)))
    assert (table.names, table.row_count) == (["400", "410", "420", "sample"], 24)


def test_a_last_row_of_a_known_class_is_no_total():
    rows = text(site=[*["north"] * 23, "Total"], len=LEN, **{"class": TREE})
    assert len(dataset(rows).rows) == 24


def test_a_column_that_only_one_sheet_has_is_named(tmp_path):
    ash, elm = [["len", "wid"], *ASH], [["wid", "len", "age"], *([b, a, a * b] for a, b in ELM)]
    data = opened(tmp_path, workbook(ash=ash, elm=elm))
    assert rows_of(data) == ROWS and "Left out “age” of “elm”" in notes_of(data)


def test_a_short_sheet_of_new_points_is_no_class(tmp_path):
    assert rows_of(opened(tmp_path, workbook(ash=ASH, elm=ELM, new=ASH[:3]))) == ROWS


def test_a_hidden_sheet_is_read_only_if_it_is_chosen(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Key=ROWS[::-1], Data=ROWS)))
    book["Key"].sheet_state, book.active = "hidden", 1
    book.save(file := io.BytesIO())
    assert rows_of(opened(tmp_path, file.getvalue())) == ROWS
    assert rows_of(opened(tmp_path, file.getvalue(), sheet="Key")) == ROWS[::-1]


def test_a_sheet_with_a_count_rivals_one_with_codes(tmp_path):
    counted = [["len", "lobes"], *zip(LEN, (3 + AT % 7).tolist(), strict=True)]
    coded = [["p", "q", "r"], *zip(LEN, WID, [1, 2] * 12, strict=True)]
    with pytest.raises(TableQuestion, match="“one” and “two” could"):
        opened(tmp_path, workbook(one=counted, two=coded))


def test_labels_for_the_columns_suggest_turning_the_table():
    with pytest.raises(InputError, match="2 labels") as refused:
        with_labels(parse_table(csv_of("", ASH)), parse_table("ash\nelm\n"))
    assert "--layout columns" in refused.value.option


def test_a_label_that_is_yet_to_be_derived_leaves_the_dummies_as_they_are(tmp_path):
    (path := tmp_path / "a.csv").write_text(text(len=LEN, wet=AT % 2, dry=1 - AT % 2))
    assert open_source([path], ReadOptions(), labelled=False).table.names == ["len", "wet", "dry"]


def test_an_infinite_number_in_a_matrix_costs_only_its_row(tmp_path):
    file = mat(X=[[np.inf, 1], *ASH[1:], *ELM], y=TREE)
    assert rows_of(opened(tmp_path, file)) == ROWS[1:]


def test_a_transparent_pixel_is_white_and_a_deep_grey_is_kept(tmp_path):
    Image.fromarray(np.array([[[0, 0, 0, 0], [0, 0, 0, 255]]], np.uint8)).save(tmp_path / "a.png")
    Image.fromarray(np.array([[300, 40_000]], np.uint16)).save(tmp_path / "b.png")
    assert read_picture(tmp_path / "a.png").tolist() == [[255, 0]]
    assert read_picture(tmp_path / "b.png").tolist() == [[300, 40_000]]
