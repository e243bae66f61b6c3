"""Weighted sums, and with them `count` and `len`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.identity import Size
from puzzlec.compiler.constraints.over_pieces import OverPieces
from puzzlec.compiler.constraints.select import select
from puzzlec.compiler.constraints.signatures import Function, may_be_missing, of_chosen, over_items
from puzzlec.compiler.evaluation.values import (
    NUMBER_BITS,
    Computed,
    Fault,
    Guard,
    Guarded,
    Lookup,
    PieceName,
    Value,
    as_items,
    as_number,
    as_quantity,
    as_rule,
    is_constant,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.integers import Linear
from puzzlec.compiler.flat.model import TRUE
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.packing.statics import Statics, is_small
from puzzlec.compiler.term_keys import TermKeys, bag
from puzzlec.compiler.terms import Copy, Kind, Operand, Term


@dataclass(eq=False)
class Sum(Term):
    """It is never kept whole, as every flat operand is a sum already."""

    addends: tuple[tuple[int, Operand], ...]  # each with its factor
    constant: int
    kind: Kind = "number"

    @property
    def factors(self) -> tuple[int, ...]:
        return tuple([factor for factor, _ in self.addends])

    @property
    def operands(self) -> tuple[Operand, ...]:
        return tuple([addend for _, addend in self.addends])

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        return Sum(tuple(zip(self.factors, operands)), self.constant)

    def value(self, judge: Judge) -> int:
        total, known = self.constant, judge.known
        for factor, addend in self.addends:
            total += factor * (known[addend] if addend in known else judge.value(addend))
        return total

    def key(self, keys: TermKeys) -> Hashable:
        return self.signed_key(keys, 1)

    def signed_key(self, keys: TermKeys, sign: int) -> Hashable:
        addends = bag((sign * factor, keys.key(addend)) for factor, addend in self.addends)
        return sign * self.constant, addends

    def number(self, lowering: Lowering) -> Number:
        addends = [(factor, lowering.number(addend)) for factor, addend in self.addends]
        return lowering.numbers.total(addends, self.constant)

    def counted_literals(self, lowering: Lowering) -> list[int] | None:
        if not 0 <= self.constant <= len(self.addends):
            return None
        rules = []
        for factor, addend in self.addends:
            if factor != 1 or not isinstance(addend, Term) or addend.kind != "bool":
                return None
            rules.append(addend)
        return [*map(lowering.literal, rules), *[TRUE] * self.constant]

    @property
    def has_static_form(self) -> bool:
        return all(map(is_small, [self.constant, *self.factors]))

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Ints:
        return np.asarray(self.constant + np.array(self.factors) @ np.array(operands))

    def linear(self, lowering: Lowering) -> tuple[Linear, int]:
        addends, defined = lowering.keeper.linears(self.operands)
        return Linear.total(zip(self.factors, addends), self.constant), defined


def check_size(bits: int) -> None:
    if bits > NUMBER_BITS:
        raise Fault(f"this number has more than {NUMBER_BITS} bits")


def checked_size(number: int) -> int:
    if number.bit_length() > NUMBER_BITS:
        check_size(number.bit_length())
    return number


def weighted_sum(addends: Iterable[tuple[int, Value]]) -> Operand:
    factors: dict[Operand, int] = {}
    constant = 0
    for factor, value in addends:
        addend = as_quantity(value)
        if type(addend) is Sum:
            constant += factor * addend.constant
            for inner, term in addend.addends:
                factors[term] = factors.get(term, 0) + factor * inner
        elif isinstance(addend, Term):
            factors[addend] = factors.get(addend, 0) + factor
        else:
            constant += factor * as_number(addend)
    checked_size(constant)
    if not factors:
        return constant
    return Sum(tuple(zip(factors.values(), factors)), constant)


def total(items: Iterable[Value], amount: Callable[[Value], Operand] = as_quantity) -> Operand:
    """The sum of the items' amounts. Some of the items may be Guarded."""
    return weighted_sum(
        [
            (
                1,
                _if_there(item.guard, amount(item.value))
                if type(item) is Guarded
                else amount(item),
            )
            for item in items
        ]
    )


def _if_there(guard: Guard, addend: Operand) -> Operand:
    if guard.condition is not True:
        is_one = isinstance(addend, int) and addend == 1
        addend = guard.condition if is_one else select(guard.condition, {True: addend, False: 0})
    for copy, names in reversed(guard.binders):
        addend = OverPieces(copy, names, addend, "number")
    return addend


def _count(items: Sequence[Value]) -> Operand:
    """How many rules hold; or, of a list of other constants, how many are there."""
    for item in items:
        value = item.value if type(item) is Guarded else item
        if isinstance(value, Term) or not is_constant(value) or _has_truth_value(value):
            return total(items, _counted)
    return total(items, lambda item: 1)


def _has_truth_value(item: Value) -> bool:
    return isinstance(item, bool) or (isinstance(item, list) and any(map(_has_truth_value, item)))


def _counted(item: Value) -> Operand:
    if type(item) is Copy:
        return True
    return item.quantity if type(item) is Lookup else as_rule(item)


def _len(world: World, value: Value) -> Value:
    if may_be_missing(value):
        return of_chosen(partial(_len, world), value)
    if isinstance(value, Copy):
        return Size(value)
    if isinstance(value, Computed) and (length := value.length()) is not None:
        return length
    if isinstance(value, range):
        return len(value)
    items = world.shape(value).ordered if isinstance(value, PieceName) else as_items(value)
    if not isinstance(items, list) or Guarded not in map(type, items):
        return len(items)
    return total(items, lambda item: 1)


FUNCTIONS = {"count": over_items(_count), "len": Function(1, 1, _len), "sum": over_items(total)}
