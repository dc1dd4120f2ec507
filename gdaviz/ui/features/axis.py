"""Turning the projection axis by hand."""

from collections.abc import Callable, Iterator
from functools import partial

from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.figure.pane import Pane
from gdaviz.figure.views.phi_curve import degrees
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import motions, options
from gdaviz.model.scoring.score_axis import ScoreAxis, first_component, mean_difference
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.plot.tool import Grip, Pointer
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    built.row(built.check(actions["turn-axis"], "By hand, with drop lines"))
    built.row(built.check(actions["show-histogram-on-axis"]))
    add_axis(built, actions)
    return built


def add_axis(built: Form, actions: Actions) -> None:
    store = built.store

    def read(document: Document) -> float:
        axis = store.analysis.plane.axis
        return degrees(axis.weights) if axis and document.dimension > 1 else 0.0

    angle = Binding(
        "Turn the axis",
        "The angle at which its arrow points, in the data's units. Or drag the knob on the plot.",
        read,
        options.turn_to,
        needs.axis,
    )
    built.row(built.slider(angle, 0, 359, 359), built.field(angle, "{:.1f}".format), "°", stretches=(1, 0, 0))
    built.row(built.button(actions["swing-component"]))
    built.row(
        built.button(actions["swing-means"]),
        built.button(actions["swing-fisher"], "Fisher"),
        stretches=(2, 1),
    )


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    def swing_command(name: str, text: str, key: str, direction: Callable[[ScoreAxis], Floats]) -> Command:
        return Command(f"swing-{name}", text, partial(_swing, store, direction), [key], why_not=needs.axis)

    swings = [
        swing_command(
            "component", "First principal component", "Shift+P", lambda axis: first_component(axis.estimate)
        ),
        swing_command("means", "Mean difference", "Shift+M", lambda axis: mean_difference(axis.estimate)),
        swing_command("fisher", "Fisher's direction", "Shift+F", lambda axis: axis.fisher.axes[:, 0]),
    ]
    turn = Command(
        "turn-axis",
        "&Turn the axis by hand",
        partial(_toggle_turning, store),
        ["T"],
        "Show drop lines and Φ by angle; drag the knob on the axis to turn it",
        checked=lambda _: store.document.instruments.axis is not None,
        why_not=lambda _: None if store.document.instruments.axis else needs.axis(store),
    )
    return [MenuGroup("axis", [turn, Menu("&Swing the axis to", swings)])]


def grips(pane: Pane) -> Iterator[Grip]:
    if axis := drawn_axis(pane):

        def turning(now: Pointer) -> Edit:
            return partial(options.turn_axis, direction=(now.page - axis.pivot) @ now.pane.transform.matrix)

        yield Grip(axis.knob, "Turn the axis", lambda _: turning)


def _toggle_turning(store: Store) -> None:
    axis = store.analysis.plane.axis
    if store.document.instruments.axis or axis is None:
        store.apply("Let go of the axis", partial(options.instruments, axis=None))
    else:
        store.apply("Turn the axis", partial(options.turn_axis, direction=axis.weights))


def _swing(store: Store, direction: Callable[[ScoreAxis], Floats]) -> None:
    if axis := store.analysis.plane.axis:
        store.animate("Turn the axis", partial(motions.swing, start=axis.weights, end=direction(axis)), 0.7)


FEATURE = Feature("axis", commands, grips, title="Turn the axis", form=form)
