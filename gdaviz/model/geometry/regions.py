"""Decision regions and their boundaries inside a rectangle.

A grid of decisions would miss thin and tiny regions. So each pair's conic is solved, and cut into chords that
stay within a tolerance of it. A chord is kept where no third class beats the pair, and is cut finer near a
junction. The kept pieces and the rectangle's rim are then joined into each region's outline.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.geometry.conics import Chords, arcs
from gdaviz.model.geometry.field import ScoreField, where_ahead

OUTSIDE = -1

# As shares of the tolerance: how far outside the rectangle its rim is put, which is an odd amount so that
# no boundary runs along it; and how far to each side of a line a tie on it is settled.
_RIM = 0.0137
_ASIDE = 0.5
_TIE = 1e-3  # a margin this small, for what it is beside the line, is a tie
_FINER = 16
_FEW_CLASSES = 8  # whose pairs are all solved
_CELLS = 48  # along each side
_MOST_SCORES = 16_384  # at a time, so that many classes stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Edge:
    left: int
    right: int  # a class, or OUTSIDE on the rectangle's rim
    path: Floats  # (m, 2)


@dataclass(frozen=True, eq=False)
class Regions:
    edges: tuple[Edge, ...]

    @cached_property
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
    curves, pairs, rows = [], [], field.coefficients.tolist()
    for a, b in _neighbours(field, half_width + tolerance, half_height + tolerance):
        for arc in arcs([p - q for p, q in zip(rows[a], rows[b], strict=True)], radius):
            curves.append(arc)
            pairs.append((a, b))
    # Each class also gets a run around the rim.
    sides = np.array(pairs + [(k, k) for k in range(count)]).T
    half = np.array([half_width, half_height]) + _RIM * tolerance
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * half

    chords = Chords.of(curves, tolerance)
    pieces = np.ones_like(chords.arc)
    if count > 2:
        ends, between, step = chords.ends, sides.take(chords.arc, axis=1), _MOST_SCORES // count
        batches = (slice(at, at + step) for at in range(0, len(pieces) + 1, step))
        pieces = np.concatenate(
            [_pieces(field, ends[:, each], between[:, each], tolerance) for each in batches]
        )
        chords = chords.split(pieces)
    rim = np.arange(4 * count)
    run = np.concatenate([chords.arc, len(curves) + rim // 4])
    whole = np.concatenate([np.repeat(np.arange(len(pieces)), pieces), len(pieces) + rim])
    starts, ends = np.concatenate([chords.ends, *[[corners[:-1], corners[1:]]] * count], axis=1)
    steps = ends - starts

    # Being inside the rectangle is four more margins that must not be negative.
    inside = np.zeros((3, 4, len(run)))
    inside[1], inside[2] = [*steps.T, *-steps.T], [*(half + starts).T, *(half - starts).T]
    leads = _leads(field, starts, ends, sides.take(run, axis=1), _ASIDE * tolerance)
    segment, first, last = where_ahead(np.concatenate([*leads, inside], axis=1))

    heads, tails = (starts[segment] + t[:, None] * steps[segment] for t in (first, last))
    run, whole = run[segment], whole[segment]
    broken = (np.diff(run) != 0) | (np.diff(whole) > 1) | (np.diff(segment) + first[1:] != last[:-1])
    # The finer pieces have found where each edge ends. Drawing it takes only the whole chords.
    needed = np.append(broken | (np.diff(whole) != 0), True)
    edges = []
    for begin, stop in pairwise([0, *(np.flatnonzero(broken) + 1).tolist(), len(segment)]):
        a, b = (field.classes[row] for row in sides[:, run[begin]].tolist())
        path = np.concatenate([heads[begin : begin + 1], tails[begin:stop][needed[begin:stop]]])
        edges.append(Edge(a, b if b != a else OUTSIDE, path))
    return Regions(tuple(edges))


def _neighbours(field: ScoreField, half_width: float, half_height: float) -> Iterable[Sequence[int]]:
    """Return the pairs of classes that may meet: those that may both win in one cell of a coarse grid."""
    if len(field.classes) <= _FEW_CLASSES:
        return combinations(range(len(field.classes)), 2)
    x, y = (np.mgrid[1 - _CELLS : _CELLS : 2, 1 - _CELLS : _CELLS : 2].reshape(2, -1) / _CELLS) * [
        [half_width],
        [half_height],
    ]
    dx, dy, scores = half_width / _CELLS, half_height / _CELLS, field.at(np.column_stack([x, y]))
    best, (xx, xy, yy, sx, sy, _) = scores.argmax(axis=0), field.coefficients.T[:, :, None]
    # The most that each class can gain, within the cell, on the one that wins at its middle.
    slopes = np.array([(2 * xx * x + xy * y + sx) * dx, (2 * yy * y + xy * x + sy) * dy])
    gains = np.abs(slopes - slopes[:, best, np.arange(len(best))][:, None]).sum(axis=0)
    bends = np.abs(field.coefficients[:, None, :3] - field.coefficients[:, :3]) @ [dx * dx, dx * dy, dy * dy]
    sizes = np.abs(field.coefficients) @ [
        half_width**2,
        half_width * half_height,
        half_height**2,
        half_width,
        half_height,
        1,
    ]
    may_win = (
        scores + gains + (bends + 1e-9 * (sizes + sizes[:, None]))[:, best] >= scores.max(axis=0)
    ).astype(np.float32)
    pairs: list[list[int]] = np.argwhere(np.triu(may_win @ may_win.T, 1)).tolist()
    return pairs


def _broader(field: ScoreField, sides: Ints) -> Ints:
    """Pick each pair's broader class, whose score is the one to trust just off their conic."""
    left, right = np.abs(field.coefficients[:, 0] + field.coefficients[:, 2]).take(sides)
    broader: Ints = np.where(left <= right, sides[0], sides[1])
    return broader


def _normals(starts: Floats, ends: Floats, length: float) -> Floats:
    """Return a normal of that length to the left of each segment."""
    dx, dy = (ends - starts).T
    normals: Floats = (np.array([-dy, dx]) * (length / np.sqrt(dx * dx + dy * dy + 1e-200))).T
    return normals


def _pieces(field: ScoreField, chords: Floats, sides: Ints, tolerance: float) -> Ints:
    """Return how many to cut each chord into: none if a third class hides it, many if one may cross it.

    Where boundaries meet at a glancing angle, a chord's small error moves the junction a long way.
    """
    (starts, ends), everywhere = chords, np.arange(sides.shape[1])
    middles, own = (starts + ends) / 2, _broader(field, sides)
    places = np.concatenate([starts, ends, middles, middles + _normals(starts, ends, tolerance)])
    scores = field.at(places).reshape(len(field.classes), 4, len(starts))
    margins = np.subtract(scores[own, :, everywhere].T, scores, out=scores)
    margins[sides[0], :, everywhere] = margins[sides[1], :, everywhere] = 0
    first, last, middle, beside = margins.transpose(1, 0, 2)
    control, doubt = 2 * middle - (first + last) / 2, 2 * np.abs(beside - middle)
    possible = np.maximum(np.maximum(first, last), control + doubt).min(axis=0) >= 0
    certain = np.minimum(np.minimum(first, last), control - doubt).min(axis=0) >= 0
    return np.where(certain, 1, _FINER * possible)


def _leads(field: ScoreField, starts: Floats, ends: Floats, sides: Ints, aside: float) -> list[Floats]:
    """Return the (3, K, S) margins by which the two classes beside each segment lead the others."""
    broader, everywhere = _broader(field, sides), np.arange(len(starts))
    margins = field.margins(starts, ends, broader)
    sizes = np.abs(margins).sum(axis=0)
    margins[:, sides, everywhere], sizes[sides, everywhere] = 0, np.inf

    # In a symmetric layout a third class can tie all along a line. Then each side must be won by its class.
    reach = np.abs(ends).max()
    slopes = np.abs(field.coefficients[:, :5]) @ [2 * reach, 2 * reach, 2 * reach, 1, 1]
    doubtful = np.flatnonzero((sizes < _TIE * aside * (slopes[:, None] + slopes[broader])).any(axis=0))
    if not len(doubtful):
        return [margins]
    starts, ends, (left, right) = starts[doubtful], ends[doubtful], sides[:, doubtful]
    normals = _normals(starts, ends, aside)
    on_left = field.margins(starts + normals, ends + normals, left)
    on_right = field.margins(starts - normals, ends - normals, right)
    tied = sizes[:, doubtful] < _TIE * np.minimum(np.abs(on_left).sum(axis=0), np.abs(on_right).sum(axis=0))
    more = np.zeros_like(margins)
    margins[:, :, doubtful] = np.where(tied, on_left, margins[:, :, doubtful])
    more[:, :, doubtful] = np.where(tied, on_right, 0)
    return [margins, more] if tied.any() else [margins]


def _chain(paths: list[Floats], reach: float) -> list[Floats]:
    """Join paths end to nearest start, across gaps up to `reach`, until each chain closes or runs out."""
    waiting, heads = list(paths), [complex(*path[0].tolist()) for path in paths]
    chains = []
    while waiting:
        head, chain = heads.pop(), [waiting.pop()]
        while waiting:
            tail = complex(*chain[-1][-1].tolist())
            gaps = [abs(start - tail) for start in heads]
            nearest = gaps.index(min(gaps))
            if gaps[nearest] > min(reach, abs(head - tail)):
                break
            del heads[nearest]
            chain.append(waiting.pop(nearest))
        chains.append(np.concatenate(chain))
    return chains
