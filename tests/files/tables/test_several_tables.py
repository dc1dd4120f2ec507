"""Several sheets, matrices or files: one class each, training and test rows, or unrelated."""

import numpy as np
import pytest

from gdaviz.files.tables import ReadOptions, TableQuestion, choose_roles, read_tables
from gdaviz.model.basics.errors import InputError
from tests.files.tables.helpers import (
    csv_of,
    labelled,
    mat,
    notes_of,
    opened,
    points,
    read_as,
    rows_of,
    workbook,
)

pytestmark = pytest.mark.usefixtures("one_process")

CLASSES, LATER = points(0, (8, 10)), points(1, (4, 5))
ROWS, TEST_ROWS = labelled(CLASSES), labelled(LATER)
ASH, ELM = CLASSES.values()
X, Y = np.vstack([ASH, ELM]), np.repeat([1, 2], [8, 10])
TEST_X, TEST_Y = np.vstack([*LATER.values()]), np.repeat([1, 2], [4, 5])


def sheet(rows, header="len,wid"):
    return [header.split(","), *(rows.tolist() if isinstance(rows, np.ndarray) else rows)]


def coded(rows):
    return [[*row[:-1], {"ash": "1", "elm": "2"}[row[-1]]] for row in rows]


def together(folder, layout=None, **texts):
    paths = [folder / name.replace("_dot_", ".") for name in texts]
    for path, text in zip(paths, texts.values(), strict=True):
        path.write_text(text)
    table = read_tables(paths, ReadOptions(layout=layout))
    return read_as(table, choose_roles(table))


@pytest.mark.parametrize(
    "sheets",
    [
        {"ash": sheet(ASH), "elm": sheet(ELM)},
        {"ash": ASH.tolist(), "elm": ELM.tolist()},
        {"ash": sheet(ASH), "elm": sheet(ELM[:, ::-1], "wid,len")},
        {"ash": sheet(ASH), "elm": sheet(ELM, "len,widht")},
        {"ash": sheet(ASH, "len_ash,wid_ash"), "elm": sheet(ELM, "len_elm,wid_elm")},
        {"About": [["Leaves of two trees"]], "ash": sheet(ASH), "elm": sheet(ELM), "Sheet3": []},
        {"ash": sheet(ASH), "elm": sheet(ELM), "Means": sheet([[1.5, 2.5], [3.5, 4.5]])},
        {"ash": sheet(ASH), "elm": sheet(ELM), "test": sheet(TEST_X)},
        {"ash": sheet(ROWS[:8], "len,wid,class"), "elm": sheet(ROWS[8:], "len,wid,class")},
    ],
)
@pytest.mark.parametrize("layout", [None, "per-sheet"])
def test_one_class_a_sheet(tmp_path, sheets, layout):
    assert rows_of(opened(tmp_path, workbook(**sheets), layout=layout)) == ROWS


def test_a_count_in_each_sheet_is_not_the_label(tmp_path):
    counted = {name: np.c_[rows, 3 + np.arange(len(rows)) % 3] for name, rows in CLASSES.items()}
    book = workbook(**{name: sheet(rows, "len,wid,lobes") for name, rows in counted.items()})
    assert rows_of(opened(tmp_path, book)) == labelled(counted)


@pytest.mark.parametrize(
    "sheets",
    [
        {
            name: sheet([[*row, "FM"[at % 2]] for at, row in enumerate(rows)], "len,wid,sex")
            for name, rows in CLASSES.items()
        },
        {"ash": sheet(ASH), "elm": sheet(ELM), "oak": sheet(ELM, "height,girth")},
        {
            name: sheet(np.c_[rows, np.arange(len(rows)) % 3], "len,wid,quality")
            for name, rows in CLASSES.items()
        },
        {"Control": sheet(ASH), "Test": sheet(ELM)},
    ],
)
def test_sheets_that_could_be_classes_or_not_are_asked_about(tmp_path, sheets):
    with pytest.raises(TableQuestion, match="each sheet could be a class") as caught:
        opened(tmp_path, workbook(**sheets))
    assert "--layout per-sheet" in caught.value.option
    assert len(opened(tmp_path, workbook(**sheets), layout="per-sheet").rows) == 18


def test_sheets_with_a_label_of_their_own_are_no_classes(tmp_path):
    book = workbook(May=sheet(ROWS, "len,wid,class"), June=sheet(TEST_ROWS, "len,wid,class"))
    assert rows_of(opened(tmp_path, book)) == ROWS


def test_the_sheet_with_a_label_is_found_and_two_are_asked_about(tmp_path):
    sheets = {"ch2": sheet(X, "p,q"), "ch6": sheet(ROWS, "len,wid,tree")}
    data = opened(tmp_path, workbook(**sheets))
    assert rows_of(data) == ROWS and "Read the sheet “ch6”" in notes_of(data)
    with pytest.raises(TableQuestion, match="“ch6” and “ch7” could"):
        opened(tmp_path, workbook(**sheets, ch7=sheet(TEST_ROWS, "a,b,class")))


def test_a_missing_label_lists_the_other_sheets(tmp_path):
    with pytest.raises(TableQuestion, match="also holds “two” and “three”") as caught:
        opened(tmp_path, workbook(one=sheet(X), two=sheet(X, "p,q"), three=[["Sources"]]))
    assert "--sheet" in caught.value.option


def test_points_and_labels_on_two_sheets(tmp_path):
    assert rows_of(opened(tmp_path, workbook(X=X.tolist(), y=[row[2:] for row in ROWS]))) == ROWS


@pytest.mark.parametrize(
    "variables",
    [
        {"ash": ASH, "elm": ELM},
        {"ash": ASH.T, "elm": ELM.T},
        {"ash": ASH, "elm": ELM, "Sigma": np.eye(2), "S1": np.eye(2) * 1.5, "mu": [1.5, 2]},
        {"ash": ASH, "elm": ELM, "xnew": TEST_X},
    ],
)
def test_one_class_a_matrix(tmp_path, variables):
    assert rows_of(opened(tmp_path, mat(**variables))) == ROWS


def test_classes_in_a_cell_array_in_pages_and_in_vectors(tmp_path):
    cells = np.fromiter([ASH, ELM], object)
    assert opened(tmp_path, mat(c=cells)).values.tolist() == X.tolist()
    data = opened(tmp_path, mat(c=np.dstack([ASH, ELM[:8]])))
    assert (data.class_names, data.values.tolist()) == (("c(1)", "c(2)"), X[:16].tolist())
    assert rows_of(opened(tmp_path, mat(ash=ASH[:, 0], elm=ELM[:, 0]))) == [row[::2] for row in ROWS]
    equal = mat(ash=ASH[:, 0], elm=ELM[:8, 0])
    assert rows_of(opened(tmp_path, equal, layout="per-sheet")) == [row[::2] for row in ROWS[:16]]


@pytest.mark.parametrize("layout", [None, "columns"])
@pytest.mark.parametrize("label_first", [False, True])
def test_a_matrix_with_one_point_a_column(tmp_path, layout, label_first):
    matrix = np.c_[Y, X] if label_first else np.c_[X, Y]
    assert rows_of(opened(tmp_path, mat(f=matrix.T), layout=layout)) == coded(ROWS)


@pytest.mark.parametrize(
    "file",
    [
        mat(pts_te=np.c_[TEST_X, TEST_Y], pts_tr=np.c_[X, Y]),
        mat(Xtest=TEST_X, ytest=TEST_Y, Xtrain=X, ytrain=Y),
        mat(X=X, y=Y, Xval=TEST_X, yval=TEST_Y),
        mat(train_data=X.T, train_labels=Y, test_data=TEST_X.T, test_labels=TEST_Y),
        mat(train={"X": X, "y": Y}, test={"X": TEST_X, "y": TEST_Y}),
        mat(train1=ASH, train2=ELM, test1=LATER["ash"], test2=LATER["elm"]),
        workbook(Test=sheet(coded(TEST_ROWS), "a,b,class"), Training=sheet(coded(ROWS), "a,b,class")),
    ],
    ids=range(7),
)
def test_training_and_test_rows_in_one_file(tmp_path, file):
    data = opened(tmp_path, file)
    assert rows_of(data) == coded(ROWS + TEST_ROWS)
    assert data.held_out.tolist() == [False] * 18 + [True] * 9


def test_a_chosen_matrix_comes_alone(tmp_path):
    data = opened(tmp_path, mat(X=X, y=Y, Xval=TEST_X, yval=TEST_Y), sheet="Xval")
    assert rows_of(data) == coded(TEST_ROWS) and not np.any(data.held_out)


def test_a_larger_grid_is_not_the_data(tmp_path):
    grid = np.random.default_rng(0).normal(size=(60, 2))
    assert rows_of(opened(tmp_path, mat(s={"X": X, "y": Y, "xnew": grid, "prob": grid[:, 0]}))) == coded(ROWS)


def words(text):
    return np.array(text.split(), object)


@pytest.mark.parametrize(
    ("variables", "features", "classes"),
    [
        ({"data": np.c_[Y, X], "colheaders": words("class len wid")}, ("len", "wid"), ("1", "2")),
        ({"data": np.c_[X, Y], "names": words("len wid kind")}, ("len", "wid"), ("1", "2")),
        ({"data": np.c_[Y, X], "labels": words("Y len wid")}, ("len", "wid"), ("1", "2")),
        ({"data": np.c_[X, Y], "classnames": words("ash elm")}, ("data1", "data2"), ("ash", "elm")),
        (
            {"data": X, "target": Y - 1, "target_names": words("ash elm"), "feature_names": words("len wid")},
            ("len", "wid"),
            ("ash", "elm"),
        ),
        ({"X": X, "y": Y, "names": words("ash elm")}, ("X1", "X2"), ("1", "2")),  # these could be either
    ],
)
def test_names_beside_a_matrix(tmp_path, variables, features, classes):
    data = opened(tmp_path, mat(**variables))
    assert (data.schema.features, data.class_names) == (features, classes)
    assert (data.values.tolist(), data.labels.tolist()) == (X.tolist(), (Y - 1).tolist())


def test_one_class_a_file(tmp_path):
    data = together(
        tmp_path, ash_dot_csv=csv_of("len,wid", ASH), elm_dot_txt=csv_of("len,wid", ELM).replace(",", " ")
    )
    assert (data.schema.features, rows_of(data)) == (("len", "wid"), ROWS)
    data = together(tmp_path, "columns", ash=csv_of("", ASH.T), elm=csv_of("", ELM.T))
    assert rows_of(data) == ROWS


def test_names_that_share_words_do_not_divide_each_file(tmp_path):
    wide = points(0, (8, 10), 4)
    texts = {name: csv_of("Sepal.Len,Sepal.Wid,Petal.Len,Petal.Wid", rows) for name, rows in wide.items()}
    assert rows_of(together(tmp_path, **texts)) == labelled(wide)


def test_files_of_one_stem_are_named_in_full(tmp_path):
    assert together(tmp_path, d_dot_1=csv_of("", ASH), d_dot_2=csv_of("", ELM)).class_names == ("d.1", "d.2")


def test_files_that_are_points_and_their_labels(tmp_path):
    assert rows_of(together(tmp_path, y=csv_of("", (row[2:] for row in ROWS)), x=csv_of("", X))) == ROWS


def test_files_that_are_training_and_test_rows(tmp_path):
    data = together(tmp_path, d_dot_te=csv_of("a,b,c", TEST_ROWS), d_dot_tr=csv_of("a,b,c", ROWS))
    assert (rows_of(data), data.held_out.sum()) == (ROWS + TEST_ROWS, 9)
    with pytest.raises(InputError, match="look like training and test rows"):
        together(tmp_path, train=csv_of("a,b", X), test=csv_of("a,b", TEST_X))


def test_files_with_a_label_of_their_own_are_asked_about(tmp_path):
    texts = {"may": csv_of("a,b,class", ROWS), "june": csv_of("a,b,class", TEST_ROWS)}
    with pytest.raises(TableQuestion, match="could be “file” and “class”"):
        together(tmp_path, **texts)
    assert together(tmp_path, "per-sheet", **texts).class_names == ("june", "may")


@pytest.mark.parametrize(
    "other", [csv_of("height,girth", ELM), csv_of("len,mass", ELM), csv_of("", np.c_[ELM, ELM])]
)
def test_files_with_other_columns_are_refused(tmp_path, other):
    with pytest.raises(InputError, match="do not have the same columns"):
        together(tmp_path, ash=csv_of("len,wid", ASH), elm=other)
