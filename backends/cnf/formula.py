"""Lowers a model to clauses. The model's variables keep their numbers, and helpers follow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from puzzlec.backends.cnf import at_most_one, counters
from puzzlec.backends.protocol import Options
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error, suggestion
from puzzlec.basics.ragged import Ints, Ragged, ints, offsets, without
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.model import Counts, FlatModel, is_negated, negated, variable_of

T = TypeVar("T")

_FEW_GROUPS, _LIGHT = 40, 500  # a sum within both has a small circuit, which is remembered


@dataclass(frozen=True, eq=False)
class Formula:
    variable_count: int
    clauses: Ragged
    origins: Ints  # of each clause


def signed(literals: Ints) -> Ints:
    """As DIMACS writes them."""
    return np.asarray((literals >> 1) * (1 - 2 * (literals & 1)))


def formula_of(model: FlatModel, options: Options, first_row: int = 0) -> Formula:
    """The clauses may lean on the rows before the first, which must be enforced by other means."""
    encoder = _Encoder(model, options)
    encoder.encode(first_row)
    clauses = Ragged.joined([clauses for clauses, _ in encoder.blocks])
    origins = np.concatenate([origins for _, origins in encoder.blocks])
    return Formula(encoder.variable_count, clauses, origins)


def with_short_clauses(formula: Formula) -> Formula:
    """Cuts each long clause into a chain of clauses of three."""
    clauses = formula.clauses
    long, short = (np.flatnonzero((clauses.lengths > 3) == side) for side in (True, False))
    links = Ragged(offsets(clauses.lengths[long] - 2), np.arange((clauses.lengths[long] - 2).sum()))
    places = links.values - links.starts[links.owners]
    middles = clauses.starts[long][links.owners] + places + 1
    joints = 2 * (formula.variable_count + 1 + links.values - links.owners)
    before = np.where(places == 0, clauses.values[middles - 1], negated(joints - 2))
    after = np.where(places == links.lengths[links.owners] - 1, clauses.values[middles + 1], joints)
    chains = Ragged.of_table(np.column_stack([before, clauses.values[middles], after]))
    return Formula(
        formula.variable_count + len(chains) - len(long),
        Ragged.joined([clauses.take(short), chains]),
        np.concatenate([formula.origins[short], formula.origins[long][links.owners]]),
    )


def _chosen(name: str, encodings: Mapping[str, T]) -> T:
    if name not in encodings:
        help = suggestion(name, encodings) or f"there are: {', '.join(encodings)}"
        raise error(f"there is no encoding `{name}`", None, help)
    return encodings[name]


# Each literal's group, each one's weight, and the bounds.
_Pattern = tuple[tuple[int, ...], tuple[int, ...], int, int]


class _Template(NamedTuple):
    """A circuit's clauses. Its variables are a row's literals, and then its own helpers."""

    clauses: Ragged
    input_count: int
    helper_count: int


def _template(counter: Callable[[counters.Sum], counters.Circuit], pattern: _Pattern) -> _Template:
    grouping, weights, low, high = pattern
    groups = defaultdict(list)
    for place, (group, weight) in enumerate(zip(grouping, weights), 1):
        groups[group].append((2 * place, weight))
    circuit = counter(counters.Sum(list(groups.values()), low, high))
    size = len(weights)
    return _Template(Ragged.of(circuit.clauses), size, circuit.variable_count - size)


# Puzzles of one genre have the same few short sums.
_remembered_template = lru_cache(256)(_template)


class _Encoder:
    def __init__(self, model: FlatModel, options: Options) -> None:
        self.model, self.counts = model, model.counts
        self.variable_count = model.variable_count
        self.at_most_one = _chosen(options.at_most_one, at_most_one.ENCODINGS)
        self.counter = _chosen(options.counting, counters.ENCODINGS)
        self.shares = options.at_most_one != "pairwise"
        self.groups = AtMostOnes(self.counts, self.counts.exclusive, model.literal_count)
        self.blocks: list[tuple[Ragged, Ints]] = []
        self.clause_count = 0
        self.origins = ints()  # of the rows that are being encoded together

    def fresh(self, count: int) -> Ints:
        first, total = self.variable_count + 1, count * len(self.origins)
        self.variable_count += total
        return 2 * np.arange(first, first + total).reshape(len(self.origins), count)

    def implications(self, premises: Ints, conclusions: Ints) -> None:
        pairs = np.stack([negated(premises), conclusions], axis=-1).reshape(-1, 2)
        self._add(Ragged.of_table(pairs), np.repeat(self.origins, premises.shape[1]))

    def _add(self, clauses: Ragged, origins: Ints) -> None:
        self.clause_count += len(clauses)
        limits.CLAUSES.check(self.clause_count)
        self.blocks.append((clauses, origins))

    def encode(self, first_row: int) -> None:
        counts = self.counts
        lengths, plain = counts.literals.lengths, counts.unweighted
        wanted = np.arange(len(counts)) >= first_row
        exclusive = wanted & counts.exclusive & (lengths > 1)
        not_all = plain & ~exclusive & (counts.high == lengths - 1)
        simple = (
            wanted & plain & (counts.low <= 1) & (exclusive | not_all | (counts.high >= lengths))
        )
        some = counts.where(simple & (counts.low == 1))
        self._add(some.literals, some.origins)
        some = counts.where(simple & not_all)
        self._add(some.literals.holding(negated(some.literals.values)), some.origins)
        self._exclusive(np.flatnonzero(exclusive))
        self._sums(counts.where(wanted & ~simple))
        if not first_row:
            self._colourings()

    def _exclusive(self, rows: Ints) -> None:
        counts = self.counts
        if self.shares:
            rows = self._without_shared(rows)
        else:
            limits.CLAUSES.check(
                self.clause_count + int((counts.literals.lengths[rows] ** 2).sum()) // 2
            )
        by_length = Ragged.grouped(counts.literals.lengths[rows], rows, 0)
        for length in np.flatnonzero(by_length.lengths).tolist():
            self.origins = counts.origins[by_length[length]]
            table = counts.literals.take(by_length[length]).values.reshape(-1, length)
            self.at_most_one(table, self)

    def _without_shared(self, rows: Ints) -> Ints:
        """Where another row holds all but one literal, only that literal needs clauses."""
        literals = self.counts.literals
        long = rows[literals.lengths[rows] > 4]
        if not len(long):
            return rows
        others = self.groups.nearly_holding(long, missing=1)
        shared, others = long[others != HOMELESS], others[others != HOMELESS]
        members = literals.take(shared)
        inside = self.groups.contains(others[members.owners], members.values)
        extras = np.zeros(len(shared), np.int64)
        extras[members.owners[~inside]] = members.values[~inside]
        needed = inside & (extras[members.owners] > 0)
        self.origins = self.counts.origins[shared][members.owners[needed]]
        self.implications(
            extras[members.owners[needed], None], negated(members.values[needed, None])
        )
        return without(rows, shared)

    def _sums(self, counts: Counts) -> None:
        """Rows of one pattern share a circuit, which is built once."""
        if not len(counts):
            return
        homes = self.groups.homes[counts.literals.values]
        homes = np.where(homes == HOMELESS, -counts.literals.values, homes)
        weights = counts.literals.holding(counts.weights).lists()
        bounds = zip(counts.low.tolist(), counts.high.tolist())
        patterns: dict[_Pattern, list[int]] = defaultdict(list)
        for row, (own, (low, high)) in enumerate(
            zip(counts.literals.holding(homes).lists(), bounds)
        ):
            numbers: dict[int, int] = {}
            grouping = tuple([numbers.setdefault(home, len(numbers)) for home in own])
            patterns[grouping, tuple(weights[row]), low, high].append(row)
        for pattern, rows in patterns.items():
            is_short = max(pattern[0], default=0) < _FEW_GROUPS and sum(pattern[1]) <= _LIGHT
            template = (_remembered_template if is_short else _template)(self.counter, pattern)
            self._stamp(template, counts, ints(rows))

    def _stamp(self, template: _Template, counts: Counts, rows: Ints) -> None:
        clauses = template.clauses
        limits.CLAUSES.check(self.clause_count + len(clauses) * len(rows))
        self.origins = counts.origins[rows]
        entries = counts.literals.starts[rows, None] + np.arange(template.input_count)
        inputs = counts.literals.values[entries]
        table = np.concatenate([inputs, self.fresh(template.helper_count)], axis=1)
        literals = table[:, variable_of(clauses.values) - 1] ^ is_negated(clauses.values)
        ends = clauses.starts[1:] + len(clauses.values) * np.arange(len(rows))[:, None]
        starts = np.concatenate([[0], ends.ravel()])
        self._add(Ragged(starts, literals.ravel()), self.origins.repeat(len(clauses)))

    def _colourings(self) -> None:
        """One literal for each colour in use, and each uncoloured option stands for itself."""
        rows = self.model.colourings
        for row in range(len(rows)):
            literals, colours = (np.array(part, np.int64) for part in rows.row(row)[:2])
            self.origins = rows.origins[row : row + 1]
            used, places = np.unique(colours[colours > 0], return_inverse=True)
            flags = self.fresh(len(used))
            self.implications(literals[None, colours > 0], flags[:, places])
            self.at_most_one(np.hstack([flags, literals[None, colours == 0]]), self)
