"""Finding things without the manual: the search, the chooser of views, the notes, and the Table panel."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QScrollArea

from gdaviz.figure.page import Layout
from gdaviz.figure.style import Style
from gdaviz.files.examples import load_example, staged_example
from gdaviz.files.tables import build_document, choose_roles, parse_table
from gdaviz.model.analysis import Analysis
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.document import Document
from gdaviz.model.edits import data, decisions, options, preparing
from gdaviz.model.showing.annotations import FloatingName
from gdaviz.ui.core.coroutines import run_here
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.features.floating import title_of
from gdaviz.ui.io.exporting.figures import export_figure
from gdaviz.ui.shell.help.words import OTHER_WORDS
from gdaviz.ui.tabs.printed_cards import printed_cards
from gdaviz.ui.widgets.fonts import measure
from tests.files.documents import document_of
from tests.model.samples import clouds
from tests.ui.hand import LEFT, pixels_of
from tests.ui.scenes import case


def search(hand, word, take=True):
    """Type a word into the search, and return the titles found and what it says of the first."""
    seen = []

    def answer(dialog):
        QTest.keyClicks(dialog.line, word)
        rows = map(dialog.list.topLevelItem, range(dialog.list.topLevelItemCount()))
        seen.extend([[row.text(0) for row in rows], dialog.about.text()])
        assert set(OTHER_WORDS) <= {entry.name for entry in dialog._entries}
        QTest.keyClick(dialog.line, Qt.Key.Key_Return if take else Qt.Key.Key_Escape)

    with hand.answering(answer):
        hand.keys("Ctrl+F")
    return seen


def test_a_students_word_finds_its_command_first(hand):
    titles = {
        "cut-off": "Cut-off, costs",
        "threshold": "Cut-off, costs",
        "ROC": "ROC curve",
        "split": "Split off test rows",
        "train/test": "Split off test rows",
        "cross-validation": "Errors tab",
        "knn": "Nearest neighbours",
        "ellipse": "Contours",
        "masking": "Three in a row",
        "dark mode": "Dark",
        "save a picture": "Export figure",
    }
    hand.show(case("tilted"))
    assert {word: search(hand, word, take=False)[0][0] for word in titles} == titles


def test_the_search_runs_what_it_finds_or_says_why_it_cannot(hand):
    hand.show(case("three"))
    assert "exactly two classes" in search(hand, "ROC curve beside", take=False)[1]
    search(hand, "masking")
    assert hand.document.settings.model == "least-squares"
    search(hand, "split")
    assert hand.window.left.tabs.tabText(hand.window.left.tabs.currentIndex()) == "Table"


def test_no_menu_has_more_than_twenty_entries(hand):
    menus = [menu for menu in hand.window.findChildren(QMenu) if menu.title() != "Choose a view"]
    assert max(sum(not each.isSeparator() for each in menu.actions()) for menu in menus) <= 20


def test_the_chooser_pictures_each_view_that_applies(hand, qtbot):
    hand.show(load_example("iris"))
    hand.keys("Shift+W")
    chooser = QApplication.activePopupWidget()
    qtbot.waitUntil(lambda: not chooser.is_drawing, timeout=30_000)
    items = [chooser.list.item(row) for row in range(chooser.list.count())]
    pictures = [each.data(Qt.ItemDataRole.DecorationRole) for each in items if not each.text().endswith("?")]
    assert "roc" not in chooser.names and len(pictures) == len(chooser.names)
    assert len({pixels_of(each.toImage()).tobytes() for each in pictures}) == len(pictures)
    QTest.mouseClick(chooser.beside, LEFT, pos=QPoint(8, 8))
    chooser.list.choose(chooser.names.index("space"))
    QTest.keyClick(chooser.list, Qt.Key.Key_Return)
    assert hand.document.show.stage == ("plane", "space")


def test_a_slow_chart_of_large_data_has_words_in_place_of_its_picture(hand, qtbot):
    hand.show(document_of(*clouds(0, dimension=24)))
    hand.keys("Shift+W")
    chooser = QApplication.activePopupWidget()
    qtbot.waitUntil(lambda: not chooser.is_drawing, timeout=30_000)
    (item,) = chooser.list.findItems("Error by shrinkage", Qt.MatchFlag.MatchExactly)
    pixels = pixels_of(item.data(Qt.ItemDataRole.DecorationRole).toImage())
    height, width = pixels.shape[:2]
    assert np.ptp(pixels[height // 3 : -height // 3, width // 3 : -width // 3, 0]) > 80
    chooser.close()


def test_no_model_or_tool_moves_a_button_of_the_toolbar(hand):
    hand.window.resize(1280, 720)
    hand.show(load_example("iris"))
    buttons = [each for each in hand.window.toolbar.findChildren(QAbstractButton) if each.isVisible()]
    places = [each.geometry() for each in buttons]
    for name in (*MODELS, "tool-pen", "tool-spray"):
        hand.choose(name)
        assert [each.geometry() for each in buttons] == places, name


def test_the_plot_holds_still_under_the_first_click_of_the_probe(hand):
    hand.show(case("tilted"))
    hand.keys("O")
    frame = hand.window.canvas.panes[0].transform.rect
    hand.press_at(hand.page((1, 1)))
    assert hand.window.canvas.panes[0].transform.rect == frame
    hand.release_at(hand.page((1, 1)))


def test_a_note_is_read_in_full_and_its_remedy_is_a_click(hand):
    hand.show(options.choose_model(load_example("wine"), "knn"))
    assert hand.window.status.notes.text() == "1 note"
    hand.push("Notes", QAbstractButton)
    note, remedy = QApplication.activePopupWidget().findChildren(QLabel)
    assert note.text().endswith("Standardising evens them out.")
    remedy.linkActivated.emit("#")
    hand.settle()
    assert hand.document.settings.standardise and hand.window.status.notes.text() == "Notes"


def test_a_remedy_goes_by_the_kind_of_note_and_not_by_the_users_words(hand):
    rows = [f"{at},{at * at % 7},{'ab'[at % 2]}" for at in range(2, 22)]
    table = parse_table("\n".join(["x,group size,class", *rows, "3,,a", "4,5,"]))
    hand.show(build_document(table, choose_roles(table, features=["x", "group size"])))
    hand.push("Notes", QAbstractButton)
    popup = QApplication.activePopupWidget()
    gap, remedy, unlabelled = (each.text() for each in popup.findChildren(QLabel))
    assert "“group size”" in gap and "Change the label or the columns" in remedy
    assert unlabelled.startswith("No label in")
    popup.close()


def test_a_file_s_notes_stand_once_each_above_one_remedy(hand):
    rows = [f"{at},{at * at % 13}.25,{at * at * at % 17}.5,spot {at},{'ab'[at % 2]}" for at in range(1, 21)]
    table = parse_table("\n".join(["id,u,v,place,class", *rows]))
    work = OpenDocument(build_document(table, choose_roles(table)))
    run_here(hand.window.files.replace_with(work))
    hand.settle()
    hand.push("Notes", QAbstractButton)
    popup = QApplication.activePopupWidget()
    counter, text, remedy = (each.text() for each in popup.findChildren(QLabel))
    assert counter == "Left out the column “id”: it numbers the rows."
    assert text == "Left out the column “place”: it holds text." and "href" in remedy
    popup.close()


def test_rows_are_split_deleted_and_taken_back_in_the_table_panel(hand):
    hand.show(start := case("tilted"))
    assert "no test rows" in hand.control("Train on all rows").toolTip()
    hand.control("Share of test rows").setValue(25)
    hand.control("Seed of the split").setValue(9)
    hand.push("Split")
    assert np.array_equal(hand.document.points.held_out, data.split(start, 0.25, 9).points.held_out)
    hand.push("Delete the test rows")
    assert len(hand.document.points) == 90
    hand.keys("Ctrl+Z")
    hand.push("Train on all rows")
    assert len(hand.document.points) == 120 and not hand.document.points.has_test


def test_deleting_the_test_rows_tells_of_those_that_were_out_of_sight(hand):
    hand.show(preparing.set_condition(load_example("iris"), "where", 'species != "setosa"'))
    hand.push("Split")
    hand.push("Delete the test rows")
    assert len(hand.document.recipe.edits.deleted) == 45
    assert hand.window.status.message.text().startswith("Deleted 30 test rows, and 15 more")


def test_cards_are_exported_as_text(qapp, tmp_path):
    scene = options.place_probe(options.show(case("tilted"), floating=("confusion", "priors")), (1.0, 1.0))
    run_here(export_figure(tmp_path / "a.svg", Analysis(scene), Layout(960, 540)))
    written = (tmp_path / "a.svg").read_text("utf-8")
    assert "Confusion matrix" in written and "Why this class?" in written and "Priors" in written


@pytest.mark.parametrize("example", ["penguins", "tilted", "empty"])
def test_every_card_has_a_printed_form(qapp, example):
    scene = Document() if example == "empty" else staged_example(example)
    names = get_args(FloatingName)
    cards = printed_cards(Analysis(scene), Style(measure), names)
    assert sorted(card.title for card in cards) == sorted(map(title_of, names))


def test_a_controls_card_is_exported_with_its_value(qapp, tmp_path):
    scene = options.show(decisions.set_threshold(case("tilted"), 0.25), floating=("cutoff",))
    run_here(export_figure(tmp_path / "a.svg", Analysis(scene), Layout(960, 540)))
    written = (tmp_path / "a.svg").read_text("utf-8")
    assert "Cut-off" in written and ">0.8<" in written


def test_a_wide_tables_work_and_a_new_cases_verdict_are_in_sight_without_scrolling(hand):
    hand.show(staged_example("tumours"))
    hand.open_page("Table")
    assert not hand.control("Table", QScrollArea).verticalScrollBar().maximum()
    hand.window.commands["typical-case"].trigger()
    hand.settle()
    assert "verdict" in hand.document.show.floating
    hand.window.commands["clear-case"].trigger()
    hand.settle()
    assert not hand.document.show.floating


@pytest.mark.parametrize("width", [3, 300])
def test_repeated_rows_are_among_the_notes(hand, width):
    values = np.random.default_rng(0).normal(size=(40, width))
    hand.show(replace(document_of(np.concatenate([values, values[:4]]), [0, 1] * 22), drawn=False))
    hand.rest()
    hand.push("Notes")
    popup = QApplication.activePopupWidget()
    assert any("4 training rows repeat" in each.text() for each in popup.findChildren(QLabel))
    popup.close()


def test_models_side_by_side_beside_another_view_are_no_slivers(hand):
    hand.show(
        options.show(
            case("tilted"), compare="models", compared=("qda", "lda", "logistic"), stage=("plane", "roc")
        )
    )
    shapes = [pane.transform.rect.width / pane.transform.rect.height for pane in hand.window.canvas.panes]
    assert len(shapes) == 3 and all(0.5 < shape < 3 for shape in shapes)


def test_the_notes_close_with_escape_or_a_click_outside(hand):
    for close in (
        lambda popup: QTest.keyClick(popup, Qt.Key.Key_Escape),
        lambda popup: QTest.mouseClick(popup, LEFT, pos=QPoint(-30, -30)),
    ):
        hand.push("Notes", QAbstractButton)
        close(QApplication.activePopupWidget())
        assert QApplication.activePopupWidget() is None
        hand.reactivate()
