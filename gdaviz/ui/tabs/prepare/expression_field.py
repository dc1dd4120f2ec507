"""A field for an expression: it completes names, marks a fault where it lies, and previews the result."""

import re
from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QInputMethodEvent, QPalette, QTextCharFormat
from PySide6.QtWidgets import QApplication, QCompleter, QVBoxLayout, QWidget

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.data.expressions import FUNCTIONS, SUMMARIES, Formula
from gdaviz.model.data.syntax import LONGEST_EXPRESSION, ExpressionError, quoted_name
from gdaviz.model.document import Document
from gdaviz.model.edits.preparing import column_names
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.inputs import LineEdit
from gdaviz.ui.widgets.labels import caption, named

_PAUSE_MS = 120
_MOST_WORDS = 200  # of text columns, that are offered
_LAST_WORD = re.compile(r"""(`[^`]*|"[^"]*|[^\W\d][\w.]*)$""")
_CLOSED = re.compile(r"""`[^`]*`|"[^"]*\"""")


class ExpressionField(QWidget):
    """`preview` describes what an expression would give, or raises InputError."""

    entered = Signal()

    def __init__(
        self, store: Store, name: str, example: str, preview: Callable[[str], str], lines: int = 3
    ) -> None:
        super().__init__()
        self._store, self._preview = store, preview
        self._followed: object = None
        self.line, self.result = (
            named(LineEdit(placeholderText=example, maxLength=LONGEST_EXPRESSION), name),
            named(caption(), f"Preview: {name}"),
        )
        self._offered = QStringListModel(self)
        self.completer = QCompleter(self._offered, self)
        self.completer.setWidget(self.line)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.check)
        self.line.textEdited.connect(self._offer)
        self.line.textChanged.connect(lambda _: self._pause.start())
        self.line.returnPressed.connect(self._enter)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addWidget(self.line)
        column.addWidget(self.result)
        self.result.setAlignment(Qt.AlignmentFlag.AlignTop)
        # Its lines are kept for it, so that a preview moves nothing. A longer fault gets more.
        self.result.setMinimumHeight(lines * self.fontMetrics().lineSpacing())

    def follow(self, formula: Formula | None, work: object) -> None:
        """Show the document's formula if it is a new one. What is being typed otherwise stays."""
        followed = formula.text if formula else "", id(work)
        if followed != self._followed:
            self._followed = followed
            self.line.setText(followed[0])

    def check_soon(self) -> None:
        self._pause.start()

    def check(self) -> bool:
        """Show the preview or the fault, and say whether the expression will do."""
        self._pause.stop()
        text, fault = self.line.text(), None
        try:
            said = self._preview(text) if text.strip() else ""
        except InputError as error:
            said, fault = str(error), error
        self.result.setText(said)
        self.result.setForegroundRole(
            QPalette.ColorRole.BrightText if fault else QPalette.ColorRole.PlaceholderText
        )
        self._underline(fault if isinstance(fault, ExpressionError) else None)
        return fault is None

    def _enter(self) -> None:
        popup = self.completer.popup()
        if popup and popup.isVisible() and popup.currentIndex().isValid():
            return
        if popup:
            popup.hide()
        if self.check():
            self.entered.emit()

    def _underline(self, fault: ExpressionError | None) -> None:
        """A line edit can format its text only as an input method would."""
        look, marks = QTextCharFormat(), []
        if fault:
            look.setForeground(self.palette().brightText())
            look.setFontUnderline(True)
            start = fault.start - self.line.cursorPosition()
            marks = [
                QInputMethodEvent.Attribute(
                    QInputMethodEvent.AttributeType.TextFormat, start, fault.end - fault.start, look
                )
            ]
        if not self.line.hasSelectedText():
            QApplication.sendEvent(self.line, QInputMethodEvent("", marks))

    @property
    def _begun(self) -> str:
        """The name or the text that is being typed before the cursor."""
        before = self.line.text()[: self.line.cursorPosition()]
        match = _LAST_WORD.search(_CLOSED.sub(lambda closed: " " * len(closed[0]), before))
        return match[0] if match else ""

    def _offer(self) -> None:
        begun = self._begun
        typed = begun.lstrip('`"').casefold()
        fitting = [
            each
            for each in _vocabulary(self._store.document, begun.startswith('"'))
            if each.lstrip('`"').casefold().startswith(typed)
        ]
        self._offered.setStringList(fitting)
        if begun and fitting and begun not in fitting:
            self.completer.complete()
        elif popup := self.completer.popup():
            popup.hide()

    def _complete(self, word: object) -> None:
        self.line.cursorBackward(True, len(self._begun))
        self.line.insert(str(word))
        if popup := self.completer.popup():
            popup.hide()


def _vocabulary(document: Document, of_text: bool) -> list[str]:
    variables = document.table.variables if document.table else ()
    if of_text:
        texts = (each for each in variables if each.numbers is None and len(each.words) <= MAX_CLASSES)
        words = [word for each in texts for word in each.words]
        return [f'"{word}"' for word in dict.fromkeys(words or document.class_names)][:_MOST_WORDS]
    return [
        *map(quoted_name, column_names(document)),
        *(f"{name}(" for name in (*FUNCTIONS, *SUMMARIES)),
        "row()",
    ]
