"""`loop` and `path`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.graph import OfGraph, graph_of_pairs, settled
from puzzlec.compiler.constraints.logic import conjunction, negation
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.evaluation.values import Value, as_constant
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.cuts import Clause, Separators
from puzzlec.compiler.flat.graphs import Demand, FlatGraph
from puzzlec.compiler.flat.model import TRUE, negated
from puzzlec.compiler.lowering.elimination import Elimination
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Operand


@dataclass(eq=False)
class Route(OfGraph):
    """The graph's pairs make one path between two different ends, or with no ends one loop."""

    ends: tuple[int, ...] = ()
    has_cuts = True

    def value(self, judge: Judge) -> bool:
        drawn = judge.value(self.operands[0])
        degrees = Counter(node for pair in drawn.pairs for node in pair)
        return (
            all(degrees[end] == 1 for end in self.ends)
            and all(degree == 2 or node in self.ends for node, degree in degrees.items())
            and len({drawn.part_of[node] for node in degrees}) == 1
        )

    def key(self, keys: TermKeys) -> Hashable:
        labels = self.graph.labels(keys)
        return keys.key(self.graph), frozenset(labels[end] for end in self.ends)

    def _pairs_at_nodes(self, lowering: Lowering) -> list[list[int]]:
        graph = self.graph.flat(lowering)
        return [[graph.pairs[pair] for pair, _ in own] for own in graph.wiring.around]

    def _last_of_parts(self, lowering: Lowering) -> list[int]:
        """Of the graph without its isolated nodes."""
        builder, graph = lowering.builder, self.graph.flat(lowering)
        builder.expect_helpers()
        lasts = Elimination(graph, builder).last_of_parts()
        in_use = map(builder.any, self._pairs_at_nodes(lowering))
        return list(map(builder.all, zip(lasts, in_use)))

    def literal(self, lowering: Lowering) -> int:
        numbers = lowering.numbers
        conditions = [numbers.equals(numbers.tally(self._last_of_parts(lowering)), 1)]
        for node, pairs in enumerate(self._pairs_at_nodes(lowering)):
            degrees = {1} if node in self.ends else {0, 2}
            conditions.append(numbers.member(numbers.tally(pairs), degrees))
        return lowering.builder.all(conditions)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            self.require_implied(lowering)
            lowering.builder.count(self._last_of_parts(lowering), 0, 1)
        return holds

    def require_implied(self, lowering: Lowering) -> None:
        builder = lowering.builder
        builder.clause(self.graph.flat(lowering).pairs)
        for node, pairs in enumerate(self._pairs_at_nodes(lowering)):
            if node in self.ends:
                builder.count(pairs, 1, 1)
                continue
            builder.count(pairs, 0, 2)
            for place, pair in enumerate(pairs):
                builder.clause([negated(pair), *pairs[:place], *pairs[place + 1 :]])

    @property
    def demand(self) -> Demand:
        return Demand(self.flat_graph, True, self.ends)

    def cuts(self, true: Container[int], separators: Separators) -> Iterator[Clause]:
        separator = separators.of(self.flat_graph, true)
        parts = [part for part in separator.parts if len(part) > 1]
        if len(parts) > 1:
            proofs = [self._proofs(separator.graph, part, true) for part in parts]
            yield from separator.joining_cuts(parts, proofs)

    def _proofs(
        self, graph: FlatGraph, part: list[int], true: Container[int]
    ) -> list[tuple[int, int]]:
        if ends := [end for end in self.ends if end in part]:
            return [(TRUE, ends[0])]
        around = graph.wiring.around
        pairs = ((graph.pairs[pair], n) for n in part for pair, other in around[n] if n < other)
        return [(literal, node) for literal, node in pairs if literal in true]


def _loop(world: World, pairs: Value) -> Operand:
    return settled(Route((graph_of_pairs(world, pairs),)))


def _path(world: World, pairs: Value, start: Value, end: Value) -> Operand:
    first, last = as_constant(start), as_constant(end)
    graph = graph_of_pairs(world, pairs, [first, last])
    if first == last:
        return conjunction(map(negation, graph.operands[graph.wiring.node_count :]))
    return settled(Route((graph,), (graph.numbers[first], graph.numbers[last])))


FUNCTIONS = {"loop": Function(1, 1, _loop), "path": Function(3, 3, _path)}
