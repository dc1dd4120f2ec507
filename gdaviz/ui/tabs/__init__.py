"""The tabs beside the plot. Each is imported when it is first shown."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from PySide6.QtWidgets import QWidget

from gdaviz.ui.store import Store


def _builder(module: str, name: str) -> Callable[[Store], QWidget]:
    def build(store: Store) -> QWidget:
        tab: QWidget = getattr(import_module(f"{__name__}.{module}"), name)(store)
        return tab

    return build


TABS: dict[str, Callable[[Store], QWidget]] = {
    "Model": _builder("model.model_tab", "ModelTab"),
    "Formula": _builder("formula.formula_tab", "FormulaTab"),
    "Errors": _builder("errors.errors_tab", "ErrorsTab"),
    "Data": _builder("data.data_tab", "DataTab"),
}
