"""The main window. It only puts the parts together."""

from __future__ import annotations

import gc
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QSplitter

from gdaviz.figure.style import Style
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.shown import NOTHING
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import FeatureContext
from gdaviz.ui.features.floating import FloatingCards
from gdaviz.ui.features.registry import FEATURES, instrument_grips
from gdaviz.ui.io.autosave import Autosaver
from gdaviz.ui.io.file_controller import FileController
from gdaviz.ui.io.recent import list_recent_in
from gdaviz.ui.lessons.controller import LessonController
from gdaviz.ui.lessons.host import LessonHost
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.tool import Toolbox
from gdaviz.ui.shell.appearance import Appearance
from gdaviz.ui.shell.centre import Centre
from gdaviz.ui.shell.help.commands import help_commands
from gdaviz.ui.shell.left_panel import LeftPanel
from gdaviz.ui.shell.menu_bar import menus
from gdaviz.ui.shell.panels import Panels
from gdaviz.ui.shell.progress import Progress, Veil
from gdaviz.ui.shell.right_panel import RightPanel
from gdaviz.ui.shell.source_line import SourceLine
from gdaviz.ui.shell.status_line import StatusLine
from gdaviz.ui.shell.toolbar import Toolbar
from gdaviz.ui.tabs.columns import has_columns
from gdaviz.ui.tools.registry import TOOLS
from gdaviz.ui.widgets import messages
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.fonts import measure
from gdaviz.ui.widgets.inputs import abandon_typing
from gdaviz.ui.widgets.keyboard import as_american
from gdaviz.ui.widgets.notice import Notice

_CASCADE = 32  # pixels by which a new window stands aside, where the screen has room
_open: dict[int, Window] = {}  # by id; nothing else owns them


def new_window() -> Window:
    """Make a window that lives until it is closed."""
    window = Window()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(partial(_forget, id(window)))
    _open[id(window)] = window
    return window


def open_windows() -> list[Window]:
    return [window for window in _open.values() if window.isVisible()]


def _forget(key: int, _destroyed: object = None) -> None:
    del _open[key]
    # Its parts refer to each other, and Python could take hours to get round to them and their data.
    QTimer.singleShot(0, gc.collect)


class Window(QMainWindow):
    closing = Signal()  # before any question about unsaved work

    def __init__(self) -> None:
        super().__init__()
        self._may_close = False  # True once all unsaved work has been asked about
        self.store = store = Store(Style(measure, knobs=True), parent=self)
        self.autosaver, self.files, self.commands = (
            Autosaver(store),
            FileController(self, store),
            Actions(self, store),
        )
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        # Parts are put in their places before they are filled: Qt styles a widget anew for each new parent.
        self.setCentralWidget(self.splitter)
        self.left, self.right = LeftPanel(store), RightPanel(store, self.commands)
        self.splitter.addWidget(self.left)
        self.appearance = Appearance(self, store, self.splitter, self.left, self.right)
        self.appearance.restyle()
        self.toolbox = Toolbox(store, [kind(store, instrument_grips) for kind in TOOLS])
        self.canvas = Canvas(store, self.toolbox)
        self.centre = Centre(store, self.canvas)
        self.splitter.addWidget(self.centre)
        self.splitter.addWidget(self.right)
        self.splitter.setStretchFactor(1, 1)
        self.source_line = SourceLine(store)
        self.centre.column.insertWidget(0, self.source_line)
        self.panels = panels = Panels(self.toolbox, self.left, self.right, self.appearance)
        self.lessons = LessonController(
            LessonHost(self, store, self.canvas, self.files, self.autosaver, panels), self.commands
        )
        self.commands.fill(menus(self._menu_groups()))
        self.left.fill(self.commands)
        FloatingCards(store, self.canvas, self.commands)
        self.toolbar = Toolbar(self.commands, self.toolbox)
        self.status = StatusLine(store, self.toolbox, self.canvas, self.commands)
        self.progress = Progress(store, self.canvas.jobs, self.centre.charts.jobs)
        self.status.addPermanentWidget(self.progress)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        list_recent_in(self.commands.menus["Open recent"], self.files.open)
        self.centre.link_chosen.connect(self._accept_invitation)
        self.source_line.change_asked.connect(self._change_columns)
        self.source_line.pictures_asked.connect(lambda: self.commands["as-pictures"].trigger())
        self.source_line.turn_asked.connect(lambda: self.commands["turn-pictures"].trigger())
        self.source_line.restore_asked.connect(lambda: self.commands["restore-rows"].trigger())
        self.files.opened.connect(self.toolbox.suit_document)
        self.files.opened.connect(self._suit_panel)
        self.appearance.presented.connect(self.toolbar.present)
        self.appearance.presented.connect(self.source_line.present)
        self.appearance.presented.connect(lambda _: self.canvas.setFocus())
        self.autosaver.failed.connect(self.warn)
        self.store.warned.connect(self.warn)
        self.progress.outdated.connect(lambda on: self.veil.cover(on))
        self.store.about_to_switch.connect(partial(abandon_typing, self))
        self.store.changed.connect(self._retitle)
        self._retitle()
        self.appearance.restore_layout()
        self.canvas.setFocus()

    @cached_property
    def notice(self) -> Notice:
        return Notice(self.centre.picture)

    @cached_property
    def veil(self) -> Veil:
        return Veil(self.centre)

    def open_another(self) -> Window:
        window = new_window()
        room, size = self.screen().availableGeometry(), window.frameSize()
        left = min(self.x() + _CASCADE, room.right() + 1 - size.width())
        top = min(self.y() + _CASCADE, room.bottom() + 1 - size.height())
        window.move(max(left, room.left()), max(top, room.top()))
        window.show()
        return window

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # or an exception on the way to saving would close the window
        if not self._may_close:
            self.store.turns.alone("Close", self._close_if_agreed)
        if self._may_close:
            event.accept()

    async def _close_if_agreed(self) -> bool:
        if self.appearance.presenting:  # so that what was kept without a question is now asked about
            self.appearance.present(False)
        self.closing.emit()
        if not await self.files.may_close():
            return False
        self._may_close = True
        self.store.turns.waiting.clear()
        self.autosaver.close()
        self.appearance.save_layout()
        QTimer.singleShot(0, self, self.close)  # `closeEvent` has returned already, if a file was written
        return True

    async def _quit(self) -> None:
        """Close this window, and then each other one in its turn, until one is kept open."""
        if await self._close_if_agreed():
            windows = (each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
            if other := next((each for each in windows if each.isVisible() and not each._may_close), None):
                other.store.turns.alone("Quit", other._quit)

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.WindowActivate and not ((own := self.focusWidget()) and own.isVisible()):
            self.canvas.setFocus()  # or Qt would give the keys to the first button, which adds a class
        # Keep a digit's key from the shortcut of the sign that it types, such as + on a Czech keyboard.
        if kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = as_american(event)
            if keys and keys.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if keys := as_american(event):
            self.commands.press(keys)
        else:
            self.commands.explain(event.keyCombination())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Later, or a question about unsaved work would freeze the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.files.open(*paths))

    def warn(self, message: str) -> None:
        self.notice.tell(message)

    def _menu_groups(self) -> list[MenuGroup]:
        context = FeatureContext(
            self, self.store, self.canvas, self.toolbox, self.files, self._reveal, self.commands.run
        )
        escape = Command(
            "escape",
            "Cancel or deselect",
            self._escape,
            ["Esc"],
            "Cancel the drag, or else deselect, or else leave presentation mode",
            interrupts=False,
            waits=False,
        )
        return [
            *(group for feature in FEATURES for group in feature.commands(context)),
            *self.appearance.commands(),
            *self.lessons.commands(),
            *help_commands(self, self.commands, self._search),
            MenuGroup(
                "new window", [Command("new-window", "New &window", self.open_another, ["Ctrl+Shift+N"])]
            ),
            MenuGroup(
                "close",
                [
                    Command("close", "C&lose window", self.close, ["Ctrl+W", QKeySequence.StandardKey.Close]),
                    Command("quit", "&Quit", self._quit, ["Ctrl+Q"]),
                ],
            ),
            MenuGroup(
                "notes",
                [
                    Command(
                        "notes",
                        "&Notes…",
                        lambda: self.status.show_notes(),
                        help="Read every warning in full, with its remedy",
                    )
                ],
            ),
            MenuGroup("escape", [escape]),
        ]

    def _reveal(self, name: str) -> None:
        if name == "Views":
            self.centre.offer_views()
        else:
            self.panels.reveal(name)

    def _search(self) -> None:
        from gdaviz.ui.shell.help import search  # on first use, to keep the start quick

        entries = [
            *search.command_entries(self.store, self.commands),
            *search.panel_entries(self._reveal),
            *search.example_entries(self.files.open_example, self.lessons.play_shipped),
        ]
        dialog = search.Search(self, entries)
        if messages.run(dialog) and dialog.chosen:
            self.store.when_ready(dialog.chosen.title, dialog.chosen.run)

    def _accept_invitation(self, link: str) -> None:
        if link == "lessons":
            self.commands.run("gallery")
        else:
            self.files.open_example("three")

    def _suit_panel(self) -> None:
        """A table that has just been read shows its features."""
        if self.store.open_document.source and has_columns(self.store.document):
            self.left.choose("Table")

    def _change_columns(self) -> None:
        """Read the file again if it is at hand. A scene's table can only be prepared."""
        self.commands["columns" if self.store.open_document.source else "prepare"].trigger()

    def _escape(self) -> None:
        if self.store.gesture or self.store.is_busy:
            self.store.stop()
        elif isinstance(self.focusWidget(), QLineEdit):
            self.canvas.setFocus()
        elif len(self.store.selection):
            self.store.select(NOTHING)
        elif self.appearance.presenting:
            self.appearance.present(False)

    def _retitle(self) -> None:
        work = self.store.open_document
        title = f"{work.name.replace('[*]', '')}[*] – gdaviz"
        if title != self.windowTitle():
            self.setWindowTitle(title)
        if work.is_unsaved != self.isWindowModified():
            self.setWindowModified(work.is_unsaved)
