"""The functions and values that every spec has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.constraints import registered
from puzzlec.compiler.constraints.signatures import MANY, Function, of_cell
from puzzlec.compiler.evaluation import list_functions, piece_functions, places
from puzzlec.compiler.evaluation.clues import marks
from puzzlec.compiler.evaluation.graph_files import GRAPH_FORM
from puzzlec.compiler.evaluation.scopes import Lazy
from puzzlec.compiler.evaluation.values import (
    Fault,
    PieceName,
    PieceSet,
    PlacedCopies,
    Value,
    as_number,
    as_scalar,
    as_text,
    expected,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.grids import GRIDS, Cell
from puzzlec.compiler.space.pieces import polyforms
from puzzlec.compiler.space.sets import SET_NAMES, drawn_set, home_of
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import pack


def _ensure(world: World, condition: Value, message: Value) -> bool:
    if not isinstance(condition, bool):
        raise expected("a fixed condition", condition)
    if not condition:
        raise Fault(str(as_scalar(message.value() if type(message) is Lazy else message)))
    return True


def _graph_part(part: int, world: World, graph: Value) -> Value:
    if not isinstance(graph, tuple) or len(graph) != 2:
        help = GRAPH_FORM if isinstance(graph, str) else None
        raise expected("a graph, which is a pair (vertices, edges)", graph, help)
    return graph[part]


def _grouped(world: World, keys: Ints) -> list[Shape]:
    """Shapes of the cells that have equal rows in `keys`."""
    cells, (values, lines) = world.space.cells, np.unique(pack(keys), return_inverse=True)
    groups = Ragged.grouped(lines, np.arange(len(cells)), len(values)).lists()
    return [Shape.in_order([cells[number] for number in group]) for group in groups]


def _lines(axis: str, world: World) -> list[Shape]:
    """Cells that agree on an axis, and on the layer."""
    world.need_grid()
    if axis not in world.grid.axes:
        raise Fault(f"the {world.grid.name} grid has no {axis}s")
    axes = [n for n, name in enumerate(world.grid.axes) if name in ("layer", axis)]
    return _grouped(world, world.space.coordinates[:, axes])


def _diagonals(world: World) -> list[Shape]:
    coordinates = world.space.coordinates
    if not world.grid.diagonals:
        raise Fault(f"the {world.grid.name} grid has no diagonals")
    layers = coordinates[:, : world.grid.dimension - 2]
    keys = (np.column_stack([layers, coordinates @ form]) for form in world.grid.diagonals)
    return [line for own in keys for line in _grouped(world, own)]


def _blocks(world: World, *sides: Value) -> list[Shape]:
    sizes = [1] * (world.grid.dimension - len(sides)) + [as_number(side) for side in sides]
    if min(sizes) < 1 or len(sizes) > world.grid.dimension:
        raise Fault(f"blocks need {world.grid.dimension} sides of at least 1")
    coordinates = world.space.coordinates[:, : len(sizes)]
    offsets = coordinates - coordinates.min(axis=0)
    return _grouped(world, offsets // [min(size, MANY) for size in sizes])


def _neighbours(by_point: bool, world: World, cell: Cell) -> Shape:
    key = _neighbours, by_point, cell
    if key not in world.remembered:
        world.remembered[key] = Shape.in_order(world.space.neighbours_inside(cell, by_point))
    shape: Shape = world.remembered[key]
    return shape


def _polyforms(world: World, size: Value) -> PieceSet:
    world.need_grid()
    if as_number(size) < 1:
        raise Fault("a polyform has at least one cell")
    if (PieceSet, size) not in world.remembered:  # its members note the names that they are given
        world.remembered[PieceSet, size] = _generated(size, polyforms(world.grid, size))
    found: PieceSet = world.remembered[PieceSet, size]
    return found


def _generated(size: int, shapes: Sequence[Shape]) -> PieceSet:
    members = (PieceName(f"P{size}_{number}", shape) for number, shape in enumerate(shapes, 1))
    return PieceSet(tuple(members), generated=True)


def _named_set(name: str, world: World) -> PieceSet:
    world.need_grid()
    home = home_of(name, world.grid)
    if home not in (world.grid, world.grid.flat):
        message = f"`{name}` is for the {home.name} grid, not the {world.grid.name} grid"
        raise Fault(message, f"add `grid {home.name}`")
    if size := home.polyform_sets.get(name):
        return _generated(size, [world.shape_of(shape) for shape in polyforms(home, size)])
    drawn = drawn_set(home, name)
    members = (PieceName(piece, world.shape_of(cells)) for piece, cells in drawn.items())
    return PieceSet(tuple(members), generated=False)


def _figure(name: str) -> Function:
    """It takes as many sides as on any grid; the world knows how many on this one."""
    figures = [grid.figures[name] for grid in GRIDS.values() if name in grid.figures]
    counts = [count for figure in figures for count in figure.side_counts]
    return Function(min(counts), max(counts), lambda world, *sides: world.figure(name, *sides))


_FUNCTIONS = {
    "around": of_cell(partial(_neighbours, True)),
    "blocks": Function(2, 3, _blocks),
    "edges": Function(1, 1, partial(_graph_part, 1)),
    "ensure": Function(2, 2, _ensure),
    "marks": Function(1, 1, marks),
    "neighbours": of_cell(partial(_neighbours, False)),
    "polyforms": Function(1, 1, _polyforms),
    "shape": Function(1, 1, World.shape),
    "str": Function(1, 1, lambda world, value: as_text(value)),
    "vertices": Function(1, 1, partial(_graph_part, 0)),
    **list_functions.FUNCTIONS,
    **piece_functions.FUNCTIONS,
    **places.FUNCTIONS,
    **{name: _figure(name) for grid in GRIDS.values() for name in grid.figures},
}


def functions() -> dict[str, Function]:
    """Those of the constraints too."""
    return _FUNCTIONS | registered("FUNCTIONS")


VALUES: dict[str, Callable[[World], Value]] = {
    "true": lambda world: True,
    "false": lambda world: False,
    "True": lambda world: True,
    "False": lambda world: False,
    "bool": lambda world: [False, True],
    "cells": lambda world: world.space.region,
    "rows": partial(_lines, "row"),
    "columns": partial(_lines, "column"),
    "layers": partial(_lines, "layer"),
    "diagonals": _diagonals,
    "pieces": lambda world: PlacedCopies(frozenset(world.pieces)),
    **places.VALUES,
    **{name: partial(_named_set, name) for name in SET_NAMES},
}
