"""The built-ins that list what pieces are called, and where they lie or could lie."""

from __future__ import annotations

from puzzlec.compiler.constraints.logic import negation
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.overlaps import Overlaps
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.evaluation.values import Guard, Guarded, Value
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.terms import Copy, Operand


def cells_of(world: World, piece: Value) -> list[Value]:
    """Those of a placed piece, or of all the copies of the pieces that are named."""
    names = None if isinstance(piece, Copy) else world.piece_names(piece)

    def covers(cell: Cell) -> Operand:
        if names is None:
            return Overlaps(piece, "overlaps", frozenset([cell]))
        copy = Copy()
        misses = negation(Overlaps(copy, "overlaps", frozenset([cell])))
        return negation(for_every(Guard(((copy, names),)), misses))

    world.spend(len(world.space.cells))
    return [Guarded(Guard((), covers(cell)), cell) for cell in world.space.cells]


FUNCTIONS = {"cells_of": Function(1, 1, cells_of)}
