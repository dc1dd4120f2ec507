import pytest
from PySide6.QtGui import QAction

from gdaviz.figure.style import Style
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.registry import build_tab
from gdaviz.ui.widgets.fonts import measure
from gdaviz.ui.widgets.theme import apply_theme


@pytest.fixture
def open_tab(qtbot, qapp):
    """A tab on show, as large as it is in a 1280 × 720 window."""
    apply_theme(qapp, dark=False)

    held = []  # a test may keep only a part of its tab

    def opened(name, document):
        tab = build_tab(
            name,
            document if isinstance(document, Store) else Store(Style(measure), document),
            {"test-rows": QAction()},
        )
        qtbot.addWidget(tab)
        held.append(tab)
        tab.resize(280, 600)
        tab.show()
        qtbot.waitExposed(tab)
        return tab

    return opened
