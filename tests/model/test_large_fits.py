"""The short cuts that only large tables take give the answers of the long way."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

from gdaviz.files.tables.content.table import ReadOptions
from gdaviz.files.tables.source import open_source
from gdaviz.model import fit
from gdaviz.model.basics.arrays import side_by_side
from gdaviz.model.basics.matrices import triangular_inverse


def table(rows=1500, width=170, seed=0):
    rng, y = np.random.default_rng(seed), np.arange(rows) % 3
    X = rng.normal(size=(rows, width)) + rng.normal(size=(rows, 1)) + 0.2 * rng.normal(size=(3, width))[y]
    return X * 10.0 ** rng.integers(-4, 5, width), y


def with_a_constant(X, y):
    X[:, 7] = 3


def with_a_column_that_one_class_lacks(X, y):
    X[y == 0, 7] = 0


def with_a_sum_in_one_class(X, y):
    X[y == 1, 7] = X[y == 1, 8] * X[:, 7].std() / X[:, 8].std()


def with_one_row_that_varies(X, y):
    X[:, 7] = 0.1
    X[5, 7] = 1e6


FAULTS = [
    lambda X, y: None,
    with_a_constant,
    with_a_column_that_one_class_lacks,
    with_a_sum_in_one_class,
    with_one_row_that_varies,
]


@pytest.mark.parametrize("spoil", FAULTS)
@pytest.mark.parametrize("model", ["lda", "qda"])
def test_cholesky_gives_the_verdicts_and_scores_of_eigenvectors(monkeypatch, spoil, model):
    spoil(*(data := table()))
    quick = fit(*data, model)
    scores = quick.scores(data[0])
    monkeypatch.setattr("gdaviz.model.estimation.span._MANY_FEATURES", 10**6)
    slow = fit(*data, model)
    assert quick.regularised == slow.regularised
    assert scores == pytest.approx(slow.scores(data[0]), rel=1e-7, abs=1e-7)


@pytest.mark.parametrize("spoil", FAULTS)
def test_folds_by_subtraction_are_folds_read_afresh(monkeypatch, spoil):
    spoil(*(data := table(width=20)))
    read = fit(*data, "qda").cross_validate(5).predicted
    monkeypatch.setattr("gdaviz.model.data.points._WORTH_SUBTRACTING", 0)
    assert np.array_equal(fit(*data, "qda").cross_validate(5).predicted, read)


def test_large_folds_agree_with_scikit_learn():
    X, y = table(rows=4500)
    X /= X.std(axis=0)
    folds, expected = np.arange(len(y)) // 3 % 5, np.empty(len(y), int)
    for fold in range(5):
        rest = LinearDiscriminantAnalysis().fit(X[folds != fold], y[folds != fold])
        expected[folds == fold] = rest.predict(X[folds == fold])
    assert np.array_equal(fit(X, y, "lda").cross_validate(5, shuffle=False).predicted, expected)


def test_a_triangular_matrix_is_inverted():
    lower = np.linalg.cholesky(np.cov(np.random.default_rng(1).normal(size=(201, 900))))
    assert triangular_inverse(lower) @ lower == pytest.approx(np.eye(201), abs=1e-12)


@pytest.mark.parametrize(("scale", "gap"), [(1, 0), (1e-25, 0), (1e25, 0), (1, 1e5)])
def test_single_precision_loses_no_neighbour(scale, gap):
    rng, y = np.random.default_rng(2), np.arange(900) % 3
    X = rng.normal(size=(900, 30)) + gap * (np.arange(900) % 2)[:, None]
    X /= X[:600].std(axis=0)
    expected = KNeighborsClassifier(1, algorithm="kd_tree").fit(X[:600], y[:600]).predict(X[600:])
    assert np.array_equal(
        fit(X[:600] * scale, y[:600], "knn", neighbours=1).predict(X[600:] * scale), expected
    )


def test_points_share_the_memory_of_a_table_whose_features_lie_evenly(tmp_path):
    X, y = table(rows=60, width=4)
    lines = [",".join([*map(repr, row), "abc"[label]]) for row, label in zip(X.tolist(), y, strict=True)]
    (path := tmp_path / "t.csv").write_text("\n".join(["p,q,r,s,class", *lines]))
    document = open_source([path], ReadOptions()).document()
    assert np.array_equal(document.points.values, X)
    assert np.shares_memory(document.points.blocks[0].values, document.table.by_name["q"].numbers)
    rows = X.T.copy()
    assert np.array_equal(side_by_side([rows[0], rows[2]]), X[:, [0, 2]])
    assert (
        side_by_side([rows[0], rows[1], rows[3]]) is None and side_by_side([rows[0], rows[1].copy()]) is None
    )
