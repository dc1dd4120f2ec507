import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QPalette
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit

from gdaviz.model.edits import points
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.tabs.painted_tab import PaintedTab
from gdaviz.ui.tabs.registry import TABS
from gdaviz.ui.widgets.inputs import Button
from gdaviz.ui.widgets.theme import apply_theme
from tests.ui.tabs.scenes import SCENES, cloud, painted_text, settle

SHEETS = ["Model", "Formula", "Errors"]


def on_screen(tab):
    window = tab.windowHandle()
    return window.screen().grabWindow(window.winId()).toImage()


@pytest.mark.parametrize("scale", [1.0, 1.4])
@pytest.mark.parametrize("name", SHEETS)
def test_nothing_is_cut_off_or_nan(open_tab, qtbot, name, scale):
    tab = open_tab(name, SCENES["empty"]())
    tab.store.restyle(replace(tab.store.style, scale=scale))
    for scene, build in SCENES.items():
        tab.store.switch(OpenDocument(build()))
        settle()
        if name == "Errors" and scale == 1:
            qtbot.waitUntil(lambda: "working" not in tab.paper.text, timeout=30_000)
        tab.paper.grab()
        assert tab.paper.text and not re.search(r"\b(nan|inf)\b", tab.paper.text), scene
        assert tab.minimumSizeHint().width() < 200, scene
        for part in tab.paper.blocks:
            assert all(
                0 <= each.x <= tab.width() - 2 * PaintedTab.margin - each.glyphs.width for each in part.placed
            ), scene


def test_the_table_copes_with_every_state(open_tab):
    tab = open_tab("Data", SCENES["empty"]())
    model = tab.table.points
    for scene, build in SCENES.items():
        tab.store.switch(OpenDocument(build()))
        settle()
        tab.table.sortByColumn(
            len(scene) % model.columnCount(), tab.table.horizontalHeader().sortIndicatorOrder()
        )
        tab.grab()
        assert model.rowCount() == len(tab.store.document.points), scene
        texts = [model.index(0, column).data() or "" for column in range(model.columnCount())]
        assert not re.search(r"\b(nan|inf)\b", " ".join(texts)), scene
        assert tab.minimumSizeHint().width() < 200, scene


@pytest.mark.parametrize("scale", [1.0, 1.4])
def test_ordinary_data_need_no_sideways_scrolling(open_tab, scale):
    tab = open_tab("Data", SCENES["split"]())
    tab.store.restyle(replace(tab.store.style, scale=scale))
    settle()
    assert tab.table.horizontalHeader().length() <= tab.table.viewport().width()


@pytest.mark.parametrize("name", TABS)
def test_a_drag_leaves_the_picture_that_a_fresh_paint_gives(open_tab, qtbot, name):
    tab = open_tab(name, cloud("ABC"))
    qtbot.waitUntil(lambda: "working" not in (tab.paper.text if name in SHEETS else ""))
    before, gesture = on_screen(tab), tab.store.begin("Drag")
    for step in range(1, 12):
        gesture.preview(lambda document, x=step: points.move(document, np.array([0]), [x * x, -x]))
        settle()
    dragged = on_screen(tab)
    tab.repaint()
    assert dragged != before
    assert dragged == on_screen(tab)


def test_a_part_that_waited_out_of_sight_catches_up(open_tab):
    tab = open_tab("Model", SCENES["11 classes"]())
    before, gesture = tab.paper.text, tab.store.begin("Drag")
    gesture.preview(lambda document: points.move(document, np.array([527]), [40, 40]))
    settle()
    tab.area.verticalScrollBar().setValue(10_000)
    settle()
    scrolled = tab.paper.text
    gesture.commit()
    settle()
    first, dragged, last = (text.split("Fisher's axis")[1] for text in (before, scrolled, tab.paper.text))
    assert first != dragged == last


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_follows_the_theme(open_tab, qapp, name):
    tab = open_tab(name, cloud())
    apply_theme(qapp, dark=True)
    tab.store.restyle(replace(tab.store.style, dark=True))
    settle()
    image, ground = on_screen(tab), qapp.palette().color(QPalette.ColorRole.Window)
    apply_theme(qapp, dark=False)
    assert image.pixelColor(3, 3) == ground
    assert max(image.pixelColor(x, y).lightness() for x in range(250) for y in range(12, 70)) > 200


@pytest.mark.parametrize("name", SHEETS)
def test_text_can_be_copied_and_heard_part_by_part(open_tab, qtbot, qapp, name):
    tab = open_tab(name, SCENES["odd names"]())
    qtbot.waitUntil(lambda: "working" not in tab.paper.text)
    qtbot.keyClick(tab.paper, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(tab.paper, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert "<b>bold</b> & $x^2$ \\frac{" in qapp.clipboard().text()
    paper = QAccessible.queryAccessibleInterface(tab.paper)
    children = [paper.child(place) for place in range(paper.childCount())]
    heard = [
        each.text(QAccessible.Text.Name) for each in children if each.role() == QAccessible.Role.StaticText
    ]
    assert len(heard) > 5 and " ".join(heard).split() == tab.paper.text.split()


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize("scene", ["three", "4 features", "truth"])
def test_every_number_in_the_text_is_painted(open_tab, qtbot, name, scene):
    tab = open_tab(name, SCENES[scene]())
    qtbot.waitUntil(lambda: "working" not in tab.paper.text and "…" not in tab.paper.text)
    fields = " ".join(
        each.text() for each in tab.paper.findChildren(QLineEdit) if each.accessibleName().startswith("True ")
    )
    written, painted = (
        Counter(re.findall(r"\d+\.\d+", text))
        for text in (f"{tab.paper.text} {fields}", painted_text(tab.paper))
    )
    assert len(written) > 5 and painted == written


@pytest.mark.parametrize("name", TABS)
def test_controls_have_names_and_tooltips(open_tab, name):
    tab = open_tab(name, cloud("ABC"))
    controls = [each for kind in (Button, QComboBox, QAbstractSpinBox) for each in tab.findChildren(kind)]
    assert controls
    assert all(each.accessibleName() and each.toolTip() for each in controls)


def test_the_first_tab_imports_nothing_slow():
    code = "import sys, gdaviz.ui.tabs.model_tab; print({'ziamath', 'scipy'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
    )
