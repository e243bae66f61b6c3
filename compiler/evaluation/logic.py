"""Builds Boolean terms, working out at once whatever is constant."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Literal

from puzzlec.basics import limits
from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation.values import (
    ALWAYS,
    NUMERAL,
    Array,
    Choices,
    Fault,
    Guard,
    Guarded,
    Lookup,
    PieceName,
    Value,
    as_items,
    as_list,
    as_operand,
    as_quantity,
    as_rule,
    as_scalar,
    described,
    is_cell,
    written,
)
from puzzlec.compiler.space.shapes import Shape


def negation(rule: t.Operand) -> t.Operand:
    if isinstance(rule, t.Not):
        return rule.operand
    return t.Not(rule) if isinstance(rule, t.Term) else not rule


def junction(is_and: bool, rules: Iterable[t.Operand]) -> t.Operand:
    operands: dict[t.Term, None] = {}
    for rule in rules:
        if isinstance(rule, t.Junction) and rule.is_and == is_and:
            operands.update(dict.fromkeys(rule.operands))
        elif isinstance(rule, t.Term):
            operands[rule] = None
        elif rule != is_and:
            return not is_and
    if len(operands) < 2:
        return next(iter(operands), is_and)
    return t.Junction(is_and, tuple(operands))


def conjunction(rules: Iterable[t.Operand]) -> t.Operand:
    return junction(True, rules)


def disjunction(rules: Iterable[t.Operand]) -> t.Operand:
    return junction(False, rules)


def for_every(guard: Guard, rule: t.Operand) -> t.Operand:
    if guard is ALWAYS:
        return rule
    rule = disjunction([negation(guard.condition), rule])
    for copy, names in reversed(guard.binders):
        rule = True if rule is True else t.OverPieces(copy, names, rule, "bool")
    return rule


def unguarded(item: Value) -> tuple[Guard, Value]:
    return (item.guard, item.value) if type(item) is Guarded else (ALWAYS, item)


def _family(operand: t.Operand) -> str:
    return "number" if (kind := t.kind_of(operand)) == "bool" else kind


def _check_alike(operands: Iterable[t.Operand]) -> None:
    examples = list({_family(operand): operand for operand in operands}.values())
    if len(examples) > 1:
        raise Fault(f"cannot compare {described(examples[0])} with {described(examples[1])}")


def select(index: t.Operand, cases: Mapping[t.Scalar, Value]) -> Value:
    """The case that the index names."""
    if not isinstance(index, t.Term):
        return cases[index]
    if isinstance(index, Lookup):
        index = index.number
    if not cases:
        raise Fault("this index can never be in range")
    if all(isinstance(case, tuple) and not is_cell(case) for case in cases.values()):
        if len(set(map(len, cases.values()))) > 1:
            raise Fault("the alternatives here are tuples of different lengths")
        return tuple(select(index, dict(zip(cases, part))) for part in zip(*cases.values()))
    if all(isinstance(case, list | range | Shape | Array) for case in cases.values()):
        return Choices(index, cases)
    operands = {key: as_operand(case) for key, case in cases.items()}
    if all(_is_rule(case) for case in cases.values()):
        rule = t.Select(index, {key: as_rule(case) for key, case in cases.items()}, "bool")
        if may_miss(index, cases) or any(isinstance(case, Lookup) for case in cases.values()):
            return Lookup(rule, t.Select(index, operands, "number"))
        return rule
    kinds = {t.kind_of(operand) for operand in operands.values()}
    if len(kinds) > 1 and kinds != {"bool", "number"}:
        raise Fault("the alternatives here are values of different kinds")
    return t.Select(index, operands, kinds.pop() if len(kinds) == 1 else "number")


def _is_rule(value: Value) -> bool:
    return isinstance(value, bool) or (isinstance(value, t.Term) and value.kind == "bool")


def may_miss(index: t.Term, cases: Mapping[t.Scalar, Value]) -> bool:
    """False only if the index surely names one of the cases."""
    if isinstance(index, t.Variable):
        return any(value not in cases for value in index.domain)
    return index.kind != "bool" or False not in cases or True not in cases


def possible_values(term: t.Term) -> Sequence[t.Scalar]:
    """Of a term that stands for a string or a cell."""
    if isinstance(term, t.Variable):
        return term.domain
    assert isinstance(term, t.Select)
    found: dict[t.Scalar, None] = {}
    for case in term.cases.values():
        found.update(dict.fromkeys(possible_values(case) if isinstance(case, t.Term) else [case]))
    return list(found)


def coordinates(cell: t.Term) -> tuple[Value, ...]:
    cells = [value for value in possible_values(cell) if isinstance(value, tuple)]
    return tuple(select(cell, dict(zip(cells, axis))) for axis in zip(*cells))


def is_open_cell(value: Value) -> bool:
    return isinstance(value, t.Term) and value.kind == "cell"


def equality(left: Value, right: Value, equal: bool = True) -> t.Operand:
    if isinstance(right, t.Term) and not isinstance(left, t.Term):
        left, right = right, left
    if isinstance(left, t.Copy):
        if not isinstance(right, t.Copy | PieceName):
            raise Fault(f"cannot compare a placed piece with {described(right)}")
        same = (
            t.SameCopy(left, right)
            if isinstance(right, t.Copy)
            else t.Named(left, frozenset([right.name]))
        )
        return same if equal else negation(same)
    if is_open_cell(left) and isinstance(right, tuple) and not is_cell(right):
        left = coordinates(left)
    if isinstance(left, Shape) or isinstance(right, Shape):
        return (set(map(as_scalar, as_list(left))) == set(map(as_scalar, as_list(right)))) == equal
    if all(isinstance(side, list | tuple | range | Array) for side in (left, right)):
        lefts, rights = as_list(left), as_list(right)
        if len(lefts) != len(rights):
            return not equal
        return junction(equal, (equality(a, b, equal) for a, b in zip(lefts, rights)))
    a, b = as_operand(left), as_operand(right)
    if not isinstance(a, t.Term):
        _refuse_quoted_number(a, b)
        return (a == b) == equal
    _check_alike([a, b])
    return t.Compare("==" if equal else "!=", a, b)


def _refuse_quoted_number(a: t.Operand, b: t.Operand) -> None:
    """A picture's digits are numbers. Other strings may stand among numbers, as "?" does."""
    number, text = (b, a) if isinstance(a, str) else (a, b)
    if type(number) is int and isinstance(text, str) and NUMERAL.fullmatch(text):
        help = f"write {int(text)} without quotes; the digits of `marks` are numbers"
        raise Fault(f"a number never equals the string {written(text)}", help)


def ordering(sign: Literal["<", "<="], left: Value, right: Value) -> t.Operand:
    if not isinstance(left, t.Term) and not isinstance(right, t.Term):
        a, b = as_scalar(left), as_scalar(right)
        _check_alike([a, b])
        holds: bool = (operator.lt if sign == "<" else operator.le)(a, b)
        return holds
    return t.Compare(sign, as_quantity(left), as_quantity(right))


def membership(subject: Value, collection: Value) -> t.Operand:
    if isinstance(collection, Choices):
        cases = {key: membership(subject, case) for key, case in collection.cases.items()}
        return as_rule(select(collection.index, cases))
    if isinstance(subject, t.Copy) and not isinstance(collection, Array):
        items = as_items(collection)
        if all(isinstance(item, PieceName) for item in items):
            return t.Named(subject, frozenset(item.name for item in items))
    if isinstance(collection, range) and not isinstance(subject, tuple | str):
        above = ordering("<=", collection.start, subject)
        return conjunction([above, ordering("<", subject, collection.stop)])
    if isinstance(collection, Shape) and is_cell(subject):
        if len(example := next(iter(collection.cells), subject)) != len(subject):
            raise Fault(f"{written(subject)} cannot be in a shape of cells like {written(example)}")
        return subject in collection.cells
    items = as_items(collection)
    if (table := _table(subject, items)) is not None:
        return table
    return disjunction(
        negation(for_every(guard, equality(subject, item, equal=False)))
        if guard is not ALWAYS
        else equality(subject, item)
        for guard, item in map(unguarded, items)
    )


def _table(subject: Value, items: Sequence[Value]) -> t.Operand | None:
    """`subject in items` as a table, if the subject is open and the items are fixed."""
    is_row = isinstance(subject, tuple | list)
    parts = subject if is_row else [subject]
    if not any(isinstance(part, t.Term) for part in parts):
        return None
    try:
        operands = tuple(map(as_operand, parts))
        rows = [tuple(map(as_scalar, as_list(item) if is_row else [item])) for item in items]
    except Fault:
        return None
    for row in rows:
        if len(row) != len(operands):
            raise Fault(f"the row {written(row)} should have {len(operands)} values")
    for operand, column in zip(operands, zip(*rows)):
        _check_alike([operand, *column])
    return t.Table(operands, frozenset(rows))


def all_different(items: Sequence[Value]) -> t.Operand:
    if any(
        isinstance(item, Guarded | list | tuple | Array) and not is_cell(item) for item in items
    ):
        pairs = list(map(unguarded, items))
        if any(guard.binders for guard, _ in pairs):
            raise Fault("`all_different` cannot range over the placed pieces")
        limits.STEPS.check(len(pairs) * (len(pairs) - 1) // 2)
        return conjunction(
            for_every(first, for_every(second, equality(a, b, equal=False)))
            for (first, a), (second, b) in combinations(pairs, 2)
        )
    operands = tuple(map(as_operand, items))
    if not any(isinstance(operand, t.Term) for operand in operands):
        return len(set(operands)) == len(operands)
    _check_alike(operands)
    return t.AllDifferent(operands)
