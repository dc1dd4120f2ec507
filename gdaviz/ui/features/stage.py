"""Which views take the stage: the commands, and the chosen views' settings."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from gdaviz.figure.overlays.slice import drawn_ends
from gdaviz.figure.pane import Pane
from gdaviz.figure.views import images
from gdaviz.figure.views.registry import VIEWS
from gdaviz.figure.views.space import fisher_orbit
from gdaviz.figure.views.surface import faced
from gdaviz.figure.views.view import Option
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import motions, options
from gdaviz.model.evaluation.folds import MOST_FOLDS, MOST_PERMUTATIONS
from gdaviz.model.evaluation.permutation import USUAL_PERMUTATIONS
from gdaviz.model.showing.display import MAX_REPEATS, MIN_REPEATS, SurfaceName, ViewName
from gdaviz.ui.core.commands import Command, Menu, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.plot.tool import Grip, Pointer
from gdaviz.ui.tabs.split_controls import FOLDS
from gdaviz.ui.widgets.binding import Binding, shown
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.inputs import MenuButton

_CHANGE = "Change the view"
_TILT_SECONDS = 1.1


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    def main(name: ViewName) -> Command:
        def toggle() -> None:
            choose_view(store, "plane" if is_chosen(store, name) else name)

        return Command(
            f"view-{name}",
            VIEWS[name].title,
            toggle,
            [],
            VIEWS[name].help,
            checked=lambda _: is_chosen(store, name),
            why_not=lambda _: (
                None if name in store.document.show.stage else VIEWS[name].why_not(store.analysis)
            ),
        )

    following = Command(
        "next-view", "Ne&xt view", partial(_next_view, store), ["Shift+V"], "Go through the views that apply"
    )
    choosing = Command(
        "choose-view",
        "Choose a vie&w…",
        partial(context.reveal, "Views"),
        ["Shift+W"],
        "See a small picture of each view",
    )
    roc = Command(
        "show-roc",
        "ROC c&urve beside the plot",
        lambda: place_beside(store, None if "roc" in store.document.show.stage[1:] else "roc"),
        help="Drag its point to set the cut-off",
        checked=lambda _: "roc" in store.document.show.stage[1:],
        why_not=lambda _: (
            None if "roc" in store.document.show.stage[1:] else VIEWS["roc"].why_not(store.analysis)
        ),
    )
    views = Menu("Choose a view", list(map(main, VIEWS)), is_listed=False)
    return [MenuGroup("views", [choosing, views, following]), MenuGroup("roc", [roc])]


def is_chosen(store: Store, name: ViewName) -> bool:
    stage = store.document.show.stage
    return name == ("slice" if stage == ("plane", "slice") else stage[0])


def choose_view(store: Store, name: ViewName) -> None:
    """Put a view on the stage. The plane and a surface tilt into each other."""
    pair, facing = {name, store.document.show.stage[0]}, faced(store.analysis, name)
    if (
        "plane" in pair
        and (surfaces := pair & set(get_args(SurfaceName)))
        and not VIEWS[surfaces.pop()].why_not(store.analysis)
    ):
        store.animate(_CHANGE, lambda now, share: motions.tilt(facing(now), share, name), _TILT_SECONDS)
    else:
        store.apply(_CHANGE, lambda now: options.stage(facing(now), name))


def place_beside(store: Store, name: ViewName | None) -> None:
    store.apply(_CHANGE, partial(options.stage_beside, name=name))


def _turn_to_fisher(store: Store) -> None:
    if orbit := fisher_orbit(store.analysis):
        store.animate("Turn the view", partial(motions.turn_view, orbit=orbit), 0.9)
    else:
        store.show_message("There is no Fisher axis: it takes two classes whose means differ.")


def grips(pane: Pane) -> Iterator[Grip]:
    """Offer the slice's two ends, and its middle, which takes both along."""
    ends, on_page = pane.analysis.slice if "slice" in pane.show.stage else None, drawn_ends(pane)
    if ends is None or on_page is None:
        return

    def dragging(moved: list[float], press: Pointer) -> Callable[[Pointer], Edit]:
        return lambda now: partial(options.place_slice, ends=ends + np.outer(moved, now.data - press.data))

    for moved in ([1.0, 0.0], [0.0, 1.0], [1.0, 1.0]):
        yield Grip(np.average(on_page, axis=0, weights=moved), "Move the slice", partial(dragging, moved))


def applicable_views(store: Store) -> list[ViewName]:
    on_stage = store.document.show.stage
    return [name for name, view in VIEWS.items() if name in on_stage or not view.why_not(store.analysis)]


def _next_view(store: Store) -> None:
    names = [
        name
        for name in applicable_views(store)
        if name == "slice" or name not in store.document.show.stage[1:]
    ]
    first = next(name for name in names if is_chosen(store, name))
    store.apply(
        _CHANGE,
        partial(options.stage, name=names[(names.index(first) + 1) % len(names)]),
        _CHANGE,
        merge=True,
    )


def _offer(menu: QMenu, text: str, help: str, is_on: bool, run: Callable[[], object]) -> None:
    action = menu.addAction(text, lambda: run())
    action.setCheckable(True)
    action.setChecked(is_on)
    action.setToolTip(help)


def stage_options(store: Store) -> set[Option]:
    """Name the settings that the views on the stage have, for the present data."""
    document = store.document
    found = {option for name in document.show.stage for option in VIEWS[name].options}
    if not store.analysis.truth:
        found.discard("repeats")
    if document.show.pictures_of not in ("overview", "drawn"):
        found.discard("draw_again")
    return found if document.points.has_test else found - {"rows"}


def options_form(store: Store) -> Form:
    built = Form(store, across=True)
    built.rows.setContentsMargins(10, 4, 10, 4)
    compare = Binding(
        "Compare models",
        "Draw a curve for each ticked model",
        lambda document: document.show.compares_models,
        lambda document, on: options.show(document, compare="overlay" if on else "off"),
    )
    rows = built.choice(
        shown("of_test", "Rows", "The rows that are judged"), {True: "Test rows", False: "Training rows"}, 10
    )
    repeats = shown("repeats", "Samples", "How many samples are drawn from the true Gaussians")
    permutations = Binding(
        "Shuffles",
        "How often the labels are shuffled. The least possible p is 1 over one more than this",
        lambda document: document.folds.permutations or USUAL_PERMUTATIONS,
        lambda document, count: options.folds(document, permutations=count),
    )
    weighted = shown(
        "weighted",
        "Times the priors",
        "Multiply each density by its prior, so that they cross at the boundary",
    )
    whose = shown("posterior_of", "Whose posterior", "The class whose posterior is the height")
    depth = Binding(
        "Third direction",
        "What the upright axis shows. The other two are the plane's",
        lambda _: (
            store.analysis.depth_names.index(space[0].names[2])
            if "depth" in stage_options(store) and (space := store.analysis.space)
            else None
        ),
        lambda document, chosen: replace(document, plane=replace(document.plane, depth=chosen)),
    )

    def posteriors(document: Document) -> dict[int | None, str]:
        return {None: "Largest posterior"} | {
            i: f"Posterior of {document.classes[i].name}" for i in store.analysis.plane.classes
        }

    def depths(_: Document) -> dict[int, str]:
        taken = store.analysis.projection.names if store.analysis.projection else ()
        names = store.analysis.depth_names if "depth" in stage_options(store) else ()
        return {place: f"Up: {name}" for place, name in enumerate(names) if name not in taken}

    fisher_view = QPushButton("Fisher's view")
    fisher_view.setAccessibleName(fisher_view.text())
    fisher_view.setToolTip("Turn until Fisher's axes lie in the page, where the classes stand farthest apart")
    fisher_view.clicked.connect(lambda: _turn_to_fisher(store))
    again = QPushButton("Draw again")
    again.setAccessibleName(again.text())
    again.setToolTip("Draw other pictures from the classes' Gaussians")
    again.clicked.connect(lambda: store.apply(again.text(), lambda document: document.draw_random()[0]))
    controls: dict[Option, QWidget] = {
        "pictures_of": built.choice(shown("pictures_of", "Pictures of", "What is shown"), images.TITLES, 18),
        "draw_again": again,
        "rows": rows,
        "compare": built.tick(compare),
        "models": _models_button(store),
        "folds": built.spin(FOLDS, 2, MOST_FOLDS, suffix=" folds"),
        "repeats": built.spin(repeats, MIN_REPEATS, MAX_REPEATS, suffix=" samples"),
        "permutations": built.spin(permutations, 19, MOST_PERMUTATIONS, suffix=" shuffles"),
        "correlations": built.tick(
            shown("correlations", "As correlations", "Divide by the standard deviations")
        ),
        "weighted": built.tick(weighted),
        "posterior_of": built.choice(whose, posteriors, 16),
        "depth": built.choice(depth, depths, 22),
        "fisher_view": fisher_view,
    }
    built.rows.addStretch(1)
    for option, control in controls.items():
        built.only_when(built.row(control), partial(lambda option: option in stage_options(store), option))
    built.rows.addStretch(1)
    return built


def _models_button(store: Store) -> QToolButton:
    button = MenuButton(
        "Models", "Compared models", "Tick the models to compare. The one in use always joins them."
    )

    def fill() -> None:
        button.menu().clear()
        for name, kind in MODELS.items():
            is_on = name in store.document.show.compared
            edit = partial(options.compare_with, ticked=not is_on, model=name)
            _offer(
                button.menu(),
                kind.title,
                kind.help,
                is_on,
                partial(store.apply, f"Compare with {kind.title}", edit),
            )

    button.menu().aboutToShow.connect(fill)
    return button


FEATURE = Feature("stage", commands, grips)
