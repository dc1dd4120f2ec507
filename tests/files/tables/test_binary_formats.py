"""MAT-files of every version, numpy, SPSS, Stata, SAS, R and packed files; and formats that are not read."""

import bz2
import datetime
import gzip
import lzma
import pickle
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from gdaviz.files.tables import TableQuestion
from gdaviz.files.tables.formats import r_files
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import (
    csv_of,
    labelled,
    mat,
    matched,
    notes_of,
    opened,
    points,
    rows_of,
    table_of,
)
from tests.files.tables.writers import mat_7_3, npy, npz, r_file, statistics_file, zipped

ROWS = labelled(points())
X, NAMES, Y = np.array([row[:2] for row in ROWS]), [row[2] for row in ROWS], np.repeat([1.0, 2.0], 6)
CODED = [[*row, str(int(code))] for row, code in zip(X.tolist(), Y, strict=True)]
COLUMNS = {"len": X[:, 0], "wid": X[:, 1]}
FRAME = pd.DataFrame(COLUMNS | {"tree": pd.Categorical(NAMES, ["elm", "unused", "ash"])})
TEXT = csv_of("len,wid,tree", ROWS).encode()

WITH_NAMES = {
    "mat 4": lambda: mat("4", meas=X, species=NAMES),
    "mat 7.3": lambda: mat_7_3(meas=X, species=NAMES),
    "mat 7.3 struct": lambda: mat_7_3(s={"X": X, "y": Y, "classnames": ["ash", "elm"], "about": "leaves"}),
    "npz": lambda: npz(X=X, y=NAMES),
    "npz of bytes": lambda: npz(arr_0=X, arr_1=np.array(NAMES, "S")),
    "npy of records": lambda: npy(np.rec.fromarrays([*X.T, NAMES], names="len,wid,tree")),
    "sav": lambda: statistics_file(
        "sav", COLUMNS | {"tree": Y}, variable_value_labels={"tree": {1: "ash", 2: "elm"}}
    ),
    "zsav": lambda: statistics_file("sav", COLUMNS | {"tree": NAMES}, compress=True),
    "por": lambda: statistics_file("por", COLUMNS | {"tree": NAMES}),
    "dta": lambda: statistics_file(
        "dta", COLUMNS | {"tree": Y.astype("i4")}, variable_value_labels={"tree": {1: "ash", 2: "elm"}}
    ),
    "old dta": lambda: statistics_file("dta", COLUMNS | {"tree": NAMES}, version=8),
    "xpt": lambda: statistics_file("xport", COLUMNS | {"tree": NAMES}),
    "RData": lambda: r_file("rda", {"leaves": FRAME, "note": np.array(["May"])}),
    "RData as text": lambda: r_file("rda", {"leaves": FRAME}, file_format="ascii", compression=None),
    "rds": lambda: r_file("rds", FRAME, compression="xz"),
    "R list": lambda: r_file("rda", {"study": {"x": X, "y": pd.Categorical(NAMES)}}),
    "R frame and factor": lambda: r_file("rda", {"x": pd.DataFrame(COLUMNS), "y": pd.Categorical(NAMES)}),
    "gz": lambda: gzip.compress(TEXT),
    "bz2": lambda: bz2.compress(TEXT),
    "xz": lambda: lzma.compress(TEXT),
    "Ctrl-Z": lambda: TEXT + b"\x1a",
    "Ctrl-Z after the last cell": lambda: TEXT.rstrip() + b"\x1a\r\n",
}
WITH_CODES = {
    "mat 4 sparse": lambda: mat("4", X=scipy.sparse.csc_array(X), y=Y),
    "mat 7.3 sparse": lambda: mat_7_3(X=scipy.sparse.csc_array(X), y=Y),
    "npy": lambda: npy(np.c_[X, Y]),
    "npy.gz": lambda: gzip.compress(npy(np.asfortranarray(np.c_[Y, X]).astype(">f8"))),
}


@pytest.mark.parametrize("kind", [*WITH_NAMES, *WITH_CODES])
def test_the_same_rows_come_from_each_format(tmp_path, one_process, kind):
    data = opened(tmp_path, (WITH_NAMES | WITH_CODES)[kind]())
    expected = ROWS if kind in WITH_NAMES else CODED
    assert [row[2] for row in rows_of(data)] == [row[2] for row in expected]
    assert data.values == pytest.approx(X, rel=1e-12)


@pytest.mark.parametrize("kind", ["mat 7.3", "npz", "sav", "RData"])
def test_each_library_also_works_in_its_own_process(tmp_path, kind):
    assert rows_of(opened(tmp_path, WITH_NAMES[kind]())) == ROWS


def test_spss_declarations_are_honoured(tmp_path, one_process):
    columns = COLUMNS | {
        "wid": [13.75, *X[1:, 1]],
        "day": [datetime.date(2024, 5, 1 + at) for at in range(12)],
        "site": np.tile([1.0, 2.0, 3.0], 4),
        "sex": np.tile([1.0, 2.0], 6),
        "liking": np.tile([1.0, 2.0, 3.0, 2.0], 3),
        "class": [*Y[:-1], 8],
    }
    file = statistics_file(
        "sav",
        columns,
        missing_ranges={"wid": [13.75], "class": [8]},
        variable_measure={"site": "nominal", "liking": "ordinal", "len": "nominal"},
        variable_value_labels={
            "sex": {1: "f", 2: "m"},
            "liking": {1: "low", 2: "fair", 3: "high"},
            "class": {1: "ash", 2: "NA", 8: "refused"},
        },
    )
    data = opened(tmp_path, file)
    assert (data.schema.features, data.class_names) == (("len", "wid", "liking"), ("ash", "NA"))
    assert (data.rows[0], data.labels[-1], data.values[0, 2]) == (2, -1, 2)
    assert "“day”" in notes_of(data)


def test_value_labels_mark_refusals_and_scales_and_never_merge_classes(tmp_path, one_process):
    columns = {
        "trust": [77.0, 0, 10, 3, 8, 1, 5, 5, 2, 9, 4, 7],
        "q1": np.tile([1.0, 2, 3, 2], 3),
        "class": [1.0, 2, 3] * 4,
    }
    labels = {
        "trust": {0: "None", 10: "Complete", 77: "Refusal"},
        "q1": {1: "Disagree", 2: "Neutral", 3: "Agree"},
        "class": {1: "north", 2: "other", 3: "other"},
    }
    data = opened(tmp_path, statistics_file("sav", columns, variable_value_labels=labels))
    assert (data.schema.features, data.rows[0]) == (("trust", "q1"), 2)
    assert data.class_names == ("north", "other (2)", "other (3)")


def test_a_stray_byte_asks_for_the_encoding_and_a_far_date_costs_nothing(tmp_path, one_process):
    stray = statistics_file(
        "sav", COLUMNS | {"class": Y}, variable_value_labels={"class": {1: "ashQ", 2: "elm"}}
    )
    with pytest.raises(TableQuestion) as caught:
        opened(tmp_path, stray.replace(b"ashQ", b"as\xe9h"))
    assert caught.value.answer == ["--encoding", "latin-1"]
    assert opened(tmp_path, stray.replace(b"ashQ", b"as\xe9h"), encoding="latin-1").class_names[0] == "aséh"
    dated = statistics_file(
        "dta", COLUMNS | {"seen": 4e6 + X[:, 0], "tree": NAMES}, variable_format={"seen": "%td"}
    )
    assert rows_of(opened(tmp_path, dated)) == ROWS


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("other", ["table(iris$Species)", "function(x) x", "lm(Sepal.Width ~ Species, iris)"])
def test_a_workspace_gives_its_data_whatever_else_it_holds(tmp_path, one_process, other):
    script = f"iris <- iris; other <- {other}; save(iris, other, file = 'w.RData')"
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    assert opened(tmp_path, (tmp_path / "w.RData").read_bytes()).values.shape == (150, 4)


def test_matrices_that_could_lie_either_way_are_asked_about_and_test_matrices_find_their_labels(
    tmp_path, one_process
):
    random = np.random.default_rng(0)
    with pytest.raises(TableQuestion, match="in each row or in each column"):
        opened(tmp_path, mat(ash=random.random((16, 20)), elm=random.random((16, 20))))
    file = mat(training=X.T, trainingd=Y, testdata=X[2:].T, testdatad=Y[2:])
    assert opened(tmp_path, file).held_out.sum() == 10
    with pytest.raises(InputError, match="“gnd” has 70 different values"):
        opened(tmp_path, mat(fea=random.random((210, 3)), gnd=np.repeat(range(70), 3)))


def test_stata_missing_marks(tmp_path, one_process):
    columns = {"len": np.array(["a", *X[1:, 0]], object), "wid": X[:, 1], "tree": NAMES}
    file = statistics_file("dta", columns, missing_user_values={"len": ["a"]})
    assert rows_of(opened(tmp_path, file)) == ROWS[1:]


def test_r_gaps(tmp_path, one_process):
    frame = FRAME.assign(
        leaves=pd.array([None, *range(40, 18, -2)], "Int32"), tree=pd.Categorical([*NAMES[:-1], None])
    )
    data = opened(tmp_path, r_file("rds", frame))
    assert (data.rows[0], data.labels[-1], data.values[0, 2]) == (2, -1, 40)


def test_named_columns_are_never_matched_by_position(tmp_path, one_process):
    fitted = opened(tmp_path, TEXT)
    other = table_of(tmp_path, statistics_file("sav", {"mass": X[:, 0], "age": X[:, 1], "tree": NAMES}))
    with pytest.raises(InputError, match="lacks the columns"):
        matched(other, fitted.schema, fitted.class_names)
    assert rows_of(matched(table_of(tmp_path, npz(X=X, y=NAMES)), fitted.schema, ["ash", "elm"])) == ROWS


def test_without_the_extra_for_r_the_message_has_the_command(tmp_path, one_process, monkeypatch):
    monkeypatch.setattr(r_files, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r'pip install "\.\[r\]"'):
        opened(tmp_path, WITH_NAMES["RData"]())


class Trap:
    """Loading its pickle makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("protocol", range(6))
def test_pickles_are_named_and_never_loaded(tmp_path, one_process, protocol):
    trap = Trap(tmp_path / "loaded")
    pickled, objects = pickle.dumps({"X": trap}, protocol), np.array([trap] * 12)
    for file in (
        pickled,
        gzip.compress(pickled),
        zipped({"m/data.pkl": pickled}),
        npy(objects),
        npz(X=X, y=objects),
    ):
        with pytest.raises(InputError, match="pickle"):
            opened(tmp_path, file)
    assert not trap.path.exists()


def test_a_matlab_object_is_named_where_it_may_hold_the_label(tmp_path, one_process):
    with pytest.raises(InputError, match=r"“T”.*writetable"):
        opened(tmp_path, mat_7_3(T=None))
    with pytest.raises(TableQuestion, match="“species”"):
        opened(tmp_path, mat_7_3(meas=np.c_[X, Y], species=None))
    assert rows_of(opened(tmp_path, mat_7_3(X=X, y=Y, model=None))) == CODED


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        (b"PAR1\x15\x04\0\0PAR1", "Parquet"),
        (b"ARROW1\0\0\xff\xff", "Feather"),
        (b"SQLite format 3\0\x10\0", "SQLite"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        (b"%PDF-1.4\n1 0 obj\n", "PDF"),
        (b"iris.csv".ljust(257, b"\0") + b"ustar\0", "tar archive"),
        (b"GIF89a\x01\0\x01\0\0\0\0", "image/gif"),
        (zipped({"iris.csv": TEXT}), "zip archive.*“iris.csv”"),
        (zipped({"word/document.xml": ""}), "Word"),
        (gzip.compress(gzip.compress(TEXT)), "packed twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(tmp_path, file, kind):
    with pytest.raises(InputError, match=kind) as caught:
        opened(tmp_path, file)
    assert "damaged" not in str(caught.value) and "encoding" not in caught.value.option


@pytest.mark.parametrize("kind", ["mat 7.3", "npz", "npy of records", "sav", "dta", "rds", "gz"])
def test_a_file_that_is_cut_short_is_called_damaged(tmp_path, one_process, kind):
    whole = WITH_NAMES[kind]()
    with pytest.raises(InputError, match="damaged"):
        opened(tmp_path, whole[: 2 * len(whole) // 3])


@pytest.mark.parametrize("start", ["A\n2\n", "X\n", "BZh9,b\n", "cnumber,b\n", "PAR1,b\n", "(lp,b\n"])
def test_text_that_starts_like_a_signature_is_text(tmp_path, start):
    assert table_of(tmp_path, (start + "1,2\n" * start.count(",") + "3\n").encode()).row_count >= 1


def test_a_weak_guess_at_the_encoding_is_named_only_where_it_matters(tmp_path):
    text = TEXT.decode().replace("elm", "Möwe")
    table = table_of(tmp_path, text.encode("cp1252"))
    assert table.is_encoding_unsure and table.options.encoding in table.notes[-1]
    assert not table_of(tmp_path, text.encode("cp1252"), encoding="cp1252").is_encoding_unsure
    assert not any(table_of(tmp_path, file).is_encoding_unsure for file in (TEXT, text.encode()))
