"""The numbers of a true Gaussian, or of a class's own mean and covariance, each to be dragged or typed."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from gdaviz.figure.numbers import fixed, to_resolution
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, shaping
from gdaviz.model.edits.shaping import Shape
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.labels import plain
from gdaviz.ui.widgets.panel import Panel


def why_not_edited(document: Document, index: int, true: bool) -> str | None:
    if reason := shaping.why_not_shaped(document):
        return reason
    if index >= len(document.classes):
        return "There is no such class."
    name = brief(document.classes[index].name)
    if true:
        return None if document.classes[index].truth else f"{name} has no true Gaussian."
    return None if index in document.points.moments else f"{name} has no training points to move yet."


def gaussian_editor(store: Store, index: Callable[[], int], dimension: int, true: bool) -> Form:
    """Build the fields of whichever class `index` names: μ as a column, and Σ beside it."""
    built, grid, whose = Form(store), QGridLayout(), "True" if true else "Class"
    built.rows.setContentsMargins(0, 0, 0, 0)
    built.rows.addLayout(grid)
    built.also_watch(index)
    grid.setSpacing(3)

    def why_not(_: Store) -> str | None:
        return why_not_edited(store.document, index(), true) or (
            None if store.document.dimension == dimension else "–"
        )

    def shape() -> Shape:
        blank = Shape(0, true, np.zeros(dimension), np.eye(dimension))
        return blank if why_not(store) else shaping.shape_of(store.document, index(), true)

    def spread(*features: int) -> float:
        """Multiply those features' standard deviations: the natural unit of a mean or a covariance."""
        return math.prod(math.sqrt(shape().covariance[i, i]) or 1 for i in features)

    def add(
        title: str,
        read: Callable[[], float],
        write: Callable[..., Document],
        unit: Callable[[], float],
        *at: int,
    ) -> None:
        binding = Binding(
            title,
            "Drag sideways to change it, or click to type",
            lambda _: read(),
            write,
            why_not,
            target=index,
        )
        field = built.field(binding, lambda value: to_resolution(value, unit() / 200), lambda: unit() / 50)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(field, at[0], at[1])
        grid.setColumnStretch(at[1], 1)

    def mean(i: int, document: Document, value: float, whose: int) -> Document:
        return shaping.set_mean(document, value, whose, true, i)

    def covariance(cell: tuple[int, int], document: Document, value: float, whose: int) -> Document:
        return shaping.set_covariance(document, value, whose, true, cell)

    grid.addWidget(plain("μ"), 0, 0, dimension, 1)
    grid.addWidget(plain(" Σ" if dimension == 2 else " σ²"), 0, 2, dimension, 1)
    for i in range(dimension):
        add(
            f"{whose} mean {i + 1}",
            partial(lambda i: shape().mean.item(i), i),
            partial(mean, i),
            partial(spread, i),
            i,
            1,
        )
    for i, j in np.ndindex(dimension, dimension):
        read = partial(lambda cell: shape().covariance.item(cell), (i, j))
        add(
            f"{whose} covariance {i + 1}, {j + 1}",
            read,
            partial(covariance, (i, j)),
            partial(spread, i, j),
            i,
            3 + j,
        )
    if true:
        prior = Binding(
            "True prior",
            "The share of fresh points that come from this class. Drag sideways, or click to type",
            lambda document: shaping.true_prior(document, index()),
            lambda document, value, whose: classes.set_true_prior(document, whose, value),
            lambda _: why_not(store) or _why_no_prior(store),
            target=index,
        )
        built.row("True prior", built.field(prior, fixed, lambda: 0.005), stretches=(1, 0))
    return built


def _why_no_prior(store: Store) -> str | None:
    truth = store.analysis.truth
    return (
        None
        if truth and len(truth.classes) > 1
        else "The prior is 1 until another class has a true Gaussian too."
    )


class CurrentClassEditor(Panel):
    """The editor of the current class. It is empty where there is nothing to edit."""

    def __init__(self, store: Store, true: bool) -> None:
        super().__init__(store)
        self._true, self._layout = true, QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._editors: dict[int, QWidget] = {}  # by the number of features

    def watched(self) -> tuple[object, ...]:
        return self.store.document, self.store.current_class

    def refresh(self) -> None:
        store = self.store
        wanted = (
            None
            if why_not_edited(store.document, store.current_class, self._true)
            else store.document.dimension
        )
        if wanted and wanted not in self._editors:
            self._editors[wanted] = gaussian_editor(store, lambda: store.current_class, wanted, self._true)
            self._layout.addWidget(self._editors[wanted])
        for dimension, editor in self._editors.items():
            editor.setVisible(dimension == wanted)
