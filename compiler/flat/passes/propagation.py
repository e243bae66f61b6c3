"""Fixes the variables that single rows force, and merges those that must be equal."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged, distinct
from puzzlec.compiler.flat.components import connect
from puzzlec.compiler.flat.model import FALSE, TRUE, Counts, FlatModel
from puzzlec.compiler.flat.passes.tidying import substituted


def propagate(model: FlatModel) -> FlatModel:
    while not model.is_refuted:
        true = np.zeros(model.literal_count, np.bool_)
        true[TRUE] = True
        if (broken := _spread(model.counts, true)) is not None:
            return model.refuted(broken)
        if not true[2:].any():
            break
        own = 2 * np.arange(model.variable_count + 1)
        model = substituted(model, np.where(true[own], TRUE, np.where(true[own + 1], FALSE, own)))
    return model


def _spread(counts: Counts, true: Bools) -> int | None:
    """Marks every forced literal as true. Gives the origin of a row that cannot hold, if any."""
    rows_of: Callable[[], Ragged] = cache(
        lambda: counts.literals.holding(counts.literals.values >> 1).transposed(len(true) // 2)
    )
    active = counts
    while len(active):
        rows, literals, weights = active.literals, active.literals.values, active.weights
        free = ~(true[literals] | true[literals ^ 1])
        reached = rows.sums(weights * true[literals])
        room, slack = active.high - reached, reached + rows.sums(weights * free) - active.low
        too_heavy = free & (weights > room[rows.owners])
        needed = free & (weights > slack[rows.owners])
        forced: Ints = np.concatenate([literals[too_heavy] ^ 1, literals[needed]])
        true[forced] = True
        clashing = rows.sums(true[literals] & true[literals ^ 1]) > 0
        if (broken := (room < 0) | (slack < 0) | clashing).any():
            return int(active.origins[broken][0])
        if not len(forced):
            break
        active = counts.take(distinct(rows_of().take(distinct(forced >> 1)).values))
    return None


def merge_equivalents(model: FlatModel) -> FlatModel:
    """Exactly one of `a` and `not b` says that `a` and `b` are equal."""
    counts = model.counts
    pairs = (counts.literals.lengths == 2) & counts.exclusive & (counts.low == 1) & ~counts.positive
    if not pairs.any():
        return model
    firsts, seconds = (counts.where(pairs).literals.values >> 1).reshape(-1, 2).T
    return substituted(model, 2 * connect(model.variable_count + 1, firsts, seconds))
