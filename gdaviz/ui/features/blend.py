"""Choosing the model, and the blends between QDA, LDA, naive Bayes and the nearest mean."""

from functools import partial
from itertools import starmap

from gdaviz.figure.numbers import fixed
from gdaviz.model.classifiers.mixture import MOST_COMPONENTS
from gdaviz.model.classifiers.models import FIRST_MODELS, MODELS, ModelKind
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, motions, options
from gdaviz.model.settings import BLEND_STOPS
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding, setting
from gdaviz.ui.widgets.form import Form

_TARGETS = {"diagonal": "to diagonal", "sphere": "to sphere"}


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    built.row("Pooling")
    add_pooling(built, actions)
    built.row("Shrinkage γ")
    add_shrinkage(built, actions)
    for stops in (("qda", "lda"), ("naive-bayes", "nearest-mean")):
        built.row(*(built.button(actions[f"glide-{stop}"]) for stop in stops))
    return built


def add_pooling(built: Form, _: Actions) -> None:
    pooling = Binding(
        "Pooling",
        "How far each class's covariance is drawn towards the pooled one",
        lambda document: document.settings.pooled_share,
        lambda doc, value: options.blend(doc, value, doc.settings.blend.shrinkage),
    )
    built.row(built.slider(pooling, 0, 1), built.field(pooling, fixed), stretches=(1, 0))
    built.ends("own (QDA)", "pooled (LDA)")


def add_shrinkage(built: Form, actions: Actions) -> None:
    store = built.store
    shrinkage = Binding(
        "Shrinkage",
        "γ: how far each covariance is drawn towards a sphere, or towards its own diagonal",
        lambda _: store.analysis.shrinkage,
        lambda doc, value: options.blend(doc, doc.settings.pooled_share, value),
    )
    towards = Binding(
        "Shrinkage target",
        "What full shrinkage leaves of a covariance",
        lambda document: document.settings.blend.towards or document.settings.towards,
        lambda doc, target: options.blend(
            doc, doc.settings.pooled_share, doc.settings.blend.shrinkage, target
        ),
    )
    built.row(built.slider(shrinkage, 0, 1), built.field(shrinkage, fixed), stretches=(1, 0))
    built.row(built.choice(towards, _TARGETS), built.button(actions["shrink-automatically"], "Automatic"))


def add_models(built: Form, actions: Actions) -> None:
    """Add a button for each of the models that the scene compares."""
    for name, kind in MODELS.items():
        row = built.row(built.button(actions[name], kind.title))
        built.only_when(row, partial(lambda name: name in built.store.document.show.compared, name))


def model_options(store: Store) -> Form:
    """Build the chosen model's own setting, which stands beside it on the toolbar."""
    built = Form(store, across=True)
    axes = setting(
        "axes", "Fisher axes", "How many axes Fisher's model classifies on. With all of them it is LDA."
    )
    neighbours = setting("neighbours", "Neighbours", "k: how many of the nearest training points vote")

    def most_axes() -> int:
        return max(min(len(store.document.points.moments) - 1, store.document.dimension), 1)

    def has(option: str) -> bool:
        return option in store.document.settings.kind.options

    axes_row = built.row(built.spin(axes, 1, most_axes, prefix="axes: "))
    built.only_when(axes_row, lambda: has("axes") and max(most_axes(), store.document.settings.axes) > 1)
    built.only_when(built.row(built.spin(neighbours, 1, 999, prefix="k = ")), lambda: has("neighbours"))
    components = setting("components", "Components", "M: how many Gaussians each class has")
    built.only_when(
        built.row(built.spin(components, 1, MOST_COMPONENTS, prefix="M = ")), lambda: has("components")
    )
    return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    def model_command(name: str, kind: ModelKind) -> Command:
        choose = partial(store.apply, f"Choose {kind.title}", partial(options.choose_model, model=name))
        return Command(
            name,
            kind.title,
            choose,
            [kind.key] if kind.key else [],
            kind.help,
            checked=lambda _: store.document.settings.is_plain(name),
        )

    def glide_command(place: int, stop: str) -> Command:
        return Command(
            f"glide-{stop}",
            MODELS[stop].title,
            partial(_glide, store, stop),
            [f"Ctrl+{place}"],
            f"Slide the pooling and the shrinkage to {MODELS[stop].title}",
            checked=lambda _: store.document.settings.stop == stop,
        )

    glides = Menu("&Change smoothly into", list(starmap(glide_command, enumerate(BLEND_STOPS, 1))))
    automatic = edit_command(
        store,
        "shrink-automatically",
        "Shrink &automatically",
        options.shrink_automatically,
        help="Shrink each covariance towards its diagonal by as much as the data call for",
        checked=lambda _: store.document.settings.shrinkage == "auto",
        why_not=needs.fit,
    )
    standardise = edit_command(
        store,
        "standardise",
        "&Standardise the features",
        lambda document: options.settings(document, standardise=not document.settings.standardise),
        help="Measure each feature in its own standard deviations, when looking for neighbours",
        checked=lambda _: store.document.settings.standardise and not _why_not_standardised(store),
        why_not=_why_not_standardised,
    )
    first, more = (
        [model_command(name, kind) for name, kind in MODELS.items() if (name in FIRST_MODELS) == is_first]
        for is_first in (True, False)
    )
    return [
        MenuGroup("models", [*first, Menu("&More models", [*more, None, standardise]), glides, automatic])
    ]


def _why_not_standardised(store: Store) -> str | None:
    is_offered = "standardise" in store.document.settings.kind.options
    return None if is_offered else "This is a setting of nearest neighbours."


def _glide(store: Store, stop: str) -> None:
    """Glide to a named blend. The nearest mean also brings equal priors, which it needs."""
    levels = stop == "nearest-mean" and len(set(classes.priors(store.document).values())) > 1
    shrinkage = store.analysis.shrinkage

    def at(document: Document, share: float) -> Document:
        return motions.glide(classes.equal_priors(document) if levels else document, share, stop, shrinkage)

    store.animate(f"Choose {MODELS[stop].title}", at, 1.0)


FEATURE = Feature("blend", commands, title="Pool, shrink", form=form)
