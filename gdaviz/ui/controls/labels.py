"""Labels that never read a user's text as markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QLabel


def plain(text: str = "") -> QLabel:
    return QLabel(text, textFormat=Qt.TextFormat.PlainText)


def caption(text: str = "") -> QLabel:
    """Quiet, and wrapped."""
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
    """For a tooltip, which would otherwise guess whether it is markup."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """For a menu or a button, where & would mark a shortcut."""
    return text.replace("&", "&&")
