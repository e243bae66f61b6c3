"""The graph that `connected`, `loop` and their like speak of. It is an operand, and no rule."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import cast

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.logic import disjunction
from puzzlec.compiler.constraints.over_pieces import is_there
from puzzlec.compiler.evaluation.values import (
    Fault,
    Value,
    as_constant,
    as_items,
    expected,
    is_cell,
    unguarded,
    written,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.graphs import Drawn, FlatGraph, Wiring
from puzzlec.compiler.flat.integers import Assignment, Linear
from puzzlec.compiler.flat.model import TRUE
from puzzlec.compiler.lowering.elimination import Elimination
from puzzlec.compiler.lowering.keeping import Flattened
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.space.points import Point
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.vectors import Cell
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Kind, Operand, Scalar, Term


@dataclass(eq=False)
class Graph(Term):
    numbers: Mapping[Scalar, int]  # of the nodes, in order
    wiring: Wiring
    operands: tuple[Operand, ...]  # the condition of each node, and then of each pair
    kind: Kind = "graph"

    @cached_property
    def is_open(self) -> bool:
        return any(isinstance(operand, Term) for operand in self.operands)

    def value(self, judge: Judge) -> Drawn:
        values, size = judge.values(self.operands), self.wiring.node_count
        return Drawn.of(self.wiring, values[:size], values[size:])

    def labels(self, keys: TermKeys) -> list[Scalar]:
        """Renaming the nodes keeps the meaning, so long as no two get one name."""
        moved = list(map(keys.cell, self.numbers))
        return moved if len(set(moved)) == len(moved) else list(self.numbers)

    def key(self, keys: TermKeys) -> Hashable:
        labels = self.labels(keys)
        pairs = (frozenset([labels[a], labels[b]]) for a, b in self.wiring.ends)
        return frozenset(zip([*labels, *pairs], map(keys.key, self.operands)))

    def flat(self, lowering: Lowering) -> FlatGraph:
        if (FlatGraph, self) not in lowering.known:
            literals, size = list(map(lowering.literal, self.operands)), self.wiring.node_count
            lowering.known[FlatGraph, self] = FlatGraph(
                self.wiring, literals[:size], literals[size:]
            )
        flat: FlatGraph = lowering.known[FlatGraph, self]
        return flat

    def eliminated(self, lowering: Lowering) -> Elimination:
        if (Elimination, self) not in lowering.known:
            lowering.builder.expect_helpers()
            lowering.known[Elimination, self] = Elimination(self.flat(lowering), lowering.builder)
        elimination: Elimination = lowering.known[Elimination, self]
        return elimination


@dataclass(eq=False)
class OfGraph(Term):
    """A term whose first operand is a graph. Any others are rules."""

    operands: tuple[Operand, ...]

    @property
    def graph(self) -> Graph:
        return cast(Graph, self.operands[0])

    @property
    def flat_graph(self) -> FlatGraph:
        """Once the term is kept."""
        return cast(FlatGraph, self.operands[0])

    def flattened(self, lowering: Lowering) -> Flattened | None:
        if self.kind != "bool":
            return None
        rules = (Linear.of_literal(lowering.literal(rule)) for rule in self.operands[1:])
        return Flattened(self.with_operands([self.graph.flat(lowering), *rules]), TRUE)


def settled(term: OfGraph) -> Operand:
    """Its value, if nothing in it depends on the solution."""
    if term.graph.is_open:
        return term
    value: Operand = Assignment((), ()).value(term)
    return value


def graph_of(world: World, nodes: Value, pairs: Value | None = None) -> Graph:
    """Without pairs, the nodes are cells, and those that share a side are joined."""
    key = (Graph, id(nodes), id(pairs))
    if key not in world.remembered:  # a rule in a loop names the same lists at each turn
        conditions = _merged(_present(world, nodes))
        if pairs is None:
            conditions = _merged((_as_cell(world, node), own) for node, own in conditions.items())
            joins = _links_among(world, conditions)
        else:
            joins = list(_pairs(world, pairs))
            _refuse_cells_with_points(world, conditions, joins)
        world.remembered[key] = _assembled(conditions, joins), nodes, pairs
    graph: Graph = world.remembered[key][0]
    return graph


def graph_of_pairs(world: World, pairs: Value, ends: Sequence[Scalar] = ()) -> Graph:
    """Every node is there."""
    joins = list(_pairs(world, pairs))
    nodes = [node for a, b, _ in joins for node in (a, b)]
    for end in ends:
        _refuse_stray_end(world, end, nodes)
    return _assembled(dict.fromkeys([*nodes, *ends], True), joins)


Join = tuple[Scalar, Scalar, Operand]


def _present(world: World, collection: Value) -> Iterator[tuple[Scalar, Operand]]:
    """Each constant of a list, with the rule that says whether it is there."""
    if isinstance(collection, str) or is_cell(collection):
        raise expected("a list", collection)
    items = as_items(collection)
    world.spend(len(items))
    for guard, item in map(unguarded, items):
        if isinstance(item, Term):
            help = "choose among constants with `if`, as in `c for c in cells if on[c]`"
            raise expected("a fixed node or pair", item, help)
        yield as_constant(item), is_there(guard)


def _pairs(world: World, collection: Value) -> Iterator[Join]:
    for pair, condition in _present(world, collection):
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise Fault(f"expected a pair of nodes, but this is {written(pair)}")
        if isinstance(pair, Point):
            help = "list borders, as in `b for b in borders if fence[b]`"
            raise Fault(f"expected a pair of nodes, but {written(pair)} is a point", help)
        if isinstance(collection, Shape) or _is_known_cell(world, pair):
            help = "list links, as in `(p, q) for p, q in links if on[p] and on[q]`"
            raise Fault(f"expected a pair of nodes, but {written(pair)} is a cell", help)
        yield pair[0], pair[1], condition


def _is_known_cell(world: World, value: Scalar) -> bool:
    """Whether it was taken from the region or a room.

    It goes by identity, as an equal pair that a spec writes may be a point or two numbered nodes.
    """
    if world.region is None:
        return False
    key = (_is_known_cell, len(world.rooms))
    if key not in world.remembered:
        rooms = (room.ordered for own in world.rooms.values() for room in own)
        cells = chain(world.region.cells, world.region.region.ordered, *rooms)
        world.remembered[key] = {id(cell): cell for cell in cells}
    return id(value) in world.remembered[key]


def _refuse_cells_with_points(world: World, nodes: Collection[Scalar], joins: list[Join]) -> None:
    """A point equals the cell with its numbers, so the graph would look sound."""
    ends = [end for a, b, _ in joins for end in (a, b)]
    help = "`links` join `cells`, and `borders` join `points`"
    if _are_points(ends) and any(_is_known_cell(world, node) for node in nodes):
        raise Fault("these nodes are cells, but the pairs join points", help)
    if _are_points(nodes) and any(_is_known_cell(world, end) for end in ends):
        raise Fault("these nodes are points, but the pairs join cells", help)


def _are_points(nodes: Collection[Scalar]) -> bool:
    return bool(nodes) and all(isinstance(node, Point) for node in nodes)


def _refuse_stray_end(world: World, end: Scalar, nodes: Sequence[Scalar]) -> None:
    """An end in the region may have lost its pairs to an `if`. One outside never had any."""
    space = world.region
    if space is None or not nodes or not is_cell(end) or end in nodes:
        return
    if any(isinstance(node, Point) for node in nodes):
        is_stray, kind = end not in space.corner_points, "point"
    else:
        cells = space.region.cells
        is_stray, kind = end not in cells and cells.issuperset(nodes), "cell"
    if is_stray:
        message = f"the end {written(end)} is not a {kind} of the region, and is in no pair"
        raise Fault(message, "rows and columns count from 0")


def _merged(entries: Iterable[tuple[Scalar, Operand]]) -> dict[Scalar, Operand]:
    """What is listed twice is there if either listing is."""
    listings = defaultdict(list)
    for item, condition in entries:
        listings[item].append(condition)
    return {item: own[0] if len(own) == 1 else disjunction(own) for item, own in listings.items()}


def _as_cell(world: World, node: Scalar) -> Scalar:
    if isinstance(node, Point) or not is_cell(node):
        help = "give the pairs as a second argument, such as `borders` for points"
        if isinstance(node, tuple) and len(node) == 2 and all(map(is_cell, node)):
            help = (
                "for pairs, write `loop(PAIRS)`, `path(PAIRS, a, b)` or `connected(cells, PAIRS)`"
            )
        raise Fault(f"`links` join cells, and {written(node)} is not one", help)
    return world.cell(node)


def _links_among(world: World, cells: Mapping[Scalar, Operand]) -> list[Join]:
    return [(a, b, True) for a, b in world.space.links_among(cast(Iterable[Cell], cells))]


def _assembled(nodes: Mapping[Scalar, Operand], joins: Iterable[Join]) -> Graph:
    numbers = {node: number for number, node in enumerate(nodes)}
    inside = ((numbers[a], numbers[b], own) for a, b, own in joins if a in numbers and b in numbers)
    pairs = _merged(((min(a, b), max(a, b)), own) for a, b, own in inside if a != b)
    wiring = Wiring(len(numbers), list(pairs))  # type: ignore[arg-type]
    return Graph(numbers, wiring, (*nodes.values(), *pairs.values()))
