"""Comparing with the other models, or with an earlier boundary."""

from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Form
from gdaviz.ui.store import Store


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
