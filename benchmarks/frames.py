"""What is measured in a process of its own, with the window open."""

from cProfile import Profile
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest

from benchmarks.bench import WARM_UP, Bench, round_a_circle
from benchmarks.gestures import GESTURES
from gdaviz.model.edits import classes, options
from gdaviz.model.showing.display import ViewName

_TOOLS = ("Point", "Spray", "Move", "Erase")


def plain_seconds(count: int, frames: int, model: str = "qda") -> float:
    bench = Bench(frames)
    bench.load(count)
    bench.window.commands[model].trigger()
    return bench.plain()


def click_seconds(count: int, frames: int) -> float:
    bench = Bench(frames)
    bench.load(count)
    return bench.click(together=True)


def calls_in_a_frame() -> int:
    """The calls of Python functions, numpy's and Qt's among them, while one of 300 points is dragged."""
    bench = Bench(frames=20)
    bench.load(300)
    bench.drag_point()
    with Profile() as profile:
        bench.drag_point()
    return round(sum(each.callcount for each in profile.getstats()) / (bench.frames + WARM_UP))


def side_by_side_seconds(count: int, frames: int) -> list[float]:
    """Of a frame with models side by side, and of the plain frame."""
    bench = Bench(frames)
    bench.load(count)
    plain = bench.plain()
    bench.load(count)
    return [GESTURES["Models side by side"](bench), plain]


def many_classes_seconds(frames: int) -> list[float]:
    """Of a frame with 64 classes of 20 points, and of the plain frame."""
    bench = Bench(frames)
    bench.load(300)
    plain = bench.plain()
    bench.load(1280, classes=64)
    return [bench.plain(), plain]


def opened_megabytes(path: str) -> float:
    """The peak while a table is opened, a prior changed and another model chosen."""
    window = (bench := Bench(frames=0)).window
    window.files.open(Path(path))
    window.store.apply("Prior", partial(classes.set_prior, index=0, prior=0.5))
    window.commands["lda"].trigger()
    bench.finish()
    return _peak_megabytes()


def solid_seconds(count: int, frames: int, view: ViewName) -> list[float]:
    """Of the slower of orbiting and dragging a mean, and of the plain frame just before."""
    bench, times = Bench(frames), []
    bench.load(count)
    plain, store = bench.plain(), bench.window.store
    bench.load(count, dimension=2 + (view == "space"))
    store.apply(
        "View", lambda now: options.stage(options.choose_model(now, "lda") if view == "space" else now, view)
    )
    for title in ("Turn the view", "Move a class")[: 1 if view == "space" else 2]:
        bench.rest(400)
        drawing = bench.window.canvas.drawings[view]
        assert callable(drawing.slide) and drawing.transform
        places = drawing.transform.centre + np.mgrid[-200:200:6, -150:300:6].reshape(2, -1).T
        times.append(bench.drag(next(at for at in places if drawing.slide(at).title == title)))
    return [max(times), plain]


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
    bench.rest(4000)  # for the recovery copy to be written
    return _peak_megabytes()


def _peak_megabytes() -> float:
    # Not getrusage, whose peak is inherited from the parent process.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
