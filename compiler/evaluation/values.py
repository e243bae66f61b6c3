"""What expressions evaluate to, besides numbers, strings, lists, tuples, shapes and terms."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from puzzlec.basics import limits
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.space.shapes import Shape

Value: TypeAlias = Any  # the language is dynamically typed; the `as_` functions narrow a value
Binders = tuple[tuple[t.Copy, frozenset[str]], ...]

NUMBER_BITS = 256
NUMERAL = re.compile("-?[0-9]{1,18}")
_SHORT_RANGE = 100  # too short to be worth looking the limit up


class Fault(Exception):
    """An error that belongs to whichever expression is being evaluated."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message)
        self.help = help


class Written(str):
    """A string that remembers its place, so that a fault in a picture can point at its row."""

    span: Span

    @staticmethod
    def at(span: Span, text: str) -> Written:
        written = Written(text)
        written.span = span
        return written


@dataclass(frozen=True, order=True)
class PieceName:
    name: str
    shape: Shape | None = field(default=None, compare=False)
    # For a set's member: what each `pieces` statement made of it, which a suffix changes.
    added_as: list[frozenset[str]] = field(default_factory=list, compare=False)

    @property
    def names(self) -> frozenset[str]:
        """The pieces that it stands for in a rule."""
        return frozenset[str]().union(*self.added_as) if self.added_as else frozenset([self.name])


@dataclass(frozen=True)
class PieceSet:
    members: tuple[PieceName, ...]
    generated: bool  # the names may change to avoid a clash


@dataclass(frozen=True)
class PlacedCopies:
    """The built-in `pieces`."""

    names: frozenset[str]


@dataclass(frozen=True, eq=False)
class Array:
    """Variables, or a family of pieces. A key is the indices with every cell spread out."""

    name: str
    elements: dict[tuple[t.Scalar, ...], Value]
    # The same elements, under the keys that have a pair of cells or points in the other order.
    other_orders: dict[tuple[t.Scalar, ...], Value] = field(default_factory=dict)
    shape_indices: set[Shape] = field(default_factory=set)  # each is one index, not a list of them
    # Variables under their indices as they were declared, which is how most rules give them.
    as_declared: dict[t.Constant, Value] = field(default_factory=dict)


@dataclass(slots=True, unsafe_hash=True)
class Guard:
    """For each binding of some placed copies, and only where a condition holds."""

    binders: Binders = ()
    condition: t.Operand = True


ALWAYS = Guard()


@dataclass(slots=True, unsafe_hash=True)
class Guarded:
    """An item of a list whose presence depends on the solution."""

    guard: Guard
    value: Value


def unguarded(item: Value) -> tuple[Guard, Value]:
    return (item.guard, item.value) if type(item) is Guarded else (ALWAYS, item)


@dataclass(frozen=True, eq=False)
class Choices:
    """One of several lists, picked by a variable."""

    index: t.Term
    cases: Mapping[t.Scalar, Value]
    picks: Callable[[t.Scalar], t.Term]  # gives the rule that the index has this value


class Computed:
    """A list that depends on the solution, and knows more than its items.

    Where a method gives None, the answer is worked out from the items.
    """

    def items(self) -> Sequence[Value]:
        """Some may be Guarded."""
        raise NotImplementedError

    def length(self) -> t.Operand | None:
        return None

    def contains(self, item: Value) -> t.Operand | None:
        return None

    def equals(self, other: Value) -> t.Operand | None:
        return None


@dataclass(eq=False)
class Lookup(t.Term):
    """A true or false item whose index may be out of range. It is narrowed to one of two terms."""

    rule: t.Term  # false out of range
    quantity: t.Term  # undefined out of range, which makes the nearest comparison false


_KINDS = {
    "bool": "a rule",
    "number": "a number",
    "text": "a string",
    "cell": "a cell",
    "piece": "a placed piece",
}
_TYPES: Mapping[type, str] = {
    bool: "true or false",
    int: "a number",
    str: "a string",
    tuple: "a tuple",
    list: "a list",
    range: "a range",
    Shape: "a shape",
    PieceName: "a piece",
    PieceSet: "a set of pieces",
    PlacedCopies: "the placed pieces",
    Array: "an array",
    Choices: "a list that depends on the solution",
    Computed: "a list that depends on the solution",
    Guarded: "a list item that depends on the solution",
}


_COLLECTIONS = (list, range, Shape, Array, PieceSet, PlacedCopies, Choices, Computed)


def described(value: Value) -> str:
    if isinstance(value, t.Term):
        return f"{_KINDS[value.kind]} that depends on the solution"
    return next((words for kind, words in _TYPES.items() if isinstance(value, kind)), "a function")


def expected(wanted: str, value: Value, help: str | None = None) -> Fault:
    return Fault(f"expected {wanted}, but this is {described(value)}", help)


def written(value: Value, most: int | None = None) -> str:
    """A value as the language writes it, with at most so many items of each list."""
    match value:
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case str():
            return json.dumps(value, ensure_ascii=False)
        case range():
            return f"{value.start}..{value.stop - 1}"
        case tuple():
            return f"({', '.join(written(item, most) for item in value)})"
        case list() | Shape():
            items = value if isinstance(value, list) else value.ordered
            if most is None or len(items) <= most:
                return f"[{', '.join(written(item, most) for item in items)}]"
            # A row, a column and a block may start alike, but they end differently.
            first = [written(item, most) for item in items[: most - 1]]
            return f"[{', '.join([*first, '...', written(items[-1], most)])}]"
        case PieceName() | Array() | t.Variable():
            return value.name
    return described(value)


def as_text(value: Value) -> str:
    """What `str` gives. Only a constant has a text."""
    if isinstance(value, str):
        return value
    _check_constant(value)
    return written(value)


def _check_constant(value: Value) -> None:
    if isinstance(value, list | tuple | Array):
        for item in as_list(value):
            _check_constant(item)
    elif not isinstance(value, int | str | range | Shape | PieceName):
        help = "compare the value itself, as in `x == 1`"
        if isinstance(value, t.Copy):
            help = "test a placed piece's name with `p == X`"
        raise Fault(f"`str` takes a fixed value, not {described(value)}", help)


def as_number(value: Value) -> int:
    if not isinstance(value, int):
        raise expected("a fixed number", value)
    return int(value)


def as_rule(value: Value) -> t.Operand:
    if isinstance(value, t.Term) and value.kind == "bool":
        return value.rule if type(value) is Lookup else value
    if isinstance(value, bool):
        return value
    help = None
    if isinstance(value, PieceName | tuple):
        help = "inside brackets, write a list of pieces as `[F, N]`"
    elif isinstance(value, list):
        help = "wrap a list of rules in `all(...)` or `any(...)`"
    elif isinstance(value, int) or (isinstance(value, t.Term) and value.kind == "number"):
        help = "compare it with something, as in `... > 0`"
    raise expected("a rule", value, help)


def as_quantity(value: Value) -> t.Operand:
    """A number, fixed or not. A rule counts as 0 or 1."""
    if isinstance(value, Lookup):
        return value.quantity
    if isinstance(value, int) or (isinstance(value, t.Term) and value.kind in ("bool", "number")):
        return value
    help = "index it, or add it up with `sum(...)`" if isinstance(value, Array | list) else None
    raise expected("a number", value, help or _size_hint(value))


def _size_hint(value: Value) -> str | None:
    return "for its size, write `len(...)`" if isinstance(value, Computed | Choices) else None


def as_scalar(value: Value) -> t.Scalar:
    if isinstance(value, PieceName):
        return value.name
    if isinstance(value, str):
        return str(value)
    if isinstance(value, int) or is_cell(value):
        scalar: t.Scalar = value
        return scalar
    raise expected("a fixed number, string or cell", value, _size_hint(value))


def as_constant(value: Value) -> t.Constant:
    """Lists become tuples, so that it can be hashed."""
    if is_cell(value):
        cell: t.Constant = value
        return cell
    if type(value) is tuple and all(map(is_cell, value)):
        return value
    if isinstance(value, (int, str, PieceName)):
        return as_scalar(value)
    if isinstance(value, (tuple, list, range, Shape)):
        return tuple([as_constant(item) for item in as_list(value)])
    raise expected("a fixed number, string, cell or tuple", value)


def as_operand(value: Value) -> t.Operand:
    if isinstance(value, Lookup):
        return value.quantity
    return value if isinstance(value, t.Term) and value.kind != "piece" else as_scalar(value)


def is_cell(value: Value) -> bool:
    if not isinstance(value, tuple):
        return False
    for part in value:  # noqa: SIM110  # `all` with a generator takes three times as long
        if not isinstance(part, int):
            return False
    return True


def is_constant(value: Value) -> bool:
    if isinstance(value, (tuple, list)):
        return is_cell(value) or all(map(is_constant, value))
    return isinstance(value, (int, str, range, Shape, PieceName))


def is_collection(value: Value) -> bool:
    return isinstance(value, _COLLECTIONS)


def as_items(value: Value) -> Sequence[Value]:
    """The items of a collection, some of which may be Guarded."""
    if isinstance(value, (list, tuple, str)):
        return value
    match value:
        case Shape():
            return value.ordered
        case range():
            if len(value) > _SHORT_RANGE:
                limits.STEPS.check(len(value))
            return value
        case Array():
            return list(value.elements.values())
        case PieceSet():
            return value.members
        case Choices(_, cases, picks):
            guards = {key: Guard((), picks(key)) for key in cases}
            return [Guarded(guards[key], item) for key in cases for item in as_list(cases[key])]
        case PlacedCopies(names):
            copy = t.Copy()
            return [Guarded(Guard(((copy, names),)), copy)] if names else []
        case Computed():
            return value.items()
    raise expected("a list", value)


def as_list(value: Value) -> Sequence[Value]:
    """The items of a collection whose length is fixed."""
    items = as_items(value)
    if isinstance(items, list) and Guarded in map(type, items):
        raise Fault(
            "the length of this list depends on the solution",
            "such a list can go whole to `count`, `sum`, `all`, `any`, `len`, `for`, `connected`, "
            "`components`, `component`, `loop` or `path`; for the rest of a list, negate the `if`",
        )
    return items
