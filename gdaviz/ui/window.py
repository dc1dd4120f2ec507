"""The main window. It only puts the parts together."""

from __future__ import annotations

import gc
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from gdaviz.ui.commands import data_menu, edit_menu, file_menu, help_menu, lessons_menu, model_menu, view_menu
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.filing import Filing
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.recent import list_recent_in
from gdaviz.ui.safety.keeper import Keeper
from gdaviz.ui.safety.notice import Notice
from gdaviz.ui.shell.appearance import Appearance
from gdaviz.ui.shell.centre import Centre
from gdaviz.ui.shell.right_panel import RightPanel
from gdaviz.ui.shell.status_line import StatusLine
from gdaviz.ui.shell.toolbar import Toolbar
from gdaviz.ui.sidebar import LeftPanel
from gdaviz.ui.store import Store
from gdaviz.ui.tools.toolbox import Toolbox

_MENUS = (file_menu, edit_menu, data_menu, model_menu, view_menu, lessons_menu, help_menu)
_open: dict[int, Window] = {}  # by id; nothing else owns them


def new_window() -> Window:
    """One that lives until it is closed."""
    window = Window()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(partial(_forget, id(window)))
    _open[id(window)] = window
    return window


def _forget(key: int, _destroyed: object = None) -> None:
    del _open[key]
    # Its parts refer to each other, and Python could take hours to get round to them and their data.
    QTimer.singleShot(0, gc.collect)


class Window(QMainWindow):
    closed = Signal()  # with all its work saved or given up

    def __init__(self) -> None:
        super().__init__()
        self.store: Store = Store(parent=self)
        self.keeper: Keeper = Keeper(self.store)
        self.appearance: Appearance = Appearance(self)
        self.appearance.restyle()
        self.toolbox: Toolbox = Toolbox(self.store)
        self.filing: Filing = Filing(self, self.store)
        self.canvas: Canvas = Canvas(self.store, self.toolbox)
        self.centre: Centre = Centre(self.store, self.canvas)
        self.left: LeftPanel = LeftPanel(self.store)
        self.right: RightPanel = RightPanel(self.store)
        self.commands: Actions = Actions(self, self.store, [each.menu(self) for each in _MENUS])
        self.left.fill(self.commands)
        self.toolbar: Toolbar = Toolbar(self.commands, self.toolbox)
        self.status: StatusLine = StatusLine(self.store, self.toolbox, self.canvas, self.commands["flatten"])
        self.splitter: QSplitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (self.left, self.centre, self.right):
            self.splitter.addWidget(part)
        self.splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self.splitter)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        list_recent_in(self.commands.menus["Open recent"], self.filing.open)
        self.centre.example_chosen.connect(self.filing.open_example)
        self.filing.opened.connect(self.toolbox.suit_document)
        self.keeper.failed.connect(self.warn)
        self.store.warned.connect(self.warn)
        self.store.changed.connect(self._retitle)
        self._retitle()
        self.appearance.restore_layout()
        self.canvas.setFocus()

    @cached_property
    def notice(self) -> Notice:
        return Notice(self.centre)

    def open_another(self) -> Window:
        window = new_window()
        window.move(self.x() + 32, self.y() + 32)
        window.show()
        return window

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # or an exception on the way to saving would close the window
        self.store.interrupt()
        if self.filing.may_discard():
            event.accept()
            self.keeper.close()
            self.closed.emit()
            self.appearance.save_layout()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.commands.explain(event.keyCombination())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        first, *more = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Later, or a question about unsaved work would freeze the program that the file came from.
        QTimer.singleShot(0, self, lambda: self._open_dropped(first, len(more)))

    def _open_dropped(self, path: Path, others: int) -> None:
        if self.filing.open(path) and others:
            self.store.say(f"gdaviz opens one file at a time; this is {path.name}.")

    def warn(self, message: str) -> None:
        self.notice.tell(message)

    def _retitle(self) -> None:
        work = self.store.work
        title = f"{work.name.replace('[*]', '')}[*] – gdaviz"
        if title != self.windowTitle():
            self.setWindowTitle(title)
        if work.is_unsaved != self.isWindowModified():
            self.setWindowModified(work.is_unsaved)
