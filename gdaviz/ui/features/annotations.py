"""Wiping the pen's strokes, the labels and the guess off the plot."""

from functools import partial

from gdaviz.model.edits import options
from gdaviz.model.showing.annotations import NO_ANNOTATIONS
from gdaviz.ui.core.commands import MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext


def commands(context: FeatureContext) -> list[MenuGroup]:
    wipe = edit_command(
        context.store,
        "clear-annotations",
        "Clear the &writing",
        partial(options.instruments, annotations=NO_ANNOTATIONS),
        ["Shift+E"],
        "Remove all pen strokes, labels and guesses",
        why_not=_why_not,
    )
    return [MenuGroup("clear writing", [wipe])]


def _why_not(store: Store) -> str | None:
    is_bare = store.document.instruments.annotations == NO_ANNOTATIONS
    return "Nothing has been written on the plot." if is_bare else None


FEATURE = Feature("annotations", commands)
