"""Comparing with the other models, or with an earlier boundary."""

from functools import partial

from gdaviz.model.edits import options
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    built.row(built.check(actions["compare-overlay"], "Other boundaries"))
    built.row(built.check(actions["compare-models"]))
    built.row(
        built.button(actions["pin-boundary"], "Pin boundary"),
        built.button(actions["clear-ghosts"], "Clear"),
        stretches=(2, 1),
    )
    return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "Model",
            4,
            [
                Command(
                    "pin-boundary",
                    "Pin the &boundary",
                    partial(_pin_boundary, store),
                    ["B"],
                    "Keep the present boundary as a ghost, to compare with later ones",
                    why_not=needs.boundary,
                ),
                Command(
                    "clear-ghosts",
                    "Clear the g&hosts",
                    partial(store.apply, "Clear ghosts", partial(options.instruments, ghosts=())),
                    ["Shift+B"],
                    "Remove pinned and resampled boundaries",
                    why_not=lambda _: None if store.document.instruments.ghosts else "There are no ghosts.",
                ),
            ],
        )
    ]


def _pin_boundary(store: Store) -> None:
    if rule := store.analysis.plane.rule:
        store.apply("Pin the boundary", lambda document: options.add_ghost(document, rule, pinned=True))


FEATURE = Feature("compare", commands, title="Compare", form=form)
