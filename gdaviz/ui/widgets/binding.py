"""How a control reads one value of the document, and writes it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import options
from gdaviz.ui.core.commands import WhyNot

Read = Callable[[Document], Any]
Write = Callable[[Document, Any], Document]


@dataclass(frozen=True)
class Binding:
    """One value in the document. `title` names the control and its undo step.

    `write` takes the document and the new value. Where it also needs something from the window, such as the
    current class, `target` reads that, and `write` gets it as a third argument.
    """

    title: str
    help: str
    read: Read
    write: Callable[..., Document]
    why_not: WhyNot = lambda _: None
    play: Callable[[str, Edit], None] | None = None  # makes the edit as a movement
    target: Callable[[], object] | None = None

    def writer(self) -> Write:
        """Return `write` with its target as it is now: the edit may be made later, on another thread."""
        if self.target is None:
            return self.write
        target = self.target()
        return lambda document, value: self.write(document, value, target)

    def edit(self, value: object) -> Edit:
        write = self.writer()
        return lambda document: write(document, value)


def setting(field: str, title: str, help: str, why_not: WhyNot = lambda _: None) -> Binding:
    """Bind a field of the document's Settings."""
    return Binding(
        title,
        help,
        lambda document: getattr(document.settings, field),
        lambda document, value: options.settings(document, **{field: value}),
        why_not,
    )


def shown(field: str, title: str, help: str) -> Binding:
    """Bind a field of the document's Show."""
    return Binding(
        title,
        help,
        lambda document: getattr(document.show, field),
        lambda document, value: options.show(document, **{field: value}),
    )
