"""Turning the projection axis by hand."""

import math

import numpy as np

from gdaviz.figure.charts.phi_curve import degrees
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.ui.commands import needs
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Bound, Form
from gdaviz.ui.store import Store


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)

    def read(document: Document) -> float:
        axis = store.analysis.axis
        return degrees(axis.weights) if axis and document.dimension > 1 else 0.0

    def write(document: Document, angle: float) -> Document:
        return options.turn_axis(
            document, np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))])
        )

    angle = Bound(
        "Turn the axis", "Its angle in degrees. Or drag the knob on the plot.", read, write, needs.axis
    )
    built.row(built.check(actions["turn-axis"], "By hand, with drop lines"))
    built.row(built.slider(angle, 0, 179, 179), built.field(angle, "{:.1f}".format), "°", stretches=(1, 0, 0))
    built.row(built.button(actions["swing-component"]))
    built.row(
        built.button(actions["swing-means"]),
        built.button(actions["swing-fisher"], "Fisher"),
        stretches=(2, 1),
    )
    return built
