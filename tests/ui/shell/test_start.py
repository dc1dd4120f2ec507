"""The three ways in, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gdaviz.model.basics.errors import InputError
from gdaviz.ui.core import system

ROOT = Path(__file__).parents[3]
# Stands in for the event loop: it looks at the window that was started, and ends.
LOOK = """
import runpy, sys
from PySide6.QtWidgets import QApplication, QWidget

def look(*_):
    for _ in range(5):
        QApplication.processEvents()
    (canvas,) = [each for each in QApplication.allWidgets() if each.objectName() == "canvas"]
    while canvas.store.is_busy:
        QApplication.processEvents()
    slow = [name for name in ("scipy", "ziamath", "PIL", "chardet") if name in sys.modules]
    print(canvas.isVisible(), type(canvas).__mro__[3].__module__, len(canvas.store.document.points), slow)
    return 0

QApplication.exec = look
"""


def started(code, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", LOOK + code, *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_main_py_opens_an_empty_pyqtgraph_canvas_without_the_slow_libraries():
    assert (
        started("runpy.run_path('main.py', run_name='__main__')")
        == "True pyqtgraph.widgets.GraphicsView 0 []\n"
    )


def test_the_module_opens_its_argument(tmp_path):
    (tmp_path / "few.dat").write_text("1.5,2,a\n2,1.1,a\n5,6.2,b\n")
    assert " 3 " in started("runpy.run_module('gdaviz', run_name='__main__')", str(tmp_path / "few.dat"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs these libraries")
def test_a_missing_display_or_library_is_named_before_qt_can_abort(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    with pytest.raises(InputError, match="no display"):
        system.prepare_qt(with_window=True)
    os.environ["DISPLAY"] = ":0"
    monkeypatch.setattr(system, "_loads", lambda library: "icccm" not in library)
    with pytest.raises(InputError, match="libxcb-icccm") as refusal:
        system.prepare_qt(with_window=True)
    assert refusal.value.option.endswith("apt-get install libxcb-icccm4")
