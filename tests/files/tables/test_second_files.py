"""Labels from another file, and other tables matched to a fitted one."""

import pytest

from gdaviz.files.tables import choose_roles, parse_table, with_labels
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import dataset, matched, notes_of, read_as, rows_of

TRAINING = dataset("id,kind,x,y\n1,B,1.5,2\n2,C,3,4\n3,B,5,6\n")


def joined(points, labels):
    table = with_labels(parse_table(points), parse_table(labels))
    return read_as(table, choose_roles(table))


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ("red oak\nelm\nelm\n", ["red oak", "elm", "elm"]),
        ("tree\noak\nelm\nelm\n", ["oak", "elm", "elm"]),
        ("y\n1.0\n0.0\n1.0\n", ["1", "0", "1"]),
        ("   1.0000000e+00\n   0.0000000e+00\n   1.0000000e+00\n", ["1", "0", "1"]),
        ("1 0 1\n", ["1", "0", "1"]),
        ("oak,elm,oak\n", ["oak", "elm", "oak"]),
        (",0\n0,oak\n1,elm\n2,elm\n", ["oak", "elm", "elm"]),
        ("id,tree\n9,ash\n7,oak\n8,elm\n", ["oak", "elm", "ash"]),
    ],
)
def test_labels_from_a_second_file(labels, names):
    data = joined("id,x\n7,0.5\n8,1.5\n9,2.5\n", labels)
    assert rows_of(data) == [[x, name] for x, name in zip([0.5, 1.5, 2.5], names, strict=True)]


def test_labels_must_be_as_many_as_rows():
    with pytest.raises(InputError, match=r"2 labels, but .* 3 rows"):
        joined("1 2\n3 4\n5 6\n", "A\nB\n")


def test_new_labels_replace_the_joined_ones():
    table = with_labels(with_labels(parse_table("1 2\n3 4\n"), parse_table("A\nB")), parse_table("C\nD"))
    assert [column.cell(0) for column in table.columns] == ["1", "2", "C"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("y,extra,x,kind\n8,0,7,C\n10,0,9,B\n", "CB"),
        ("X;Y;Kind\n7;8;C\n9;10;b\n", "CB"),
        ("x,y,class\n7,8,C\n9,10,B\n", "CB"),
        ("y,x\n8,7\n10,9\n", [None, None]),
        ("1,C,7,8\n2,B,9,10\n", "CB"),
        ("C,7,8\nB,9,10\n", "CB"),
        ("1,7,8\n2,9,10\n", [None, None]),
        ("7\t8\n9\t10\n", [None, None]),
    ],
)
def test_matching(text, labels):
    data = matched(parse_table(text), TRAINING.schema, TRAINING.class_names)
    assert rows_of(data) == [[7, 8, labels[0]], [9, 10, labels[1]]]
    assert (data.schema, data.class_names) == (TRAINING.schema, ("B", "C"))


def test_new_classes_come_after_the_given_ones():
    data = matched(parse_table("x,y,kind\n1,2,A\n3,4,B\n"), TRAINING.schema, ["C", "B"])
    assert (data.class_names, data.labels.tolist()) == (("C", "B", "A"), [2, 1])


def test_a_header_is_no_obstacle_if_the_training_table_had_none():
    training = dataset("1,2,A\n3,4,B\n")
    assert rows_of(matched(parse_table("u,v,w\n5,6,B\n"), training.schema, ["A", "B"])) == [[5, 6, "B"]]


def test_text_features_keep_their_levels():
    training = dataset("soil,class\nclay,A\nsand,B\n", features=["soil"])
    data = matched(parse_table("soil,n\nsand,1\npeat,2\n"), training.schema, training.class_names)
    assert data.values.tolist() == [[1]]
    assert "peat" in notes_of(data)


@pytest.mark.parametrize(
    ("text", "cause"), [("x,z\n1,2\n", "lacks the column “y”"), ("1,2,3,4,5\n", "5 columns")]
)
def test_tables_that_do_not_match(text, cause):
    with pytest.raises(InputError, match=cause):
        matched(parse_table(text), TRAINING.schema, TRAINING.class_names)
