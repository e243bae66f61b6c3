"""`component`: the nodes that are joined to one, and how many they are."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import cast

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.graph import Graph, OfGraph, graph_of, settled
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.evaluation.values import Computed, Guard, Guarded, Value, as_constant
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.facts import is_wide
from puzzlec.compiler.flat.cuts import Clause, Separators
from puzzlec.compiler.flat.integers import Linear
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Kind, Operand, Scalar, Term, Variable


@dataclass(eq=False)
class _OfComponent(OfGraph):
    node: int

    def _size(self, judge: Judge) -> int:
        part_of = judge.value(self.operands[0]).part_of
        size: int = 0 if part_of[self.node] is None else part_of.count(part_of[self.node])
        return size

    def _members(self, lowering: Lowering) -> list[int]:
        return self.graph.eliminated(lowering).joined_to(self.node)

    def key(self, keys: TermKeys) -> Hashable:
        return keys.key(self.graph), self.graph.labels(keys)[self.node]


@dataclass(eq=False)
class Joined(_OfComponent):
    other: int

    def value(self, judge: Judge) -> bool:
        part_of = judge.value(self.operands[0]).part_of
        return part_of[self.node] is not None and part_of[self.node] == part_of[self.other]

    def key(self, keys: TermKeys) -> Hashable:
        labels = self.graph.labels(keys)
        return keys.key(self.graph), frozenset([labels[self.node], labels[self.other]])

    def literal(self, lowering: Lowering) -> int:
        return self._members(lowering)[self.other]


@dataclass(eq=False)
class ComponentSize(_OfComponent):
    kind: Kind = "number"

    def value(self, judge: Judge) -> int:
        return self._size(judge)

    def number(self, lowering: Lowering) -> Number:
        return lowering.numbers.tally(self._members(lowering))

    def counted_literals(self, lowering: Lowering) -> list[int]:
        return self._members(lowering)

    def equal_to(self, other: Operand) -> Operand | None:
        if type(other) is int:
            return HasSize((self.graph, True), self.node, (other,))
        if not isinstance(other, Variable) or other.kind != "number" or is_wide(other):
            return None
        sizes = cast(Sequence[int], other.domain)
        cases = [Compare("==", other, size) for size in sizes]
        return HasSize((self.graph, *cases), self.node, tuple(sizes))


@dataclass(eq=False)
class HasSize(_OfComponent):
    """After the graph comes a rule for each size. Exactly one is true, and names the size."""

    sizes: tuple[int, ...]
    has_cuts = True

    def value(self, judge: Judge) -> bool:
        size = self._size(judge)
        return size in self.sizes and bool(judge.value(self.operands[1 + self.sizes.index(size)]))

    def key(self, keys: TermKeys) -> Hashable:
        return super().key(keys), frozenset(zip(self.sizes, map(keys.key, self.operands[1:])))

    def _gap(self, lowering: Lowering) -> Number:
        numbers, cases = lowering.numbers, map(lowering.literal, self.operands[1:])
        wanted = Number((), self.sizes[0])
        if len(self.sizes) > 1:
            wanted = Number.of_cases(dict(zip(self.sizes, cases)))
        return numbers.difference(numbers.tally(self._members(lowering)), wanted)

    def literal(self, lowering: Lowering) -> int:
        return lowering.numbers.equals(self._gap(lowering), 0)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            lowering.numbers.require_between(self._gap(lowering), 0, 0)
        return holds

    def cuts(self, true: Container[int], separators: Separators) -> Iterator[Clause]:
        separator = separators.of(self.flat_graph, true)
        literals = (cast(Linear, case).literals[0][1] for case in self.operands[1:])
        cases = list(zip(self.sizes, literals))
        wanted = next(size for size, literal in cases if literal in true)
        nodes, number = separator.graph.nodes, separator.part_of.get(self.node)
        part = [] if number is None else separator.parts[number]
        if len(part) < wanted:
            growth = separator.rim(part) if part else [nodes[self.node]]
            yield [*(literal for size, literal in cases if size <= len(part)), *growth]
        elif len(part) > wanted:
            enough = islice(separator.tree(self.node), max(wanted + 1, 0))
            shrinkage = [negated(x) for node, pair in enough for x in (nodes[node], pair)]
            yield [*(literal for size, literal in cases if size > wanted), *shrinkage]


@dataclass(frozen=True)
class _Component(Computed):
    graph: Graph
    node: int

    def items(self) -> list[Value]:
        rules = ((node, self._has(node)) for node in self.graph.numbers)
        return [
            node if rule is True else Guarded(Guard((), rule), node)
            for node, rule in rules
            if rule is not False
        ]

    def length(self) -> Operand:
        return settled(ComponentSize((self.graph,), self.node))

    def contains(self, item: Value) -> Operand | None:
        return None if isinstance(item, Term) else self._has(as_constant(item))

    def _has(self, node: Scalar) -> Operand:
        other = self.graph.numbers.get(node)
        return other is not None and settled(Joined((self.graph,), self.node, other))


def _component(world: World, start: Value, *nodes_and_pairs: Value) -> Value:
    graph, node = graph_of(world, *nodes_and_pairs), as_constant(start)
    if len(nodes_and_pairs) == 1:
        node = world.cell(node)
    return _Component(graph, graph.numbers[node]) if node in graph.numbers else []


FUNCTIONS = {"component": Function(2, 3, _component)}
