"""The tabs by name. Each is imported when it is first shown, to keep the start quick."""

from importlib import import_module

from PySide6.QtWidgets import QWidget

from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.actions import Actions

TABS = {
    "Model": "model_tab",
    "Formula": "formula_tab",
    "Errors": "errors_tab",
    "Data": "data.data_tab",
    "Prepare": "prepare.prepare_tab",
}


def build_tab(name: str, store: Store, actions: Actions) -> QWidget:
    tab: QWidget = getattr(import_module(f"{__package__}.{TABS[name]}"), f"{name}Tab")(store, actions)
    return tab
