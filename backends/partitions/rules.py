"""What a count by partitions must enforce: the demands on graphs, and the rows that say more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from puzzlec.compiler.flat.graphs import Demand, Drawn, Wiring
from puzzlec.compiler.flat.model import FALSE, TRUE, Counts, FlatModel, negated, variable_of


class Row(NamedTuple):
    """A tidy row of `Counts`, with its total weight."""

    literals: list[int]
    weights: list[int]
    low: int
    high: int
    total: int
    origin: int

    @property
    def cap(self) -> int:
        """The largest sum that must be told apart from larger ones."""
        return self.low if self.high == self.total else self.high


@dataclass(frozen=True, eq=False)
class Network:
    """A demand, without the pairs that can never count."""

    wiring: Wiring
    nodes: Sequence[int]  # the literal of each
    pairs: Sequence[int]
    is_route: bool
    ends: tuple[int, ...]

    @staticmethod
    def of(demand: Demand) -> Network:
        graph = demand.graph
        possible = [
            ((a, b), literal)
            for (a, b), literal in zip(graph.wiring.ends, graph.pairs)
            if FALSE not in (literal, graph.nodes[a], graph.nodes[b])
        ]
        wiring = Wiring(graph.wiring.node_count, [ends for ends, _ in possible])
        pairs = [literal for _, literal in possible]
        return Network(wiring, graph.nodes, pairs, demand.is_route, demand.ends)

    @cached_property
    def deciders(self) -> list[list[int]]:
        """For each pair, the variables that say whether it counts."""
        return [
            [variable_of(x) for x in (literal, self.nodes[a], self.nodes[b]) if x != TRUE]
            for (a, b), literal in zip(self.wiring.ends, self.pairs)
        ]

    @cached_property
    def clumps(self) -> list[int]:
        """For each node, the first of those that it is joined to in every solution."""
        nodes, pairs = ([x == TRUE for x in own] for own in (self.nodes, self.pairs))
        part_of = Drawn.of(self.wiring, nodes, pairs).part_of
        return [node if first is None else first for node, first in enumerate(part_of)]


@dataclass(frozen=True, eq=False)
class Rules:
    variable_count: int
    networks: Sequence[Network]
    rows: Sequence[Row]

    @staticmethod
    def of(model: FlatModel) -> Rules:
        """The model is tidy, and `can_count` it."""
        networks = [Network.of(demand) for demand in filter(None, _demands(model))]
        routes = [_Degrees(network) for network in networks if network.is_route]
        rows = [row for row in _rows(model.counts) if not any(own.imply(row) for own in routes)]
        return Rules(model.variable_count, networks, rows)


def can_count(model: FlatModel) -> bool:
    if model.is_projected or model.integers or len(model.colourings):
        return False
    if any(constraint.result != TRUE for constraint in model.constraints):
        return False
    return all(
        demand and not (demand.is_route and set(demand.graph.nodes) - {TRUE})
        for demand in _demands(model)
    )


def _demands(model: FlatModel) -> list[Demand | None]:
    return [constraint.term.demand for constraint in model.constraints]


def _rows(counts: Counts) -> Iterator[Row]:
    literals, weights = counts.literals.lists(), counts.literals.holding(counts.weights).lists()
    numbers = (own.tolist() for own in (counts.low, counts.high, counts.totals, counts.origins))
    return map(Row, literals, weights, *numbers)


class _Degrees:
    """Tells which rows hold on every route.

    It goes by what a row says and not by its origin, as a pass may have merged other rows into it.
    """

    def __init__(self, route: Network) -> None:
        self._pairs = set(route.pairs)
        self._stars: dict[int, list[tuple[list[int], list[int]]]] = defaultdict(list)
        for node, around in enumerate(route.wiring.around):
            literals = [route.pairs[pair] for pair, _ in around]
            free = [literal for literal in literals if literal != TRUE]
            fixed = len(literals) - len(free)
            degrees = [1] if node in route.ends else [0, 2]
            star = free, [degree - fixed for degree in degrees if degree >= fixed]
            for literal in free:
                self._stars[variable_of(literal)].append(star)

    def imply(self, row: Row) -> bool:
        if row.low == 1 and row.high == row.total and self._pairs.issubset(row.literals):
            return True  # a route has a pair
        stars = self._stars.get(variable_of(row.literals[0]), ())
        return any(_holds_at_node(row, *star) for star in stars)


def _holds_at_node(row: Row, pairs: list[int], degrees: list[int]) -> bool:
    """Whether the row holds whichever of the pairs are on, given how many may be."""
    if len(row.literals) > len(pairs):
        return False
    unmet = dict(zip(row.literals, row.weights))
    with_none, changes = 0, []
    for literal in pairs:
        lost = unmet.pop(negated(literal), 0)
        with_none += lost
        changes.append(unmet.pop(literal, 0) - lost)
    changes.sort()
    return not unmet and all(
        row.low <= with_none + sum(changes[:degree])
        and with_none + sum(changes[::-1][:degree]) <= row.high
        for degree in degrees
    )
