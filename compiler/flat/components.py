"""Connected components, of graphs that are given as arrays."""

from __future__ import annotations

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged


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
