"""Decision regions and their boundaries inside a rectangle."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.conics import arcs, flatten
from gdaviz.model.field import ScoreField, where_ahead

OUTSIDE = -1

# As shares of the tolerance: how far outside the rectangle its rim is put, which is an odd amount so that
# no boundary runs along it; and how far to each side of a line a tie on it is settled.
_RIM = 0.0137
_ASIDE = 0.5
_TIE = 1e-3  # a margin this small, for what it is beside the line, is a tie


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
    count, radius = len(field.classes), math.hypot(half_width, half_height) + tolerance
    curves, pairs = [], []
    for a, b in combinations(range(count), 2):
        for arc in arcs((field.coefficients[a] - field.coefficients[b]).tolist(), radius):
            curves.append(arc)
            pairs.append((a, b))
    run, starts, ends = flatten(curves, tolerance)
    half = np.array([half_width, half_height]) + _RIM * tolerance
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * half
    run = np.concatenate([run, len(curves) + np.arange(4 * count) // 4])
    starts = np.concatenate([starts, *[corners[:-1]] * count])
    ends = np.concatenate([ends, *[corners[1:]] * count])
    left, right = np.array(pairs + [(k, k) for k in range(count)]).T[:, run]

    # Where a segment is inside the rectangle is four more margins that must not be negative.
    origins, steps = starts.T, (ends - starts).T
    inside = np.zeros((3, 4, len(run)))
    inside[1], inside[2] = [*steps, *-steps], [*(half[:, None] + origins), *(half[:, None] - origins)]
    leads = _leads(field, starts, ends, left, right, _ASIDE * tolerance)
    segment, first, last = where_ahead(np.concatenate([*leads, inside], axis=1))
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


def _leads(
    field: ScoreField, starts: Floats, ends: Floats, left: Ints, right: Ints, aside: float
) -> list[Floats]:
    """(3, K, S) margins by which the two classes on each segment's sides are ahead of the others."""
    # On a conic the pair's scores are equal. Just off it, the broader class's is the one to trust.
    sharpness = np.abs(field.coefficients[:, 0] + field.coefficients[:, 2])
    broader = np.where(sharpness.take(left) <= sharpness.take(right), left, right)
    margins, everywhere = field.margins(starts, ends, broader), np.arange(len(left))
    sizes = np.abs(margins).sum(axis=0)
    margins[:, left, everywhere] = margins[:, right, everywhere] = 0
    sizes[left, everywhere] = sizes[right, everywhere] = np.inf

    # In a symmetric layout a third class can tie all along a line. Then each side must be won by its class.
    reach = np.abs(ends).max()
    slopes = np.abs(field.coefficients[:, :5]) @ [2 * reach, 2 * reach, 2 * reach, 1, 1]
    doubtful = np.flatnonzero((sizes < _TIE * aside * (slopes[:, None] + slopes[broader])).any(axis=0))
    if not len(doubtful):
        return [margins]
    starts, ends = starts[doubtful], ends[doubtful]
    normals = (ends - starts)[:, ::-1] * [-aside, aside] / (np.hypot(*(ends - starts).T)[:, None] + 1e-300)
    on_left = field.margins(starts + normals, ends + normals, left[doubtful])
    on_right = field.margins(starts - normals, ends - normals, right[doubtful])
    beside = np.minimum(np.abs(on_left).sum(axis=0), np.abs(on_right).sum(axis=0))
    tied = sizes[:, doubtful] < _TIE * beside
    more = np.zeros_like(margins)
    margins[:, :, doubtful] = np.where(tied, on_left, margins[:, :, doubtful])
    more[:, :, doubtful] = np.where(tied, on_right, 0)
    return [margins, more] if tied.any() else [margins]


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
