"""A section that opens under its title."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QVBoxLayout, QWidget

from gdaviz.ui.widgets.icons import icon


class Section(QWidget):
    """Its contents are built when it is first opened."""

    def __init__(self, title: str, build: Callable[[], QWidget], bold: bool = False) -> None:
        super().__init__()
        self._build = build
        self.contents: QWidget | None = None
        self.button = QToolButton()
        self.button.setText(title)
        self.button.setAccessibleName(title)
        self.button.setCheckable(True)
        self.button.setObjectName("section" if bold else "fold")
        self.button.setIcon(icon("chevron-right"))
        self.button.setIconSize(QSize(14, 14))
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.toggled.connect(self._open)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addWidget(self.button)

    def _open(self, opened: bool) -> None:
        if self.contents is None:
            self.contents = self._build()
            self._layout.addWidget(self.contents)
            chain_tabbing(self.contents, self.button)
        self.contents.setVisible(opened)
        self.button.setIcon(icon("chevron-down" if opened else "chevron-right"))


def chain_tabbing(contents: QWidget, after: QWidget | None = None) -> None:
    """Put the controls in the tab order, one after another. Built late, they would come last."""
    for child in contents.findChildren(QWidget):
        is_own = child.window() is contents.window()
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy() and is_own:
            if after:
                QWidget.setTabOrder(after, child)
            after = child
