"""The Prepare tab: the label, and derived columns."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.recipe import NO_ROWS
from gdaviz.model.document import Document
from gdaviz.model.edits import preparing, suggestions
from gdaviz.model.edits.preparing import LONGEST_NAME
from gdaviz.ui.core import needs
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.prepare.expression_field import ExpressionField
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.inputs import Button, LineEdit, MenuButton
from gdaviz.ui.widgets.labels import caption, heading, menu_text, named
from gdaviz.ui.widgets.panel import Panel

_ONE_CLICK: dict[str, tuple[str, Callable[[Document, str], Document]]] = {
    "Log of": ("It takes the column's place among the features", suggestions.log),
    "Square of": ("It becomes a feature", suggestions.square),
    "Median split of": ("1 above the median and 0 elsewhere. It becomes the label", suggestions.median_split),
}
_MOST_OFFERED = 200


class PrepareTab(Panel):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store)
        self._shown: object = None
        self.name = named(
            LineEdit(placeholderText="Name", maxLength=LONGEST_NAME), "Name of the derived column"
        )
        self.expression = ExpressionField(store, "Expression", "log(x) or x > median(x)", self._preview)
        self.expression.entered.connect(partial(self._derive, as_label=False))
        self.name.returnPressed.connect(self.expression.line.setFocus)
        self.derived = named(QListWidget(), "Derived columns")
        self.derived.setToolTip("Click one to change it")
        self.derived.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.derived.itemClicked.connect(self._take_up)
        self._remove = Button("Remove", "Remove the derived column", "Remove the derived column of that name")
        self._remove.clicked.connect(self._remove_derived)
        self.name.textChanged.connect(self._offer_removal)
        self._listed: Sequence[tuple[str, Formula]] = ()  # which lags behind the document during a gesture
        self._reason, self._body = caption(), self._arrange()
        area = named(QScrollArea(widgetResizable=True), "Prepare")
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(self._body)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._reason)
        column.addWidget(area)
        self._reason.setContentsMargins(12, 10, 12, 0)

    def refresh(self) -> None:
        document = self.store.document
        if self.store.gesture:
            return
        reason = preparing.why_not_prepared(document) or needs.points(self.store)
        self._reason.setText(reason or "")
        self._reason.setVisible(bool(reason))
        self._body.setEnabled(not reason)
        if (
            shown := (
                document.recipe.derived,
                id(self.store.open_document),
            )
        ) != self._shown:
            self._shown, self._listed = shown, document.recipe.derived
            self.derived.clear()
            self.derived.addItems([_described(*each) for each in document.recipe.derived])
        self.expression.check_soon()
        self._offer_removal()

    def _arrange(self) -> QWidget:
        label, body = Form(self.store), QWidget()
        label.rows.setContentsMargins(0, 0, 0, 0)
        chosen = Binding(
            "Label",
            "The column that holds the classes",
            lambda document: document.label if document.schema.label else None,
            preparing.set_label,
        )
        label.row(heading("Label"), label.choice(chosen, _labels), stretches=(0, 1))
        adding, quick = QHBoxLayout(), QGridLayout()
        for text, purpose, as_label in (
            ("Add feature", "Add the column, and fit it", False),
            ("Make label", "Add the column, and take it as the label", True),
        ):
            button = Button(text, text, purpose)
            button.clicked.connect(lambda _=False, as_label=as_label: self._derive(as_label))
            adding.addWidget(button, 4)
        adding.addWidget(self._remove, 3)
        for place, text in enumerate(_ONE_CLICK):
            quick.addWidget(self._menu_button(text), *divmod(place, 2), Qt.AlignmentFlag.AlignLeft)
        products = Button(
            "Squares, products",
            "Squares and products",
            "Add the square of each ticked column, and the product of each pair",
        )
        products.clicked.connect(
            lambda: self.store.apply("Add squares and products", suggestions.squares_and_products)
        )
        quick.addWidget(products, 1, 1)
        column = QVBoxLayout(body)
        column.setContentsMargins(12, 10, 10, 10)
        column.setSpacing(5)
        column.addWidget(label)
        column.addSpacing(8)
        for widget in (heading("Derive a column"), self.name, self.expression):
            column.addWidget(widget)
        column.addLayout(adding)
        column.addLayout(quick)
        column.addSpacing(8)
        column.addWidget(heading("Derived columns"))
        column.addWidget(self.derived, 1)
        return body

    def _menu_button(self, text: str) -> MenuButton:
        button, store = MenuButton(text, text, _ONE_CLICK[text][0]), self.store

        def fill() -> None:
            button.menu().clear()
            for name in _numbers(store.document)[:_MOST_OFFERED]:
                edit = partial(lambda name, document: _ONE_CLICK[text][1](document, name), name)
                button.menu().addAction(menu_text(name), partial(store.apply, "Derive a column", edit))

        button.menu().aboutToShow.connect(fill)
        return button

    def _preview(self, text: str) -> str:
        return suggestions.preview_column(self.store.document, self.name.text().strip(), text)

    def _derive(self, as_label: bool) -> None:
        text = self.expression.line.text()
        name = " ".join(self.name.text().split()) or " ".join(text.replace("`", "").split())[:LONGEST_NAME]

        def edit(document: Document) -> Document:
            is_new = name not in dict(document.recipe.derived)
            derived = preparing.derive(document, name, text, as_feature=is_new and not as_label)
            return preparing.set_label(derived, name) if as_label else derived

        if self.expression.check():
            self.store.apply("Derive a column", edit, then=self._clear, on_rows=False)

    def _take_up(self) -> None:
        name, formula = self._listed[self.derived.currentRow()]
        self.name.setText(name)
        self.expression.line.setText(formula.text)

    def _remove_derived(self) -> None:
        edit = partial(preparing.remove_derived, name=self.name.text().strip())
        self.store.apply("Remove a derived column", edit, then=self._clear, on_rows=False)

    def _clear(self) -> None:
        self.name.setText("")
        self.expression.line.setText("")

    def _offer_removal(self) -> None:
        is_derived = self.name.text().strip() in dict(self.store.document.recipe.derived)
        self._remove.forbid(None if is_derived else "Click a derived column first.")


def _described(name: str, formula: Formula) -> str:
    return "\n".join(
        [f"{name} = {formula.text}", *(f"    {text} is {value:.6g}" for text, value in formula.summaries)]
    )


def _labels(document: Document) -> dict[str, str]:
    return {name: name for name in preparing.offered_names(document)}


def _numbers(document: Document) -> list[str]:
    if document.table is None:
        return [each.name for each in document.schema.columns if not each.levels]
    cells = document.cells(NO_ROWS)
    return [name for name in cells if cells[name].numbers is not None]
