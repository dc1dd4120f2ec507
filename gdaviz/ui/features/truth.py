"""True Gaussians, and other samples."""

from functools import partial

from gdaviz.model.edits import sampling
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.store import NOTHING, Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.features.generate_dialog import GenerateDialog
from gdaviz.ui.tabs.data.gaussian_dialog import GaussianDialog, why_not_typed
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.messages import run


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    built.row(built.check(actions["show-truth"], "Show the truth"))
    built.row(built.button(actions["resample"]), built.button(actions["clear-ghosts"], "Clear ghosts"))
    built.row(
        built.button(actions["generate"], "Generate…"), built.button(actions["type-truth"], "Type truth…")
    )
    built.row(built.button(actions["view-learning"]))
    built.row(built.button(actions["view-samples"], "Many samples"))
    return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "Data",
            1,
            [
                Command(
                    "generate",
                    "&Generate…",
                    lambda: run(GenerateDialog(context.parent, store)),
                    ["Ctrl+G"],
                    "Draw one of the standard cases, with a size and a seed",
                ),
                Command(
                    "resample",
                    "&Resample",
                    partial(_resample, store),
                    ["R"],
                    "Draw new points from the true Gaussians, or without any, a bootstrap boundary",
                    "dices",
                    why_not=needs.two_classes,
                ),
            ],
        ),
        MenuGroup(
            "Data",
            2,
            [
                Command(
                    "type-class",
                    "Type the class's &mean and covariance…",
                    partial(_type_gaussian, context, False),
                    [],
                    "Move the current class's points to have a mean and covariance that you type",
                    why_not=lambda _: why_not_typed(store.document, store.current_class, true=False),
                ),
                Command(
                    "type-truth",
                    "Type the class's &true Gaussian…",
                    partial(_type_gaussian, context, True),
                    [],
                    "Type the Gaussian that the current class is really drawn from",
                    why_not=lambda _: why_not_typed(store.document, store.current_class, true=True),
                ),
            ],
        ),
    ]


def _resample(store: Store) -> None:
    from_truth = sampling.has_full_truth(store.document)
    if store.apply("Resample", lambda document: sampling.resample(document, store.analysis.plane.points)):
        if from_truth:
            store.select(NOTHING)
        bootstrap = "A bootstrap boundary was added; the data are as they were."
        store.show_message("New points were drawn from the true Gaussians." if from_truth else bootstrap)


def _type_gaussian(context: FeatureContext, true: bool) -> None:
    run(GaussianDialog(context.parent, context.store, context.store.current_class, true))


FEATURE = Feature("truth", commands, title="Truth and samples", form=form)
