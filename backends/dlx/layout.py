"""A Matrix cut down to what Knuth's programs read: no weights, and one-character colours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_letters, digits

import numpy as np

from puzzlec.backends.cover.matrix.covering import Covering
from puzzlec.backends.dlx.automata import Automata, Item
from puzzlec.basics.ragged import Bools, Ragged, ints
from puzzlec.compiler.flat.model import NO_ORIGIN, Counts

COLOURS = digits + ascii_letters


@dataclass(frozen=True, eq=False)
class Layout:
    """`items` holds options where a model's rows hold literals, and colours as their weights."""

    option_count: int
    items: Counts

    @property
    def secondary(self) -> Bools:
        return np.asarray((self.items.low == 0) & (self.items.high == 1))


def layout_of(covering: Covering, with_multiplicities: bool) -> Layout:
    matrix = covering.matrix
    items = Counts(matrix.items, matrix.colours, matrix.low, matrix.high, covering.origins)
    hard = matrix.items.sums(matrix.weights) > matrix.items.lengths
    if not with_multiplicities:
        hard |= matrix.high > 1
    automata = Automata(matrix.option_count)
    if hard.any():
        primary = np.flatnonzero(matrix.primary)
        homes = dict(enumerate(matrix.items.take(primary).lists()))
        holders = matrix.items.take(primary).transposed(matrix.option_count)
        home_of = holders.values[holders.starts[:-1]].tolist()
        weights = matrix.items.holding(matrix.weights)
        for row in np.flatnonzero(hard).tolist():
            own = dict(zip(matrix.items[row].tolist(), weights[row].tolist()))
            item = Item({}, int(matrix.low[row]), int(matrix.high[row]), int(covering.origins[row]))
            automata.add(item, own, homes, home_of)
    size = automata.option_count
    if size == 0 and not len(items):  # a file needs an item
        size, automata.items = 1, [Item({0: 0}, 1, 1, NO_ORIGIN)]
    items = _in_digits(Counts.joined([items.where(~hard), _table(automata.items)]))
    items = Counts.joined([items, _table(_markers(items, size))])
    is_secondary = (items.low == 0) & (items.high == 1)
    return Layout(size, items.take(np.argsort(is_secondary, kind="stable")))


def _table(items: Sequence[Item]) -> Counts:
    colours = ints(colour for item in items for colour in item.options.values())
    low, high, origins = (
        ints(getattr(i, part) for i in items) for part in ("low", "high", "origin")
    )
    return Counts(Ragged.of([list(item.options) for item in items]), colours, low, high, origins)


def _in_digits(items: Counts) -> Counts:
    """An item with too many colours becomes several, one for each digit of a colour."""
    parts, base = [], len(COLOURS)
    while True:
        colours = items.weights
        last = np.where(colours > 0, (colours - 1) % base + 1, 0)
        parts.append(Counts(items.literals, last, items.low, items.high, items.origins))
        rest = Counts(
            items.literals, (colours + base - 1) // base, items.low, items.high, items.origins
        )
        items = rest.where(items.literals.reduced(np.maximum, colours, 0) > base)
        if not len(items):
            return Counts.joined(parts)


def _markers(items: Counts, option_count: int) -> list[Item]:
    """Answers name an option by its items, so one that may equal another gets an extra item."""
    mixed = (items.literals.owners * (len(COLOURS) + 1) + items.weights + 1).astype(np.uint64)
    for _ in range(2):
        mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    hashes = np.zeros(option_count, np.uint64)
    np.add.at(hashes, items.literals.values, mixed)
    repeated = np.setdiff1d(np.arange(option_count), np.unique(hashes, return_index=True)[1])
    return [Item({option: 0}, 0, 1, NO_ORIGIN) for option in repeated.tolist()]
