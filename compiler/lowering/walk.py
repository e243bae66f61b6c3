"""Lowers any term, once, by asking it how. This is what a constraint's module is given."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.ragged import Ints
from puzzlec.compiler.definition import Rule
from puzzlec.compiler.facts import Facts, is_wide
from puzzlec.compiler.flat.extension import holds
from puzzlec.compiler.flat.model import FALSE, LAZY, TRUE, Takes, negated
from puzzlec.compiler.lowering.builder import Builder, Clauses
from puzzlec.compiler.lowering.contacts import Contacts
from puzzlec.compiler.lowering.keeping import Keeper
from puzzlec.compiler.lowering.nonlinear import Nonlinear
from puzzlec.compiler.lowering.numbers import Number, Numbers, Summand
from puzzlec.compiler.lowering.packing import Packing
from puzzlec.compiler.lowering.slots import Slots
from puzzlec.compiler.terms import Copy, Operand, Scalar, Term, Variable

# Spelling a rule out spares a helper, but copies the rule into each clause that it is part of.
MOST_SPELT_OUT = 256  # literals
MOST_COMBINATIONS = 16  # of the clauses of several alternatives


class Lowering:
    """Fact `f` is variable `f + 1`, as in an extension, unless a subclass says otherwise."""

    def __init__(self, facts: Facts, builder: Builder, takes: Takes = frozenset()) -> None:
        self.facts, self.puzzle, self.builder, self.takes = facts, facts.puzzle, builder, takes
        self._takes_kinds = bool(takes - LAZY)
        self.numbers = Numbers(builder)
        self.bound: dict[Copy, Ints] = {}  # the slot that each copy now stands for
        self.known: dict[object, Any] = {}  # what is lowered under that binding
        self._variables: dict[Variable, Number] = {}
        self._codes: dict[Scalar, int] = {}
        self._required: dict[bool, set[Term]] = {True: set(), False: set()}

    @cached_property
    def nonlinear(self) -> Nonlinear:
        return Nonlinear(self.numbers)

    @cached_property
    def packing(self) -> Packing:
        return Packing(self.facts, self.builder)

    @cached_property
    def contacts(self) -> Contacts:
        return Contacts(self.packing)

    @cached_property
    def slots(self) -> Slots:
        return Slots(self)

    @cached_property
    def keeper(self) -> Keeper:
        return Keeper(self)

    @cached_property
    def fact_literals(self) -> Ints:
        return 2 * np.arange(len(self.facts)) + 2

    def literals_of(self, variable: Variable) -> Sequence[int]:
        return list(map(holds, self.facts.of_variable[variable]))

    def variable(self, variable: Variable) -> Number:
        if variable not in self._variables:
            literals = self.literals_of(variable)
            if is_wide(variable):
                bits = ((literal, 1 << place) for place, literal in enumerate(literals))
                number = Number.of_flags(bits, self.code(variable.domain[0]))
            elif len(literals) == 1:
                number = Number((), self.code(variable.domain[0]))
            else:
                codes = tuple(map(self.code, variable.domain))
                number = Number((Summand(tuple(literals), codes, True),))
            self._variables[variable] = number
        return self._variables[variable]

    def has_value(self, variable: Variable, value: Scalar) -> int:
        """For a variable that is not wide."""
        literals, domain = self.literals_of(variable), variable.domain
        if value not in domain:
            return FALSE
        return literals[domain.index(value)] if len(literals) > 1 else TRUE

    def values_of(self, variable: Variable) -> dict[Scalar, int]:
        """The literal of each value, for a variable that is not wide."""
        return dict(zip(variable.domain, self.literals_of(variable)))

    def code(self, value: Scalar) -> int:
        """Strings and cells are only ever tested for equality, so any numbering will do."""
        if isinstance(value, int):
            return int(value)
        return self._codes.setdefault(value, len(self._codes))

    def require_rule(self, rule: Rule) -> None:
        try:
            self.require(rule.condition)
        except PuzzleError as fault:
            raise fault.at(rule.span) from None

    def require(self, term: Operand, holds: bool = True) -> None:
        """Adds whatever makes a rule hold, or fail."""
        if isinstance(term, Term):
            if term in self._required[holds]:
                return
            self._required[holds].add(term)
            if (self._takes_kinds or term.has_cuts) and holds and self.keeper.require(term):
                return
            if not (self.takes and self._may_keep(term)) and term.require(self, holds):
                return
        self.builder.clauses(self.clauses(term, holds))

    def require_unless(self, term: Operand, holds: bool, excuses: Sequence[Operand]) -> bool:
        """Says whether the rule has a way to be required that costs less than its literal."""
        if not isinstance(term, Term) or term in self.known:
            return False
        return not (self.takes and self._may_keep(term)) and term.require_unless(
            self, holds, excuses
        )

    def clauses(self, term: Operand, holds: bool) -> Clauses:
        """They are all true just when a rule holds, or fails. A large rule gives its literal."""
        literal = self.known.get(term)
        if literal is None:
            if isinstance(term, Term) and (clauses := self._spelt_out(term, holds)) is not None:
                return clauses
            literal = self.literal(term)
        return [[literal if holds else literal ^ 1]]

    def _spelt_out(self, term: Term, holds: bool) -> Clauses | None:
        key = term, holds
        if key in self.known:
            clauses: Clauses | None = self.known[key]
            return clauses
        clauses = None if self.takes and self._may_keep(term) else term.clauses(self, holds)
        if clauses and sum(map(len, clauses)) > MOST_SPELT_OUT:
            clauses = None
        self.known[key] = clauses
        return clauses

    def either(self, alternatives: Iterable[tuple[Operand, bool]]) -> Clauses:
        """Clauses that say that at least one of the rules has the truth value beside it."""
        common: list[int] = []
        combinations = None
        for term, truth in alternatives:
            clauses = self.clauses(term, truth)
            if len(clauses) == 1:
                common += clauses[0]
            elif combinations is None:
                combinations = clauses
            elif len(combinations) * len(clauses) <= MOST_COMBINATIONS:
                combinations = [first + second for first in combinations for second in clauses]
            else:
                common.append(self.literal(term) if truth else negated(self.literal(term)))
        if combinations is None:
            return [common]
        if len(common) * len(combinations) > MOST_SPELT_OUT:
            common = [self.builder.any(common)]
        return [common + clause for clause in combinations]

    def _may_keep(self, term: Term) -> bool:
        return type(term) in self.takes and self.keeper.flattened(term) is not None

    def literal(self, term: Operand) -> int:
        """A literal that is true just when a rule holds."""
        if not isinstance(term, Term):
            return int(bool(term))
        literal: int | None = self.known.get(term)
        if literal is None:
            if self.bound and (static := self.slots.static_number(term)):
                literal = self.numbers.at_least(static, 1)
            elif self.takes and self._may_keep(term):
                literal = self.keeper.reified(term)
            else:
                literal = term.literal(self)
            self.known[term] = literal
        return literal

    def number(self, term: Operand) -> Number:
        """A rule counts as 0 or 1, and a string or a cell as its code."""
        if not isinstance(term, Term):
            return Number((), self.code(term))
        if isinstance(term, Variable):
            return self.variable(term)
        if term.kind == "bool":
            return Number.of_flags([(self.literal(term), 1)])
        number: Number | None = self.known.get(term)
        if number is None:
            if self.bound and (static := self.slots.static_number(term)):
                number = static
            elif self._may_keep(term):
                number = self.keeper.encoded(*self.keeper.linear(term))
            else:
                number = term.number(self)
            self.known[term] = number
        return number

    def numbers_of(self, operands: Sequence[Operand]) -> tuple[list[Number], int]:
        """With the literal that says that all of them are defined."""
        numbers = [self.number(operand) for operand in operands]
        return numbers, self.builder.all([number.defined for number in numbers])
