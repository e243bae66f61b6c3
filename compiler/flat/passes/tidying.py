"""Puts rows into the form that `Counts` describes, and renames variables."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged, offsets, stable_order
from puzzlec.compiler.flat.model import FALSE, TRUE, Cost, Counts, FlatModel


def tidy(model: FlatModel) -> FlatModel:
    counts = tidy_rows(model.counts, model.variable_count)
    impossible = counts.low > counts.high
    if impossible.any():
        return model.refuted(int(counts.origins[impossible][0]))
    return replace(model, counts=counts)


def tidy_rows(counts: Counts, variable_count: int) -> Counts:
    """Rows that always hold are dropped. One that never does is left with `low` above `high`."""
    counts = _clauses_as_such(_saturated(_merged(counts, variable_count)))
    return counts.where((counts.low > 0) | (counts.high < counts.totals))


def substituted(model: FlatModel, meanings: Ints) -> FlatModel:
    """Replaces each variable by the literal given for it, and drops those no longer used."""
    stays = meanings == 2 * np.arange(len(meanings))
    renumbered = 2 * (np.cumsum(stays) - 1)[meanings >> 1] + (meanings & 1)
    table = np.column_stack([renumbered, renumbered ^ 1]).ravel()
    if cost := model.cost:
        literals = table[cost.literals]
        offset, free = cost.offset + int(cost.weights[literals == TRUE].sum()), literals > TRUE
        cost = Cost(literals[free], cost.weights[free], offset, cost.sign)
    renamed = replace(
        model,
        variable_count=int(stays.sum()) - 1,
        counts=_renamed(model.counts, table),
        colourings=_renamed(model.colourings, table),
        facts=table[model.facts],
        cost=cost,
    )
    return tidy(renamed)


def _renamed(counts: Counts, table: Ints) -> Counts:
    literals = counts.literals.holding(table[counts.literals.values])
    possible = literals.values != FALSE
    return replace(counts, literals=literals.where(possible), weights=counts.weights[possible])


def _merged(counts: Counts, variable_count: int) -> Counts:
    """Each variable once in a row, with a positive weight, and not every one negated."""
    rows, size = counts.literals, len(counts)
    negated = rows.values & 1
    signed = counts.weights * (1 - 2 * negated)
    shift = rows.sums(counts.weights * negated)
    owners, variables = rows.owners, rows.values >> 1
    keys = owners * (variable_count + 1) + variables
    if (keys[1:] <= keys[:-1]).any():
        order = stable_order(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        signed = np.add.reduceat(signed[order], firsts)
        owners, variables = owners[order[firsts]], variables[order[firsts]]
    keep = (signed != 0) & (variables != 0)
    if not keep.all():
        signed, owners, variables = signed[keep], owners[keep], variables[keep]
    rows = Ragged(offsets(np.bincount(owners, minlength=size)), variables)
    low, high = counts.low - shift, counts.high - shift
    if (signed < 0).any():
        flip = rows.sums(signed > 0) == 0
        signed = np.where(flip[owners], -signed, signed)
        shift = rows.sums(np.minimum(signed, 0))
        low, high = np.where(flip, -high, low) - shift, np.where(flip, -low, high) - shift
    literals = rows.holding(2 * variables + (signed < 0))
    return Counts(literals, np.abs(signed), low, high, counts.origins)


def _saturated(counts: Counts) -> Counts:
    """Bounds within reach, and weights as small as they can be."""
    rows, weights, totals = counts.literals, counts.weights, counts.totals
    low, high = np.maximum(counts.low, 0), np.minimum(counts.high, totals)
    if not counts.unweighted.all():
        # In a row with one bound, weight beyond what decides that bound makes no difference.
        has_low, has_high, spare = low > 0, high < totals, totals - high
        cap = np.where(has_low == has_high, totals, np.where(has_low, low, spare))
        weights = np.minimum(weights, np.maximum(cap, 1)[rows.owners])
        high = rows.sums(weights) - spare
        divisor = rows.reduced(np.gcd, weights, 1)
        weights, low, high = weights // divisor[rows.owners], -(-low // divisor), high // divisor
    return Counts(rows, weights, low, high, counts.origins)


def _clauses_as_such(counts: Counts) -> Counts:
    """Turns "not all of these" into "one of their opposites", unless all are positive."""
    rows = counts.literals
    flip = (
        counts.unweighted & ~counts.positive & (counts.low == 0) & (counts.high == rows.lengths - 1)
    )
    if not flip.any():
        return counts
    literals = rows.holding(rows.values ^ flip[rows.owners])
    return replace(counts, literals=literals, low=counts.low + flip, high=counts.high + flip)
