"""Orders of a graph's nodes that may keep few of them in the frontier. They need no geometry."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from puzzlec.basics.ragged import Ints, ints
from puzzlec.compiler.flat.graphs import Wiring

Neighbours = Sequence[Sequence[int]]


def sweeps(wiring: Wiring) -> Iterator[Ints]:
    yield np.arange(wiring.node_count)
    if not wiring.ends:
        return
    neighbours = [[other for _, other in own] for own in wiring.around]
    firsts, landmarks = _landmarks(neighbours)
    for near, far in permutations(landmarks, 2):
        # On a square grid, two corners of one side give the rows, each from end to end.
        yield np.lexsort([near, near - far, firsts])
    for distances in landmarks[::2]:
        yield np.lexsort([landmarks[3], distances, firsts])
        order = _greedy(neighbours, distances.tolist())
        yield order
        yield order[::-1]


def _landmarks(neighbours: Neighbours) -> tuple[Ints, list[Ints]]:
    """For each node, the first of its component, and its distances from four far nodes of that."""
    size = len(neighbours)
    firsts, landmarks = [-1] * size, [[0] * size for _ in range(4)]
    for start in range(size):
        if firsts[start] < 0:
            corners = _corners(neighbours, start)
            for node in corners[0]:
                firsts[node] = start
                for distances, corner in zip(landmarks, corners):
                    distances[node] = corner[node]
    return ints(firsts), list(map(ints, landmarks))


def _corners(neighbours: Neighbours, start: int) -> list[dict[int, int]]:
    """The distances from the ends of two long diagonals."""
    taken: list[int] = []

    def from_farthest(distances: dict[int, int]) -> dict[int, int]:
        taken.append(max(distances, key=lambda node: (node not in taken, distances[node])))
        return _distances(neighbours, taken[-1])

    first = from_farthest(_distances(neighbours, start))
    second = from_farthest(first)
    between = max(first, key=lambda node: min(first[node], second[node]))
    third = from_farthest(_distances(neighbours, between))
    return [first, second, third, from_farthest(third)]


def _distances(neighbours: Neighbours, start: int) -> dict[int, int]:
    distances, reached = {start: 0}, [start]
    for node in reached:
        for other in neighbours[node]:
            if other not in distances:
                distances[other] = distances[node] + 1
                reached.append(other)
    return distances


def _greedy(neighbours: Neighbours, distances: Sequence[int]) -> Ints:
    """Takes the node that brings the fewest others into the frontier, and of those the nearest."""
    unseen = [len(own) + 1 for own in neighbours]  # of a node and its neighbours
    seen: set[int] = set()
    order: dict[int, None] = {}
    waiting: list[tuple[int, int, int]] = []
    for start in sorted(range(len(neighbours)), key=distances.__getitem__):
        waiting.append((0, 0, start))
        while waiting:
            node = heapq.heappop(waiting)[2]
            if node in order:
                continue
            order[node] = None
            for new in (node, *neighbours[node]):
                if new not in seen:
                    seen.add(new)
                    for other in (new, *neighbours[new]):
                        unseen[other] -= 1
                        heapq.heappush(waiting, (unseen[other], distances[other], other))
    return ints(order)
