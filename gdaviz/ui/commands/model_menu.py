"""The Model menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.display import WHITENED
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, motions, options
from gdaviz.model.estimation.fitting import Fit
from gdaviz.model.instruments.score_axis import first_component, mean_difference
from gdaviz.model.settings import BLEND_STOPS, MODEL_TITLES, ModelName
from gdaviz.ui.commands import needs
from gdaviz.ui.commands.command import Command, Menu
from gdaviz.ui.commands.motions import play
from gdaviz.ui.store import Store

if TYPE_CHECKING:
    from gdaviz.ui.window import Window

_MODEL_HELP = {
    "qda": "Quadratic discriminant analysis: a covariance for each class",
    "lda": "Linear discriminant analysis: one covariance that all classes share",
    "fisher": "Fisher's discriminant: project onto the best axis, and cut it",
}
_SECONDS_A_STAGE = 1.3


def menu(window: Window) -> Menu:
    store = window.store

    def model_command(model: ModelName) -> Command:
        title = MODEL_TITLES[model]
        choose = partial(store.apply, f"Choose {title}", partial(options.choose_model, model=model))
        return Command(
            model,
            title,
            choose,
            [title[0]],
            _MODEL_HELP[model],
            checked=lambda _: store.document.settings.title == title,
        )

    def swing_command(name: str, text: str, key: str, direction: Callable[[Fit], Floats]) -> Command:
        return Command(f"swing-{name}", text, partial(_swing, store, direction), [key], why_not=needs.axis)

    return Menu(
        "&Model",
        [
            *map(model_command, MODEL_TITLES),
            Menu(
                "&Glide to",
                [
                    Command(
                        f"glide-{stop}",
                        stop,
                        partial(_glide, store, stop),
                        [f"Ctrl+{place}"],
                        f"Slide the pooling and the shrinkage to {stop}",
                        checked=partial(_is_at, stop),
                    )
                    for place, stop in enumerate(BLEND_STOPS, 1)
                ],
            ),
            Command(
                "shrink-automatically",
                "Shrink &automatically",
                partial(store.apply, "Shrink automatically", options.shrink_automatically),
                help="Shrink each covariance towards its diagonal by as much as the data call for",
                checked=lambda _: store.document.settings.shrinkage == "auto",
                why_not=needs.fit,
            ),
            None,
            Command(
                "equal-priors", "&Equal priors", partial(store.apply, "Equal priors", classes.equal_priors)
            ),
            Command(
                "counted-priors",
                "Priors from the &counts",
                partial(store.apply, "Priors from counts", classes.counted_priors),
                why_not=lambda _: (
                    None if store.document.chosen_priors else "The priors follow the counts already."
                ),
            ),
            Command(
                "reset-threshold",
                "Threshold of &1",
                partial(store.apply, "Reset the threshold", partial(options.settings, threshold=1.0)),
                help="Let the larger posterior win again",
                why_not=lambda _: (
                    "The threshold is 1 already." if store.document.settings.threshold == 1 else None
                ),
            ),
            None,
            Command(
                "whiten",
                "&Whiten, or go back",
                partial(_whiten, store),
                ["W"],
                "Turn and stretch the picture until the ellipse is a circle, or go back",
                "play",
                why_not=needs.gaussians,
            ),
            Command(
                "turn-axis",
                "&Turn the axis by hand",
                partial(_toggle_turning, store),
                ["T"],
                "Show drop lines and Φ by angle; drag the knob on the axis to turn it",
                checked=lambda _: store.document.instruments.axis is not None,
                why_not=lambda _: None if store.document.instruments.axis else needs.axis(store),
            ),
            Menu(
                "&Swing the axis to",
                [
                    swing_command("component", "First principal component", "Shift+P", first_component),
                    swing_command("means", "Mean difference", "Shift+M", mean_difference),
                    swing_command("fisher", "Fisher's direction", "Shift+F", _fishers),
                ],
            ),
            None,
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
            Command(
                "pin-probe",
                "&Pin the probe",
                partial(_pin_probe, window),
                [],
                "Leave this probe here, and take another",
                why_not=_no_probe,
            ),
            Command(
                "clear-probes",
                "Clear the p&robes",
                partial(store.apply, "Clear probes", partial(options.instruments, probes=())),
                ["Shift+O"],
                why_not=_no_probe,
            ),
        ],
    )


def _no_probe(store: Store) -> str | None:
    return None if store.document.instruments.probes else "There is no probe. Place one with the Probe tool."


def _is_at(stop: str, store: Store) -> bool:
    return store.document.settings.stop == stop


def _fishers(fit: Fit) -> Floats:
    assert fit.fisher
    return fit.fisher.axes[:, 0]


def _glide(store: Store, stop: str) -> None:
    """The nearest mean wins only under equal priors, so that stop brings them with it."""
    levels = stop == "Nearest mean" and len(set(classes.priors(store.document).values())) > 1
    shrinkage = store.analysis.shrinkage

    def at(document: Document, share: float) -> Document:
        return motions.glide(classes.equal_priors(document) if levels else document, share, stop, shrinkage)

    play(store, f"Glide to {stop}", at, 1.0)


def _whiten(store: Store) -> None:
    now = store.document.instruments.whitening
    target = 0.0 if now == WHITENED else WHITENED
    seconds = abs(target - now) * _SECONDS_A_STAGE * (1 if target else 0.4)
    play(store, "Whiten", partial(motions.whiten, target=target), seconds)


def _toggle_turning(store: Store) -> None:
    axis = store.analysis.axis
    if store.document.instruments.axis or axis is None:
        store.apply("Let go of the axis", partial(options.instruments, axis=None))
    else:
        store.apply("Turn the axis", partial(options.turn_axis, direction=axis.weights))


def _swing(store: Store, direction: Callable[[Fit], Floats]) -> None:
    if axis := store.analysis.axis:
        play(store, "Turn the axis", partial(motions.swing, start=axis.weights, end=direction(axis.fit)), 0.7)


def _pin_boundary(store: Store) -> None:
    if classifier := store.analysis.classifier:
        store.apply("Pin the boundary", lambda document: options.add_ghost(document, classifier, pinned=True))


def _pin_probe(window: Window) -> None:
    frame, store = window.canvas.stages[0].frame, window.store
    x, y = frame.to_data(frame.to_page(np.array(store.document.instruments.probes[-1])) + 36).tolist()
    store.apply("Pin the probe", lambda document: options.place_probe(document, (x, y), pin_last=True))
