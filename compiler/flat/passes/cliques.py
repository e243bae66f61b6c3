"""Passes on at-most-one rows."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged, ints
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.model import Counts, FlatModel

_PARTITIONS_TRIED = 8
_MOST_CONFLICTS = 300_000  # merging more would take longer than it saves
_LONGEST_OVERLAP_SCAN = 20_000_000


def fill_pigeonholes(model: FlatModel) -> FlatModel:
    """If n literals are true and n at-most-one rows hold them all, each of those rows has one.

    This is what makes the rows and columns of the n queens primary items.
    """
    counts = model.counts
    tallies = np.flatnonzero(counts.unweighted & (counts.low > 1))
    optional = counts.exclusive & (counts.low == 0)
    if not len(tallies) or not optional.any():
        return model
    lengths = counts.literals.lengths
    tallies = tallies[lengths[tallies] <= counts.low[tallies] * lengths[optional].max()]
    at_most_ones = AtMostOnes(counts, optional, model.literal_count)
    low, keep = counts.low.copy(), np.ones(len(counts), np.bool_)
    for tally in tallies.tolist():
        literals, pigeons = counts.literals[tally], counts.low[tally]
        rows, shared = at_most_ones.overlaps(literals)
        untried = rows[shared == lengths[rows]].tolist()  # wholly within the tally
        for _ in range(_PARTITIONS_TRIED):
            holes, held = _disjoint_rows(counts.literals, untried)
            outside = len(literals) - held
            if len(holes) + outside < pigeons:
                return model.refuted(int(counts.origins[tally]))
            if len(holes) == pigeons and not outside:
                low[holes] = 1
                keep[tally] = False
            if not (untried := sorted(set(untried) - set(holes))):
                break
    return replace(model, counts=replace(counts, low=low).where(keep))


def _disjoint_rows(literals: Ragged, rows: list[int]) -> tuple[list[int], int]:
    """A greedy choice of rows that share no literal, and the number of literals in them."""
    chosen, taken = [], set[int]()
    for row in rows:
        members = literals[row]
        # Most rows fail on their first literal, which is far cheaper to test.
        if int(members[0]) not in taken and taken.isdisjoint(members.tolist()):
            chosen.append(row)
            taken.update(members.tolist())
    return chosen, len(taken)


def merge_conflicts(model: FlatModel) -> FlatModel:
    """Covers the two-literal conflicts with cliques, greedily."""
    counts = model.counts
    pairs = counts.exclusive & counts.positive & (counts.low == 0) & (counts.literals.lengths == 2)
    if not 3 <= pairs.sum() <= _MOST_CONFLICTS:
        return model
    conflicts = counts.where(pairs)
    edges = conflicts.literals.values.reshape(-1, 2).tolist()
    neighbours: dict[int, set[int]] = defaultdict(set)
    for a, b in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    merged = conflicts  # all that there is where no three conflict, as on a square grid
    if not all(neighbours[a].isdisjoint(neighbours[b]) for a, b in edges):
        cliques, seeds = _covering_cliques(edges, neighbours)
        merged = Counts.plain(Ragged.of(cliques), 0, 1, conflicts.origins[ints(seeds)])
    return replace(model, counts=Counts.joined([counts.where(~pairs), merged]))


def _covering_cliques(
    edges: list[list[int]], neighbours: dict[int, set[int]]
) -> tuple[list[list[int]], list[int]]:
    """Cliques that hold every edge, and the number of the edge that each grew from."""
    uncovered = {literal: set(others) for literal, others in neighbours.items()}
    cliques, seeds = [], []
    for number, (a, b) in enumerate(edges):
        if b not in uncovered[a]:
            continue
        clique, candidates = [a, b], neighbours[a] & neighbours[b]
        # Only members that bring a new conflict, or the cliques would outgrow the pairs.
        while useful := candidates & uncovered[a]:
            doubly_useful = useful & uncovered[b]
            member = min(doubly_useful or useful)
            clique.append(member)
            candidates &= neighbours[member]
        for member in clique:
            uncovered[member].difference_update(clique)
        cliques.append(sorted(clique))
        seeds.append(number)
    return cliques, seeds


def drop_subsumed(model: FlatModel) -> FlatModel:
    """Drops each at-most-one row that another one holds whole."""
    counts = model.counts
    rows: Ints = np.flatnonzero(counts.exclusive & (counts.low == 0))
    if not len(rows):
        return model
    at_most_ones = AtMostOnes(counts, counts.exclusive, model.literal_count)
    holders = at_most_ones.holding.lengths[counts.literals.take(rows).values]
    if 4 * len(rows) * holders.mean() > _LONGEST_OVERLAP_SCAN:
        return model
    is_subsumed = at_most_ones.nearly_holding(rows, missing=0) != HOMELESS
    keep = np.ones(len(counts), np.bool_)
    keep[rows[is_subsumed]] = False
    return replace(model, counts=counts.where(keep))
