"""What some solutions all share, and the ways in which another could differ from it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlec.compiler.definition import Arrangement
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.extension import holds
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.space.vectors import Cell
from puzzlec.solution import Solution


@dataclass(frozen=True)
class CommonGround:
    facts: Facts
    arrangement: Arrangement
    empty_cells: frozenset[Cell]

    @staticmethod
    def of(facts: Facts, solution: Solution) -> CommonGround:
        cells = facts.placements.space.region.cells if facts.puzzle.pieces else frozenset()
        empty = cells.difference(*(placed.cells for placed in solution.pieces))
        return CommonGround(facts, solution.arrangement, empty)

    def shared_with(self, other: Solution) -> CommonGround:
        own = self.arrangement
        pieces = tuple(sorted(set(own.pieces) & set(other.pieces)))
        values = {name: v for name, v in own.variables.items() if other.variables[name] == v}
        empty = self.empty_cells.difference(*(placed.cells for placed in other.pieces))
        return CommonGround(self.facts, Arrangement(pieces, values), empty)

    @cached_property
    def _value_literals(self) -> list[list[int]]:
        values = self.arrangement.variables
        known = (own for own in self.facts.puzzle.variables if own.name in values)
        return [self.facts.literals_of_value(own, values[own.name]) for own in known]

    @cached_property
    def _piece_departures(self) -> list[int]:
        numbers = (self.facts.placements.number_of(*placed) for placed in self.arrangement.pieces)
        return [negated(holds(number)) for number in numbers]

    @cached_property
    def departures(self) -> list[int]:
        """Literals of which one is true just when a solution lacks something that is shared."""
        literals = [negated(literal) for own in self._value_literals for literal in own]
        if self.empty_cells:
            placements = self.facts.placements
            intruders = placements.overlap(placements.space.mask(self.empty_cells))
            literals += map(holds, np.flatnonzero(intruders).tolist())
        return self._piece_departures + literals

    @property
    def single_departures(self) -> list[int]:
        """One for each shared piece and value, so that many may be true together."""
        return self._piece_departures + [negated(own[0]) for own in self._value_literals if own]
