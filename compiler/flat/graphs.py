"""A graph whose nodes and pairs are switched on by literals."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from puzzlec.compiler.terms import Leaf

if TYPE_CHECKING:
    from puzzlec.compiler.checker import Judge


@dataclass(frozen=True, eq=False)
class Wiring:
    """The two different nodes that each pair would join, numbered from 0. No pair comes twice."""

    node_count: int
    ends: Sequence[tuple[int, int]]

    @cached_property
    def around(self) -> list[list[tuple[int, int]]]:
        """For each node, its pairs, each with the node at the other end."""
        around: list[list[tuple[int, int]]] = [[] for _ in range(self.node_count)]
        for pair, (a, b) in enumerate(self.ends):
            around[a].append((pair, b))
            around[b].append((pair, a))
        return around

    def removal_order(self, most_triangles: int) -> list[tuple[int, list[int]]] | None:
        """The nodes, least degree first, where each that goes leaves its neighbours all joined.

        Each comes with its neighbours at that time. None if that makes too many triangles.
        """
        neighbours = {node: {other for _, other in own} for node, own in enumerate(self.around)}
        queue = sorted((len(own), node) for node, own in neighbours.items())
        order, triangles = [], 0
        while queue:
            degree, node = heapq.heappop(queue)
            if node not in neighbours or degree != len(neighbours[node]):
                continue
            later = neighbours.pop(node)
            order.append((node, sorted(later)))
            triangles += degree * (degree - 1) // 2
            if triangles > most_triangles:
                return None
            for other in later:
                neighbours[other] |= later
                neighbours[other] -= {node, other}
                heapq.heappush(queue, (len(neighbours[other]), other))
        return order


@dataclass(frozen=True)
class Drawn:
    """A graph under one assignment: the plain meaning of a graph term."""

    part_of: Sequence[int | None]  # for each node, the first of its part; None if it is off
    pairs: Sequence[tuple[int, int]]  # that are on, with both their ends

    @staticmethod
    def of(wiring: Wiring, nodes_on: Sequence[object], pairs_on: Sequence[object]) -> Drawn:
        listed = (ends for ends, is_on in zip(wiring.ends, pairs_on) if is_on)
        pairs = [(a, b) for a, b in listed if nodes_on[a] and nodes_on[b]]
        parent = list(range(wiring.node_count))

        def root(node: int) -> int:
            while parent[node] != node:
                parent[node] = node = parent[parent[node]]
            return node

        for a, b in pairs:
            first, second = sorted((root(a), root(b)))
            parent[second] = first
        return Drawn([root(node) if is_on else None for node, is_on in enumerate(nodes_on)], pairs)


@dataclass(eq=False)
class FlatGraph(Leaf):
    """The operand that stands for a graph in a kept constraint."""

    wiring: Wiring
    nodes: Sequence[int]  # the literal of each
    pairs: Sequence[int]
    _renaming: tuple[object, FlatGraph] | None = field(default=None, repr=False)

    def value(self, judge: Judge) -> Drawn:
        assignment: Any = judge
        nodes, pairs = ([x in assignment.true for x in own] for own in (self.nodes, self.pairs))
        return Drawn.of(self.wiring, nodes, pairs)

    def renamed(self, literals: Sequence[int]) -> FlatGraph:
        """Constraints that share a graph go on sharing it."""
        if self._renaming is None or self._renaming[0] is not literals:
            nodes, pairs = ([literals[x] for x in own] for own in (self.nodes, self.pairs))
            self._renaming = literals, FlatGraph(self.wiring, nodes, pairs)
        return self._renaming[1]


class Demand(NamedTuple):
    """What a constraint asks of a graph, for an engine that counts such graphs itself."""

    graph: FlatGraph
    is_route: bool  # the pairs make one loop or path; otherwise the nodes make at most one part
    ends: tuple[int, ...]  # of a path
