"""Comparisons, tables and all-different: each as a literal, and more directly when it must hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from puzzlec.basics import limits
from puzzlec.compiler.flat.model import FALSE
from puzzlec.compiler.lowering.numbers import Cases, Number, Numbers

Rows = Collection[tuple[int, ...]]


class Relations:
    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers
        self.builder = numbers.builder
        self._units = 0

    def comparison(self, sign: str, a: Number, b: Number) -> int:
        gap = self.numbers.difference(a, b)
        if sign in ("==", "!="):
            return self.numbers.equals(gap, 0) ^ (sign == "!=")
        return self.numbers.at_least(gap, int(sign == "<=")) ^ 1

    def require_comparison(self, sign: str, a: Number, b: Number) -> None:
        gap = self.numbers.difference(a, b)
        if sign in ("<", "<="):
            self.numbers.require_between(gap, gap.low, -int(sign == "<"))
        elif (pairs := self.numbers.matched(gap, 0)) is not None:
            for first, second in pairs:
                if sign == "==":
                    self.builder.count([first, second ^ 1], 1, 1)
                else:
                    self.builder.clause([first ^ 1, second ^ 1])
        elif sign == "==":
            self.numbers.require_between(gap, 0, 0)
        else:
            self.builder.clause([self.numbers.equals(gap, 0) ^ 1])

    def _all_cases(self, operands: Sequence[Number]) -> list[Cases] | None:
        if any(len(number.parts) > 1 and not self.numbers.values(number) for number in operands):
            return None
        return [self.numbers.cases(number) or {} for number in operands]

    def table(self, operands: Sequence[Number], rows: Rows) -> int:
        if len(operands) == 1:
            return self.numbers.member(operands[0], {row[0] for row in rows})
        return self.builder.any_exclusive(
            [
                self.builder.all(list(map(self.numbers.equals, operands, row)))
                for row in sorted(rows)
            ]
        )

    def require_table(self, operands: Sequence[Number], rows: Rows) -> None:
        builder = self.builder
        if len(operands) == 1 or (columns := self._all_cases(operands)) is None:
            builder.clause([self.table(operands, rows)])
            return
        live = sorted(row for row in rows if all(v in cases for v, cases in zip(row, columns)))
        picks = builder.one_of(len(live)) if len(columns) > 2 else ()
        for place, cases in enumerate(columns):
            supports = defaultdict(list)
            for number, row in enumerate(live):
                support = picks[number] if len(columns) > 2 else columns[1 - place][row[1 - place]]
                supports[row[place]].append(support)
            for value, literal in cases.items():
                if len(columns) > 2:
                    builder.count([literal ^ 1, *supports[value]], 1, 1)
                else:
                    builder.clause([literal ^ 1, *supports[value]])

    def _by_value(self, operands: Sequence[Number]) -> dict[int, list[int]] | None:
        if (columns := self._all_cases(operands)) is None:
            return None
        takers = defaultdict(list)
        for cases in columns:
            for value, literal in cases.items():
                takers[value].append(literal)
        return takers

    def all_different(self, operands: Sequence[Number]) -> int:
        if (takers := self._by_value(operands)) is None:
            return self.builder.all([self.comparison("!=", *p) for p in _pairs(operands)])
        numbers = self.numbers
        tallies = (
            numbers.total((1, Number.of_flags([(x, 1)])) for x in own) for own in takers.values()
        )
        return self.builder.any([numbers.at_least(tally, 2) for tally in tallies]) ^ 1

    def require_all_different(self, operands: Sequence[Number]) -> None:
        if (takers := self._by_value(operands)) is None:
            for a, b in _pairs(operands):
                self.require_comparison("!=", a, b)
        elif len(takers) < len(operands):
            self.builder.clause([FALSE])
        else:
            self._units += 1
            every_value_used = len(takers) == len(operands)
            for value, literals in sorted(takers.items()):
                self.builder.count(
                    literals, int(every_value_used), 1, name=f"u{self._units}_{value}"
                )


def _pairs(operands: Sequence[Number]) -> Iterable[tuple[Number, Number]]:
    """Telling two wide numbers apart takes at least two rows that hold the literals of both."""
    literals = sum(len(part.literals) for number in operands for part in number.parts)
    limits.CLAUSES.check(2 * literals * (len(operands) - 1))
    return combinations(operands, 2)
