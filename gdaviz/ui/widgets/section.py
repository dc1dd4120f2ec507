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
            self._order_tabbing()
        self.contents.setVisible(opened)
        self.button.setIcon(icon("chevron-down" if opened else "chevron-right"))

    def _order_tabbing(self) -> None:
        """Put the contents in the tab order after the title. Built late, they would come last."""
        last: QWidget = self.button
        for child in self.contents.findChildren(QWidget) if self.contents else ():
            in_popup = child.window() is not self.window()
            if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not (child.focusProxy() or in_popup):
                QWidget.setTabOrder(last, child)
                last = child
