"""The options that prepare a table, and the report's figures against their definitions."""

import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gdaviz.files.resources import resource
from tests.files.documents import survey_text

IRIS = pd.read_csv(resource("examples/iris.csv"))
X, Y = IRIS.iloc[:, :4].to_numpy(), IRIS.iloc[:, 4].to_numpy()
LENGTH, WIDTH, *_, SPECIES = (f"`{name}`" for name in IRIS.columns)
GROUPS = [X[name == Y] for name in sorted(set(Y))]


def scatter(values):
    return (values - values.mean(axis=0)).T @ (values - values.mean(axis=0))


def wilks(columns):
    return np.linalg.det(sum(scatter(each[:, columns]) for each in GROUPS)) / np.linalg.det(
        scatter(X[:, columns])
    )


def test_the_report_s_figures_are_those_of_their_definitions(gdaviz):
    found = gdaviz("fit iris.csv --model lda --priors 1,2,5 --json").json
    pooled, means = sum(map(scatter, GROUPS)) / 147, np.array([each.mean(axis=0) for each in GROUPS])
    axes, fisher = np.array(found["fisher"]["axes"]).T, found["fisher"]
    within = np.vstack([each - each.mean(axis=0) for each in GROUPS])
    assert np.allclose(fisher["standardised"], axes.T * np.sqrt(pooled.diagonal()))
    assert np.allclose(fisher["structure"], np.corrcoef((within @ axes).T, within.T)[:2, 2:])
    assert np.allclose(fisher["centroids"], ((means - X.mean(axis=0)) @ axes).T)
    assert fisher["correlations"] == pytest.approx([0.98482, 0.47120], abs=1e-5)
    assert [each["df"] for each in fisher["tests"]] == [8, 3]
    assert fisher["tests"][0]["lambda"] == pytest.approx(wilks([0, 1, 2, 3]))
    assert fisher["tests"][1]["chi2"] == pytest.approx(36.5297, abs=1e-4)
    for mean, prior, function in zip(
        means, [1 / 8, 2 / 8, 5 / 8], found["classification_functions"], strict=True
    ):
        w = np.linalg.solve(pooled, mean)
        assert [*function["w"], function["w0"]] == pytest.approx([*w, np.log(prior) - w @ mean / 2])
    assert found["mean_distances"][0][2] == pytest.approx(
        (means[0] - means[2]) @ np.linalg.solve(pooled, means[0] - means[2])
    )
    for place, test in enumerate(found["feature_tests"]):
        assert (test["f"], test["p"]) == pytest.approx(
            tuple(stats.f_oneway(*(each[:, place] for each in GROUPS)))
        )
        others = [each for each in range(4) if each != place]
        assert test["f_to_remove"] == pytest.approx((wilks(others) / wilks([0, 1, 2, 3]) - 1) * 144 / 2)


@pytest.mark.parametrize("rows", [12, 50])
def test_mardia_s_test_by_either_way_of_summing(gdaviz, rows):
    IRIS.groupby(IRIS.columns[4]).head(rows).to_csv("some.csv", index=False)
    found, centred = (
        gdaviz("fit some.csv --json").json["classes"][1]["mardia"],
        GROUPS[1][:rows] - GROUPS[1][:rows].mean(axis=0),
    )
    g = centred @ np.linalg.solve(centred.T @ centred / rows, centred.T)
    skewness, kurtosis = (g**3).sum() / (6 * rows), ((g.diagonal() ** 2).mean() - 24) / np.sqrt(192 / rows)
    n = rows
    factor = 5 * (n + 1) * (n + 3) / (n * (5 * (n + 1) - 6))
    variance = 192 * (n - 3) * (n - 5) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    exact = ((g.diagonal() ** 2).mean() - 24 * (n - 1) / (n + 1)) / np.sqrt(variance)
    assert list(found.values()) == pytest.approx(
        [skewness, stats.chi2.sf(factor * skewness, 20), kurtosis, 2 * stats.norm.sf(abs(exact))]
    )


def test_the_tests_are_withheld_on_fisher_scores(gdaviz):
    gdaviz("project iris.csv -o scores.csv")
    found = gdaviz("fit scores.csv --json").json
    assert found["feature_tests"] is None and found["fisher"]["tests"] is None


def test_a_recipe_reaches_test_files_new_points_and_parameter_files(gdaviz):
    derived = f"--derive 'long = {LENGTH} > median({LENGTH})' --derive 'lw = log({WIDTH})'"
    recipe = f"{derived} --label long --features lw,3 --model lda"
    IRIS.iloc[100:, [2, 1]].to_csv("new.csv", index=False)
    features, long = np.column_stack([np.log(X[:, 1]), X[:, 2]]), X[:, 0] > np.median(X[:, 0])
    expected = LinearDiscriminantAnalysis().fit(features, long).predict_proba(features[100:])[:, 1]
    assert gdaviz(f"fit iris.csv {recipe} --divisor mle -o model.json").status == 0
    for source in (f"iris.csv {recipe} --divisor mle", "model.json"):
        assert [float(row["p(1)"]) for row in gdaviz(f"predict {source} --on new.csv").rows] == pytest.approx(
            expected
        )
    IRIS.iloc[100:].to_csv("test.csv", index=False)
    assert (
        np.sum(
            gdaviz(f"fit iris.csv {recipe} --test test.csv --json").json["test"]["confusion"], axis=1
        ).tolist()
        == np.bincount(long[100:]).tolist()
    )
    on_new = gdaviz(f"project iris.csv {recipe} --on new.csv").rows
    assert [row["Fisher axis 1"] for row in on_new] == pytest.approx(
        [row["Fisher axis 1"] for row in gdaviz(f"project iris.csv {recipe}").rows[100:]]
    )


def test_rows_are_kept_and_held_out_in_a_table_an_example_and_a_scene(gdaviz):
    recipe = f"""--where '{SPECIES} != "setosa"' --test-where '{WIDTH} > 3'"""
    gdaviz("fit iris.csv -o iris.gdaviz")
    for source in ("iris.csv", "example:iris", "iris.gdaviz"):
        found = gdaviz(f"fit {source} {recipe} --priors 1,3 --json").json
        assert (found["n"], found["test"]["n"]) == ((X[50:, 1] <= 3).sum(), (X[50:, 1] > 3).sum())
        assert [each["prior"] for each in found["classes"]] == [0.25, 0.75]


def test_the_column_that_a_label_is_made_from_is_no_feature_by_default(gdaviz):
    found = gdaviz(f"fit iris.csv --derive 'long = {LENGTH} > 6' --label long --json").json
    assert (
        found["features"] == list(IRIS.columns[1:4]) and "the label is derived from it" in found["notes"][0]
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--derive 'log(x)'", "needs a name"),
        ("--derive 'a = 1 + nothing'", "At character 5"),
        (f"--where '{LENGTH} > 99'", "No row would be left"),
        (f"--test-where '{LENGTH} > 6' --split 0.3", "given twice"),
    ],
)
def test_a_bad_recipe_gets_one_plain_line(gdaviz, options, words):
    outcome = gdaviz(f"fit iris.csv {options}")
    assert outcome.status == 2 and words in outcome.err and outcome.err.count("\n") == 1


def test_ids_are_printed_on_request(gdaviz):
    IRIS.assign(id=[f"=plant {number}" for number in range(150)]).to_csv("named.csv", index=False)
    assert "id" not in gdaviz("predict named.csv").rows[0]
    assert gdaviz("predict iris.csv --on named.csv --ids").rows[3]["id"] == "'=plant 3"


def test_the_html_report_keeps_a_user_s_text_as_text(gdaviz, qapp, tmp_path):
    IRIS.replace("versicolor", "<script>é</script>").rename(columns={IRIS.columns[0]: "<b>"}).to_csv(
        "odd.csv", index=False
    )
    assert gdaviz("fit odd.csv -o report.html").status == 0
    parser, tags, texts = HTMLParser(), set(), []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed((tmp_path / "report.html").read_text("ascii"))
    assert {"img", "thead", "table"} <= tags and "script" not in tags
    assert {"<script>é</script>", "<b>", "Mardia's test of normality"} <= set(texts)


def test_a_paper_s_figure_has_its_own_words_limits_and_size(gdaviz, qapp, tmp_path):
    options = (
        "--x-title Across --y-limits -40,40 --text-size 12 --names-at-means --no-caption --no-contour-labels"
    )
    assert gdaviz(f"plot iris.csv {options} --panels plot -o a.svg").status == 0
    found = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    texts = [each.text for each in found]
    assert (
        texts.count("setosa") == 2
        and "−40" in texts
        and not any("d = " in each or "QDA" in each for each in texts)
    )
    assert found[texts.index("Across")].get("font-size") == "16"
    assert all(float(each.get("textLength")) > 0 for each in found)


def test_a_scene_and_a_report_hold_only_what_is_in_use_unless_more_is_asked_for(gdaviz):
    Path("survey.csv").write_text(survey_text())
    fit = """fit survey.csv --label group --features height,weight --where 'consent == "yes"' """
    assert "--whole-table" in gdaviz(fit + "-o some.gdaviz").err
    gdaviz(fit + "-o all.gdaviz --whole-table")
    assert "Name" not in Path("some.gdaviz").read_text() and "Name6" in Path("all.gdaviz").read_text()
    assert gdaviz("predict some.gdaviz").out == gdaviz("predict all.gdaviz").out
    named = fit.replace("survey.csv", "named.csv")
    Path("named.csv").write_text(
        re.sub(r"^Name", lambda found: f"Name{found.start()}-", survey_text(), flags=re.M)
    )
    assert "Name" not in gdaviz(named).out and "Name" in gdaviz(named + "--ids").out
