"""Fixes the variables that single rows force, and merges those that must be equal."""

from __future__ import annotations

from collections.abc import Iterator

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

# A round costs a tenth of a millisecond however little it fixes, so the far end of a long chain is
# left to the engines.
_MOST_ROUNDS = 200


def propagate(model: FlatModel) -> FlatModel:
    rounds = iter(range(_MOST_ROUNDS))
    while not model.is_refuted:
        true = np.zeros(model.literal_count, np.bool_)
        true[TRUE] = True
        broken = _spread(model.counts, true, rounds)
        if broken is not None:
            return model.refuted(broken)
        if not true[TRUE + 1 :].any():
            break
        own = own_meanings(model)
        model = substituted(
            model, np.where(true[own], TRUE, np.where(true[negated(own)], FALSE, own))
        )
    return model


def _spread(counts: Counts, true: Bools, rounds: Iterator[int]) -> int | None:
    """Marks forced literals as true. Gives the origin of a row that cannot hold, if any."""
    active, rows_of_variables = counts, None
    for _ in rounds:
        forced, broken = _forced(active, true)
        true[forced] = True
        if true[negated(forced)].any():
            literals = active.literals.values
            broken |= active.literals.sums(true[literals] & true[negated(literals)]) > 0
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
    is_true = true[literals]
    free_weights = weights * ~(is_true | true[negated(literals)])
    least = rows.sums(weights * is_true)
    most = least + rows.sums(free_weights)
    room, slack = counts.high - least, most - counts.low
    too_heavy = free_weights > np.maximum(room, 0).repeat(rows.lengths)
    needed = free_weights > np.maximum(slack, 0).repeat(rows.lengths)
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
