"""Wide data get no D × D matrices, and the very model that those matrices would give."""

import runpy

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.covariance import ledoit_wolf_shrinkage

from gdaviz.cli import main
from gdaviz.model import fit
from gdaviz.model.basics.matrices import LowRank, dense
from gdaviz.model.data import points

MODELS = [
    {"model": "qda"},
    {"model": "lda"},
    {"model": "lda", "divisor": "mle"},
    {"model": "fisher", "within": "equal"},
    {"model": "qda", "pooling": 0.4},
    {"model": "qda", "shrinkage": 0.3},
    {"model": "qda", "shrinkage": 0.3, "towards": "sphere", "pooling": 0.5},
    {"model": "lda", "shrinkage": "auto"},
    {"model": "naive-bayes"},
    {"model": "nearest-mean"},
    {"model": "logistic"},
    {"model": "least-squares"},
]


def genes(seed, counts=(7, 9, 4), width=60):
    rng = np.random.default_rng(seed)
    y = np.repeat(range(len(counts)), counts)
    y = np.append(y, y)
    X = rng.normal(size=(len(y), 3)) @ rng.normal(size=(3, width)) + rng.normal(size=(len(y), width))
    X = (X + 0.3 * rng.normal(size=(len(counts), width))[y]) * rng.uniform(0.1, 10, width) + 50
    return X[: len(y) // 2], y[: len(y) // 2], X[len(y) // 2 :]


@pytest.mark.parametrize("options", MODELS, ids=str)
@pytest.mark.parametrize("awkward", ["plain", "constant and repeated columns", "a class of one"])
def test_it_is_the_model_of_the_full_matrices(monkeypatch, options, awkward):
    X, y, new = genes(1, (7, 9, 1 if awkward == "a class of one" else 4))
    if "columns" in awkward:
        for table in (X, new):
            table[:, 5], table[:, 9] = 3.0, 1 - 2 * table[:, 2]
    full = fit(X, y, **options)
    expected = full.scores(new)
    monkeypatch.setattr(points, "FEWEST_WIDE_FEATURES", 3)
    wide = fit(X, y, **options)
    assert isinstance(wide._fit.points.total.scatter, LowRank)
    scores = wide.scores(new)
    assert scores - scores[:, :1] == pytest.approx(expected - expected[:, :1], rel=1e-7, abs=1e-6)
    if "columns" not in awkward:
        assert_allclose(wide.covariances, full.covariances, rtol=1e-7, atol=1e-9)
        assert wide.fisher.axes == pytest.approx(full.fisher.axes, abs=1e-8)
        assert_allclose(wide.boundary(0, 1).W, full.boundary(0, 1).W, rtol=0, atol=1e-8)


def test_lda_on_genes_is_the_textbook_rule_with_ledoit_and_wolfs_covariance():
    X, y, new = genes(2, width=1_100)
    means = np.array([X[y == k].mean(axis=0) for k in range(3)])
    residuals = X - means[y]
    amount = ledoit_wolf_shrinkage(residuals / residuals.std(axis=0), assume_centered=True)
    pooled = residuals.T @ residuals / (len(X) - 3)
    w = np.linalg.solve((1 - amount) * pooled + amount * np.diag(pooled.diagonal()), means.T)
    expected = new @ w - (means * w.T).sum(axis=1) / 2 + np.log(np.bincount(y))
    scores = fit(X, y, "lda").scores(new)
    assert scores - scores[:, :1] == pytest.approx(expected - expected[:, :1], abs=1e-5)


@pytest.mark.parametrize("counts", [(1,), (1, 1), (2,), (2, 1), (2, 2)], ids=str)
def test_the_first_few_rows_fit(counts):
    X, y, _ = genes(3, counts, width=600)
    assert fit(X, y).predict(X).tolist() == y.tolist()


def test_a_low_rank_matrix_does_what_its_entries_would():
    rng = np.random.default_rng(0)
    a, b = (
        LowRank(rng.normal(size=5), rng.normal(size=(5, m)), rng.normal(size=m), rng.normal(size=(5, m)))
        for m in (2, 3)
    )
    v, table = rng.normal(size=5), rng.normal(size=(5, 4))
    for formula in (
        lambda a, b: a @ b.T - 2 * b / v / v[:, None] + a,
        lambda a, b: table.T @ a @ v + v @ b @ table,
        lambda a, b: (a * v).diagonal(),
    ):
        assert dense(formula(a, b)) == pytest.approx(formula(dense(a), dense(b)))


@pytest.mark.parametrize("model", ["qda", "lda", "fisher", "naive-bayes", "logistic"])
def test_exports_stay_small_and_predict_the_same(tmp_path, capsys, model):
    X, y, new = genes(4, width=600)
    heading = ",".join(f"g{i}" for i in range(600))
    np.savetxt(tmp_path / "genes.csv", np.c_[X, y], delimiter=",", header=f"{heading},class", comments="")
    np.savetxt(tmp_path / "new.csv", new, delimiter=",", header=heading, comments="")
    for name in ("m.json", "m.py", "m.csv", "m.html"):
        assert main(["fit", str(tmp_path / "genes.csv"), "--model", model, "-o", str(tmp_path / name)]) == 0
        assert (tmp_path / name).stat().st_size < 1.5e6
    expected = fit(X, y, model).predict_proba(new)
    assert runpy.run_path(str(tmp_path / "m.py"))["predict_proba"](new) == pytest.approx(expected, abs=1e-7)
    assert (
        main(
            [
                "predict",
                str(tmp_path / "m.json"),
                "--on",
                str(tmp_path / "new.csv"),
                "-o",
                str(tmp_path / "p.csv"),
            ]
        )
        == 0
    )
    assert np.loadtxt(tmp_path / "p.csv", delimiter=",", skiprows=1, usecols=(-3, -2, -1)) == pytest.approx(
        expected, abs=1e-7
    )
