"""Which plane shows data that have more than two features."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from gdaviz.figure.overlays.biplot import drawn_arrows
from gdaviz.figure.pane import Pane
from gdaviz.model.analysis import Analysis
from gdaviz.model.data.projection import Plane
from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import data, preparing
from gdaviz.model.edits.motions import eased
from gdaviz.model.instruments.biplot import pulled
from gdaviz.model.showing.display import Instruments
from gdaviz.model.turning import plane_turn
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.open_document import framed
from gdaviz.ui.core.sizes import is_large
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.io.reduce_dialog import ReduceDialog
from gdaviz.ui.plot.tool import Grip, Pointer
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form

_KINDS: dict[Plane | None, str] = {
    Plane("fisher"): "Fisher axes",
    Plane("pca"): "PCA, standardised",
    Plane("pca", standardise=False): "PCA, in own units",
    Plane("features"): "Two features",
}
_COLUMNS, _TURNED = Plane(in_columns=True), None
_TURN_SECONDS = 0.6


def has_planes(document: Document) -> bool:
    return document.dimension > 2 or (document.schema.has_two_inputs and not document.reduction)


def plane_form(store: Store, actions: Actions) -> Form:
    form = Form(store)
    form.rows.setContentsMargins(0, 0, 0, 0)
    add_plane(form, actions)
    form.only_when(form.row(form.check(actions["show-biplot"])), lambda: not needs.biplot(store))
    beside = form.check(actions["compare-planes"])
    form.only_when(form.row(beside), lambda: not needs.other_plane(store))
    form.on_refresh(
        lambda: beside.setText(
            "Beside QDA on these two" if store.document.in_columns else "Fisher beside PCA"
        )
    )
    return form


def add_plane(form: Form, _: Actions) -> None:
    store = form.store

    def names(document: Document) -> dict[int, str]:
        return dict(enumerate(store.analysis.direction_names())) if store.analysis.projection else {}

    def shown(document: Document) -> tuple[int, int]:
        return document.plane.axes if max(document.plane.axes) < len(names(document)) else (0, 1)

    def axis(place: int, title: str) -> Binding:
        def choose(document: Document, chosen: int) -> Document:
            """Choose one axis's direction. Choosing the other axis's swaps the two."""
            own, other = shown(document)[place], shown(document)[1 - place]
            other = own if other == chosen else other
            return data.choose_plane(
                document,
                replace(document.plane, axes=(other, chosen) if place else (chosen, other), turned=None),
            )

        return Binding(
            f"Choose the {title} axis",
            f"What the {title} axis shows",
            lambda d: shown(d)[place],
            choose,
            play=partial(_turn_into, store),
        )

    kind = Binding(
        "Choose the plane",
        "Two Fisher axes, two principal components, or two features",
        _kind_of,
        lambda document, plane: data.choose_plane(document, plane) if plane else document,
        lambda _: None if has_planes(store.document) else needs.many_features(store),
        partial(_turn_into, store),
    )
    form.row(form.choice(kind, _kinds))
    for place, (letter, title) in enumerate((("x", "horizontal"), ("y", "vertical"))):
        row = form.row(letter, form.choice(axis(place, title), names))
        form.only_when(row, lambda: store.analysis.projection and _kind_of(store.document) is not _TURNED)


def _kinds(document: Document) -> dict[Plane | None, str]:
    kinds: dict[Plane | None, str] = (
        {**_KINDS} if document.dimension > 2 else {Plane("features"): "The two features"}
    )
    if document.schema.has_two_inputs and not document.reduction:
        kinds[_COLUMNS] = " and ".join(brief(each.name, 12) for each in document.schema.inputs) + ", curved"
    return kinds | ({_TURNED: "Turned by hand"} if _kind_of(document) is _TURNED else {})


def _kind_of(document: Document) -> Plane | None:
    plane = document.plane
    if document.in_columns or document.dimension <= 2:
        return _COLUMNS if document.in_columns else Plane("features")
    return (
        _TURNED
        if plane.turned and plane.turned.reach
        else Plane(plane.kind, standardise=plane.standardise or plane.kind != "pca")
    )


def _turn_into(store: Store, title: str, edit: Edit) -> None:
    """Change the plane by turning it through the features' space, where both planes lie in that."""
    store.interrupt()
    if is_large(store.document):  # each frame of the turn would take too long
        store.apply(title, edit)
        return
    last = framed(Analysis(edit(store.document)))
    end, turn = last.document, plane_turn(store.analysis, store.viewport, last)
    if turn is None or end is store.document:
        store.apply(title, lambda _: end)
    else:
        store.animate(title, lambda _, share: end if share == 1 else turn(end, eased(share)), _TURN_SECONDS)


def grips(pane: Pane) -> Iterator[Grip]:
    drawn, projection, estimate = drawn_arrows(pane), pane.analysis.projection, pane.analysis.full.estimate
    if not (drawn and projection and estimate):
        return
    plane, transform = replace(pane.document.plane, kind=projection.kind), pane.transform

    def pulling(feature: int, _: Pointer) -> Callable[[Pointer], Edit]:
        def at(now: Pointer) -> Edit:
            turned = pulled(projection, plane, estimate, feature, transform.to_data(now.page) / drawn.gain)
            return lambda document: replace(
                document, plane=replace(plane, turned=turned), instruments=Instruments()
            )

        return at

    for feature, tip in drawn.tips.items():
        yield Grip(tip, "Turn the plane", partial(pulling, feature))


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "reduction",
            [
                Command(
                    "reduce",
                    "Re&duce…",
                    lambda: ReduceDialog.ask(context.parent, store),
                    [],
                    "Keep only the first Fisher axes or principal components",
                    why_not=lambda _: (
                        needs.points(store) or (None if store.document.reducer else needs.two_features(store))
                    ),
                ),
                Command(
                    "flatten",
                    "&Edit this plane as 2-D data",
                    partial(_flatten, store),
                    [],
                    "Keep only the two coordinates on show, so that points can be placed and moved",
                    why_not=lambda _: (
                        needs.many_features(store)
                        or ("This plane can be edited as it is." if store.document.in_columns else None)
                    ),
                ),
            ],
        )
    ]


def _flatten(store: Store) -> None:
    plane, view = store.analysis.projection, store.viewport
    if plane is None:
        return

    def edit(document: Document) -> Document:
        columns = preparing.feature_columns(document)
        if plane.kind == "features" and not document.reduction and set(plane.names) <= set(columns):
            # Two columns stay columns, so that what is then done to them is done to their cells.
            flat = preparing.choose(document, plane.names, preparing.label_column(document))
        else:
            flat = data.reduce(document, plane)
        return replace(flat, home=replace(view), instruments=document.instruments)

    store.apply("Edit this plane", edit)


FEATURE = Feature("planes", commands, grips)
