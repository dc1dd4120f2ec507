"""A push button for a narrow pane."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from gdaviz.ui.controls.labels import tip


class Button(QPushButton):
    """It takes the width that it is given, and says why when it is disabled."""

    def __init__(self, text: str, name: str, purpose: str) -> None:
        super().__init__(text)
        self._purpose = purpose
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.forbid(None)

    def forbid(self, reason: str | None) -> None:
        self.setEnabled(not reason)
        self.setToolTip(tip(reason or self._purpose))
