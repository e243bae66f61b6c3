"""Fixes the variables that single rows force, and merges those that must be equal."""

from __future__ import annotations

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, distinct
from puzzlec.compiler.flat.components import connect
from puzzlec.compiler.flat.model import (
    FALSE,
    TRUE,
    Counts,
    FlatModel,
    literal_of,
    negated,
    variable_of,
)
from puzzlec.compiler.flat.passes.tidying import own_meanings, substituted


def propagate(model: FlatModel) -> FlatModel:
    while not model.is_refuted:
        true = np.zeros(model.literal_count, np.bool_)
        true[TRUE] = True
        broken = _spread(model.counts, true)
        if broken is not None:
            return model.refuted(broken)
        if not true[TRUE + 1 :].any():
            break
        own = own_meanings(model)
        meanings = np.select([true[own], true[negated(own)]], [TRUE, FALSE], own)
        model = substituted(model, meanings)
    return model


def _spread(counts: Counts, true: Bools) -> int | None:
    """Marks every forced literal as true. Gives the origin of a row that cannot hold, if any."""
    active, rows_of_variables = counts, None
    while len(active):
        forced, out_of_reach = _forced(active, true)
        true[forced] = True
        literals = active.literals.values
        clashing = active.literals.sums(true[literals] & true[negated(literals)]) > 0
        broken = out_of_reach | clashing
        if broken.any():
            return int(active.origins[broken][0])
        if not len(forced):
            break
        if rows_of_variables is None:  # dear, and most models force nothing
            variables = counts.literals.holding(variable_of(counts.literals.values))
            rows_of_variables = variables.transposed(len(true) // 2)
        touched = rows_of_variables.take(distinct(variable_of(forced)))
        active = counts.take(distinct(touched.values))
    return None


def _forced(counts: Counts, true: Bools) -> tuple[Ints, Bools]:
    """The literals that some row now needs, and the rows whose bounds are out of reach."""
    rows, literals, weights = counts.literals, counts.literals.values, counts.weights
    free = ~(true[literals] | true[negated(literals)])
    least = rows.sums(weights * true[literals])
    most = least + rows.sums(weights * free)
    room, slack = counts.high - least, most - counts.low
    too_heavy = free & (weights > room[rows.owners])
    needed = free & (weights > slack[rows.owners])
    forced = np.concatenate([negated(literals[too_heavy]), literals[needed]])
    return forced, (room < 0) | (slack < 0)


def merge_equivalents(model: FlatModel) -> FlatModel:
    """Exactly one of `a` and `not b` says that `a` and `b` are equal."""
    counts = model.counts
    exactly_one_of_two = (counts.literals.lengths == 2) & counts.exclusive & (counts.low == 1)
    equations = exactly_one_of_two & ~counts.positive  # a tidy row never negates both
    if not equations.any():
        return model
    firsts, seconds = variable_of(counts.where(equations).literals.values).reshape(-1, 2).T
    least_equals = connect(model.variable_count + 1, firsts, seconds)
    return substituted(model, literal_of(least_equals))
