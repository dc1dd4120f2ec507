"""Where the Gaussians come from: a Gaussian to place by hand, the scatter matrices, and EM step by step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from gdaviz.figure.overlays.estimates import handles
from gdaviz.figure.pane import Pane
from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import options
from gdaviz.model.estimation.expectation_maximisation import MOST_STEPS
from gdaviz.model.instruments.likelihood import at_the_peak, first_guess, with_arm
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.plot.tool import Grip, Pointer
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import shown
from gdaviz.ui.widgets.form import Form

_SCATTERS = {
    "none": "No scatter",
    "within": "Scatter within",
    "between": "Scatter between",
    "both": "Both scatters",
}
_PLAYED_STEPS, _PLAYED_SECONDS = 40, 5.0


def add_em(built: Form, actions: Actions) -> None:
    built.row(
        built.button(actions["em-start"], "Start"),
        built.button(actions["em-step"], "Step"),
        built.button(actions["em-play"], "Play"),
    )


def add_scatter(built: Form, _: Actions) -> None:
    binding = shown("scatter", "Scatter", "Draw the offsets that S_W and S_B add up")
    built.row(built.choice(replace(binding, why_not=needs.two_features), _SCATTERS))


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    built.row(
        built.check(actions["likelihood"], "Likelihood"),
        built.button(actions["likelihood-peak"], "To the peak"),
    )
    add_scatter(built, actions)
    built.row("EM, for a mixture:")
    add_em(built, actions)
    return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    def switch(document: Document) -> Document:
        guess = None if document.instruments.candidate else first_guess(store.analysis.plane.points)
        return options.instruments(document, candidate=guess)

    def has_rows(_: Store) -> str | None:
        return None if store.document.points.moments else "This needs a class with points."

    own = [
        edit_command(
            store,
            "likelihood",
            "Fit a Gaussian by hand",
            switch,
            help="Drag a mean and a covariance over the first class, and watch the likelihood",
            checked=lambda _: store.document.instruments.candidate is not None,
            why_not=lambda _: None if store.document.instruments.candidate else has_rows(store),
        ),
        edit_command(
            store,
            "likelihood-peak",
            "Go to the likelihood's peak",
            lambda document: options.instruments(
                document, candidate=at_the_peak(store.analysis.plane.points)
            ),
            help="Put that Gaussian on the maximum likelihood estimate",
            why_not=has_rows,
        ),
        None,
        edit_command(
            store,
            "em-start",
            "Start EM again",
            partial(_at_step, step=0),
            help="Show the mixture before its first step",
            why_not=has_rows,
        ),
        edit_command(
            store,
            "em-step",
            "Take a step of EM",
            _stepped,
            help="Share out the points, and refit the components",
            why_not=has_rows,
        ),
        Command(
            "em-play",
            "Play EM",
            partial(store.animate, "Play EM", _played, _PLAYED_SECONDS),
            help="From its start until it settles",
            why_not=has_rows,
        ),
    ]
    return [MenuGroup("estimates", [Menu("Likelihood and EM", own)])]


def _at_step(document: Document, step: int | None) -> Document:
    return options.settings(options.choose_model(document, "mixture"), em_steps=step)


def _stepped(document: Document) -> Document:
    now = document.settings.em_steps if document.settings.model == "mixture" else None
    return _at_step(document, 0 if now is None else min(now + 1, MOST_STEPS))


def _played(document: Document, share: float) -> Document:
    """The first steps change most, so they get most of the time."""
    return _at_step(document, int(_PLAYED_STEPS * share**2) if share < 1 else None)


def grips(pane: Pane) -> Iterator[Grip]:
    candidate = pane.document.instruments.candidate
    if not (candidate and pane.analysis.likelihood):
        return

    def dragging(place: int, _: Pointer) -> Callable[[Pointer], Edit]:
        return lambda now: partial(
            options.instruments,
            candidate=with_arm(candidate, place - 1, now.data)
            if place
            else replace(candidate, mean=now.position),
        )

    for place, page in enumerate(handles(pane)):
        yield Grip(page, "Shape the Gaussian" if place else "Move the Gaussian", partial(dragging, place))


FEATURE = Feature("estimates", commands, grips, title="Likelihood, EM", form=form)
