"""What every model in MODELS must do. A new one is tested here with no further line."""

import csv
import json
import runpy
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtGui import QAction

from gdaviz.figure.style import Style
from gdaviz.files.exports import export_parameters
from gdaviz.files.parameters import load_parameters
from gdaviz.files.report.as_text import report_on
from gdaviz.files.scene import load_scene, save_scene
from gdaviz.files.tables import build_document, choose_roles, parse_table
from gdaviz.model import InputError, fit
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.edits import classes, data, options, preparing
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.registry import build_tab
from gdaviz.ui.widgets.fonts import measure
from tests.figure.test_views import assert_draws_or_says_why, first_clicks
from tests.model.samples import clouds, document_of

pytestmark = pytest.mark.parametrize("model", MODELS)


def table():
    X, y = clouds(5, (50, 40), 3)
    rng = np.random.default_rng(0)
    kinds = rng.choice(["red", "green", "blue"], len(y))
    return pd.DataFrame(
        {
            "a": X[:, 0],
            "b b": np.exp(X[:, 1]),
            "c": X[:, 2],
            "kind": kinds,
            "class": np.array(["no", "yes"])[y],
        }
    )


def prepared():
    read = parse_table(table().to_csv(index=False))
    document = build_document(read, choose_roles(read))
    document = preparing.derive(document, "log b", "log(`b b`) - median(a)")
    document = preparing.derive(document, "both", 'c > 0 and not kind == "red" or 1 < a < 2')
    return preparing.choose(document, ["a", "log b", "both", "kind"], "class")


def deciding():
    document = classes.choose_priors(data.split(document_of(*clouds(3, (60, 50, 40))), 0.2, 0), [1, 2, 3])
    return options.settings(document, costs=((0, 1, 2), (3, 0, 1), (1, 1, 0)), reject_cost=0.45)


SCENES = {
    "line": lambda: document_of(*clouds(0, (30, 25), 1)),
    "plane": lambda: options.settings(document_of(*clouds(1, (40, 30))), threshold=2.0),
    "many": lambda: document_of(*clouds(2, (40, 30, 30), 5, gap=0.5)),
    "deciding": deciding,
    "prepared": prepared,
}


@pytest.fixture(params=SCENES)
def document(request, model):
    return options.choose_model(SCENES[request.param](), model)


def probed(document):
    return options.instruments(options.show(document, equation=True), probes=((0.3, 0.1),))


def said(document):
    chosen = document.fit.rule.predict(document.points.values)
    return [None if index == REJECTED else document.classes[index].name for index in chosen]


def exported(document, path):
    export_parameters(path, document)
    return path


def test_every_view_draws_or_says_why_not(document):
    assert_draws_or_says_why(probed(document))


def test_each_state_of_the_first_clicks_draws_reports_and_exports(model, tmp_path):
    for clicked in (options.choose_model(each, model) for each in first_clicks()):
        assert_draws_or_says_why(probed(clicked))
        if len(clicked.points):
            assert clicked.fit.title in report_on(clicked)
            script = runpy.run_path(exported(clicked, tmp_path / "model.py"))
            assert set(script["predict"](clicked.points.values)) <= set(clicked.class_names)


@pytest.mark.parametrize("name", ["Model", "Formula", "Errors"])
def test_every_tab_has_something_to_say(model, name, qtbot):
    store = Store(Style(measure))
    tab = build_tab(name, store, {"test-rows": QAction()})
    qtbot.addWidget(tab)
    tab.resize(280, 600)
    tab.show()
    for document in (*first_clicks(), *(make() for make in SCENES.values())):
        store.apply("Show", lambda _, document=document: options.choose_model(document, model))
        tab.refresh()
        assert len(tab.paper.text) > 40 and "nan" not in tab.paper.text.split()


def test_the_parameter_file_and_the_python_script_predict_as_it_does(document, tmp_path):
    values, classifier = document.points.values, document.fit.classifier
    read = load_parameters(path := exported(document, tmp_path / "model.json"))
    assert json.loads(path.read_bytes())["model"] == document.settings.model
    assert_allclose(read.rule.classifier.posteriors(values), classifier.posteriors(values), atol=1e-12)
    assert_array_equal(read.rule.predict(values), document.fit.rule.predict(values))
    script = runpy.run_path(exported(document, tmp_path / "model.py"))
    given = table().iloc[:, ::-1] if document.table else values
    assert script["predict"](given).tolist() == said(document)
    if classifier.has_posteriors:
        assert_allclose(script["predict_proba"](given), classifier.posteriors(values), atol=1e-9)


def test_the_lists_of_parameters_are_written_or_refused_with_the_reason(document, tmp_path):
    try:
        with exported(document, tmp_path / "model.csv").open(encoding="utf-8-sig") as stream:
            assert {len(row) for row in csv.reader(stream)} == {6}
        assert exported(document, tmp_path / "model.tex").read_text("ascii").endswith("\\end{document}\n")
    except InputError as error:
        assert "no parameters to list" in str(error)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_predicts_as_it_does_or_the_script_is_refused_with_the_reason(document, tmp_path):
    try:
        path = exported(document, tmp_path / "model.R")
    except InputError as error:
        assert "Python script" in str(error)
        return
    with path.open("a") as script:
        script.write('writeLines(ifelse(is.na(predicted), "None", as.character(predicted)), "said.txt")\n')
    subprocess.run(["Rscript", path], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "said.txt").read_text().split() == list(map(str, said(document)))


def test_a_scene_keeps_it_and_its_pinned_boundary(model, tmp_path):
    document = options.choose_model(deciding(), model)
    save_scene(tmp_path / "a.gdaviz", options.add_ghost(document, document.fit.rule, pinned=True))
    opened, values = load_scene(tmp_path / "a.gdaviz"), document.points.values
    assert said(opened) == said(document)
    assert_array_equal(opened.instruments.ghosts[0].rule.predict(values), document.fit.rule.predict(values))


def test_the_api_gives_the_window_s_answers(model):
    X, y = clouds(2, (40, 30, 30), 5)
    found = fit(X, np.array(["C0", "C1", "C2"])[y], model)
    assert found.predict(X).tolist() == said(document_of(X, y, model=model))
    assert np.mean(found.predict(X) == np.array(["C0", "C1", "C2"])[y]) > 0.5
    assert "Training error" in found.report()


@pytest.mark.parametrize(
    ("counts", "width"), [((30, 25, 20), 2), ((30, 25), 6), ((6, 7), 20), ((9, 8), 499), ((9, 8), 500)]
)
def test_a_constant_column_the_units_and_the_order_of_the_rows_change_nothing(model, counts, width):
    rng, y = np.random.default_rng(width), np.repeat(range(len(counts)), counts)
    X, new = rng.normal(size=(len(y), width)) + y[:, None] / width**0.5, rng.normal(size=(30, width))

    def answers(values, labels, at):
        scores = fit(values, labels, model).scores(at)
        return np.tanh((scores - scores[:, :1]) / 4)

    expected, order, units = answers(X, y, new), rng.permutation(len(y)), np.logspace(-3, 4, width)
    assert_allclose(answers(X[order], y[order], new), expected, atol=1e-5)
    assert_allclose(answers(np.c_[X, 0 * y + 7], y, np.c_[new, np.full(30, 7)]), expected, atol=1e-5)
    if MODELS[model].ignores_units:
        assert_allclose(answers(X * units + 5, y, new * units + 5), expected, atol=1e-5)
