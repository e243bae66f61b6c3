"""A matrix in the one normal form that every kernel reads.

Items become *sets* of options. An option *joins* the sets that it is a member of, and *bars* the
sets whose members cannot be chosen with it. Sets are numbered in this order:

- the *demands*, which need a member chosen: primary items, clauses, then counts with a lower bound;
- a *tick* for each demand that is not primary: an empty set, barred when the demand is met;
- the *rails* of the secondary items;
- the *classes* of the counts: a count's options of one weight, heaviest first;
- two sets that only pad the lists.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.native.records import TableRecord
from puzzlec.basics.ragged import Bools, Ints, Ragged, offsets


@dataclass(frozen=True, eq=False)
class Tables:
    option_count: int
    primary_items: Ints  # the matrix's number for each primary demand
    first_count: int  # the demand of count 0; the counts with a lower bound come first
    demand_count: int
    first_rail: int
    members: Ragged  # per set
    barrers: Ragged  # per set, the options that bar it
    counts: Ragged  # per count, its options
    weights: Ints  # per entry of `counts`
    low: Ints  # per count
    high: Ints
    class_starts: Ints  # per count, its first class
    class_weights: Ints  # per set
    deferred: Bools  # per demand

    @property
    def primary_count(self) -> int:
        return len(self.primary_items)

    @property
    def set_count(self) -> int:
        return len(self.members)

    @cached_property
    def record(self) -> TableRecord:
        record = TableRecord(
            option_count=self.option_count,
            primary_count=self.primary_count,
            first_count=self.first_count,
            demand_count=self.demand_count,
            set_count=self.set_count,
            count_count=len(self.counts),
        )
        joins = _padded(self.members.transposed(self.option_count), self.set_count - 2)
        bars = _padded(self.barrers.transposed(self.option_count), self.set_count - 1)
        shares = Ragged.grouped(self.counts.values, np.arange(len(self.weights)), self.option_count)
        closers = np.arange(self.demand_count)
        closers[self.primary_count :] += self.demand_count - self.primary_count
        record.point(
            member_starts=self.members.starts,
            members=self.members.values,
            join_starts=joins.starts,
            joins=joins.values,
            bar_starts=bars.starts,
            bars=bars.values,
            share_starts=shares.starts,
            share_counts=self.counts.owners[shares.values],
            share_weights=self.weights[shares.values],
            class_starts=self.class_starts,
            class_weights=self.class_weights,
            closers=closers,
            low=self.low,
            high=self.high,
        )
        return record


def tabulate(matrix: Matrix) -> Tables:
    items, low, high = matrix.items, matrix.low, matrix.high
    totals = items.sums(matrix.weights)
    unit = totals == items.lengths
    lightest = items.reduced(np.minimum, matrix.weights, 1)
    impossible = (high < np.maximum(low, 0)) | (low > totals)
    unbounded = high >= totals
    primary = matrix.primary & unit
    secondary = (low <= 0) & (high == 1) & unit & ~unbounded
    clause = ~primary & (impossible | (unbounded & (low > 0) & (low <= lightest)))
    count = ~(primary | secondary | clause | (unbounded & (low <= 0)))

    primaries, clause_items = np.flatnonzero(primary), np.flatnonzero(clause)
    floored = np.flatnonzero(count & (low > 0))
    count_items = np.concatenate([floored, np.flatnonzero(count & (low <= 0))])
    demands = np.concatenate([primaries, clause_items, floored])
    # An item that nothing satisfies becomes an empty clause.
    clauses = items.where(~impossible[items.owners]).take(clause_items)
    count_entries = items.entries(count_items)
    counts = count_entries.holding(items.values[count_entries.values])
    weights = matrix.weights[count_entries.values]
    classes, class_weights, class_counts = _classes(counts, weights)
    on_rail, off_rail = _rails(matrix, secondary)
    exact, ticks = items.take(primaries), len(demands) - len(primaries)

    if not np.bincount(exact.values, minlength=matrix.option_count).all():
        raise ValueError("an option is in no primary item")

    before_classes = [exact, clauses, items.take(floored), _empty(ticks), on_rail]
    first_class = sum(map(len, before_classes))
    return Tables(
        option_count=matrix.option_count,
        primary_items=primaries,
        first_count=len(primaries) + len(clauses),
        demand_count=len(demands),
        first_rail=len(demands) + ticks,
        members=Ragged.joined([*before_classes, classes, _empty(2)]),
        barrers=Ragged.joined(
            [
                exact,
                _empty(ticks),
                clauses,
                _empty(len(floored)),
                off_rail,
                _empty(len(classes) + 2),
            ]
        ),
        counts=counts,
        weights=weights,
        low=np.maximum(low[count_items], 0),
        high=np.minimum(high, totals)[count_items],
        class_starts=first_class + offsets(np.bincount(class_counts, minlength=len(counts))),
        class_weights=np.concatenate([np.zeros(first_class, np.int64), class_weights]),
        deferred=matrix.deferred[demands],
    )


def _empty(row_count: int) -> Ragged:
    return Ragged(np.zeros(row_count + 1, np.int64), np.zeros(0, np.int64))


def _distinct(rows: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Numbers the distinct (row, value) pairs in order, and finds an entry with each number."""
    order = np.lexsort((values, rows))
    first = np.ones(len(order), np.bool_)
    first[1:] = (np.diff(rows[order]) != 0) | (np.diff(values[order]) != 0)
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.cumsum(first) - 1
    return numbers, order[first]


def _classes(counts: Ragged, weights: Ints) -> tuple[Ragged, Ints, Ints]:
    """The options of each class, its weight, and its count."""
    numbers, examples = _distinct(counts.owners, -weights)
    classes = Ragged.grouped(numbers, counts.values, len(examples))
    return classes, weights[examples], counts.owners[examples]


def _rails(matrix: Matrix, secondary: Bools) -> tuple[Ragged, Ragged]:
    """The members of each rail, and the options that bar it.

    An item without colours is one rail. Otherwise it has two for each binary digit of its colours'
    numbers, and an option joins the rail of its own digit and bars the other. Two colours then
    clash unless they agree in every digit. An option without a colour joins and bars them all.
    """
    items = matrix.items
    coloured = secondary & (items.sums(matrix.colours != 0) > 0)
    plain = items.take(np.flatnonzero(secondary & ~coloured))
    if not coloured.any():
        return plain, plain
    entries = items.entries(np.flatnonzero(coloured))
    colours = matrix.colours[entries.values]
    numbers, _ = _distinct(entries.owners, np.where(colours == 0, colours.max(), colours))
    numbers -= entries.reduced(np.minimum, numbers, 0)[entries.owners]
    highest = np.maximum(entries.reduced(np.maximum, numbers, 0), 1)
    places = entries.holding(np.arange(len(colours)))
    members, barrers = [plain], [plain]
    for digit in range(int(highest.max()).bit_length()):
        rows = places.take(np.flatnonzero(highest >> digit))
        options = rows.holding(items.values[entries.values[rows.values]])
        blank, one = colours[rows.values] == 0, (numbers[rows.values] >> digit & 1) == 1
        zeros, ones = options.where(blank | ~one), options.where(blank | one)
        members += [zeros, ones]
        barrers += [ones, zeros]
    return Ragged.joined(members), Ragged.joined(barrers)


def _padded(rows: Ragged, filler: int) -> Ragged:
    """Rows of one length, where that adds little: the processor then predicts loops over them."""
    longest = int(rows.lengths.max(initial=0))
    if not len(rows.values) < longest * len(rows) <= 2 * len(rows.values):
        return rows
    table = np.full((len(rows), longest), filler, np.int64)
    table[np.arange(longest) < rows.lengths[:, None]] = rows.values
    return Ragged.of_table(table)
