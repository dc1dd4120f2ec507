"""Typing the probe's position, and pinning it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gdaviz.figure.numbers import to_resolution
from gdaviz.figure.pane import Pane
from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import options
from gdaviz.model.showing.display import Pair
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.plot.tool import Grip, Pointer
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding, shown
from gdaviz.ui.widgets.form import Form

_SHOWS = {
    "place": "Only its place",
    "distances": "Distances",
    "posteriors": "Bayes' rule",
    "scores": "Distances and scores",
}


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)

    def centre() -> Pair:
        return store.viewport.x, store.viewport.y

    def coordinate(place: int) -> Binding:
        def read(document: Document) -> float | None:
            return document.instruments.probes[-1][place] if document.instruments.probes else None

        def write(document: Document, value: float, centre: Pair) -> Document:
            x, y = (document.instruments.probes or [centre])[-1]
            return options.place_probe(document, (x, value) if place else (value, y))

        why_not = needs.two_features if place else lambda _: None
        return Binding(f"Probe {'xy'[place]}", "Type where the probe is", read, write, why_not, target=centre)

    def written(value: float | None) -> str:
        return (
            ""
            if value is None
            else to_resolution(value, min(store.viewport.width, store.viewport.height) / 900)
        )

    built.row("x", built.field(coordinate(0), written), "y", built.field(coordinate(1), written))
    built.row(
        built.choice(shown("probe_shows", "What the probe shows", "How far it takes the working"), _SHOWS)
    )
    built.row(built.button(actions["pin-probe"], "Pin"), built.button(actions["clear-probes"], "Clear"))
    return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "probe",
            [
                Command(
                    "pin-probe",
                    "&Pin the probe",
                    partial(_pin_probe, context),
                    [],
                    "Leave this probe here, and take another",
                    why_not=lambda _: _no_probe(store) or needs.plane(store),
                ),
                edit_command(
                    store,
                    "clear-probes",
                    "Clear the p&robes",
                    partial(options.instruments, probes=()),
                    ["Shift+O"],
                    why_not=_no_probe,
                ),
            ],
        )
    ]


def grips(pane: Pane) -> Iterator[Grip]:
    def dragging(position: Pair, press: Pointer) -> Callable[[Pointer], Edit]:
        return lambda now: (
            lambda document: options.place_probe(options.take_probe(document, position), now.position)
        )

    for position in pane.document.instruments.probes:
        yield Grip(pane.transform.to_page(np.array(position)), "Move the probe", partial(dragging, position))


def _no_probe(store: Store) -> str | None:
    return None if store.document.instruments.probes else "There is no probe. Place one with the Probe tool."


def _pin_probe(context: FeatureContext) -> None:
    transform, store = context.canvas.panes[0].transform, context.store
    x, y = transform.to_data(transform.to_page(np.array(store.document.instruments.probes[-1])) + 36).tolist()
    store.apply("Pin the probe", lambda document: options.place_probe(document, (x, y), pin_last=True))


FEATURE = Feature("probe", commands, grips, title="Probe", form=form)
