"""Whatever the bytes, the answer is data or an InputError."""

import gzip
import io
import random
from contextlib import suppress
from functools import cache, partial

import numpy as np
import pytest
from scipy.io import savemat

from gdaviz.files.tables import TableQuestion, choose_roles, parse_table, with_labels
from gdaviz.files.tables.content.table import LAYOUTS
from gdaviz.model.basics.errors import InputError
from gdaviz.model.describing.provenance import digest
from tests.files.tables.helpers import dataset, mat, matched, read_as, table_of, workbook
from tests.files.tables.test_binary_formats import WITH_CODES, WITH_NAMES
from tests.files.tables.test_layouts import WRITERS, written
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


def damaged_layout(chance):
    return damaged(chance, written(chance.choice([*WRITERS]), chance.randrange(1000))[0])


def random_variables(chance):
    """A sound MAT-file of matrices, vectors, cells and structs that may not belong together."""
    random_values = np.random.default_rng(chance.randrange(1000))

    def value(depth=0):
        shape = [chance.choice([0, 1, 2, 2, 3, 6, 6, 12]) for _ in range(chance.choice([1, 2, 2, 3]))]
        kind = chance.choice("ffiiibscd"[: 7 if depth else 9])
        if kind == "s":
            return random_values.choice(["a", "b", "class", "NA", ""], shape[:2]).astype(object)
        if kind == "c":
            return np.fromiter([value(1), value(1)], object)
        if kind == "d":
            return variables(1)
        numbers = random_values.choice([*random_values.normal(size=20), np.nan, -999, 1e300], shape)
        return numbers if kind == "f" else random_values.integers(0, 2 if kind == "b" else 3, shape)

    def variables(depth):
        names = "X y a b Xtest ytest train1 test1 names classnames colheaders mu"
        return {name: value(depth) for name in chance.sample(names.split(), chance.randint(1, 4))}

    return mat(**variables(0))


def random_workbook(chance):
    def rows():
        cells = [*chance.sample(["a", "b", "class", "x", None, None, 1.5], 3), 0, 1, 2.5, chance.random()]
        return [chance.choices(cells, k=width) for _ in range(chance.randint(0, 7))]

    width, titles = chance.randint(1, 4), ["a", "b", "train", "test", "test a", "all", "y"]
    return workbook(**{title: rows() for title in chance.sample(titles, chance.randint(1, 4))})


@cache
def sound_file(kind):
    return (WITH_NAMES | WITH_CODES)[kind]()


def damaged_binary_file(chance, kinds=(*WITH_NAMES, *WITH_CODES)):
    whole = sound_file(chance.choice(kinds))
    if whole.startswith(b"\x1f\x8b"):  # or only the checksum would ever fail
        return gzip.compress(damaged(chance, gzip.decompress(whole)))
    return damaged(chance, whole)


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
        [{}] * 5
        + [{"header": True}, {"header": False}, {"delimiter": " "}, {"decimal": ","}]
        + [{"layout": chance.choice([*LAYOUTS, "blocks:2,2"])}] * 3
        + [{"missing": chance.choice([("none",), ("1", "A", "x=2")])}]
    )
    try:
        table = table_of(folder, make(chance), **options)
    except InputError as error:
        assert str(error)
        return False
    assert all(isinstance(column.cell(table.row_count - 1), str) for column in table.columns)
    with suppress(InputError):
        check(matched(table, TRAINING.schema, TRAINING.class_names))
    with suppress(InputError):
        with_labels(parse_table("id,x\n1,2\n3,4\n"), table)
    with suppress(InputError):
        check(read_as(table, choose_roles(table, "1", ["2"])))
    try:
        roles = choose_roles(table)
    except TableQuestion as question:
        roles = question.guess
    except InputError:
        return False
    with suppress(InputError):
        check(data := read_as(table, roles))
        assert all(digest(data.document).lines)
        return True
    return False


@pytest.mark.parametrize("make", [random_text, random_grid, damaged_file, damaged_layout])
def test_data_or_a_clear_error(tmp_path, one_process, make):
    outcomes = {use_in_every_way(tmp_path, make, seed) for seed in range(400)}
    assert outcomes == {True, False}


@pytest.mark.parametrize("make", [random_variables, random_workbook])
def test_any_mix_of_sheets_or_variables(tmp_path, one_process, make):
    assert {use_in_every_way(tmp_path, make, seed) for seed in range(200)} == {True, False}


def test_damaged_numpy_r_and_packed_files(tmp_path, one_process):
    make = partial(damaged_binary_file, kinds=["npy", "npz", "npy of records", "RData", "R list", "gz", "xz"])
    assert {use_in_every_way(tmp_path, make, seed) for seed in range(300)} == {True, False}


@pytest.mark.parametrize("kind", ["mat 4", "mat 7.3 struct", "mat 7.3 sparse", "sav", "dta", "xpt"])
def test_damaged_files_of_the_compiled_libraries(tmp_path, kind):
    make = partial(damaged_binary_file, kinds=[kind])
    assert False in {use_in_every_way(tmp_path, make, seed) for seed in range(3)}


def test_damaged_mat_files(tmp_path):
    assert False in {use_in_every_way(tmp_path, damaged_mat_file, seed) for seed in range(5)}


def test_a_file_that_crashes_its_library_is_only_refused(tmp_path):
    data = bytearray(mat_file())
    data[176] = 200  # the type of the first matrix's numbers, which scipy looks up unchecked
    with pytest.raises(InputError, match="damaged"):
        table_of(tmp_path, bytes(data))
