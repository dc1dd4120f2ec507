"""Which views take the stage: the commands, the chooser, and the chosen views' settings and progress."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QProgressBar, QToolButton, QWidget

from gdaviz.figure.views.table import VIEWS
from gdaviz.figure.views.view import Option
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.display import MAX_REPEATS, MIN_REPEATS, ViewName
from gdaviz.model.document import Edit
from gdaviz.model.edits import options
from gdaviz.model.evaluation.folds import MOST_FOLDS
from gdaviz.ui.core.background import Jobs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.tabs.split_controls import FOLDS
from gdaviz.ui.widgets.form import Binding, Form, shown
from gdaviz.ui.widgets.inputs import MenuButton

_CHANGE = "Change the view"
_TICK_MS, _QUIET_TICKS = 100, 3  # work that ends sooner shows no progress


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    def main(name: ViewName) -> Command:
        def toggle() -> None:
            store.apply(
                _CHANGE,
                partial(options.stage, name="plane" if store.document.show.stage[0] == name else name),
            )

        return Command(
            f"view-{name}",
            VIEWS[name].title,
            toggle,
            [],
            VIEWS[name].help,
            checked=lambda _: store.document.show.stage[0] == name,
            why_not=lambda _: (
                None if name in store.document.show.stage else VIEWS[name].why_not(store.analysis)
            ),
        )

    following = Command(
        "next-view", "Ne&xt view", partial(_next_view, store), ["Shift+V"], "Go through the views that apply"
    )
    return [MenuGroup("View", 0, [Menu("Main vie&w", list(map(main, VIEWS))), following])]


def _applicable(store: Store) -> list[ViewName]:
    on_stage = store.document.show.stage
    return [name for name, view in VIEWS.items() if name in on_stage or not view.why_not(store.analysis)]


def _next_view(store: Store) -> None:
    first, *beside = store.document.show.stage
    names = [name for name in _applicable(store) if name not in beside]
    store.apply(
        _CHANGE,
        partial(options.stage, name=names[(names.index(first) + 1) % len(names)]),
        _CHANGE,
        merge=True,
    )


def _offer(store: Store, menu: QMenu, text: str, help: str, is_on: bool, title: str, edit: Edit) -> None:
    action = menu.addAction(text, lambda: store.apply(title, edit))
    action.setCheckable(True)
    action.setChecked(is_on)
    action.setToolTip(help)


def view_chooser(store: Store) -> QToolButton:
    """Build the button that lists the views which apply to the present data."""
    button = MenuButton("View", "Choose the view", "Choose what the main view shows (Shift+V for the next)")
    menu, beside = button.menu(), QMenu("Beside it", button.menu(), toolTipsVisible=True)

    def fill() -> None:
        first, *second = store.document.show.stage
        menu.clear()
        beside.clear()
        _offer(
            store,
            beside,
            "Nothing",
            "One view alone",
            not second,
            _CHANGE,
            partial(options.stage_beside, name=None),
        )
        for name in _applicable(store):
            words = VIEWS[name].title, VIEWS[name].help
            _offer(store, menu, *words, name == first, _CHANGE, partial(options.stage, name=name))
            if name != first:
                _offer(
                    store, beside, *words, name in second, _CHANGE, partial(options.stage_beside, name=name)
                )
        menu.addSeparator()
        menu.addMenu(beside)

    menu.aboutToShow.connect(fill)
    return button


def stage_options(store: Store) -> set[Option]:
    """Name the settings that the views on the stage have, for the present data."""
    document = store.document
    found = {option for name in document.show.stage for option in VIEWS[name].options}
    return found if document.points.has_test else found - {"rows"}


def options_form(store: Store) -> Form:
    built = Form(store, across=True)
    built.rows.setContentsMargins(10, 4, 10, 4)
    compare = Binding(
        "Compare models",
        "Draw a curve for each ticked model",
        lambda document: document.show.compares_models,
        lambda document, on: options.show(document, compare="overlay" if on else "off"),
    )
    rows = built.choice(
        shown("of_test", "Rows", "The rows that are judged"), {True: "Test rows", False: "Training rows"}
    )
    rows.setMinimumContentsLength(10)
    repeats = shown("repeats", "Samples", "How many samples are drawn from the true Gaussians")
    controls: dict[Option, QWidget] = {
        "rows": rows,
        "compare": built.tick(compare),
        "models": _models_button(store),
        "folds": built.spin(FOLDS, 2, MOST_FOLDS, suffix=" folds"),
        "repeats": built.spin(repeats, MIN_REPEATS, MAX_REPEATS, suffix=" samples"),
    }
    built.rows.addStretch(1)
    for option, control in controls.items():
        built.only_when(built.row(control), partial(lambda option: option in stage_options(store), option))
    built.rows.addStretch(1)
    return built


def _models_button(store: Store) -> QToolButton:
    button = MenuButton(
        "Models", "Compared models", "Tick the models to compare. The one in use always joins them."
    )

    def fill() -> None:
        button.menu().clear()
        for name, kind in MODELS.items():
            is_on = name in store.document.show.compared
            edit = partial(options.compare_with, ticked=not is_on, model=name)
            _offer(store, button.menu(), kind.title, kind.help, is_on, f"Compare with {kind.title}", edit)

    button.menu().aboutToShow.connect(fill)
    return button


class JobProgress(QFrame):
    """Shows how far the views' slow work has come, and stops it or runs it again."""

    def __init__(self, *jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._ticks = jobs, 0
        self.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.bar, self.button = QProgressBar(textVisible=False), QToolButton()
        self.bar.setAccessibleName("Progress of the view")
        self.bar.setFixedSize(110, 8)
        self.button.setAccessibleName("Cancel or run again")
        self.button.clicked.connect(self._stop_or_resume)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 0, 0)
        row.addWidget(self.bar)
        row.addWidget(self.button)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        for each in jobs:
            each.started.connect(self._wake)
        self.hide()

    def _wake(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _tick(self) -> None:
        self._ticks += 1
        self.refresh()

    def refresh(self) -> None:
        shares = [each.share for each in self._jobs if each.share is not None]
        if not shares:
            self._timer.stop()
            self._ticks = 0
        if visible := self._ticks >= _QUIET_TICKS or any(each.is_stopped for each in self._jobs):
            self.bar.setValue(round(100 * min(shares, default=0)))
            self.button.setText("Cancel" if shares else "Run again")
        if visible == self.isHidden():
            self.setVisible(visible)

    def _stop_or_resume(self) -> None:
        is_running = any(each.share is not None for each in self._jobs)
        for each in self._jobs:
            (each.stop if is_running else each.resume)()
        self.refresh()


FEATURE = Feature("stage", commands)
