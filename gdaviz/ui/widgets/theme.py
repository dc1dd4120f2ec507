"""The look of the widgets, light and dark."""

import sys

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from gdaviz.files.resources import resource
from gdaviz.ui.widgets.fonts import font

Role = QPalette.ColorRole
TEXT_PIXELS = 13

# Each role's colour in the light theme, and in the dark one.
_COLOURS = {
    Role.Window: ("#f5f6f8", "#20232a"),
    Role.Base: ("#ffffff", "#17191e"),
    Role.AlternateBase: ("#f8f9fb", "#1c1f25"),
    Role.Button: ("#fdfdfe", "#2e323b"),
    Role.WindowText: ("#1f2430", "#eceef2"),
    Role.Text: ("#1f2430", "#eceef2"),
    Role.ButtonText: ("#1f2430", "#eceef2"),
    Role.ToolTipText: ("#1f2430", "#eceef2"),
    Role.ToolTipBase: ("#ffffff", "#2e323b"),
    Role.PlaceholderText: ("#636a78", "#a0a6b3"),  # also for captions
    Role.Highlight: ("#5b3fb5", "#7c62d6"),
    Role.Accent: ("#5b3fb5", "#7c62d6"),
    Role.HighlightedText: ("#ffffff", "#ffffff"),
    Role.Link: ("#5b3fb5", "#b9a3ff"),
    Role.Light: ("#ffffff", "#3a3f4a"),
    Role.Midlight: ("#e6e1f7", "#3b345c"),  # behind what is chosen
    Role.Mid: ("#dcdfe5", "#373b45"),  # hairlines
    Role.Dark: ("#aeb3be", "#5b616e"),
    Role.BrightText: ("#b3261e", "#ff9c94"),  # errors
}
_DISABLED = ("#a3a8b3", "#6d7380")

# Windows and macOS give these a font of their own, which the application's does not replace.
_OWN_FONTS = (
    "QMenu",
    "QMenuBar",
    "QMessageBox",
    "QAbstractItemView",
    "QHeaderView",
    "QTipLabel",
    "QStatusBar",
    "QTabBar",
    "QToolButton",
    "QComboBox",
    "QListView",
)
_SHEET = """
QToolBar { border: none; border-bottom: 1px solid palette(mid); padding: 3px 6px; spacing: 2px; }
QToolBar::separator { background: palette(mid); width: 1px; margin: 5px 7px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px 4px; background: transparent; }
QToolButton:hover { background: palette(mid); }
QToolButton:checked, QToolButton:pressed { background: palette(midlight); }
QToolButton:focus { border-color: palette(highlight); }
QToolButton::menu-indicator { image: none; }
QToolButton#views, QToolButton#instrument { border-color: palette(mid); padding: 2px 0; }
QToolButton#views { color: palette(link); }
QToolButton#views:focus, QToolButton#instrument:focus { border-color: palette(highlight); }
QHeaderView::section { border: none; border-bottom: 1px solid palette(mid); padding: 2px 4px;
                       background: palette(base); color: palette(placeholder-text); }
QTabWidget::pane { border: none; border-top: 1px solid palette(mid); }
QTabBar::tab { border: none; border-bottom: 2px solid transparent; padding: 7px 7px 5px;
               color: palette(placeholder-text); }
QTabBar::tab:selected { color: palette(text); border-bottom-color: palette(highlight); }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: palette(dark); border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QPushButton:checked { color: palette(link); }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QCheckBox { padding: 1px 0; }
QCheckBox::indicator,
QListView::indicator { width: BOX_SIDE; height: BOX_SIDE; border: 1px solid palette(dark); border-radius: 3px;
                       background: palette(base); }
QCheckBox::indicator:checked,
QListView::indicator:checked { image: url("TICK"); background: palette(highlight);
                               border-color: palette(highlight); }
QCheckBox::indicator:disabled,
QListView::indicator:disabled { background: palette(mid); border-color: palette(mid); }
QCheckBox::indicator:focus,
QListView::indicator:focus { border-color: palette(text); }
QSplitter::handle { background: palette(mid); }
QStatusBar::item { border: none; }
"""


def qt_application() -> QApplication:
    app = QApplication.instance() or QApplication(["gdaviz"])
    assert isinstance(app, QApplication)
    # Each call from Qt waits this long for Python's lock while another thread works, hundreds a frame.
    sys.setswitchinterval(0.0001)
    return app


def apply_theme(app: QApplication, dark: bool, scale: float = 1.0) -> None:
    palette = QPalette(QColor(_COLOURS[Role.Button][dark]), QColor(_COLOURS[Role.Window][dark]))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in (Role.WindowText, Role.Text, Role.ButtonText, Role.Highlight, Role.Accent):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED[dark]))
    text = font(round(TEXT_PIXELS * scale))
    if app.styleSheet() and app.palette() == palette and app.font() == text:
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    app.setFont(text)
    tick = resource("icons/tick.svg").as_posix()
    app.setStyleSheet(_SHEET.replace("BOX_SIDE", f"{text.pixelSize()}px").replace("TICK", tick))
    for kind in _OWN_FONTS:  # last, as a new style sheet resets them
        app.setFont(text, kind)  # type: ignore[arg-type]  # the stubs say bytes, which it refuses
