"""Which plane shows data that have more than two features."""

from dataclasses import replace
from functools import partial

from gdaviz.model.data.projection import Kind, Plane
from gdaviz.model.document import Document
from gdaviz.model.edits import data
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.io.reduce_dialog import ReduceDialog
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Binding, Form

_KINDS: dict[tuple[Kind, bool], str] = {
    ("fisher", True): "Fisher axes",
    ("pca", True): "PCA, standardised",
    ("pca", False): "PCA, in own units",
    ("features", True): "Two features",
}


def plane_form(store: Store, actions: Actions) -> Form:
    form = Form(store)
    add_plane(form, actions)
    form.row(form.check(actions["compare-planes"], "Fisher beside PCA"))
    return form


def add_plane(form: Form, _: Actions) -> None:
    store = form.store
    kind = Binding(
        "Choose the plane",
        "Two Fisher axes, two principal components, or two features",
        lambda document: (document.plane.kind, document.plane.standardise or document.plane.kind != "pca"),
        lambda document, chosen: data.choose_plane(document, Plane(chosen[0], standardise=chosen[1])),
        needs.many_features,
    )
    form.row(form.choice(kind, _KINDS))

    def names(document: Document) -> dict[int, str]:
        return dict(enumerate(store.analysis.directions.names)) if document.dimension > 2 else {}

    def shown(document: Document) -> tuple[int, int]:
        return document.plane.axes if max(document.plane.axes) < len(names(document)) else (0, 1)

    def axis(place: int, title: str) -> Binding:
        def choose(document: Document, chosen: int) -> Document:
            """Choose one axis's direction. Choosing the other axis's swaps the two."""
            own, other = shown(document)[place], shown(document)[1 - place]
            other = own if other == chosen else other
            return data.choose_plane(
                document, replace(document.plane, axes=(other, chosen) if place else (chosen, other))
            )

        return Binding(
            f"Choose the {title} axis",
            f"What the {title} axis shows",
            lambda d: shown(d)[place],
            choose,
            needs.many_features,
        )

    form.row("x", form.choice(axis(0, "horizontal"), names))
    form.row("y", form.choice(axis(1, "vertical"), names))


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "Data",
            3.1,
            [
                Command(
                    "reduce",
                    "Re&duce…",
                    lambda: ReduceDialog.ask(context.parent, store),
                    [],
                    "Keep only the first Fisher axes or principal components",
                    why_not=lambda _: needs.points(store) or needs.two_features(store),
                ),
                Command(
                    "flatten",
                    "&Edit this plane as 2-D data",
                    partial(_flatten, store),
                    [],
                    "Keep only the two coordinates on show, so that points can be placed and moved",
                    why_not=needs.many_features,
                ),
            ],
        )
    ]


def _flatten(store: Store) -> None:
    if plane := store.analysis.projection:
        view, instruments = store.viewport, store.document.instruments
        store.apply(
            "Edit this plane",
            lambda doc: replace(data.reduce(doc, plane), home=replace(view), instruments=instruments),
        )


FEATURE = Feature("planes", commands)
