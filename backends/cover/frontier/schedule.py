"""Lays out frontier states for one order of the primary items.

Step k settles the k-th item, with the options whose first primary item that is. Anything that
options of several steps touch needs a *field* of the state from the first of those steps to the
last; fields that are never needed together share their bits.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlec.backends.cover.frontier.key_bits import KeyBits
from puzzlec.backends.cover.matrix.tables import Tables
from puzzlec.backends.cover.native.records import Layer
from puzzlec.basics.ragged import Ints, Ragged, ints

_FIELDS_A_BATCH = 20_000


@dataclass(frozen=True, eq=False)
class Fields:
    """A bit for each primary item, clause and rail, then a sum for each count."""

    setters: Ragged  # per bit, the options that set it
    testers: Ragged  # per bit, the options that need it clear
    required_count: int  # the first bits must all be set in the end
    widths: Ints  # per field
    caps: Ints  # per count, the largest sum that must be told apart from larger ones

    @staticmethod
    def of(tables: Tables) -> Fields:
        rails = np.arange(tables.first_rail, tables.class_starts[0])
        sets = np.concatenate([np.arange(tables.first_count), rails])
        unbounded = tables.high >= tables.counts.sums(tables.weights)
        caps = np.where(unbounded, tables.low, tables.high)
        sum_widths = ints(max(cap.bit_length(), 1) for cap in caps.tolist())
        widths = np.concatenate([np.ones_like(sets), sum_widths])
        setters, testers = tables.members.take(sets), tables.barrers.take(sets)
        return Fields(setters, testers, tables.first_count, widths, caps)


class Schedule:
    def __init__(self, tables: Tables, fields: Fields, order: Ints) -> None:
        """`order` holds every primary demand once, and there is at least one."""
        self._tables, self._fields, self._order = tables, fields, order
        self._places, self.key_words = ints(), 0  # per field, its first bit
        steps = np.empty_like(order)
        steps[order] = np.arange(len(order))
        primaries = tables.members.take(np.arange(len(order)))
        self._option_steps = np.full(tables.option_count, len(order) - 1)
        np.minimum.at(self._option_steps, primaries.values, steps[primaries.owners])

        users = Ragged.joined([fields.setters, tables.counts])
        self._first = users.reduced(np.minimum, self._option_steps[users.values], len(order))
        self._last = users.reduced(np.maximum, self._option_steps[users.values], 0)
        tested = fields.testers.reduced(np.maximum, self._option_steps[fields.testers.values], 0)
        self._last[: len(tested)] = np.maximum(self._last[: len(tested)], tested)
        self._last[: len(order)] = steps
        self._first = np.minimum(self._first, self._last)

    def __len__(self) -> int:
        return len(self._order)

    @cached_property
    def widths(self) -> Ints:
        """The bits in use after each step."""
        changes = np.zeros(len(self), np.int64)
        np.add.at(changes, self._first, self._fields.widths)
        np.subtract.at(changes, self._last, self._fields.widths)
        return np.cumsum(changes)

    def place_fields(self) -> Iterator[int]:
        """Gives each field its bits, none across two words. Yields the sizes of batches placed."""
        places, bits = [0] * len(self._first), KeyBits()
        by_start = np.argsort(self._first, kind="stable")
        columns = (by_start, *(a[by_start] for a in (self._first, self._last, self._fields.widths)))
        rows = zip(*(column.tolist() for column in columns))
        for placed, (field, first, last, width) in enumerate(rows, 1):
            places[field] = bits.place(first, last, width)
            if placed % _FIELDS_A_BATCH == 0:
                yield _FIELDS_A_BATCH
        yield len(places) % _FIELDS_A_BATCH
        self._places, self.key_words = ints(places), bits.words

    @cached_property
    def _by_step(self) -> tuple[Ragged, Ragged, Ragged, Ragged, Ragged]:
        """Per step, its options and the fields that end; per option, its tests, bits and shares."""
        tables, fields = self._tables, self._fields
        count = tables.option_count
        return (
            Ragged.grouped(self._option_steps, np.arange(count), len(self)),
            Ragged.grouped(self._last, np.arange(len(self._last)), len(self)),
            fields.testers.transposed(count),
            fields.setters.transposed(count),
            Ragged.grouped(tables.counts.values, np.arange(len(tables.weights)), count),
        )

    def layer(self, step: int) -> Layer:
        """The part of a layer that does not depend on the states."""
        tables, fields = self._tables, self._fields
        step_options, endings, tests, sets, shares = self._by_step
        options, ending, bit_count = step_options[step], endings[step], len(fields.setters)
        tests = tests.take(options)
        # A rail that nothing has joined yet has no bit of its own to test.
        tests = tests.where(self._first[tests.values] <= step)
        word, bit = divmod(int(self._places[self._order[step]]), 64)
        layer = Layer(
            key_words=self.key_words, item_word=word, item_bit=bit, move_count=len(options)
        )
        shares = shares.take(options)
        counts, ended = tables.counts.owners[shares.values], ending[ending >= bit_count] - bit_count
        amounts = [tables.weights[shares.values], tables.high[counts], fields.caps[counts]]
        layer.floor_count = len(ended)
        required = ending[ending < fields.required_count]
        closing = self._masks(Ragged.of([required.tolist(), ending.tolist()]))
        layer.point(
            moves=np.hstack([self._masks(tests), self._masks(sets.take(options))]),
            share_starts=shares.starts,
            shares=np.column_stack([*self._located(counts + bit_count), *amounts]),
            required=closing[0],
            kept=~closing[1],
            floors=np.column_stack([*self._located(ended + bit_count), tables.low[ended]]),
        )
        return layer

    def _located(self, fields: Ints) -> tuple[Ints, Ints, Ints]:
        """The word, shift and mask of some fields."""
        places = self._places[fields]
        return places >> 6, places & 63, (1 << self._fields.widths[fields]) - 1

    def _masks(self, rows: Ragged) -> Ints:
        """A key for each row, with all the bits of its fields set."""
        keys = np.zeros((len(rows), self.key_words), np.int64)
        words, shifts, masks = self._located(rows.values)
        np.bitwise_or.at(keys, (rows.owners, words), masks << shifts)
        return keys
