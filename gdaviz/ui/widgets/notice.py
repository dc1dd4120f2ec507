"""A message that floats over the plot until it is closed. It takes no keys, and moves nothing."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QWidget

from gdaviz.ui.widgets.icons import icon
from gdaviz.ui.widgets.labels import plain, tip

_WIDTH_IN_DIGITS = 78
_SIDE, _TOP = 12, 40  # pixels; it leaves the legend in sight
_SHEET = "#notice { background: palette(window); border: 1px solid palette(dark); border-radius: 7px; }"


class Notice(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.hide()
        self.setObjectName("notice")
        self.setAccessibleName("Notice")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setStyleSheet(_SHEET)
        self._over, self._log = over, Path()
        self.label = plain()
        self.label.setWordWrap(True)
        self._open_log, close = QToolButton(), QToolButton()
        self._open_log.setText("Open the log")
        self._open_log.clicked.connect(self._show_log)
        close.setIcon(icon("x"))
        close.setToolTip("Close this notice")
        close.clicked.connect(self.hide)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 8, 6, 8)
        self._row.addWidget(self.label, 1)
        for button, name in ((self._open_log, "Open the log"), (close, "Close the notice")):
            button.setAccessibleName(name)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._row.addWidget(button)
        over.installEventFilter(self)

    def tell(self, message: str, log: Path | None = None) -> None:
        self.label.setText(message)
        self._open_log.setVisible(log is not None)
        if log:
            self._log = log
            self._open_log.setToolTip(tip(str(log)))
        self._place()
        self.show()
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        room = self._over.width()
        width = min(_WIDTH_IN_DIGITS * self.fontMetrics().horizontalAdvance("0"), room - 2 * _SIDE)
        self._row.invalidate()
        self.setGeometry((room - width) // 2, _TOP, width, self.heightForWidth(width))

    def _show_log(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._log))
