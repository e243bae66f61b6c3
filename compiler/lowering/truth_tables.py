"""Any rule on a few literals, as clauses with no helper.

A truth table is a number. Its bit `n` is set if the rule holds where the true literals are those
at the places of the set bits of `n`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.lowering.builder import Builder, Clauses

WIDEST = 8  # literals
MOST_CLAUSES = 40  # beyond that, helpers make a smaller encoding
_REMEMBERED = 1024
_EITHER = 2  # beside 0 and 1, for a literal whose value is left open


class TruthTable(NamedTuple):
    literals: Sequence[int]
    bits: int

    @staticmethod
    def of_rows(literals: Sequence[int], rows: frozenset[tuple[object, ...]]) -> TruthTable:
        return TruthTable(literals, _bits_of_rows(rows))

    @staticmethod
    def of_count(literals: Sequence[int], totals: range | frozenset[object]) -> TruthTable:
        """The number of true literals is one of the totals."""
        return TruthTable(literals, _bits_of_count(len(literals), totals))

    def opposite(self) -> TruthTable:
        every_row = (1 << (1 << len(self.literals))) - 1
        return TruthTable(self.literals, self.bits ^ every_row)

    def clause_count(self) -> int:
        return len(_prime_clauses(len(self.literals), self.bits))

    def clauses(self) -> Clauses:
        choices = [*self.literals, *map(negated, self.literals)]
        patterns = _prime_clauses(len(self.literals), self.bits)
        return [[choices[place] for place in pattern] for pattern in patterns]

    def few_clauses(self, holds: bool) -> Clauses | None:
        """Those that make it hold, or fail. None if there are too many."""
        table = self if holds else self.opposite()
        return table.clauses() if table.clause_count() <= MOST_CLAUSES else None

    def gate(self, builder: Builder) -> int | None:
        """A literal that is true just when the rule holds. None if it takes too many clauses."""
        opposite = self.opposite()
        if self.clause_count() + opposite.clause_count() > MOST_CLAUSES:
            return None
        if self.clause_count() == 1:
            return builder.any(self.clauses()[0])
        if opposite.clause_count() == 1:
            return negated(builder.any(opposite.clauses()[0]))
        key = TruthTable, tuple(self.literals), self.bits
        return builder.gate(key, lambda holds: (self if holds else opposite).clauses())


def _bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)


@lru_cache(_REMEMBERED)
def _bits_of_rows(rows: frozenset[tuple[object, ...]]) -> int:
    possible = (row for row in rows if all(value in (0, 1) for value in row))
    return _bits(_bits(place for place, value in enumerate(row) if value) for row in possible)


@lru_cache(_REMEMBERED)
def _bits_of_count(width: int, totals: range | frozenset[object]) -> int:
    return _bits(row for row in range(1 << width) if row.bit_count() in totals)


@lru_cache(_REMEMBERED)
def _prime_clauses(width: int, bits: int) -> list[list[int]]:
    """One clause for each smallest way to break the rule, so propagation misses nothing.

    A clause lists places. The negation of a literal has that one's place plus `width`.
    """
    rows = np.array([bits >> row & 1 for row in range(1 << width)], np.bool_)
    can_hold = rows.reshape((2,) * width).T  # an axis for each literal
    for axis in range(width):
        can_hold = np.concatenate([can_hold, can_hold.any(axis, keepdims=True)], axis)
    is_prime = ~can_hold
    for axis in range(width):
        is_needed = np.repeat(can_hold.take([_EITHER], axis), 3, axis)
        np.moveaxis(is_needed, axis, 0)[_EITHER] = True
        is_prime &= is_needed
    return [
        [place + width * value for place, value in enumerate(way) if value != _EITHER]
        for way in np.argwhere(is_prime).tolist()
    ]
