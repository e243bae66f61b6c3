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
    groups = AtMostOnes(counts, optional, model.literal_count)
    low, keep = counts.low.copy(), np.ones(len(counts), np.bool_)
    for tally in tallies.tolist():
        literals = counts.literals[tally]
        rows, shared = groups.overlaps(literals)
        unused = rows[shared == counts.literals.lengths[rows]].tolist()
        for _ in range(_PARTITIONS_TRIED):
            holes, held = _disjoint(counts.literals, unused)
            if len(holes) + len(literals) - held < counts.low[tally]:
                return model.refuted(int(counts.origins[tally]))
            if len(holes) == counts.low[tally] and held == len(literals):
                low[holes], keep[tally] = 1, False
            unused = sorted(set(unused) - set(holes))
    return replace(model, counts=replace(counts, low=low).where(keep))


def _disjoint(literals: Ragged, rows: list[int]) -> tuple[list[int], int]:
    chosen, taken = [], set[int]()
    for row in rows:
        own = literals[row]
        if int(own[0]) not in taken and taken.isdisjoint(members := own.tolist()):
            chosen.append(row)
            taken.update(members)
    return chosen, len(taken)


def merge_conflicts(model: FlatModel) -> FlatModel:
    """Covers the two-literal conflicts with cliques, greedily."""
    counts = model.counts
    pairs = counts.exclusive & counts.positive & (counts.low == 0) & (counts.literals.lengths == 2)
    if not 3 <= pairs.sum() <= _MOST_CONFLICTS:
        return model
    conflicts = counts.where(pairs)
    edges = conflicts.literals.values.reshape(-1, 2).tolist()
    rivals: dict[int, set[int]] = defaultdict(set)
    for a, b in edges:
        rivals[a].add(b)
        rivals[b].add(a)
    unmerged = {literal: set(others) for literal, others in rivals.items()}
    cliques, firsts = [], []
    for number, (a, b) in enumerate(edges):
        if b in unmerged[a]:
            clique, candidates = [a, b], rivals[a] & rivals[b]
            # Only members that bring a new conflict, or the cliques would outgrow the pairs.
            while useful := candidates & unmerged[a] & unmerged[b] or candidates & unmerged[a]:
                clique.append(min(useful))
                candidates &= rivals[clique[-1]]
            for member in clique:
                unmerged[member].difference_update(clique)
            cliques.append(sorted(clique))
            firsts.append(number)
    merged = Counts.plain(Ragged.of(cliques), 0, 1, conflicts.origins[ints(firsts)])
    return replace(model, counts=Counts.joined([counts.where(~pairs), merged]))


def drop_subsumed(model: FlatModel) -> FlatModel:
    """Drops each at-most-one row that another one holds whole."""
    counts = model.counts
    rows: Ints = np.flatnonzero(counts.exclusive & (counts.low == 0))
    if not len(rows):
        return model
    groups = AtMostOnes(counts, counts.exclusive, model.literal_count)
    holders = groups.holding.lengths[counts.literals.take(rows).values]
    if 4 * len(rows) * holders.mean() > _LONGEST_OVERLAP_SCAN:
        return model
    keep = np.ones(len(counts), np.bool_)
    keep[rows[groups.nearly_holding(rows, missing=0) != HOMELESS]] = False
    return replace(model, counts=counts.where(keep))
