"""Results that would mislead a student, each against an independent answer."""

import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression

from gdaviz.files.examples import load_example
from gdaviz.model import fit
from gdaviz.model.analysis import Analysis
from gdaviz.model.course.exercise import Exercise
from gdaviz.model.course.reading import Reader
from gdaviz.model.describing.provenance import digest
from gdaviz.model.edits import classes, options, suggestions
from gdaviz.model.evaluation.discriminants import Discriminants
from gdaviz.model.evaluation.repeats import repeated_rows
from gdaviz.model.instruments.case import reasons
from gdaviz.model.instruments.probe import read_probe
from tests.model.samples import clouds, document_of, fitted


def written(name="t.csv", **columns):
    pd.DataFrame(columns).to_csv(name, index=False)


def test_one_more_row_does_not_ruin_qda():
    X, y = load_breast_cancer(return_X_y=True)
    rows = np.r_[np.flatnonzero(y == 0)[:25], np.flatnonzero(y == 1)[:31]]
    assert np.delete(fit(X[rows], y[rows]).predict(X) != y, rows).mean() < 0.12


@pytest.mark.parametrize("model", ["qda", "lda"])
def test_a_column_of_zeros_changes_nothing_on_sparse_data(model):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 30)
    X, new = (rng.random((count, 500)) < 0.03 for count in (60, 300))
    widened = fit(np.c_[X, np.zeros(60)], y, model).predict(np.c_[new, np.zeros(300)])
    assert_array_equal(widened, fit(X, y, model).predict(new))


def test_naive_bayes_takes_text_as_categories(gdaviz):
    rng, y = np.random.default_rng(1), np.repeat(["a", "b"], (70, 30))
    kind = np.where(y == "a", rng.choice(list("pqr"), 100), rng.choice(list("qr"), 100, p=(0.8, 0.2)))
    x = rng.normal(y == "b", 1)
    written(x=x, kind=kind, y=y)
    joint = [
        own.mean()
        * norm(x[own].mean(), x[own].std(ddof=1)).pdf(x)
        * [np.mean(kind[own] == k) or 0.001 for k in kind]
        for own in (y == "a", y == "b")
    ]
    rows = gdaviz("predict t.csv --label y --features x,kind --model naive-bayes").rows
    assert_allclose([float(row["p(a)"]) for row in rows], joint[0] / sum(joint))


@pytest.mark.parametrize(("rows", "width"), [(15, 8), (30, 2)])
def test_mardia_s_test_seldom_rejects_true_gaussians(rows, width):
    rng, y = np.random.default_rng(0), np.repeat(range(50), rows)
    fits = (fitted(rng.normal(size=(len(y), width)), y, model="lda") for _ in range(8))
    tests = np.array([each for own in fits for each in Discriminants.of(own, None).mardia])
    assert np.all((tests[:, [1, 3]] < 0.05).mean(axis=0) < 0.1)


def test_under_quasi_separation_the_other_coefficients_are_those_of_the_limit(gdaviz):
    rng = np.random.default_rng(2)
    x, rare = rng.normal(size=300), np.arange(300) < 20
    y = (rng.random(300) < 1 / (1 + np.exp(-x))) & ~rare
    written(x=x, rare=rare.astype(int), y=np.where(y, "yes", "no"))
    line = "fit t.csv --label y --features x,rare --model logistic"
    found, rest = (
        gdaviz(f"{line} --json").json,
        LogisticRegression(C=np.inf, tol=1e-10).fit(x[~rare, None], y[~rare]),
    )
    assert found["logistic"]["coefficients"][0][:2] == pytest.approx(
        [*rest.intercept_, *rest.coef_[0]], abs=1e-5
    )
    assert [each is None for each in found["logistic"]["standard_errors"][0]] == [False, False, True]
    assert "“rare” rules a class out" in gdaviz(line).out and "without an error" not in str(found["notes"])
    assert "ridge of 0.01" in gdaviz("fit iris.csv --model logistic").out


def test_the_reject_band_straddles_the_boundary_and_each_rejection_is_paid_for(gdaviz):
    line = "iris.csv --where 'species != \"setosa\"' --model lda --costs 0,1;5,0 --reject-cost 0.3"
    rows = gdaviz(f"predict {line}").rows
    p = np.array([float(row["p(virginica)"]) for row in rows])
    assert [row["predicted"] == "(rejected)" for row in rows] == list((p > 0.06) & (p < 0.7))
    found = gdaviz(f"fit {line} --json").json["training"]
    (_, alarms), (misses, _) = found["confusion"]
    assert found["cost"] == pytest.approx(alarms + 5 * misses + 0.3 * found["rejected"])
    report = gdaviz(f"fit {line}").out
    assert "share of all the rows" in report and "goes to the class with the highest sum" not in report


def test_a_cut_off_alone_shows_no_costs(gdaviz):
    assert "cost" not in gdaviz("fit example:tumours --model qda --cutoff 0.2").out.lower()


def best(document):
    analysis = Analysis(options.show(document, compared=("lda", "least-squares")))
    table = analysis.comparison(analysis.comparison_job.run())
    return [
        name for place, name in enumerate(table.models) if any(each.is_best(place) for each in table.columns)
    ]


def test_models_are_ranked_under_the_priors():
    assert best(
        classes.choose_priors(document_of(*clouds(1, (200, 200), gap=0.6), model="lda"), [0.95, 0.05])
    ) == ["LDA"]


def test_a_feature_that_gives_a_derived_label_away_is_unticked_or_named(gdaviz):
    iris = load_example("iris")
    first = iris.features[0]
    split = suggestions.median_split(suggestions.log(iris, first), first)
    assert split.features == iris.features[1:] and not digest(split).warning
    written(mpg=np.arange(20.0) ** 1.1, weight=np.arange(20.0) % 7 + 0.5)
    said = gdaviz("fit t.csv --derive 'high = mpg > median(mpg)' --label high --features mpg,weight --json")
    assert "“mpg” gives the answer away" in str(said.json["notes"])


def test_the_script_applies_the_recipe_and_names_a_missing_column(gdaviz):
    frame = pd.read_csv("iris.csv")
    length, width = frame.columns[2:4]
    recipe = f"--derive 'big = `{length}` > median(`{length}`)' --label big"
    recipe += f" --derive 'lw = log(`{width}`)' --features lw"
    gdaviz(f"fit iris.csv {recipe} -o model.py")
    predict = runpy.run_path("model.py")["predict"]
    assert predict(frame).tolist() == [row["predicted"] for row in gdaviz(f"predict iris.csv {recipe}").rows]
    with pytest.raises(ValueError, match=f"no column '{width}'"):
        predict(frame.drop(columns=width))


def test_a_mean_leaves_out_a_test_file_s_rows(gdaviz):
    written(x=[1.5, 2.5, 3.5, 4.5, 5.5, 6.5], y=list("aabbab"))
    written("test.csv", x=[100.5, 200.5], y=list("ab"))
    gdaviz("fit t.csv --test test.csv -o a.gdaviz")
    found = gdaviz("fit a.gdaviz --derive 'z = x - mean(x)' --features z --json").json
    assert found["table"]["derived"][0]["constants"] == [4]


@pytest.mark.parametrize("model", ["qda", "nearest-mean"])
def test_a_fit_that_has_stand_ins_already_is_cross_validated(gdaviz, model):
    X, y = clouds(0, (40, 40, 4), 5)
    written(**{f"f{i}": column for i, column in enumerate(X.T)}, y=np.array(list("abc"))[y])
    assert gdaviz(f"fit t.csv --model {model} --folds 10 --json").json["cross_validation"]["n"] == 84


@pytest.mark.parametrize("width", [3, 90])
def test_repeated_rows_are_counted(width):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50, width)), rng.integers(2, size=50)
    X[:, ::2], rows = 0, rng.integers(50, size=80)
    assert repeated_rows(document_of(X[rows], y[rows]).points) == 80 - len(set(rows))


def test_a_biased_area_of_leave_one_out_is_withheld(gdaviz):
    written(x=np.random.default_rng(3).normal(size=60), y=list("ab") * 30)
    found = gdaviz("fit t.csv --model logistic --json").json
    assert found["leave_one_out"]["auc"] is None and "ROC curve is withheld" in str(found["notes"])


def test_the_base_rate_is_among_a_logistic_case_s_reasons():
    own, case = fitted(*clouds(0, (300, 12), gap=0.5), model="logistic"), np.array([0.5, 0.5])
    assert "For No: the base rate" in " ".join(reasons(own, case, read_probe(own, case), ["No", "Yes"], "xy"))


def test_the_report_s_confusion_matrix_has_the_true_classes_down(gdaviz):
    lines = gdaviz("fit iris.csv --model lda").out.split("true \\ predicted")[1].splitlines()
    assert [line.split()[:4] for line in lines[2:4]] == [
        ["versicolor", "0", "48", "2"],
        ["virginica", "0", "1", "49"],
    ]


def test_a_typed_number_is_right_to_within_two_percent():
    reader, exercise = Reader(Analysis(document_of(*clouds(0)))), Exercise("number", "variance of C0")
    value = reader.read(exercise.check).value
    assert [not exercise.fault_of(reader, value * each) for each in (0.97, 0.985, 1.015, 1.03)] == [
        False,
        True,
        True,
        False,
    ]


def test_a_row_of_units_under_the_header_is_no_point(gdaviz):
    header, *rows = Path("iris.csv").read_text().splitlines()
    Path("units.csv").write_text("\n".join([header, "cm,cm,cm,cm,", *rows]))
    found, plain = (gdaviz(f"predict {name}.csv").rows for name in ("units", "iris"))
    assert found == plain


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_a_minus_sign_can_be_copied_from_a_pdf(gdaviz):
    assert gdaviz("fit iris.csv --model lda -o a.pdf").status == 0
    text = subprocess.check_output(["pdftotext", "a.pdf", "-"]).decode()
    assert "-86.308" in text.replace("−", "-") and not any("\ue000" <= letter <= "\uf8ff" for letter in text)


def test_the_report_says_what_the_priors_add_to_a_logistic_intercept(gdaviz):
    written(x=np.random.default_rng(0).normal(size=50), y=["a"] * 40 + ["b"] * 10)
    assert f"{np.log(4):+.4g} for b" in gdaviz("fit t.csv --model logistic --priors equal").out


def test_a_coefficient_that_quasi_separation_leaves_open_has_no_sign(gdaviz):
    rng = np.random.default_rng(0)
    y = np.r_[["no"] * 40, rng.choice(["no", "yes"], 40)]
    written(x=rng.normal(size=80), isle=["a"] * 20 + ["c"] * 20 + ["b"] * 40, y=y)
    report = gdaviz("fit t.csv --label y --features x,isle --model logistic").out.split("Log odds of")[1]
    assert [line.split()[:2] for line in report.splitlines()[4:6]] == [["isle=b", "inf"], ["isle=c", "-"]]


def test_the_script_names_a_gap(gdaviz):
    gdaviz("fit iris.csv -o model.py")
    frame = pd.read_csv("iris.csv").astype(object)
    frame.iloc[3, 1] = "?"
    with pytest.raises(ValueError, match=f"{frame.columns[1]}', in row 3"):
        runpy.run_path("model.py")["predict"](frame)
