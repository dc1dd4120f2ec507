"""Which column is what, and which rows and classes come of it."""

import numpy as np
import pytest

from gdaviz.files.tables import ReadOptions, TableQuestion, choose_roles, parse_table
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import csv_of, dataset, notes_of, read_as, rows_of

N = 60
COLUMNS = {
    "m": lambda random: random.normal(size=N).round(3),  # a measurement
    "t": lambda random: random.choice(["oak", "elm", "ash"], N),
    "b": lambda random: random.integers(0, 2, N),
    "g": lambda random: np.repeat([1, 2, 3], N // 3),
    "r": lambda random: random.integers(1, 11, N),  # a rating
    "a": lambda random: random.integers(20, 45, N),  # an age
    "n": lambda random: np.arange(1, N + 1),
    "i": lambda random: random.choice(900_000, N, replace=False) + 100_000,
    "s": lambda random: [f"S{row}" for row in range(N)],
    "y": lambda random: random.integers(2007, 2010, N),
    "d": lambda random: random.choice(["2024-05-01", "2024-05-02"], N),
    "v": lambda random: random.choice(["train", "val", "test"], N),
    "k": lambda random: np.tile(np.arange(1, N // 3 + 1), 3),  # counted within each class
    "G": lambda random: np.repeat(["oak", "elm", "ash"], N // 3),
    "u": lambda random: ["cm"] * N,
}


def table_with(kinds, header=""):
    random = np.random.default_rng(1)
    return parse_table(csv_of(header, zip(*(COLUMNS[kind](random) for kind in kinds), strict=True)))


@pytest.mark.parametrize(
    ("kinds", "header", "roles"),
    [
        ("mmt", "", "ffL"),
        ("tmm", "", "Lff"),
        ("mtm", "", "fLf"),
        ("mmb", "", "ffL"),
        ("gmm", "", "Lff"),
        ("gmma", "", "Lfff"),
        ("rrrb", "", "fffL"),
        ("trrr", "", "Lfff"),
        ("nmmt", "", "-ffL"),
        ("smmt", "", "-ffL"),
        ("imt", "income,debt,risk", "ffL"),
        ("imt", "PatientID,debt,risk", "-fL"),
        ("nmmt", "X,a,b,c", "-ffL"),
        ("mmtn", "a,b,c,No.", "ffL-"),
        ("nmt", "x,y,c", "ffL"),
        ("mmt", "index,refractive index,glass", "ffL"),
        ("bmmt", "sex,a,b,bought", "fffL"),
        ("tmmt", "species,a,b,sex", "Lff-"),
        ("tmmb", "sex,a,b,Class", "-ffL"),
        ("ngmm", "row.names,y,a,b", "-Lff"),
        ("rbt", "x,y,colour", "ffL"),
        ("rrb", "x,y,c", "ffL"),
        ("tmmy", "bird,a,b,year", "Lff-"),
        ("mmg", "a,b,class_id", "ffL"),
        ("nmmb", "X,x1,x2,y", "-ffL"),
        ("nmmb", "X,Y,Z,c", "fffL"),
        ("mmtd", "a,b,c,when", "ffL-"),
        ("dmmb", "", "-ffL"),
        ("immb", "Timestamp,a,b,c", "-ffL"),
        ("mmtt", "a,b,c,notes", "ffL-"),
        ("mmtt", "a,b,c,train", "ffL-"),
        ("mmgr", "a,b,group,fold", "ffL-"),
        ("mmtv", "a,b,c,part", "ffL-"),
        ("mmbb", "a,b,y_true,y_pred", "ffL-"),
        ("kmmg", "no,a,b,c", "-ffL"),
        ("mmGg", "a,b,species,species_code", "ffL-"),
        ("mmtg", "a,b,species,site_code", "ffLf"),
    ],
)
def test_guesses(kinds, header, roles):
    found = choose_roles(table_with(kinds, header))
    assert (
        "".join("L" if at == found.label else "-f"[at in found.features] for at in range(len(kinds))) == roles
    )
    assert sorted(found.reasons) == [at for at, role in enumerate(roles) if role == "-"]


@pytest.mark.parametrize(
    ("kinds", "names"),
    [
        ("ttmm", "“p” and “q”"),
        ("mtmb", "“s” and “q”"),
        ("mbbm", "“q” and “r”|“r” and “q”"),
        ("bmmg", "“s”"),
        ("tmmt", "“p”"),
    ],
)
def test_rival_labels_are_named(kinds, names):
    with pytest.raises(TableQuestion, match=names) as caught:
        choose_roles(table_with(kinds, "p,q,r,s"))
    assert "--label" in caught.value.option
    assert caught.value.guess.label is not None


@pytest.mark.parametrize(
    ("kinds", "header", "rivals"),
    [
        ("gmmb", "Class,age,fare,Survived", "“Class” and “Survived”|“Survived” and “Class”"),
        ("bmg", "k,x,y", "“k” and “y”"),
    ],
)
def test_a_name_or_a_place_alone_does_not_make_the_label(kinds, header, rivals):
    with pytest.raises(TableQuestion, match=rivals):
        choose_roles(table_with(kinds, header))


@pytest.mark.parametrize("header", ["", "X,u,v,c", "...1,u,v,c", "i,u,v,c", "Trial,u,v,c"])
@pytest.mark.parametrize("labels", ["aaabbb", "000111"])
def test_a_short_table_may_number_its_rows(header, labels):
    rows = [[n / 4, 9 - n / 2, label] for n, label in enumerate(labels)]
    assert rows_of(dataset(csv_of(header, ([n, *row] for n, row in enumerate(rows, 1))))) == rows


def test_a_few_names_are_no_classes():
    assert dataset("Al,1.5,0\nBo,2.5,0\nCy,3,1\nDi,4.5,1\nEd,6,1\n").class_names == ("0", "1")


def test_a_table_without_labels_asks_for_them():
    with pytest.raises(TableQuestion) as caught:
        choose_roles(table_with("mm"))
    assert "--labels-from" in caught.value.option
    assert (caught.value.guess.label, caught.value.guess.features) == (None, (0, 1))


@pytest.mark.parametrize("header", ["", "x,y,class", "a,b,c"])
@pytest.mark.parametrize("labels", ["AABB", "0011", "1212", "ABCD"])
def test_typed_points_are_not_ids(header, labels):
    rows = [[x, y, label] for x, y, label in zip(range(4), [1, 0, 1, 3], labels, strict=True)]
    assert rows_of(dataset(csv_of(header, rows))) == rows


def test_columns_by_name_or_position():
    table = table_with("ttmm", "sp,sex,Leaf.Width,mass")
    roles = choose_roles(table, "2", ["mass", "leaf width"])
    assert (roles.label, roles.features) == (1, (3, 2))
    assert choose_roles(table, features=["sex", "mass"]).label == 0
    for label, features, cause in [("colour", None, "colour"), ("5", None, "“5”"), ("sp", ["sp"], "both")]:
        with pytest.raises(InputError, match=cause):
            choose_roles(table, label, features)


def test_rows_are_dropped_only_for_chosen_columns():
    text = "x,y,note,class\n1,2,,A\nNA,3,a,B\n4,about 3,,A\n5,6,,\n7,1e200,,B\n8,9,,B\n1,1,,A\n"
    data = dataset(text)
    assert data.rows.tolist() == [1, 4, 6, 7]
    assert rows_of(data)[1] == [5, 6, None]
    for said in ("“about 3”", "(row 2) with a missing value in “x”", "No label in 1 row (row 4)"):
        assert said in notes_of(data)
    assert dataset(text, features=["x"]).rows.tolist() == [1, 3, 4, 5, 6, 7]


def test_a_column_that_is_mostly_gaps_costs_no_rows():
    data = dataset("x,extra,class\n1,,A\n2,,B\n3,7.5,A\n4,,B\n")
    assert (data.schema.features, len(data.values)) == (("x",), 4)
    assert "extra" in notes_of(data)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "9", "1.0", "1"], ("1", "9", "10")),
        (["b", "C", "a", "2"], ("2", "a", "b", "C")),
        (["None", "Drug", "NA", "?"], ("Drug", "None")),
        (["EU", "NA", "AS"], ("AS", "EU", "NA")),
        (["+", "-"], ("+", "-")),
        (["+1", "-1"], ("-1", "1")),
        (["5%", "10%"], ("10%", "5%")),
        ([" A", "A ", "A\u00a0", "B"], ("A", "B")),
        (["e\u0301", "\u00e9"], ("é",)),
        (["oak", "oak", "Oak", "oak.", "elm"], ("elm", "oak")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
    ],
)
def test_class_names(labels, classes):
    assert dataset(csv_of("x,class", enumerate(labels, 3))).class_names == classes


def test_too_many_classes():
    with pytest.raises(InputError, match="at most 64"):
        dataset(csv_of("x,c", ((row / 7, f"c{row % 65}") for row in range(650))), label="c")


def test_a_text_feature_becomes_columns_of_0_and_1():
    data = dataset("soil,x,class\nsand,1,A\nclay,2,B\nloam,3,A\n,4,B\n", features=["soil", "x"])
    assert data.schema.features == ("soil=loam", "soil=sand", "x")
    assert data.values.tolist() == [[0, 1, 1], [0, 0, 2], [1, 0, 3]]


@pytest.mark.parametrize("split", [False, True])
def test_exported_points_reopen_as_the_same_data(split):
    header = "row,id,'-y,kind," + "set," * split + "predicted,p(=A),p(NA)"
    rows = [
        [n + 1, n, -n, label, *["train"] * split, "NA", 0.25, 0.75]
        for n, label in enumerate(["'=A", "NA", ""])
    ]
    data = dataset(csv_of(header, rows))
    assert data.schema.features == ("id", "-y")
    assert rows_of(data) == [[0, 0, "=A"], [1, -1, "NA"], [2, -2, None]]


def test_remarks_and_splits_are_not_the_label():
    rows = [
        [n / 7, n % 2, {3: "odd", 8: "check"}.get(n, ""), "test" if n > 8 else "train"] for n in range(12)
    ]
    assert dataset(csv_of("x,c,remark,part", rows)).class_names == ("0", "1")


def test_rows_that_a_table_marks_as_test_rows_are_held_out():
    table = parse_table("x,y,class,set\n1.5,2,a,train\n2.5,,b,test\n3.5,1,b,Test\n4.5,7,a,train\n")
    assert read_as(table, choose_roles(table)).held_out.tolist() == [False, True, False]


@pytest.mark.parametrize("header", ["x,y,c", "a,b,c", "length,width,b", "2019,2020,group"])
def test_a_header_is_found_even_where_its_names_could_be_data(header):
    table = parse_table(f"{header}\n1.5,2,a\n2.5,3,b\n3.5,1,c\n4.5,7,a\n2.2,3,b\n0.5,1,c\n")
    assert (table.names, table.row_count) == (header.split(","), 6)


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("x,c", [[n / 4, "abc"[n % 3]] for n in range(6)]),
        ("0,1,2", [[n + 3, n * n, "ab"[n % 2]] for n in range(6)]),
        ("1,2,3", [[n + 3, n * n, n % 2] for n in range(6)]),
        ("0,1,0", [[n + 1 / 7, n + 1 / 3, n % 2] for n in range(6)]),
        (",0,1,0", [[n, n / 4, n * n, n % 2] for n in range(6)]),
    ],
)
def test_short_and_made_up_headers_are_no_points(header, rows):
    table = parse_table(csv_of(header, rows))
    assert (table.options.header, table.row_count) == (True, 6)


@pytest.mark.parametrize("first", ["0,1,0", "1,2,3", "0,1,2"])
def test_a_typed_point_is_no_made_up_header(first):
    assert parse_table(csv_of(first, [[n + 3, n * n, n % 4] for n in range(12)])).row_count == 13


@pytest.mark.parametrize(
    ("text", "cause", "settled"),
    [
        ("1,5, 3,1, a\n2,5, 3,4, a\n4,1, 0,2, b\n5,5, 1,1, b\n", "decimal marks", {"delimiter": ","}),
        (
            "6 2 2\n1.5 2 0\n2.5 3 0\n3.5 1 0\n4.5 7 1\n2.2 3 1\n0.5 1 1\n",
            "size of the table",
            {"header": True},
        ),
    ],
)
def test_a_table_that_could_mean_two_things_asks_until_it_is_told(text, cause, settled):
    with pytest.raises(TableQuestion, match=cause):
        choose_roles(parse_table(text))
    assert choose_roles(parse_table(text, ReadOptions(**settled))).label is not None
