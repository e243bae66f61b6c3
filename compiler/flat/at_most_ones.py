"""An index of a model's at-most-one rows, which say what excludes what."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged
from puzzlec.compiler.flat.model import Counts

HOMELESS = -1
_SAMPLE_SIZE = 4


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
        places, others = self._likely_holders(rows, missing)
        tried = self.counts.literals.take(rows[places])
        lacking = tried.sums(~self.contains(others[tried.owners], tried.values))
        found = np.full(len(rows), HOMELESS)
        for allowed in range(missing, -1, -1):  # so that the fullest holder is written last
            found[places[lacking == allowed]] = others[lacking == allowed]
        return found

    def _likely_holders(self, rows: Ints, missing: int) -> tuple[Ints, Ints]:
        """Pairs of a place in `rows` and another row, which nearly holds a sample of that one."""
        literals, size = self.counts.literals, len(self.counts)
        samples = _spaced_samples(literals, rows, _SAMPLE_SIZE + missing)
        holders = self.holding.take(samples.values)
        pairs = samples.owners[holders.owners] * size + holders.values
        pairs, hits = np.unique(pairs, return_counts=True)
        places, others = np.divmod(pairs, size)
        surplus = literals.lengths[others] - literals.lengths[rows[places]]
        precedes = (surplus > 0) | ((surplus == 0) & (others < rows[places]))
        likely = precedes & (hits >= samples.lengths[places] - missing)
        return places[likely], others[likely]

    def contains(self, rows: Ints, literals: Ints) -> Bools:
        """Whether each row holds the literal beside it."""
        wanted = rows * self.literal_count + literals
        places = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        return np.asarray(self._keys[places] == wanted)

    @cached_property
    def _keys(self) -> Ints:
        return self.rows[self._members.owners] * self.literal_count + self._members.values


def _spaced_samples(table: Ragged, rows: Ints, most: int) -> Ragged:
    """At most so many values of each of the rows, evenly spaced from its first to its last."""
    lengths = table.lengths[rows]
    sizes = np.minimum(lengths, most)
    ranks = Ragged.of_table(np.tile(np.arange(most), (len(rows), 1)))
    ranks = ranks.where(ranks.values < sizes[ranks.owners])
    owners = ranks.owners
    places = ranks.values * (lengths - 1)[owners] // np.maximum(sizes - 1, 1)[owners]
    return ranks.holding(table.values[table.starts[rows][owners] + places])
