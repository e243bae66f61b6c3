"""Puts rows into the form that `Counts` describes, and renames variables."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged, offsets, stable_order
from puzzlec.compiler.flat.model import (
    FALSE,
    TRUE,
    Cost,
    Counts,
    FlatModel,
    is_negated,
    literal_of,
    negated,
    variable_of,
)


def tidy(model: FlatModel) -> FlatModel:
    counts = tidy_rows(model.counts, model.variable_count)
    impossible = counts.low > counts.high
    if impossible.any():
        return model.refuted(int(counts.origins[impossible][0]))
    return replace(model, counts=counts)


def tidy_rows(counts: Counts, variable_count: int) -> Counts:
    """Rows that always hold are dropped. One that never does is left with `low` above `high`."""
    counts = _with_each_variable_once(counts, variable_count)
    counts = _with_positive_weights(counts)
    counts = _with_bounds_in_reach(counts)
    counts = _with_least_weights(counts)
    counts = _with_clauses_as_such(counts)
    return counts.where((counts.low > 0) | (counts.high < counts.totals))


def own_meanings(model: FlatModel) -> Ints:
    """The meanings for `substituted` that change nothing."""
    return literal_of(np.arange(model.variable_count + 1))


def with_false(model: FlatModel, variables: Ints) -> FlatModel:
    meanings = own_meanings(model)
    meanings[variables] = FALSE
    return substituted(model, meanings)


def substituted(model: FlatModel, meanings: Ints) -> FlatModel:
    """Replaces each variable by the literal given for it, and drops those no longer used."""
    stays = meanings == own_meanings(model)
    new_variables = np.cumsum(stays) - 1
    new_meanings = literal_of(new_variables[variable_of(meanings)]) + is_negated(meanings)
    table = np.column_stack([new_meanings, negated(new_meanings)]).ravel()  # by old literal
    renamed = replace(
        model.with_constraints_renamed(table),
        variable_count=int(stays.sum()) - 1,
        counts=_renamed(model.counts, table),
        colourings=_renamed(model.colourings, table),
        facts=table[model.facts],
        cost=_renamed_cost(model.cost, table) if model.cost else None,
    )
    return tidy(renamed)


def _renamed(counts: Counts, table: Ints) -> Counts:
    literals = counts.literals.holding(table[counts.literals.values])
    possible = literals.values != FALSE
    return replace(counts, literals=literals.where(possible), weights=counts.weights[possible])


def _renamed_cost(cost: Cost, table: Ints) -> Cost:
    literals = table[cost.literals]
    certain, free = literals == TRUE, literals > TRUE
    offset = cost.offset + int(cost.weights[certain].sum())
    return replace(cost, literals=literals[free], weights=cost.weights[free], offset=offset)


def without_negated_literals(counts: Counts) -> Counts:
    """Writes `w * not v` as `w - w * v`, and moves the constant into the bounds."""
    rows = counts.literals
    flipped = is_negated(rows.values)
    if not flipped.any():
        return counts
    constants = rows.sums(counts.weights * flipped)
    return Counts(
        rows.holding(rows.values - flipped),
        np.where(flipped, -counts.weights, counts.weights),
        counts.low - constants,
        counts.high - constants,
        counts.origins,
    )


def _with_each_variable_once(counts: Counts, variable_count: int) -> Counts:
    """Ascending positive literals, with no constants, and weights of either sign but not 0."""
    counts = without_negated_literals(counts)
    owners, literals, weights = counts.literals.owners, counts.literals.values, counts.weights
    keys = owners * (variable_count + 1) + variable_of(literals)
    if (keys[1:] <= keys[:-1]).any():
        order = stable_order(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        weights = np.add.reduceat(weights[order], firsts)
        owners, literals = owners[order[firsts]], literals[order[firsts]]
    matters = (weights != 0) & (literals != FALSE)
    if not matters.all():
        owners, literals, weights = owners[matters], literals[matters], weights[matters]
    rows = Ragged(offsets(np.bincount(owners, minlength=len(counts))), literals)
    return replace(counts, literals=rows, weights=weights)


def _with_positive_weights(counts: Counts) -> Counts:
    """A row of only negative weights changes sign. Elsewhere `-w * v` becomes `w * not v - w`."""
    rows, weights = counts.literals, counts.weights
    if not (weights < 0).any():
        return counts
    changes_sign = rows.sums(weights > 0) == 0
    weights = np.where(changes_sign[rows.owners], -weights, weights)
    low = np.where(changes_sign, -counts.high, counts.low)
    high = np.where(changes_sign, -counts.low, counts.high)
    constants = rows.sums(np.minimum(weights, 0))
    literals = rows.holding(np.where(weights < 0, negated(rows.values), rows.values))
    return Counts(literals, np.abs(weights), low - constants, high - constants, counts.origins)


def _with_bounds_in_reach(counts: Counts) -> Counts:
    low, high = np.maximum(counts.low, 0), np.minimum(counts.high, counts.totals)
    return replace(counts, low=low, high=high)


def _with_least_weights(counts: Counts) -> Counts:
    if counts.unweighted.all():
        return counts
    rows, low, totals = counts.literals, counts.low, counts.totals
    least_false = totals - counts.high  # the upper bound, as a lower one on the false literals
    # In a row with one bound, weight beyond what decides that bound makes no difference.
    has_one_bound = (low > 0) != (least_false > 0)
    deciding = np.where(has_one_bound, np.maximum(low, least_false), totals)
    weights = np.minimum(counts.weights, np.maximum(deciding, 1)[rows.owners])
    high = rows.sums(weights) - least_false
    divisors = rows.reduced(np.gcd, weights, 1)
    low_rounded_up = (low + divisors - 1) // divisors
    weights = weights // divisors[rows.owners]
    return Counts(rows, weights, low_rounded_up, high // divisors, counts.origins)


def _with_clauses_as_such(counts: Counts) -> Counts:
    """Turns "not all of these" into "one of their opposites", unless all are positive."""
    rows = counts.literals
    says_not_all = counts.unweighted & (counts.low == 0) & (counts.high == rows.lengths - 1)
    turned = says_not_all & ~counts.positive
    if not turned.any():
        return counts
    return replace(
        counts,
        literals=rows.holding(np.where(turned[rows.owners], negated(rows.values), rows.values)),
        low=np.where(turned, 1, counts.low),
        high=np.where(turned, rows.lengths, counts.high),
    )
