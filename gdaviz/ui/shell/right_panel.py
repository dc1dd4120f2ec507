"""The tabs of numbers. Each is built when it is first looked at."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from gdaviz.ui.core.store import Store
from gdaviz.ui.features.columns import has_columns
from gdaviz.ui.tabs.table import TABS, build_tab
from gdaviz.ui.widgets.actions import Actions


class RightPanel(QTabWidget):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__()
        self.setAccessibleName("Numbers")
        self.setMinimumWidth(250)
        for name in TABS:
            self.addTab(_Page(partial(build_tab, name, store, actions)), name)
        self._store, self._prepare = store, list(TABS).index("Prepare")
        store.changed.connect(self._offer_preparing)
        self._offer_preparing()

    def _offer_preparing(self) -> None:
        """Drawn points have no table to prepare, until that is asked for."""
        wanted = has_columns(self._store.document) or self.currentIndex() == self._prepare
        if wanted != self.isTabVisible(self._prepare):
            self.setTabVisible(self._prepare, wanted)

    @property
    def current(self) -> str:
        return list(TABS)[self.currentIndex()]

    def choose(self, name: str) -> None:
        if name in TABS:
            self.setTabVisible(list(TABS).index(name), True)
            self.setCurrentIndex(list(TABS).index(name))


class _Page(QWidget):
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
