"""Products, quotients, extremes and choices: by table when small, in binary when not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, reduce
from math import prod

from puzzlec.compiler.flat.model import FALSE, negated
from puzzlec.compiler.lowering.numbers import Number, Numbers, Summand

LARGEST_TABLE = 2500

_FUNCTIONS: dict[str, Callable[[int, int], int]] = {
    "*": lambda a, b: a * b,
    "//": lambda a, b: a // (b or 1),
    "%": lambda a, b: a % (b or 1),
    "abs": lambda a, _: abs(a),
    "min": min,
    "max": max,
}


class Nonlinear:
    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers
        self.builder = numbers.builder
        self._pair = cache(self._new_pair)
        self._in_binary = cache(self._new_binary)
        self._divided = cache(self._new_division)
        self.chosen = cache(self._new_choice)

    def applied(self, function: str, operands: Sequence[Number]) -> Number:
        defined = [operand.defined for operand in operands]
        if function in ("//", "%"):
            defined.append(negated(self.numbers.equals(operands[1], 0)))
        pairs = [*operands, Number()] if function == "abs" else operands
        result = reduce(lambda a, b: self._pair(function, a, b), pairs)
        return replace(result, defined=self.builder.all(defined))

    def _new_pair(self, function: str, a: Number, b: Number) -> Number:
        numbers = self.numbers
        sizes = [len(numbers.values(x) or range(LARGEST_TABLE + 1)) for x in (a, b)]
        if len(a.summands) == len(b.summands) == 1:
            (first,), (second,) = a.summands, b.summands
            if first.literals == second.literals and first.complete:  # as in `x * x`
                pairs = zip(first.values, second.values)
                values = [_FUNCTIONS[function](x + a.constant, y + b.constant) for x, y in pairs]
                return self._by_literal(first.literals, values)
        if prod(sizes) <= LARGEST_TABLE and not (function == "*" and min(sizes) == 2):
            return self._tabulated(_FUNCTIONS[function], a, b)
        if function == "*":
            return self._product(a, b)
        if function in ("//", "%"):
            quotient, remainder = self._divided(a, b)
            return quotient if function == "//" else remainder
        other = numbers.total([(-1, a)]) if function == "abs" else b
        larger = numbers.at_least(numbers.difference(a, other), 0)
        wins = negated(larger) if function == "min" else larger
        return self.chosen(((wins, a), (negated(wins), other)))

    def _tabulated(self, function: Callable[[int, int], int], a: Number, b: Number) -> Number:
        firsts, seconds = self.numbers.cases(a), self.numbers.cases(b)
        assert firsts and seconds
        rows = [((p, q), function(x, y)) for x, p in firsts.items() for y, q in seconds.items()]
        if len(firsts) > 1 and len(seconds) > 1:
            return self._implied(rows)
        varying = seconds if len(firsts) == 1 else firsts
        return self._by_literal(varying.values(), [value for _, value in rows])

    def _by_literal(self, literals: Iterable[int], values: Iterable[int]) -> Number:
        """The value beside the one literal that is true."""
        summand = Summand(tuple(literals), tuple(values), complete=True)
        return self.numbers.total([(1, Number((summand,)))])

    def _implied(self, rows: Sequence[tuple[Sequence[int], int]]) -> Number:
        """A new number, from exclusive and exhaustive conditions with the value that each gives."""
        values = sorted({value for _, value in rows})
        cases = dict(zip(values, self.builder.one_of(len(values))))
        for condition, value in rows:
            self.builder.clause([*map(negated, condition), cases[value]])
        return self.numbers.total([(1, Number.of_cases(cases))])

    def _new_choice(self, options: tuple[tuple[int, Number], ...]) -> Number:
        """Exactly one option's literal is true."""
        builder = self.builder
        options = tuple(option for option in options if option[0] != FALSE)
        defined = builder.all(
            builder.any([negated(when), number.defined]) for when, number in options
        )
        open_options = [number for _, number in options if number.summands]
        if not open_options:
            constants = [number.constant for _, number in options]
            result = self._by_literal([when for when, _ in options], constants)
        elif len(open_options) > 1 and all(len(number.summands) == 1 for number in open_options):
            result = self._implied(
                [
                    ((when, literal), value)
                    for when, number in options
                    for value, literal in (self.numbers.cases(number) or {}).items()
                ]
            )
        else:
            result = self.numbers.total((1, self._gated(when, number)) for when, number in options)
        return replace(result, defined=defined)

    def _gated(self, when: int, number: Number) -> Number:
        """The number where a literal is true, and otherwise 0."""
        summands = []
        for summand in number.summands:
            pairs = zip(summand.literals, summand.values)
            kept = [(self.builder.all([when, literal]), value) for literal, value in pairs if value]
            if kept := [(literal, value) for literal, value in kept if literal != FALSE]:
                summands.append(Summand.of(kept, complete=False))
        flag = Number.of_flags([(when, number.constant)])
        return self.numbers.total([(1, Number(tuple(summands))), (1, flag)])

    def _new_binary(self, number: Number) -> Number:
        if len(number.linear()[0]) <= 2 * (number.high - number.low).bit_length():
            return number
        binary = self.numbers.new_binary(number.low, number.high)
        self.numbers.require_between(self.numbers.difference(number, binary), 0, 0)
        return binary

    def _product(self, a: Number, b: Number) -> Number:
        a, b = sorted((a, b), key=lambda number: len(number.linear()[0]))
        literals, weights, offset = self._in_binary(a).linear()
        b = self._in_binary(b) if len(literals) > 1 else b
        addends = [(weight, self._gated(literal, b)) for literal, weight in zip(literals, weights)]
        return self.numbers.total([(offset, b), *addends])

    def _new_division(self, a: Number, b: Number) -> tuple[Number, Number]:
        """The quotient and the remainder, taking a divisor of 0 for 1."""
        numbers = self.numbers
        b = numbers.total([(1, b), (1, Number.of_flags([(numbers.equals(b, 0), 1)]))])
        reach = max(a.high, -a.low)
        if b.low > 0:
            quotient = self.numbers.new_binary(min(0, a.low // b.low), max(0, a.high // b.low))
        else:
            quotient = self.numbers.new_binary(-reach, reach)
        remainder = self.numbers.new_binary(min(0, b.low), max(0, b.high))
        rest = numbers.total([(1, a), (-1, self._product(quotient, b)), (-1, remainder)])
        numbers.require_between(rest, 0, 0)
        positive, beyond = numbers.at_least(b, 1), numbers.difference(remainder, b)
        self.builder.clause([negated(positive), numbers.at_least(remainder, 0)])
        self.builder.clause([negated(positive), negated(numbers.at_least(beyond, 0))])
        self.builder.clause([positive, negated(numbers.at_least(remainder, 1))])
        self.builder.clause([positive, numbers.at_least(beyond, 1)])
        return quotient, remainder
