"""Regions whose boundaries are no conics, found on a grid that is refined where it matters.

A coarse grid finds the large regions. Cells are sampled finely along their edges, and wherever a landmark
shows that a small one hides. Each corner of an outline is then found by bisection, to a fraction of a pixel.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdaviz.model.basics.arrays import Bools, Floats, Ints

Decide = Callable[[Floats], Ints]  # from (n, 2) positions, measured from the rectangle's centre

STEP = 4.0  # pixels between the fine grid's nodes
_CELL = 4  # fine steps along a coarse cell
_HALVINGS = 4
_MOST_ROUNDS = 24  # of following an edge from cell to cell
_LINE_STEP = 0.25  # pixels, where decisions depend on x alone
_OUTSIDE = -1
_CROWD = 4  # landmarks at one node


class Landmarks(NamedTuple):
    """Places where a decision is likely, however small its region."""

    positions: Floats  # (n, 2)
    decisions: Ints


NO_LANDMARKS = Landmarks(np.empty((0, 2)), np.empty(0, int))


class SampledRegions(NamedTuple):
    outlines: dict[int, list[Floats]]  # each decision's closed loops, to be filled by the even-odd rule
    boundaries: list[Floats]


def sample_plane(
    decide: Decide, half_width: float, half_height: float, landmarks: Landmarks
) -> SampledRegions:
    grid = _Grid(decide, half_width, half_height)
    inside = (np.abs(landmarks.positions) < [half_width, half_height]).all(axis=1)
    positions, nodes = landmarks.positions[inside], grid.nearest_nodes(landmarks.positions[inside])
    likely = landmarks.decisions[inside]
    telling = _telling(nodes, likely)
    positions, nodes, likely = positions[telling], nodes[telling], likely[telling]
    grid.refine(nodes[grid.decisions.take(nodes) != likely])
    if len(unmet := np.flatnonzero(grid.decisions.take(nodes) != likely)):
        grid.move_nodes(nodes[unmet], positions[unmet], decide(positions[unmet]))
    return grid.regions()


def _telling(nodes: Ints, decisions: Ints) -> Bools:
    """Choose the landmarks to heed.

    In a crowd, a minority's would hand it a node that is mostly another's.
    """
    crowds = np.bincount(nodes).take(nodes)
    if crowds.max(initial=0) <= _CROWD:
        return np.ones(len(nodes), bool)
    kinds = nodes * (int(decisions.max()) + 1) + decisions
    telling: Bools = (crowds <= _CROWD) | (2 * np.bincount(kinds).take(kinds) > crowds)
    return telling


def sample_line(
    decide: Decide, half_width: float, half_height: float, landmarks: Landmarks
) -> SampledRegions:
    """Find upright bands, where decisions depend on x alone."""
    x = np.union1d(
        np.arange(-half_width, half_width + _LINE_STEP, _LINE_STEP),
        landmarks.positions[:: len(landmarks.positions) // 10_000 + 1, 0].clip(-half_width, half_width),
    )
    decisions = decide(np.column_stack([x, np.zeros_like(x)]))
    changes = np.flatnonzero(np.diff(decisions))
    cuts = [float(x[0]), *((x[changes] + x[changes + 1]) / 2).tolist(), float(x[-1])]
    lines = [np.array([[cut, -half_height], [cut, half_height]]) for cut in cuts]
    outlines: dict[int, list[Floats]] = {}
    for place, decision in enumerate([*decisions[changes].tolist(), int(decisions[-1])]):
        outlines.setdefault(decision, []).append(np.vstack([lines[place], lines[place + 1][::-1]]))
    return SampledRegions(outlines, lines[1:-1])


class _Grid:
    """Nodes are numbered row by row. One that has not been sampled has its coarse cell's decision."""

    def __init__(self, decide: Decide, half_width: float, half_height: float) -> None:
        self._decide = decide
        cells = [math.ceil(2 * half / (STEP * _CELL)) for half in (half_height, half_width)]
        self._rows, self._columns = (count * _CELL + 1 for count in cells)
        self._corner = -STEP * np.array([self._columns - 1, self._rows - 1]) / 2
        self._moved: dict[int, Floats] = {}
        self._sampled = np.zeros((self._rows, self._columns), bool)
        self._sampled[::_CELL, ::_CELL] = True
        coarse = decide(self._positions(np.flatnonzero(self._sampled))).reshape(cells[0] + 1, -1)
        self.decisions = _spread(coarse)[: self._rows, : self._columns].copy()

    def nearest_nodes(self, positions: Floats) -> Ints:
        column, row = np.rint((positions - self._corner) / STEP).astype(int).T
        nodes: Ints = row * self._columns + column
        return nodes

    def refine(self, nodes: Ints) -> None:
        """Sample in full the cells that hold those nodes or an edge, and follow the edges that come up."""
        wanted = np.zeros_like(self._sampled)
        wanted.flat[nodes] = True
        done = np.zeros((self._rows // _CELL, self._columns // _CELL), bool)
        cells = _per_cell(wanted, np.maximum)
        for _ in range(_MOST_ROUNDS):
            cells |= _per_cell(self.decisions, np.maximum) != _per_cell(self.decisions, np.minimum)
            if not (new := cells & ~done).any():
                break
            done |= new
            wanted[:] = False
            wanted[:-1, :-1] = _spread(new)
            wanted[1:] |= wanted[:-1]
            wanted[:, 1:] |= wanted[:, :-1]
            nodes = np.flatnonzero(wanted & ~self._sampled)
            self._sampled |= wanted
            self.decisions.flat[nodes] = self._decide(self._positions(nodes))

    def move_nodes(self, nodes: Ints, positions: Floats, decisions: Ints) -> None:
        """Move nodes to nearby positions whose decisions are rarer than their own, so that none is lost."""
        ranks = self._ranks(decisions)
        order = np.flatnonzero(ranks.take(decisions) < ranks.take(self.decisions.take(nodes)))
        order = order[np.argsort(-ranks.take(decisions[order]), kind="stable")]
        self.decisions.flat[nodes[order]] = decisions[order]
        self._moved = dict(zip(nodes[order].tolist(), positions[order], strict=True))

    def regions(self) -> SampledRegions:
        from contourpy import contour_generator  # not needed to open the window

        framed, ranks = np.pad(self.decisions, 1, constant_values=_OUTSIDE), self._ranks(np.empty(0, int))
        width, flat = self._columns + 2, framed.ravel()
        # An edge is twice its first node's place in the frame, and one more if it runs down.
        edges = np.sort(
            np.concatenate(
                [2 * np.flatnonzero(flat[step:] != flat[:-step]) + (step > 1) for step in (1, width)]
            )
        )
        firsts = edges // 2
        seconds = firsts + np.where(edges % 2, width, 1)
        crossings = self._crossings(firsts, seconds, flat)
        outlines, boundaries = {}, []
        for decision in np.unique(np.append(flat[firsts], flat[seconds]))[1:].tolist():
            # Where two decisions meet corner to corner, these heights join the rarer one up.
            heights = np.where(ranks < ranks[decision], -2.0, -0.5)
            heights[decision] = 1
            lines: Any = contour_generator(z=heights.take(framed), line_type="ChunkCombinedOffset").lines(0)
            corners, offsets = np.asarray(lines[0][0]), np.asarray(lines[1][0], int)
            column, row = np.floor(corners + 1e-6).astype(int).T
            places = np.searchsorted(edges, 2 * (row * width + column) + (corners[:, 1] - row > 1e-6))
            path, others = (
                crossings[places],
                flat[firsts[places]].astype(int) + flat[seconds[places]] - decision,
            )
            outlines[decision] = np.split(path, offsets[1:-1])
            boundaries += stretches(path, np.maximum(others[:-1], others[1:]) > decision, offsets)
        return SampledRegions(outlines, boundaries)

    def _crossings(self, firsts: Ints, seconds: Ints, flat: Ints) -> Floats:
        """Find where each edge's decision changes. One that leaves the grid ends at its inner node."""
        starts, ends = (self._framed_positions(places) for places in (firsts, seconds))
        inner = np.flatnonzero((flat[firsts] != _OUTSIDE) & (flat[seconds] != _OUTSIDE))
        near, step, own = starts[inner], (ends - starts)[inner] / 2, flat[firsts[inner]]
        for _ in range(_HALVINGS if len(inner) else 0):
            near += step * (self._decide(near + step) == own)[:, None]
            step /= 2
        starts[inner] = near + step
        return np.where((flat[firsts] == _OUTSIDE)[:, None], ends, starts)

    def _framed_positions(self, places: Ints) -> Floats:
        row, column = np.divmod(places, self._columns + 2)
        nodes = (row - 1).clip(0, self._rows - 1) * self._columns + (column - 1).clip(0, self._columns - 1)
        positions = self._positions(nodes)
        for place in np.flatnonzero(np.isin(nodes, list(self._moved))).tolist():
            positions[place] = self._moved[nodes[place]]
        return positions

    def _positions(self, nodes: Ints) -> Floats:
        row, column = np.divmod(nodes, self._columns)
        positions: Floats = (STEP * np.array([column, row]) + self._corner[:, None]).T
        return positions

    def _ranks(self, others: Ints) -> Ints:
        """Rank the decisions from the rarest. The last entry, which −1 finds, is for the outside."""
        size = max(self.decisions.max(), others.max(initial=0)) + 1
        counts = np.bincount(self.decisions[::2, ::2].ravel(), minlength=size)
        return np.append(counts.argsort(kind="stable").argsort(), size)


def _spread(cells: NDArray[Any]) -> NDArray[Any]:
    return cells.repeat(_CELL, axis=0).repeat(_CELL, axis=1)


def _per_cell(nodes: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
    """Combine the nodes of each coarse cell, those on its rim included."""
    for _ in range(2):
        combined = nodes[_CELL::_CELL]
        for start in range(_CELL):
            combined = combine(combined, nodes[start:-1:_CELL])
        nodes = combined.T
    return nodes


def stretches(corners: Floats, drawn: Bools, ends: Ints | None = None) -> list[Floats]:
    """Cut out the runs of segments that are `drawn`, from paths that end at those places in one array."""
    if ends is not None:
        drawn[ends[(ends > 0) & (ends < len(corners))] - 1] = False
    changes = np.flatnonzero(np.diff(drawn, prepend=False, append=False)).reshape(-1, 2)
    return [corners[start : stop + 1] for start, stop in changes.tolist()]
