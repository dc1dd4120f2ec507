"""Which plane shows data that have more than two features."""

from dataclasses import replace

from gdaviz.model.document import Document
from gdaviz.model.edits import data
from gdaviz.model.projection import Kind, Plane
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Bound, Form
from gdaviz.ui.store import Store

_KINDS: dict[tuple[Kind, bool], str] = {
    ("fisher", True): "Fisher axes",
    ("pca", True): "PCA, standardised",
    ("pca", False): "PCA, in own units",
    ("features", True): "Two features",
}


def plane_form(store: Store, actions: Actions) -> Form:
    form = Form(store)
    kind = Bound(
        "Choose the plane",
        "Two Fisher axes, two principal components, or two features",
        lambda document: (document.plane.kind, document.plane.standardise or document.plane.kind != "pca"),
        lambda document, chosen: data.choose_plane(document, Plane(chosen[0], standardise=chosen[1])),
    )
    form.row(form.choice(kind, _KINDS))

    def names(document: Document) -> dict[int, str]:
        return dict(enumerate(store.analysis.directions.names)) if document.dimension > 2 else {}

    def shown(document: Document) -> tuple[int, int]:
        return document.plane.axes if max(document.plane.axes) < len(names(document)) else (0, 1)

    def axis(place: int, title: str) -> Bound:
        def choose(document: Document, chosen: int) -> Document:
            """Choosing the other axis's direction swaps the two."""
            own, other = shown(document)[place], shown(document)[1 - place]
            other = own if other == chosen else other
            return data.choose_plane(
                document, replace(document.plane, axes=(other, chosen) if place else (chosen, other))
            )

        return Bound(
            f"Choose the {title} axis", f"What the {title} axis shows", lambda d: shown(d)[place], choose
        )

    form.row("x", form.choice(axis(0, "horizontal"), names))
    form.row("y", form.choice(axis(1, "vertical"), names))
    form.row(form.check(actions["compare-planes"], "Fisher beside PCA"))
    return form
