"""Connection as gates, by eliminating one node after another.

When a node goes, each two of its remaining neighbours are joined if both were joined to it. A node
that goes while joined to nothing is the last of its part. The facts determine every gate, so this
serves under any logic and for any back end. Its size is the sum of the squared degrees at removal.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from itertools import combinations

from puzzlec.basics import limits
from puzzlec.compiler.flat.graphs import FlatGraph
from puzzlec.compiler.flat.model import FALSE, negated
from puzzlec.compiler.lowering.builder import Builder

_ENTRIES_A_GATE = 25


class Elimination:
    def __init__(self, graph: FlatGraph, builder: Builder) -> None:
        builder.expect_helpers()
        self._nodes, self._builder = graph.nodes, builder
        self.joined_to = cache(self._joined_to)
        ways: dict[tuple[int, int], list[int]] = defaultdict(list)  # to join two nodes so far
        for (a, b), literal in zip(graph.wiring.ends, graph.pairs):
            ways[min(a, b), max(a, b)].append(
                builder.all([literal, graph.nodes[a], graph.nodes[b]])
            )
        most_entries = limits.CLAUSES.value
        order = graph.wiring.removal_order(most_entries // _ENTRIES_A_GATE)
        if order is None:
            limits.CLAUSES.check(most_entries + 1, advice="the `sat` back end needs no such gates")
        assert order is not None
        builder.charge(_ENTRIES_A_GATE * sum(len(later) ** 2 // 2 for _, later in order))
        # In order of removal: whether each node is joined to a later one by way of earlier ones.
        self._links: dict[int, dict[int, int]] = {}
        for node, later in order:
            links = {
                other: builder.any(ways[min(node, other), max(node, other)]) for other in later
            }
            self._links[node] = links
            for a, b in combinations(later, 2):
                ways[a, b].append(builder.all([links[a], links[b]]))

    def last_of_parts(self) -> list[int]:
        """For each node, whether it is the last of its part to go. So these count the parts."""
        builder = self._builder
        return [
            builder.all([self._nodes[node], *map(negated, links.values())])
            for node, links in sorted(self._links.items())
        ]

    def _joined_to(self, start: int) -> list[int]:
        """For each node, whether it is in one part with the start.

        If so, some way between them climbs to ever later nodes and then only descends.
        """
        builder = self._builder
        builder.charge(_ENTRIES_A_GATE * sum(map(len, self._links.values())))
        climbs: dict[int, list[int]] = defaultdict(list, {start: [self._nodes[start]]})
        joined = [FALSE] * len(self._nodes)
        for node, links in self._links.items():
            if node in climbs:
                joined[node] = builder.any(climbs[node])
                for other, link in links.items():
                    climbs[other].append(builder.all([joined[node], link]))
        for node, links in reversed(self._links.items()):
            if node != start:
                descents = [builder.all([joined[other], link]) for other, link in links.items()]
                joined[node] = builder.any([joined[node], *descents])
        return joined
