"""The bar of tools and models above the plot."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QToolBar, QToolButton, QWidget

from gdaviz.model.classifiers.models import FIRST_MODELS, MODELS
from gdaviz.ui.features.blend import model_options
from gdaviz.ui.plot.tool import Tool, Toolbox
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.inputs import MenuButton
from gdaviz.ui.widgets.labels import named
from gdaviz.ui.widgets.lazy_page import LazyPage
from gdaviz.ui.widgets.theme import TEXT_PIXELS

_BARE, _NAMED = Qt.ToolButtonStyle.ToolButtonIconOnly, Qt.ToolButtonStyle.ToolButtonTextBesideIcon
_ICON_PIXELS = 18
_OPTIONS_WIDTH, _MODEL_OPTIONS_WIDTH = 104, 72  # kept for them, so that no button moves
_EXPORTS = (
    "export-figure",
    "copy-figure",
    "export-animation",
    "export-parameters",
    "export-report",
    "export-points",
    "export-scores",
    "export-comparison",
)
_SPARED = ("open", "save")  # in a lecture, and in a narrow window
_NARROW = 60  # lines of text


class Toolbar(QToolBar):
    def __init__(self, actions: Actions, toolbox: Toolbox) -> None:
        super().__init__("Tools", movable=False)
        self.toggleViewAction().setVisible(False)
        self._actions, self._toolbox, self._options = actions, toolbox, QStackedWidget()
        self._slots = {name: self._add(name)[1] for name in ("open", "save", "undo", "redo")}
        self.addSeparator()
        self._tools = {name: self._add(f"tool-{name.lower()}", name) for name in toolbox.tools}
        for tool in toolbox.tools.values():
            self._options.addWidget(LazyPage(partial(_options_of, tool)))
        self._rare_tool = named(QToolButton(), "The tool in use")  # one that has no button of its own
        self._rare_tool.setToolButtonStyle(_NAMED)
        self._options.addWidget(self._rare_tool)
        self._options.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Maximum)
        self._options.setContentsMargins(6, 0, 0, 0)
        self.addWidget(self._options)
        self.addSeparator()
        for model in FIRST_MODELS:
            self._add(model, MODELS[model].title)
        self.more = self._more_button()
        self.addWidget(self.more)
        self.model_options = model_options(toolbox.store)
        self.addWidget(self.model_options)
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
        self.model_options.setFixedWidth(round(_MODEL_OPTIONS_WIDTH * scale))
        for name in _SPARED:
            self._slots[name].setVisible(not on)
        self._show_options()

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

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and self.isVisible():
            self._name_tools()
        return handled

    def _name_tools(self) -> None:
        """Take Export's name away, and then the tools' names, before any button is pushed off the end."""
        bare, metrics = self.widgetForAction(self._slots["undo"]).sizeHint().width(), self.fontMetrics()
        tool_buttons = [button for button, slot in self._tools.values() if slot.isVisible()]
        spare = self.width() - self.sizeHint().width()
        spare += sum(each.sizeHint().width() - bare for each in (*tool_buttons, self._export))
        for buttons in (tool_buttons, [self._export]):
            spare -= sum(metrics.horizontalAdvance(f"  {button.text()}") + 4 for button in buttons)
            for button in buttons:
                button.setToolButtonStyle(_BARE if spare < 0 else _NAMED)
        is_roomy = self.width() > _NARROW * metrics.height() and not self._toolbox.store.presenting
        for name in _SPARED:
            self._slots[name].setVisible(is_roomy)

    def _more_button(self) -> QToolButton:
        """Build the menu of the other models, on a button that is down while one is in use."""
        button = MenuButton("More", "More models", "Other classifiers, to compare with")
        button.setCheckable(True)
        others = [self._actions[name] for name in MODELS if name not in FIRST_MODELS]
        button.menu().addActions(others)
        button.menu().addSeparator()
        button.menu().addAction(self._actions["standardise"])

        def follow() -> None:
            button.setChecked(any(action.isChecked() for action in others))

        for action in others:
            action.toggled.connect(follow)
        button.clicked.connect(follow)
        return button

    def _export_button(self) -> QToolButton:
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setText("Export")
        button.setAccessibleName("Export")
        button.setToolTip("Export the figure, an animation, the parameters, the report or the points")
        button.setIcon(self._actions["export-figure"].icon())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        menu = QMenu(button, toolTipsVisible=True)
        menu.addActions([self._actions[name] for name in _EXPORTS])
        button.setMenu(menu)
        self.iconSizeChanged.connect(button.setIconSize)
        return button

    def _show_options(self) -> None:
        toolbox = self._toolbox
        for name, tool in toolbox.tools.items():
            is_offered = tool.on_toolbar == "always" or (
                tool.on_toolbar == "presenting" and toolbox.store.presenting
            )
            self._tools[name][1].setVisible(is_offered)
        button, slot = self._tools[toolbox.tool.name]
        if slot.isVisible():
            self._options.setCurrentIndex(list(toolbox.tools).index(toolbox.tool.name))
        else:
            self._rare_tool.setDefaultAction(button.defaultAction())
            self._options.setCurrentWidget(self._rare_tool)


def _options_of(tool: Tool) -> QWidget:
    return tool.options() or QWidget()
