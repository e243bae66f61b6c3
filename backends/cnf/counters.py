"""Encodings of a bounded weighted sum.

The sum is given as groups. At most one literal of a group is true, which other clauses ensure.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import combinations, pairwise, product
from math import comb

from puzzlec.basics import limits
from puzzlec.compiler.flat.model import FALSE, TRUE

Group = Sequence[tuple[int, int]]  # literals and their weights
Order = dict[int, int]  # each value of a sum, ascending, with the literal for "at least that"

_LARGEST_DIRECT = 300  # clauses


class _TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Sum:
    groups: Sequence[Group]
    low: int
    high: int

    @property
    def literals(self) -> list[int]:
        return [literal for group in self.groups for literal, _ in group]

    @property
    def most(self) -> int:
        return sum(max(weight for _, weight in group) for group in self.groups)

    @property
    def is_count(self) -> bool:
        return all(weight == 1 for group in self.groups for _, weight in group)


@dataclass
class Circuit:
    """Clauses over a sum's own literals, which come first, and new ones."""

    variable_count: int
    clauses: list[Sequence[int]] = field(default_factory=list)

    @staticmethod
    def over(total: Sum) -> Circuit:
        return Circuit(len(total.literals))

    def fresh(self) -> int:
        self.variable_count += 1
        return 2 * self.variable_count

    def add(self, *literals: int) -> None:
        if TRUE not in literals:
            self.clauses.append(
                [x for x in literals if x != FALSE] if FALSE in literals else literals
            )

    def any(self, literals: Iterable[int]) -> int:
        inputs = [literal for literal in literals if literal != FALSE]
        if len(inputs) < 2:
            return inputs[0] if inputs else FALSE
        output = self.fresh()
        self.add(output ^ 1, *inputs)
        for literal in inputs:
            self.add(literal ^ 1, output)
        return output


def _direct(total: Sum) -> Circuit:
    """One clause for each smallest way to break a bound."""
    circuit = Circuit.over(total)
    flags = [circuit.any(literal for literal, _ in group) for group in total.groups]
    for chosen in combinations(flags, total.high + 1):
        circuit.add(*(flag ^ 1 for flag in chosen))
    for chosen in combinations(flags, max(0, len(flags) - total.low + 1)):
        circuit.add(*chosen)
    return circuit


def _unary(total: Sum, chained: bool = False, most_pairs: int | None = None) -> Circuit:
    """A totalizer: a tree of partial sums in unary. As a chain it is a sequential counter."""
    circuit = Circuit.over(total)
    merger = _Merger(total, circuit, most_pairs)
    leaves = [_ordered(group, circuit) for group in total.groups]
    nodes = [(max(leaf), number, leaf) for number, leaf in enumerate([*leaves, {0: TRUE}])]
    nodes = sorted(nodes[: max(2, len(leaves))])
    if chained:
        reduce(merger.merged, nodes[::-1])
        return circuit
    while len(nodes) > 1:
        heapq.heappush(nodes, merger.merged(heapq.heappop(nodes), heapq.heappop(nodes)))
    return circuit


def _ordered(group: Group, circuit: Circuit) -> Order:
    by_weight = defaultdict(list)
    for literal, weight in group:
        by_weight[weight].append(literal)
    order, heavier = {0: TRUE}, FALSE
    for weight in sorted(by_weight, reverse=True):
        order[weight] = heavier = circuit.any([heavier, *by_weight[weight]])
    return dict(sorted(order.items()))


Node = tuple[int, int, Order]  # the most it can be, a tie-breaker, and its literals


class _Merger:
    def __init__(self, total: Sum, circuit: Circuit, most_pairs: int | None) -> None:
        self.circuit, self.most_pairs, self.pairs = circuit, most_pairs, 0
        self.low, self.high, self.most = total.low, total.high, total.most
        self.has_gaps = not total.is_count

    def merged(self, first: Node, second: Node) -> Node:
        (_, number, left), (_, _, right) = first, second
        self.pairs += len(left) * len(right)
        if self.most_pairs is not None and self.pairs > self.most_pairs:
            raise _TooLarge
        limits.CLAUSES.check(6 * self.pairs)
        reach = first[0] + second[0]
        rest = self.most - reach
        has_low, has_high = self.low > 0, self.high < self.most
        floor = self.low - rest

        def clipped(value: int) -> int:
            """With one bound, all values that are sure to meet it are the same."""
            if not has_high:
                return min(value, self.low)
            return value if has_low else max(value, self.high - rest)

        high, add = self.high, self.circuit.add
        totals = {a + b for a in left for b in right}
        value_of = {total: clipped(total) for total in totals if floor <= total <= high}
        values = sorted(set(value_of.values()))
        order = {v: self.circuit.fresh() if n and rest else TRUE for n, v in enumerate(values)}
        for lower, higher in pairwise(order.values()) if self.has_gaps and rest else ():
            add(higher ^ 1, lower)
        beyond = {value: over for value, _, _, over in _steps(order)} if order else {}
        lefts, rights = _steps(left), _steps(right)
        for (a, at_a, _, over_a), (place, (b, at_b, next_b, over_b)) in product(
            lefts, enumerate(rights)
        ):
            # Of the pairs that break a bound, the nearest to it imply the others.
            if a + b > high:
                if place == 0 or a + rights[place - 1][0] <= high:
                    add(at_a ^ 1, at_b ^ 1)
            elif a + b < floor:
                if next_b is None or a + next_b >= floor:
                    add(over_a, over_b)
            elif rest:
                if has_high:
                    add(at_a ^ 1, at_b ^ 1, order[value_of[a + b]])
                if has_low:
                    add(over_a, over_b, beyond[value_of[a + b]] ^ 1)
        return reach, number, order


def _steps(order: Order) -> list[tuple[int, int, int | None, int]]:
    """Each value and its literal, with the next value and its literal."""
    entries = list(order.items())
    following: list[tuple[int | None, int]] = [*entries[1:], (None, FALSE)]
    return [(*entry, *after) for entry, after in zip(entries, following)]


def _adder(total: Sum) -> Circuit:
    """Adds in binary, then compares with each bound."""
    circuit = Circuit.over(total)
    columns: dict[int, list[int]] = defaultdict(list)
    for group in total.groups:
        for bit in range(max(weight for _, weight in group).bit_length()):
            if (flag := circuit.any(x for x, weight in group if weight >> bit & 1)) != FALSE:
                columns[bit].append(flag)
    digits: list[int] = []
    while len(digits) <= max(max(columns), total.most.bit_length()):
        column, used = columns.get(len(digits), []), 0
        while len(inputs := column[used : used + 3]) > 1:
            used += len(inputs)
            digit, carry = _added(inputs, circuit)
            column.append(digit)
            columns[len(digits) + 1].append(carry)
        digits.append(column[-1] if column else FALSE)
    if total.high < total.most:
        _at_most(digits, total.high, circuit)
    if total.low > total.most:
        circuit.add()
    else:
        _at_most([digit ^ 1 for digit in digits], (1 << len(digits)) - 1 - total.low, circuit)
    return circuit


def _added(inputs: Sequence[int], circuit: Circuit) -> tuple[int, int]:
    digit, carry = circuit.fresh(), circuit.fresh()
    for signs in product((0, 1), repeat=len(inputs)):
        circuit.add(*(x ^ sign for x, sign in zip(inputs, signs)), digit ^ 1 ^ sum(signs) % 2)
    for a, b in combinations(inputs, 2):
        circuit.add(a ^ 1, b ^ 1, carry)
    for others in combinations(inputs, len(inputs) - 1):
        circuit.add(*others, carry ^ 1)
    return digit, carry


def _at_most(digits: Sequence[int], bound: int, circuit: Circuit) -> None:
    ones: list[int] = []
    for bit in reversed(range(len(digits))):
        if bound >> bit & 1:
            ones.append(digits[bit] ^ 1)
        else:
            circuit.add(*ones, digits[bit] ^ 1)


def _network(total: Sum) -> Circuit:
    """PySAT's cardinality network. It has no weights, so a weighted sum gets an adder."""
    from pysat.card import CardEnc, EncType

    if not total.is_count or total.low > total.most:
        return _adder(total)
    circuit = Circuit.over(total)
    flags = [circuit.any(literal for literal, _ in group) >> 1 for group in total.groups]
    for encode, bound in ((CardEnc.atleast, total.low), (CardEnc.atmost, total.high)):
        formula = encode(flags, bound, top_id=circuit.variable_count, encoding=EncType.cardnetwrk)
        circuit.variable_count = max(circuit.variable_count, formula.nv)
        for clause in formula.clauses:
            circuit.add(*{2 * abs(x) + (x < 0): None for x in clause})
    return circuit


def _auto(total: Sum) -> Circuit:
    """Unary propagates best, so it is used until it grows too large."""
    size = len(total.groups)
    with suppress(_TooLarge):
        circuit = _unary(total, most_pairs=20_000 + 60 * size)
        if total.is_count and size < 20:
            ways = comb(size, total.high + 1) + (total.low and comb(size, total.low - 1))
            if ways <= _LARGEST_DIRECT:
                return min(_direct(total), circuit, key=lambda c: len(c.clauses) + c.variable_count)
        return circuit
    return _network(total)


ENCODINGS: dict[str, Callable[[Sum], Circuit]] = {
    "auto": _auto,
    "totalizer": _unary,
    "sequential": partial(_unary, chained=True),
    "network": _network,
    "adder": _adder,
}
