"""Comparing with the other models, or with an earlier boundary."""

from functools import partial

from PySide6.QtWidgets import QApplication

from gdaviz.figure.overlays.boundary import pinned_name
from gdaviz.model.classifiers.models import FIRST_MODELS, MODELS
from gdaviz.model.edits import options
from gdaviz.model.evaluation.comparison import Comparison
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.widgets import messages
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form


def ticking(model: str) -> Binding:
    return Binding(
        f"Compare with {MODELS[model].title}",
        MODELS[model].help,
        lambda document: model in document.show.compared,
        partial(options.compare_with, model=model),
    )


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    ticks = [built.tick(ticking(name), kind.short or kind.title) for name, kind in MODELS.items()]
    built.row(*ticks[: len(FIRST_MODELS)])
    for tick in ticks[len(FIRST_MODELS) :]:
        built.row(tick)
    built.row(
        built.button(actions["compare-overlay"], "Overlaid"),
        built.button(actions["compare-models"], "Side by side"),
    )
    built.row(
        built.check(actions["compare-table"], "Table"),
        built.button(actions["copy-comparison"], "Copy"),
        built.button(actions["export-comparison"], "Export…"),
    )
    built.row(
        built.button(actions["pin-boundary"], "Pin boundary"),
        built.button(actions["clear-ghosts"], "Clear"),
        stretches=(2, 1),
    )
    return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    return [
        MenuGroup(
            "pinned boundary",
            [
                Command(
                    "pin-boundary",
                    "Pin the &boundary",
                    partial(_pin_boundary, store),
                    ["B"],
                    "Keep the present boundary in sight, to compare with later ones",
                    why_not=needs.boundary,
                ),
                Command(
                    "clear-ghosts",
                    "Clear the earlier boundaries",
                    partial(
                        store.apply, "Clear the earlier boundaries", partial(options.instruments, ghosts=())
                    ),
                    ["Shift+B"],
                    "Remove pinned and resampled boundaries",
                    why_not=lambda _: (
                        None if store.document.instruments.ghosts else "There are no earlier boundaries."
                    ),
                ),
            ],
        ),
        MenuGroup(
            "export comparison",
            [
                Command(
                    "copy-comparison",
                    "Cop&y the table of models",
                    partial(_copy_table, context),
                    [],
                    "Copy the compared models' errors, in full precision",
                    why_not=needs.boundary,
                ),
                Command(
                    "export-comparison",
                    "E&xport the table of models…",
                    partial(_export_table, context),
                    [],
                    "Export the compared models' errors as CSV or LaTeX",
                    why_not=needs.boundary,
                ),
            ],
        ),
    ]


async def _table(context: FeatureContext) -> Comparison:
    analysis = context.store.analysis
    return analysis.comparison(await in_background("Comparing the models", analysis.comparison_job.run))


async def _copy_table(context: FeatureContext) -> None:
    from gdaviz.files.exports.comparison import comparison_rows  # on first use, to keep the start quick

    with messages.reporting(context.parent, "The table cannot be copied."):
        rows = comparison_rows(await _table(context))
        QApplication.clipboard().setText("".join("\t".join(row) + "\n" for row in rows))
        context.store.show_message("The table of models is on the clipboard.")


async def _export_table(context: FeatureContext) -> None:
    from gdaviz.files.exports.comparison import COMPARISON_FORMATS, export_comparison

    name = context.store.open_document.stem + "-models"
    if path := messages.path_to_save(context.parent, "Export the table of models", name, COMPARISON_FORMATS):
        with messages.reporting(context.parent, f"{path.name} cannot be written."):
            export_comparison(path, await _table(context))
            context.store.show_message(f"Exported {path.name}.")


def _pin_boundary(store: Store) -> None:
    if rule := store.analysis.plane.rule:
        name = pinned_name(store.analysis.plane)
        store.apply("Pin the boundary", partial(options.add_ghost, rule=rule, pinned=True, name=name))


FEATURE = Feature("compare", commands, title="Compare", form=form)
