"""Finds structure in a model's rows: what excludes what, and what is connected."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged
from puzzlec.compiler.flat.model import Counts

HOMELESS = -1


class AtMostOnes:
    """Chosen rows of a table, each of which has at most one true literal."""

    def __init__(self, counts: Counts, chosen: Bools, literal_count: int) -> None:
        self.counts = counts
        self.rows = np.flatnonzero(chosen)
        self.literal_count = literal_count

    @cached_property
    def _members(self) -> Ragged:
        return self.counts.literals.take(self.rows)

    @cached_property
    def holding(self) -> Ragged:
        """For each literal, the rows that hold it."""
        members = self._members
        return Ragged.grouped(members.values, self.rows[members.owners], self.literal_count)

    @cached_property
    def homes(self) -> Ints:
        """Each literal's first row. Pieces and variables come first, so it is the natural one."""
        homes = np.full(self.literal_count, len(self.counts))
        np.minimum.at(homes, self._members.values, self.rows[self._members.owners])
        return np.where(homes < len(self.counts), homes, HOMELESS)

    def overlaps(self, literals: Ints) -> tuple[Ints, Ints]:
        """The rows that hold any of these literals, and how many each holds."""
        return np.unique(self.holding.take(literals).values, return_counts=True)

    def nearly_holding(self, rows: Ints, missing: int) -> Ints:
        """For each row, a longer or earlier one that lacks at most so many of its literals."""
        literals, lengths = self.counts.literals, self.counts.literals.lengths
        size, found = len(self.counts), np.full(len(rows), HOMELESS)
        # Of any few literals, such a row holds all but `missing`: that leaves few pairs to try.
        samples = np.minimum(lengths[rows], 4 + missing)
        picks = Ragged.of_table(np.tile(np.arange(4 + missing), (len(rows), 1)))
        picks = picks.where(picks.values < samples[picks.owners])
        owners = picks.owners
        steps = picks.values * (lengths[rows] - 1)[owners] // np.maximum(samples - 1, 1)[owners]
        holders = self.holding.take(literals.values[literals.starts[rows][owners] + steps])
        pairs, hits = np.unique(owners[holders.owners] * size + holders.values, return_counts=True)
        places, others = np.divmod(pairs, size)
        own = rows[places]
        precedes = (lengths[others] > lengths[own]) | (lengths[others] == lengths[own]) & (
            others < own
        )
        likely = precedes & (hits >= samples[places] - missing)
        places, others = places[likely], others[likely]
        tried = literals.take(rows[places])
        lacking = tried.sums(~self.contains(others[tried.owners], tried.values))
        for allowed in range(missing, -1, -1):
            found[places[lacking == allowed]] = others[lacking == allowed]
        return found

    def contains(self, rows: Ints, literals: Ints) -> Bools:
        """Whether each row holds the literal beside it."""
        wanted = rows * self.literal_count + literals
        places = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        return np.asarray(self._keys[places] == wanted)

    @cached_property
    def _keys(self) -> Ints:
        return self.rows[self._members.owners] * self.literal_count + self._members.values


def connect(size: int, firsts: Ints, seconds: Ints) -> Ints:
    """For each of so many nodes, the least node that the given links lead to."""
    least = np.arange(size)
    while (apart := least[firsts] != least[seconds]).any():
        firsts, seconds = least[firsts[apart]], least[seconds[apart]]
        np.minimum.at(least, np.maximum(firsts, seconds), np.minimum(firsts, seconds))
        while not np.array_equal(further := least[least], least):
            least = further
    return least


def connect_rows(size: int, rows: Ragged) -> Ints:
    """The same, where each row links all of its values."""
    return connect(size, rows.values[rows.starts[rows.owners]], rows.values)
