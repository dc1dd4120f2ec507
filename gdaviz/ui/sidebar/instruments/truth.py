"""True Gaussians, and other samples."""

from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Form
from gdaviz.ui.controls.labels import caption
from gdaviz.ui.store import Store


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    built.row(built.check(actions["show-truth"], "Show the truth"))
    built.row(built.button(actions["resample"]), built.button(actions["clear-ghosts"], "Clear ghosts"))
    built.row(
        built.button(actions["generate"], "Generate…"), built.button(actions["type-truth"], "Type truth…")
    )
    built.row(built.button(actions["learning-curve"], "Learning curve…"))
    built.row(caption("The Model tab gives the Bayes error, and this fit's true error."))
    return built
