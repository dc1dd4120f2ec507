"""Single controls and a few numbers on cards beside the plot, in place of whole panels."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gdaviz.model.edits import annotating
from gdaviz.model.showing.annotations import FloatingName
from gdaviz.ui.core.commands import Command, Menu, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features import axis, blend, case, decisions, estimates, planes, priors, truth, whitening
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.cards import Card
from gdaviz.ui.tabs import columns
from gdaviz.ui.tabs.readouts import READOUTS, ReadoutView
from gdaviz.ui.tabs.settings_cards import SETTINGS_CARDS
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form

CONTROLS: dict[FloatingName, Callable[[Form, Actions], None]] = {
    "model": blend.add_models,
    "priors": priors.add_priors,
    "cutoff": decisions.add_cutoff,
    "costs": decisions.add_costs,
    "reject": decisions.add_reject,
    "pooling": blend.add_pooling,
    "shrinkage": blend.add_shrinkage,
    "axis": axis.add_axis,
    "whitening": whitening.add_whitening,
    "gaussian": truth.add_true_gaussian,
    "resample": truth.add_resample,
    "plane": planes.add_plane,
    "features": columns.add_columns,
    "case": case.add_case,
    "em": estimates.add_em,
    "scatter": estimates.add_scatter,
}


def title_of(name: FloatingName) -> str:
    return SETTINGS_CARDS[name][0] if name in CONTROLS else READOUTS[name].title


class FloatingCards(QObject):
    """Keeps a card beside the plot for each name in the document. A card is built when it is first wanted."""

    def __init__(self, store: Store, canvas: Canvas, actions: Actions) -> None:
        super().__init__(canvas)
        self._store, self._canvas, self._actions = store, canvas, actions
        self._cards: dict[FloatingName, Card] = {}
        store.changed.connect(self._follow)

    def _follow(self) -> None:
        show = self._store.document.show
        for name in show.floating:
            if name not in self._cards:
                close = partial(_switch, self._store, name)
                self._cards[name] = self._canvas.cards.add(Card(title_of(name), self._build(name), close))
        for name, card in self._cards.items():
            gives_away = name in READOUTS and READOUTS[name].tells_decisions and not show.tells_decisions
            card.setVisible(name in show.floating and not gives_away)

    def _build(self, name: FloatingName) -> QWidget:
        if name in READOUTS:
            return ReadoutView(self._store, READOUTS[name])
        built = Form(self._store)
        built.setMinimumWidth(1)  # it takes the width that all cards have
        CONTROLS[name](built, self._actions)
        return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    def command(name: FloatingName) -> Command:
        return Command(
            f"float-{name}",
            title_of(name),
            partial(_switch, store, name),
            help=f"Keep {'this control' if name in CONTROLS else 'these numbers'} on a card beside the plot",
            checked=lambda _: name in store.document.show.floating,
        )

    names = get_args(FloatingName)
    controls, numbers = ([command(name) for name in names if name in table] for table in (CONTROLS, READOUTS))
    return [MenuGroup("cards", [Menu("Card with a contro&l", controls), Menu("Card with nu&mbers", numbers)])]


def _switch(store: Store, name: FloatingName) -> None:
    on = name not in store.document.show.floating
    store.apply("Open a card" if on else "Close a card", partial(annotating.set_floating, name=name, on=on))


FEATURE = Feature("floating", commands)
