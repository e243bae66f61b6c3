"""At-most-one encodings. Each takes a table, a row of literals for each constraint."""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt
from typing import Protocol

import numpy as np

from puzzlec.basics.ragged import Ints

LARGEST_PAIRWISE = 6


class Sink(Protocol):
    def fresh(self, count: int) -> Ints:
        """So many new literals for each row."""

    def implications(self, premises: Ints, conclusions: Ints) -> None:
        """Adds binary clauses, from two tables of one shape."""


def pairwise(table: Ints, sink: Sink) -> None:
    places = np.arange(table.shape[1])
    firsts, seconds = np.nonzero(places[:, None] < places)
    sink.implications(table[:, firsts], table[:, seconds] ^ 1)


def product(table: Ints, sink: Sink) -> None:
    """Chen's: lay the literals out in a grid, of which one row and one column may be used."""
    size = table.shape[1]
    if size <= LARGEST_PAIRWISE:
        return pairwise(table, sink)
    width = isqrt(size - 1) + 1
    for line in np.divmod(np.arange(size), width):
        lines = sink.fresh(int(line.max()) + 1)
        sink.implications(table, lines[:, line])
        product(lines, sink)


def sequential(table: Ints, sink: Sink) -> None:
    """Sinz's: a ladder of "one of the literals so far is true"."""
    if table.shape[1] <= 4:
        return pairwise(table, sink)
    so_far = sink.fresh(table.shape[1] - 1)
    sink.implications(table[:, :-1], so_far)
    sink.implications(so_far[:, :-1], so_far[:, 1:])
    sink.implications(so_far, table[:, 1:] ^ 1)


def commander(table: Ints, sink: Sink) -> None:
    """Klieber and Kwon's: a literal stands for each group of three."""
    size = table.shape[1]
    if size <= LARGEST_PAIRWISE:
        return pairwise(table, sink)
    groups = np.arange(size) // 3
    commanders = sink.fresh(int(groups[-1]) + 1)
    sink.implications(table, commanders[:, groups])
    for gap in (1, 2):
        firsts = np.flatnonzero(groups[:-gap] == groups[gap:])
        sink.implications(table[:, firsts], table[:, firsts + gap] ^ 1)
    commander(commanders, sink)


def binary(table: Ints, sink: Sink) -> None:
    """Each literal fixes every bit of its own number."""
    places = np.arange(table.shape[1])
    bits = sink.fresh((len(places) - 1).bit_length())
    for bit in range(bits.shape[1]):
        sink.implications(table, bits[:, [bit]] ^ (places >> bit & 1))


ENCODINGS: dict[str, Callable[[Ints, Sink], None]] = {
    "auto": product,
    "pairwise": pairwise,
    "product": product,
    "sequential": sequential,
    "commander": commander,
    "binary": binary,
}
