"""A new case: typing its values, and reading what the full model makes of it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from gdaviz.model.data.schema import SourceColumn
from gdaviz.model.document import Document
from gdaviz.model.edits import annotating, case
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.tabs.readouts import READOUTS, ReadoutView
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.labels import caption, plain, tip
from gdaviz.ui.widgets.lazy_page import chain_tabbing
from gdaviz.ui.widgets.panel import Panel

_MOST_FIELDS = 64
_MOST_ABOVE_VERDICT = 3  # fields; under more, the verdict would be out of sight


class CaseFields(Panel):
    """A field for each of the model's inputs. They are built anew when those change."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._column, self._fields = QVBoxLayout(self), Form(store)
        self._inputs: tuple[SourceColumn, ...] | None = None  # there are none to type for a picture
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self._fields)

    def refresh(self) -> None:
        schema = self.store.document.schema
        if (inputs := () if schema.picture else schema.inputs) == self._inputs:
            return
        self._fields.hide()
        self._fields.deleteLater()
        self._inputs, built = inputs, Form(self.store)
        built.rows.setContentsMargins(0, 0, 0, 0)
        built.rows.setSpacing(2)
        if schema.picture:
            from gdaviz.ui.features.pad import Pad  # slow to import

            built.row(Pad(self.store))
        if len(inputs) > _MOST_FIELDS:
            built.row(
                caption(
                    f"{len(inputs):,} values are too many to type. Paste the row, without a label, instead."
                )
            )
        for column in inputs if len(inputs) <= _MOST_FIELDS else ():
            _add_field(built, column)
        self._fields = built
        self._column.addWidget(built)
        built.show()
        chain_tabbing(self)


def _add_field(built: Form, column: SourceColumn) -> None:
    binding = Binding(
        f"New case's {column.name}",
        column.name,
        lambda document: dict(document.case).get(column.name),
        lambda document, value: _with_verdict(case.set_input(document, column.name, value), document),
    )
    name = plain(column.name)
    name.setToolTip(tip(column.name))
    name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    if column.levels:
        control: QWidget = built.choice(binding, {level: brief(level) for level in column.levels if level})
    else:
        control = built.field(binding, lambda value: f"{value:.12g}" if isinstance(value, float) else "")
        control.setMinimumWidth(control.fontMetrics().horizontalAdvance("−0.000000") + 12)
    built.row(name, control, stretches=(1, 0))


def _has_many_fields(document: Document) -> bool:
    return len(document.schema.inputs) > _MOST_ABOVE_VERDICT and not document.schema.picture


def _with_verdict(document: Document, before: Document) -> Document:
    """Open the verdict's card with the first value of a case that has many."""
    if before.case or not _has_many_fields(document):
        return document
    return annotating.set_floating(document, "verdict", True)


def _cleared(document: Document) -> Document:
    """Clear the case, and close the verdict's card unless it stands beside the case's own."""
    document = replace(document, case=())
    if "case" in document.show.floating or not _has_many_fields(document):
        return document
    return annotating.set_floating(document, "verdict", False)


def add_case(built: Form, actions: Actions) -> None:
    built.row(CaseFields(built.store))
    built.row(
        built.button(actions["typical-case"], "Fill with means"),
        built.button(actions["clear-case"], "Clear"),
        stretches=(2, 1),
    )


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    add_case(built, actions)
    verdict = built.row(ReadoutView(store, READOUTS["verdict"]))
    built.only_when(verdict, lambda: "verdict" not in store.document.show.floating)
    return built


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    typical = edit_command(
        store,
        "typical-case",
        "Fill the new case with means",
        lambda document: _with_verdict(case.filled_with_means(document), document),
        help="Give each empty field its column's mean, or its commonest value",
        why_not=needs.fit,
    )
    clear = edit_command(
        store,
        "clear-case",
        "Clear the new case",
        _cleared,
        why_not=lambda _: None if store.document.case else "There is no new case.",
    )

    def open_for_typing() -> None:
        context.reveal("case")
        fields = context.parent.findChildren(CaseFields)
        for each in filter(QWidget.isVisible, fields):
            if first := each.findChild(QLineEdit):
                first.setFocus(Qt.FocusReason.TabFocusReason)

    opening = Command(
        "new-case",
        "Classify a &new case…",
        open_for_typing,
        ["Shift+N"],
        "Type a case's values, and see its class and why",
        why_not=needs.fit,
    )
    return [MenuGroup("case", [Menu("New case", [opening, typical, clear])])]


FEATURE = Feature("case", commands, title="New case", form=form)
