"""Typing the probe's position, and pinning it."""

from gdaviz.figure.numbers import to_resolution
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.ui.commands import needs
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Bound, Form
from gdaviz.ui.store import Store


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)

    def coordinate(place: int) -> Bound:
        def read(document: Document) -> float | None:
            return document.instruments.probes[-1][place] if document.instruments.probes else None

        def write(document: Document, value: float) -> Document:
            x, y = (document.instruments.probes or [(store.viewport.x, store.viewport.y)])[-1]
            return options.place_probe(document, (x, value) if place else (value, y))

        why_not = needs.two_features if place else lambda _: None
        return Bound(f"Probe {'xy'[place]}", "Type where the probe is", read, write, why_not)

    def written(value: float | None) -> str:
        return (
            ""
            if value is None
            else to_resolution(value, min(store.viewport.width, store.viewport.height) / 900)
        )

    built.row("x", built.field(coordinate(0), written), "y", built.field(coordinate(1), written))
    built.row(built.button(actions["pin-probe"], "Pin"), built.button(actions["clear-probes"], "Clear"))
    return built
