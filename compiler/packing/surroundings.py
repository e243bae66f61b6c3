"""What lies round each placement. It depends on no rule, so a puzzle works it out once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged, stable_order, without
from puzzlec.compiler.space.grids import Vector
from puzzlec.compiler.space.placements import Placements
from puzzlec.compiler.space.space import OUTSIDE

# The cells that a placement has at one grid point: each one's offset from it, and its residue.
Seats = dict[Vector, Vector]


class Visits(NamedTuple):
    visitors: Ragged  # the placements at each grid point
    patterns: Ints  # for each of those, a bit for each cell that it has there


class Surroundings:
    def __init__(self, placements: Placements) -> None:
        self.placements, self.space = placements, placements.space
        self.halos = cache(self._halos)

    def neighbours(self, by_point: bool) -> Ints:
        """Those of each cell."""
        return self.space.surroundings if by_point else self.space.sides

    def _halos(self, by_point: bool) -> Ragged:
        """The cells next to each placement."""
        cells, size = self.placements.cells, len(self.space.cells)
        around = self.neighbours(by_point)[cells.values]
        keys = (cells.owners[:, None] * size + around)[around != OUTSIDE]
        owners, halo = np.divmod(without(keys, cells.owners * size + cells.values), size)
        return Ragged.grouped(owners, halo, len(cells))

    @cached_property
    def sole_placements(self) -> dict[int, int]:
        """For each cell that only one placement covers, that one."""
        covering = self.placements.by_cell
        cells = np.flatnonzero(covering.lengths == 1)
        return dict(zip(cells.tolist(), covering.values[covering.starts[cells]].tolist()))

    @cached_property
    def visits(self) -> Visits:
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
        return Visits(visitors, np.add.reduceat(bits[order], firsts))

    def visits_where(self, test: Callable[[Seats], bool]) -> Bools:
        corners = self.space.grid.corners
        seats = [(tuple(-x for x in c), residue) for residue in corners for c in corners[residue]]
        patterns = self.visits.patterns
        passes = np.zeros(1 << len(seats), np.bool_)
        for pattern in np.flatnonzero(np.bincount(patterns)).tolist():
            passes[pattern] = test(dict(s for bit, s in enumerate(seats) if pattern >> bit & 1))
        return passes[patterns]
