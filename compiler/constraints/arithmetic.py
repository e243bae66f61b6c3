"""Products, quotients, remainders, powers, `abs`, `min` and `max`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Literal

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.signatures import Function, over_items
from puzzlec.compiler.constraints.sum import Sum, check_size, weighted_sum
from puzzlec.compiler.evaluation.values import Fault, Value, as_list, as_number, as_quantity
from puzzlec.compiler.flat.integers import Linear
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.lowering.keeping import Flattened
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys, bag
from puzzlec.compiler.terms import Kind, Operand, Term, Undefined

Operation = Literal["*", "//", "%", "abs", "min", "max"]

_MEANINGS: dict[Operation, Callable[..., int]] = {
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "abs": abs,
    "min": min,
    "max": max,
}
_LONGEST_CHAIN = 200  # shared terms can stand for a chain of exponential length


@dataclass(eq=False)
class Arithmetic(Term):
    """Division rounds down, as in Python. Kept whole, its divisor is never 0."""

    function: Operation
    operands: tuple[Operand, ...]
    kind: Kind = "number"

    def value(self, judge: Judge) -> int:
        try:
            return _MEANINGS[self.function](*judge.values(self.operands))
        except ZeroDivisionError:
            raise Undefined from None

    def key(self, keys: TermKeys) -> Hashable:
        first = self.operands[0]
        if self.function == "abs" and isinstance(first, Sum):
            return "abs", frozenset([first.signed_key(keys, 1), first.signed_key(keys, -1)])
        if self.function in ("*", "min", "max"):
            return self.function, bag(map(keys.key, self._chained()))
        return self.function, tuple(map(keys.key, self.operands))

    def _chained(self) -> Iterator[Operand]:
        """The operands of an associative function, however they are bracketed."""
        pending = list(self.operands)
        for opened, operand in enumerate(pending):
            match operand:
                case Arithmetic(self.function, inner) if opened < _LONGEST_CHAIN:
                    pending += inner
                case _:
                    yield operand

    def number(self, lowering: Lowering) -> Number:
        return lowering.nonlinear.applied(self.function, list(map(lowering.number, self.operands)))

    def flattened(self, lowering: Lowering) -> Flattened:
        operands, defined = lowering.keeper.linears(self.operands)
        if self.function in ("//", "%") and operands[1].low <= 0 <= operands[1].high:
            divisor = operands[1]
            is_zero = lowering.literal(Compare("==", divisor, 0))
            raised = Linear.total([(1, divisor), (1, Linear.of_literal(is_zero))])
            operands[1] = replace(raised, low=divisor.low or 1, high=max(divisor.high, 1))
            defined = lowering.builder.all([defined, negated(is_zero)])
        return Flattened(self.with_operands(operands), defined, *_bounds(self.function, operands))


def _bounds(function: Operation, operands: Sequence[Linear]) -> tuple[int, int]:
    lows, highs = [operand.low for operand in operands], [operand.high for operand in operands]
    if function in ("min", "max"):
        return _MEANINGS[function](lows), _MEANINGS[function](highs)
    if function == "abs":
        return max(lows[0], -highs[0], 0), max(highs[0], -lows[0])
    if function == "%":
        return min(lows[1] + 1, 0), max(highs[1] - 1, 0)
    if function == "//" and lows[1] <= 0 <= highs[1]:
        reach = max(highs[0], -lows[0])
        return -reach, reach
    corners = [_MEANINGS[function](a, b) for a, b in product(*zip(lows, highs))]
    return min(corners), max(corners)


def applied(function: Operation, values: Sequence[Value]) -> Operand:
    operands = tuple(map(as_quantity, values))
    if function in ("//", "%") and operands[1] == 0:
        raise Fault("division by zero")
    if function == "*" and not all(isinstance(operand, Term) for operand in operands):
        factor, other = operands[::-1] if isinstance(operands[0], Term) else operands
        return weighted_sum([(as_number(factor), other)])
    if function in ("min", "max") and len(operands) == 1:
        return operands[0]
    if any(isinstance(operand, Term) for operand in operands):
        return Arithmetic(function, operands)
    return int(_MEANINGS[function](*operands))


def power(base: Value, exponent: Value) -> Operand:
    times = as_number(exponent)
    if times < 0:
        raise Fault("an exponent cannot be negative")
    if not isinstance(base, Term):
        check_size((as_number(base).bit_length() - 1) * times)
        return int(as_number(base) ** times)
    check_size(times)
    result: Operand = 1
    for _ in range(times):
        result = base if result == 1 else applied("*", [result, base])
    return result


def _extreme(function: Operation, items: Sequence[Value]) -> Operand:
    if not items:
        raise Fault(f"`{function}` of nothing")
    return applied(function, as_list(items))


FUNCTIONS = {
    "abs": Function(1, 1, lambda world, value: applied("abs", [value])),
    "max": over_items(partial(_extreme, "max")),
    "min": over_items(partial(_extreme, "min")),
}
