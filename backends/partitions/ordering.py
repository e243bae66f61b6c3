"""Chooses the order in which to settle the variables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import NamedTuple

import numpy as np

from puzzlec.backends.partitions.rules import Network, Rules
from puzzlec.backends.partitions.sweeps import sweeps
from puzzlec.basics.ragged import Ints, Ragged, ints
from puzzlec.compiler.flat.model import TRUE, variable_of

_UNPLACED = 1 << 62
_MOST_GUIDES = 3  # graphs whose sweeps are tried
_MOST_ROUNDS = 50  # in which variables are placed beside those that share a row with them
WIDTH_UNITS = 8  # to a bit

# Prices, in work.
_ORDER_WORK = 1.5e-4
_ENTRY_WORK = 4e-8  # to place or measure one variable of a tie
_TIE_WORK = 1e-6  # to gather it


class Order(NamedTuple):
    variables: Ints
    widths: Ints  # after each variable, a guess at the logarithm of the number of states


def narrowest_order(rules: Rules, row_orders: Sequence[Ints]) -> Generator[float, None, Order]:
    """`row_orders` are a model's suggestions. It yields the work done since it last did."""
    ties = _Ties.of(rules)
    entries = len(ties.variables.values)
    yield _TIE_WORK * entries
    best, least = Order(ints(), ints()), np.inf
    for variables in _candidates(rules, row_orders):
        widths = ties.widths(variables)
        cost = np.logaddexp2.reduce(widths / WIDTH_UNITS, initial=0)
        if cost < least:
            best, least = Order(variables, widths), cost
        yield _ORDER_WORK + _ENTRY_WORK * entries
    return best


@dataclass(frozen=True, eq=False)
class _Ties:
    """Sets of variables about which a state must remember something while they are partly settled.

    There is less to remember if just one of them is settled, or all but one.
    """

    variables: Ragged
    thin: Ints  # the width in that case
    thick: Ints

    @staticmethod
    def of(rules: Rules) -> _Ties:
        # Symmetry makes copies of a tie, and they hold nothing new.
        ties: dict[frozenset[int], tuple[float, float]] = {}
        for row in rules.rows:
            # Most clauses are satisfied in most states.
            is_clause = row.high == row.total and row.low == 1
            bits = (0.3, 0.3) if is_clause or len(row.literals) == 2 else (1, log2(row.cap + 1))
            variables = frozenset(map(variable_of, row.literals))
            ties[variables] = max(bits, ties.get(variables, bits))
        for network in rules.networks:
            has_free_nodes = any(literal > TRUE for literal in network.nodes)
            # A free node is tied from when its first neighbour is settled, so about twice too long.
            bits = (0.75, 1.1) if has_free_nodes else (1.5, 2)
            for variables in _variables_at_nodes(network):
                ties[variables] = max(bits, ties.get(variables, bits))
        kept = {variables: bits for variables, bits in ties.items() if len(variables) > 1}
        thin, thick = (ints(round(WIDTH_UNITS * own[n]) for own in kept.values()) for n in (0, 1))
        return _Ties(Ragged.of(list(map(list, kept))), thin, thick)

    def widths(self, order: Ints) -> Ints:
        size, ties = len(order), self.variables
        times = np.zeros(size + 1, np.int64)
        times[order] = np.arange(size)
        ascending = np.sort(ties.owners * size + times[ties.values]) - ties.owners * size
        first, second = ascending[ties.starts[:-1]], ascending[ties.starts[:-1] + 1]
        last, last_but_one = ascending[ties.starts[1:] - 1], ascending[ties.starts[1:] - 2]
        extra = (self.thick - self.thin) * (second < last_but_one)
        moments = np.concatenate([first, last, second, last_but_one])
        changes = np.concatenate([self.thin, -self.thin, extra, -extra])
        return np.cumsum(np.bincount(moments, changes, size)).astype(np.int64)


def _variables_at_nodes(network: Network) -> Iterator[frozenset[int]]:
    at_clumps = defaultdict[int, set[int]](set)
    for ends, deciders in zip(network.wiring.ends, network.deciders):
        for node in ends:
            at_clumps[network.clumps[node]].update(deciders)
    return map(frozenset, at_clumps.values())


def _candidates(rules: Rules, row_orders: Sequence[Ints]) -> Iterator[Ints]:
    size = rules.variable_count + 1
    yield np.arange(1, size)
    literals = Ragged.of([row.literals for row in rules.rows])
    rows = literals.holding(variable_of(literals.values))
    guides = sorted(rules.networks, key=lambda network: -len(network.pairs))[:_MOST_GUIDES]
    for network in guides:
        for times in _sweep_times(network, size):
            yield _completed(times, rows)
    for origins in row_orders:
        ranks = {origin: rank for rank, origin in enumerate(origins.tolist())}
        row_times = ints(ranks.get(row.origin, _UNPLACED) for row in rules.rows)
        yield _completed(_earliest(rows.values, row_times[rows.owners], size), rows)


def _sweep_times(network: Network, size: int) -> Iterator[Ints]:
    """For each sweep, when it comes to each variable. A pair follows the earlier of its nodes."""
    count = network.wiring.node_count
    variables = variable_of(ints([*network.nodes, *network.pairs]))
    a, b = np.array(network.wiring.ends, np.int64).reshape(-1, 2).T
    for sweep in sweeps(network.wiring):
        ranks = np.argsort(sweep)
        pair_times = np.minimum(ranks[a], ranks[b]) * count + np.maximum(ranks[a], ranks[b])
        yield _earliest(variables, np.concatenate([ranks * count, pair_times]), size)


def _earliest(variables: Ints, times: Ints, size: int) -> Ints:
    earliest = np.full(size, _UNPLACED)
    np.minimum.at(earliest, variables, times)
    return earliest


def _completed(times: Ints, rows: Ragged) -> Ints:
    """An order in which a variable with no time of its own comes as the first of its rows ends.

    That puts a placement just before its first cell, and a helper beside its inputs.
    """
    is_guided = times < _UNPLACED
    for _ in range(_MOST_ROUNDS):
        is_placed = times < _UNPLACED
        if is_placed[1:].all():
            break
        row_ends = rows.reduced(np.maximum, np.where(is_placed, times, -1)[rows.values], -1)
        row_ends[row_ends < 0] = _UNPLACED
        offered = _earliest(rows.values, row_ends[rows.owners], len(times))
        if not (offered[~is_placed] < _UNPLACED).any():
            break
        times = np.where(is_placed, times, offered)
    return np.lexsort([is_guided[1:], times[1:]]) + 1
