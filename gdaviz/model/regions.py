"""Decision regions and their boundaries inside a rectangle."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.conics import arcs, flatten
from gdaviz.model.field import ScoreField, where_ahead

OUTSIDE = -1


@dataclass(frozen=True, eq=False)
class Edge:
    left: int
    right: int  # a class, or OUTSIDE on the rectangle's rim
    path: Floats  # (m, 2)


@dataclass(frozen=True, eq=False)
class Regions:
    edges: tuple[Edge, ...]

    @property
    def boundaries(self) -> list[Floats]:
        """Lines between two classes, with each pair's pieces joined where they meet."""
        lines: list[Floats] = []
        by_pair: dict[tuple[int, int], list[Floats]] = {}
        for edge in self.edges:
            if edge.right != OUTSIDE:
                by_pair.setdefault((edge.left, edge.right), []).append(edge.path)
        for paths in by_pair.values():
            lines += _chain(paths, reach=0.01)
        return lines

    @cached_property
    def outlines(self) -> dict[int, list[Floats]]:
        """Each class's closed loops, to be filled by the even-odd rule."""
        sides: dict[int, list[Floats]] = {}
        for edge in self.edges:
            sides.setdefault(edge.left, []).append(edge.path)
            if edge.right != OUTSIDE:
                sides.setdefault(edge.right, []).append(edge.path[::-1])
        return {index: _chain(paths, reach=math.inf) for index, paths in sides.items()}


def trace(field: ScoreField, half_width: float, half_height: float, tolerance: float) -> Regions:
    """Solve each pair's conic, and keep the stretches on which no third class beats the pair."""
    count, radius = len(field.classes), math.hypot(half_width, half_height)
    curves, pairs = [], []
    for a, b in combinations(range(count), 2):
        for arc in arcs((field.coefficients[a] - field.coefficients[b]).tolist(), radius):
            curves.append(arc)
            pairs.append((a, b))
    run, starts, ends = flatten(curves, tolerance)
    on_conics = len(run)

    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * [half_width, half_height]
    run = np.concatenate([run, len(curves) + np.repeat(np.arange(count), 4)])
    starts = np.vstack([starts, np.tile(corners[:-1], (count, 1))])
    ends = np.vstack([ends, np.tile(corners[1:], (count, 1))])
    left, right = np.array(pairs + [(k, k) for k in range(count)])[run].T

    # On a conic the pair's scores are equal. Just off it, the broader class's is the one to trust.
    sharpness = np.abs(field.coefficients[:, 0] + field.coefficients[:, 2])
    margins = np.zeros((3, len(run), count + 4))
    broader = np.where(np.less_equal(sharpness[left], sharpness[right]), left, right)
    margins[:, :, :count] = field.margins(starts, ends, np.asarray(broader))
    everywhere = np.arange(len(run))
    margins[:, everywhere, left] = margins[:, everywhere, right] = 0
    origins, steps = starts[:on_conics], (ends - starts)[:on_conics]
    margins[1, :on_conics, count:] = np.hstack([steps, -steps])
    margins[2, :on_conics, count:] = np.hstack([corners[2] + origins, corners[2] - origins])

    segment, first, last = where_ahead(margins)
    origins, steps = starts[segment], (ends - starts)[segment]
    heads, tails = origins + first[:, None] * steps, origins + last[:, None] * steps
    broken = (np.diff(run[segment]) != 0) | (np.diff(segment + 0.0) + first[1:] != last[:-1])
    edges = []
    for begin, stop in pairwise([0, *(np.flatnonzero(broken) + 1).tolist(), len(segment)]):
        a, b = field.classes[left[segment[begin]]], field.classes[right[segment[begin]]]
        edges.append(
            Edge(a, b if b != a else OUTSIDE, np.concatenate([heads[begin : begin + 1], tails[begin:stop]]))
        )
    return Regions(tuple(edges))


def _chain(paths: list[Floats], reach: float) -> list[Floats]:
    """Join paths end to nearest start, across gaps up to `reach`, until each chain closes or runs out."""
    waiting = [(complex(*path[0]), complex(*path[-1]), path) for path in paths]
    chains = []
    while waiting:
        head, tail, path = waiting.pop()
        chain = [path]
        while waiting:
            gap, nearest = min((abs(start - tail), index) for index, (start, _, _) in enumerate(waiting))
            if gap > reach or gap > abs(head - tail):
                break
            _, tail, path = waiting.pop(nearest)
            chain.append(path)
        chains.append(np.concatenate(chain))
    return chains
