"""The iris figures are those that R's MASS and the textbooks give."""

from pathlib import Path

import numpy as np
import pytest

from gdaviz.files.scene import load_scene, save_scene
from gdaviz.model.document import Document
from gdaviz.model.evaluation.evaluation import MEANINGS
from tests.files.documents import drawn, hostile

approx = pytest.approx


@pytest.mark.parametrize("source", ["iris.csv", "example:iris"])
def test_lda_on_iris(gdaviz, source):
    found = gdaviz(f"fit {source} --model lda --json").json
    assert (found["format"], found["version"], found["n"]) == ("gdaviz-parameters", 1, 150)
    assert found["classes"][0]["mean"] == approx([5.006, 3.428, 1.462, 0.246])
    assert found["training"]["confusion"] == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]
    assert found["leave_one_out"]["errors"] == 3
    assert found["fisher"]["axes"][0] == approx([-0.8293776, -1.5344731, 2.2012117, 2.8104603])
    assert found["fisher"]["eigenvalues"] == approx([32.191929, 0.285391])
    assert found["wilks"]["lambda"] == approx(0.023439, abs=1e-6)
    assert (found["box_m"]["chi2"], found["box_m"]["df"]) == (approx(140.94, abs=0.01), 20)


@pytest.mark.parametrize("source", ["iris.csv", "example:iris"])
def test_features_are_chosen_by_name_or_position(gdaviz, source):
    found = gdaviz(f"fit {source} --model lda --features '2, sepal length' --label species --json").json
    assert sorted(found["features"]) == ["sepal length", "sepal width"]
    assert found["training"]["errors"] == 30


def test_the_report_explains_its_figures(gdaviz):
    status, out, _ = gdaviz("fit iris.csv --split 0.2 --folds 5")
    assert status == 0
    for words in (
        *(line[1:] for line in MEANINGS.values()),
        "Covariances are unbiased",
        "on all 4 features:",
        "of 30 wrong",
    ):
        assert words in out


@pytest.mark.parametrize(
    "text", ["x,class\n1,A\n", "x,class\n1,A\n2,B\n", "x,y,class\n1,1,A\n2,3,A\n5,1,B\n"]
)
def test_the_report_copes_with_too_few_points(gdaviz, text):
    Path("few.csv").write_text(text)
    status, out, err = gdaviz("fit few.csv --label class")
    assert (status, "(regularised)" in out, err.startswith("note: ")) == (0, True, True)
    assert "nan" not in out.split()


def test_names_cannot_steer_the_terminal(gdaviz):
    save_scene(Path("a.gdaviz"), hostile())
    Path("a.gdaviz").write_bytes(Path("a.gdaviz").read_bytes().replace(b"=1+1", b"\\u001b[2J"))
    _, out, err = gdaviz("fit a.gdaviz")
    assert "猫" in out
    assert "\x1b" not in out + err


def test_a_split_is_stratified_and_follows_its_seed(gdaviz):
    first, again, other = (gdaviz(f"fit iris.csv --split 0.2 --seed {n} --json").json for n in (0, 0, 1))
    assert np.sum(first["test"]["confusion"], axis=1).tolist() == [10, 10, 10]
    assert first["n"] == 120
    assert first == again != other


def test_a_test_file_is_matched_by_name_and_shapes_nothing(gdaviz):
    Path("test.csv").write_text(
        "species,petal width,petal length,sepal width,sepal length\n"
        "setosa,0.2,1.4,3.5,5.1\nvirginica,0.2,1.4,3.5,5.1\nrose,2.5,6,3.3,6.3\n"
    )
    found = gdaviz("fit iris.csv --test test.csv --priors 2,1,1 --json").json
    assert found["test"]["confusion"] == [[1, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]]
    assert found["test"]["classes"][-1] == "rose"
    assert found["classes"] == gdaviz("fit iris.csv --priors 2,1,1 --json").json["classes"]
    assert any("rose" in note for note in found["notes"])


def test_reading_can_be_overridden(gdaviz):
    Path("x.txt").write_bytes("1|2\n1,5|3\n2,5|1\n7|8\n9|9,5\n".encode("utf-16"))
    Path("y.txt").write_bytes("a\na\nb\nb\n".encode("utf-16"))
    options = "--header yes --delimiter '|' --decimal comma --encoding utf-16 --labels-from y.txt"
    found = gdaviz(f"fit x.txt {options} --json").json
    assert (found["features"], found["classes"][0]["mean"]) == (["1", "2"], [2, 2])


def test_a_scenes_settings_hold_unless_overridden(gdaviz):
    def settings(options):
        found = gdaviz(f"fit a.gdaviz {options} --json").json
        return found["model"], found["divisor"], found["pooling"], found["classes"][0]["prior"]

    save_scene(Path("a.gdaviz"), drawn())
    assert settings("") == ("qda", "mle", 0.25, approx(0.5))
    assert settings("--divisor unbiased --priors equal") == ("qda", "unbiased", 0.25, approx(1 / 3))
    assert settings("--model fisher --priors counts") == ("fisher", "mle", 0, approx(3 / 13))


def test_an_option_that_changes_nothing_says_so(gdaviz):
    assert "--model fisher" in gdaviz("fit iris.csv --axes 2").err
    assert "only 2" in gdaviz("fit iris.csv --axes 5 --model fisher").err


def test_the_extension_chooses_what_is_written(gdaviz):
    assert gdaviz("fit iris.csv -o a.json")[:2] == (0, "")
    assert Path("a.json").read_text("utf-8") == gdaviz("fit iris.csv --json").out
    gdaviz("fit iris.csv --model lda --split 0.2 -o a.gdaviz")
    assert load_scene(Path("a.gdaviz")).points.held_out.sum() == 30


@pytest.mark.parametrize(
    "line",
    [
        "fit iris.csv -o sub/../iris.csv",
        "fit example:iris --test iris.csv -o iris.csv",
        "predict example:iris --on iris.csv -o iris.csv",
        "project iris.csv -o iris.csv",
    ],
)
def test_output_never_replaces_input(gdaviz, line):
    Path("sub").mkdir()
    before = Path("iris.csv").read_bytes()
    assert "would be lost" in gdaviz(line).err
    assert Path("iris.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit", "SOURCE"),
        ("fit none.csv", "none.csv"),
        ("fit example:none", "gdaviz examples"),
        ("fit empty.gdaviz", "no model yet"),
        ("fit a.json", "gdaviz predict"),
        ("fit iris.csv --colour", "--colour"),
        ("fit iris.csv --model svm", "--model"),
        ("fit iris.csv --label colour", "colour"),
        ("fit iris.csv --features ,", "--features"),
        ("fit iris.csv --threshold 4", "--costs"),
        ("fit example:tilted --threshold nan", "threshold"),
        ("fit iris.csv --priors 1,2", "3 priors"),
        ("fit iris.csv --priors 1,-2,1", "negative"),
        ("fit iris.csv --priors 0,0,0", "--priors"),
        ("fit iris.csv --priors some", "--priors"),
        ("fit iris.csv --pooling 2", "pooling"),
        ("fit iris.csv --model fisher --shrinkage 0.5", "--model"),
        ("fit iris.csv --split 20", "--split"),
        ("fit iris.csv --split 0.2 --seed -1", "--seed"),
        ("fit iris.csv --seed 1", "--split"),
        ("fit iris.csv --split 0.2 --test iris.csv", "--test"),
        ("fit iris.csv -o a.docx", ".json"),
        ("fit iris.csv -o nowhere/a.json", "folder"),
        ("fit example:three --label 1", "--label"),
        ("fit example:iris --header no", "--header"),
        ("fit example:iris --features 6", "petal width"),
        ("project iris.csv --axes 3", "--axes"),
        ("project empty.gdaviz --onto pca", "no points"),
    ],
)
def test_bad_input_gets_one_plain_line(gdaviz, line, words):
    save_scene(Path("empty.gdaviz"), Document())
    status, out, err = gdaviz(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err
    assert "usage:" not in err


def test_rivals_give_their_published_figures(gdaviz):
    assert gdaviz("fit iris.csv --model least-squares --json").json["training"]["confusion"] == [
        [50, 0, 0],
        [0, 34, 16],
        [0, 7, 43],
    ]
    assert gdaviz("fit iris.csv --model knn --neighbours 1 --json").json["leave_one_out"]["errors"] == 6
    status, out, err = gdaviz("fit iris.csv --model logistic")
    assert (status, "Log odds of virginica against setosa" in out, "std. error" in out) == (0, True, False)
    assert "separation" in err


def test_costs_rejection_and_folds_are_reported(gdaviz):
    found = gdaviz(
        "fit iris.csv --model lda --costs '0,1,1; 1,0,1; 1,10,0' --folds 50 --no-shuffle --json"
    ).json
    assert (found["training"]["cost"], found["training"]["sensitivity"]) == (4, [1, 0.92, 1])
    assert (found["cross_validation"]["n"], found["folds"]["count"]) == (150, 50)
    plain = gdaviz("fit iris.csv --model lda --reject 0.9 --json").json
    assert (plain["training"]["rejected"], plain["training"]["errors"], plain["cross_validation"]) == (
        10,
        0,
        None,
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--costs 0,1;1,0", "3 classes"),
        ("--costs 0,1,1;1,0,x;1,1,0", "not a matrix"),
        ("--costs 0,1,1;1,0,-2;1,1,0", "negative"),
        ("--cutoff 0.2", "--costs"),
        ("--reject 2", "between 0 and 1"),
        ("--folds 1", "--folds"),
        ("--no-shuffle", "--folds"),
        ("--model least-squares --reject 0.6", "no posteriors"),
        ("--model knn --neighbours 0", "whole number"),
    ],
)
def test_a_bad_decision_or_fold_option_is_refused(gdaviz, options, words):
    status, out, err = gdaviz(f"fit iris.csv {options}")
    assert (status, out, words in err) == (2, "", True)


def test_one_message_holds_every_doubt_and_a_command_to_paste(gdaviz):
    rng = np.random.default_rng(0)
    rows = (f"{101 + n // 3},{rng.normal(5 * (n % 2)):.2f},{n % 2},{rng.integers(2)}" for n in range(60))
    Path("a b.csv").write_text("\n".join(["visit,pay,took loan,card", *rows]))
    asked = gdaviz("fit 'a b.csv' --json")
    assert asked.status == 2 and all(
        word in asked.err for word in ("“took loan”: 0 (30)", "“card”", "“visit”")
    )
    found = gdaviz(asked.err.splitlines()[-1].strip().removeprefix("gdaviz ")).json
    assert (found["label"], found["features"]) == ("took loan", ["pay", "card"])


@pytest.mark.parametrize("command", ["fit", "predict"])
def test_an_empty_label_is_named_as_the_cause(gdaviz, command):
    Path("bare.csv").write_text("kind,a,b\n,1.5,2.5\n,2.5,1.25\n,3.5,0.5\n")
    status, _, err = gdaviz(f"{command} bare.csv --label kind")
    assert status == 2 and "no training row has a class in “kind”" in err
