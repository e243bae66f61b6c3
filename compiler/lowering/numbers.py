"""Integers as weighted sums of literals, and comparisons between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering.builder import Builder

LARGEST_DIRECT_SUM = 400  # a sum with more values than this gets no literal for each

Cases = Mapping[int, int]  # the literal of each value; exactly one is true


# Nothing changes these two once they are made. Frozen classes would be three times slower to make.
@dataclass(slots=True, unsafe_hash=True)
class Summand:
    """At most one of the literals is true. The summand has that one's value, or else 0."""

    literals: tuple[int, ...]
    values: tuple[int, ...]
    complete: bool  # one is always true
    low: int = field(init=False, compare=False)
    high: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        possible = self.possible
        self.low, self.high = min(possible), max(possible)

    @staticmethod
    def of(pairs: Sequence[tuple[int, int]], complete: bool) -> Summand:
        return Summand(tuple(x for x, _ in pairs), tuple(value for _, value in pairs), complete)

    @property
    def possible(self) -> tuple[int, ...]:
        return self.values if self.complete else (0, *self.values)


@dataclass(slots=True, unsafe_hash=True)
class Number:
    summands: tuple[Summand, ...] = ()
    constant: int = 0
    defined: int = TRUE  # where it is false the value means nothing, but is still determined
    low: int = field(init=False, compare=False)
    high: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        low = high = self.constant
        for summand in self.summands:
            low += summand.low
            high += summand.high
        self.low, self.high = low, high

    @staticmethod
    def of_cases(cases: Cases, defined: int = TRUE) -> Number:
        return Number((Summand(tuple(cases.values()), tuple(cases), True),), 0, defined)

    @staticmethod
    def of_flags(flags: Iterable[tuple[int, int]], constant: int = 0) -> Number:
        """From pairs of a literal and what it adds when true."""
        summands = []
        for literal, value in flags:
            if literal == TRUE:
                constant += value
            elif literal != FALSE and value:
                summands.append(Summand((negated(literal), literal), (0, value), True))
        return Number(tuple(summands), constant)

    def linear(self) -> tuple[list[int], list[int], int]:
        """Literals, their weights and an offset."""
        literals, weights, offset = [], [], self.constant
        for summand in self.summands:
            base = summand.low if summand.complete else 0
            offset += base
            for literal, value in zip(summand.literals, summand.values):
                if value != base:
                    literals.append(literal)
                    weights.append(value - base)
        return literals, weights, offset


class Numbers:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._cases: dict[tuple[Summand, ...], Cases | None] = {}

    def total(self, addends: Iterable[tuple[int, Number]], constant: int = 0) -> Number:
        merged: dict[tuple[int, ...], Summand] = {}
        defined = []
        for factor, number in addends:
            constant += factor * number.constant
            if number.defined != TRUE:
                defined.append(number.defined)
            for summand in number.summands:
                if earlier := merged.get(summand.literals):
                    values = tuple(a + factor * b for a, b in zip(earlier.values, summand.values))
                    summand = Summand(summand.literals, values, summand.complete)
                elif factor != 1:
                    summand = Summand(
                        summand.literals,
                        tuple(factor * v for v in summand.values),
                        summand.complete,
                    )
                merged[summand.literals] = summand
        summands = []
        for summand in merged.values():
            if summand.low == summand.high:
                constant += summand.low
            else:
                summands.append(summand)
        return Number(tuple(summands), constant, self.builder.all(defined) if defined else TRUE)

    def tally(self, literals: Iterable[int]) -> Number:
        """How many of them are true."""
        return self.total((1, Number.of_flags([(literal, 1)])) for literal in literals)

    def new_binary(self, low: int, high: int) -> Number:
        """A number of new bits, which can at least reach from `low` to `high`."""
        bits = self.builder.fresh((high - low).bit_length())
        return Number.of_flags(((bit, 1 << place) for place, bit in enumerate(bits)), low)

    def difference(self, a: Number, b: Number) -> Number:
        return self.total([(1, a), (-1, b)])

    def cases(self, number: Number) -> Cases | None:
        """None if there are too many."""
        if number.summands not in self._cases:
            self._cases[number.summands] = self._new_cases(Number(number.summands))
        cases = self._cases[number.summands]
        if cases is None or not number.constant:
            return cases
        return {value + number.constant: literal for value, literal in cases.items()}

    def cases_of_all(self, numbers: Sequence[Number]) -> list[Cases] | None:
        """None if any has too many, and then no literal is made."""
        if any(len(number.summands) > 1 and not self.values(number) for number in numbers):
            return None
        return [self.cases(number) or {} for number in numbers]

    def _new_cases(self, number: Number) -> Cases | None:
        if len(number.summands) == 1:
            (summand,) = number.summands
            if summand.complete and len(set(summand.values)) == len(summand.values):
                return dict(zip(summand.values, summand.literals))
            return {value: self._among(summand, {value}) for value in sorted(set(summand.possible))}
        if (values := self.values(number)) is None:
            return None
        cases = dict(zip(values, self.builder.one_of(len(values))))
        self.require_between(self.difference(number, Number.of_cases(cases)), 0, 0)
        return cases

    @staticmethod
    def values(number: Number) -> Sequence[int] | None:
        """What a number might be, or None if `cases` would give None."""
        values = {number.constant}
        for summand in number.summands:
            values = {value + more for more in set(summand.possible) for value in values}
            if len(values) > LARGEST_DIRECT_SUM and len(number.summands) > 1:
                return None
        return sorted(values)

    def _among(self, summand: Summand, values: Collection[int]) -> int:
        inside = [literal for literal, v in zip(summand.literals, summand.values) if v in values]
        outside = [
            literal for literal, v in zip(summand.literals, summand.values) if v not in values
        ]
        # With no literal true the value is 0, which only a negation can include.
        by_exclusion = len(outside) < len(inside) if summand.complete else 0 in values
        if by_exclusion:
            return negated(self.builder.any_exclusive(outside))
        return self.builder.any_exclusive(inside)

    def member(self, number: Number, values: Collection[int]) -> int:
        if len(number.summands) == 1:
            return self._among(number.summands[0], {value - number.constant for value in values})
        if len(values) > 2 and (cases := self.cases(number)):
            return self.member(Number.of_cases(cases), values)
        return self.builder.any_exclusive(self.equals(number, value) for value in sorted(values))

    def require_between(self, number: Number, low: int, high: int) -> None:
        if low <= number.low and number.high <= high:
            return
        if len(number.summands) == 1 and number.summands[0].complete:
            (summand,) = number.summands
            pairs = zip(summand.literals, summand.values)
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
        if len(number.summands) == 1:
            values = {value + number.constant for value in number.summands[0].possible}
            return self.member(number, {value for value in values if value >= bound})
        if (literal := self._any_raised(number, bound)) is not None:
            return literal
        if (literal := self._any_raised(self.total([(-1, number)]), 1 - bound)) is not None:
            return negated(literal)
        key = (frozenset(number.summands), bound - number.constant)
        if key not in self.builder.shared:
            (flag,) = self.builder.fresh()
            helped = self.total(
                [(1, number), (bound - number.low, Number.of_flags([(negated(flag), 1)]))]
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
        if len(number.summands) == 1:
            return self.member(number, {value})
        if (pairs := self.matched(number, value)) is None:
            return self.builder.all(
                [self.at_least(number, value), negated(self.at_least(number, value + 1))]
            )
        key = frozenset(frozenset(pair) for pair in pairs if FALSE not in pair), "equal"
        if not key[0]:
            return FALSE
        if key not in self.builder.shared:
            (flag,) = self.builder.fresh()
            for a, b in pairs:
                self.builder.clause([negated(a), negated(b), flag])
                self.builder.clause([negated(flag), negated(a), b])
                self.builder.clause([negated(flag), a, negated(b)])
            self.builder.shared[key] = flag
        return self.builder.shared[key]

    def matched(self, number: Number, value: int) -> list[list[int]] | None:
        """For a number of two summands: the literals that are true together when it has a value."""
        if len(number.summands) != 2:
            return None
        pairs: dict[int, list[int]] = defaultdict(lambda: [FALSE, FALSE])
        first, second = (self.cases(Number((summand,))) or {} for summand in number.summands)
        for own, literal in first.items():
            pairs[own][0] = literal
        for own, literal in second.items():
            pairs[value - number.constant - own][1] = literal
        return list(pairs.values())
