"""`filled(cell)` and `covered(shape)`."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.signatures import Function, of_cell
from puzzlec.compiler.evaluation.values import Value
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Kind, Leaf, Operand


@dataclass(eq=False)
class Filled(Leaf):
    cell: Cell
    is_geometric = True

    def value(self, judge: Judge) -> bool:
        return self.cell in judge.owner

    def key(self, keys: TermKeys) -> Hashable:
        return keys.cell(self.cell)

    def literal(self, lowering: Lowering) -> int:
        return lowering.packing.filled([self.cell])[0]


@dataclass(eq=False)
class Covered(Leaf):
    cells: frozenset[Cell]
    kind: Kind = "number"
    is_geometric = True

    def value(self, judge: Judge) -> int:
        return len(judge.occupied & self.cells)

    def key(self, keys: TermKeys) -> Hashable:
        return frozenset(map(keys.cell, self.cells))

    def number(self, lowering: Lowering) -> Number:
        return lowering.numbers.tally(self.counted_literals(lowering))

    def counted_literals(self, lowering: Lowering) -> list[int]:
        return lowering.packing.filled(self.cells)


def _filled(world: World, cell: Cell) -> Operand:
    return Filled(cell) if cell in world.space.region.cells and world.pieces else False


def _covered(world: World, shape: Value) -> Operand:
    cells = world.shape(shape).cells & world.space.region.cells
    world.spend(len(cells) // 20)
    return Covered(cells) if cells and world.pieces else 0


FUNCTIONS = {"covered": Function(1, 1, _covered), "filled": of_cell(_filled)}
