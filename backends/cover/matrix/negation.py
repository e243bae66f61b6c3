"""Rewrites a housed model's rows with positive weights on positive literals alone.

Exactly one option at a home is chosen. So "not v" is "one of the other options at v's home", and
adding a constant to the weights of all of a home's options only moves a row's bounds.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from puzzlec.backends.cover.matrix.homes import possible_homes, with_entries
from puzzlec.basics import limits
from puzzlec.basics.ragged import Ints, Ragged, distinct, ints
from puzzlec.compiler.flat.at_most_ones import AtMostOnes
from puzzlec.compiler.flat.model import Cost, Counts, FlatModel, literal_of, variable_of
from puzzlec.compiler.flat.passes.tidying import without_negated_literals

_MOST_HOMES_TO_MIRROR = 32


def without_negation(model: FlatModel, mirror_lower_bounds: bool) -> FlatModel:
    counts, housing = model.counts, possible_homes(model)
    home_counts = _home_counts(counts, housing)
    is_primary = counts.exclusive & (counts.low == 1)
    is_clause = counts.unweighted & (counts.low == 1) & (counts.high == counts.totals)
    # A clause on two homes says that two sets of options conflict, which its mirror says better.
    is_replaced = is_clause & ~is_primary & (home_counts <= 2)
    is_mirrored = is_replaced
    if mirror_lower_bounds:
        is_tally = (counts.low > 0) & ~is_clause & ~is_primary
        is_mirrored = is_replaced | (is_tally & (home_counts <= _MOST_HOMES_TO_MIRROR))
    blocks = [
        counts.where(counts.positive & ~is_replaced),
        _over_options(counts.where(~counts.positive & ~is_replaced), housing),
        _mirrors(counts.where(is_mirrored), housing),
    ]
    cost = _cost_over_options(model.cost, housing) if model.cost else None
    return replace(model, counts=Counts.joined(blocks), cost=cost)


def _home_counts(counts: Counts, housing: AtMostOnes) -> Ints:
    """For each row, the number of homes that its variables have between them."""
    rows, size = counts.literals, max(len(counts), 1)
    homes = housing.homes[literal_of(variable_of(rows.values))]
    pairs = distinct(rows.owners * size + homes)
    return np.bincount(pairs // size, minlength=len(counts))


def _mirrors(counts: Counts, housing: AtMostOnes) -> Counts:
    """Each row's lower bound, as an upper bound on the other options at its homes."""
    negatives = replace(counts, weights=-counts.weights, low=-counts.totals, high=-counts.low)
    mirrors = _over_options(negatives, housing, shift_every_home=True)
    return replace(mirrors, low=np.zeros_like(mirrors.low))


def _cost_over_options(cost: Cost, housing: AtMostOnes) -> Cost:
    zero = ints([0])
    row = Counts(Ragged.of_table(cost.literals[None]), cost.weights, zero, zero, zero)
    row = _over_options(row, housing)
    added = int(row.low[0])  # the bounds have moved by as much as the sum has
    return Cost(row.literals.values, row.weights, cost.offset - added, cost.sign)


def _over_options(counts: Counts, housing: AtMostOnes, shift_every_home: bool = False) -> Counts:
    """The same rows with positive weights on positive literals, given weights of either sign.

    A *visit* is a row and one home of its variables. A visit that has a negative weight is
    *shifted*: it takes in all the home's options, and the lightest of them is made to weigh 0.
    """
    counts = without_negated_literals(counts)
    size, home_rows = housing.literal_count, housing.counts.literals
    keys, weights = _summed_weights(counts, size)
    owners, literals = np.divmod(keys, size)

    visits, visit_of_entry = np.unique(
        owners * len(home_rows) + housing.homes[literals], return_inverse=True
    )
    is_shifted = np.full(len(visits), shift_every_home)
    is_shifted[visit_of_entry[weights < 0]] = True
    visitors, homes = np.divmod(visits[is_shifted], max(len(home_rows), 1))
    limits.CLAUSES.check(int(home_rows.lengths[homes].sum()))

    options = home_rows.take(homes)  # of each shifted visit
    option_owners = visitors[options.owners]
    option_weights = _looked_up(option_owners * size + options.values, keys, weights)
    # An option may be in several exactly-one rows, and has its weight only at its own home.
    lives_here = housing.homes[options.values] == homes[options.owners]
    option_weights = np.where(lives_here, option_weights, 0)
    lightest = options.reduced(np.minimum, option_weights, 0)
    shifts = np.zeros(len(counts), np.int64)
    np.add.at(shifts, visitors, lightest)

    unshifted = ~is_shifted[visit_of_entry]
    owners = np.concatenate([owners[unshifted], option_owners])
    literals = np.concatenate([literals[unshifted], options.values])
    weights = np.concatenate([weights[unshifted], option_weights - lightest[options.owners]])
    matters = weights > 0
    moved = replace(counts, low=counts.low - shifts, high=counts.high - shifts)
    return with_entries(moved, owners[matters], literals[matters], weights[matters])


def _summed_weights(counts: Counts, literal_count: int) -> tuple[Ints, Ints]:
    """The ascending keys `row * literal_count + literal` of the entries, and each key's weight."""
    rows = counts.literals
    keys, places = np.unique(rows.owners * literal_count + rows.values, return_inverse=True)
    weights = np.zeros(len(keys), np.int64)
    np.add.at(weights, places, counts.weights)
    return keys, weights


def _looked_up(wanted: Ints, keys: Ints, weights: Ints) -> Ints:
    """The weight of each wanted key, or 0 if it is not among the keys."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, weights[places], 0)
