"""`X touches boundary`, and the other edges of the region."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from puzzlec.basics.diagnostics import error, suggestion
from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.checker import Checker, Judge, Studied
from puzzlec.compiler.constraints.signatures import Reader
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.packing.statics import Statics
from puzzlec.compiler.space.space import OUTSIDE, Space
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Copy, CopyTerm, Operand
from puzzlec.grammar import syntax

# The axis whose first or last cells each edge names.
EXTREMES = {
    "top": ("row", min),
    "bottom": ("row", max),
    "left": ("column", min),
    "right": ("column", max),
    "front": ("layer", min),
    "back": ("layer", max),
}
EDGES = ("boundary", "outer boundary", "hole", *EXTREMES)


@dataclass(eq=False)
class Touches(CopyTerm):
    edge: str

    def value(self, judge: Judge) -> bool:
        return judge.checker.remembered(_touches, judge.bound[self.copy], self.edge)

    def key(self, keys: TermKeys) -> Hashable:
        return keys.copy(self.copy), self.edge

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Bools:
        return statics.placements.overlap(_cells_along(statics.space, self.edge)) > 0


def _touches(checker: Checker, piece: Studied, edge: str) -> bool:
    if edge in EXTREMES:
        axis, last = checker.remembered(_extreme, edge)
        return any(cell[axis] == last for cell in piece.cells)
    beyond = piece.beside - checker.space.region.cells
    if edge == "hole":
        return bool(beyond & checker.space.holes)
    return bool(beyond if edge == "boundary" else beyond - checker.space.holes)


def _extreme(checker: Checker, edge: str) -> tuple[int, int]:
    name, pick = EXTREMES[edge]
    axis = checker.grid.axes.index(name)
    return axis, pick(cell[axis] for cell in checker.space.cells)


def _cells_along(space: Space, edge: str) -> Bools:
    if edge in EXTREMES:
        axis, pick = EXTREMES[edge]
        places = space.coordinates[:, space.grid.axes.index(axis)]
        return np.asarray(places == pick(places.tolist()))
    open_sides: Ints = (space.sides == OUTSIDE).sum(axis=1)
    if edge == "boundary":
        return open_sides > 0
    hole_sides = np.zeros_like(open_sides)
    for hole in space.holes:
        rim = space.region.cells.intersection(space.neighbours(hole))
        hole_sides[[space.numbers[cell] for cell in rim]] += 1
    return hole_sides > 0 if edge == "hole" else open_sides > hole_sides


def _predicate(world: World, node: syntax.PieceRule, copy: Copy, read: Reader) -> Operand:
    name, axes = node.objects[0], world.grid.axes
    assert isinstance(name, syntax.Name)
    edges = [edge for edge in EDGES if edge not in EXTREMES or EXTREMES[edge][0] in axes]
    if name.name not in edges:
        help = suggestion(name.name, edges) or f"a piece can touch: {', '.join(edges)}"
        raise error(f"a piece cannot touch `{name.name}`", name.span, help)
    return Touches(copy, name.name)


PREDICATES = {"touches": _predicate}
