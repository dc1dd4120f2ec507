"""The import dialog, worked with the mouse and the keyboard."""

from functools import partial

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLabel

from gdaviz.files.tables import ReadOptions, TableQuestion, choose_roles, read_table
from gdaviz.files.tables.content.table import LAYOUTS
from gdaviz.ui.core.background import Cancelled
from gdaviz.ui.io.importing.dialog import ImportDialog
from gdaviz.ui.io.importing.preview import Use
from tests.files.tables.helpers import labelled, points, rows_in, workbook
from tests.files.tables.test_layouts import WRITERS, written
from tests.ui.hand import yield_to_workers

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
CRABS = "sp,sex,x,y,z\nB,M,1.5,2.5,1.1\nB,F,3,4.5,2\nO,M,5,6,3.5\nO,F,7,8,4\nO,F,9,NA,5\n"


@pytest.fixture
def open_dialog(qtbot, tmp_path):
    opened = []  # qtbot holds them weakly, and Python could collect one while it paints

    def opener(content, reread=None):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        table, reason = read_table(path), ""
        try:
            roles = choose_roles(table)
        except TableQuestion as question:
            roles, reason = question.guess, str(question)
        dialog = ImportDialog(None, table, roles, reread or partial(read_table, path), ReadOptions(), reason)
        qtbot.addWidget(dialog)
        with qtbot.waitExposed(dialog):
            dialog.show()
        opened.append(dialog)
        settle()
        return dialog

    yield opener


def settle():
    """Waits until each dialog has read and checked what it was asked to."""
    while any(
        each.turns.is_busy for each in QApplication.topLevelWidgets() if isinstance(each, ImportDialog)
    ):
        yield_to_workers()


def set_role(qtbot, dialog, column, use):
    header, menu = dialog.preview.header, dialog.preview.role_menu
    qtbot.mouseClick(header.viewport(), LEFT, pos=header.button_rect(column).center())
    assert menu.isVisible()
    action = next(action for action in menu.actions() if action.data() == use)
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    settle()


def pick(qtbot, box, text):
    qtbot.keyClick(box, Key.Key_F4)
    qtbot.keyClick(box.view(), Key.Key_Home)
    assert box.findText(text) >= 0
    for _ in range(box.findText(text)):
        qtbot.keyClick(box.view(), Key.Key_Down)
    qtbot.keyClick(box.view(), Key.Key_Return)
    settle()


def test_choosing_the_other_label(qtbot, open_dialog):
    dialog = open_dialog(CRABS)
    assert dialog.reason.isVisible() and "“sp”" in dialog.reason.text()
    set_role(qtbot, dialog, 1, Use.LABEL)
    set_role(qtbot, dialog, 0, Use.FEATURE)
    assert dialog.summary.text() == "4 rows, 4 features, 2 classes: F (2), M (2)"
    assert "row 5" in dialog.notes.text()
    set_role(qtbot, dialog, 3, Use.LEFT_OUT)
    qtbot.mouseClick(dialog.ok, LEFT)
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert (dialog.roles.label, dialog.document.schema.features) == (1, ("sp=O", "x", "z"))
    assert len(dialog.document.points) == 5


def test_the_label_stands_out_on_screen(qtbot, open_dialog):
    dialog = open_dialog(CRABS)
    header = dialog.preview.header

    def is_lit(column):
        point = header.button_rect(column).topLeft() + QPoint(20, 2)
        return header.grab().toImage().pixelColor(point) == header.palette().highlight().color()

    set_role(qtbot, dialog, 1, Use.LABEL)
    assert [is_lit(column) for column in range(3)] == [False, True, False]


def test_the_keyboard_alone_is_enough(qtbot, open_dialog):
    dialog = open_dialog(CRABS)
    for key in (Key.Key_End, Key.Key_Left, Key.Key_Space):
        qtbot.keyClick(dialog.preview, key)
    qtbot.keyClick(dialog.preview.role_menu, Key.Key_O)
    qtbot.keyClick(dialog.preview, Key.Key_Return)
    settle()
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert dialog.document.schema.features == ("x", "z")


def test_ok_is_disabled_with_a_reason(qtbot, open_dialog):
    dialog = open_dialog(CRABS)
    header = dialog.preview.header
    for column, keys in ((2, Qt.KeyboardModifier.NoModifier), (4, Qt.KeyboardModifier.ShiftModifier)):
        qtbot.mouseClick(header.viewport(), LEFT, keys, QPoint(header.button_rect(column).center().x(), 8))
    set_role(qtbot, dialog, 3, Use.LEFT_OUT)
    assert dialog.roles.features == ()
    assert (
        not dialog.ok.isEnabled() and "feature" in dialog.summary.text() and "feature" in dialog.ok.toolTip()
    )
    qtbot.keyClick(dialog.preview, Key.Key_Return)
    settle()
    assert dialog.isVisible()
    set_role(qtbot, dialog, 2, Use.FEATURE)
    assert dialog.ok.isEnabled()


def test_overrides_add_up(qtbot, open_dialog):
    dialog = open_dialog("1,250:7:A\n950:8:B\n3:9:A\n4:9:B\n")
    boxes = dialog.choices.boxes
    assert not boxes["sheet"].isVisible()
    pick(qtbot, boxes["delimiter"], "Colon")
    assert "1.250 or 1250" in dialog.reason.text()
    pick(qtbot, boxes["decimal"], "Comma (1,5)")
    assert not dialog.reason.isVisible()
    assert rows_in(dialog.document)[0] == [1.25, 7, "A"]
    pick(qtbot, boxes["header"], "Column names")
    assert dialog.table.options == ReadOptions(None, True, ":", ",", dialog.table.options.encoding, "rows")
    assert dialog.table.row_count == 3


def test_roles_outlast_a_change_of_encoding(qtbot, open_dialog):
    dialog = open_dialog(CRABS.replace("M", "Άρρεν").encode("cp1253"))
    set_role(qtbot, dialog, 1, Use.LABEL)
    pick(qtbot, dialog.choices.boxes["encoding"], "Greek")
    assert dialog.document.class_names == ("F", "Άρρεν")
    pick(qtbot, dialog.choices.boxes["encoding"], "UTF-8")
    assert "not text in the encoding" in dialog.reason.text()
    assert dialog.choices.boxes["encoding"].currentText() == "Greek"


def test_choosing_a_sheet(qtbot, open_dialog):
    dialog = open_dialog(workbook(One=[["x", "class"], [1, "A"]], Two=[["u", "v", "class"], [2, 3, "B"]]))
    assert not dialog.choices.boxes["delimiter"].isVisible()
    pick(qtbot, dialog.choices.boxes["sheet"], "Two")
    assert rows_in(dialog.document) == [[2, 3, "B"]]


def type_into(qtbot, field, text):
    qtbot.mouseClick(field, LEFT)
    qtbot.keyClick(field, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(field, text)


@pytest.mark.parametrize("layout", WRITERS)
def test_each_layout_can_be_taken_back_and_chosen_again(qtbot, open_dialog, layout):
    file, rows = next(each for seed in range(50) if (each := written(layout, seed))[0].count(b"\t") > 9)
    dialog = open_dialog(file)
    box = dialog.choices.boxes["layout"]
    assert box.currentText() == LAYOUTS[layout]
    pick(qtbot, box, "One point a row")
    assert dialog.table.options.layout == "rows"
    pick(qtbot, box, LAYOUTS[layout])
    assert rows_in(dialog.document) == rows and dialog.ok.isEnabled() and not dialog.reason.isVisible()


def test_blocks_start_as_halves_and_their_sizes_can_be_typed(qtbot, open_dialog):
    dialog = open_dialog("1.5 2\n2.5 3.5\n3.5 1\n7.5 8.5\n9.5 9\n8.5 7\n")
    sizes = dialog.choices.blocks
    assert dialog.summary.text().endswith("no label") and not sizes.isVisible()
    assert dialog.choices.boxes["layout"].findData("per-sheet") < 0
    pick(qtbot, dialog.choices.boxes["layout"], "Classes in blocks of rows")
    assert sizes.text() == "3, 3" and dialog.summary.text().endswith("1 (3), 2 (3)")
    type_into(qtbot, sizes, "2 2")
    qtbot.keyClick(sizes, Key.Key_Return)
    settle()
    assert "add up to 4 rows" in dialog.reason.text() and dialog.isVisible()
    type_into(qtbot, sizes, "2, 1, 3")
    qtbot.keyClick(sizes, Key.Key_Return)
    settle()
    assert dialog.summary.text().endswith("1 (2), 2 (1), 3 (3)") and dialog.isVisible()
    qtbot.keyClick(sizes, Key.Key_Return)
    settle()
    assert dialog.result() == QDialog.DialogCode.Accepted


def test_sheets_as_classes_or_one_of_them(qtbot, open_dialog):
    dialog = open_dialog(workbook(**{name: [["a", "b"], *rows.tolist()] for name, rows in points().items()}))
    boxes = dialog.choices.boxes
    assert dialog.document.class_names == ("ash", "elm") and not boxes["sheet"].isVisible()
    pick(qtbot, boxes["layout"], "One point a row")
    pick(qtbot, boxes["sheet"], "elm")
    assert dialog.table.row_count == 6 and dialog.summary.text().endswith("no label")
    pick(qtbot, boxes["layout"], "One class a sheet or file")
    assert rows_in(dialog.document) == labelled(points())


def test_the_field_for_missing_codes(qtbot, open_dialog):
    dialog = open_dialog("x,class\n" + "1.5,NA\n2.5,LIB\n0,GRN\n3.5,GRN\n" * 3)
    assert "“NA” could mark rows" in dialog.reason.text()
    type_into(qtbot, dialog.choices.missing, "none, 0")
    dialog.accept()  # as on macOS, where a button takes no focus
    settle()
    assert dialog.isVisible() and not dialog.reason.isVisible()
    assert dialog.summary.text() == "9 rows, 1 feature, 3 classes: GRN (3), LIB (3), NA (3)"
    qtbot.mouseClick(dialog.ok, LEFT)
    assert dialog.source.options.missing == ("none", "0")


def test_a_cancelled_reading_changes_nothing(qtbot, open_dialog):
    def reread(*_):
        raise Cancelled

    dialog = open_dialog(CRABS, reread)
    table = dialog.table
    pick(qtbot, dialog.choices.boxes["delimiter"], "Tab")
    assert dialog.table is table and dialog.choices.boxes["delimiter"].currentText() == "Comma"


def test_labels_from_another_file(qtbot, open_dialog, tmp_path, monkeypatch):
    dialog, labels = open_dialog("1.5 2.5\n3 4\n5 6.5\n"), tmp_path / "y.dat"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(labels), ""))
    labels.write_text("A\nB\n")
    pick(qtbot, dialog.label_source, "Another file…")
    assert "2 labels" in dialog.reason.text() and dialog.summary.text().endswith("no label")
    labels.write_text("A\nB\nA\n")
    pick(qtbot, dialog.label_source, "Another file…")
    pick(qtbot, dialog.choices.boxes["decimal"], "Point (1.5)")
    assert dialog.label_source.currentText() == "y.dat" and dialog.ok.isEnabled()
    assert rows_in(dialog.document)[1] == [3, 4, "B"]
    pick(qtbot, dialog.label_source, "This table")
    assert len(dialog.table.columns) == 2 and dialog.summary.text().endswith("no label")


def test_users_text_stays_plain_and_the_model_is_sound(qtbot, open_dialog, qtmodeltester):
    dialog = open_dialog("<b>x,class\n1,<i>A\n2,B\n")
    shown = [label for label in dialog.findChildren(QLabel) if "<i>" in label.text()]
    assert shown and all(label.textFormat() == Qt.TextFormat.PlainText for label in shown)
    qtmodeltester.check(dialog.preview.model())


def test_a_wide_table_opens_at_its_label(qtbot, open_dialog):
    dialog = open_dialog("0.5," * 9_999 + "A\n" + "1.5," * 9_999 + "B\n")
    assert dialog.width() <= 1280
    set_role(qtbot, dialog, 9_998, Use.LEFT_OUT)
    assert "9,998 features" in dialog.summary.text()
