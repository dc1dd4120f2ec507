"""True Gaussians, and other samples."""

from functools import partial

from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, plain_schema
from gdaviz.model.edits import sampling, shaping
from gdaviz.model.showing.display import Show
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.core.shown import NOTHING
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.features.generate_dialog import GenerateDialog
from gdaviz.ui.tabs.choosers import ClassCombo
from gdaviz.ui.tabs.gaussian_editor import CurrentClassEditor, why_not_edited
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.messages import run


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    add_true_gaussian(built, actions)
    built.row(built.button(actions["add-truth"], "Add"), built.button(actions["remove-truth"], "Remove"))
    built.row(built.check(actions["show-truth"], "Show the truth"))
    add_resample(built, actions)
    built.row(built.button(actions["generate"], "Generate…"))
    built.row(built.button(actions["view-learning"]))
    built.row(built.button(actions["view-samples"], "Many samples"))
    return built


def add_true_gaussian(built: Form, _: Actions) -> None:
    store, whose = built.store, ClassCombo(built.store, "The class whose true Gaussian is shown")
    whose.activated.connect(store.choose_class)
    built.also_watch(lambda: store.current_class)
    built.on_refresh(lambda: whose.offer(range(len(store.document.classes)), store.current_class))
    built.row(whose)
    built.row(CurrentClassEditor(store, true=True))


def add_resample(built: Form, actions: Actions) -> None:
    built.row(built.button(actions["resample"]), built.button(actions["clear-ghosts"], "Clear earlier"))


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    one_feature = Command(
        "new-one-feature",
        "New with o&ne feature",
        lambda: context.files.replace_with(
            OpenDocument(Document(Points(1), schema=plain_schema(["x"], "class"), show=Show(histogram=False)))
        ),
        [],
        "Start again with an empty line, on which densities and posteriors are curves",
    )
    return [
        MenuGroup("new with one feature", [one_feature]),
        MenuGroup(
            "samples",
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
            "truth",
            [
                Command(
                    "add-truth",
                    "Give the class a &true Gaussian",
                    lambda: store.apply(
                        "Add a true Gaussian", partial(shaping.add_truth, index=store.current_class)
                    ),
                    [],
                    "Start from the current class's own mean and covariance. Then drag or type its numbers",
                    why_not=_why_not_added,
                    acts_on=("current class",),
                ),
                Command(
                    "remove-truth",
                    "Remove the class's true Ga&ussian",
                    lambda: store.apply(
                        "Remove a true Gaussian",
                        partial(shaping.set_truth, index=store.current_class, gaussian=None),
                    ),
                    [],
                    "The points stay",
                    why_not=lambda _: why_not_edited(store.document, store.current_class, true=True),
                    acts_on=("current class",),
                ),
            ],
        ),
    ]


def _resample(store: Store) -> None:
    from_truth, shown = sampling.has_full_truth(store.document), store.analysis.plane.points

    def tell() -> None:
        if from_truth:
            store.select(NOTHING)
        bootstrap = "A bootstrap boundary was added; the data are as they were."
        store.show_message("New points were drawn from the true Gaussians." if from_truth else bootstrap)

    store.apply("Resample", lambda document: sampling.resample(document, shown), then=tell)


def _why_not_added(store: Store) -> str | None:
    if reason := shaping.why_not_shaped(store.document):
        return reason
    return (
        "This class has a true Gaussian already."
        if store.document.classes[store.current_class].truth
        else None
    )


FEATURE = Feature("truth", commands, title="Truth, samples", form=form)
