"""The ways in which a spec can write a constraint: as a function, or as a piece's predicate."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from puzzlec.compiler.constraints.select import is_open_cell, may_miss, possible_values, select
from puzzlec.compiler.evaluation.values import Choices, Value, as_items, is_collection
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.terms import Copy, Operand
from puzzlec.grammar import syntax

MANY = 1 << 30

# Evaluates an expression, then narrows its value; a Fault in either points at the expression.
Reader = Callable[[syntax.Expression, Callable[[Value], Value]], Value]
Predicate = Callable[[World, syntax.PieceRule, Copy, Reader], Operand]


@dataclass(frozen=True)
class Function:
    least: int  # arguments
    most: int
    run: Callable[..., Value]  # takes the World, then the arguments


def _items(world: World, arguments: Sequence[Value]) -> Sequence[Value]:
    """`all(a, b)` and `all([a, b])` mean the same."""
    only = len(arguments) == 1 and (is_collection(arguments[0]) or isinstance(arguments[0], tuple))
    items = as_items(arguments[0]) if only else arguments
    world.spend(len(items) // 2)
    return items


def over_items(function: Callable[[Sequence[Value]], Value]) -> Function:
    """It takes a list, a generator or several arguments."""

    def run(world: World, *arguments: Value) -> Value:
        if len(arguments) == 1 and may_be_missing(arguments[0]):
            return of_chosen(partial(run, world), arguments[0])
        return function(_items(world, arguments))

    return Function(1, MANY, run)


def may_be_missing(value: Value) -> bool:
    return isinstance(value, Choices) and may_miss(value.index, value.cases)


def of_chosen(function: Callable[[Value], Value], lists: Choices) -> Value:
    """A list whose index is out of range has no sum or length, not even 0."""
    return select(lists.index, {key: function(own) for key, own in lists.cases.items()})


def of_cell(function: Callable[[World, Cell], Value]) -> Function:
    """The cell may be a variable."""

    def run(world: World, *arguments: Value) -> Value:
        cell: Value = arguments if len(arguments) > 1 else arguments[0]
        if not is_open_cell(cell):
            return function(world, world.cell(cell))
        values = possible_values(cell)
        return select(cell, {value: function(world, world.cell(value)) for value in values})

    return Function(1, 3, run)
