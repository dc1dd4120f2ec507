"""Moving the selection with the arrow keys."""

from gdaviz.figure.stage import Stage
from gdaviz.model.arrays import Floats
from gdaviz.model.edits import points
from gdaviz.ui.store import Store


def nudge(store: Store, stage: Stage, pixels: Floats) -> None:
    """A run of nudges is one undo step."""
    store.interrupt()
    if reason := points.why_fixed(store.document):
        store.say(reason)
        return
    offset = (stage.frame.inverse @ pixels)[: stage.dimension]
    store.apply("Nudge", lambda document: points.shift(document, store.selection, offset), nudge, merge=True)
