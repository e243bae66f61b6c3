"""Variables for the members of a component whose size is fixed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from puzzlec.compiler.flat.cuts import Clause
from puzzlec.compiler.flat.graphs import FlatGraph
from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering.builder import Builder

Members = Mapping[int, int]  # for each node that may be in a component, the literal that it is

_MOST_PATH_GATES = 20_000  # for one component; they propagate far better than cuts


def chosen_members(
    builder: Builder, graph: FlatGraph, root: int, size: int
) -> tuple[Members, bool]:
    """Also says whether they are required to be joined. If not, the caller must see to it."""
    distances = _distances(graph, root, size - 1)
    members = dict(zip(distances, [TRUE, *builder.fresh(len(distances) - 1)]))
    builder.count(list(members.values()), size, size)
    builder.clauses(list(_closure(graph, members)))
    has_few_paths = sum(size - distance for distance in distances.values()) <= _MOST_PATH_GATES
    if has_few_paths:
        _require_paths(builder, graph, members, root, size - 1)
    return members, has_few_paths


def _distances(graph: FlatGraph, root: int, most: int) -> dict[int, int]:
    """Of the nodes that could be joined to the root by at most so many pairs."""
    distances, reached = {root: 0}, [root]
    for node in reached:
        if distances[node] == most:
            break
        for pair, other in graph.wiring.around[node]:
            if other not in distances and FALSE not in (graph.pairs[pair], graph.nodes[other]):
                distances[other] = distances[node] + 1
                reached.append(other)
    return distances


def _closure(graph: FlatGraph, members: Members) -> Iterator[Clause]:
    """A member is on, and whatever is joined to it is a member."""
    for node, member in members.items():
        yield [negated(member), graph.nodes[node]]
        for pair, other in graph.wiring.around[node]:
            apart = negated(graph.pairs[pair]), negated(graph.nodes[other])
            yield [negated(member), *apart, members.get(other, FALSE)]


def _require_paths(
    builder: Builder, graph: FlatGraph, members: Members, root: int, longest: int
) -> None:
    """After round `n`, `reached` says whether at most `n` pairs among members lead to a node."""
    around, pairs = graph.wiring.around, graph.pairs
    reached, latest = {root: TRUE}, {root: TRUE}
    clauses: list[Clause] = []
    for _ in range(min(longest, len(members) - 1)):
        beside = {other for node in latest for _, other in around[node] if other in members}
        latest = {}
        for node in sorted(beside):
            if reached.get(node) == (member := members[node]):
                continue
            steps = [(reached[other], pairs[n]) for n, other in around[node] if other in reached]
            ways = [way if pair == TRUE else builder.all([way, pair]) for way, pair in steps]
            if TRUE in ways:
                latest[node] = member
                continue
            latest[node] = gate = builder.fresh()[0]
            clauses += [negated(gate), member], [negated(gate), *ways]
            clauses += ([negated(way), negated(member), gate] for way in ways)
        reached |= latest
    clauses += ([negated(x), reached[node]] for node, x in members.items() if x != reached[node])
    builder.clauses(clauses)
