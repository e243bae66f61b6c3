"""Enforces connection lazily. A *cut* is a clause that all solutions obey and a proposal broke."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import islice

from puzzlec.compiler.flat.graphs import FlatGraph
from puzzlec.compiler.flat.model import TRUE, negated

Clause = list[int]

_SMALLEST_WITH_A_HOLE = 5  # a smaller part's rim is nearly all wall, and far quicker to find


class Separators:
    """One for each graph, so that constraints on the same graph share the search for its parts."""

    def __init__(self) -> None:
        self._known: dict[FlatGraph, Separator] = {}

    def of(self, graph: FlatGraph, true: Container[int]) -> Separator:
        if graph not in self._known:
            self._known[graph] = Separator(graph)
        self._known[graph].look_at(true)
        return self._known[graph]


class Separator:
    """Finds, in one assignment after another, the parts of a graph and what keeps them apart."""

    def __init__(self, graph: FlatGraph) -> None:
        self.graph = graph
        self._true: Container[int] = ()
        self.parts: list[list[int]] = []  # each in breadth-first order
        self.part_of: dict[int, int] = {}
        # A cut says least about a node that the next assignment can simply switch off.
        self._times_on = dict.fromkeys([*graph.nodes, *graph.pairs], 0)
        self._times_on[TRUE] = 1 << 60

    def look_at(self, true: Container[int]) -> None:
        if true is self._true:
            return
        self._true, self.parts, self.part_of = true, [], {}
        for node, literal in enumerate(self.graph.nodes):
            if literal in true and node not in self.part_of:
                part = [own for own, _ in self.tree(node)]
                self.part_of.update(dict.fromkeys(part, len(self.parts)))
                self.parts.append(part)

    def tree(self, root: int) -> Iterator[tuple[int, int]]:
        """The nodes joined to one, nearest first, each with the literal of the pair before it."""
        graph, true, around = self.graph, self._true, self.graph.wiring.around
        reached, seen = [(root, TRUE)], {root}
        for node, literal in reached:
            yield node, literal
            for pair, other in around[node]:
                if other not in seen and graph.pairs[pair] in true and graph.nodes[other] in true:
                    seen.add(other)
                    reached.append((other, graph.pairs[pair]))

    def rim(self, part: Sequence[int]) -> Clause:
        """False literals, of which one must turn true for the part to grow."""
        graph, inside, around = self.graph, set(part), self.graph.wiring.around
        return [
            graph.nodes[other] if graph.pairs[pair] in self._true else graph.pairs[pair]
            for node in part
            for pair, other in around[node]
            if other not in inside
        ]

    def part_with(self, node: int) -> Sequence[int]:
        return self.parts[self.part_of[node]] if node in self.part_of else ()

    def growth(self, node: int) -> Clause:
        """False literals, of which one must turn true for the node's part to be larger."""
        part = self.part_with(node)
        return self.rim(part) if part else [self.graph.nodes[node]]

    def shrinkage(self, node: int, most: int) -> Clause:
        """The same, for it to have at most so many nodes."""
        enough = islice(self.tree(node), max(most + 1, 0))
        return [negated(x) for own, pair in enough for x in (self.graph.nodes[own], pair)]

    def wall(self, part: Sequence[int], target: int) -> Clause:
        """As much of the rim as lies between the part and a node outside it."""
        graph, inside, around = self.graph, set(part), self.graph.wiring.around
        touching = [own for node in part for own in around[node] if own[1] not in inside]
        blocked = {other for pair, other in touching if graph.pairs[pair] in self._true}
        reached, seen = [target], {target, *inside}
        for node in reached:
            if node not in blocked:
                for _, other in around[node]:
                    if other not in seen:
                        seen.add(other)
                        reached.append(other)
        return [
            graph.nodes[other] if other in blocked else graph.pairs[pair]
            for pair, other in touching
            if other in seen
        ]

    def joining_cuts(
        self, parts: Sequence[Sequence[int]], proofs: Sequence[Sequence[tuple[int, int]]]
    ) -> Iterator[Clause]:
        """For each of several parts: it vanishes, or another does, or the wall between them opens.

        A part's proofs are true literals, each with a node of the part that it shows to be in use.
        """
        times_on = self._times_on
        for own in proofs:
            for literal, _ in own:
                times_on[literal] += 1
        anchors = [max(own, key=lambda proof: times_on[proof[0]]) for own in proofs]
        order = sorted(range(len(parts)), key=lambda n: (-times_on[anchors[n][0]], -len(parts[n])))
        for number in order:
            other, target = anchors[order[1] if number == order[0] else order[0]]
            part = parts[number]
            opening = (
                self.rim(part) if len(part) < _SMALLEST_WITH_A_HOLE else self.wall(part, target)
            )
            yield [negated(anchors[number][0]), negated(other), *opening]
