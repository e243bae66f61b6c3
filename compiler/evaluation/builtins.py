"""The functions and values that every spec has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation import arithmetic, logic
from puzzlec.compiler.evaluation.clues import marks
from puzzlec.compiler.evaluation.graph_files import GRAPH_FORM
from puzzlec.compiler.evaluation.values import (
    Array,
    Choices,
    Fault,
    Guarded,
    Lookup,
    PieceName,
    PieceSet,
    PlacedCopies,
    Value,
    as_items,
    as_list,
    as_number,
    as_rule,
    as_scalar,
    as_text,
    expected,
    is_collection,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.grids import CUBE, SQUARE, Cell
from puzzlec.compiler.space.pieces import polyforms
from puzzlec.compiler.space.sets import SETS
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import pack

MANY = 1 << 30


@dataclass(frozen=True)
class Function:
    least: int  # arguments
    most: int
    run: Callable[..., Value]  # takes the World, then the arguments


def _items(world: World, arguments: Sequence[Value]) -> Sequence[Value]:
    """`all(a, b)` and `all([a, b])` mean the same."""
    only = len(arguments) == 1 and (is_collection(arguments[0]) or type(arguments[0]) is tuple)
    items = as_items(arguments[0]) if only else arguments
    world.spend(len(items) // 2)
    return items


def _over_items(function: Callable[[Sequence[Value]], Value]) -> Function:
    def run(world: World, *arguments: Value) -> Value:
        if len(arguments) == 1 and _may_be_missing(arguments[0]):
            return _of_chosen(partial(run, world), arguments[0])
        return function(_items(world, arguments))

    return Function(1, MANY, run)


def _may_be_missing(value: Value) -> bool:
    return isinstance(value, Choices) and logic.may_miss(value.index, value.cases)


def _of_chosen(function: Callable[[Value], Value], lists: Choices) -> Value:
    """A list whose index is out of range has no sum or length, not even 0."""
    return logic.select(lists.index, {key: function(own) for key, own in lists.cases.items()})


def _all_different(world: World, *arguments: Value) -> Value:
    """Given several lists, it could mean that the lists differ or that their items do."""
    if len(arguments) > 1:
        is_unclear = any(map(is_collection, arguments))
    else:
        items = arguments[0] if isinstance(arguments[0], list | tuple) else []
        arrays = [item for item in items if isinstance(item, Array)]
        is_unclear = any(world.declared[array.name] is array for array in arrays)
    if is_unclear:
        help = "for all their items write `all_different(a + b)`; to compare them whole, `a != b`"
        raise Fault("`all_different` of several arrays or lists has two meanings", help)
    return _over_items(logic.all_different).run(world, *arguments)


def _all(items: Sequence[Value]) -> t.Operand:
    pairs = map(logic.unguarded, items)
    return logic.conjunction([logic.for_every(guard, as_rule(rule)) for guard, rule in pairs])


def _any(items: Sequence[Value]) -> t.Operand:
    return logic.disjunction(
        [
            logic.negation(logic.for_every(guard, logic.negation(as_rule(rule))))
            for guard, rule in map(logic.unguarded, items)
        ]
    )


def _count(items: Sequence[Value]) -> t.Operand:
    pairs = map(logic.unguarded, items)
    return arithmetic.total(Guarded(guard, _counted(item)) for guard, item in pairs)


def _counted(item: Value) -> t.Operand:
    if isinstance(item, t.Copy):
        return True
    return item.number if isinstance(item, Lookup) else as_rule(item)


def _extreme(function: arithmetic.Function, items: Sequence[Value]) -> t.Operand:
    if not items:
        raise Fault(f"`{function}` of nothing")
    return arithmetic.applied(function, as_list(items))


def _len(world: World, value: Value) -> Value:
    if _may_be_missing(value):
        return _of_chosen(partial(_len, world), value)
    if isinstance(value, t.Copy):
        return t.Size(value)
    if isinstance(value, range):
        return len(value)
    items = world.shape(value).ordered if isinstance(value, PieceName) else as_items(value)
    if not isinstance(items, list) or not any(type(item) is Guarded for item in items):
        return len(items)
    return arithmetic.total(Guarded(logic.unguarded(item)[0], 1) for item in items)


def _zip(world: World, *collections: Value) -> list[Value]:
    lists = [as_list(collection) for collection in collections]
    if len(set(map(len, lists))) > 1:
        raise Fault(f"`zip` of unequal lengths: {' and '.join(str(len(one)) for one in lists)}")
    world.spend(len(lists[0]))
    return list(zip(*lists))


def _enumerate(world: World, collection: Value) -> list[Value]:
    return _zip(world, range(len(as_list(collection))), collection)


def _ensure(world: World, condition: Value, message: Value) -> bool:
    if not isinstance(condition, bool):
        raise expected("a fixed condition", condition)
    if not condition:
        raise Fault(str(as_scalar(message)))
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
    return [Shape(frozenset(map(cells.__getitem__, group))) for group in groups]


def _lines(axis: str, world: World) -> list[Shape]:
    """Cells that agree on an axis, and on the layer."""
    world.need_grid()
    if axis not in world.grid.axes:
        raise Fault(f"the {world.grid.name} grid has no {axis}s")
    places = [n for n, name in enumerate(world.grid.axes) if name in ("layer", axis)]
    return _grouped(world, world.space.coordinates[:, places])


def _diagonals(world: World) -> list[Shape]:
    places = world.space.coordinates
    layers = places[:, : world.grid.dimension - 2]
    keys = (np.column_stack([layers, places @ form]) for form in world.grid.diagonals)
    return [line for own in keys for line in _grouped(world, own)]


def _blocks(world: World, *sides: Value) -> list[Shape]:
    sizes = [1] * (world.grid.dimension - len(sides)) + [as_number(side) for side in sides]
    if min(sizes) < 1 or len(sizes) > world.grid.dimension:
        raise Fault(f"blocks need {world.grid.dimension} sides of at least 1")
    places = world.space.coordinates[:, : len(sizes)]
    return _grouped(world, (places - places.min(axis=0)) // [min(size, MANY) for size in sizes])


def _of_cell(function: Callable[[World, Cell], Value]) -> Function:
    """The cell may be a variable."""

    def run(world: World, *arguments: Value) -> Value:
        cell: Value = arguments if len(arguments) > 1 else arguments[0]
        if not logic.is_open_cell(cell):
            return function(world, world.cell(cell))
        values = logic.possible_values(cell)
        return logic.select(cell, {value: function(world, world.cell(value)) for value in values})

    return Function(1, 3, run)


def _neighbours(by_point: bool, world: World, cell: Cell) -> Shape:
    return Shape(world.space.region.cells.intersection(world.grid.neighbours(cell, by_point)))


def _filled(world: World, cell: Cell) -> t.Operand:
    return t.Filled(cell) if cell in world.space.region.cells and world.pieces else False


def _covered(world: World, shape: Value) -> t.Operand:
    cells = world.shape(shape).cells & world.space.region.cells
    world.spend(len(cells) // 20)
    return t.Covered(cells) if cells and world.pieces else 0


def _polyforms(world: World, size: Value) -> PieceSet:
    world.need_grid()
    if as_number(size) < 1:
        raise Fault("a polyform has at least one cell")
    return _generated(size, polyforms(world.grid, size))


def _generated(size: int, shapes: Sequence[Shape]) -> PieceSet:
    members = (PieceName(f"P{size}_{number}", shape) for number, shape in enumerate(shapes, 1))
    return PieceSet(tuple(members), generated=True)


def _check_grid(name: str, world: World) -> None:
    world.need_grid()
    grid = SETS[name].grid if name in SETS else SQUARE
    if grid is not world.grid and (grid, world.grid) != (SQUARE, CUBE):
        message = f"`{name}` is for the {grid.name} grid, not the {world.grid.name} grid"
        raise Fault(message, f"add `grid {grid.name}`")


def _named_set(name: str, world: World) -> PieceSet:
    _check_grid(name, world)
    named = SETS[name]
    members = (PieceName(piece, world.shape_of(named.cells(piece))) for piece in named.pictures)
    return PieceSet(tuple(members), generated=False)


def _hexominoes(world: World) -> PieceSet:
    _check_grid("hexominoes", world)
    return _generated(6, [world.shape_of(shape) for shape in polyforms(SQUARE, 6)])


def _figure(name: str, least: int, most: int) -> Function:
    return Function(least, most, lambda world, *sides: world.figure(name, *sides))


FUNCTIONS = {
    "abs": Function(1, 1, lambda world, value: arithmetic.applied("abs", [value])),
    "all": _over_items(_all),
    "all_different": Function(1, MANY, _all_different),
    "any": _over_items(_any),
    "around": _of_cell(partial(_neighbours, True)),
    "aztec": _figure("aztec", 1, 1),
    "blocks": Function(2, 3, _blocks),
    "box": _figure("box", 2, 3),
    "count": _over_items(_count),
    "covered": Function(1, 1, _covered),
    "edges": Function(1, 1, partial(_graph_part, 1)),
    "ensure": Function(2, 2, _ensure),
    "enumerate": Function(1, 1, _enumerate),
    "filled": _of_cell(_filled),
    "hexagon": _figure("hexagon", 1, 1),
    "len": Function(1, 1, _len),
    "marks": Function(1, 1, lambda world, text: marks(text)),
    "max": _over_items(partial(_extreme, "max")),
    "min": _over_items(partial(_extreme, "min")),
    "neighbours": _of_cell(partial(_neighbours, False)),
    "placed": Function(
        1, MANY, lambda world, *names: t.OverPieces(t.Copy(), world.piece_names(names), 1, "number")
    ),
    "polyforms": Function(1, 1, _polyforms),
    "shape": Function(1, 1, World.shape),
    "str": Function(1, 1, lambda world, value: as_text(value)),
    "sum": _over_items(arithmetic.total),
    "triangle": _figure("triangle", 1, 1),
    "unique": _over_items(lambda items: list({as_scalar(item): item for item in items}.values())),
    "vertices": Function(1, 1, partial(_graph_part, 0)),
    "zip": Function(1, MANY, _zip),
}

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
    "hexominoes": _hexominoes,
    **{name: partial(_named_set, name) for name in SETS},
}
