"""The pad, the probe, and opening a folder of faces."""

import time
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtTest import QTest
from scipy.ndimage import gaussian_filter

from benchmarks.bench import Bench, round_a_circle
from gdaviz.ui.features.pad import Pad

FACES, PEOPLE, SIDE = 400, 40, 32
PEER = """
import sys, pathlib, numpy, PIL.Image
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
paths = sorted(pathlib.Path(sys.argv[1]).glob("*/*.png"))
X = numpy.array([numpy.asarray(PIL.Image.open(each)).ravel() for each in paths])
LinearDiscriminantAnalysis().fit(X, [each.parent.name for each in paths])
"""


def write_faces(folder: Path) -> None:
    """Write smooth random pictures, alike within each subfolder."""
    rng = np.random.default_rng(0)
    people = gaussian_filter(rng.normal(size=(PEOPLE, SIDE, SIDE)), (0, 2, 2))
    for number in range(FACES):
        greys = people[number % PEOPLE] + gaussian_filter(rng.normal(size=(SIDE, SIDE)), 2)
        (own := folder / f"s{number % PEOPLE}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(rng.normal(128 + 200 * greys, 4).clip(0, 255).astype(np.uint8)).save(
            own / f"{number}.png"
        )


def stroke_seconds(frames: int) -> list[float]:
    """Of a move on the pad, a move of the probe, and the plain frame."""
    bench = Bench(frames)
    bench.load(300)
    plain, window = bench.plain(), bench.window
    window.store.open_document.saved = window.store.document
    window.files.open_example("digits")
    window.commands["new-case"].trigger()
    bench.rest(500)
    pad, start = window.findChild(Pad), np.array([60.0, 20.0])
    assert pad
    with bench.holding(bench.at(start, pad)):
        stroke = bench.median(
            lambda n: QTest.mouseMove(window.windowHandle(), bench.at(start + round_a_circle(n + 1), pad))
        )
    window.toolbox.choose("Probe")
    bench.rest(300)
    return [stroke, bench.drag(bench.page(np.zeros(2))), plain]


def opening_seconds(folder: str) -> float:
    """From the command to open it until the plot is painted."""
    bench = Bench(frames=0)
    start = time.perf_counter()
    bench.frame(lambda: bench.window.files.open(Path(folder)))
    assert len(bench.window.store.document.points) == FACES
    return time.perf_counter() - start
