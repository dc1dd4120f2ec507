"""The question about a table, answered with the mouse and the keyboard."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QPushButton

from gdaviz.files.exports.summary import Summary
from gdaviz.files.report.paper import unlabelled_rows
from gdaviz.model.data.points import Points
from gdaviz.model.describing.provenance import hand_edits, preparation
from gdaviz.ui.io.importing.dialog import ImportDialog
from tests.files.tables.helpers import csv_of
from tests.ui.hand import LEFT, pixels_of


@pytest.fixture
def bank(tmp_path):
    def written(header="income,spend,loan,card"):
        rng, loan = np.random.default_rng(0), np.arange(60) % 2
        columns = {
            "income": rng.normal(10 + 4 * loan).round(2),
            "spend": rng.normal(5, 1, 60).round(2),
            "loan": loan,
            "card": rng.integers(2, size=60),
            "visit": np.repeat(range(101, 121), 3),
            "class": np.where(np.arange(60) < 54, np.array(["no", "yes"])[loan], "unknown"),
        }
        (tmp_path / "bank.csv").write_text(
            csv_of(header, zip(*map(columns.get, header.split(",")), strict=True))
        )
        return tmp_path / "bank.csv"

    return written


def enter(dialog):
    QTest.keyClick(dialog.labels, Qt.Key.Key_Return)


def test_enter_takes_the_likeliest_label_and_a_click_any_other(hand, bank, qtbot):
    with hand.answering(enter):
        hand.window.files.open(bank())
    assert (hand.document.label, hand.document.features) == ("loan", ("income", "spend", "card"))

    def second(dialog):
        def has_points_in_colour():
            picture = dialog.labels.item(1).data(Qt.ItemDataRole.DecorationRole)
            return picture is not None and bool(
                np.ptp(pixels_of(picture.toImage())[:, :, :3], axis=2).max() > 100
            )

        qtbot.waitUntil(has_points_in_colour)
        QTest.mouseClick(
            dialog.labels.viewport(), LEFT, pos=dialog.labels.visualItemRect(dialog.labels.item(1)).center()
        )

    with hand.answering(second):
        hand.window.files.open(bank())
    assert hand.document.label == "card"


@pytest.mark.parametrize("unticked", [False, True])
def test_each_doubt_has_a_tick(hand, bank, unticked):
    def answer(dialog):
        boxes = dialog.findChildren(QCheckBox)
        assert [box.text() for box in boxes] == ["Leave out “visit”", "Take “unknown” as missing"]
        for box in boxes if unticked else ():
            QTest.keyClick(box, Qt.Key.Key_Space)
        enter(dialog)

    with hand.answering(answer):
        hand.window.files.open(bank("visit,income,spend,class"))
    assert ("visit" in hand.document.features, "unknown" in hand.document.class_names) == (unticked, unticked)


def test_more_choices_lead_to_the_table_itself(hand, bank):
    def more(dialog):
        QTest.mouseClick(
            next(each for each in dialog.findChildren(QPushButton) if "More" in each.text()), LEFT
        )

    with hand.answering(more, ImportDialog.accept):
        hand.window.files.open(bank())
    assert hand.document.label == "loan"


def test_a_class_can_be_marked_as_to_be_classified(hand, bank):
    with hand.answering(enter):
        hand.window.files.open(bank())
    hand.keys("A", "2")
    hand.choose("to-be-classified")
    assert hand.document.class_names[0] == "0" and "1" not in hand.document.class_names
    assert np.count_nonzero(hand.document.points.labels < 0) == 30
    assert hand_edits(hand.document) == "30 marked as to be classified"


def test_a_tick_redraws_the_picture(hand, bank, qtbot):
    def answer(dialog):
        def picture():
            drawn = dialog.labels.item(0).data(Qt.ItemDataRole.DecorationRole)
            return drawn and drawn.toImage()

        qtbot.waitUntil(lambda: picture() is not None)
        before = picture()
        QTest.keyClick(dialog.findChildren(QCheckBox)[1], Qt.Key.Key_Space)
        qtbot.waitUntil(lambda: picture() != before)
        enter(dialog)

    with hand.answering(answer):
        hand.window.files.open(bank("visit,income,spend,class"))


def test_enter_fits_a_table_of_counts_as_the_rows_that_it_stands_for(hand, tmp_path):
    soils, sites = ["clay", "sand"] * 4, ["hill", "hill", "vale", "vale"] * 2
    rows = zip(soils, sites, ["elm"] * 4 + ["oak"] * 4, [3, 1, 8, 12, 1, 9, 2, 4], strict=True)
    (tmp_path / "trees.csv").write_text(csv_of("soil,site,tree,Freq", rows))
    with hand.answering(lambda dialog: QTest.keyClick(dialog.ok, Qt.Key.Key_Return)):
        hand.window.files.open(tmp_path / "trees.csv")
    assert (hand.document.label, hand.document.dimension, len(hand.document.points)) == ("tree", 2, 40)


def test_rows_to_be_classified_get_their_class_in_the_report_and_are_no_test_rows(hand, bank):
    with hand.answering(enter):
        hand.window.files.open(bank("income,spend,class"))
    points = hand.document.points
    held = Points.of(points.values, points.labels, np.arange(60) >= 50, points.rows)
    assert "50 rows fitted, 4 held out" in preparation(replace(hand.document, points=held))
    title, table = unlabelled_rows(Summary(hand.document))
    assert "6 rows" in str(title) and list(table.columns[0]) == ["no", "yes"] * 3
