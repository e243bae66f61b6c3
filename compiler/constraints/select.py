"""An item that a variable picks, and `a if c else b`."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.evaluation.values import (
    Array,
    Choices,
    Fault,
    Lookup,
    Value,
    as_operand,
    as_rule,
    is_cell,
)
from puzzlec.compiler.flat.integers import Linear
from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering.keeping import Flattened
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.packing.statics import Statics
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.term_keys import TermKeys, bag
from puzzlec.compiler.terms import Kind, Operand, Scalar, Term, Undefined, Variable, kind_of


@dataclass(eq=False)
class Select(Term):
    """The case that the index names. Kept whole, its cases are 0, 1, 2..., and it names one."""

    index: Term
    cases: Mapping[Scalar, Operand]
    kind: Kind

    @property
    def operands(self) -> tuple[Operand, ...]:
        return self.index, *self.cases.values()

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        index, *cases = operands
        assert isinstance(index, Term)
        return Select(index, dict(zip(self.cases, cases)), self.kind)

    def value(self, judge: Judge) -> Any:
        index = judge.value(self.index)
        if index not in self.cases:
            raise Undefined
        return judge.value(self.cases[index])

    def key(self, keys: TermKeys) -> Hashable:
        cases = bag((keys.key(index), keys.key(case)) for index, case in self.cases.items())
        return self.kind, keys.key(self.index), cases

    def literal(self, lowering: Lowering) -> int:
        builder, options = lowering.builder, self._options(lowering)
        return builder.any_exclusive(
            [builder.all([when, lowering.literal(case)]) for when, case in options]
        )

    def number(self, lowering: Lowering) -> Number:
        options = [(when, lowering.number(case)) for when, case in self._options(lowering)]
        whens = {when for when, _ in options} - {FALSE}
        indices = lowering.numbers.cases(lowering.number(self.index))
        if not indices or not whens.issuperset(indices.values()):
            filler = Number((), options[0][1].low if options else 0, defined=FALSE)
            options.append((negated(lowering.builder.any_exclusive(whens)), filler))
        return lowering.nonlinear.chosen(tuple(options))

    def _reachable_cases(self) -> dict[Scalar, Operand]:
        """Without those whose key could only be mistaken for the index's code."""
        is_numeric = self.index.kind in ("bool", "number")
        return {key: case for key, case in self.cases.items() if isinstance(key, int) == is_numeric}

    def _options(self, lowering: Lowering) -> list[tuple[int, Operand]]:
        """Each case, with the literal that picks it."""
        index = lowering.number(self.index)
        indices = lowering.numbers.cases(index)
        options = []
        for key, case in self._reachable_cases().items():
            code = lowering.code(key)
            picked = indices.get(code, FALSE) if indices else lowering.numbers.equals(index, code)
            options.append((lowering.builder.all([index.defined, picked]), case))
        return options

    @property
    def has_static_form(self) -> bool:
        return self.index.kind == "bool" and self.cases.keys() == {True, False}

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Ints:
        cases = dict(zip(self.cases, operands[1:]))
        return np.where(operands[0], cases[True], cases[False])

    def flattened(self, lowering: Lowering) -> Flattened | None:
        keeper, builder = lowering.keeper, lowering.builder
        reachable = self._reachable_cases()
        if not reachable:
            return None

        def picks(key: Scalar) -> int:
            return lowering.literal(Compare("==", self.index, key))

        index, in_range = keeper.linear(self.index)
        by_code = {lowering.code(key): key for key in reachable}
        codes = range(index.low, index.high + 1)
        if all(code in by_code for code in codes):
            keys = [by_code[code] for code in codes]
            place = Linear.total([(1, index)], -index.low)
        else:  # an index that names no case is sent to the first
            keys = list(reachable)
            picked = list(map(picks, keys))
            place = Linear(0, tuple(enumerate(picked))[1:], (), 0, len(keys) - 1)
            in_range = builder.any_exclusive(picked)
        cases, needs = [], [in_range]
        for key in keys:
            case, defined = keeper.linear(reachable[key])
            cases.append(case)
            if defined != TRUE:
                needs.append(builder.any([negated(picks(key)), defined]))
        term = Select(place, dict(enumerate(cases)), "bool" if self.kind == "bool" else "number")
        low, high = min(case.low for case in cases), max(case.high for case in cases)
        return Flattened(term, builder.all(needs), low, high)


def select(index: Operand, cases: Mapping[Scalar, Value]) -> Value:
    """The case that the index names."""
    if not isinstance(index, Term):
        return cases[index]
    if isinstance(index, Lookup):
        index = index.quantity
    if not cases:
        raise Fault("this index can never be in range")
    if all(isinstance(case, tuple) and not is_cell(case) for case in cases.values()):
        if len(set(map(len, cases.values()))) > 1:
            raise Fault("the alternatives here are tuples of different lengths")
        return tuple(select(index, dict(zip(cases, part))) for part in zip(*cases.values()))
    if all(isinstance(case, list | range | Shape | Array) for case in cases.values()):
        return Choices(index, cases, partial(Compare, "==", index))
    operands = {key: as_operand(case) for key, case in cases.items()}
    if all(_is_rule(case) for case in cases.values()):
        rule = Select(index, {key: as_rule(case) for key, case in cases.items()}, "bool")
        if may_miss(index, cases) or any(isinstance(case, Lookup) for case in cases.values()):
            return Lookup(rule, Select(index, operands, "number"))
        return rule
    kinds = {kind_of(operand) for operand in operands.values()}
    if len(kinds) > 1 and kinds != {"bool", "number"}:
        raise Fault("the alternatives here are values of different kinds")
    return Select(index, operands, kinds.pop() if len(kinds) == 1 else "number")


def _is_rule(value: Value) -> bool:
    return isinstance(value, bool) or (isinstance(value, Term) and value.kind == "bool")


def may_miss(index: Term, cases: Mapping[Scalar, Value]) -> bool:
    """False only if the index surely names one of the cases."""
    if isinstance(index, Variable):
        return any(value not in cases for value in index.domain)
    return index.kind != "bool" or False not in cases or True not in cases


def possible_values(term: Term) -> Sequence[Scalar]:
    """Of a term that stands for a string or a cell."""
    if isinstance(term, Variable):
        return term.domain
    assert isinstance(term, Select)
    found: dict[Scalar, None] = {}
    for case in term.cases.values():
        found.update(dict.fromkeys(possible_values(case) if isinstance(case, Term) else [case]))
    return list(found)


def coordinates(cell: Term) -> tuple[Value, ...]:
    cells = [value for value in possible_values(cell) if isinstance(value, tuple)]
    return tuple(select(cell, dict(zip(cells, axis))) for axis in zip(*cells))


def is_open_cell(value: Value) -> bool:
    return isinstance(value, Term) and value.kind == "cell"
