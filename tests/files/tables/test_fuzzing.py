"""Whatever the bytes, the answer is data or an InputError."""

import io
import random
from contextlib import suppress

import numpy as np
import pytest
from scipy.io import savemat

from gdaviz.files.tables import (
    AmbiguousLabel,
    build_dataset,
    choose_roles,
    match_dataset,
    parse_table,
    with_labels,
)
from gdaviz.model.errors import InputError
from tests.files.tables.helpers import dataset, table_of, workbook
from tests.files.tables.test_resaved import resave

PIECES = [
    *",;\t |\"'#%{}?-.\n\n\n\r\0\\²٣é\ufeff\x1a\x85",
    *[
        "0",
        "1",
        "2",
        "1.5",
        "1,250",
        "1e999",
        "-1e200",
        "9" * 400,
        "NA",
        "inf",
        "A",
        "B",
        "x",
        "y",
        "class",
        "id",
    ],
    *["row", "predicted", "p(A)", "Total", "sep=", "//", "cD#", "#N/A", "@data\n", "@attribute a ", "```"],
]
TRAINING = dataset("x,y,class\n1,2,A\n3,4,B\n")


def mat_file():
    file = io.BytesIO()
    savemat(file, {"X": np.eye(4), "y": np.array(list("AABB"), object), "s": {"n": [1, 2]}})
    return b"MATLAB 5.0".ljust(116) + file.getvalue()[116:]  # without the date


WHOLE_FILES = [
    b"@relation r\n@attribute a real\n@attribute 'c d' {A,'B b'}\n@data\n1,A\n2,'B b'\n{0 3}\n",
    b"a\tb\nc\td\n\tclass\n1\tA\n2\tB\n",
    b"row,x,class,set,predicted,p(A)\n1,2,A,test,A,1\n",
    workbook(Data=[["x", "class"], [1, "A"], [2.5, "B"]]),
]


def random_text(chance):
    return "".join(chance.choices(PIECES, k=chance.randint(0, 40))).encode()


def random_grid(chance):
    width, cells = chance.randint(1, 5), chance.sample([*PIECES, "", "", ""], 5) + list("012")
    lines = [
        chance.choice(",,,; \t").join(chance.choices(cells, k=width)) for _ in range(chance.randint(1, 9))
    ]
    return "\n".join(lines).encode()


def damaged_file(chance):
    return damaged(
        chance, chance.choice(WHOLE_FILES) if chance.random() < 0.6 else resave(chance.random())[0]
    )


def damaged_mat_file(chance):
    return damaged(chance, mat_file())


def damaged(chance, whole):
    data = bytearray(whole)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        insert = chance.choice([b"", chance.randbytes(1), chance.choice(PIECES).encode()])
        data[at : at + chance.choice([0, 1, len(insert), len(insert), 30])] = insert
    return bytes(data)


def check(data):
    assert np.isfinite(data.values).all()
    assert data.values.shape == (len(data.labels), len(data.schema.features)) and len(data.rows) > 0
    assert data.labels.min() >= -1 and data.labels.max() < len(data.class_names)
    assert len(set(data.class_names)) == len(data.class_names) and all(data.class_names)


def use_in_every_way(folder, make, seed):
    """Returns whether the file gave a dataset."""
    chance = random.Random(seed)
    options = chance.choice(
        [{}] * 5 + [{"header": True}, {"header": False}, {"delimiter": " "}, {"decimal": ","}]
    )
    try:
        table = table_of(folder, make(chance), **options)
    except InputError as error:
        assert str(error)
        return False
    assert all(isinstance(column.cell(table.row_count - 1), str) for column in table.columns)
    with suppress(InputError):
        check(match_dataset(table, TRAINING.schema, TRAINING.class_names))
    with suppress(InputError):
        with_labels(parse_table("id,x\n1,2\n3,4\n"), table)
    with suppress(InputError):
        check(build_dataset(table, choose_roles(table, "1", ["2"])))
    try:
        roles = choose_roles(table)
    except AmbiguousLabel as question:
        roles = question.guess
    with suppress(InputError):
        check(build_dataset(table, roles))
        return True
    return False


@pytest.mark.parametrize("make", [random_text, random_grid, damaged_file])
def test_data_or_a_clear_error(tmp_path, one_process, make):
    outcomes = {use_in_every_way(tmp_path, make, seed) for seed in range(400)}
    assert outcomes == {True, False}


def test_damaged_mat_files(tmp_path):
    assert False in {use_in_every_way(tmp_path, damaged_mat_file, seed) for seed in range(5)}


def test_a_file_that_crashes_its_library_is_only_refused(tmp_path):
    data = bytearray(mat_file())
    data[176] = 200  # the type of the first matrix's numbers, which scipy looks up unchecked
    with pytest.raises(InputError, match="damaged"):
        table_of(tmp_path, bytes(data))
