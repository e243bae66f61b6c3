"""What is left of a rule once all that is constant has been worked out.

Terms form a graph and compare by identity. A number is undefined when it divides by zero or
indexes outside a list, and then the nearest comparison round it is false. Each kind of term has a
module in `constraints`, which overrides the methods of `Term`.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias, cast

if TYPE_CHECKING:
    from puzzlec.basics.ragged import Bools, Ints
    from puzzlec.compiler.checker import Judge
    from puzzlec.compiler.facts import Facts
    from puzzlec.compiler.flat.cuts import Clause, Separators
    from puzzlec.compiler.flat.graphs import Demand
    from puzzlec.compiler.flat.integers import Linear
    from puzzlec.compiler.lowering.builder import Clauses
    from puzzlec.compiler.lowering.keeping import Flattened
    from puzzlec.compiler.lowering.numbers import Number
    from puzzlec.compiler.lowering.walk import Lowering
    from puzzlec.compiler.packing.statics import Statics
    from puzzlec.compiler.term_keys import TermKeys

Scalar: TypeAlias = bool | int | str | tuple[int, ...]
Constant: TypeAlias = bool | int | str | tuple[Any, ...]  # tuples may nest
Operand: TypeAlias = "Scalar | Term"
Kind = Literal["bool", "number", "text", "cell", "piece", "graph"]


class Undefined(Exception):
    """Raised by `Term.value` for a number that has no value."""


class Term:
    """A subclass needs `operands`, `value`, `key`, and `literal` or `number` by its kind."""

    kind: Kind = "bool"
    is_geometric: ClassVar[bool] = False  # it speaks of pieces or cells itself

    if TYPE_CHECKING:  # a real property would keep a subclass from having it as a field

        @property
        def operands(self) -> tuple[Operand, ...]: ...

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        """The same term over other operands. This one serves if they are a dataclass's field."""
        return cast(Term, replace(cast(Any, self), operands=tuple(operands)))

    def value(self, judge: Judge) -> Any:
        """Its plain meaning. This shares no code with the methods that encode it."""
        raise NotImplementedError

    def key(self, keys: TermKeys) -> Hashable:
        """Equal for two terms only if they mean the same. It must hold every field."""
        raise NotImplementedError

    # Its decomposition.

    def literal(self, lowering: Lowering) -> int:
        """A literal that is true just when this rule holds."""
        raise NotImplementedError

    def number(self, lowering: Lowering) -> Number:
        raise NotImplementedError

    # The rest are shortcuts. Each has a default that says "there is none".

    def require(self, lowering: Lowering, holds: bool) -> bool:
        """Adds rows that make it hold, or fail, without a literal. Says whether it did."""
        return False

    def clauses(self, lowering: Lowering, holds: bool) -> Clauses | None:
        """A few clauses that are all true just when it holds, or fails. They spare its literal."""
        return None

    def require_unless(self, lowering: Lowering, holds: bool, excuses: Sequence[Operand]) -> bool:
        """Like `require`, except where one of some other rules holds, or fails, in its place."""
        return False

    def require_of_each(self, lowering: Lowering, copy: Copy, subjects: Bools, holds: bool) -> bool:
        """The same, for whichever of the marked placements the copy stands for."""
        return False

    def fact_literals(self, facts: Facts, holds: bool) -> list[int] | None:
        """Literals of facts that are all true just when it holds, or fails."""
        return None

    def equal_to(self, other: Operand) -> Operand | None:
        """A rule that says this number equals another, and is easier to enforce than `==`."""
        return None

    def bounded(self, low: float, high: float) -> Operand | None:
        """The same for lying between two constants, of which one may be infinite."""
        return None

    def counted_literals(self, lowering: Lowering) -> list[int] | None:
        """For a number that merely counts some literals."""
        return None

    @property
    def has_static_form(self) -> bool:
        return False

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Bools | Ints:
        """Its static form: its value for each placement, given those of its operands."""
        raise NotImplementedError

    # For a back end that takes it whole.

    def flattened(self, lowering: Lowering) -> Flattened | None:
        """The same constraint over flat operands, made total. None to be decomposed after all."""
        return lowering.keeper.over_flat_operands(self) if self.kind == "bool" else None

    def linear(self, lowering: Lowering) -> tuple[Linear, int] | None:
        """For a number that is flat with no constraint: that, and where it is defined."""
        return None

    # For an engine that enforces it lazily where it must hold.

    has_cuts: ClassVar[bool] = False

    def require_implied(self, lowering: Lowering) -> None:
        """Adds rows that follow from it, and leave less for the cuts to do."""

    def cuts(self, true: Container[int], separators: Separators) -> Iterable[Clause]:
        """Of the kept term: clauses that it implies and that these true literals break."""
        raise NotImplementedError

    @property
    def demand(self) -> Demand | None:
        return None


class Leaf(Term):
    """A term with no operands."""

    operands: ClassVar[tuple[Operand, ...]] = ()

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        return self


@dataclass(eq=False)
class Variable(Leaf):
    array: str
    index: tuple[Scalar, ...]
    name: str  # as in `digit[0,0]`
    domain: Sequence[Scalar]
    kind: Kind
    is_hidden: bool = False  # it needs a value, but that is no part of the solution

    def value(self, judge: Judge) -> Scalar:
        return judge.variables[self.name]

    def key(self, keys: TermKeys) -> Hashable:
        return keys.variable(self)

    def literal(self, lowering: Lowering) -> int:
        return lowering.has_value(self, True)

    def number(self, lowering: Lowering) -> Number:
        return lowering.variable(self)

    def fact_literals(self, facts: Facts, holds: bool) -> list[int] | None:
        return facts.literals_of_value(self, holds) if holds in self.domain else None

    def flattened(self, lowering: Lowering) -> None:
        return None

    def linear(self, lowering: Lowering) -> tuple[Linear, int]:
        return lowering.keeper.variable(self)


@dataclass(eq=False)
class Copy(Leaf):
    """Stands for each placed copy in turn, inside the OverPieces that holds it."""

    kind: Kind = "piece"
    is_geometric = True


@dataclass(eq=False)
class CopyTerm(Leaf):
    """Something about one copy that its name and cells settle. `per_placement` encodes it."""

    copy: Copy
    is_geometric = True

    @property
    def has_static_form(self) -> bool:
        return True


def kind_of(operand: Operand) -> Kind:
    if isinstance(operand, Term):
        return operand.kind
    if isinstance(operand, bool):
        return "bool"
    if isinstance(operand, int):
        return "number"
    return "text" if isinstance(operand, str) else "cell"


def terms_below(roots: Iterable[Operand], seen: set[Term]) -> Iterator[Term]:
    pending = list(roots)
    while pending:
        operand = pending.pop()
        if isinstance(operand, Term) and operand not in seen:
            seen.add(operand)
            yield operand
            pending += operand.operands
