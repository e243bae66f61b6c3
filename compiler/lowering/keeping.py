"""Keeps whole the constraints that a back end takes, over integer variables and literals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from puzzlec.compiler.facts import LARGEST_DIRECT_DOMAIN, is_wide
from puzzlec.compiler.flat.excused import Excused
from puzzlec.compiler.flat.integers import ByCuts, Constraint, Integer, Linear, when_required
from puzzlec.compiler.flat.model import TRUE
from puzzlec.compiler.lowering.builder import checked_reach
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.terms import Operand, Term, Variable

if TYPE_CHECKING:
    from puzzlec.compiler.lowering.walk import Lowering


class Flattened(NamedTuple):
    term: Term  # over `Linear` operands, and total
    defined: int  # where this literal is false, the original is undefined, or a false rule
    low: int = 0  # the bounds of a function
    high: int = 1


class Keeper:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.builder = lowering, lowering.builder
        self.integers: list[Integer] = []
        self.constraints: list[Constraint] = []
        self._variables: dict[Variable, Linear] = {}
        self._encodings: dict[int, Number] = {}  # by the integer's place

    def flattened(self, term: Term) -> Flattened | None:
        known, key = self.lowering.known, (Flattened, term)
        if key not in known:
            known[key] = None if term.is_geometric else term.flattened(self.lowering)
        flat: Flattened | None = known[key]
        return flat

    def over_flat_operands(self, term: Term) -> Flattened:
        operands, defined = self.linears(term.operands)
        return Flattened(term.with_operands(operands), defined)

    def require(self, term: Term) -> bool:
        """Keeps a rule that must hold, if it is taken. Says whether it did."""
        takes = self.lowering.takes
        constraint: type = type(term)
        is_lazy = term.has_cuts and ByCuts in takes
        if not is_lazy and constraint not in takes and when_required(constraint) not in takes:
            return False
        if (flat := self.flattened(term)) is None:
            return False
        self.builder.clause([flat.defined])
        term.require_implied(self.lowering)
        self._keep(flat.term, TRUE)
        return True

    def require_unless(self, term: Term, excuses: Sequence[Operand]) -> bool:
        """For a rule whose cuts suffice, without its implied rows. Says whether it was kept."""
        if ByCuts not in self.lowering.takes or self.lowering.bound:
            return False
        flat = self.flattened(term)
        assert flat
        excuse = self.builder.any(list(map(self.lowering.literal, excuses)))
        self._keep(Excused(flat.term, Linear.of_literal(excuse)), TRUE)
        return True

    def reified(self, term: Term) -> int:
        flat = self.flattened(term)
        assert flat
        (result,) = self.builder.fresh()
        self._keep(flat.term, result)
        return self.builder.all([flat.defined, result])

    def _keep(self, term: Term, result: int) -> None:
        origin = self.builder.new_origin(len(term.operands))
        self.constraints.append(Constraint(term, result, origin))

    def linears(self, operands: Sequence[Operand]) -> tuple[list[Linear], int]:
        """With the literal that says that all of them are defined."""
        pairs = list(map(self.linear, operands))
        return [linear for linear, _ in pairs], self.builder.all([defined for _, defined in pairs])

    def linear(self, operand: Operand) -> tuple[Linear, int]:
        """An operand made flat, and the literal that says that it is defined."""
        lowering, key = self.lowering, (Linear, operand)
        if key not in lowering.known:
            linear, defined = self._new_linear(operand)
            checked_reach([max(linear.high, -linear.low)])
            lowering.known[key] = linear, defined
        pair: tuple[Linear, int] = lowering.known[key]
        return pair

    def _new_linear(self, operand: Operand) -> tuple[Linear, int]:
        lowering = self.lowering
        if not isinstance(operand, Term):
            return Linear.of_constant(lowering.code(operand)), TRUE
        if operand.kind == "bool":
            return Linear.of_literal(lowering.literal(operand)), TRUE
        if lowering.bound and (static := lowering.slots.static_number(operand)):
            return _over_literals(static), TRUE
        if pair := operand.linear(lowering):
            return pair
        if type(operand) in lowering.takes and (flat := self.flattened(operand)):
            checked_reach([max(flat.high, -flat.low)])
            self._keep(flat.term, len(self.integers))
            return self.new_integer(range(flat.low, flat.high + 1)), flat.defined
        number = lowering.number(operand)
        return _over_literals(number), number.defined

    @staticmethod
    def always_defined(linear: Linear) -> tuple[Linear, int]:
        return linear, TRUE

    def new_integer(self, domain: Sequence[int], equals: Linear | None = None) -> Linear:
        self.integers.append(Integer(domain, equals))
        return Linear(0, (), ((1, len(self.integers) - 1),), domain[0], domain[-1])

    def variable(self, variable: Variable) -> tuple[Linear, int]:
        if variable not in self._variables:
            number = self.lowering.variable(variable)
            domain: Sequence[int]
            if is_wide(variable):
                domain = range(number.low, number.low + len(variable.domain))
            else:
                domain = sorted(map(self.lowering.code, variable.domain))
            self._encodings[len(self.integers)] = number
            self._variables[variable] = self.new_integer(domain, _over_literals(number))
        return self._variables[variable], TRUE

    def encoded(self, linear: Linear, defined: int = TRUE) -> Number:
        """For a decomposition that needs a flat number as literals."""
        addends = [(weight, self._encoding(place)) for weight, place in linear.integers]
        addends += [(weight, Number.of_flags([(x, 1)])) for weight, x in linear.literals]
        return replace(self.lowering.numbers.total(addends, linear.constant), defined=defined)

    def _encoding(self, place: int) -> Number:
        if place not in self._encodings:
            domain, numbers = self.integers[place].domain, self.lowering.numbers
            if len(domain) > LARGEST_DIRECT_DOMAIN:
                number = numbers.new_binary(domain[0], domain[-1])
                numbers.require_between(number, domain[0], domain[-1])
            else:
                number = Number.of_cases(dict(zip(domain, self.builder.one_of(len(domain)))))
            self._encodings[place] = number
            self.integers[place] = Integer(domain, _over_literals(number))
        return self._encodings[place]


def _over_literals(number: Number) -> Linear:
    literals, weights, offset = number.linear()
    return Linear(offset, tuple(zip(weights, literals)), (), number.low, number.high)
