"""Integers as weighted sums of literals, and comparisons between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from puzzlec.compiler.flat.model import FALSE, TRUE
from puzzlec.compiler.lowering.builder import Builder

LARGEST_DIRECT_SUM = 400  # a sum with more values than this gets no literal for each

Cases = Mapping[int, int]  # the literal of each value; exactly one is true


@dataclass(frozen=True)
class Part:
    """At most one of the literals is true. The part has that one's value, or else 0."""

    literals: tuple[int, ...]
    values: tuple[int, ...]
    complete: bool  # one is always true

    @staticmethod
    def of(pairs: Sequence[tuple[int, int]], complete: bool) -> Part:
        return Part(tuple(x for x, _ in pairs), tuple(value for _, value in pairs), complete)

    @property
    def possible(self) -> tuple[int, ...]:
        return self.values if self.complete else (0, *self.values)


@dataclass(frozen=True)
class Number:
    parts: tuple[Part, ...] = ()
    constant: int = 0
    defined: int = TRUE  # where it is false the value means nothing, but is still determined

    @staticmethod
    def of_cases(cases: Cases, defined: int = TRUE) -> Number:
        return Number((Part(tuple(cases.values()), tuple(cases), True),), 0, defined)

    @staticmethod
    def of_flags(flags: Iterable[tuple[int, int]], constant: int = 0) -> Number:
        """From pairs of a literal and what it adds when true."""
        parts = []
        for literal, value in flags:
            if literal == TRUE:
                constant += value
            elif literal != FALSE and value:
                parts.append(Part((literal ^ 1, literal), (0, value), True))
        return Number(tuple(parts), constant)

    @cached_property
    def low(self) -> int:
        return self.constant + sum(min(part.possible) for part in self.parts)

    @cached_property
    def high(self) -> int:
        return self.constant + sum(max(part.possible) for part in self.parts)

    def linear(self) -> tuple[list[int], list[int], int]:
        """Literals, their weights and an offset."""
        literals, weights, offset = [], [], self.constant
        for part in self.parts:
            base = min(part.values) if part.complete else 0
            offset += base
            for literal, value in zip(part.literals, part.values):
                if value != base:
                    literals.append(literal)
                    weights.append(value - base)
        return literals, weights, offset


class Numbers:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._cases: dict[tuple[Part, ...], Cases | None] = {}

    def total(self, addends: Iterable[tuple[int, Number]], constant: int = 0) -> Number:
        merged: dict[tuple[int, ...], Part] = {}
        defined = []
        for factor, number in addends:
            constant += factor * number.constant
            defined.append(number.defined)
            for part in number.parts:
                if earlier := merged.get(part.literals):
                    values = tuple(a + factor * b for a, b in zip(earlier.values, part.values))
                    part = Part(part.literals, values, part.complete)
                elif factor != 1:
                    part = Part(
                        part.literals, tuple(factor * v for v in part.values), part.complete
                    )
                merged[part.literals] = part
        parts = []
        for part in merged.values():
            if min(part.possible) == max(part.possible):
                constant += part.possible[0]
            else:
                parts.append(part)
        return Number(tuple(parts), constant, self.builder.all(defined))

    def difference(self, a: Number, b: Number) -> Number:
        return self.total([(1, a), (-1, b)])

    def cases(self, number: Number) -> Cases | None:
        """None if there are too many."""
        if number.parts not in self._cases:
            self._cases[number.parts] = self._new_cases(Number(number.parts))
        cases = self._cases[number.parts]
        if cases is None or not number.constant:
            return cases
        return {value + number.constant: literal for value, literal in cases.items()}

    def _new_cases(self, number: Number) -> Cases | None:
        if len(number.parts) == 1:
            (part,) = number.parts
            if part.complete and len(set(part.values)) == len(part.values):
                return dict(zip(part.values, part.literals))
            return {value: self._among(part, {value}) for value in sorted(set(part.possible))}
        if (values := self.values(number)) is None:
            return None
        cases = dict(zip(values, self.builder.one_of(len(values))))
        self.require_between(self.difference(number, Number.of_cases(cases)), 0, 0)
        return cases

    @staticmethod
    def values(number: Number) -> Sequence[int] | None:
        """What a number might be, or None if `cases` would give None."""
        values = {number.constant}
        for part in number.parts:
            values = {value + more for more in set(part.possible) for value in values}
            if len(values) > LARGEST_DIRECT_SUM and len(number.parts) > 1:
                return None
        return sorted(values)

    def _among(self, part: Part, values: Collection[int]) -> int:
        inside = [literal for literal, v in zip(part.literals, part.values) if v in values]
        outside = [literal for literal, v in zip(part.literals, part.values) if v not in values]
        if len(outside) < len(inside) if part.complete else 0 in values:
            return self.builder.any_exclusive(outside) ^ 1
        return self.builder.any_exclusive(inside)

    def member(self, number: Number, values: Collection[int]) -> int:
        if len(number.parts) == 1:
            return self._among(number.parts[0], {value - number.constant for value in values})
        if len(values) > 2 and (cases := self.cases(number)):
            return self.member(Number.of_cases(cases), values)
        return self.builder.any_exclusive(self.equals(number, value) for value in sorted(values))

    def require_between(self, number: Number, low: int, high: int) -> None:
        if low <= number.low and number.high <= high:
            return
        if len(number.parts) == 1 and number.parts[0].complete:
            (part,) = number.parts
            pairs = zip(part.literals, part.values)
            self.builder.count(
                [x for x, v in pairs if not low <= v + number.constant <= high], 0, 0
            )
            return
        literals, weights, offset = number.linear()
        reach = sum(map(abs, weights))
        low = low - offset if low > number.low else -reach
        high = high - offset if high < number.high else reach
        self.builder.count(literals, low, high, weights)

    def at_least(self, number: Number, bound: int) -> int:
        if not number.low < bound <= number.high:
            return TRUE if bound <= number.low else FALSE
        if len(number.parts) == 1:
            values = {value + number.constant for value in number.parts[0].possible}
            return self.member(number, {value for value in values if value >= bound})
        if (literal := self._any_raised(number, bound)) is not None:
            return literal
        if (literal := self._any_raised(self.total([(-1, number)]), 1 - bound)) is not None:
            return literal ^ 1
        key = (frozenset(number.parts), bound - number.constant)
        if key not in self.builder.shared:
            (flag,) = self.builder.fresh()
            helped = self.total(
                [(1, number), (bound - number.low, Number.of_flags([(flag ^ 1, 1)]))]
            )
            self.require_between(helped, bound, helped.high)
            held = self.total(
                [(1, number), (bound - 1 - number.high, Number.of_flags([(flag, 1)]))]
            )
            self.require_between(held, held.low, bound - 1)
            self.builder.shared[key] = flag
        return self.builder.shared[key]

    def _any_raised(self, number: Number, bound: int) -> int | None:
        """A plain OR, if any one literal is enough to reach the bound."""
        literals, weights, offset = number.linear()
        return self.builder.any(literals) if min(weights) >= bound - offset > 0 else None

    def equals(self, number: Number, value: int) -> int:
        if len(number.parts) == 1:
            return self.member(number, {value})
        if (pairs := self.matched(number, value)) is None:
            return self.builder.all(
                [self.at_least(number, value), self.at_least(number, value + 1) ^ 1]
            )
        key = frozenset(frozenset(pair) for pair in pairs if FALSE not in pair), "equal"
        if not key[0]:
            return FALSE
        if key not in self.builder.shared:
            (flag,) = self.builder.fresh()
            for a, b in pairs:
                self.builder.clause([a ^ 1, b ^ 1, flag])
                self.builder.clause([flag ^ 1, a ^ 1, b])
                self.builder.clause([flag ^ 1, a, b ^ 1])
            self.builder.shared[key] = flag
        return self.builder.shared[key]

    def matched(self, number: Number, value: int) -> list[list[int]] | None:
        """For a number of two parts: the literals that are true together when it has a value."""
        if len(number.parts) != 2:
            return None
        pairs: dict[int, list[int]] = defaultdict(lambda: [FALSE, FALSE])
        first, second = (self.cases(Number((part,))) or {} for part in number.parts)
        for own, literal in first.items():
            pairs[own][0] = literal
        for own, literal in second.items():
            pairs[value - number.constant - own][1] = literal
        return list(pairs.values())
