"""The View menu."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gdaviz.model.display import GROUND_TITLES, Show
from gdaviz.model.edits import options
from gdaviz.ui.commands import needs
from gdaviz.ui.commands.command import Command, Menu
from gdaviz.ui.shell.appearance import THEMES
from gdaviz.ui.store import Store

if TYPE_CHECKING:
    from gdaviz.ui.window import Window

_ZOOM_STEP = 1.5
_IN_THE_BAND = ("roc", "histogram_of")  # under the plot, where only the histogram's switch makes room


def menu(window: Window) -> Menu:
    store, appearance = window.store, window.appearance

    def show(
        name: str,
        text: str,
        field: str,
        on: object = True,
        keys: Sequence[str] = (),
        help: str = "",
        why_not: Callable[[Store], str | None] | None = None,
    ) -> Command:
        """Switches a field of Show between `on` and its other state."""
        off = False if on is True else getattr(Show(), field)

        def is_on(_: Store) -> bool:
            return bool(getattr(store.document.show, field) == on)

        def toggle() -> None:
            change = {field: off if is_on(store) else on}
            if field in _IN_THE_BAND and not is_on(store):
                change["histogram"] = True
            store.apply(
                f"Show or hide {text.replace('&', '').lower()}",
                lambda document: options.show(document, **change),
            )

        return Command(
            name,
            text,
            toggle,
            keys,
            help,
            checked=is_on,
            why_not=(lambda _: None if is_on(store) else why_not(store)) if why_not else None,
        )

    def theme(name: str) -> Command:
        return Command(
            f"theme-{name}",
            THEMES[name],
            partial(appearance.choose_theme, name),
            checked=lambda _: appearance.theme == name,
        )

    return Menu(
        "&View",
        [
            Command(
                "fit-view",
                "&Frame the points",
                lambda: store.look_at(store.analysis.framing()),
                ["Home", "0"],
                "Bring all the points into view",
                "focus",
            ),
            Command("zoom-in", "Zoom &in", lambda: window.canvas.zoom(_ZOOM_STEP), ["+", "=", "Ctrl++"]),
            Command("zoom-out", "Zoom &out", lambda: window.canvas.zoom(1 / _ZOOM_STEP), ["-", "Ctrl+-"]),
            Command(
                "equal-scales",
                "&Equal scales",
                partial(_toggle_equal, window),
                [],
                "Draw one unit equally long on both axes",
                checked=lambda _: store.viewport.equal,
                why_not=needs.two_features,
            ),
            None,
            Menu(
                "&Shading",
                [
                    show(f"ground-{ground}", title, "ground", ground, ["D"] if ground == "density" else [])
                    for ground, title in GROUND_TITLES.items()
                ],
            ),
            show("show-boundaries", "&Boundary", "boundaries"),
            show(
                "show-contours",
                "&Contours",
                "contours",
                keys=["C"],
                help="Lines of equal Mahalanobis distance",
            ),
            show(
                "show-equation",
                "E&quation",
                "equation",
                help="Write the boundary's equation on the plot",
                why_not=needs.boundary,
            ),
            show("show-means", "&Means", "means"),
            show("show-errors", "E&rrors", "errors", help="Ring the points that are classified wrongly"),
            show("show-fisher-axis", "Fisher &axis", "fisher_axis", why_not=needs.two_features),
            show("show-histogram", "&Histogram", "histogram", keys=["H"]),
            show(
                "show-eigenvectors",
                "Eigen&vectors",
                "eigenvectors",
                keys=["V"],
                help="Each covariance's eigenvectors, with lengths √λ",
                why_not=needs.two_features,
            ),
            Command(
                "show-truth",
                "&Truth",
                partial(_toggle_truth, store),
                [],
                "The true contours and the Bayes boundary",
                checked=lambda _: store.document.show.truth and not needs.truth(store),
                why_not=needs.truth,
            ),
            show(
                "show-roc",
                "ROC c&urve",
                "roc",
                help="Drag its point to set the threshold",
                why_not=needs.threshold,
            ),
            show(
                "show-log-ratio",
                "Histogram of the &log ratio",
                "histogram_of",
                "log_ratio",
                help="Count the model's own f(x), so that the cut is also QDA's",
                why_not=needs.threshold,
            ),
            None,
            show("compare-overlay", "Other models' boundaries", "compare", "overlay", ["X"]),
            show("compare-models", "Models side by side", "compare", "models", ["Shift+X"]),
            show(
                "compare-planes",
                "Fisher and PCA side by side",
                "compare",
                "planes",
                why_not=needs.many_features,
            ),
            None,
            Command(
                "left-panel",
                "Left panel",
                partial(appearance.toggle, window.left),
                ["I"],
                "Show or hide the classes and the instruments",
                "panel-left",
                lambda _: not window.left.isHidden(),
            ),
            Command(
                "right-panel",
                "Right panel",
                partial(appearance.toggle, window.right),
                ["N"],
                "Show or hide the numbers",
                "panel-right",
                lambda _: not window.right.isHidden(),
            ),
            Command(
                "present",
                "&Presentation mode",
                lambda: appearance.present(not appearance.presenting),
                ["F5", "F11"],
                "Full screen, and large for the back row",
                "presentation",
                lambda _: appearance.presenting,
            ),
            Menu("Theme", [theme(name) for name in THEMES]),
        ],
    )


def _toggle_truth(store: Store) -> None:
    store.apply(
        "Show or hide the truth", lambda document: options.show(document, truth=not document.show.truth)
    )


def _toggle_equal(window: Window) -> None:
    """Freed, the scales stretch to fit the points; there is no other way to see that they are free."""
    store = window.store
    if store.viewport.equal and len(store.document.points):
        store.look_at(store.analysis.framing(equal=False))
    else:
        store.look_at(replace(store.viewport, equal=not store.viewport.equal))
