"""A table's work in one place: its features, the rows that are kept, and the test rows."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gdaviz.model.document import Document
from gdaviz.model.edits import data, preparing, suggestions
from gdaviz.model.edits.preparing import Condition
from gdaviz.model.estimation.reducer import Reducer, most_components
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.columns import ColumnsView, has_columns
from gdaviz.ui.tabs.prepare.expression_field import ExpressionField
from gdaviz.ui.tabs.split_controls import SplitControls
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.labels import heading

_CONDITIONS: dict[Condition, tuple[str, str]] = {
    "where": ("Keep rows where", 'species != "Gentoo"'),
    "test_where": ("Hold out rows where", "year >= 2009"),
}


def table_page(store: Store, actions: Actions) -> QWidget:
    built, columns = Form(store), ColumnsView(store, is_elastic=True)
    split = SplitControls(store, actions["open-test-file"], actions["remove-test-rows"])
    built.rows.setContentsMargins(6, 6, 6, 4)
    built.rows.setSpacing(3)
    title = built.row(heading("Features"), built.check(actions["stepwise"], "Stepwise"))
    built.rows.addWidget(columns, 1)
    components = Binding(
        "Principal components",
        "Fit the model to so many of them, found again in every fold",
        lambda document: document.dimension if document.reducer else 0,
        lambda document, count: data.set_reducer(document, Reducer("pca", count, False) if count else None),
    )
    count = built.spin(components, 0, lambda: _most_components(store), suffix=" principal components")
    count.setSpecialValueText("No principal components")
    of_pictures = [
        built.row(count),
        built.row(
            built.check(actions["normalise"], "Normalise"), built.button(actions["turn-pictures"], "Turn")
        ),
    ]
    of_a_table = [
        title,
        built.row(
            built.button(actions["prepare"], "Prepare…"), built.button(actions["keep-result"], "Keep result")
        ),
    ]
    built.rows.addSpacing(4)
    conditional = _add_condition(built, "where")
    built.row(heading("Test rows"))
    built.row(split)
    conditional += _add_condition(built, "test_where")
    groups = Binding(
        "Groups",
        "Rows with the same value, such as one subject's, stay together in folds and splits",
        lambda document: document.recipe.groups,
        preparing.set_groups,
    )
    of_a_table.insert(0, built.row("Groups", built.choice(groups, _group_choices)))
    built.rows.addStretch()
    for row in of_a_table:
        built.only_when(row, lambda: has_columns(store.document))
    built.only_when(columns, lambda: has_columns(store.document) and not store.document.schema.picture)
    for row in of_pictures:
        built.only_when(row, lambda: has_columns(store.document) and store.document.schema.picture)
    for row in conditional:
        built.only_when(
            row, lambda: len(store.document.points) and not preparing.why_not_prepared(store.document)
        )
    built.on_refresh(lambda: None if store.document.schema.picture else columns.refresh())
    built.on_refresh(split.refresh)
    return built


def _most_components(store: Store) -> int:
    return most_components(pictures.points) if (pictures := store.analysis.pictures) else 0


def _group_choices(document: Document) -> dict[str | None, str]:
    return {None: "None", **{name: name for name in suggestions.possible_groups(document)}}


def _add_condition(built: Form, which: Condition) -> list[QWidget]:
    store, (title, example) = built.store, _CONDITIONS[which]
    field = ExpressionField(
        store,
        title,
        example,
        lambda text: suggestions.preview_condition(store.document, which, text),
        lines=1,
    )

    def enter() -> None:
        now = getattr(store.document.recipe, which)
        if field.line.text().strip() != (now.text if now else "") and field.check():
            edit = partial(preparing.set_condition, which=which, text=field.line.text())
            store.apply(title.removesuffix(" where"), edit, on_rows=False)

    def follow() -> None:
        if not (store.gesture or store.is_busy):  # what was entered may be waiting for its turn
            field.follow(getattr(store.document.recipe, which), store.open_document)
            field.check_soon()

    field.entered.connect(field.line.clearFocus)  # which finishes the editing, and hands the keys back
    field.line.editingFinished.connect(enter)
    built.on_refresh(follow)
    return [built.row(heading(title) if which == "where" else title), built.row(field)]
