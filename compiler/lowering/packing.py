"""What every packing obeys: stock, cover and crossings."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations

import numpy as np

from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.extension import holds
from puzzlec.compiler.flat.model import TRUE
from puzzlec.compiler.lowering.builder import Builder
from puzzlec.compiler.packing.stock import Stock, left_by_others, stock_of
from puzzlec.compiler.packing.surroundings import Seats
from puzzlec.compiler.space.grids import Cell, minus


def used(placements: Ints) -> Ints:
    """Placements are the first variables."""
    return 2 * placements + 2


class Packing:
    def __init__(self, facts: Facts, builder: Builder) -> None:
        self.puzzle, self.placements, self.builder = facts.puzzle, facts.placements, builder
        self.space = self.placements.space
        self.surroundings = facts.surroundings
        self._filled: dict[int, int] = {}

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
        return self.space.grid.label(self.space.cells[number])

    def filled(self, cells: Iterable[Cell]) -> list[int]:
        """For each cell, in reading order, the literal that says a piece is there."""
        numbers = sorted(map(self.space.numbers.__getitem__, cells))
        if not self.puzzle.partial:
            return [TRUE] * len(numbers)
        sole = self.surroundings.sole_placements
        return [holds(sole[cell]) if cell in sole else self._any_on(cell) for cell in numbers]

    def _any_on(self, cell: int) -> int:
        if cell not in self._filled:
            inputs = used(self.placements.by_cell[cell]).tolist()
            self._filled[cell] = self.builder.any_exclusive(inputs, self._cell_name(cell))
        return self._filled[cell]

    def any_used(self, chosen: Bools) -> int:
        placements = np.flatnonzero(chosen)
        owners = set(self.placements.by_piece.owners[placements].tolist())
        if len(owners) == 1 and self.placements.pieces[owners.pop()].most == 1:
            return self.builder.any_exclusive(used(placements).tolist())
        return self.builder.any(used(placements).tolist())

    def slots(self, subjects: Bools) -> list[Ints]:
        """Splits placements into sets that each hold at most one placed copy."""
        slots: list[Ints] = []
        for number, piece in enumerate(self.placements.pieces):
            own = self.placements.by_piece[number]
            own = own[subjects[own]]
            slots += [own] if piece.most == 1 and len(own) else list(own[:, None])
        return slots

    def forbid_crossings(self) -> None:
        def is_straight(seats: Seats) -> bool:
            return any(minus((0, 0), offset) in seats for offset in seats)

        surroundings = self.surroundings
        passing = surroundings.visits.visitors.where(surroundings.visits_where(is_straight))
        self.builder.counts(passing.holding(used(passing.values)), 0, 1, lambda point: f"x{point}")
