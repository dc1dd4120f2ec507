"""What the plot shows: the table of layer switches, and framing and zooming."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, get_args

from gdaviz.model.basics.wording import only_if
from gdaviz.model.edits import options
from gdaviz.model.showing.display import SHADING_TITLES, Show, SurfaceName
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup, WhyNot
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.features.planes import has_planes, plane_form
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import shown
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.labels import heading
from gdaviz.ui.widgets.lazy_page import LazyPage

_ZOOM_STEP = 1.5


class Layer(NamedTuple):
    """A command that switches a field of Show between `on` and its other state."""

    name: str
    text: str
    field: str
    on: object = True
    keys: Sequence[str] = ()
    help: str = ""
    why_not: WhyNot | None = None
    in_band: bool = False  # under the plot, where only the histogram's switch makes room
    applies: WhyNot | None = None  # with a reason, it shows as off
    field_now: Callable[[Store], str] | None = None  # where the switch keeps two states for two situations


def _why_no_curves(store: Store) -> str | None:
    return None if store.document.dimension == 1 else "This is for data with one feature."


SHADINGS = [
    Layer(f"shading-{name}", title, "shading", name, only_if(name == "density", ["D"]))
    for name, title in SHADING_TITLES.items()
]
LAYERS = [
    Layer("show-boundaries", "&Boundary", "boundaries"),
    Layer(
        "show-contours",
        "&Contours",
        "contours",
        keys=["C"],
        help="The class Gaussians, as lines of equal Mahalanobis distance",
        field_now=lambda store: "contours" if store.analysis.plane.is_gaussian else "rival_contours",
    ),
    Layer(
        "show-coverage",
        "Share inside each contour",
        "coverage",
        help="Write beside each contour how much of a Gaussian it holds",
        why_not=needs.two_features,
    ),
    Layer(
        "show-equation",
        "E&quation",
        "equation",
        help="Write the boundary's equation under the plot",
        why_not=needs.boundary,
    ),
    Layer(
        "show-thumbnails",
        "Thumbnails",
        "thumbnails",
        help="Draw rows as their pictures, where there is room",
        applies=needs.pictures,
    ),
    Layer("show-means", "&Means", "means"),
    Layer("show-errors", "E&rrors", "errors", help="Ring the points that are classified wrongly"),
    Layer("show-fisher-axis", "Fisher &axis", "fisher_axis", why_not=needs.two_features),
    Layer(
        "show-histogram",
        "&Histogram",
        "histogram",
        keys=["H"],
        field_now=lambda store: store.document.show.histogram_switch,
    ),
    Layer(
        "show-eigenvectors",
        "Eigen&vectors",
        "eigenvectors",
        keys=["V"],
        help="Each covariance's eigenvectors, with lengths √λ",
        why_not=needs.two_features,
    ),
    Layer(
        "show-biplot",
        "Biplot arrows",
        "biplot",
        keys=["Shift+A"],
        help="How each feature moves a point. Drag an arrow to turn the plane",
        applies=needs.biplot,
    ),
    Layer(
        "show-decomposition",
        "Decomposition of Σ",
        "decomposition",
        help="Write the covariance's eigenvectors and eigenvalues beside the plot",
        why_not=needs.two_features,
    ),
    Layer(
        "show-histogram-on-axis",
        "Histogram on the axis",
        "histogram_on_axis",
        help="Stand each class's histogram on the axis, in the plot",
        why_not=needs.axis,
    ),
    Layer(
        "show-weighted", "Densities times the priors", "weighted", help="So that they cross at the boundary"
    ),
    Layer(
        "show-posteriors",
        "&Posterior curves",
        "posterior_curves",
        help="Draw each class's posterior along the one feature",
        why_not=_why_no_curves,
    ),
    Layer(
        "show-truth", "&Truth", "truth", help="The true contours and the Bayes boundary", applies=needs.truth
    ),
    Layer(
        "show-log-ratio",
        "Histogram of the &log ratio",
        "histogram_of",
        "log_ratio",
        help="Count the model's own f(x), so that the cut is also QDA's",
        why_not=needs.log_ratio,
        in_band=True,
    ),
]
COMPARISONS = [
    Layer("compare-overlay", "Other models' boundaries", "compare", "overlay", ["X"]),
    Layer("compare-models", "Models side by side", "compare", "models", ["Shift+X"]),
    Layer(
        "compare-table",
        "Table of their errors",
        "table",
        help="While models are compared, it stands under the plot",
    ),
    Layer("compare-planes", "Fisher and PCA side by side", "compare", "planes", why_not=needs.other_plane),
]
_PAIRS = (
    ("show-boundaries", "show-contours"),
    ("show-means", "show-errors"),
    ("show-fisher-axis", "show-histogram"),
)


def show_form(store: Store, actions: Actions) -> Form:
    form = Form(store)
    shading = shown("shading", "Shading", "What lies under the points")
    form.row(form.choice(shading, SHADING_TITLES))
    for names in _PAIRS:
        form.row(*(form.check(actions[name]) for name in names))
    planar = form.row(form.check(actions["show-eigenvectors"]), form.check(actions["equal-scales"]))
    form.only_when(planar, lambda: store.document.dimension > 1)
    curves = form.row(
        form.check(actions["show-weighted"], "× priors"), form.check(actions["show-posteriors"], "Posteriors")
    )
    form.only_when(curves, lambda: store.document.dimension == 1)
    form.only_when(form.row(form.check(actions["show-thumbnails"])), lambda: store.document.schema.picture)
    plane = form.row(heading("Plane"))
    plane.setContentsMargins(0, 8, 0, 0)
    for part in (plane, form.row(LazyPage(partial(plane_form, store, actions)))):
        form.only_when(part, lambda: has_planes(store.document))
    form.rows.addStretch()
    return form


def commands(context: FeatureContext) -> list[MenuGroup]:
    store, switch = context.store, partial(_switch, context.store)
    return [
        MenuGroup(
            "zoom",
            [
                Command(
                    "fit-view",
                    "&Frame the points",
                    lambda: store.set_viewport(store.analysis.framing()),
                    ["Home", "0"],
                    "Bring all the points into view",
                    "focus",
                ),
                Command(
                    "zoom-in",
                    "Zoom &in",
                    lambda: context.canvas.zoom(_ZOOM_STEP),
                    ["+", "=", "Ctrl++"],
                    why_not=_why_no_zoom,
                    waits=False,
                ),
                Command(
                    "zoom-out",
                    "Zoom &out",
                    lambda: context.canvas.zoom(1 / _ZOOM_STEP),
                    ["-", "Ctrl+-"],
                    why_not=_why_no_zoom,
                    waits=False,
                ),
                Command(
                    "equal-scales",
                    "&Equal scales",
                    partial(_toggle_equal, store),
                    [],
                    "Draw one unit equally long on both axes",
                    checked=lambda _: store.viewport.equal,
                    why_not=needs.two_features,
                ),
            ],
        ),
        MenuGroup(
            "layers",
            [
                Menu("&Shading", list(map(switch, SHADINGS))),
                Menu("S&how", list(map(switch, LAYERS))),
                Menu("&Compare", list(map(switch, COMPARISONS))),
            ],
        ),
    ]


def _switch(store: Store, layer: Layer) -> Command:
    def field() -> str:
        return layer.field_now(store) if layer.field_now else layer.field

    def is_on(_: Store) -> bool:
        return getattr(store.document.show, field()) == layer.on and not (
            layer.applies and layer.applies(store)
        )

    def toggle() -> None:
        off = False if layer.on is True else getattr(Show(), layer.field)
        change = (
            {field(): off}
            if is_on(store)
            else {field(): layer.on} | ({store.document.show.histogram_switch: True} if layer.in_band else {})
        )
        if layer.on in ("models", "planes") and not is_on(store) and "plane" not in store.document.show.stage:
            change["stage"] = ("plane",)  # of which the panes are
        store.apply(f"Show or hide {layer.text.replace('&', '').lower()}", partial(options.show, **change))

    needed = layer.applies or layer.why_not
    why_not = (lambda _: None if is_on(store) else needed(store)) if needed else None
    return Command(layer.name, layer.text, toggle, layer.keys, layer.help, checked=is_on, why_not=why_not)


def _why_no_zoom(store: Store) -> str | None:
    return None if {"plane", *get_args(SurfaceName)} & set(store.document.show.stage) else needs.plane(store)


def _toggle_equal(store: Store) -> None:
    """Switch equal scales. Freed, they stretch to fit the points, or nobody would see that they are free."""
    if store.viewport.equal and len(store.document.points):
        store.set_viewport(store.analysis.framing(equal=False))
    else:
        store.set_viewport(replace(store.viewport, equal=not store.viewport.equal))


FEATURE = Feature("layers", commands)
