"""The tools that write on the plot: the pen, a guess at the boundary, and text."""

import math
from functools import partial
from itertools import filterfalse

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from gdaviz.figure.overlays.annotations import paths, text_rect
from gdaviz.figure.pane import at_small_steps
from gdaviz.model.document import Document
from gdaviz.model.edits import annotating
from gdaviz.model.showing.annotations import LONGEST_TEXT, Stroke
from gdaviz.model.showing.display import Pair
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.plot.tool import REACH, Drag, EditDrag, Pointer, Tool

_SPACING = 2  # pixels between the positions that a stroke keeps
_BOX_DIGITS = 22


class _Writing(Tool):
    """The right button rubs out whatever has been written."""

    def press(self, pointer: Pointer) -> Drag | None:
        if not pointer.pane.is_own_plane:
            self.store.show_message("Only the left-hand plane can be written on.")
            return None
        return _Rubbing(self.store.begin("Rub out"), pointer) if pointer.secondary else self.write(pointer)

    def write(self, pointer: Pointer) -> Drag | None:
        raise NotImplementedError


class PenTool(_Writing):
    name, key, icon, on_toolbar = "Pen", "Shift+D", "pen-line", "presenting"
    hint = "Drag to draw on the plot. The right button rubs out."

    def write(self, pointer: Pointer) -> Drag:
        return _Stroke(self.store.begin("Draw with the pen"), pointer, "strokes")


class GuessTool(_Writing):
    name, key, icon, on_toolbar = "Guess", "Shift+G", "spline", "chosen"
    hint = "Draw where you think the boundary runs, in one stroke or several. The right button rubs out."

    def write(self, pointer: Pointer) -> Drag:
        return _Stroke(self.store.begin("Draw a guess"), pointer, "guess")


class TextTool(_Writing):
    name, key, icon, on_toolbar = "Text", "Shift+T", "type", "presenting"
    hint = "Click to type a label. Drag one to move it, or click it to change it. The right button rubs out."
    cursor = Qt.CursorShape.IBeamCursor

    def write(self, pointer: Pointer) -> Drag | None:
        texts = pointer.pane.document.instruments.annotations.texts
        under = [
            place for place, text in enumerate(texts) if text_rect(pointer.pane, text).holds(*pointer.page)
        ]
        if not under:
            self._type(pointer, None, pointer.position, "")
            return None
        place, (position, text) = under[-1], (texts[under[-1]].position, texts[under[-1]].text)

        def moved(now: Pointer) -> partial[Document]:
            x, y = (np.add(position, now.position) - pointer.position).tolist()
            return partial(annotating.set_text, place=place, position=(x, y), text=text)

        click = partial(self._type, pointer, place, position, text)
        return EditDrag(self.store.begin("Move a label"), pointer, moved, click)

    def _type(self, pointer: Pointer, place: int | None, position: Pair, text: str) -> None:
        """Open a box on the plot. Whatever ends the typing keeps the text, except Esc."""
        store, gesture = self.store, self.store.begin("Type a label")
        box = QLineEdit(text, self.canvas, maxLength=LONGEST_TEXT, alignment=Qt.AlignmentFlag.AlignCenter)
        box.setAccessibleName("Label")
        box.resize(_BOX_DIGITS * box.fontMetrics().horizontalAdvance("0"), box.sizeHint().height())
        x, y = pointer.pane.transform.to_page(np.array(position)).round().astype(int).tolist()
        box.move(min(max(x - box.width() // 2, 0), self.canvas.width() - box.width()), y - box.height() // 2)

        def finish() -> None:
            gesture.preview(partial(annotating.set_text, place=place, position=position, text=box.text()))
            gesture.commit()
            close()  # at once: a box that waited for a slow fit would swallow the next keys

        def close() -> None:
            if not gesture.is_live and not box.isHidden():
                store.changed.disconnect(close)
                box.blockSignals(True)  # losing the keys would finish it again
                if box.hasFocus():
                    self.canvas.setFocus()
                box.hide()
                box.deleteLater()

        gesture.on_interrupt = finish
        box.editingFinished.connect(finish)
        store.changed.connect(close)
        box.setModified(True)  # or Qt would not tell of a box that is left untouched
        box.show()
        box.setFocus()


class _Stroke(Drag):
    def __init__(self, gesture: Gesture, press: Pointer, ink: annotating.Ink) -> None:
        super().__init__(gesture)
        self._ink, self._last, self._positions = ink, press, [press.position]
        self._show()

    def move(self, pointer: Pointer) -> None:
        if math.dist(pointer.page, self._last.page) >= _SPACING:
            self._last = pointer
            self._positions.append(pointer.position)
            self._show()

    def _show(self) -> None:
        self.gesture.preview(partial(annotating.add_stroke, ink=self._ink, stroke=tuple(self._positions)))


class _Rubbing(Drag):
    def __init__(self, gesture: Gesture, press: Pointer) -> None:
        super().__init__(gesture)
        self._last = press
        self.move(press)

    def move(self, pointer: Pointer) -> None:
        pane, swept = pointer.pane, at_small_steps(np.array([self._last.page, pointer.page]), REACH / 2)
        self._last = pointer

        def is_touched(stroke: Stroke) -> bool:
            along = at_small_steps(paths(pane, [stroke])[0], REACH / 2)
            return bool((np.linalg.norm(along[:, None] - swept, axis=2) <= REACH * pane.style.scale).any())

        def rubbed(document: Document) -> Document:
            own = document.instruments.annotations
            return annotating.annotations(
                document,
                strokes=tuple(filterfalse(is_touched, own.strokes)),
                guess=tuple(filterfalse(is_touched, own.guess)),
                texts=tuple(
                    each for each in own.texts if not any(text_rect(pane, each).holds(*at) for at in swept)
                ),
            )

        self.gesture.extend(rubbed)
