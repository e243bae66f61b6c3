"""What `==` means for each kind of value."""

from __future__ import annotations

from puzzlec.compiler.constraints.comparison import Compare, check_alike
from puzzlec.compiler.constraints.identity import Named, SameCopy
from puzzlec.compiler.constraints.logic import junction, negation
from puzzlec.compiler.constraints.select import coordinates, is_open_cell
from puzzlec.compiler.evaluation.values import (
    NUMERAL,
    Array,
    Computed,
    Fault,
    PieceName,
    Value,
    as_constant,
    as_list,
    as_operand,
    described,
    is_cell,
    written,
)
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.terms import Constant, Copy, Operand, Term


def is_sequence(value: Value) -> bool:
    return isinstance(value, (list, tuple, range, Array))


def equality(left: Value, right: Value, equal: bool = True) -> Operand:
    if type(left) is int and type(right) is int:
        return (left == right) == equal
    if isinstance(right, (int, str)):
        if isinstance(left, (int, str)):
            if isinstance(left, str) != isinstance(right, str):
                _refuse_quoted_number(left, right)
            return (left == right) == equal
        if isinstance(left, Term) and not isinstance(left, Copy):
            return _compared(left, right, equal)
    elif is_cell(left) and is_cell(right):
        return bool(left == right) == equal
    for computed, other in ((left, right), (right, left)):
        if isinstance(computed, Computed) and (rule := computed.equals(other)) is not None:
            return rule if equal else negation(rule)
    if isinstance(right, Term) and not isinstance(left, Term):
        left, right = right, left
    if isinstance(left, Copy):
        if not isinstance(right, Copy | PieceName):
            raise Fault(f"cannot compare a placed piece with {described(right)}")
        same = SameCopy(left, right) if isinstance(right, Copy) else Named(left, right.names)
        return same if equal else negation(same)
    if is_open_cell(left) and isinstance(right, tuple) and not is_cell(right):
        left = coordinates(left)
    if isinstance(left, Shape) or isinstance(right, Shape):
        return (_as_set(left) == _as_set(right)) == equal
    if is_sequence(left) and is_sequence(right):
        lefts, rights = as_list(left), as_list(right)
        if len(lefts) != len(rights):
            return not equal
        return junction(equal, (equality(a, b, equal) for a, b in zip(lefts, rights)))
    if not isinstance(left, Term) and (isinstance(left, tuple) or isinstance(right, tuple)):
        return (as_constant(left) == as_constant(right)) == equal
    return _compared(left, right, equal)


def _compared(left: Value, right: Value, equal: bool) -> Operand:
    a, b = as_operand(left), as_operand(right)
    if not isinstance(a, Term):
        _refuse_quoted_number(a, b)
        return (a == b) == equal
    check_alike([a, b])
    for term, other in ((a, b), (b, a)):
        if isinstance(term, Term) and (rule := term.equal_to(other)) is not None:
            return rule if equal else negation(rule)
    return Compare("==" if equal else "!=", a, b)


def _as_set(collection: Value) -> set[Constant]:
    return set(map(as_constant, as_list(collection)))


def _refuse_quoted_number(a: Operand, b: Operand) -> None:
    """A picture's digits are numbers. Other strings may stand among numbers, as "?" does."""
    number, text = (b, a) if isinstance(a, str) else (a, b)
    if type(number) is int and isinstance(text, str) and NUMERAL.fullmatch(text):
        help = f"write {int(text)} without quotes; the digits of `marks` are numbers"
        raise Fault(f"a number never equals the string {written(text)}", help)
