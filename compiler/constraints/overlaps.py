"""`X inside`, `overlaps` or `crosses` a shape, and `X covers` a cell."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from puzzlec.basics.diagnostics import warning
from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.logic import conjunction
from puzzlec.compiler.constraints.select import is_open_cell, possible_values, select
from puzzlec.compiler.constraints.signatures import Reader
from puzzlec.compiler.evaluation.values import Value, as_rule, is_cell
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.packing.statics import Statics
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Copy, CopyTerm, Operand
from puzzlec.grammar import syntax


@dataclass(eq=False)
class Overlaps(CopyTerm):
    relation: str  # inside, overlaps or crosses
    cells: frozenset[Cell]

    def value(self, judge: Judge) -> bool:
        own = judge.bound[self.copy].cells
        if self.relation == "inside":
            return self.cells.issuperset(own)
        if self.relation == "overlaps":
            return not self.cells.isdisjoint(own)
        return not self.cells.isdisjoint(own) and not self.cells.issuperset(own)

    def key(self, keys: TermKeys) -> Hashable:
        return self.relation, keys.copy(self.copy), frozenset(map(keys.cell, self.cells))

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Bools:
        sizes = statics.placements.cells.lengths
        there = statics.placements.overlap(statics.space.mask(self.cells))
        if self.relation == "inside":
            return np.equal(there, sizes)
        if self.relation == "overlaps":
            return there > 0
        return (there > 0) & (there < sizes)


def _of_shape(world: World, node: syntax.PieceRule, copy: Copy, read: Reader) -> Operand:
    return Overlaps(copy, node.relation, read(node.objects[0], world.shape).cells)


def _of_cells(world: World, node: syntax.PieceRule, copy: Copy, read: Reader) -> Operand:
    place = node.objects[0]
    rule: Operand = read(place, lambda value: _covers(world, copy, value, place))
    return rule


def _covers(world: World, copy: Copy, value: Value, node: syntax.Expression) -> Value:
    def covers(cell: Value) -> Operand:
        return Overlaps(copy, "overlaps", frozenset([world.cell(cell)]))

    if is_open_cell(value):
        cases = {cell: covers(cell) for cell in possible_values(value)}
        return as_rule(select(value, cases))
    cells = [value] if is_cell(value) else list(world.shape(value))
    for cell in cells:
        if world.cell(cell) not in world.space.region.cells:
            world.warnings.append(warning(f"{cell} is outside the region", node.span))
    return conjunction(map(covers, cells))


PREDICATES = {"covers": _of_cells, "crosses": _of_shape, "inside": _of_shape, "overlaps": _of_shape}
