"""Collects a model's rows. A gate is made once, and is defined in both directions."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf
from typing import TypeAlias

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints, Ragged, ints
from puzzlec.compiler.flat.model import FALSE, TRUE, Counts, negated

Clauses: TypeAlias = list[list[int]]  # they may be shared, so nothing changes them

LARGEST_TOTAL = 1 << 60
_PATIENCE = 300_000  # entries; making so many takes about 50 ms


class DearRules(Exception):
    """An impatient lowering has spent all that it may on helpers."""


class HelperRefused(Exception):
    """A rule needs a new variable, where none is allowed."""


class Builder:
    def __init__(self, impatient: bool = False) -> None:
        self.allows_helpers = True
        self.variable_count = 0
        self.row_count = 0
        self.shared: dict[Hashable, int] = {}
        self._blocks: list[Counts] = []
        self.entries = 0
        self._patience = _PATIENCE if impatient else inf
        self._serials = Counter[str]()
        self._entry_limit = limits.CLAUSES.value
        # The rows since the last block. One that has no bounds here is a clause.
        self._literals: list[int] = []
        self._ends: list[int] = []
        self._bounds: list[int] = []  # a row's place, its low and its high, in turn
        self._weights: dict[int, Sequence[int]] = {}  # by the place of the first literal
        self._names: dict[int, str] = {}
        self._name_runs: list[tuple[range, Callable[[int], str]]] = []
        self._source_starts: list[int] = []
        self._sources: list[str] = []

    def begin(self, source: str) -> None:
        """Says what the rows from here on are for."""
        self._source_starts.append(self.row_count)
        self._sources.append(source)

    def source(self, origin: int) -> str:
        return (
            self._sources[bisect_right(self._source_starts, origin) - 1]
            if origin >= 0
            else "search"
        )

    def name(self, origin: int) -> str | None:
        for run, name in self._name_runs:
            if origin in run:
                return name(origin - run.start)
        return self._names.get(origin)

    def serial(self, prefix: str) -> str:
        """A new name, such as `u3`."""
        self._serials[prefix] += 1
        return f"{prefix}{self._serials[prefix]}"

    def new_origin(self, entries: int) -> int:
        """For a constraint that is not a row."""
        self.count((), 0, 0)
        self._spend(entries)
        return self.row_count - 1

    def expect_helpers(self) -> None:
        """To be called before costly work that will end in new variables."""
        if not self.allows_helpers:
            raise HelperRefused

    def charge(self, entries: int) -> None:
        """For helpers that may well cost more than judging each packing would."""
        self._patience -= entries
        if self._patience < 0:
            raise DearRules

    def fresh(self, count: int = 1) -> range:
        """The positive literals of new variables."""
        if count:
            self.expect_helpers()
        first = 2 * self.variable_count + 2
        self.variable_count += count
        return range(first, first + 2 * count, 2)

    def one_of(self, count: int, name: str | None = None) -> Sequence[int]:
        """New literals of which exactly one is true."""
        if count == 1:
            return [TRUE]
        if count == 2:
            (literal,) = self.fresh()
            return [negated(literal), literal]
        literals = self.fresh(count)
        self.count(literals, 1, 1, name=name)
        return literals

    def _spend(self, entries: int) -> None:
        self.entries += entries
        if self.entries > self._entry_limit:
            limits.CLAUSES.check(self.entries)

    def count(
        self,
        literals: Sequence[int],
        low: int,
        high: int,
        weights: Sequence[int] | None = None,
        name: str | None = None,
    ) -> None:
        reach = len(literals) if weights is None else checked_reach(weights)
        self._spend(len(literals) + 4)
        if not 0 <= low <= high <= reach:
            low, high = max(-reach - 1, min(low, reach + 1)), max(-reach - 1, min(high, reach + 1))
        if weights and weights.count(1) < len(weights):
            self._weights[len(self._literals)] = weights
        self._bounds += len(self._ends), low, high
        self._literals += literals
        self._ends.append(len(self._literals))
        if name:
            self._names[self.row_count] = name
        self.row_count += 1

    def clause(self, literals: Sequence[int]) -> None:
        self.clauses([literals])

    def clauses(self, clauses: Sequence[Sequence[int]]) -> None:
        literals, ends = self._literals, self._ends
        entries_before, rows_before = len(literals), len(ends)
        for clause in clauses:
            if TRUE not in clause:
                literals += clause
                ends.append(len(literals))
        added = len(ends) - rows_before
        self.row_count += added
        self._spend(len(literals) - entries_before + 4 * added)

    def counts(
        self,
        literals: Ragged,
        low: int | Ints,
        high: int | Ints,
        name: Callable[[int], str] | None = None,
    ) -> Ints:
        """Adds many unweighted rows, and gives their origins."""
        self._flush()
        self._spend(len(literals.values))
        rows = range(self.row_count, self.row_count + len(literals))
        self._blocks.append(Counts.plain(literals, low, high, np.arange(rows.start, rows.stop)))
        self.row_count = rows.stop
        if name:
            self._name_runs.append((rows, name))
        return self._blocks[-1].origins

    def any(self, literals: Iterable[int]) -> int:
        inputs = frozenset(literals) - {FALSE}
        if TRUE in inputs or not inputs.isdisjoint(literal ^ 1 for literal in inputs):
            return TRUE
        if len(inputs) < 2:
            return min(inputs, default=FALSE)
        if inputs not in self.shared:
            # The variable stands for "none", which makes most of its rows plain conflicts.
            (none,) = self.fresh()
            ordered = sorted(inputs)
            self.clauses([[none, *ordered], *([none ^ 1, literal ^ 1] for literal in ordered)])
            self.shared[inputs] = negated(none)
        return self.shared[inputs]

    def all(self, literals: Iterable[int]) -> int:
        opposites = [literal ^ 1 for literal in literals if literal != TRUE]
        return negated(self.any(opposites)) if opposites else TRUE

    def any_exclusive(self, literals: Iterable[int], name: str | None = None) -> int:
        """`any`, in one row, for literals of which no solution makes two true."""
        inputs = frozenset(literals) - {FALSE}
        if TRUE in inputs or len(inputs) < 2:
            return self.any(inputs)
        if inputs not in self.shared:
            (none,) = self.fresh()
            self.count([*inputs, none], 1, 1, name=name)
            self.shared[inputs] = negated(none)
        return self.shared[inputs]

    def gate(self, key: Hashable, definition: Callable[[bool], Clauses]) -> int:
        """The literal of a rule, given the clauses that make it hold, or fail."""
        if key not in self.shared:
            (flag,) = self.fresh()
            self.clauses([[negated(flag), *clause] for clause in definition(True)])
            self.clauses([[flag, *clause] for clause in definition(False)])
            self.shared[key] = flag
        return self.shared[key]

    def _flush(self) -> None:
        literals = Ragged(ints([0, *self._ends]), ints(self._literals))
        low, high = np.ones(len(literals), np.int64), literals.lengths.copy()
        places, lows, highs = ints(self._bounds).reshape(-1, 3).T
        low[places], high[places] = lows, highs
        weights = np.ones_like(literals.values)
        for start, own in self._weights.items():
            weights[start : start + len(own)] = own
        origins = np.arange(self.row_count - len(literals), self.row_count)
        self._blocks.append(Counts(literals, weights, low, high, origins))
        self._literals, self._ends, self._bounds, self._weights = [], [], [], {}

    def finish(self) -> Counts:
        self._flush()
        return Counts.joined(self._blocks)


def checked_reach(weights: Iterable[int]) -> int:
    reach = sum(map(abs, weights))
    if reach > LARGEST_TOTAL:
        raise error("the numbers here are too large: sums must stay within 2**60")
    return reach
