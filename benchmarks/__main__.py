"""Prints the tables of docs/speed.md: all of them, or the parts that are named."""

import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.data import write_bytes, write_table
from benchmarks.pictures import PEER as FACES_PEER
from benchmarks.pictures import write_faces
from benchmarks.processes import (
    arrays_fit_seconds,
    fit_seconds,
    in_process,
    in_turns,
    launch_seconds,
    modules_at_launch,
)
from gdaviz.model.classifiers.models import MODELS

COUNTS = 300, 10_000, 100_000, 1_000_000
ROUNDS, FRAMES = 3, 30
# Rows, features and classes.
TABLES = (
    (1_000_000, 2, 3),
    (100_000, 50, 5),
    (6_000, 784, 10),
    (1_280, 1_000, 64),
    (63, 2_308, 4),
    (200, 9_999, 5),
)
IMAGES, BYTES = (60_000, 784, 10), (20_000, 784, 10)
PREDICTED = (10_000, 784), (100_000, 50)


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(cells)
    row(["---"] * len(cells))


def faster(work: str, own: float, peer: float) -> None:
    row([work, f"{1000 * own:.1f} ms", f"{1000 * peer:.0f} ms", f"{peer / own:.1f}× faster"])


def share(work: str, own: float, peer: float) -> None:
    row([work, f"{own:.2f} s", f"{peer:.2f} s", f"{own / peer:.2f}× its time"])


def size(shape: Sequence[int]) -> str:
    return f"{shape[0]:,} × {shape[1]:,}"


def table(shape: tuple[int, int, int], decimal: str = ".") -> Path:
    path = Path(os.environ["GDAVIZ_HOME"], f"{'-'.join(map(str, shape))}{'-commas' * (decimal == ',')}.csv")
    if not path.exists():
        write_table(path, *shape, decimal)
    return path


@cache
def predict_seconds() -> list[dict[str, list[float]]]:
    return [in_process("predicting", "predict_seconds", *shape) for shape in PREDICTED]


@cache
def waits_with(shape: tuple[int, int, int]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = in_process("waits", "waits", str(table(shape)))
    return found


@cache
def frame_seconds(count: int) -> list[float]:
    """Of gdaviz, the peer, a whole click, and a display scale of 2. They take turns, as the pace drifts."""
    rounds = []
    for _ in range(ROUNDS):
        own = in_process("frames", "plain_seconds", count, FRAMES)
        peer = in_process("peer", "frame_seconds", count, 7 if count < 1e6 else 2)
        click = in_process("frames", "click_seconds", count, FRAMES) if count in COUNTS[:2] else 0
        with patch.dict(os.environ, QT_SCALE_FACTOR="2"):
            rounds.append((own, peer, click, in_process("frames", "plain_seconds", count, FRAMES)))
    return np.median(rounds, axis=0).tolist()


def rival_seconds(count: int, model: str) -> list[float]:
    rounds = [
        (
            in_process("frames", "plain_seconds", count, FRAMES, model),
            in_process("peer", "frame_seconds", count, 7, model),
        )
        for _ in range(ROUNDS)
    ]
    return np.median(rounds, axis=0).tolist()


def solid_seconds(count: int, view: str) -> list[float]:
    """Of gdaviz, its plain frame, and the peer."""
    rounds = [
        (
            *in_process("frames", "solid_seconds", count, FRAMES, view),
            in_process("peer", "solid_seconds", count, 7, view),
        )
        for _ in range(ROUNDS)
    ]
    return np.median(rounds, axis=0).tolist()


def slowdowns(count: int) -> dict[str, float]:
    rounds = [in_process("frames", "slowdowns", count, FRAMES // 2) for _ in range(2)]
    return {name: float(np.median([each[name] for each in rounds])) for name in rounds[0]}


def goal(work: str, own: str, ratio: float, must: float, aim: float) -> None:
    """Print a row of the goals. Where the aim is above the `must`, more is better."""
    is_met = ratio >= must if aim > must else ratio <= must
    row([work, own, f"{ratio:.2f}×", f"{must:g}×", f"{aim:g}×", "met" if is_met else "missed"])


def goals() -> None:
    heading("Work", "gdaviz", "Ratio", "Must reach", "Aim", "")
    for count in COUNTS[:2]:
        _, peer, click, _ = frame_seconds(count)
        goal(f"A whole click, {count:,} points: faster by", f"{1000 * click:.1f} ms", peer / click, 10, 20)
    wait = max(gap for shape in TABLES for gap, _ in waits_with(shape).values())
    goal("Longest wait of the window", f"{1000 * wait:.0f} ms", wait / frame_seconds(COUNTS[0])[1], 1.5, 0.5)
    own, peer = launch_seconds(runs=11)
    goal("Launch to first paint", f"{own:.2f} s", own / peer, 1.4, 1.2)
    write_bytes(path := Path(os.environ["GDAVIZ_HOME"], "bytes.npz"), *BYTES)
    for work, title, must, aim in (
        ("lda", f"`fit`, LDA, {size(BYTES)} bytes", 0.5, 0.25),
        ("qda", "The same, QDA", 0.75, 0.5),
        ("folds", "The same, LDA with ten folds", 0.5, 0.25),
    ):
        own, peer = arrays_fit_seconds(path, work, runs=5)
        goal(title, f"{own:.2f} s", own / peer, must, aim)
    own, peer = max(
        (times for each in predict_seconds() for times in each.values()), key=lambda t: t[0] / t[1]
    )
    goal("`predict` from Python, the worst model", f"{1000 * own:.0f} ms", own / peer, 1, 0.5)
    own, plain = in_process("frames", "side_by_side_seconds", COUNTS[-1], FRAMES // 2)
    goal(f"Models side by side, {COUNTS[-1]:,} points", f"{1000 * own:.0f} ms", own / plain, 3, 2)
    peak = in_process("frames", "opened_megabytes", str(table(IMAGES)))
    goal(f"Peak memory, {size(IMAGES)}", f"{peak:,.0f} MB", peak * 2**20 / (IMAGES[0] * IMAGES[1] * 8), 3, 2)


def counts() -> None:
    heading("Count", "gdaviz")
    row(["Python calls in a frame", f"{in_process('frames', 'calls_in_a_frame'):,}"])
    row(["Own modules imported at launch", modules_at_launch()])


def frames() -> None:
    heading("Work", "gdaviz", "Peer", "Ratio")
    more = {}
    for count in COUNTS:
        own, peer, _, at_scale_2 = frame_seconds(count)
        more[count] = {"Display scale 2": at_scale_2 / own}
        faster(f"Frame, {count:,} points", own, peer)
    for model, count in product(("logistic", "knn", "mixture"), COUNTS[:2]):
        faster(f"Frame, {count:,} points, {MODELS[model].title.lower()}", *rival_seconds(count, model))
    for view, count in product(("densities", "space"), COUNTS[:2]):
        own, plain, peer = solid_seconds(count, view)
        more[count][f"The {view} in three dimensions"] = own / plain
        faster(f"Frame of the {view}, {count:,} points", own, peer)
    own, plain = in_process("frames", "many_classes_seconds", FRAMES)
    row(
        [
            "Frame, 64 classes",
            f"{1000 * own:.0f} ms",
            f"{1000 * plain:.1f} ms",
            f"{own / plain:.1f}× its time",
        ]
    )
    heading("Times the plain frame", *(f"{count:,} points" for count in COUNTS))
    columns = [slowdowns(count) | more[count] for count in COUNTS]
    for name in columns[0]:
        row([name, *(f"{each[name]:.1f}" if name in each else "" for each in columns)])


def processes() -> None:
    heading("Work", "gdaviz", "Peer", "Ratio")
    share(f"`fit`, {size(TABLES[0])}", *fit_seconds(table(TABLES[0]), "qda", runs=3))
    share(f"`fit`, {size(TABLES[1])}, decimal commas", *fit_seconds(table(TABLES[1], ","), "qda", 3, ";"))
    for model in ("lda", "qda"):
        share(f"`fit --model {model}`, {size(IMAGES)}", *fit_seconds(table(IMAGES), model, runs=1))
    share(f"`fit --model lda`, {size(TABLES[4])}", *fit_seconds(table(TABLES[4]), "lda", runs=3))


def predicting() -> None:
    heading("`predict`, as a share of the peer's time", *map(size, PREDICTED))
    for name, kind in MODELS.items():
        times = (each[name] for each in predict_seconds())
        row([kind.title, *(f"{own / peer:.2f} ({1000 * own:,.0f} ms)" for own, peer in times)])


def choosing() -> None:
    heading("Work", "gdaviz", "Peer", "Ratio")
    share("Stepwise selection with ten folds, 569 × 30", *in_process("choosing", "selection_seconds"))
    share("999 permutations of five-fold LDA, iris", *in_process("choosing", "permutation_seconds"))


def pictures() -> None:
    heading("Work", "gdaviz", "Ratio", "Must reach", "Aim", "")
    stroke, probe, plain = in_process("pictures", "stroke_seconds", FRAMES)
    goal("A move on the pad, in plain frames", f"{1000 * stroke:.1f} ms", stroke / plain, 2, 1)
    goal("A move of the probe, in plain frames", f"{1000 * probe:.1f} ms", probe / plain, 2, 1)
    write_faces(folder := Path(os.environ["GDAVIZ_HOME"], "faces"))
    own = in_process("pictures", "opening_seconds", str(folder))
    (peer,) = in_turns([["-c", FACES_PEER, str(folder)]], runs=3)
    goal("Opening 400 faces of 32 × 32", f"{own:.2f} s", own / peer, 1, 0.5)
    wait = max(gap for gap, _ in in_process("waits", "waits", str(folder)).values())
    goal(
        "Longest wait with those faces", f"{1000 * wait:.0f} ms", wait / frame_seconds(COUNTS[0])[1], 1.5, 0.5
    )


def waits() -> None:
    heading("Table", "Classes", "Opening", "A prior", "Median wait", "Longest wait", "In")
    for shape in TABLES:
        found = waits_with(shape)
        gaps, worst = [gap for gap, _ in found.values()], max(found, key=lambda name: found[name][0])
        times = f"{found['1. open'][1]:.1f} s", f"{1000 * found['3. another prior'][1]:.0f} ms"
        row(
            [
                size(shape),
                shape[2],
                *times,
                *(f"{1000 * f(gaps):,.0f} ms" for f in (np.median, max)),
                worst.partition(" ")[2],
            ]
        )


def memory() -> None:
    heading("Peak memory", "gdaviz", "Beside")
    empty = in_process("frames", "peak_megabytes", 0, 0)
    for count in COUNTS[2:]:
        peak = in_process("frames", "peak_megabytes", count, 200)
        row(
            [
                f"{count:,} points, 200 edits",
                f"{peak:,.0f} MB",
                f"{peak - empty:.0f} MB over the empty window",
            ]
        )


PARTS = {
    part.__name__: part
    for part in (goals, counts, frames, processes, predicting, choosing, pictures, waits, memory)
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, GDAVIZ_HOME=home):
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        for chosen in sys.argv[1:] or PARTS:
            PARTS[chosen]()
