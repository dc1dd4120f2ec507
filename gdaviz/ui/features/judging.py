"""Choosing among features, and keeping results to set beside each other."""

from functools import partial

from gdaviz.model.document import Document
from gdaviz.model.edits import data, keeping, preparing
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.tabs.columns import has_columns


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    selecting = edit_command(
        store,
        "stepwise",
        "Select features step&wise",
        lambda document: data.set_reducer(document, None if _selects(document) else Reducer("stepwise")),
        help="Let Wilks' Λ choose among the ticked features, again in every fold",
        checked=lambda _: _selects(store.document),
        why_not=lambda _: (
            None if _selects(store.document) else _why_no_table(store) or needs.two_classes(store)
        ),
    )
    ending = edit_command(
        store,
        "end-reduction",
        "Fit all the ticked features",
        partial(data.set_reducer, reducer=None),
        help="End the selection, or the reduction to principal components",
        why_not=lambda _: None if store.document.reducer else "No selection or reduction is in force.",
    )
    keep = edit_command(
        store,
        "keep-result",
        "&Keep this result",
        keeping.keep,
        ["Shift+K"],
        "Add this model and these features to the table of models. A click there brings them back",
        why_not=lambda _: _why_no_table(store) or keeping.why_not_kept(store.document),
    )
    forget = edit_command(
        store,
        "forget-result",
        "Forget a kept result",
        keeping.forget,
        help="The one that is in use, or else the last",
        why_not=lambda _: None if store.document.kept else "No result is kept.",
    )
    return [
        MenuGroup("selection", [selecting]),
        MenuGroup("end selection", [ending]),
        MenuGroup("kept results", [keep, forget]),
    ]


def _selects(document: Document) -> bool:
    return document.reducer is not None and document.reducer.kind == "stepwise"


def _why_no_table(store: Store) -> str | None:
    reason = preparing.why_not_prepared(store.document)
    return reason or (None if has_columns(store.document) else "This is for a table of data.")


FEATURE = Feature("judging", commands)
