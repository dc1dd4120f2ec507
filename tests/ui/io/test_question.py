"""The question about a table, answered with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QPushButton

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
            return bool(np.ptp(pixels_of(picture.toImage())[:, :, :3], axis=2).max() > 100)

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
