"""A widget that follows the store while it can be seen."""

from operator import is_

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gdaviz.ui.core.store import Store


class Panel(QWidget):
    """`refresh` runs when something that `watched` names has been replaced. Hidden panels do no work."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._seen: tuple[object, ...] | None = None
        store.changed.connect(self._follow)

    def watched(self) -> tuple[object, ...]:
        """Return what the panel shows, to be compared by identity."""
        return self.store.analysis, self.store.style, self.store.gesture is None, self.store.reverted

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _is_up_to_date(self) -> bool:
        return self._seen is not None and all(map(is_, self._seen, self.watched()))

    def _follow(self) -> None:
        if self.isVisible() and not self._is_up_to_date():
            self._seen = self.watched()
            self.refresh()
