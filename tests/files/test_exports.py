import csv
import json
import re
import runpy
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal

from gdaviz.files.examples import load_example
from gdaviz.files.exports import PARAMETER_FORMATS, export_parameters, export_points, summary
from gdaviz.files.exports.as_latex import latex_text
from gdaviz.files.exports.points import selection_table
from gdaviz.files.parameters import load_parameters
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.data.points import BLOCK_ROWS, Points
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, options
from gdaviz.model.samples.generators import CASES
from tests.files.documents import HOSTILE, document_of, drawn, hostile, reduced

IRIS, TWO = load_example("iris"), CASES["different"].generate(20)
WORKSHEET = options.choose_model(
    document_of([[-1, 0], [1, 0], [0, 1], [0, -1], [3, 2], [5, 2], [4, 3], [4, 1]], [0] * 4 + [1] * 4), "lda"
)
MODELS = {
    "qda": IRIS,
    "lda": options.settings(IRIS, model="lda", divisor="mle"),
    "fisher": options.settings(IRIS, model="fisher", within="equal"),
    "blend": options.settings(IRIS, pooling=0.3, shrinkage=0.4),
    "naive Bayes": options.settings(IRIS, shrinkage=1.0, towards="diagonal"),
    "threshold": options.settings(TWO, threshold=4.0),
    "prior of 0": classes.choose_priors(TWO, [0.0, 1.0]),
    "everything": drawn(),
    "reduced": reduced(),
    "hostile names": hostile(),
    "far from 0": document_of(TWO.points.values * [1e-3, 1e6] + 1e7, TWO.points.labels),
    "one click each": document_of([[0, 0], [1, 2]], [0, 1]),
    "borrowing": document_of([[0, 0], [1, 2], [2, 1], [5, 5]], [0, 0, 0, 1]),
    "parallel rows": document_of([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 1, 1]),
    "one point": document_of([[1, 2]], [0]),
    "one feature": document_of([[0], [1], [3], [7]], [0, 0, 1, 1]),
    "empty class": document_of([[0], [1], [3], [7]], [0, 0, 2, 2]),
    "costs": options.settings(IRIS, model="lda", costs=((0, 1, 1), (1, 0, 1), (1, 10, 0)), reject_cost=0.3),
    "logistic": options.settings(classes.choose_priors(TWO, [1, 3]), model="logistic", threshold=0.5),
    "separated": options.settings(reduced(), model="logistic"),
    "least squares": options.settings(hostile(), model="least-squares", reject_cost=0.1),
    "neighbours": options.settings(IRIS, model="knn", neighbours=4, standardise=True, reject_cost=0.25),
    "nearest mean": options.choose_model(IRIS, "nearest-mean"),
}
every_model = pytest.mark.parametrize("document", MODELS.values(), ids=MODELS)


@pytest.fixture
def export(tmp_path):
    def written(document, suffix):
        export_parameters(tmp_path / f"model{suffix}", document)
        return tmp_path / f"model{suffix}"

    return written


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def trial(document):
    """Points near the data and far off, in the table's own columns, and what the window says of them."""
    values = IRIS.points.values if document.reduction else document.points.values
    near = values + np.random.default_rng(2).normal(size=values.shape) * (values.std(axis=0) + 1e-3)
    values = np.vstack([near, near * 1e3])
    rule = document.fit.rule
    scores = document.reduction.apply(values) if document.reduction else values
    return (
        values,
        scores,
        rule.classifier.posteriors(scores),
        [None if i == REJECTED else document.classes[i].name for i in rule.predict(scores)],
    )


@every_model
def test_the_python_script_predicts_as_gdaviz_does(export, document):
    script, (values, _, posteriors, names) = runpy.run_path(export(document, ".py")), trial(document)
    found = (
        script["predict_proba"](values) if "PRIORS" in script else softmax(script["scores"](values), axis=1)
    )
    assert found == pytest.approx(posteriors, abs=1e-9)
    assert script["predict"](values).tolist() == names
    assert script["predict"](values[0]).tolist() == names[:1]
    with pytest.raises(ValueError, match="columns"):
        script["predict"](np.ones((2, 9)))


@every_model
def test_a_parameter_file_predicts_as_gdaviz_does(export, document):
    read, (values, _, posteriors, names) = load_parameters(export(document, ".json")), trial(document)
    scores = read.reduction.apply(values) if read.reduction else values
    assert read.rule.classifier.posteriors(scores) == pytest.approx(posteriors, abs=1e-12)
    assert [None if i == REJECTED else read.class_names[i] for i in read.rule.predict(scores)] == names
    assert read.schema == document.schema


@pytest.mark.parametrize("name", ["qda", "lda", "blend", "threshold", "borrowing", "reduced"])
def test_the_json_gives_the_posteriors_by_the_textbook_formulas(export, name):
    found, (_, x, posteriors, _) = json.loads(export(MODELS[name], ".json").read_bytes()), trial(MODELS[name])
    scores = np.array(
        [
            multivariate_normal(c["mean"], c["covariance"]).logpdf(x) + np.log(c["prior"])
            for c in found["classes"]
        ]
    )
    assert pytest.approx(posteriors, abs=1e-6) == softmax(scores, axis=0).T
    first = found["boundaries"][0]
    f = np.einsum("ni,ij,nj->n", x, first["W"], x) + x @ first["w"] + first["w0"]
    assert f == pytest.approx(scores[0] - scores[1], rel=1e-6)


def test_what_has_no_value_is_null_and_the_notes_say_why(export):
    found = json.loads(export(MODELS["prior of 0"], ".json").read_bytes(), parse_constant=pytest.fail)
    assert found["boundaries"][0]["w0"] is None
    found = json.loads(export(MODELS["one point"], ".json").read_bytes())
    assert [found[key] for key in ("fisher", "leave_one_out", "test", "wilks", "box_m")] == [None] * 5
    assert "Leave-one-out needs two classes." in found["notes"]


def test_the_csv_has_a_line_for_each_number(export):
    values = {tuple(row[:5]): row[5] for row in rows_of(export(WORKSHEET, ".csv"))}
    assert float(values["mean", "B", "", "x0", ""]) == 4
    assert float(values["covariance", "A", "", "x1", "x1"]) == pytest.approx(2 / 3)
    assert float(values["w", "A", "B", "x0", ""]) == pytest.approx(-6)
    assert float(values["w0", "A", "B", "", ""]) == pytest.approx(15)


def test_logistic_regression_s_table_is_in_every_format_that_lists_numbers(export):
    document = MODELS["logistic"]
    fitted, found = document.fit.classifier, json.loads(export(document, ".json").read_bytes())
    assert found["logistic"]["coefficients"] == fitted.log_odds.tolist()
    assert found["classes"][0]["covariance"] is None and found["costs"] == [[0, 1], [0.5, 0]]
    values = {tuple(row[:4]): row[5] for row in rows_of(export(document, ".csv"))}
    assert float(values["standard error", "B", "A", "(intercept)"]) == fitted.standard_errors[0, 0]
    assert f"$x_{{2}}$ & ${fitted.log_odds[0, 2]:.6g}$" in export(document, ".tex").read_text("utf-8")
    assert "glm(" in export(document, ".R").read_text("utf-8")


def test_latex_writes_out_the_boundary(export):
    text = " ".join(export(WORKSHEET, ".tex").read_text("utf-8").split())
    assert r"$- 6\,x_{1} - 3\,x_{2} + 15 = 0$" in text
    assert r"+ 15 = \ln 4$" in export(options.settings(WORKSHEET, threshold=4.0), ".tex").read_text("utf-8")


@every_model
def test_latex_is_ascii_and_balanced_and_csv_is_rectangular(export, document):
    if document.settings.model == "knn":
        for suffix in (".tex", ".csv"):
            with pytest.raises(InputError, match="no parameters"):
                export(document, suffix)
        return
    text = re.sub(r"\\[\\{}$%]", "", export(document, ".tex").read_text("ascii"))
    assert text.count("{") == text.count("}")
    assert text.count("$") % 2 == 0
    assert "\\input" not in text
    assert {len(row) for row in rows_of(export(document, ".csv"))} == {6}


def test_latex_text_is_only_text():
    assert latex_text("\\a{é} 5% β₁ 猫") == r"\textbackslash{}a\{\'{e}\} 5\% $\beta$$_1$ [U+732B]"


def test_the_r_script_holds_the_data_and_the_settings(export):
    text = export(options.settings(WORKSHEET, divisor="mle", threshold=4.0), ".R").read_text("utf-8")
    for part in (
        "fit <- lda(",
        'method = "mle"',
        "costs <- matrix(c(0.0, 1.0, 4.0, 0.0),",
        "prior <- c(0.5, 0.5)",
        "\n5.0,2.0,2,0\n",
    ):
        assert part in text
    assert r'"\"\"\"\U{000a}import os #"' in export(hostile(), ".R").read_text("ascii")


@pytest.mark.parametrize(
    "name", ["fisher", "blend", "naive Bayes", "borrowing", "one point", "separated", "neighbours"]
)
def test_r_refuses_what_mass_cannot_fit(export, tmp_path, name):
    with pytest.raises(InputError, match=r"MASS|R needs|R cannot"):
        export(MODELS[name], ".R")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [each.suffix for each in PARAMETER_FORMATS])
def test_an_empty_plot_has_no_parameters(export, suffix):
    with pytest.raises(InputError, match="no model yet"):
        export(Document(), suffix)


def test_unknown_formats_and_oversized_models_are_refused(export, monkeypatch):
    with pytest.raises(InputError, match=r"\.json, \.csv"):
        export(IRIS, ".docx")
    with pytest.raises(InputError, match="40 features"):
        export(document_of(np.eye(41), [0] * 41), ".tex")
    monkeypatch.setattr(summary, "MOST_NUMBERS", 100)
    with pytest.raises(InputError, match="144 numbers"):
        export(IRIS, ".json")


def test_points_are_exported_in_full_precision(tmp_path):
    document = drawn()
    export_points(tmp_path / "p.csv", document)
    head, *rows = rows_of(tmp_path / "p.csv")
    assert head == ["row", "x1", "x2", "class", "set", "predicted", "p(A)", "p(B)", "p(C)"]
    table, values = np.array(rows), document.points.values
    assert np.array_equal(table[:, 1:3].astype(float), values)
    assert np.array_equal(table[:, 6:].astype(float), Analysis(document).plane.classifier.posteriors(values))
    assert table[:3, [0, 3, 4]].tolist() == [
        ["1", "A", "test"],
        ["3", "A", "training"],
        ["4", "", "training"],
    ]


def test_points_without_a_model_are_exported_alone(tmp_path):
    export_points(tmp_path / "p.csv", replace(Document(), points=Document().points.appended([[1, 2]], -1)))
    assert rows_of(tmp_path / "p.csv") == [["row", "x1", "x2", "class"], ["1", "1.0", "2.0", ""]]


def test_names_are_not_formulas_in_a_spreadsheet(export, tmp_path):
    export_points(tmp_path / "p.csv", hostile())
    head, *rows = rows_of(tmp_path / "p.csv")
    assert head[:4] == ["row", "'=1+1", HOSTILE[1], "class"]
    assert [row[3] for row in rows[::8]] == ["'=1+1", *HOSTILE[1:3], "'@a,b;c", *HOSTILE[4:]]
    assert not any(cell.startswith(("=", "@")) for row in rows_of(export(hostile(), ".csv")) for cell in row)


def test_a_selection_of_several_blocks_is_copied_whole():
    values = np.arange(2.0 * (BLOCK_ROWS + 5)).reshape(-1, 2)
    document = Document(Points.of(values, 0, held_out=values[:, 0] == values[-1, 0]))
    header, *rows = selection_table(document, np.arange(1, len(values))).splitlines()
    assert header.endswith("\tset") and [row.split("\t")[-1] for row in rows[-2:]] == ["training", "test"]
    assert [float(row.split("\t")[0]) for row in rows] == values[1:, 0].tolist()
