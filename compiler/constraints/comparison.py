"""`==`, `!=`, `<=` and `<` between two operands."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Literal, TypeGuard

import numpy as np

from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.evaluation.values import Fault, Value, as_quantity, as_scalar, described
from puzzlec.compiler.facts import Facts, is_wide
from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering import truth_tables
from puzzlec.compiler.lowering.builder import Builder, Clauses
from puzzlec.compiler.lowering.keeping import Flattened
from puzzlec.compiler.lowering.numbers import Number, Numbers
from puzzlec.compiler.lowering.truth_tables import TruthTable
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.packing.statics import Statics
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Operand, Scalar, Term, Variable, kind_of

Sign = Literal["==", "!=", "<=", "<"]

_MEANINGS: dict[Sign, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
}
_MOST_ORDERED_VALUES = 20  # for more, a counter is smaller than listing the pairs in order
_ON_ARRAYS = {"==": np.equal, "!=": np.not_equal, "<=": np.less_equal, "<": np.less}
_OPPOSITES: dict[Sign, Sign] = {"==": "!=", "!=": "==", "<": "<=", "<=": "<"}  # sides swapped


@dataclass(eq=False)
class Compare(Term):
    sign: Sign
    left: Operand
    right: Operand

    @property
    def operands(self) -> tuple[Operand, ...]:
        return self.left, self.right

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        return Compare(self.sign, *operands)

    def value(self, judge: Judge) -> bool:
        return _MEANINGS[self.sign](judge.value(self.left), judge.value(self.right))

    def key(self, keys: TermKeys) -> Hashable:
        sides = keys.key(self.left), keys.key(self.right)
        return self.sign, frozenset(sides) if self.sign in ("==", "!=") else sides

    def literal(self, lowering: Lowering) -> int:
        if (clue := self._as_clue()) and not is_wide(clue[0]):
            has_it = lowering.has_value(*clue)
            return has_it if self.sign == "==" else negated(has_it)
        if (same := self._same_bits(lowering)) is not None:
            return same if self.sign == "==" else negated(same)
        table = self._truth_table(lowering)
        if table and (gate := table.gate(lowering.builder)) is not None:
            return gate
        if self.sign in ("<", "<=") and _is_short(self.left) and _is_short(self.right):
            margin = 1 if self.sign == "<" else 0
            return _in_order(lowering, self.left, self.right, margin)
        (left, right), defined = lowering.numbers_of(self.operands)
        return lowering.builder.all([defined, compared(lowering.numbers, self.sign, left, right)])

    def _same_bits(self, lowering: Lowering) -> int | None:
        """Whether a wide variable equals a constant, or a variable of the same range."""
        left, right, builder = self.left, self.right, lowering.builder
        if self.sign not in ("==", "!=") or not isinstance(left, Variable) or not is_wide(left):
            return None
        bits = lowering.literals_of(left)
        if isinstance(right, int) and right in left.domain:
            offset = left.domain.index(right)
            return builder.all(x if offset >> n & 1 else negated(x) for n, x in enumerate(bits))
        if isinstance(right, Variable) and right.domain == left.domain:
            pairs = zip(bits, lowering.literals_of(right))
            return builder.all([_equivalent(builder, a, b) for a, b in pairs])
        return None

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds and self.sign != "!=" and (count := self._as_count(lowering)):
            lowering.builder.count(*count)
            return True
        if (clauses := self._required_clauses(lowering, holds)) is not None:
            lowering.builder.clauses(clauses)
            return True
        (left, right), defined = lowering.numbers_of(self.operands)
        if holds:
            lowering.builder.clause([defined])
            require_compared(lowering.numbers, self.sign, left, right)
        elif defined == TRUE:
            require_compared(lowering.numbers, _OPPOSITES[self.sign], right, left)
        return holds or defined == TRUE

    def require_unless(self, lowering: Lowering, holds: bool, excuses: Sequence[Operand]) -> bool:
        """For a long count. Its literal would take a counter in each direction."""
        count = self._as_count(lowering) if holds and self.sign != "!=" else None
        if count is None or len(count[0]) <= truth_tables.WIDEST:
            return False
        (literals, low, high), builder = count, lowering.builder
        size, key = len(literals), (Compare, frozenset(literals), low, high)
        if key in builder.shared or not 0 <= low <= high <= size:  # then a literal is better
            return False
        excused = builder.shared[key] = builder.any(map(lowering.literal, excuses))
        ones = [1] * size
        if low > 0:
            builder.count([*literals, excused], low, size + low, [*ones, low])
        if high < size:
            builder.count([*literals, negated(excused)], 0, size, [*ones, size - high])
        return True

    def _required_clauses(self, lowering: Lowering, holds: bool) -> Clauses | None:
        """None where rows are better. Passes merge the literals that a row says are equal."""
        if self._equates_rules():
            clauses = self._equivalence(lowering, holds)
            return clauses if len(clauses) > 2 else None
        must_differ = self.sign == ("!=" if holds else "==")
        return self.clauses(lowering, holds) if must_differ else None

    def clauses(self, lowering: Lowering, holds: bool) -> Clauses | None:
        if self._equates_rules():
            return self._equivalence(lowering, holds)
        if self.sign in ("==", "!=") and is_narrow(self.left) and is_narrow(self.right):
            return _agreement(lowering, self.left, self.right, (self.sign == "==") == holds)
        table = self._truth_table(lowering)
        return table.few_clauses(holds) if table else None

    def _equates_rules(self) -> bool:
        return self.sign in ("==", "!=") and is_open_rule(self.left) and is_open_rule(self.right)

    def _equivalence(self, lowering: Lowering, holds: bool) -> Clauses:
        agree = (self.sign == "==") == holds
        if_true = lowering.either([(self.left, False), (self.right, agree)])
        return if_true + lowering.either([(self.left, True), (self.right, not agree)])

    def _as_count(self, lowering: Lowering) -> tuple[list[int], int, int] | None:
        """For a count against a constant: the literals and their bounds. `!=` is read as `==`."""
        left, right = self.left, self.right
        tally, bound = (left, right) if isinstance(right, int) else (right, left)
        if not isinstance(tally, Term) or not isinstance(bound, int):
            return None
        if (literals := tally.counted_literals(lowering)) is None:
            return None
        if self.sign in ("==", "!="):
            return literals, int(bound), int(bound)
        margin = 1 if self.sign == "<" else 0
        if tally is left:
            return literals, 0, bound - margin
        return literals, bound + margin, len(literals)

    def _truth_table(self, lowering: Lowering) -> TruthTable | None:
        """If it compares a short count with a constant."""
        count = self._as_count(lowering)
        if count is None or len(count[0]) > truth_tables.WIDEST:
            return None
        literals, low, high = count
        table = TruthTable.of_count(literals, range(low, high + 1))
        return table.opposite() if self.sign == "!=" else table

    def _as_clue(self) -> tuple[Variable, Scalar] | None:
        """The two sides, if it asks only whether a variable has some value."""
        is_equality = self.sign in ("==", "!=")
        if is_equality and isinstance(self.left, Variable) and not isinstance(self.right, Term):
            return self.left, self.right
        return None

    def fact_literals(self, facts: Facts, holds: bool) -> list[int] | None:
        if (clue := self._as_clue()) is None:
            return None
        variable, value = clue
        has_it = (self.sign == "==") == holds
        if value not in variable.domain:
            return None if has_it else []
        literals = facts.literals_of_value(variable, value)
        if has_it:
            return literals
        return None if is_wide(variable) else [negated(literals[0])]

    @property
    def has_static_form(self) -> bool:
        return True

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Bools:
        return np.asarray(_ON_ARRAYS[self.sign](*operands))

    def flattened(self, lowering: Lowering) -> Flattened | None:
        clue = self._as_clue()
        is_a_fact = clue is not None and not is_wide(clue[0])
        return None if is_a_fact else super().flattened(lowering)


def is_open_rule(operand: Operand) -> bool:
    return isinstance(operand, Term) and operand.kind == "bool"


def is_narrow(operand: Operand) -> TypeGuard[Variable]:
    """Whether it is a variable with a literal for each value."""
    return isinstance(operand, Variable) and not is_wide(operand)


def _agreement(lowering: Lowering, left: Variable, right: Variable, agree: bool) -> Clauses:
    """Clauses that make two variables equal, or different."""
    lefts, rights = lowering.values_of(left), lowering.values_of(right)
    if not agree:
        return [[x ^ 1, rights[value] ^ 1] for value, x in lefts.items() if value in rights]
    return [
        [x ^ 1, others.get(value, FALSE)]
        for own, others in ((lefts, rights), (rights, lefts))
        for value, x in own.items()
    ]


def _equivalent(builder: Builder, a: int, b: int) -> int:
    def agreement(agree: bool) -> Clauses:
        other = b if agree else negated(b)
        return [[a, negated(other)], [negated(a), other]]

    return builder.gate((frozenset([a, b]), "equivalent"), agreement)


def _is_short(operand: Operand) -> TypeGuard[Variable]:
    return is_narrow(operand) and 2 < len(operand.domain) <= _MOST_ORDERED_VALUES


def _in_order(lowering: Lowering, left: Variable, right: Variable, margin: int) -> int:
    """The literal that says that one variable is at least so much below another."""
    lefts, rights = (lowering.numbers.cases(lowering.variable(x)) or {} for x in (left, right))

    def supports(holds: bool) -> Clauses:
        """Each value of either needs a value of the other that goes with it."""
        return [
            [x ^ 1, *(y for b, y in rights.items() if (a + margin <= b) == holds)]
            for a, x in lefts.items()
        ] + [
            [y ^ 1, *(x for a, x in lefts.items() if (a + margin <= b) == holds)]
            for b, y in rights.items()
        ]

    return lowering.builder.gate((left, right, margin), supports)


def compared(numbers: Numbers, sign: Sign, left: Number, right: Number) -> int:
    gap = numbers.difference(left, right)
    if sign == "==":
        return numbers.equals(gap, 0)
    if sign == "!=":
        return negated(numbers.equals(gap, 0))
    return negated(numbers.at_least(gap, 1 if sign == "<=" else 0))


def require_compared(numbers: Numbers, sign: Sign, left: Number, right: Number) -> None:
    builder, gap = numbers.builder, numbers.difference(left, right)
    if sign in ("<", "<="):
        numbers.require_between(gap, gap.low, -1 if sign == "<" else 0)
    elif (pairs := numbers.matched(gap, 0)) is not None:
        for first, second in pairs:
            if sign == "==":
                builder.count([first, negated(second)], 1, 1)
            else:
                builder.clause([negated(first), negated(second)])
    elif sign == "==":
        numbers.require_between(gap, 0, 0)
    else:
        builder.clause([negated(numbers.equals(gap, 0))])


def check_alike(operands: Iterable[Operand]) -> None:
    examples = {}
    for operand in operands:
        kind = kind_of(operand)
        examples["number" if kind == "bool" else kind] = operand
    if len(examples) > 1:
        first, second, *_ = examples.values()
        raise Fault(f"cannot compare {described(first)} with {described(second)}")


def ordering(sign: Literal["<", "<="], left: Value, right: Value) -> Operand:
    if not isinstance(left, Term) and not isinstance(right, Term):
        a, b = as_scalar(left), as_scalar(right)
        check_alike([a, b])
        return _MEANINGS[sign](a, b)
    gap, rule = int(sign == "<"), None
    if isinstance(left, Term) and type(right) is int:
        rule = left.bounded(-inf, right - gap)
    elif isinstance(right, Term) and type(left) is int:
        rule = right.bounded(left + gap, inf)
    return Compare(sign, as_quantity(left), as_quantity(right)) if rule is None else rule
