"""Parts of a panel that are built when they are first looked at."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget


class LazyPage(QWidget):
    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._layout.count():
            tab = self._build()
            self._layout.addWidget(tab)
            tab.show()


def chain_tabbing(contents: QWidget, after: QWidget | None = None) -> None:
    """Put the controls in the tab order, one after another. Built late, they would come last."""
    for child in contents.findChildren(QWidget):
        is_own = child.window() is contents.window()
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy() and is_own:
            if after:
                QWidget.setTabOrder(after, child)
            after = child
