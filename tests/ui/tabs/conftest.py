import pytest

from gdaviz.ui.look.theme import apply_theme
from gdaviz.ui.store import Store
from gdaviz.ui.tabs import TABS


@pytest.fixture
def open_tab(qtbot, qapp):
    """A tab on show, as large as it is in a 1280 × 720 window."""
    apply_theme(qapp, dark=False)

    def opened(name, document):
        tab = TABS[name](document if isinstance(document, Store) else Store(document))
        qtbot.addWidget(tab)
        tab.resize(280, 600)
        tab.show()
        qtbot.waitExposed(tab)
        return tab

    return opened
