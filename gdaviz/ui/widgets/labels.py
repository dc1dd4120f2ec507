"""Labels that never read a user's text as markup."""

import html
from typing import TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QLabel, QWidget

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """Give a widget the name by which a screen reader knows it."""
    widget.setAccessibleName(name)
    return widget


def plain(text: str = "") -> QLabel:
    return QLabel(text, textFormat=Qt.TextFormat.PlainText)


def caption(text: str = "") -> QLabel:
    """Make a quiet label that wraps."""
    label = plain(text)
    label.setWordWrap(True)
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def heading(text: str) -> QLabel:
    label, bold = plain(text), QFont()
    bold.setWeight(QFont.Weight.DemiBold)
    label.setFont(bold)
    return label


def tip(text: str) -> str:
    """Escape a text for a tooltip, which would otherwise guess whether it is markup."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """Escape a text for a menu or a button, where & would mark a shortcut."""
    return text.replace("&", "&&")


class Link(QLabel):
    """gdaviz's own markup, with links that follow the theme and can be reached by keyboard."""

    def __init__(self, markup: str) -> None:
        super().__init__(markup)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            markup = self.text()  # a link's colour is fixed when the text is set
            self.clear()
            self.setText(markup)
