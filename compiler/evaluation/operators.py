"""Binary operators and indexing, on every kind of value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, product
from math import prod
from operator import add, sub
from typing import Literal

from puzzlec.basics.diagnostics import suggestion
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.arithmetic import applied, power
from puzzlec.compiler.constraints.dictionary_order import in_order
from puzzlec.compiler.constraints.equality import equality
from puzzlec.compiler.constraints.logic import negation
from puzzlec.compiler.constraints.select import coordinates, is_open_cell, select
from puzzlec.compiler.constraints.sum import checked_size, weighted_sum
from puzzlec.compiler.constraints.table import Membership
from puzzlec.compiler.evaluation.givens import matches
from puzzlec.compiler.evaluation.values import (
    Array,
    Choices,
    Fault,
    PieceName,
    PieceSet,
    Value,
    as_constant,
    as_items,
    as_list,
    as_number,
    as_quantity,
    as_scalar,
    described,
    expected,
    is_cell,
    is_collection,
    unguarded,
    written,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.points import Point
from puzzlec.compiler.space.shapes import Shape

LONGEST_RANGE = 1 << 60


def operate(world: World, sign: str, left: Value, right: Value) -> Value:
    match sign:
        case "+" | "-" | "&":
            return _combined(world, sign, left, right)
        case "*" if type(left) is int and type(right) is int:
            return checked_size(left * right)
        case "*" if isinstance(left, list) or isinstance(right, list):
            items, times = (left, right) if isinstance(left, list) else (right, left)
            world.spend(max(1, len(items)) * max(0, as_number(times)))
            repeated = items * max(0, times)
            world.spend_on_nested(repeated)
            return repeated
        case "*" | "//" | "%":
            return applied(sign, [left, right])
        case "**":
            return power(left, right)
        case "..":
            if max(abs(as_number(left)), abs(as_number(right))) > LONGEST_RANGE:
                raise Fault("the ends of a range must lie within 2**60 of 0")
            return range(left, right + 1)
        case "at":
            return world.shifted(left, right)
        case "matches":
            return matches(left, right)
    raise NotImplementedError(sign)


def comparison(sign: str) -> Callable[[Value, Value], t.Operand]:
    """The test for one place in a spec."""
    match sign:
        case "==":
            return equality
        case "!=":
            return lambda left, right: equality(left, right, False)
        case "<" | "<=":
            return partial(in_order, sign)
        case ">" | ">=":
            turned: Literal["<", "<="] = "<" if sign == ">" else "<="
            return lambda left, right: in_order(turned, right, left)
    is_in = Membership().rule
    return is_in if sign == "in" else lambda left, right: negation(is_in(left, right))


def _combined(world: World, sign: str, left: Value, right: Value) -> Value:
    if sign != "&":
        operation = add if sign == "+" else sub
        if type(left) is int and type(right) is int:
            return checked_size(operation(left, right))
        if is_cell(left) and is_cell(right) and len(left) == len(right):
            cell = tuple(map(checked_size, map(operation, left, right)))
            return Point(cell) if (type(left) is Point) != (type(right) is Point) else cell
    sides = (left, right)
    if sign == "+" and all(isinstance(side, str) and "\n" not in side for side in sides):
        world.spend(len(left) + len(right))
        return left + right
    if any(isinstance(side, Shape | str | PieceName) for side in sides):
        if any(isinstance(side, int | t.Term) for side in sides):
            message = f"`{sign}` cannot join {described(left)} and {described(right)}"
            raise Fault(message, "`len(...)` gives a size, and `placed(X)` a number of copies")
        p, q = world.shape(left).cells, world.shape(right).cells
        world.spend((len(p) + len(q)) // 50)
        return Shape(p | q if sign == "+" else p - q if sign == "-" else p & q)
    if is_collection(left) and is_collection(right):
        lefts, rights = as_items(left), as_items(right)
        world.spend(len(lefts) + len(rights))
        if sign == "+":
            world.spend_on_nested(rights)
            return [*lefts, *rights]
        known, keeps_known = set(map(as_constant, rights)), sign == "&"
        return [item for item in lefts if (as_constant(unguarded(item)[1]) in known) == keeps_known]
    if sign == "&":
        raise Fault("`&` takes two shapes or two lists", "join rules with `and`")
    a, b = (coordinates(side) if is_open_cell(side) else side for side in sides)
    if isinstance(a, tuple) and isinstance(b, tuple):
        if len(a) != len(b):
            raise Fault(f"cannot add tuples of {len(a)} and {len(b)} values")
        return tuple([_combined(world, sign, x, y) for x, y in zip(a, b)])
    return weighted_sum([(1, left), (1 if sign == "+" else -1, right)])


def indexed(world: World, target: Value, indices: Sequence[Value]) -> Value:
    if len(indices) == 1:
        (only,) = indices
        if type(only) is int and type(target) is list:
            return _list_item(target, only)
        if type(target) is Array and (elements := _declared_elements(target, only)):
            world.spend(len(elements))
            return elements
    if isinstance(target, Choices):
        cases = {key: indexed(world, case, indices) for key, case in target.cases.items()}
        return select(target.index, cases)
    if len(indices) == 1 and isinstance(picked := indices[0], Choices):
        cases = {key: indexed(world, target, [case]) for key, case in picked.cases.items()}
        return replace(picked, cases=cases)
    if isinstance(target, Array) and target.shape_indices:
        indices = [_whole_if_known(index, target) for index in indices]
    if any(map(is_collection, indices)):
        axes = [as_list(index) if is_collection(index) else [index] for index in indices]
        world.spend(prod(map(len, axes)))
        return [indexed(world, target, each) for each in product(*axes)]
    if isinstance(target, Array):
        return _array_item(world, target, spread(indices))
    for index in spread(indices):
        target = _list_item(target, index)
    return target


def _declared_elements(array: Array, indices: Value) -> list[Value] | None:
    """For a list or a shape, each of whose items is an index as it was declared."""
    if type(indices) not in (list, Shape) or array.shape_indices:
        return None
    try:
        return [array.as_declared[index] for index in indices]
    except (KeyError, TypeError):
        return None


def _whole_if_known(index: Value, array: Array) -> Value:
    return index.ordered if isinstance(index, Shape) and index in array.shape_indices else index


def spread(indices: Sequence[Value]) -> tuple[Value, ...]:
    """`x[t, (r, c)]` and `x[t, r, c]` are the same variable."""
    key: list[Value] = []
    for index in indices:
        if isinstance(index, tuple):
            key += index if is_cell(index) else spread(index)
        else:
            key.append(index.name if isinstance(index, PieceName) else index)
    return tuple(key)


def _array_item(world: World, array: Array, key: tuple[Value, ...]) -> Value:
    for part in key:
        if not isinstance(part, (int, str, t.Term)) or type(part) is t.Copy:
            raise expected("an index", part)
    if key in array.elements:
        return array.elements[key]
    if key in array.other_orders:
        return array.other_orders[key]
    world.spend(len(array.elements) // 10)
    place = next((n for n, part in enumerate(key) if isinstance(part, t.Term)), len(key))
    rest = _part_under(array, key[:place])
    if not rest.elements or () in rest.elements:
        keys = [written(own)[1:-1] for own in array.elements]
        help = f"its indices run from [{keys[0]}] to [{keys[-1]}]" if keys else None
        raise Fault(f"`{array.name}` has no element [{written(key)[1:-1]}]", help)
    if place == len(key):
        return rest
    index, after = key[place], key[place + 1 :]
    width = len(coordinates(index)) if is_open_cell(index) else 1
    cases = {}
    for head in dict.fromkeys(own[:width] for own in chain(rest.elements, rest.other_orders)):
        value = head if is_open_cell(index) else head[0]
        cases[as_scalar(value)] = _array_item(world, rest, (*head, *after))
    return select(index, cases)


def _part_under(array: Array, head: tuple[Value, ...]) -> Array:
    """The elements whose keys start so. One end of a pair leads to every pair that has it."""

    def below(entries: dict[tuple[t.Scalar, ...], Value]) -> dict[tuple[t.Scalar, ...], Value]:
        cut = len(head)
        return {key[cut:]: element for key, element in entries.items() if key[:cut] == head}

    part = Array(array.name, below(array.elements), shape_indices=array.shape_indices)
    listed = set(part.elements.values()) if array.other_orders else set()
    for key, element in below(array.other_orders).items():
        if key not in part.elements:
            (part.other_orders if element in listed else part.elements)[key] = element
            listed.add(element)
    return part


def _list_item(target: Value, index: Value) -> Value:
    if type(target) is tuple or type(target) is list:
        items = as_list(target)
    elif isinstance(target, Choices):
        cases = {key: _list_item(case, index) for key, case in target.cases.items()}
        return select(target.index, cases)
    elif isinstance(target, PieceSet) and isinstance(index, str):
        members = {member.name: member for member in target.members}
        if index not in members:
            raise Fault(f"this set has no piece `{index}`", suggestion(index, members))
        return members[index]
    elif is_open_cell(target):
        items = coordinates(target)
    elif is_collection(target) or isinstance(target, (tuple, str)):
        items = as_list(target)
    else:
        raise expected("a list or an array", target)
    if type(index) is not int and isinstance(as_quantity(index), t.Term):
        return select(index, dict(enumerate(items)))
    if not -len(items) <= index < len(items):
        what = "a cell" if is_cell(target) else f"a list of {len(items)}"
        raise Fault(f"index {index} is outside {what}", "lists index from 0")
    return items[index]
