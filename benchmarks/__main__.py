"""Prints the tables of docs/speed.md."""

import os
import tempfile
from collections.abc import Iterable
from itertools import product
from unittest.mock import patch

import numpy as np

from benchmarks.processes import fit_seconds, in_process, launch_seconds
from gdaviz.model.classifiers.models import MODELS

# Points, and how many times faster than the peer a frame must be, and should be.
TARGETS = {300: (10, 20), 10_000: (10, 20), 100_000: (15, 40), 1_000_000: (40, 100)}
RIVAL_TARGETS = {"logistic": 10, "knn": 5}  # with 300 and 10,000 points
ROUNDS, FRAMES = 7, 40
MOST_SLOWDOWN = 3


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(cells)
    row(["---"] * len(cells))


def verdict(value: float, must: float, aim: float) -> str:
    """For values of which more is better."""
    return "aim met" if value >= aim else "met" if value >= must else "MISSED"


def frame_seconds(count: int) -> list[float]:
    """Of gdaviz, the peer, and gdaviz at a display scale of 2. They take turns, as the pace drifts."""
    rounds = []
    for _ in range(ROUNDS):
        own = in_process("frames", "plain_seconds", count, FRAMES)
        peer = in_process("peer", "frame_seconds", count, 7 if count < 1e6 else 2)
        with patch.dict(os.environ, QT_SCALE_FACTOR="2"):
            rounds.append((own, peer, in_process("frames", "plain_seconds", count, FRAMES)))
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
    rounds = [in_process("frames", "slowdowns", count, FRAMES // 2) for _ in range(3)]
    return {name: float(np.median([each[name] for each in rounds])) for name in rounds[0]}


def main() -> None:
    heading("Work", "gdaviz", "Peer", "Ratio", "Must reach", "Aim", "Result")
    doubled = {}
    for count, (must, aim) in TARGETS.items():
        own, peer, at_scale_2 = frame_seconds(count)
        doubled[count] = {"Display scale 2": at_scale_2 / own}
        times = f"{1000 * own:.1f} ms", f"{1000 * peer:.0f} ms", f"{peer / own:.1f}× faster"
        row([f"Frame, {count:,} points", *times, f"{must}×", f"{aim}×", verdict(peer / own, must, aim)])
    for (model, must), count in product(RIVAL_TARGETS.items(), (300, 10_000)):
        own, peer = rival_seconds(count, model)
        times = f"{1000 * own:.1f} ms", f"{1000 * peer:.0f} ms", f"{peer / own:.1f}× faster"
        work = f"Frame, {count:,} points, {MODELS[model].title.lower()}"
        row([work, *times, f"{must}×", "20×", verdict(peer / own, must, 20)])
    for view, count in product(("densities", "space"), (300, 10_000)):
        own, plain, peer = solid_seconds(count, view)
        doubled[count][f"The {view} in three dimensions"] = own / plain
        times = f"{1000 * own:.1f} ms", f"{1000 * peer:.0f} ms", f"{peer / own:.1f}× faster"
        row([f"Frame of the {view}, {count:,} points", *times, "10×", "20×", verdict(peer / own, 10, 20)])
    for work, (own, peer), must, aim in (
        ("Launch to first paint", launch_seconds(runs=11), 1.6, 1.25),
        ("`gdaviz fit`, 1,000,000 rows", fit_seconds(1_000_000, runs=5), 1, 0.5),
    ):
        times = f"{own:.2f} s", f"{peer:.2f} s", f"{own / peer:.2f}× its time"
        row([work, *times, f"{must}×", f"{aim}×", verdict(-own / peer, -must, -aim)])
    empty = in_process("frames", "peak_megabytes", 0, 0)
    for count in (100_000, 1_000_000):
        peak = in_process("frames", "peak_megabytes", count, 200)
        targets = ["500 MB", "200 MB", verdict(empty - peak, -500, -200)] if count == 1_000_000 else [""] * 3
        sizes = f"{peak:.0f} MB", f"{empty:.0f} MB", f"{peak - empty:.0f} MB more"
        row([f"Peak memory, {count:,} points, 200 edits", *sizes, *targets])

    heading("Times the plain frame", *(f"{count:,} points" for count in TARGETS))
    columns = [slowdowns(count) | doubled[count] for count in TARGETS]
    for name in columns[0]:
        ratios = (each.get(name) for each in columns)
        row(
            [
                name,
                *(f"{ratio:.1f}{' MISSED' * (ratio > MOST_SLOWDOWN)}" if ratio else "" for ratio in ratios),
            ]
        )


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, GDAVIZ_HOME=home, OPENBLAS_NUM_THREADS="1"),
    ):
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        main()
