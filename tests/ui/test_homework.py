"""Assignments, each done in the window alone and checked against pandas and scikit-learn."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QListView
from scipy.io import savemat
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score

from gdaviz.figure.overlays.biplot import drawn_arrows
from gdaviz.files.resources import resource
from gdaviz.model.data.projection import Plane
from gdaviz.model.samples.generators import CASES
from gdaviz.ui.io.report_window import ReportWindow
from gdaviz.ui.widgets.text.text_view import TextView
from tests.ui.hand import LEFT, labels, naming
from tests.ui.io.copies import choosing


def opened(hand, path, *answers):
    with hand.answering(naming(path), *answers):
        hand.keys("Ctrl+O")


def tick(hand, name):
    view = hand.control("Columns", QListView)
    (index,) = view.model().match(
        view.model().index(0), Qt.ItemDataRole.DisplayRole, name, 1, Qt.MatchFlag.MatchExactly
    )
    view.scrollTo(index)
    hand.drag_pixels((9, view.visualRect(index).center().y()), on=view.viewport())


def from_menu(hand, button, text):
    menu = hand.control(button).menu()
    menu.popup(hand.window.mapToGlobal(hand.window.rect().center()))
    (action,) = [each for each in menu.actions() if each.text() == text]
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    hand.reactivate()


def open_instrument(hand, name):
    hand.open_instrument(name)
    hand.rest()


def confusion_on_test_rows(hand):
    return hand.store.analysis.full.predictions.test.counts


@pytest.fixture
def cars(tmp_path):
    rng = np.random.default_rng(1)
    weight, year = rng.normal(3000, 600, 240).round(), rng.integers(70, 83, 240)
    table = pd.DataFrame({
        "economy": (45 - weight / 140 + (year - 76) / 2 + rng.normal(0, 2, 240)).round(1),
        "weight": weight,
        "power": (weight / 30 + rng.normal(0, 15, 240)).round(),
        "built": year,
        "origin": rng.choice(["east", "west"], 240),
        "name": [f"model {number}" for number in range(240)],
    })  # fmt: skip
    table.loc[[3, 50], "power"] = None
    table.to_csv(tmp_path / "cars.csv", index=False)
    return table


def test_a_label_from_a_median_a_split_by_year_and_several_sets_of_features(hand, cars, tmp_path):
    opened(hand, tmp_path / "cars.csv")
    hand.keys("L", "Ctrl+D")
    from_menu(hand, "Median split of", "economy")
    hand.type_into("Hold out rows where", "built >= 80")
    assert "economy" not in hand.document.features
    cars["high"] = cars.economy > cars.economy.median()
    for dropped, features in (("built", ["weight", "power"]), ("power", ["weight"])):
        tick(hand, dropped)
        rows = cars.dropna(subset=features)
        early, late = rows[rows.built < 80], rows[rows.built >= 80]
        said = LinearDiscriminantAnalysis().fit(early[features], early.high).predict(late[features])
        assert np.array_equal(confusion_on_test_rows(hand), confusion_matrix(late.high, said))
    assert "240 rows" in hand.window.source_line.facts.text()
    hand.window.canvas.setFocus()
    hand.keys(*["Ctrl+Z"] * 4)
    assert hand.document.label == "origin" and len(hand.document.points) == 238


def test_ids_follow_their_rows_to_the_table_the_cursor_and_the_export_and_to_the_scene_only_if_it_is_whole(
    hand, cars, tmp_path
):
    opened(hand, tmp_path / "cars.csv")
    hand.keys("Ctrl+D")
    hand.type_into("Keep rows where", "weight > 4000")
    heavy = cars[cars.weight > 4000].dropna()
    hand.move_to(hand.page(hand.store.analysis.plane.points.values[0]))
    assert hand.window.status.readout.whole.startswith(f"name {heavy.name.iloc[0]} ")
    hand.window.right.choose("Data")
    hand.settle()
    assert hand.control("The points").model().index(1, 1).data() == heavy.name.iloc[1]
    with hand.answering(naming(tmp_path / "points.csv")):
        hand.keys("Ctrl+Shift+P")
    with hand.answering(
        naming(tmp_path / "scene.gdaviz"), choosing("Only what is in use", "“name”", "231 rows")
    ):
        hand.keys("Ctrl+S")
    assert list(pd.read_csv(tmp_path / "points.csv").name) == list(heavy.name)
    assert "model " not in (tmp_path / "scene.gdaviz").read_text("utf-8")
    assert "without the unused column “name”" in hand.window.status.message.whole
    hand.choose("save-whole-table")
    hand.keys("Ctrl+S")
    assert "model 239" in (tmp_path / "scene.gdaviz").read_text("utf-8")


def test_a_cut_off_its_rates_the_roc_area_and_the_cost(hand, tmp_path, qtbot):
    rng = np.random.default_rng(2)
    late = rng.random(600) < 0.1
    table = pd.DataFrame(
        {
            "late": np.where(late, "Yes", "No"),
            "debt": rng.normal(800 + 700 * late, 400),
            "pay": rng.normal(30, 9, 600),
        }
    )
    table.to_csv(tmp_path / "loans.csv", index=False)
    opened(hand, tmp_path / "loans.csv")
    hand.keys("Shift+R")
    open_instrument(hand, "decisions")
    hand.type_into("Cut-off", "0.2")
    hand.window.right.choose("Errors")
    hand.settle()
    chance = (
        LogisticRegression(C=np.inf, solver="newton-cholesky")
        .fit(table[["debt", "pay"]], late)
        .predict_proba(table[["debt", "pay"]])[:, 1]
    )
    text, said = hand.control("The model's errors", TextView).text, chance > 0.2
    assert f"Sensitivity (Yes found): {said[late].mean():.1%}" in text
    assert f"Area under the ROC curve: {roc_auc_score(late, chance):.3f}" in text
    assert "cost" not in text  # a cut-off is no choice of costs


def test_a_log_is_applied_to_a_test_file_and_drawn_as_a_curve(hand, tmp_path):
    rng = np.random.default_rng(3)
    tables = []
    for name in ("train", "valid"):
        y = np.arange(200) % 2
        tables.append(pd.DataFrame({"u": rng.normal(y, 1), "v": np.exp(rng.normal(-y, 1)), "y": y}))
        tables[-1].to_csv(tmp_path / f"{name}.csv", index=False)
    opened(hand, tmp_path / "train.csv")
    with hand.answering(naming(tmp_path / "valid.csv")):
        hand.choose("open-test-file")
    hand.keys("L", "Ctrl+D")
    from_menu(hand, "Log of", "v")
    train, valid = (each.assign(v=np.log(each.v)) for each in tables)
    model = LinearDiscriminantAnalysis().fit(train[["u", "v"]], train.y)
    assert np.array_equal(
        confusion_on_test_rows(hand), confusion_matrix(valid.y, model.predict(valid[["u", "v"]]))
    )
    hand.control("Choose the plane", QComboBox).setFocus()
    hand.keys("Down")
    pane = hand.window.canvas.panes[0]
    u, v = pane.transform.to_data(np.vstack(pane.boundaries(pane.fit.rule))).T
    on_curve = (v > 1) & (v < 10)
    assert (
        np.abs(model.decision_function(pd.DataFrame({"u": u, "v": np.log(v.clip(1e-9))}))[on_curve]).max()
        < 0.05
    )
    assert hand.colour_at((0.5, -0.08 * hand.store.viewport.height)) == tuple(hand.store.style.background[:3])


def test_points_are_placed_and_moved_under_squares_and_products(hand):
    hand.show(CASES["concentric"].generate())
    hand.keys("L", "Ctrl+D")
    view = hand.store.viewport
    hand.push("Squares and products")
    assert hand.store.viewport == view
    assert (hand.colour_at((0.1, 0.1)) != hand.tint(1)) and hand.colour_at((4.5, 3.5)) == hand.tint(1)
    hand.click((-4, 4))
    hand.drag((-4, 4), (4, -4))
    x, y, *derived = hand.document.points.values[-1]
    assert (x, y) == pytest.approx((4, -4), abs=0.05) and derived == pytest.approx([x * x, x * y, y * y])
    hand.push("Fisher and PCA side by side")
    assert [pane.fit.title for pane in hand.window.canvas.panes] == ["LDA on 5 features", "QDA"]


def test_a_bad_expression_is_answered_where_it_lies_and_changes_nothing(hand, cars, tmp_path):
    opened(hand, tmp_path / "cars.csv")
    hand.keys("Ctrl+D")
    before, field = hand.document, hand.control("Expression", QLineEdit)
    hand.type_into("Expression", "log(weight) + sin(power)")
    assert hand.document is before and "no function “sin”" in hand.control("Preview: Expression").text()
    red = np.flatnonzero((np.ptp(hand.picture(field).astype(int), axis=2) > 100)[4:-4, 4:-4].any(axis=0))
    assert abs(red[0] - field.fontMetrics().horizontalAdvance("log(weight) + ")) < 8
    field.clear()
    QTest.keyClicks(field, "log(wei")
    popup = QApplication.activePopupWidget()
    QTest.keyClick(popup, Qt.Key.Key_Down)
    QTest.keyClick(popup, Qt.Key.Key_Return)
    hand.reactivate()
    QTest.keyClicks(field, " - 3000)")
    QTest.keyClick(field, Qt.Key.Key_Return)
    hand.settle()
    assert hand.document.features[-1] == "log(weight - 3000)"
    note = hand.document.notes[0]
    assert note.startswith(f"Left out {(cars.weight <= 3000).sum()} rows")
    assert note.endswith("where log(weight - 3000) has no value.")


@pytest.fixture
def penguins(hand):
    opened(hand, resource("examples/penguins.csv"))
    table = pd.read_csv(resource("examples/penguins.csv"))
    return table.drop(columns="species"), table.species


def test_a_new_case_is_classified_under_chosen_priors_and_never_fitted(hand, penguins):
    x, y = penguins
    open_instrument(hand, "priors")
    hand.type_into("Prior 2", "0.01")
    hand.window.canvas.setFocus()
    hand.keys("Shift+N")
    hand.rest()
    assert QApplication.focusWidget().accessibleName() == f"New case's {x.columns[0]}"
    case = dict(zip(x.columns, (44.5, 18.0, 193.0, 3700.0), strict=True))
    for name, value in case.items():
        hand.type_into(f"New case's {name}", str(value))
    priors = hand.store.analysis.full.classifier.priors
    weighted = priors * [
        multivariate_normal(x[y == name].mean(), x[y == name].cov()).pdf(list(case.values()))
        for name in sorted(set(y))
    ]
    text = hand.control("The new case's class", TextView).text
    assert f"Adelie\t{weighted[0] / weighted.sum():.4f}" in text and "larger prior" in text
    assert len(hand.document.points) == 342 and "new case: Adelie" in " ".join(
        labels(hand.window.canvas.marks)
    )


def test_a_paper_s_report_and_its_biplot(hand, penguins, tmp_path, qtbot):
    hand.keys("L", "Shift+A")

    def with_own_titles(dialog):
        fields = {each.accessibleName(): each for each in dialog.findChildren(QLineEdit)}
        QTest.keyClicks(fields["x title"], "First <function>")
        QTest.keyClicks(fields["x from"], "9")
        qtbot.waitUntil(lambda: not dialog.save_button.isEnabled())
        QTest.keyClicks(fields["x to"], "90")
        fields["x from"].setText("-9")
        dialog.kind.setCurrentIndex(dialog.kind.findData(".svg"))
        qtbot.waitUntil(dialog.save_button.isEnabled)
        QTest.mouseClick(dialog.save_button, LEFT)

    with hand.answering(with_own_titles, naming(tmp_path / "biplot")):
        hand.keys("Ctrl+E")
    texts = [each.text for each in ElementTree.parse(tmp_path / "biplot.svg").findall(".//{*}text")]
    assert {"First <function>", "80", "bill depth (mm)"} <= set(texts)

    def remembered(dialog):
        assert (dialog.kind.currentData(), dialog.chosen.x_limits) == (".svg", (-9, 90))
        dialog.reject()

    with hand.answering(remembered):
        hand.keys("Ctrl+E")
    hand.keys("Ctrl+I")
    report = hand.window.findChild(ReportWindow)
    qtbot.waitUntil(lambda: "Training error" in report.text.toPlainText(), timeout=20_000)
    assert "Structure coefficients" in report.text.toPlainText()
    with hand.answering(naming(tmp_path / "report.pdf")):
        QTest.mouseClick(hand.control("Export the report"), LEFT)
    printed = " ".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "report.pdf")
    )
    x, y = penguins
    for words in (
        "First <function>",
        "342 rows fitted",
        "Mardia",
        "Standardised coefficients",
        f"{x[y == 'Adelie'].iloc[:, 0].mean():.2f}",
    ):
        assert words in " ".join(printed.split())


def test_an_arrow_turns_the_plane_and_the_errors_follow(hand, penguins):
    hand.keys("L", "Shift+A")
    drawn, before = (
        drawn_arrows(hand.window.canvas.panes[0]),
        hand.store.analysis.plane.predictions.training.errors,
    )
    hand.drag_pixels(drawn.tips[0], drawn.origin)
    analysis = hand.store.analysis
    assert np.linalg.norm(drawn_arrows(hand.window.canvas.panes[0]).tips[0] - drawn.origin) < 3
    assert (
        analysis.plane.predictions.training.errors > 5 * before
        and analysis.full.predictions.training.errors == before
    )
    assert sum(analysis.projection.shares) < 0.95
    axes = analysis.projection.axes
    assert axes.T @ analysis.full.estimate.pooled.gaussian.covariance @ axes == pytest.approx(
        np.eye(2), abs=1e-9
    )


def test_one_plane_turns_into_the_next_as_one_undo_step(hand, penguins, qtbot):
    hand.control("Choose the plane", QComboBox).setFocus()
    hand.keys("Down")
    qtbot.waitUntil(lambda: hand.document.plane.turned is not None)
    hand.finish()
    assert hand.document.plane == Plane("pca") and len(hand.store.open_document.history.done) == 1


def test_pairs_share_a_selection_and_a_click_opens_one(hand, penguins):
    hand.choose("view-pairs")
    panes = hand.window.canvas.panes
    assert len(panes) == 6
    before = hand.picture()
    hand.drag((55, 22), (44.05, 16.95), pane=0)
    x, _ = penguins
    inside = x.iloc[:, 0].between(44.05, 55) & (x.iloc[:, 1] > 16.95)
    assert abs(len(hand.store.selection) - inside.sum()) <= 6
    left, top, width, height = map(int, panes[5].transform.rect)
    assert (hand.picture() != before)[top : top + height, left : left + width].any()
    hand.click((220, 3000), pane=5)
    assert hand.document.show.stage == ("plane",) and list(hand.store.analysis.axis_titles) == list(
        x.columns[2:]
    )


def test_one_matrix_a_class_opens_and_can_be_prepared(hand, tmp_path):
    rng = np.random.default_rng(4)
    savemat(tmp_path / "lab.mat", {"class1": rng.normal(0, 1, (30, 3)), "class2": rng.normal(2, 1, (20, 3))})
    opened(hand, tmp_path / "lab.mat")
    tick(hand, hand.document.features[0])
    assert hand.document.dimension == 2 and [
        each.count for each in hand.document.points.moments.values()
    ] == [30, 20]


def test_sets_of_predictors_are_kept_and_handed_in_with_one_s_own_words(hand, penguins, qtbot, tmp_path):
    hand.keys("L", "Shift+K")
    every = hand.document.features
    tick(hand, every[0])
    hand.keys("Shift+K")
    table = hand.window.centre.charts.drawings["table"].transform.rect
    hand.drag_pixels((table.left + 60, table.top + 5), on=hand.window.centre.charts)
    assert hand.document.features == every and len(hand.document.kept) == 2
    hand.choose("stepwise")
    hand.choose_view("Stepwise selection")
    qtbot.waitUntil(lambda: hand.window.canvas.drawings["stepwise"].transform is not None, timeout=20_000)
    hand.drag_pixels(hand.window.canvas.drawings["stepwise"].transform.to_page(np.array([2.0, 5])))
    assert hand.document.dimension == 2
    hand.keys("Ctrl+Shift+I", "Ctrl+I")
    report = hand.window.findChild(ReportWindow)
    QTest.keyClicks(hand.control("Title of the report"), "Mine <i>")
    QTest.mouseClick(hand.control("Add text"), LEFT)
    QTest.keyClicks(report.parts.words, "Two will do.")
    qtbot.waitUntil(lambda: "Two will do." in report.text.toPlainText(), timeout=20_000)
    report.parts.list.setCurrentRow(report.parts._parts.index("models"))
    QTest.mouseClick(hand.control("Copy the part"), LEFT)
    assert "<table>" in QApplication.clipboard().mimeData().html()
    QApplication.clipboard().clear()
    with hand.answering(naming(tmp_path / "report.pdf")):
        QTest.mouseClick(hand.control("Export the report"), LEFT)
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "report.pdf")]
    assert pages[0].split()[:5] == ["Mine", "<i>", "Two", "will", "do."] and f"1 of {len(pages)}" in pages[0]
    assert all(words in " ".join(pages) for words in ("Figure 2.", "McNemar", "95% interval", "entered"))
    assert "--" not in " ".join(pages)
    report.activateWindow()
    qtbot.waitUntil(report.isActiveWindow)
    with hand.answering(naming(tmp_path / "mine.gdaviz")):
        QTest.keyClick(report.parts.words, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
        hand.finish()
    assert "Two will do." in (tmp_path / "mine.gdaviz").read_text(encoding="utf-8")
