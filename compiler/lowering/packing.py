"""What every packing obeys: stock, cover and crossings; and the rules about grid points."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import permutations

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged, stable_order
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.flat.model import TRUE
from puzzlec.compiler.lowering.builder import Builder
from puzzlec.compiler.packing.stock import Stock, left_by_others, stock_of
from puzzlec.compiler.space.grids import Cell, Vector, minus, plus
from puzzlec.compiler.space.placements import Placements
from puzzlec.compiler.space.shapes import connected_parts

_NOT_MADE = -1


def used(placements: Ints) -> Ints:
    """Placements are the first variables."""
    return 2 * placements + 2


class Packing:
    def __init__(self, puzzle: Definition, placements: Placements, builder: Builder) -> None:
        self.puzzle, self.placements, self.builder = puzzle, placements, builder
        self.space = placements.space
        builder.fresh(len(placements))

    def require_stock(self) -> None:
        stock, area = stock_of(self.puzzle), len(self.space.cells)
        for number, piece in enumerate(self.puzzle.pieces):
            _, least, most = stock[number]
            anyway = left_by_others(stock, number, area, self.puzzle.partial)
            if piece.most != 1 and least <= anyway.least and anyway.most <= most:
                # The area implies this row, so the remaining pieces may not lean on its bounds.
                stock[number] = Stock(anyway.size, 0, area)
            else:
                literals = used(self.placements.by_piece[number]).tolist()
                self.builder.count(literals, least, most, name=piece.name)

    def require_cover(self) -> list[Ints]:
        """Gives the cells' rows in each order that sweeps the region along its axes."""
        covering = self.placements.by_cell
        literals = covering.holding(used(covering.values))
        origins = self.builder.counts(literals, int(not self.puzzle.partial), 1, self._cell_name)
        sweeps = permutations(self.space.sites.T)
        return [origins[np.lexsort(axes[::-1])] for axes in sweeps]

    def _cell_name(self, number: int) -> str:
        cell, grid = self.space.cells[number], self.space.grid
        place = "".join(f"{axis[0]}{x}" for axis, x in zip(grid.axes[: grid.dimension], cell))
        return place + "".join("ud"[kind] for kind in cell[grid.dimension :])

    def filled(self, cells: Iterable[Cell]) -> list[int]:
        """For each cell, in reading order, the literal that says a piece is there."""
        numbers = sorted(map(self.space.numbers.__getitem__, cells))
        literals = self._filled
        for number in [number for number in numbers if literals[number] == _NOT_MADE]:
            inputs = used(self.placements.by_cell[number]).tolist()
            literals[number] = self.builder.any_exclusive(inputs, self._cell_name(number))
        return [literals[number] for number in numbers]

    @cached_property
    def _filled(self) -> list[int]:
        covering = self.placements.by_cell
        only = used(covering.reduced(np.minimum, covering.values, 0))
        literals = np.where(covering.lengths == 1, only, _NOT_MADE)
        return literals.tolist() if self.puzzle.partial else [TRUE] * len(covering)

    @cached_property
    def _visits(self) -> tuple[Ragged, Ints]:
        """The placements at each grid point, and for each a bit for each cell it has there."""
        cells, points = self.placements.cells, self.space.points
        corners = points.shape[1]
        at = points[cells.values].ravel()
        bits = (1 << self.space.kinds[cells.values, None] * corners + np.arange(corners)).ravel()
        order = stable_order(at)
        at, who = at[order], cells.owners[order // corners]
        is_first = np.ones(len(at), np.bool_)
        is_first[1:] = (at[1:] != at[:-1]) | (who[1:] != who[:-1])
        firsts = np.flatnonzero(is_first)
        visitors = Ragged.grouped(at[firsts], who[firsts], int(points.max()) + 1)
        return visitors, np.add.reduceat(bits[order], firsts)

    @property
    def at_points(self) -> Ragged:
        return self._visits[0]

    def _visits_where(self, test: Callable[[dict[Vector, Vector]], bool]) -> Bools:
        """The test is given the visiting cells: each one's offset from the point, and residue."""
        corners = self.space.grid.corners
        seats = [(tuple(-x for x in c), residue) for residue in corners for c in corners[residue]]
        patterns = self._visits[1]
        passes = np.zeros(1 << len(seats), np.bool_)
        for pattern in np.flatnonzero(np.bincount(patterns)).tolist():
            passes[pattern] = test(dict(s for bit, s in enumerate(seats) if pattern >> bit & 1))
        return passes[patterns]

    def forbid_crossings(self) -> None:
        def is_straight(seats: dict[Vector, Vector]) -> bool:
            return any(minus((0, 0), offset) in seats for offset in seats)

        passing = self.at_points.where(self._visits_where(is_straight))
        self.builder.counts(passing.holding(used(passing.values)), 0, 1, lambda point: f"x{point}")

    def _is_corner(self, seats: dict[Vector, Vector]) -> bool:
        grid = self.space.grid
        parts = connected_parts(seats, lambda s: [plus(s, d) for d in grid.side_offsets[seats[s]]])
        return min(map(len, parts)) <= grid.corner_cells

    def meetings(self, count: int, corners: bool) -> tuple[Ragged, Ints, Ints]:
        """The rows, with their bounds, that keep so many pieces from meeting at any point."""
        visitors, patterns = self._visits
        cells_there = np.bincount(self.space.points.ravel())
        count = min(count, int(cells_there.max()) + 1)  # more is no different, and may overflow
        counted = (
            self._visits_where(self._is_corner) if corners else np.ones(len(patterns), np.bool_)
        )
        # Where each cell must hold a piece of its own to break the rule, one clause says that some
        # piece takes two. If that piece is not counted, the rule can spare one more cell.
        wide = np.bitwise_count(patterns) > 1
        spare = (visitors.sums(wide & counted) == 0).astype(np.int64)
        as_clause = (cells_there <= count + spare) & (not self.puzzle.partial)
        rows = visitors.where(np.where(as_clause[visitors.owners], wide, counted))
        points = np.flatnonzero(cells_there >= count)
        rows, as_clause = rows.take(points), as_clause[points]
        high = np.where(as_clause, rows.lengths, min(count - 1, len(self.placements)))
        return rows.holding(used(rows.values)), as_clause.astype(np.int64), high
