"""`no 4 pieces meet` and `no 3 corners meet`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.checker import Checker, Judge, Studied
from puzzlec.compiler.constraints.signatures import Reader
from puzzlec.compiler.evaluation.values import Fault, as_number
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.packing import used
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.packing.surroundings import Seats
from puzzlec.compiler.space.grids import Vector, plus
from puzzlec.compiler.space.pieces import Orientation
from puzzlec.compiler.space.shapes import connected_parts
from puzzlec.compiler.space.space import Space
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Leaf, Operand
from puzzlec.grammar import syntax


@dataclass(eq=False)
class NoMeeting(Leaf):
    count: int
    corners: bool
    is_geometric = True

    def value(self, judge: Judge) -> bool:
        visits = Counter[Vector]()
        for piece in judge.pieces:
            visits.update(judge.checker.remembered(_points, piece, self.corners))
        judge.checker.evaluations += len(judge.pieces)
        return max(visits.values(), default=0) < self.count

    def key(self, keys: TermKeys) -> Hashable:
        return self.count, self.corners

    def literal(self, lowering: Lowering) -> int:
        at_least = lowering.numbers.at_least
        rows, lows, highs = self._rows(lowering)
        within = []
        for row, low, high in zip(rows.lists(), lows.tolist(), highs.tolist()):
            tally = Number.of_flags((literal, 1) for literal in row)
            within += [at_least(tally, low), negated(at_least(tally, high + 1))]
        return lowering.builder.all(within)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            lowering.builder.counts(*self._rows(lowering))
        return holds

    def _rows(self, lowering: Lowering) -> tuple[Ragged, Ints, Ints]:
        """The rows, with their bounds, that keep so many pieces from meeting at any point."""
        surroundings = lowering.facts.surroundings
        space, (visitors, patterns) = surroundings.space, surroundings.visits
        cells_there = np.bincount(space.points.ravel())
        count = min(self.count, int(cells_there.max()) + 1)  # more may overflow, to no effect
        if self.corners:
            counted = surroundings.visits_where(partial(_is_corner, space))
        else:
            counted = np.ones(len(patterns), np.bool_)
        # Where each cell must hold a piece of its own to break the rule, one clause says that some
        # piece takes two. If that piece is not counted, the rule can spare one more cell.
        takes_two = np.bitwise_count(patterns) > 1
        spare = (visitors.sums(takes_two & counted) == 0).astype(np.int64)
        as_clause = (cells_there <= count + spare) & (not lowering.puzzle.partial)
        rows = visitors.where(np.where(as_clause[visitors.owners], takes_two, counted))
        points = np.flatnonzero(cells_there >= count)
        rows, as_clause = rows.take(points), as_clause[points]
        high = np.where(as_clause, rows.lengths, min(count - 1, lowering.facts.placement_count))
        return rows.holding(used(rows.values)), as_clause.astype(np.int64), high


def _is_corner(space: Space, seats: Seats) -> bool:
    grid = space.grid

    def neighbours(seat: Vector) -> list[Vector]:
        return [plus(seat, step) for step in grid.side_offsets[seats[seat]]]

    return min(map(len, connected_parts(seats, neighbours))) <= grid.corner_cells


def _points(checker: Checker, piece: Studied, corners: bool) -> list[Vector]:
    """The grid points that a piece has, or only its convex corners."""
    orientation, shift = piece.pose
    return [plus(point, shift) for point in checker.remembered(_pose_points, orientation, corners)]


def _pose_points(checker: Checker, orientation: Orientation, corners: bool) -> list[Vector]:
    grid, around = checker.grid, defaultdict(list)
    for cell in map(grid.cell, orientation):
        for point in grid.points(cell):
            around[point].append(cell)
    if not corners:
        return list(around)
    return [
        point
        for point, cells in around.items()
        if min(map(len, connected_parts(cells, grid.neighbours))) <= grid.corner_cells
    ]


def no_meeting(world: World, node: syntax.NoMeeting, read: Reader) -> Operand:
    count = read(node.count, as_number)
    if count < 2:
        raise error(f"it takes at least 2 {node.what} to meet", node.count.span)
    if node.what == "corners" and not world.space.grid.corner_cells:
        raise Fault(f"{world.grid.name} have no corners", "`no 4 pieces meet` has a meaning here")
    return NoMeeting(count, node.what == "corners") if world.space and world.pieces else True
