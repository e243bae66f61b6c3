"""`component`: the nodes that are joined to one, and how many they are."""

from __future__ import annotations

from collections.abc import Container, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.connected import Connected
from puzzlec.compiler.constraints.graph import Graph, OfGraph, graph_of, settled
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.evaluation.values import Computed, Guard, Guarded, Value, as_constant
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.facts import is_wide
from puzzlec.compiler.flat.cuts import Clause, Separators
from puzzlec.compiler.flat.graphs import FlatGraph, Wiring
from puzzlec.compiler.flat.integers import Linear
from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering.keeping import Flattened
from puzzlec.compiler.lowering.members import Members, chosen_members
from puzzlec.compiler.lowering.numbers import Number
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Kind, Leaf, Operand, Scalar, Term, Variable


@dataclass(eq=False)
class _OfComponent(OfGraph):
    node: int

    def _size(self, judge: Judge) -> int:
        part_of = judge.value(self.operands[0]).part_of
        size: int = 0 if part_of[self.node] is None else part_of.count(part_of[self.node])
        return size

    def _members(self, lowering: Lowering) -> list[int]:
        return [self._member(lowering, other) for other in range(self.graph.wiring.node_count)]

    def _member(self, lowering: Lowering, other: int) -> int:
        key = _OfComponent, self.graph, self.node
        if key not in lowering.known:
            joined = self.graph.eliminated(lowering).joined_to(self.node)
            lowering.known[key] = dict(enumerate(joined))
        members: Members = lowering.known[key]
        return members.get(other, FALSE)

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
        return self._member(lowering, self.other)


@dataclass(eq=False)
class ComponentSize(_OfComponent):
    kind: Kind = "number"

    def value(self, judge: Judge) -> int:
        return self._size(judge)

    def number(self, lowering: Lowering) -> Number:
        return lowering.numbers.tally(self._members(lowering))

    def counted_literals(self, lowering: Lowering) -> list[int]:
        return self._members(lowering)

    def bounded(self, low: float, high: float) -> Operand:
        least, most = max(low, 0), min(high, self.graph.wiring.node_count)
        return least <= most and SizeBetween((self.graph,), self.node, int(least), int(most))

    def equal_to(self, other: Operand) -> Operand | None:
        if type(other) is int:
            return HasFixedSize((self.graph,), self.node, other)
        if isinstance(other, Variable) and other.kind == "number":
            return HasSize((self.graph, other), self.node, is_wide(other))
        return None


@dataclass(eq=False)
class SizeBetween(_OfComponent):
    least: int
    most: int
    has_cuts = True

    def value(self, judge: Judge) -> bool:
        return self.least <= self._size(judge) <= self.most

    def key(self, keys: TermKeys) -> Hashable:
        return super().key(keys), self.least, self.most

    def literal(self, lowering: Lowering) -> int:
        numbers = lowering.numbers
        size = numbers.tally(self._members(lowering))
        is_too_large = numbers.at_least(size, self.most + 1)
        return lowering.builder.all([numbers.at_least(size, self.least), negated(is_too_large)])

    def require_unless(self, lowering: Lowering, holds: bool, excuses: Sequence[Operand]) -> bool:
        return holds and lowering.keeper.require_unless(self, excuses)

    def cuts(self, true: Container[int], separators: Separators) -> list[Clause]:
        separator = separators.of(self.flat_graph, true)
        size = len(separator.part_with(self.node))
        if size < self.least:
            return [separator.growth(self.node)]
        return [separator.shrinkage(self.node, self.most)] if size > self.most else []


@dataclass(eq=False)
class _Flag(Leaf):
    """A literal that stands where a rule is expected."""

    own: int

    def literal(self, lowering: Lowering) -> int:
        return self.own


@dataclass(eq=False)
class HasFixedSize(_OfComponent):
    """Where it must hold, it chooses the members among the nodes that are near enough.

    They are as many as the size, connected, and joined to no other node. So they are the
    component, and later rules about the component use their literals.
    """

    size: int

    def value(self, judge: Judge) -> bool:
        return self._size(judge) == self.size

    def key(self, keys: TermKeys) -> Hashable:
        return super().key(keys), self.size

    def literal(self, lowering: Lowering) -> int:
        return lowering.numbers.equals(lowering.numbers.tally(self._members(lowering)), self.size)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if not holds or self.size < 1 or (_OfComponent, self.graph, self.node) in lowering.known:
            return False
        graph, builder = self.graph.flat(lowering), lowering.builder
        members, are_joined = chosen_members(builder, graph, self.node, self.size)
        if not are_joined:
            lowering.require(Connected((_among(graph, members),)))
        lowering.known[_OfComponent, self.graph, self.node] = members
        return True

    def require_unless(self, lowering: Lowering, holds: bool, excuses: Sequence[Operand]) -> bool:
        between = SizeBetween(self.operands, self.node, self.size, self.size)
        return between.require_unless(lowering, holds, excuses)


def _among(graph: FlatGraph, members: Members) -> Graph:
    numbers = {node: number for number, node in enumerate(members)}
    pairs = {
        (numbers[node], numbers[other]): graph.pairs[pair]
        for node in members
        for pair, other in graph.wiring.around[node]
        if numbers.get(other, -1) > numbers[node]
    }
    literals = [*members.values(), *pairs.values()]
    flags = tuple(True if literal == TRUE else _Flag(literal) for literal in literals)
    return Graph(cast(Mapping[Scalar, int], numbers), Wiring(len(numbers), list(pairs)), flags)


@dataclass(eq=False)
class HasSize(_OfComponent):
    """After the graph comes a variable. Once kept, that is a literal for each value or bit."""

    is_binary: bool
    has_cuts = True

    def value(self, judge: Judge) -> bool:
        return bool(self._size(judge) == judge.value(self.operands[1]))

    def key(self, keys: TermKeys) -> Hashable:
        return super().key(keys), keys.key(self.operands[1])

    def _gap(self, lowering: Lowering) -> Number:
        size = lowering.numbers.tally(self._members(lowering))
        return lowering.numbers.difference(size, lowering.number(self.operands[1]))

    def literal(self, lowering: Lowering) -> int:
        return lowering.numbers.equals(self._gap(lowering), 0)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            lowering.numbers.require_between(self._gap(lowering), 0, 0)
        return holds

    def require_unless(self, lowering: Lowering, holds: bool, excuses: Sequence[Operand]) -> bool:
        return holds and lowering.keeper.require_unless(self, excuses)

    def _flat_size(self, lowering: Lowering) -> Linear:
        variable = cast(Variable, self.operands[1])
        sizes, literals = cast(Sequence[int], variable.domain), lowering.literals_of(variable)
        if self.is_binary:
            bits = tuple((1 << place, bit) for place, bit in enumerate(literals))
            return Linear(sizes[0], bits, (), sizes[0], sizes[-1])
        cases = tuple(zip(sizes, literals if len(sizes) > 1 else [TRUE]))
        return Linear(0, cases, (), min(sizes), max(sizes))

    def flattened(self, lowering: Lowering) -> Flattened:
        operands = [self.graph.flat(lowering), self._flat_size(lowering)]
        return Flattened(self.with_operands(operands), TRUE)

    def require_implied(self, lowering: Lowering) -> None:
        """It is within the graph's size, and is more than 1 just if something is joined to it."""
        graph, builder = self.graph.flat(lowering), lowering.builder
        size, own = self._flat_size(lowering), graph.nodes[self.node]
        joins = [
            builder.all([own, graph.pairs[pair], graph.nodes[other]])
            for pair, other in graph.wiring.around[self.node]
        ]
        clauses = self._at_most(size, len(graph.nodes))
        clauses += [[*joins, *clause] for clause in self._at_most(size, 1)]
        clauses += [[negated(x), *clause] for clause in self._at_least(size, 2) for x in joins]
        builder.clauses(clauses)

    def cuts(self, true: Container[int], separators: Separators) -> list[Clause]:
        separator, size = separators.of(self.flat_graph, true), cast(Linear, self.operands[1])
        wanted = size.constant + sum([weight for weight, x in size.literals if x in true])
        part = separator.part_with(self.node)
        if len(part) < wanted:
            growth = separator.growth(self.node)
            return [[*clause, *growth] for clause in self._at_most(size, len(part))]
        if len(part) > wanted:
            shrinkage = separator.shrinkage(self.node, wanted)
            return [[*clause, *shrinkage] for clause in self._at_least(size, wanted + 1)]
        return []

    def _at_most(self, size: Linear, most: int) -> list[Clause]:
        if self.is_binary:
            return _bits_at_most([bit for _, bit in size.literals], most - size.constant)
        return [[literal for value, literal in size.literals if value <= most]]

    def _at_least(self, size: Linear, least: int) -> list[Clause]:
        if self.is_binary:
            flipped = [negated(bit) for _, bit in size.literals]
            return _bits_at_most(flipped, (1 << len(flipped)) - 1 - (least - size.constant))
        return [[literal for value, literal in size.literals if value >= least]]


def _bits_at_most(bits: Sequence[int], most: int) -> list[Clause]:
    """Where the bound has a 0, the number has a 0 too, or has one higher up in place of a 1."""
    if most < 0 or most >> len(bits):
        return [[]] if most < 0 else []
    clauses: list[Clause] = []
    higher: Clause = []
    for place, bit in reversed(list(enumerate(bits))):
        if most >> place & 1:
            higher.append(negated(bit))
        else:
            clauses.append([*higher, negated(bit)])
    return [clause for clause in clauses if TRUE not in clause]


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
