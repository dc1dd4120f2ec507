"""The answer that Enter, or the pasted command, gives to a question about a table."""

import io

import numpy as np
import pytest
from scipy.io import savemat

from gdaviz.files.tables import TableQuestion, choose_roles, parse_table
from gdaviz.files.tables.source import with_test_rows
from gdaviz.model.edits.classes import to_be_classified
from tests.files.tables.helpers import csv_of, dataset, table_of

N, RANDOM = 210, np.random.default_rng(4)
A, B, TREES = *RANDOM.normal(size=(2, N)).round(3), np.tile(["oak", "elm", "ash"], N // 3)


def text(**columns):
    return csv_of(",".join(columns), zip(*columns.values(), strict=True))


def answer(**columns):
    with pytest.raises(TableQuestion) as asked:
        choose_roles(parse_table(text(**columns)))
    return " ".join(asked.value.answer)


@pytest.mark.parametrize(
    ("name", "values", "left_out"),
    [
        ("index", RANDOM.integers(60, 110, N), "none"),
        ("Number", RANDOM.poisson(5, N), "none"),
        ("frequency", RANDOM.integers(200, 900, N), "none"),
        ("Freq", RANDOM.integers(0, 40, N), "Freq"),
        ("age", np.arange(N) + 18, "none"),
        ("LD1", A + B, "LD1"),
    ],
)
def test_a_name_alone_does_not_outweigh_the_values(name, values, left_out):
    assert answer(a=A, b=B, **{name: values}, tree=TREES) == f"--leave-out {left_out}"


def test_a_label_with_too_many_classes_is_not_passed_over_in_silence():
    assert answer(species=[f"s{row % 70}" for row in range(N)], a=A, b=B, tree=TREES) == "--label tree"


def test_a_table_of_categories_and_counts_is_offered_as_such():
    given = answer(soil=["clay", "sand"] * 3, species=TREES[:6], Freq=[3, 0, 8, 12, 1, 40])
    assert given == "--layout counts --features soil"


def test_a_rare_refusal_could_be_no_class():
    assert answer(a=A, b=B, vote=[*TREES[3:], *["Refused"] * 3]) == "--missing vote=Refused"


def test_vectors_beside_a_matrix_can_be_chosen(tmp_path):
    savemat(file := io.BytesIO(), {"Z": np.c_[A, B], "height": A * B, "group": np.arange(N) % 3})
    table = table_of(tmp_path, file.getvalue())
    roles = choose_roles(table)
    assert len(roles.features) == 2 and "stored apart" in roles.reasons[table.names.index("height")]
    assert choose_roles(table, features=["height"]).features == (table.names.index("height"),)


def test_a_class_to_be_classified_stays_so_in_a_test_file():
    rows = text(a=A, b=B, tree=TREES)
    marked = to_be_classified(dataset(rows).document, 0)
    tested = with_test_rows(marked, parse_table(rows))
    assert tested.class_names == marked.class_names and (tested.points.labels < 0).sum() == 2 * N // 3
