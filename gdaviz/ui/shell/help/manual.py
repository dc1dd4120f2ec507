"""The user's pages of docs/, offline, with the list of keys among them."""

from __future__ import annotations

import re
from pathlib import Path

from PySide6.QtCore import QEvent, QMargins, QSignalBlocker, QSize, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QTextBrowser,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from gdaviz.files.resources import docs_folder
from gdaviz.ui.shell.help.typography import apply_style, blocks

KEYS = "keys"
# In the order of reading. The developers' pages are reached only by links.
PAGES = {
    "start": "Start here",
    "window": "The window",
    KEYS: "Keys and mouse",
    "teaching": "Teaching",
    "homework": "Homework",
    "pictures": "Pictures",
    "data-files": "Data files",
    "mathematics": "The mathematics",
    "comparing": "Comparing classifiers",
    "command-line": "The command line",
    "python": "Python",
    "file-formats": "File formats",
    "recovery": "After a crash",
    "speed": "Speed",
    "installing": "Installing",
}


class Manual(QDialog):
    def __init__(self, parent: QWidget, keys: str) -> None:
        """Build the manual, given the page of keys in Markdown."""
        super().__init__(parent)
        self.setWindowTitle("gdaviz manual")
        self.page, self._keys = "", keys
        self._listed = [name for name in PAGES if name == KEYS or _path(name).is_file()]
        self.pages = QListWidget()
        self.pages.setSpacing(3)
        self.pages.setAccessibleName("Pages")
        self.pages.addItems([PAGES[name] for name in self._listed])
        self.pages.currentRowChanged.connect(lambda row: self.open_page(self._listed[row]))
        self.search = QLineEdit(placeholderText="Find, with Enter", clearButtonEnabled=True)
        self.search.setAccessibleName("Find")
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), self, self.search.setFocus)
        self.text = QTextBrowser(openLinks=False, searchPaths=[str(docs_folder())])
        self.text.setAccessibleName("Page")
        self.text.anchorClicked.connect(self._follow)
        side, row = QVBoxLayout(), QHBoxLayout(self)
        side.setContentsMargins(10, 10, 4, 10)
        for part in (self.search, self.pages):
            part.setFixedWidth(22 * self.fontMetrics().horizontalAdvance("0"))
            side.addWidget(part)
        for view in (self.pages, self.text):
            view.setFrameShape(QFrame.Shape.NoFrame)
        self.pages.viewport().setBackgroundRole(self.backgroundRole())
        row.setContentsMargins(0, 0, 0, 0)
        row.addLayout(side)
        row.addWidget(self.text, 1)
        self.resize(
            parent.screen().availableSize().shrunkBy(QMargins(20, 30, 20, 30)).boundedTo(QSize(1040, 820))
        )
        self.open_page(self._listed[0])

    def appear(self, page: str | None = None) -> None:
        self.show()
        if page:
            self.open_page(page)
        self.raise_()
        self.activateWindow()
        self.text.setFocus()

    def open_page(self, name: str, heading: str = "") -> None:
        """Show a page, at a heading that is written as in a link."""
        self.page = name
        self.text.setMarkdown(self._markdown(name))
        apply_style(self.text.document(), self.palette(), self.width() - self.pages.width() - 90)
        with QSignalBlocker(self.pages):
            self.pages.setCurrentRow(self._listed.index(name) if name in self._listed else -1)
        for block in blocks(self.text.document()):
            if block.blockFormat().headingLevel() and anchor(block.text()) == heading:
                self.text.moveCursor(QTextCursor.MoveOperation.End)  # so that it scrolls up, to the top
                self.text.setTextCursor(QTextCursor(block))
                break

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.page:
            self.open_page(self.page)

    def _markdown(self, name: str) -> str:
        return self._keys if name == KEYS else _path(name).read_text("utf-8")

    def _follow(self, link: QUrl) -> None:
        name = Path(link.path()).name.removesuffix(".md") or self.page
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif _path(name).is_file():
            self.open_page(name, link.fragment())

    def _find_next(self) -> None:
        """Find the words on this page, then on the following ones, and round again."""
        words = self.search.text()
        if not words or self.text.find(words):
            return
        after = self.pages.currentRow() + 1
        for name in self._listed[after:] + self._listed[:after]:
            if words.lower() in self._markdown(name).lower():
                self.open_page(name)
                if self.text.find(words):
                    return
        QToolTip.showText(
            self.search.mapToGlobal(self.search.rect().bottomLeft()), "No page has those words."
        )


def anchor(heading: str) -> str:
    """Turn a heading into an anchor as GitHub does, so that a link works in both places."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _path(name: str) -> Path:
    return docs_folder() / f"{name}.md"
