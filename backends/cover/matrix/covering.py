"""Lowers a model to a cover Matrix, whose options are its variables.

A Matrix has no negation, so each variable is first given a *home*: an exactly-one row. Then
"not v" is "one of the other options at v's home".
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints, Ragged, distinct, ints
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.model import FALSE, NO_ORIGIN, TRUE, Cost, Counts, FlatModel
from puzzlec.compiler.flat.passes.tidying import substituted, tidy

_MOST_HOMES_TO_MIRROR = 32


@dataclass(frozen=True, eq=False)
class Covering:
    matrix: Matrix
    literals: Ints  # of the model, for each option; FALSE for one that only fills an item
    origins: Ints  # of each item
    costs: Ints  # of each option; none is negative
    cost_offset: int


def covering(model: FlatModel, mirror_lower_bounds: bool = False) -> Covering:
    """A lower bound prunes sooner if it is also stated as an upper bound on the other options."""
    housed = _housed(model)
    work = _without_dead_options(tidy(_without_negation(housed, mirror_lower_bounds)))
    literals = np.zeros(work.variable_count + 1, np.int64)
    literals[work.facts >> 1] = np.arange(len(work.facts))
    is_fact = np.zeros(model.literal_count, np.bool_)
    is_fact[model.facts] = True
    is_fact[FALSE] = False
    rows = Counts.joined([work.counts, work.colourings])
    options = rows.literals.holding(rows.literals.values // 2 - 1)
    coloured = options.owners >= len(work.counts)
    matrix = Matrix(
        option_count=work.variable_count,
        items=options,
        weights=np.where(coloured, 1, rows.weights),
        colours=np.where(coloured, rows.weights, 0),
        low=rows.low,
        high=rows.high,
        deferred=options.sums(is_fact[literals[1:]][options.values]) == 0,
    )
    costs = np.zeros(work.variable_count, np.int64)
    if work.cost:
        np.add.at(costs, work.cost.literals // 2 - 1, work.cost.weights)
    return Covering(matrix, literals[1:], rows.origins, costs, work.cost.offset if work.cost else 0)


def with_every_option(model: FlatModel) -> FlatModel:
    """The same model with a variable for each option of its matrix, fillers included."""
    housed = _housed(model)
    return replace(housed, facts=np.where(model.facts == TRUE, TRUE, housed.facts[model.facts]))


def _primary_groups(model: FlatModel) -> AtMostOnes:
    counts = model.counts
    return AtMostOnes(
        counts, counts.exclusive & counts.positive & (counts.low == 1), model.literal_count
    )


def _housed(model: FlatModel) -> FlatModel:
    """Adds variables until each has a home. The result's facts are the given model's literals."""
    counts, size = model.counts, model.literal_count
    is_fact = np.zeros(size, np.bool_)
    is_fact[model.facts] = True
    positives = np.arange(2, size, 2)
    homeless = positives[_primary_groups(model).homes[positives] == HOMELESS]
    # An at-most-one row becomes a home by gaining an option for "none of these".
    optional = AtMostOnes(counts, counts.exclusive & counts.positive & (counts.low == 0), size)
    hosts = optional.homes[homeless[is_fact[homeless] & ~is_fact[homeless + 1]]]
    hosts = distinct(hosts[hosts != HOMELESS])
    # Any other variable gains its opposite, as does one whose opposite is a fact.
    needs_opposite = is_fact[1::2].copy()
    needs_opposite[homeless >> 1] = True
    hosted = counts.literals.take(hosts).values
    needs_opposite[hosted >> 1] &= is_fact[hosted + 1]
    paired = 2 * np.flatnonzero(needs_opposite[1:]) + 2
    fresh = size + 2 * np.arange(len(hosts) + len(paired))
    fillers, opposites = fresh[: len(hosts)], fresh[len(hosts) :]

    table = np.arange(size)
    table[paired + 1] = opposites
    owners = np.concatenate([counts.literals.owners, hosts])
    literals = np.concatenate([table[counts.literals.values], fillers])
    weights = np.concatenate([counts.weights, np.ones_like(fillers)])
    low = counts.low.copy()
    low[hosts] = 1
    rows, weighted = (Ragged.grouped(owners, values, len(counts)) for values in (literals, weights))
    pairs = Counts.plain(Ragged.of_table(np.column_stack([paired, opposites])), 1, 1, NO_ORIGIN)
    return replace(
        model,
        variable_count=model.variable_count + len(fresh),
        counts=Counts.joined(
            [replace(counts, literals=rows, weights=weighted.values, low=low), pairs]
        ),
        facts=np.where(table & 1, FALSE, table),
        cost=model.cost and replace(model.cost, literals=table[model.cost.literals]),
    )


def _without_negation(model: FlatModel, mirror_lower_bounds: bool) -> FlatModel:
    counts, groups = model.counts, _primary_groups(model)
    rows = counts.literals
    homes = groups.homes[rows.values & ~TRUE]
    pairs = distinct(rows.owners * len(counts) + homes)
    home_counts = np.bincount(pairs // max(len(counts), 1), minlength=len(counts))
    is_primary = counts.exclusive & (counts.low == 1)
    is_clause = counts.unweighted & (counts.low == 1) & (counts.high == counts.totals)
    # A clause on two homes says that two sets of options conflict.
    conflicts = is_clause & ~is_primary & (home_counts <= 2)
    parts = [counts.where(counts.positive & ~conflicts)]
    parts.append(_over_options(counts.where(~counts.positive & ~conflicts), groups))
    mirrored = conflicts
    if mirror_lower_bounds:
        tallies = (counts.low > 0) & ~is_clause & ~is_primary
        mirrored = conflicts | tallies & (home_counts <= _MOST_HOMES_TO_MIRROR)
    others = counts.where(mirrored)
    others = replace(others, weights=-others.weights, low=-others.totals, high=-others.low)
    others = _over_options(others, groups, everywhere=True)
    parts.append(replace(others, low=np.zeros_like(others.low)))
    cost = model.cost
    if cost:
        zero = ints([0])
        row = Counts(Ragged.of_table(cost.literals[None]), cost.weights, zero, zero, zero)
        row = _over_options(row, groups)
        cost = Cost(row.literals.values, row.weights, cost.offset - int(row.low[0]), cost.sign)
    return replace(model, counts=Counts.joined(parts), cost=cost)


def _over_options(counts: Counts, groups: AtMostOnes, everywhere: bool = False) -> Counts:
    """The same rows with positive weights on positive literals, given weights of either sign.

    Exactly one option at a home is chosen, so adding a constant to all of them just moves the
    bounds. Each home that needs it, or every home, is shifted until its lightest option weighs 0.
    """
    rows, size = counts.literals, groups.literal_count
    negated = rows.values & 1
    shift = rows.sums(counts.weights * negated)
    keys, places = np.unique(rows.owners * size + (rows.values & ~TRUE), return_inverse=True)
    signed = np.zeros(len(keys), np.int64)
    np.add.at(signed, places, counts.weights * (1 - 2 * negated))
    owners, literals = np.divmod(keys, size)
    visits, visit_of = np.unique(
        owners * len(groups.counts) + groups.homes[literals], return_inverse=True
    )
    shifted: Bools = np.full(len(visits), everywhere)
    shifted[visit_of[signed < 0]] = True
    visitors, homes = np.divmod(visits[shifted], max(len(groups.counts), 1))
    limits.CLAUSES.check(int(groups.counts.literals.lengths[homes].sum()))
    members = groups.counts.literals.take(homes)
    wanted = visitors[members.owners] * size + members.values
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    lives_here = (keys[found] == wanted) & (groups.homes[members.values] == homes[members.owners])
    weights = signed[found] * lives_here
    lightest = members.reduced(np.minimum, weights, 0)
    np.add.at(shift, visitors, lightest)
    kept = ~shifted[visit_of]
    owners = np.concatenate([owners[kept], visitors[members.owners]])
    literals = np.concatenate([literals[kept], members.values])
    weights = np.concatenate([signed[kept], weights - lightest[members.owners]])
    heavy = weights > 0
    rows, weighted = (
        Ragged.grouped(owners[heavy], x[heavy], len(counts)) for x in (literals, weights)
    )
    return Counts(rows, weighted.values, counts.low - shift, counts.high - shift, counts.origins)


def _without_dead_options(model: FlatModel) -> FlatModel:
    while True:
        counts = model.counts
        dead = counts.literals.values[counts.weights > counts.high[counts.literals.owners]]
        if not len(dead):
            return model
        meanings = 2 * np.arange(model.variable_count + 1)
        meanings[dead >> 1] = FALSE
        model = substituted(model, meanings)
