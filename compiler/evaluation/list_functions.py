"""The built-ins that make one list from others, and slices."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, product
from math import comb, prod

from puzzlec.compiler.constraints.signatures import MANY, Function, over_items
from puzzlec.compiler.evaluation.values import (
    Array,
    Choices,
    Fault,
    Value,
    as_constant,
    as_items,
    as_list,
    as_number,
)
from puzzlec.compiler.evaluation.world import World

_LARGEST_CHOICE = 64  # there are over 2**64 ways to choose more, and to leave out more


def _zip(world: World, *collections: Value) -> list[Value]:
    lists = [as_list(collection) for collection in collections]
    if len(set(map(len, lists))) > 1:
        raise Fault(f"`zip` of unequal lengths: {' and '.join(str(len(one)) for one in lists)}")
    world.spend(len(lists[0]))
    return list(zip(*lists))


def _enumerate(world: World, collection: Value) -> list[Value]:
    return _zip(world, range(len(as_list(collection))), collection)


def _spend_on_tuples(world: World, count: int, width: int) -> None:
    world.spend(count * max(1, width // 2))


def _subsets(world: World, collection: Value, size: Value) -> list[Value]:
    items, size = as_list(collection), as_number(size)
    if size < 0:
        raise Fault(f"a subset cannot have {size} items", "give a size of 0 or more")
    if size > len(items):
        return []
    _spend_on_tuples(world, comb(len(items), min(size, len(items) - size, _LARGEST_CHOICE)), size)
    return list(combinations(items, size))


def _product(world: World, *collections: Value) -> list[Value]:
    lists = [as_list(collection) for collection in collections]
    _spend_on_tuples(world, prod(map(len, lists)), len(lists))
    return list(product(*lists))


def _reversed(world: World, collection: Value) -> Value:
    if isinstance(collection, Choices):
        return sliced(world, collection, slice(None, None, -1))
    items = as_items(collection)
    world.spend(len(items) // 2)
    return items[::-1] if isinstance(collection, tuple) else list(reversed(items))


def _sorted(world: World, collection: Value) -> list[Value]:
    items = as_list(collection)
    world.spend(len(items))
    try:
        return sorted(items, key=as_constant)
    except TypeError:
        help = "sort numbers, strings and tuples apart from each other"
        raise Fault("these items are of different kinds, so they have no order", help) from None


def _unique(items: Sequence[Value]) -> list[Value]:
    return list({as_constant(item): item for item in items}.values())


def stepped(world: World, first: int, last: int, step: int) -> list[int]:
    """`first..last by step`."""
    if step == 0:
        raise Fault("a range cannot go by 0", "for example: `0..8 by 2` or `8..0 by -1`")
    world.spend(max(0, (last - first) // step + 1))
    return list(range(first, last + (1 if step > 0 else -1), step))


def sliced(world: World, target: Value, part: slice) -> Value:
    if isinstance(target, Choices):
        cases = {key: sliced(world, case, part) for key, case in target.cases.items()}
        return Choices(target.index, cases, target.picks)
    if part.step == 0:
        raise Fault("a slice cannot have a step of 0", "for example: `xs[::2]` or `xs[::-1]`")
    if isinstance(target, Array) and (part.start, part.stop) != (None, None):
        _check_indexed_from_zero(target)
    items = as_list(target)[part]
    world.spend(len(items) // 2)
    return items if isinstance(target, tuple | str) else list(items)


def _check_indexed_from_zero(array: Array) -> None:
    """Otherwise a slice's ends could be taken either as indices or as positions."""
    if any(key != (position,) for position, key in enumerate(array.elements)):
        message = f"a slice counts from 0, but the indices of `{array.name}` do not"
        raise Fault(message, f"give a list of indices, as in `{array.name}[1..3]`")


FUNCTIONS = {
    "enumerate": Function(1, 1, _enumerate),
    "product": Function(2, MANY, _product),
    "reversed": Function(1, 1, _reversed),
    "sorted": Function(1, 1, _sorted),
    "subsets": Function(2, 2, _subsets),
    "unique": over_items(_unique),
    "zip": Function(1, MANY, _zip),
}
