"""A slider for each prior."""

from PySide6.QtWidgets import QLabel

from gdaviz.figure.numbers import fixed
from gdaviz.model.edits import classes
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.icons import marker_icon
from gdaviz.ui.widgets.labels import tip

_SLIDERS = 5  # with more classes, the last one follows the current class


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    add_priors(built, actions)
    return built


def add_priors(built: Form, actions: Actions) -> None:
    built.also_watch(lambda: built.store.current_class)
    for place in range(_SLIDERS):
        _add_prior(built, place)
    built.row(
        built.button(actions["equal-priors"], "Equal"), built.button(actions["counted-priors"], "From counts")
    )


def _add_prior(built: Form, place: int) -> None:
    store, marker = built.store, QLabel()

    def index() -> int:
        return max(place, store.current_class) if place == _SLIDERS - 1 else place

    prior = Binding(
        f"Prior {place + 1}",
        "The other classes share what is left",
        lambda document: classes.priors(document).get(index(), 0.0),
        lambda document, value, whose: classes.set_prior(document, whose, value),
        lambda _: (
            needs.boundary(store)
            or needs.priors(store)
            or (None if index() in store.analysis.full.classes else "This class has no points.")
        ),
        target=index,
    )
    row = built.row(marker, built.slider(prior, 0, 1), built.field(prior, fixed), stretches=(0, 1, 0))
    shown: list[object] = []

    def name_it() -> None:
        infos = store.document.classes
        row.setVisible(place < len(infos))
        if place < len(infos) and shown != (
            now := [infos[index()].name, infos[index()].marker, store.class_colour(index())]
        ):
            shown[:] = now
            size = built.fontMetrics().height()
            marker.setPixmap(
                marker_icon(infos[index()].marker, store.class_colour(index())).pixmap(size, size)
            )
            marker.setToolTip(tip(infos[index()].name))

    built.on_refresh(name_it)


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "priors",
            [
                edit_command(
                    store, "equal-priors", "&Equal priors", classes.equal_priors, why_not=needs.priors
                ),
                edit_command(
                    store,
                    "counted-priors",
                    "Priors from the &counts",
                    classes.counted_priors,
                    why_not=_why_not_counted,
                ),
            ],
        )
    ]


def _why_not_counted(store: Store) -> str | None:
    if store.analysis.truth and not store.document.points.moments:
        return "There are no points to count."
    return None if store.document.chosen_priors else "The priors follow the counts already."


FEATURE = Feature("priors", commands, title="Priors", form=form)
