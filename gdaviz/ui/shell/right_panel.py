"""The tabs of numbers. Each is built when it is first looked at."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.columns import has_columns
from gdaviz.ui.tabs.registry import TABS, build_tab
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.lazy_page import LazyPage


class RightPanel(QTabWidget):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__()
        self.setAccessibleName("Numbers")
        self.setMinimumWidth(250)
        for name in TABS:
            self.addTab(LazyPage(partial(build_tab, name, store, actions)), name)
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
