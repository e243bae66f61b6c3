"""The integer variables of a model, and the constraints that a back end has taken whole."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from puzzlec.compiler.terms import Kind, Leaf, Operand, Term, Undefined

if TYPE_CHECKING:
    from puzzlec.compiler.checker import Judge
    from puzzlec.compiler.lowering.numbers import Number
    from puzzlec.compiler.lowering.walk import Lowering

Weighted = tuple[tuple[int, int], ...]  # pairs of a weight and what it multiplies


@cache
def when_required(constraint: type) -> type:
    """Stands in a back end's `takes` for a constraint that it takes only where it must hold."""
    return type(f"Required{constraint.__name__}", (), {})


class ByCuts:
    """Stands in a back end's `takes` for every constraint that must hold and has lazy cuts."""


@dataclass(frozen=True, eq=False)
class Linear(Leaf):
    """A flat operand: a constant, plus weighted literals, plus weighted integer variables.

    Strings and cells are coded as numbers. A rule is one literal of weight 1.
    """

    constant: int
    literals: Weighted  # some may be the constants FALSE and TRUE
    integers: Weighted  # by their places in `FlatModel.integers`
    low: int  # it stays within these bounds in every solution
    high: int
    kind: Kind = "number"

    @staticmethod
    def of_constant(value: int) -> Linear:
        return Linear(value, (), (), value, value)

    @staticmethod
    def of_literal(literal: int) -> Linear:
        return Linear(0, ((1, literal),), (), 0, 1)

    @staticmethod
    def total(addends: Iterable[tuple[int, Linear]], constant: int = 0) -> Linear:
        literals: list[tuple[int, int]] = []
        integers: list[tuple[int, int]] = []
        low = high = constant
        for factor, addend in addends:
            constant += factor * addend.constant
            literals += [(factor * weight, literal) for weight, literal in addend.literals]
            integers += [(factor * weight, integer) for weight, integer in addend.integers]
            low += min(factor * addend.low, factor * addend.high)
            high += max(factor * addend.low, factor * addend.high)
        return Linear(constant, tuple(literals), tuple(integers), low, high)

    def renamed(self, literals: Sequence[int]) -> Linear:
        return replace(self, literals=tuple((weight, literals[x]) for weight, x in self.literals))

    def number(self, lowering: Lowering) -> Number:
        return lowering.keeper.encoded(self)

    def linear(self, lowering: Lowering) -> tuple[Linear, int]:
        return lowering.keeper.always_defined(self)


@dataclass(frozen=True)
class Integer:
    """It equals an expression, or it is the result of a constraint, or both."""

    domain: Sequence[int]  # ascending
    equals: Linear | None = None  # for a spec's variable, a sum over the literals of its facts


@dataclass(frozen=True)
class Constraint:
    """The term's operands are `Linear` or graphs. The model keeps it from being undefined."""

    term: Term
    # For a rule, the literal that is true just when it holds: TRUE if it must. For a function,
    # the place of the integer variable that equals it.
    result: int
    origin: int  # as for a row

    @property
    def is_function(self) -> bool:
        return self.term.kind != "bool"

    @property
    def operands(self) -> Sequence[Linear]:
        return cast(Sequence[Linear], self.term.operands)

    def renamed(self, literals: Sequence[int]) -> Constraint:
        term = self.term.with_operands([operand.renamed(literals) for operand in self.operands])
        result = self.result if self.is_function else literals[self.result]
        return replace(self, term=term, result=result)


@dataclass(frozen=True)
class Assignment:
    """Evaluates flat operands, and so constraints by their own plain meaning."""

    true: Container[int]  # the true literals, TRUE among them
    integers: Sequence[int]

    def value(self, term: Operand) -> Any:
        if isinstance(term, Linear):
            flags = sum(weight for weight, literal in term.literals if literal in self.true)
            integers = sum(weight * self.integers[place] for weight, place in term.integers)
            return term.constant + flags + integers
        return term.value(cast("Judge", self)) if isinstance(term, Term) else term

    def values(self, terms: Sequence[Operand]) -> list[Any]:
        return list(map(self.value, terms))

    def obeys(self, constraint: Constraint) -> bool:
        try:
            value = self.value(constraint.term)
        except Undefined:
            return False
        if constraint.is_function:
            return bool(value == self.integers[constraint.result])
        return bool(value) == (constraint.result in self.true)
