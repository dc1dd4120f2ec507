"""The tools, and which of them is in hand."""

from PySide6.QtCore import QObject, Signal

from gdaviz.ui.store import Store
from gdaviz.ui.tools.base import Tool
from gdaviz.ui.tools.erase import EraseTool
from gdaviz.ui.tools.gaussian import GaussianTool
from gdaviz.ui.tools.move import MoveTool
from gdaviz.ui.tools.point import PointTool
from gdaviz.ui.tools.probe import ProbeTool
from gdaviz.ui.tools.spray import SprayTool

TOOLS: tuple[type[Tool], ...] = (PointTool, SprayTool, GaussianTool, MoveTool, EraseTool, ProbeTool)


class Toolbox(QObject):
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self.tools = {kind.name: kind(store) for kind in TOOLS}
        self.tool = self.tools[TOOLS[0].name]

    def choose(self, name: str) -> None:
        self.tool = self.tools[name]
        self.changed.emit()
        self._store.announce()

    def suit_document(self) -> None:
        """Take up Move for measured data, where a stray click must add no row, and Point for drawn ones."""
        self.choose((PointTool if self._store.document.drawn else MoveTool).name)
