"""What is left of a rule once all that is constant has been worked out.

Terms form a graph and compare by identity. A number is undefined when it divides by zero or
indexes outside a list, and then the nearest comparison round it is false.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from puzzlec.compiler.space.grids import Cell, Turn

Scalar: TypeAlias = bool | int | str | tuple[int, ...]
Operand: TypeAlias = "Scalar | Term"
Kind = Literal["bool", "number", "text", "cell", "piece"]


class Term:
    kind: Kind = "bool"


def kind_of(operand: Operand) -> Kind:
    if isinstance(operand, Term):
        return operand.kind
    if isinstance(operand, bool):
        return "bool"
    if isinstance(operand, int):
        return "number"
    return "text" if isinstance(operand, str) else "cell"


@dataclass(eq=False)
class Variable(Term):
    array: str
    index: tuple[Scalar, ...]
    name: str  # as in `digit[0,0]`
    domain: Sequence[Scalar]
    kind: Kind


@dataclass(eq=False)
class Not(Term):
    operand: Term


@dataclass(eq=False)
class Junction(Term):
    is_and: bool
    operands: tuple[Term, ...]


@dataclass(eq=False)
class Compare(Term):
    operator: Literal["==", "!=", "<=", "<"]
    left: Operand
    right: Operand


@dataclass(eq=False)
class Table(Term):
    operands: tuple[Operand, ...]
    rows: frozenset[tuple[Scalar, ...]]


@dataclass(eq=False)
class AllDifferent(Term):
    operands: tuple[Operand, ...]


@dataclass(eq=False)
class Sum(Term):
    addends: tuple[tuple[int, Term], ...]  # each with its factor
    constant: int
    kind: Kind = "number"


@dataclass(eq=False)
class Arithmetic(Term):
    function: Literal["*", "//", "%", "abs", "min", "max"]
    operands: tuple[Operand, ...]
    kind: Kind = "number"


@dataclass(eq=False)
class Select(Term):
    """The case that the index names. `a if c else b` is one, with a Boolean index."""

    index: Term
    cases: Mapping[Scalar, Operand]
    kind: Kind


@dataclass(eq=False)
class Copy(Term):
    """Stands for each placed copy in turn, inside the OverPieces that holds it."""

    kind: Kind = "piece"


@dataclass(eq=False)
class OverPieces(Term):
    """The sum of a number over the placed copies of some pieces, or whether all obey a rule."""

    copy: Copy
    names: frozenset[str]
    body: Operand
    kind: Kind


@dataclass(eq=False)
class CopyTerm(Term):
    """Something about one copy that its name and cells settle."""

    copy: Copy


@dataclass(eq=False)
class Named(CopyTerm):
    names: frozenset[str]


@dataclass(eq=False)
class Size(CopyTerm):
    kind: Kind = "number"


@dataclass(eq=False)
class Touches(CopyTerm):
    edge: str


@dataclass(eq=False)
class Overlaps(CopyTerm):
    relation: str  # inside, overlaps or crosses
    cells: frozenset[Cell]


@dataclass(eq=False)
class Contact(Term):
    """The copy shares a side, or a point, with another: a given one, or any with these names."""

    copy: Copy
    other: Copy | frozenset[str]
    by_point: bool


@dataclass(eq=False)
class SameCopy(Term):
    copy: Copy
    other: Copy


@dataclass(eq=False)
class Filled(Term):
    cell: Cell


@dataclass(eq=False)
class Covered(Term):
    cells: frozenset[Cell]
    kind: Kind = "number"


@dataclass(eq=False)
class NoMeeting(Term):
    count: int
    corners: bool


@dataclass(eq=False)
class Symmetric(Term):
    turn: Turn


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


def terms_below(roots: Iterable[object], seen: set[Term]) -> Iterator[Term]:
    pending = list(roots)
    while pending:
        value = pending.pop()
        if isinstance(value, Term) and value not in seen:
            seen.add(value)
            yield value
            pending += () if isinstance(value, Variable) else vars(value).values()
        elif isinstance(value, tuple | dict):
            pending += value.values() if isinstance(value, dict) else value
