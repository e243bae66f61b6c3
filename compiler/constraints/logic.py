"""`not`, `and` and `or`."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.lowering.builder import Clauses
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.packing.statics import Statics
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Copy, Operand, Term


@dataclass(eq=False)
class Not(Term):
    operand: Operand

    @property
    def operands(self) -> tuple[Operand, ...]:
        return (self.operand,)

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        return Not(*operands)

    def value(self, judge: Judge) -> bool:
        return not judge.value(self.operand)

    def key(self, keys: TermKeys) -> Hashable:
        return keys.key(self.operand)

    def literal(self, lowering: Lowering) -> int:
        return negated(lowering.literal(self.operand))

    def require(self, lowering: Lowering, holds: bool) -> bool:
        lowering.require(self.operand, not holds)
        return True

    def clauses(self, lowering: Lowering, holds: bool) -> Clauses:
        return lowering.clauses(self.operand, not holds)

    def require_of_each(self, lowering: Lowering, copy: Copy, subjects: Bools, holds: bool) -> bool:
        rule = self.operand
        return isinstance(rule, Term) and rule.require_of_each(lowering, copy, subjects, not holds)

    def fact_literals(self, facts: Facts, holds: bool) -> list[int] | None:
        rule = self.operand
        return rule.fact_literals(facts, not holds) if isinstance(rule, Term) else None

    @property
    def has_static_form(self) -> bool:
        return True

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Ints:
        return 1 - operands[0]


@dataclass(eq=False)
class Junction(Term):
    is_and: bool
    operands: tuple[Operand, ...]

    def value(self, judge: Judge) -> bool:
        values = map(judge.value, self.operands)
        return all(values) if self.is_and else any(values)

    def key(self, keys: TermKeys) -> Hashable:
        return self.is_and, frozenset(map(keys.key, self.operands))

    def literal(self, lowering: Lowering) -> int:
        literals = list(map(lowering.literal, self.operands))
        return lowering.builder.all(literals) if self.is_and else lowering.builder.any(literals)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if self.is_and == holds:
            for operand in self.operands:
                lowering.require(operand, holds)
        elif not lowering.require_unless(self.operands[-1], holds, self.operands[:-1]):
            lowering.builder.clauses(self.clauses(lowering, holds))
        return True

    def clauses(self, lowering: Lowering, holds: bool) -> Clauses:
        if self.is_and == holds:
            return [clause for rule in self.operands for clause in lowering.clauses(rule, holds)]
        return lowering.either([(rule, holds) for rule in self.operands])

    def require_of_each(self, lowering: Lowering, copy: Copy, subjects: Bools, holds: bool) -> bool:
        slots = lowering.slots
        if not holds:
            opposite = Junction(not self.is_and, tuple(map(negation, self.operands)))
            slots.require_of_each(copy, subjects, opposite)
            return True
        if self.is_and:
            for operand in self.operands:
                slots.require_of_each(copy, subjects, operand)
            return True
        # The alternatives that a placement settles excuse it from the one that is left.
        statics = [slots.own_static(operand, copy) for operand in self.operands]
        rest = [operand for operand, static in zip(self.operands, statics) if not static]
        if len(rest) != 1:
            return False
        excused = np.any([static.values for static in statics if static], axis=0)
        slots.require_of_each(copy, subjects & ~excused, rest[0])
        return True

    def fact_literals(self, facts: Facts, holds: bool) -> list[int] | None:
        if self.is_and != holds:
            return None
        literals = []
        for operand in self.operands:
            own = operand.fact_literals(facts, holds) if isinstance(operand, Term) else None
            if own is None:
                return None
            literals += own
        return literals

    @property
    def has_static_form(self) -> bool:
        return True

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Bools:
        combine = np.all if self.is_and else np.any
        return np.asarray(combine(operands, axis=0))


def negation(rule: Operand) -> Operand:
    if type(rule) is Not:
        return rule.operand
    return Not(rule) if isinstance(rule, Term) else not rule


def junction(is_and: bool, rules: Iterable[Operand]) -> Operand:
    operands: dict[Operand, None] = {}
    for rule in rules:
        if type(rule) is Junction and rule.is_and == is_and:
            operands.update(dict.fromkeys(rule.operands))
        elif isinstance(rule, Term):
            operands[rule] = None
        elif rule != is_and:
            return not is_and
    if len(operands) < 2:
        return next(iter(operands), is_and)
    return Junction(is_and, tuple(operands))


def conjunction(rules: Iterable[Operand]) -> Operand:
    return junction(True, rules)


def disjunction(rules: Iterable[Operand]) -> Operand:
    return junction(False, rules)


def conjuncts(condition: Operand) -> Iterator[Operand]:
    """The parts of a rule that must each hold."""
    if isinstance(condition, Junction) and condition.is_and:
        yield from condition.operands
    elif condition is not True:
        yield condition
