"""The built-ins that list what pieces are called, and where they lie or could lie."""

from __future__ import annotations

from puzzlec.compiler.constraints.logic import negation
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.overlaps import Overlaps
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.evaluation.values import (
    Array,
    Fault,
    Guard,
    Guarded,
    PieceName,
    PieceSet,
    PlacedCopies,
    Value,
    as_list,
    expected,
    is_cell,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.pieces import Orientation, default_freedom, orientations, shape_of
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.vectors import Cell, minus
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


def _names(world: World, pieces: Value) -> list[str]:
    if isinstance(pieces, PlacedCopies):
        return list(world.pieces)
    members = [pieces] if isinstance(pieces, PieceName) else as_list(pieces)
    for member in members:
        if not isinstance(member, PieceName):
            raise expected("a piece", member, "for example: `names(pentominoes)`")
    return [member.name for member in members]


def _poses(world: World, value: Value) -> list[Orientation]:
    shape = world.shape(value)
    if not shape.cells:
        raise Fault("this shape has no cells", "draw a cell as `#`")
    world.spend(len(shape) * len(world.grid.turns) // 10)
    return sorted(orientations(world.grid, shape, default_freedom(world.grid)))


def _orientations(world: World, value: Value) -> list[Shape]:
    """Each is pushed into the top left corner, as a picture of it would be."""
    grid, shapes = world.grid, []
    for sites in _poses(world, value):
        corner = tuple(min(axis) // grid.period * grid.period for axis in zip(*sites))
        shapes.append(shape_of(grid, (minus(site, corner) for site in sites)))
    return shapes


def _placements(world: World, value: Value) -> list[Shape]:
    is_list_of_shapes = isinstance(value, list) and not any(map(is_cell, value))
    is_several = is_list_of_shapes or isinstance(value, PieceSet | Array)
    members = as_list(value) if is_several else [value]
    space, shapes = world.space, []
    for pose in dict.fromkeys(pose for member in members for pose in _poses(world, member)):
        anchors = space.anchors(pose)
        world.spend(len(anchors) * max(1, len(pose) // 4))
        for numbers in space.laid(pose, anchors).tolist():
            shapes.append(Shape(frozenset(space.cells[number] for number in numbers)))
    return shapes


FUNCTIONS = {
    "cells_of": Function(1, 1, cells_of),
    "names": Function(1, 1, _names),
    "orientations": Function(1, 1, _orientations),
    "placements": Function(1, 1, _placements),
}
