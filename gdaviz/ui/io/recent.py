"""The files that were opened last."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from gdaviz.model.basics.wording import listed
from gdaviz.ui.core.settings import set_setting, setting
from gdaviz.ui.widgets.labels import menu_text, tip

_MOST = 8


def recent_files() -> list[tuple[Path, ...]]:
    """List what was opened last: a file, or several that were opened together."""
    entries = [each for each in setting("recent", list[object]()) if isinstance(each, str) and each]
    return [tuple(map(Path, entry.split("\n"))) for entry in entries]


def remember(*paths: Path) -> None:
    entries = dict.fromkeys([tuple(path.absolute() for path in paths), *recent_files()])
    set_setting("recent", ["\n".join(map(str, entry)) for entry in entries][:_MOST])


def list_recent_in(menu: QMenu, open_files: Callable[..., object]) -> None:
    def fill() -> None:
        menu.clear()
        for paths in recent_files():
            action = menu.addAction(menu_text(listed([path.name for path in paths], 2)))
            action.setToolTip(tip("\n".join(map(str, paths))))
            action.triggered.connect(partial(lambda chosen, _=False: open_files(*chosen), paths))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    menu.aboutToShow.connect(fill)
