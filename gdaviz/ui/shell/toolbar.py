"""The bar of tools and models above the plot."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QToolBar, QToolButton, QWidget

from gdaviz.model.classifiers.models import MODELS
from gdaviz.ui.plot.tool import Toolbox
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.theme import TEXT_PIXELS

_BARE, _NAMED = Qt.ToolButtonStyle.ToolButtonIconOnly, Qt.ToolButtonStyle.ToolButtonTextBesideIcon
_ICON_PIXELS = 18
_OPTIONS_WIDTH = 104
_ROOMY_DIGITS = 146  # the width that the whole bar needs
_EXPORTS = ("export-figure", "copy-figure", "export-animation", "export-parameters", "export-points")
_NOT_IN_LECTURES = ("open", "save")


class Toolbar(QToolBar):
    def __init__(self, actions: Actions, toolbox: Toolbox) -> None:
        super().__init__("Tools", movable=False)
        self.toggleViewAction().setVisible(False)
        self._actions, self._toolbox, self._options = actions, toolbox, QStackedWidget()
        self._slots = {name: self._add(name)[1] for name in ("open", "save", "undo", "redo")}
        self.addSeparator()
        self._tool_buttons = [self._add(f"tool-{name.lower()}", name)[0] for name in toolbox.tools]
        for tool in toolbox.tools.values():
            self._options.addWidget(tool.options() or QWidget())
        self._options.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Maximum)
        self._options.setContentsMargins(6, 0, 0, 0)
        self.addWidget(self._options)
        self.addSeparator()
        for model, kind in MODELS.items():
            self._add(model, f" {kind.title} ")
        self.addSeparator()
        self._add("fit-view")
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._export = self._export_button()
        self.addWidget(self._export)
        for name in ("present", "left-panel", "right-panel"):
            self._add(name)
        toolbox.changed.connect(self._show_options)
        self.present(False)

    def present(self, on: bool) -> None:
        scale = self.font().pixelSize() / TEXT_PIXELS
        self.setIconSize(QSize(_ICON_PIXELS, _ICON_PIXELS) * scale)
        self._options.setFixedWidth(round(_OPTIONS_WIDTH * scale))
        self._share_shown = 0.86 if on else 1.0
        self._export.setToolButtonStyle(_BARE if on else _NAMED)
        for name in _NOT_IN_LECTURES:
            self._slots[name].setVisible(not on)

    def _add(self, name: str, text: str = "") -> tuple[QToolButton, QAction]:
        """Give a command a button of its own, so that hiding the button leaves the command in its menu."""
        action, button = self._actions[name], QToolButton()
        button.setAccessibleName(action.iconText())
        if text:
            action.setIconText(text)
            button.setToolButtonStyle(_NAMED)
        button.setDefaultAction(action)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.iconSizeChanged.connect(button.setIconSize)
        return button, self.addWidget(button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Take the tools' names away before any button is pushed off the end."""
        super().resizeEvent(event)
        narrow = self.width() < _ROOMY_DIGITS * self.fontMetrics().horizontalAdvance("0") * self._share_shown
        style = _BARE if narrow else _NAMED
        for button in self._tool_buttons:
            button.setToolButtonStyle(style)

    def _export_button(self) -> QToolButton:
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setText("Export")
        button.setAccessibleName("Export")
        button.setToolTip("Export the figure, an animation, the parameters or the points")
        button.setIcon(self._actions["export-figure"].icon())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        menu = QMenu(button, toolTipsVisible=True)
        menu.addActions([self._actions[name] for name in _EXPORTS])
        button.setMenu(menu)
        self.iconSizeChanged.connect(button.setIconSize)
        return button

    def _show_options(self) -> None:
        self._options.setCurrentIndex(list(self._toolbox.tools).index(self._toolbox.tool.name))
