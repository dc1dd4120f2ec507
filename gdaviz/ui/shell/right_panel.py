"""The tabs of numbers. Each is built when it is first looked at."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from gdaviz.ui.store import Store
from gdaviz.ui.tabs import TABS


class RightPanel(QTabWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Numbers")
        self.setMinimumWidth(250)
        for name in TABS:
            self.addTab(_Page(store, name), name)

    def choose(self, name: str) -> None:
        if name in TABS:
            self.setCurrentIndex(list(TABS).index(name))


class _Page(QWidget):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__()
        self._store, self._name = store, name
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._layout.count():
            tab = TABS[self._name](self._store)
            self._layout.addWidget(tab)
            tab.show()
