"""Whitening: a turn, then a stretch."""

from functools import partial

from gdaviz.model.document import Document
from gdaviz.model.edits import motions, options
from gdaviz.model.showing.display import WHITENED
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form

_SECONDS_A_STAGE = 1.3


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    whose = Binding(
        "Covariance to whiten",
        "Whose ellipse becomes a circle",
        lambda document: document.instruments.whitened_class,
        lambda document, index: options.instruments(document, whitened_class=index),
        needs.gaussians,
    )

    def covariances(document: Document) -> dict[int | None, str]:
        shared = "Pooled covariance" if store.document.points.moments else "First true covariance"
        return {None: shared} | {
            index: document.classes[index].name for index in store.analysis.plane.classes
        }

    built.row(built.choice(whose, covariances))
    add_whitening(built, actions)
    built.row(built.check(actions["show-eigenvectors"]))
    built.row(built.check(actions["show-decomposition"], "Write Σ out on the plot"))
    return built


def add_whitening(built: Form, actions: Actions) -> None:
    progress = Binding(
        "Whiten",
        "First turn onto the eigenvectors, then divide by each √λ. The data are not changed.",
        lambda document: document.instruments.whitening,
        lambda document, value: options.instruments(document, whitening=value),
        needs.gaussians,
    )
    built.row(built.slider(progress, 0, WHITENED))
    built.ends("data", "turned", "white")
    play = built.button(actions["whiten"], "Play")
    play.setIcon(actions["whiten"].icon())
    built.on_refresh(
        lambda: play.setText("Back" if built.store.document.instruments.whitening == WHITENED else "Play")
    )
    built.row(play)


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "whitening",
            [
                Command(
                    "whiten",
                    "&Whiten, or go back",
                    partial(_whiten, store),
                    ["W"],
                    "Turn and stretch the picture until the ellipse is a circle, or go back",
                    "play",
                    why_not=needs.gaussians,
                )
            ],
        )
    ]


def _whiten(store: Store) -> None:
    now = store.document.instruments.whitening
    target = 0.0 if now == WHITENED else WHITENED
    seconds = abs(target - now) * _SECONDS_A_STAGE * (1 if target else 0.4)
    store.animate("Whiten", partial(motions.whiten, target=target), seconds)


FEATURE = Feature("whitening", commands, title="Whitening", form=form)
