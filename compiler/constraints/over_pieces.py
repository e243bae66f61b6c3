"""A rule or a sum over the placed copies of some pieces."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.logic import conjunction, disjunction, negation
from puzzlec.compiler.constraints.signatures import MANY, Function, over_items
from puzzlec.compiler.evaluation.values import ALWAYS, Guard, Guarded, Value, as_rule
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.model import TRUE, negated
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Copy, Kind, Operand, Term


@dataclass(eq=False)
class OverPieces(Term):
    """The sum of a number over the placed copies of some pieces, or whether all obey a rule."""

    copy: Copy
    names: frozenset[str]
    body: Operand
    kind: Kind
    is_geometric = True

    @property
    def operands(self) -> tuple[Operand, ...]:
        return (self.body,)

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        return replace(self, body=operands[0])

    @cached_property
    def _ordered_names(self) -> list[str]:
        """A set's order changes from run to run, and the checker's work must not."""
        return sorted(self.names)

    def value(self, judge: Judge) -> int:
        values = judge.for_each(self.copy, self._ordered_names, self.body)
        return all(values) if self.kind == "bool" else sum(values)

    def key(self, keys: TermKeys) -> Hashable:
        return self.kind, keys.names(self.names), keys.key_binding(self.copy, self.names, self.body)

    def literal(self, lowering: Lowering) -> int:
        builder, slots = lowering.builder, lowering.slots
        subjects = slots.placements.named(self.names)
        if static := slots.own_static(self.body, self.copy):
            return negated(lowering.packing.any_used(subjects & (static.values == 0)))
        obeyed = [
            builder.any([negated(there), lowering.literal(self.body)])
            for there in slots.each(self.copy, subjects)
        ]
        return builder.all(obeyed)

    def number(self, lowering: Lowering) -> Number:
        slots = lowering.slots
        subjects = slots.placements.named(self.names)
        if static := slots.own_static(self.body, self.copy):
            own = lowering.packing.slots(subjects)
            summands = tuple(slots.summand(slot, static.values[slot]) for slot in own)
            return lowering.numbers.total([(1, Number(summands))])
        addends = []
        for there in slots.each(self.copy, subjects):
            number = lowering.number(self.body)
            if there != TRUE:
                number = lowering.nonlinear.chosen(((there, number), (negated(there), Number())))
            addends.append((1, number))
        return lowering.numbers.total(addends)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            subjects = lowering.slots.placements.named(self.names)
            lowering.slots.require_of_each(self.copy, subjects, self.body)
        return holds


def for_every(guard: Guard, rule: Operand) -> Operand:
    if guard is ALWAYS:
        return rule
    rule = disjunction([negation(guard.condition), rule])
    for copy, names in reversed(guard.binders):
        rule = True if rule is True else OverPieces(copy, names, rule, "bool")
    return rule


def is_there(guard: Guard) -> Operand:
    """The rule that a list has an item with this guard."""
    return negation(for_every(guard, False)) if guard.binders else guard.condition


def _all(items: Sequence[Value]) -> Operand:
    return conjunction(
        [
            for_every(item.guard, as_rule(item.value)) if type(item) is Guarded else as_rule(item)
            for item in items
        ]
    )


def _any(items: Sequence[Value]) -> Operand:
    return disjunction(
        [_for_some(item) if type(item) is Guarded else as_rule(item) for item in items]
    )


def _for_some(item: Guarded) -> Operand:
    return negation(for_every(item.guard, negation(as_rule(item.value))))


def _placed(world: World, *names: Value) -> Operand:
    return OverPieces(Copy(), world.piece_names(names), 1, "number")


FUNCTIONS = {
    "all": over_items(_all),
    "any": over_items(_any),
    "placed": Function(1, MANY, _placed),
}
