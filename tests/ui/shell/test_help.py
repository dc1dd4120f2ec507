import re
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from gdaviz.files.resources import docs_folder
from gdaviz.ui.shell.help import about
from gdaviz.ui.shell.help.manual import KEYS, PAGES, Manual, anchor
from tests.ui.hand import LEFT, PLAIN


@pytest.fixture
def manual(hand):
    hand.keys("F1")
    return hand.window.findChild(Manual)


def test_each_listed_page_opens_at_a_click(hand, manual):
    assert manual.isVisible() and not manual.isModal()
    assert manual.pages.count() == len(PAGES)
    for row, name in enumerate(PAGES):
        place = manual.pages.visualItemRect(manual.pages.item(row)).center()
        QTest.mouseClick(manual.pages.viewport(), LEFT, PLAIN, place)
        source = "# Keys and mouse" if name == KEYS else (docs_folder() / f"{name}.md").read_text("utf-8")
        assert manual.text.toPlainText().splitlines()[0] == source.splitlines()[0].removeprefix("# ")


def test_a_click_on_a_link_opens_its_page(hand, manual):
    manual.open_page("start")
    assert manual.text.find("Data files")
    cursor = manual.text.textCursor()
    cursor.setPosition(cursor.position() - 3)
    QTest.mouseClick(manual.text.viewport(), LEFT, PLAIN, manual.text.cursorRect(cursor).center())
    assert manual.pages.currentItem().text() == "Data files"


def test_a_link_to_a_heading_scrolls_to_it(hand, manual):
    manual.open_page("teaching", "writing-a-lesson")
    hand.settle()
    assert manual.text.textCursor().block().text() == "Writing a lesson"
    assert 0 <= manual.text.cursorRect().top() < 60


def test_every_link_between_pages_leads_somewhere():
    for page in docs_folder().glob("*.md"):
        for name, heading in re.findall(r"\]\(([\w-]+\.md)?(?:#([^)]+))?\)", page.read_text("utf-8")):
            headings = re.findall(r"^#+ (.*)", (docs_folder() / (name or page.name)).read_text("utf-8"), re.M)
            assert not heading or heading in map(anchor, headings), f"{page.name} links to {name}#{heading}"


def test_find_goes_on_to_other_pages(manual):
    QTest.keyClicks(manual.search, "controls.tool")
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert (manual.page, manual.text.textCursor().selectedText()) == ("file-formats", "controls.tool")


def test_the_keys_page_lists_every_shortcut_and_the_gestures(hand):
    hand.keys("Ctrl+/")
    text = hand.window.findChild(Manual).text.toPlainText()
    listed = {key.strip() for line in text.splitlines() for key in line.split(" or ")}
    for name in hand.window.commands:
        if not (first := hand.window.commands[name].shortcut()).isEmpty():
            assert first.toString(QKeySequence.SequenceFormat.NativeText) in listed
    assert "Right-click" in listed


def test_no_two_commands_share_a_key(window):
    keys = [key.toString() for name in window.commands for key in window.commands[name].shortcuts()]
    assert len(keys) == len(set(keys))


def test_about_gives_the_version_and_credits_every_library(hand):
    def read(box):
        assert version("gdaviz") in box.name.text()
        credits = box.credits.toPlainText()
        assert all(name in credits for name in ("PySide6", "LGPL", "Inter", "Lucide", "Anderson", "Forina"))
        assert "Permission" in box.tabs.widget(box.tabs.count() - 1).toPlainText()
        box.reject()

    with hand.answering(read):
        hand.choose("about")
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(about.LIBRARIES) == {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]}
