from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gdaviz.files.examples import load_example
from gdaviz.files.scene import save_scene
from gdaviz.model.edits import data

X, Y = load_iris(return_X_y=True)


def numbers(rows, prefix):
    return np.array([[float(cell) for name, cell in row.items() if name.startswith(prefix)] for row in rows])


@pytest.mark.parametrize(("model", "published"), [("lda", 0.2532282), ("qda", 0.3359442)])
def test_row_71_of_iris_is_as_in_mass(gdaviz, model, published):
    row = gdaviz(f"predict iris.csv --model {model}").rows[70]
    assert list(row) == ["row", "label", "predicted", "p(setosa)", "p(versicolor)", "p(virginica)"]
    assert list(row.values())[:3] == ["71", "versicolor", "virginica"]
    assert float(row["p(versicolor)"]) == pytest.approx(published, abs=1e-7)


def test_the_mle_divisor_gives_scikit_learns_posteriors(gdaviz):
    found = numbers(gdaviz("predict iris.csv --model lda --divisor mle").rows, "p(")
    assert found == pytest.approx(LinearDiscriminantAnalysis(solver="lsqr").fit(X, Y).predict_proba(X))


def test_a_threshold_changes_decisions_and_not_posteriors(gdaviz):
    plain, strict = (gdaviz(f"predict example:spheres --threshold {t}").rows for t in (1, 99))
    assert np.array_equal(numbers(plain, "p("), numbers(strict, "p("))
    assert [row["predicted"] == "B" for row in strict] == [float(row["p(B)"]) > 0.01 for row in strict]


def test_new_rows_keep_their_numbers_and_need_no_label_or_header(gdaviz):
    Path("new.csv").write_text("5.1,3.5,1.4,0.2\n5,NA,1,1\n6.3,3.3,6,2.5\n")
    outcome = gdaviz("predict iris.csv --on new.csv")
    assert [list(row.values())[:3] for row in outcome.rows] == [["1", "", "setosa"], ["3", "", "virginica"]]
    assert "new.csv" in outcome.err


@pytest.mark.parametrize("source", ["iris.csv --model fisher", "iris.csv --features 4,1", "reduced.gdaviz"])
def test_a_parameter_file_predicts_as_its_source_does(gdaviz, source):
    iris = load_example("iris")
    save_scene(Path("reduced.gdaviz"), data.reduce(iris, data.first_axes(iris, "pca", 2, True)))
    gdaviz(f"fit {source} -o model.json")
    for options in ("", "--priors 1,2,5"):
        read = gdaviz(f"predict model.json --on iris.csv {options}").rows
        assert numbers(read, "p(") == pytest.approx(numbers(gdaviz(f"predict {source} {options}").rows, "p("))


@pytest.mark.parametrize(
    ("options", "words"),
    [("", "--on"), ("--on iris.csv --model lda", "--model"), ("--on iris.csv --threshold 2", "two classes")],
)
def test_a_parameter_file_refuses_what_it_cannot_do(gdaviz, options, words):
    gdaviz("fit iris.csv -o model.json")
    status, _, err = gdaviz(f"predict model.json {options}")
    assert (status, words in err) == (2, True)


@pytest.mark.parametrize(("option", "values"), [("", X / X.std(axis=0, ddof=1)), ("--no-standardise", X)])
def test_principal_components(gdaviz, option, values):
    rows = gdaviz(f"project iris.csv --onto pca --axes 3 {option}").rows
    assert list(rows[0]) == ["PC 1", "PC 2", "PC 3", "species"]
    assert np.abs(numbers(rows, "PC")) == pytest.approx(np.abs(PCA(3).fit_transform(values)))


def test_fisher_scores_can_be_fitted_but_not_cross_validated(gdaviz):
    assert numbers(gdaviz("project iris.csv").rows, "Fisher")[0] == pytest.approx([-8.0617998, 0.3004206])
    gdaviz("project iris.csv --onto fisher --axes 2 -o scores.csv")
    found = gdaviz("fit scores.csv --model lda --json").json
    assert (found["training"]["errors"], found["leave_one_out"]) == (3, None)


def test_two_classes_have_one_fisher_score(gdaviz):
    assert list(gdaviz("project example:tilted").rows[0]) == ["Fisher axis 1", "class"]


def test_a_rejected_row_says_so_and_least_squares_gives_no_posteriors(gdaviz):
    rows = gdaviz("predict iris.csv --model lda --reject 0.9").rows
    assert [row["predicted"] for row in rows].count("(rejected)") == 10
    assert list(gdaviz("predict iris.csv --model least-squares").rows[0])[-1] == "fitted(virginica)"


@pytest.mark.parametrize("model", ["logistic", "knn"])
def test_a_rival_s_parameter_file_takes_new_priors_and_costs(gdaviz, model):
    assert gdaviz(f"fit iris.csv --model {model} -o m.json").status == 0
    asked = "--priors 1,2,9 --costs 0,1,1;1,0,3;1,1,0 --reject 0.8"
    assert (
        gdaviz(f"predict m.json --on iris.csv {asked}").rows
        == gdaviz(f"predict iris.csv --model {model} {asked}").rows
    )
