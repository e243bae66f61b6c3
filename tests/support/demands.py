"""Flat models with demands on graphs, made by hand, and their counts by brute force."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from puzzlec.basics.ragged import Ragged, ints
from puzzlec.compiler.flat.graphs import Demand, FlatGraph, Wiring
from puzzlec.compiler.flat.integers import Constraint
from puzzlec.compiler.flat.model import TRUE, Counts, FlatModel, Labels


@dataclass
class Demanding:
    """Stands for a term."""

    demand: Demand | None


def connected(nodes, ends, pairs=None):
    pairs = [TRUE] * len(ends) if pairs is None else pairs
    return Demand(FlatGraph(Wiring(len(nodes), ends), nodes, pairs), False, ())


def route(node_count, ends, pairs=None, between=()):
    """By default each pair has a variable of its own."""
    pairs = literals(len(ends)) if pairs is None else pairs
    return Demand(FlatGraph(Wiring(node_count, ends), [TRUE] * node_count, pairs), True, between)


def literals(count):
    return list(range(2, 2 * count + 2, 2))


def model_of(variable_count, demands, rows=()):
    """Each row is its literals, weights, low and high."""
    weights = ints(weight for row in rows for weight in row[1])
    lows, highs = ints(row[2] for row in rows), ints(row[3] for row in rows)
    counts = Counts(Ragged.of([row[0] for row in rows]), weights, lows, highs, np.arange(len(rows)))
    model = FlatModel(
        variable_count, counts, ints(literals(variable_count)), Labels((), str, str, str)
    )
    return replace(model, constraints=[Constraint(Demanding(own), TRUE, -1) for own in demands])


def grid(height, width, steps=((0, 1), (1, 0))):
    return [
        (row * width + column, (row + down) * width + column + right)
        for row, column in product(range(height), range(width))
        for down, right in steps
        if row + down < height and 0 <= column + right < width
    ]


def brute_count(variable_count, demands, rows):
    total = 0
    for chosen in product(*((literal, literal + 1) for literal in literals(variable_count))):
        true = {TRUE, *chosen}
        total += all(
            low <= sum(weight for literal, weight in zip(own, weights) if literal in true) <= high
            for own, weights, low, high in rows
        ) and all(_is_met(demand, true) for demand in demands)
    return total


def _is_met(demand, true):
    graph = demand.graph
    nodes = {node for node, literal in enumerate(graph.nodes) if literal in true}
    pairs = [
        {*ends} for ends, x in zip(graph.wiring.ends, graph.pairs) if x in true and {*ends} <= nodes
    ]
    if demand.is_route:
        degrees = Counter(node for pair in pairs for node in pair)
        nodes = {*degrees, *demand.ends}
        if not nodes or any(degrees[node] != (1 if node in demand.ends else 2) for node in nodes):
            return False
    reached = set(sorted(nodes)[:1])
    while growing := [pair for pair in pairs if len(pair & reached) == 1]:
        reached.update(*growing)
    return reached == nodes
