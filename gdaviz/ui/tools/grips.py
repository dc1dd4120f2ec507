"""The things that several tools can take hold of: points, the Fisher axis and probes."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.figure.stage import Stage
from gdaviz.model.arrays import Ints
from gdaviz.model.display import Pair
from gdaviz.model.document import Document
from gdaviz.model.edits import options, points
from gdaviz.model.errors import InputError
from gdaviz.ui.store import Edit
from gdaviz.ui.tools.base import REACH, Grip, Pointer
from gdaviz.ui.tools.picking import nearest


def point_grip(pointer: Pointer) -> Iterator[Grip]:
    if found := nearest(pointer.stage, pointer.page, REACH * pointer.stage.style.scale):
        yield Grip(found[1], "Move a point", partial(moving, np.array([found[0]])))


def moving(indices: Ints, press: Pointer) -> Callable[[Pointer], Edit]:
    def edit(now: Pointer, document: Document) -> Document:
        if reason := points.why_fixed(document):
            raise InputError(reason)
        return points.shift(document, indices, now.data - press.data)

    return lambda now: partial(edit, now)


def instrument_grips(stage: Stage) -> Iterator[Grip]:
    if not stage.is_own_plane:
        return
    if axis := drawn_axis(stage):

        def turning(now: Pointer) -> Edit:
            return lambda document: options.turn_axis(
                document, (now.page - axis.pivot) @ now.stage.frame.matrix
            )

        yield Grip(axis.knob, "Turn the axis", lambda _: turning)
    for index, position in enumerate(stage.document.instruments.probes):
        yield Grip(stage.frame.to_page(np.array(position)), "Move the probe", partial(_probing, index))


def probe_position(pointer: Pointer) -> Pair:
    x, y = pointer.stage.frame.to_data(pointer.page).tolist()
    return x, y


def _probing(index: int, press: Pointer) -> Callable[[Pointer], Edit]:
    return lambda now: (
        lambda document: options.place_probe(options.take_probe(document, index), probe_position(now))
    )
