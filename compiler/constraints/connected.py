"""`connected` and `components`."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.graph import OfGraph, graph_of, settled
from puzzlec.compiler.constraints.logic import conjunction, disjunction
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.flat.cuts import Clause, Separators
from puzzlec.compiler.flat.graphs import Demand
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Kind, Operand, Term


@dataclass(eq=False)
class Components(OfGraph):
    kind: Kind = "number"

    def value(self, judge: Judge) -> int:
        return len(set(judge.value(self.operands[0]).part_of) - {None})

    def key(self, keys: TermKeys) -> Hashable:
        return keys.key(self.graph)

    def number(self, lowering: Lowering) -> Number:
        return lowering.numbers.tally(self.counted_literals(lowering))

    def counted_literals(self, lowering: Lowering) -> list[int]:
        return self.graph.eliminated(lowering).last_of_parts()

    def bounded(self, low: float, high: float) -> Operand | None:
        return Connected(self.operands) if low <= 0 and high == 1 else None

    def equal_to(self, other: Operand) -> Operand | None:
        if isinstance(other, Term) or other != 1:
            return None
        nodes = self.graph.operands[: self.graph.wiring.node_count]
        return conjunction([disjunction(nodes), Connected(self.operands)])


@dataclass(eq=False)
class Connected(OfGraph):
    has_cuts = True

    def value(self, judge: Judge) -> bool:
        return len(set(judge.value(self.operands[0]).part_of) - {None}) <= 1

    def key(self, keys: TermKeys) -> Hashable:
        return keys.key(self.graph)

    def literal(self, lowering: Lowering) -> int:
        parts = lowering.numbers.tally(self.graph.eliminated(lowering).last_of_parts())
        return negated(lowering.numbers.at_least(parts, 2))

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            lowering.builder.count(self.graph.eliminated(lowering).last_of_parts(), 0, 1)
        return holds

    def require_unless(self, lowering: Lowering, holds: bool, excuses: Sequence[Operand]) -> bool:
        return holds and lowering.keeper.require_unless(self, excuses)

    @property
    def demand(self) -> Demand:
        return Demand(self.flat_graph, False, ())

    def cuts(self, true: Container[int], separators: Separators) -> Iterator[Clause]:
        separator = separators.of(self.flat_graph, true)
        if len(parts := separator.parts) > 1:
            nodes = separator.graph.nodes
            yield from separator.joining_cuts(
                parts, [[(nodes[n], n) for n in own] for own in parts]
            )


FUNCTIONS = {
    "components": Function(1, 2, lambda *given: settled(Components((graph_of(*given),)))),
    "connected": Function(1, 2, lambda *given: settled(Connected((graph_of(*given),)))),
}
