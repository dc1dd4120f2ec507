"""Whitening: a turn, then a stretch."""

from gdaviz.model.display import WHITENED
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.ui.commands import needs
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Bound, Form
from gdaviz.ui.store import Store


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    progress = Bound(
        "Whiten",
        "First turn onto the eigenvectors, then divide by each √λ. The data are not changed.",
        lambda document: document.instruments.whitening,
        lambda document, value: options.instruments(document, whitening=value),
        needs.gaussians,
    )
    whose = Bound(
        "Covariance to whiten",
        "Whose ellipse becomes a circle",
        lambda document: document.instruments.whitened_class,
        lambda document, index: options.instruments(document, whitened_class=index),
        needs.gaussians,
    )

    def covariances(document: Document) -> dict[int | None, str]:
        shared = "Pooled covariance" if store.analysis.fit else "First true covariance"
        return {None: shared} | {index: document.classes[index].name for index in store.analysis.gaussians}

    built.row(built.choice(whose, covariances))
    built.row(built.slider(progress, 0, WHITENED))
    built.ends("data", "turned", "white")
    play = built.button(actions["whiten"], "Play")
    play.setIcon(actions["whiten"].icon())
    built.on_refresh(
        lambda: play.setText("Back" if store.document.instruments.whitening == WHITENED else "Play")
    )
    built.row(play, built.check(actions["show-eigenvectors"]), stretches=(1, 0))
    return built
