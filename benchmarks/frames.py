"""What is measured in a process of its own, with the window open."""

from functools import partial
from pathlib import Path

from PySide6.QtTest import QTest

from benchmarks.bench import Bench, round_a_circle
from benchmarks.gestures import GESTURES

_TOOLS = ("Point", "Spray", "Move", "Erase")


def plain_seconds(count: int, frames: int, model: str = "qda") -> float:
    bench = Bench(frames)
    bench.load(count)
    bench.window.commands[model].trigger()
    return bench.plain()


def slowdowns(count: int, frames: int) -> dict[str, float]:
    """Each gesture's frame, over a plain one that is timed just before it."""
    bench, ratios = Bench(frames), {}
    for name, gesture in GESTURES.items():
        bench.load(count)
        plain = bench.plain()
        bench.load(count)
        ratios[name] = gesture(bench) / plain
    return ratios


def peak_megabytes(count: int, edits: int) -> float:
    """Half of the edits copy every row: they move a whole class, or erase from the first block on."""
    bench = Bench(frames=0)
    if count:
        bench.load(count)
    for edit in range(edits):
        tool = _TOOLS[edit % len(_TOOLS)]
        bench.window.toolbox.choose(tool)
        mean = bench.window.store.analysis.plane.gaussians[edit % 3].mean
        start = bench.page(mean if tool == "Move" else mean + 1.5)
        with bench.holding(bench.at(start)):
            end = bench.at(start + round_a_circle(edit) / 2)
            bench.frame(partial(QTest.mouseMove, bench.window.windowHandle(), end))
    QTest.qWait(4000)  # for the recovery copy to be written
    # Not getrusage, whose peak is inherited from the parent process.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
