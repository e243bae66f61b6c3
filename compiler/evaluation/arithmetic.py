"""Builds numeric terms, working out at once whatever is constant."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation.logic import select, unguarded
from puzzlec.compiler.evaluation.values import (
    NUMBER_BITS,
    Fault,
    Value,
    as_number,
    as_quantity,
)

Function = Literal["*", "//", "%", "abs", "min", "max"]
_FUNCTIONS: dict[Function, Callable[..., int]] = {
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "abs": abs,
    "min": min,
    "max": max,
}


def _check_size(bits: int) -> None:
    if bits > NUMBER_BITS:
        raise Fault(f"this number has more than {NUMBER_BITS} bits")


def weighted_sum(addends: Iterable[tuple[int, Value]]) -> t.Operand:
    factors: dict[t.Term, int] = {}
    constant = 0
    for factor, value in addends:
        addend = as_quantity(value)
        if isinstance(addend, t.Sum):
            constant += factor * addend.constant
            for inner, term in addend.addends:
                factors[term] = factors.get(term, 0) + factor * inner
        elif isinstance(addend, t.Term):
            factors[addend] = factors.get(addend, 0) + factor
        else:
            constant += factor * as_number(addend)
    _check_size(constant.bit_length())
    if not factors:
        return constant
    return t.Sum(tuple((factor, term) for term, factor in factors.items()), constant)


def total(items: Iterable[Value]) -> t.Operand:
    """The sum of items, some of which may be Guarded."""
    addends = []
    for guard, item in map(unguarded, items):
        addend = as_quantity(item)
        if guard.condition is not True:
            addend = select(guard.condition, {True: addend, False: 0})
        for copy, names in reversed(guard.binders):
            addend = t.OverPieces(copy, names, addend, "number")
        addends.append((1, addend))
    return weighted_sum(addends)


def applied(function: Function, values: Sequence[Value]) -> t.Operand:
    operands = tuple(map(as_quantity, values))
    if function in ("//", "%") and operands[1] == 0:
        raise Fault("division by zero")
    if function == "*" and not all(isinstance(operand, t.Term) for operand in operands):
        factor, other = operands[::-1] if isinstance(operands[0], t.Term) else operands
        return weighted_sum([(as_number(factor), other)])
    if function in ("min", "max") and len(operands) == 1:
        return operands[0]
    if any(isinstance(operand, t.Term) for operand in operands):
        return t.Arithmetic(function, operands)
    return int(_FUNCTIONS[function](*operands))


def power(base: Value, exponent: Value) -> t.Operand:
    times = as_number(exponent)
    if times < 0:
        raise Fault("an exponent cannot be negative")
    if not isinstance(base, t.Term):
        _check_size((as_number(base).bit_length() - 1) * times)
        return int(as_number(base) ** times)
    _check_size(times)
    result: t.Operand = 1
    for _ in range(times):
        result = base if result == 1 else applied("*", [result, base])
    return result
