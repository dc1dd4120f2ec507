"""Whole processes: launching the window, and fitting a large file."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

# Ends the process as soon as a pyqtgraph view has been painted and put on screen.
_STOP_AT_FIRST_PAINT = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def run_until_painted(*_, run=QApplication.exec):
    view = sys.modules["pyqtgraph"].GraphicsView
    def paint_and_stop(self, event, paint=view.paintEvent):
        paint(self, event)
        QTimer.singleShot(0, lambda: os._exit(0))
    view.paintEvent = paint_and_stop
    run()

QApplication.exec = run_until_painted
"""
_GDAVIZ = "from gdaviz.cli import main; main([])"
_BARE = """
import pyqtgraph
app, plot = QApplication([]), pyqtgraph.PlotWidget()
plot.resize(1440, 900)
plot.show()
app.exec()
"""
_PANDAS = """
import sys, pandas
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
table = pandas.read_csv(sys.argv[1], sep=sys.argv[3], decimal="," if sys.argv[3] == ";" else ".")
X, y = table.iloc[:, :-1], table.iloc[:, -1]
kind = LinearDiscriminantAnalysis if sys.argv[2] == "lda" else QuadraticDiscriminantAnalysis
model = kind(store_covariance=True).fit(X, y)
print(model.means_, model.covariance_, (model.predict(X) != y).sum())
"""


_SCIKIT_LEARN = """
import sys, numpy
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict
with numpy.load(sys.argv[1]) as arrays:
    X, y = arrays["X"], arrays["y"]
if sys.argv[2] == "folds":
    print((cross_val_predict(LinearDiscriminantAnalysis(solver="lsqr"), X, y, cv=10) != y).sum())
else:
    kind = LinearDiscriminantAnalysis if sys.argv[2] == "lda" else QuadraticDiscriminantAnalysis
    print((kind().fit(X, y).predict(X) != y).sum())
"""
_COUNT_MODULES = """
stop = os._exit
os._exit = lambda _: stop(print(sum(each.startswith("gdaviz") for each in sys.modules), flush=True) or 0)
"""


def in_process(module: str, function: str, *arguments: object) -> Any:
    """Calls a function of this package in a fresh interpreter."""
    code = f"import json, os; from benchmarks.{module} import {function} as f; "
    code += f"print(json.dumps(f(*{arguments!r})), flush=True); os._exit(0)"
    # The window holds OpenBLAS to one thread, and so does the peer of its frames. A script has them all.
    threads = {} if module == "predicting" else {"OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as home:  # or the next launch would offer to recover its work
        settings = os.environ | threads | {"GDAVIZ_HOME": home}
        done = subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE, env=settings)
    return json.loads(done.stdout)


def launch_seconds(runs: int) -> list[float]:
    """Of gdaviz, and of a bare pyqtgraph window."""
    return in_turns([["-c", _STOP_AT_FIRST_PAINT + code] for code in (_GDAVIZ, _BARE)], runs)


def modules_at_launch() -> int:
    """How many of gdaviz's own modules are imported by the first paint."""
    code = _STOP_AT_FIRST_PAINT + _COUNT_MODULES + _GDAVIZ
    return int(subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE).stdout)


def arrays_fit_seconds(path: Path, work: str, runs: int) -> list[float]:
    """Of `gdaviz fit` on an .npz file, and of scikit-learn. The work is `lda`, `qda` or `folds`."""
    options = ["--model", "lda", "--folds", "10"] if work == "folds" else ["--model", work]
    return in_turns(
        [["-m", "gdaviz", "fit", str(path), *options], ["-c", _SCIKIT_LEARN, str(path), work]], runs
    )


def fit_seconds(path: Path, model: str, runs: int, delimiter: str = ",") -> list[float]:
    """Of `gdaviz fit`, and of pandas with scikit-learn."""
    own = ["-m", "gdaviz", "fit", str(path), "--model", model]
    return in_turns([own, ["-c", _PANDAS, str(path), model, delimiter]], runs)


def in_turns(commands: list[list[str]], runs: int) -> list[float]:
    """Medians, after a round that warms the disk's cache."""

    def seconds(command: list[str]) -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, capture_output=True)
        return time.perf_counter() - start

    rounds = [[seconds(command) for command in commands] for _ in range(runs + 1)]
    return np.median(rounds[1:], axis=0).tolist()
