"""The left panel: the classes, what is shown, and the instruments."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gdaviz.ui.core.store import Store
from gdaviz.ui.features.classes import ClassesPanel
from gdaviz.ui.features.columns import columns_form, has_columns
from gdaviz.ui.features.layers import show_form
from gdaviz.ui.features.planes import has_planes, plane_form
from gdaviz.ui.features.table import INSTRUMENTS
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.labels import heading
from gdaviz.ui.widgets.section import Section

_WIDTH_IN_DIGITS = 27


class LeftPanel(QScrollArea):
    def __init__(self, store: Store) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Classes and instruments")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._store = store
        self.sections: dict[str, Section] = {}
        self._fit_width()

    def fill(self, actions: Actions) -> None:
        store, contents = self._store, QWidget()
        column = QVBoxLayout(contents)
        column.setContentsMargins(4, 4, 4, 4)
        column.setSpacing(0)
        self.classes = ClassesPanel(store, actions)
        self._columns = Section("Features", partial(columns_form, store, actions), bold=True)
        self._plane = Section("Plane", partial(plane_form, store, actions), bold=True)
        shown = self._shown = Section("Show", partial(show_form, store, actions), bold=True)
        shown.button.setChecked(True)
        title = heading("Instruments")
        title.setContentsMargins(6, 5, 0, 3)
        for part in (self.classes, self._columns, self._plane, shown, title):
            column.addWidget(part)
        for name, feature in INSTRUMENTS.items():
            assert feature.form
            section = self.sections[name] = Section(feature.title, partial(feature.form, store, actions))
            section.button.clicked.connect(lambda _, name=name: self._clicked(name))
            section.installEventFilter(self)
            column.addWidget(section)
        column.addStretch(1)
        self.setWidget(contents)
        self._columns.hide()
        self._plane.hide()
        store.changed.connect(self._offer_planes)

    def open_only(self, names: Collection[str]) -> None:
        for name, section in self.sections.items():
            section.button.setChecked(name in names)
        if opened := [section for name, section in self.sections.items() if name in names]:
            # Once the panel has grown to hold it.
            QTimer.singleShot(30, self, lambda: self._make_room(opened[0]))

    def _make_room(self, section: Section) -> None:
        """Bring a section into sight. Folding others away is better than scrolling the classes out."""
        spare = next(
            (each for each in (self._shown, self._plane, self._columns) if each.button.isChecked()), None
        )
        if section.geometry().bottom() > self.viewport().height() and spare:
            spare.button.setChecked(False)
            QTimer.singleShot(30, self, lambda: self._make_room(section))
        else:
            self.ensureWidgetVisible(section, 0, 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep an instrument in sight as it grows under the user's typing."""
        if isinstance(watched, Section) and event.type() == QEvent.Type.Resize and watched.button.isChecked():
            QTimer.singleShot(30, self, lambda: self.ensureWidgetVisible(watched, 0, 0))
        return super().eventFilter(watched, event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_width()

    def _fit_width(self) -> None:
        self.setMinimumWidth(_WIDTH_IN_DIGITS * self.fontMetrics().horizontalAdvance("0"))

    def _clicked(self, name: str) -> None:
        if self.sections[name].button.isChecked():
            self.open_only([name])

    def _offer_planes(self) -> None:
        document = self._store.document
        for section, wanted in ((self._columns, has_columns(document)), (self._plane, has_planes(document))):
            if wanted == section.isHidden():
                section.setVisible(wanted)
                section.button.setChecked(wanted)
