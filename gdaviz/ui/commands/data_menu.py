"""The Data menu."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gdaviz.model.edits import data, sampling
from gdaviz.ui.commands import needs
from gdaviz.ui.commands.command import Command, Menu
from gdaviz.ui.dialogs.generate import GenerateDialog
from gdaviz.ui.dialogs.messages import run
from gdaviz.ui.dialogs.reduce import ReduceDialog
from gdaviz.ui.store import NOTHING, Store
from gdaviz.ui.tabs.data.gaussian_dialog import GaussianDialog, why_not_typed

if TYPE_CHECKING:
    from gdaviz.ui.window import Window


def menu(window: Window) -> Menu:
    store, filing = window.store, window.filing
    return Menu(
        "&Data",
        [
            Command(
                "generate",
                "&Generate…",
                lambda: run(GenerateDialog(window, store)),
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
            Command(
                "learning-curve",
                "&Learning curve…",
                partial(_learning_curve, window),
                [],
                "Plot the true error of LDA and QDA against the size of the sample",
                why_not=_too_few_truths,
            ),
            None,
            Command(
                "type-class",
                "Type the class's &mean and covariance…",
                partial(_type_gaussian, window, False),
                [],
                "Move the current class's points to have a mean and covariance that you type",
                why_not=lambda _: why_not_typed(store.document, store.current_class, true=False),
            ),
            Command(
                "type-truth",
                "Type the class's &true Gaussian…",
                partial(_type_gaussian, window, True),
                [],
                "Type the Gaussian that the current class is really drawn from",
                why_not=lambda _: why_not_typed(store.document, store.current_class, true=True),
            ),
            None,
            Command(
                "columns",
                "&Columns…",
                filing.choose_columns,
                [],
                "Choose the label and the features again",
                why_not=lambda _: None if store.work.source else "These points were not read from a table.",
            ),
            Command(
                "reduce",
                "Re&duce…",
                lambda: ReduceDialog.ask(window, store),
                [],
                "Keep only the first Fisher axes or principal components",
                why_not=lambda _: needs.points(store) or needs.two_features(store),
            ),
            Command(
                "flatten",
                "&Edit this plane as 2-D data",
                partial(_flatten, store),
                [],
                "Keep only the two coordinates on show, so that points can be placed and moved",
                why_not=needs.many_features,
            ),
            None,
            Command(
                "open-test-file",
                "Add test rows from a &file…",
                filing.choose_test_file,
                [],
                "Judge the fit on rows from another table",
                why_not=needs.fit,
            ),
            Command(
                "remove-test-rows",
                "Remove the test rows",
                partial(store.apply, "Remove test rows", data.remove_test_rows),
                why_not=lambda _: None if store.document.points.has_test else "There are no test rows.",
            ),
        ],
    )


def _too_few_truths(store: Store) -> str | None:
    bayes = store.analysis.bayes
    return (
        None if bayes and len(bayes.classes) > 1 else "This needs two true Gaussians. Use the Gaussian tool."
    )


def _resample(store: Store) -> None:
    from_truth = sampling.has_full_truth(store.document)
    if store.apply("Resample", lambda document: sampling.resample(document, store.analysis.points)):
        if from_truth:
            store.select(NOTHING)
        bootstrap = "A bootstrap boundary was added; the data are as they were."
        store.say("New points were drawn from the true Gaussians." if from_truth else bootstrap)


def _flatten(store: Store) -> None:
    if plane := store.analysis.projection:
        view, instruments = store.viewport, store.document.instruments
        store.apply(
            "Edit this plane",
            lambda doc: replace(data.reduce(doc, plane), home=replace(view), instruments=instruments),
        )


def _type_gaussian(window: Window, true: bool) -> None:
    run(GaussianDialog(window, window.store, window.store.current_class, true))


def _learning_curve(window: Window) -> None:
    from gdaviz.ui.dialogs.learning_curve import LearningCurveDialog

    LearningCurveDialog(window, window.store).show()
