"""The files that were opened last."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from gdaviz.ui.core.settings import set_setting, setting
from gdaviz.ui.widgets.labels import menu_text, tip

_MOST = 8


def recent_files() -> list[Path]:
    return [Path(each) for each in setting("recent", list[object]()) if isinstance(each, str) and each]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    set_setting("recent", [str(each) for each in paths][:_MOST])


def list_recent_in(menu: QMenu, open_file: Callable[[Path], object]) -> None:
    def fill() -> None:
        menu.clear()
        for path in recent_files():
            action = menu.addAction(menu_text(path.name))
            action.setToolTip(tip(str(path)))
            action.triggered.connect(partial(lambda chosen, _=False: open_file(chosen), path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    menu.aboutToShow.connect(fill)
