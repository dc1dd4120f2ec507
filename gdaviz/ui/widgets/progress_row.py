"""Says that slow work is under way, how far it has come, and offers to cancel it."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QToolButton, QWidget

from gdaviz.model.basics.wording import listed
from gdaviz.ui.core.turns import Turns
from gdaviz.ui.widgets.labels import named, plain

_QUIET_MS = 250  # work that is done by then shows no progress


class ProgressRow(QWidget):
    """Words, a bar and a button. It is hidden unless some work has been going on for a moment."""

    def __init__(self, turns: Turns) -> None:
        super().__init__()
        self.turns, self.is_due = turns, False
        self.words, self.bar = plain(), named(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedSize(110, 8)
        self.button = named(QToolButton(), "Cancel or run again")
        self.button.setText("Stop")
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.clicked.connect(self.press)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 0, 0)
        for widget in (self.words, self.bar, self.button):
            row.addWidget(widget)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._become_due)
        turns.progressed.connect(self.refresh)
        self.hide()

    @staticmethod
    def of_dialog(dialog: QDialog) -> ProgressRow:
        """Make a row with turns of its own, which end with the dialog. It keeps its height while hidden."""
        row = ProgressRow(Turns(dialog))
        dialog.finished.connect(row.turns.stop)
        row.words.hide()  # or the dialog would grow with them
        policy = row.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        row.setSizePolicy(policy)
        return row

    @property
    def share(self) -> float | None:
        return self.turns.share

    def press(self) -> None:
        self.turns.stop()

    def refresh(self) -> None:
        if self.share is None:
            self._quiet.stop()
            self.is_due = False
        elif not (self.is_due or self._quiet.isActive()):
            self._quiet.start()
        self.follow()

    def follow(self) -> None:
        self.show_work(self.turns.title, self.is_due)

    def show_work(self, doing: str, is_shown: bool) -> None:
        if is_shown:
            if doing and (waiting := self.turns.waiting_titles):
                doing += f". Then: {listed(waiting, 2)}"
            self.words.setText(doing)
            self.bar.setValue(round(100 * (self.share or 0)))
        if is_shown == self.isHidden():
            self.setVisible(is_shown)

    def _become_due(self) -> None:
        self.is_due = True
        self.refresh()
