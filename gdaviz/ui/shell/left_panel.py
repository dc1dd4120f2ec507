"""The left panel: the classes, over three tabs: what is shown, the instruments, and the table."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QScrollArea,
    QSizePolicy,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gdaviz.ui.core.store import Store
from gdaviz.ui.features.classes import ClassesPanel
from gdaviz.ui.features.layers import show_form
from gdaviz.ui.features.registry import INSTRUMENTS
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.labels import named
from gdaviz.ui.widgets.lazy_page import LazyPage, chain_tabbing

PAGES = ("Show", "Instruments", "Table")
_WIDTH_IN_DIGITS = 27


class Instrument:
    """A button, and the controls that it opens. They are built when they are first wanted."""

    def __init__(self, title: str, build: Callable[[], QWidget], column: QVBoxLayout) -> None:
        self._build, self._column = build, column
        self.contents: QWidget | None = None
        self.button = named(QToolButton(), title)
        self.button.setText(title)
        self.button.setCheckable(True)
        self.button.setObjectName("instrument")
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.toggled.connect(self._open)

    def _open(self, is_open: bool) -> None:
        if self.contents is None:
            self.contents = self._build()
            self._column.insertWidget(self._column.count() - 1, self.contents)
            chain_tabbing(self.contents, self.button)
        self.contents.setVisible(is_open)


class LeftPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(accessibleName="Classes and instruments")
        self._store, self.tabs = store, named(QTabWidget(), "Panels")
        self.sections: dict[str, Instrument] = {}
        self._fit_width()

    def fill(self, actions: Actions) -> None:
        store = self._store
        self.classes = ClassesPanel(store, actions)
        self.tabs.setUsesScrollButtons(False)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.classes)
        column.addWidget(self.tabs, 1)
        pages = (
            _scrolling(show_form(store, actions), "Show"),
            self._instruments(actions),
            _scrolling(LazyPage(partial(_table_page, store, actions)), "Table"),
        )
        for title, page in zip(PAGES, pages, strict=True):
            self.tabs.addTab(page, title)

    def choose(self, page: str) -> None:
        self.tabs.setCurrentIndex(PAGES.index(page))

    def open_only(self, names: Collection[str]) -> None:
        for name, section in self.sections.items():
            section.button.setChecked(name in names)
        if len(names):
            self.choose("Instruments")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_width()

    def _instruments(self, actions: Actions) -> QWidget:
        page, controls, grid = QWidget(), QWidget(), QGridLayout()
        stack, column = QVBoxLayout(controls), QVBoxLayout(page)
        stack.setContentsMargins(0, 0, 4, 0)
        stack.addStretch(1)
        grid.setContentsMargins(2, 6, 6, 0)
        grid.setSpacing(3)
        for place, (name, feature) in enumerate(INSTRUMENTS.items()):
            assert feature.form
            section = self.sections[name] = Instrument(
                feature.title, partial(feature.form, self._store, actions), stack
            )
            section.button.clicked.connect(partial(self._clicked, name))
            grid.addWidget(section.button, *divmod(place, 2))
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(grid)
        column.addWidget(_scrolling(controls, "The instrument's controls"), 1)
        return page

    def _fit_width(self) -> None:
        self.setMinimumWidth(_WIDTH_IN_DIGITS * self.fontMetrics().horizontalAdvance("0"))

    def _clicked(self, name: str, _checked: bool = False) -> None:
        if self.sections[name].button.isChecked():
            self.open_only([name])


def _table_page(store: Store, actions: Actions) -> QWidget:
    from gdaviz.ui.tabs.table_page import table_page  # on first use, to keep the start quick

    return table_page(store, actions)


def _scrolling(contents: QWidget, name: str) -> QScrollArea:
    area = named(QScrollArea(widgetResizable=True), name)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    contents.setMinimumWidth(1)  # it takes the panel's width
    area.setWidget(contents)
    return area
