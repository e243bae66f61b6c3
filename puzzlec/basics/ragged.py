"""Rows of unequal length in two flat arrays, so that whole tables are handled by NumPy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def ints(values: Iterable[int] = ()) -> Ints:
    return np.fromiter(values, np.int64)


def offsets(lengths: Ints) -> Ints:
    """Where each row starts, followed by the total length."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=starts[1:])
    return starts


def distinct(values: Ints) -> Ints:
    """Sorted, each once. `np.unique` is slower, and imports `np.ma` on its first use."""
    ordered = np.sort(values, axis=None)
    is_new = np.ones(len(ordered), np.bool_)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_new]


def among(values: Ints, others: Ints) -> Bools:
    """`np.isin`, without `np.unique`."""
    ordered = np.sort(others, axis=None)
    if not len(ordered):
        return np.zeros(values.shape, np.bool_)
    return np.asarray(
        ordered[np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)] == values
    )


def without(values: Ints, others: Ints) -> Ints:
    """`np.setdiff1d`, without `np.unique`."""
    found = distinct(values)
    return found[~among(found, others)]


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of non-negative keys. Sorting packed words is several times faster."""
    shift = len(keys).bit_length()
    if len(keys) == 0 or int(keys.max()).bit_length() + shift > 62:
        return np.argsort(keys, kind="stable")
    return np.sort(keys << shift | np.arange(len(keys))) & ((1 << shift) - 1)


@dataclass(frozen=True, eq=False)
class Ragged:
    """Row `i` is `values[starts[i]:starts[i + 1]]`. An entry is a position in `values`."""

    starts: Ints
    values: Ints

    @staticmethod
    def of(rows: Sequence[Sequence[int]]) -> Ragged:
        return Ragged(offsets(ints(map(len, rows))), ints(chain.from_iterable(rows)))

    @staticmethod
    def of_table(table: Ints) -> Ragged:
        """The rows of a 2D array."""
        return Ragged(np.arange(len(table) + 1) * table.shape[1], table.ravel())

    @staticmethod
    def grouped(rows: Ints, values: Ints, row_count: int) -> Ragged:
        """Puts each value in the row named beside it, keeping their order."""
        return Ragged(offsets(np.bincount(rows, minlength=row_count)), values[stable_order(rows)])

    @staticmethod
    def joined(parts: Sequence[Ragged]) -> Ragged:
        lengths = np.concatenate([ints(), *(part.lengths for part in parts)])
        return Ragged(offsets(lengths), np.concatenate([ints(), *(part.values for part in parts)]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.values[self.starts[row] : self.starts[row + 1]]

    @cached_property
    def lengths(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def owners(self) -> Ints:
        """The row of each entry."""
        return np.arange(len(self)).repeat(self.lengths)

    def lists(self) -> list[list[int]]:
        values = self.values.tolist()
        return [values[start:end] for start, end in pairwise(self.starts.tolist())]

    def bitsets(self, value_count: int) -> list[int]:
        """Each row as an integer, with the bit of each of its values set."""
        packed = np.zeros((len(self), value_count // 8 + 1), np.uint8)
        bits = (1 << (self.values & 7)).astype(np.uint8)
        np.add.at(packed, (self.owners, self.values >> 3), bits)
        return [int.from_bytes(row.tobytes(), "little") for row in packed]

    def holding(self, values: Ints) -> Ragged:
        """The same layout with other values."""
        return Ragged(self.starts, values)

    def entries(self, rows: Ints) -> Ragged:
        """The entries of the given rows."""
        lengths = self.lengths[rows]
        starts = offsets(lengths)
        shifts = (self.starts[rows] - starts[:-1]).repeat(lengths)
        return Ragged(starts, np.arange(starts[-1]) + shifts)

    def take(self, rows: Ints) -> Ragged:
        entries = self.entries(rows)
        return entries.holding(self.values[entries.values])

    def where(self, keep: Bools) -> Ragged:
        """Every row, with only the entries to keep."""
        return Ragged(offsets(keep.astype(np.int64))[self.starts], self.values[keep])

    def sums(self, amounts: Ints | Bools) -> Ints:
        """Each row's total of an amount given per entry."""
        running = offsets(amounts.astype(np.int64, copy=False))[self.starts]
        return running[1:] - running[:-1]

    def reduced(self, operation: np.ufunc, amounts: Ints, empty: int) -> Ints:
        """Each row's fold of an amount given per entry, or `empty` for a row with none."""
        result = np.full(len(self), empty, np.int64)
        filled = self.lengths > 0
        result[filled] = operation.reduceat(amounts, self.starts[:-1][filled])
        return result

    def transposed(self, value_count: int) -> Ragged:
        """For each value, the rows that hold it."""
        return Ragged.grouped(self.values, self.owners, value_count)
