"""gdaviz.plot and gdaviz.show, from a script and from a real Jupyter kernel."""

import base64
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import gdaviz
from gdaviz.model import InputError, fit
from gdaviz.scripting import command

X, y = load_iris(return_X_y=True)
# Stands in for the user, inside the window's process: right-clicks the plot, and presses Ctrl+W.
CLICKING = """
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

def click():
    from gdaviz.ui.shell.window import open_windows
    (window,) = open_windows()
    window.toolbox.choose("Point")
    QTest.mouseClick(window.canvas.viewport(), Qt.MouseButton.RightButton)
    window.commands["close"].trigger()

def run(*_, run=QApplication.exec):
    QTimer.singleShot(1500, click)
    return run()

QApplication.exec = run
"""


def test_importing_and_plotting_load_no_qt():
    code = "import gdaviz, sys; assert 'numpy' not in sys.modules; gdaviz.plot('example:iris'); gdaviz.show; "
    subprocess.run([sys.executable, "-c", code + "assert 'PySide6' not in sys.modules"], check=True)


def test_a_data_frame_is_drawn_with_the_commands_options(tmp_path):
    table = pd.DataFrame(X[:, :2], columns=["long, µm", "wide"]).assign(kind=np.array(["a", "b", "ü"])[y])
    table.loc[3, "wide"] = np.nan
    figure = gdaviz.plot(table, label="kind", model="lda", size=(640, 480), x_limits=(-1, 9), greyscale=True)
    picture = Image.open(io.BytesIO(figure._repr_png_())).convert("RGB")
    assert picture.size == (1280, 960)
    assert np.ptp(np.array(picture, int), axis=2).max() < 30
    assert "Left out 1 row" in figure.notes[0]
    figure.save(tmp_path / "a.svg")
    assert all(text in (tmp_path / "a.svg").read_text(encoding="utf-8") for text in ("long, µm", "ü", "LDA"))


@pytest.mark.parametrize(
    ("arguments", "options", "saying"),
    [
        ((X, y[:5]), {}, "one label for each row"),
        ((X, y), {"model": "svm"}, "svm"),
        ((X, y), {"colour": 3}, "colour"),
    ],
)
def test_a_mistake_is_named(arguments, options, saying):
    for function in (gdaviz.plot, gdaviz.show):
        with pytest.raises(InputError, match=saying):
            function(*arguments, **options)


def test_the_window_hands_back_every_column_of_x_and_the_labels_as_they_were_given():
    counted = np.column_stack([np.arange(150.0), X])
    session = gdaviz.show(counted, y * 10, model="lda", divisor="mle", block=False)
    assert session.is_open
    assert np.array_equal(session.points.X, counted)
    session.close()
    assert not session.is_open
    assert session.points.y.tolist() == (y * 10).tolist()
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(counted, y).predict_proba(counted)
    assert session.model.predict_proba(counted) == pytest.approx(expected, abs=1e-8)


def test_a_script_waits_for_the_window_and_gets_its_edits(monkeypatch):
    monkeypatch.setattr(command, "_RUN", CLICKING + command._RUN)
    session = gdaviz.show(X[:100, :2], np.array(["a", "b"])[y[:100]])
    assert (session.is_open, session.points.y[99:].tolist()) == (False, ["b", "b"])
    assert session.model.means[1] == pytest.approx(session.points.X[50:].mean(axis=0))


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # Jupyter's own, on Windows
def test_a_notebook_shows_the_figure_and_goes_on_while_the_window_is_open(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    kernel, client = start_new_kernel()
    shown = []

    def cell(code):
        reply = client.execute_interactive(
            code, output_hook=lambda message: shown.append(message["content"].get("data"))
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        return [data for data in shown if data][-1]

    try:
        assert (
            base64.b64decode(cell("import gdaviz; gdaviz.plot('example:iris')")["image/png"])[1:4] == b"PNG"
        )
        assert "open" in cell("window = gdaviz.show('example:iris'); window")["text/plain"]
        assert cell("window.is_open, window.model.means.shape")["text/plain"] == "(True, (3, 4))"
        assert "closed" in cell("window.close(); window")["text/plain"]
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


def test_a_model_reports_and_cross_validates():
    model, folds = fit(X, y, "lda", priors="equal"), np.arange(150) % 50 % 5
    expected = np.empty(150, int)
    for fold in range(5):
        expected[folds == fold] = (
            LinearDiscriminantAnalysis().fit(X[folds != fold], y[folds != fold]).predict(X[folds == fold])
        )
    found = model.cross_validate(5, shuffle=False)
    assert found.predicted.tolist() == expected.tolist()
    assert found.errors == (expected != y).sum() == 150 - found.confusion.trace()
    assert "3 of 150 wrong" in model.report() and "32.1919" in model.report()


def test_frames_and_arrays_are_taken_as_they_are():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        np.column_stack([np.arange(1, 21), rng.normal(size=(20, 2)), np.arange(20) // 10, np.arange(20) % 2])
    )
    window = gdaviz.show(frame, label=4, block=False)
    points = window.points
    window.close()
    assert np.array_equal(points.y, frame[4]) and np.array_equal(points.X, frame[[0, 1, 2, 3]])
    values, labels = rng.normal(size=(9, 2)), ["a", "b"] * 4 + ["Total"]
    values[-1] = values[:-1].sum(axis=0)
    window = gdaviz.show(values, labels, block=False)
    window.close()
    assert window.points.y.tolist() == labels and not any(window._command.folder.iterdir())


def test_a_stack_is_drawn_as_pictures_and_a_figure_leaves_no_data_on_the_disk():
    figure = gdaviz.plot(
        np.random.default_rng(0).random((12, 5, 4)), np.arange(12) % 2, view="images", dpi=96
    )
    assert figure._repr_png_().startswith(b"\x89PNG") and not any(figure._command.folder.iterdir())


def test_groups_can_be_given_row_by_row():
    figure = gdaviz.plot(X, y, groups=pd.Series(np.arange(len(y)) % 6), split=0.5, size=(640, 480))
    assert figure._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="group for each row"):
        gdaviz.plot(X, y, groups=[1, 2])
