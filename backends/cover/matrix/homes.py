"""Gives each variable of a model a *home*: an exactly-one row of positive literals that holds it.

Every option of a Matrix must be in a primary item, and a home becomes that item.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged, distinct
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.model import (
    FALSE,
    NO_ORIGIN,
    Counts,
    FlatModel,
    is_negated,
    literal_of,
    negated,
    variable_of,
)


def possible_homes(model: FlatModel) -> AtMostOnes:
    return _positive_at_most_ones(model, low=1)


def fact_flags(model: FlatModel) -> Bools:
    """For each literal, whether it stands for a fact."""
    is_fact = np.zeros(model.literal_count, np.bool_)
    is_fact[model.facts] = True
    return is_fact


def housed(model: FlatModel) -> FlatModel:
    """Adds variables until each has a home.

    An at-most-one row becomes a home by gaining a *filler*, which means "none of these". A variable
    with no such *host* gains an *opposite*, and the two make a home.

    The result's facts are the given model's literals: each one's option, or FALSE if it has none.
    """
    hosts, paired = _hosts_and_paired(model)
    fresh = literal_of(model.variable_count + 1 + np.arange(len(hosts) + len(paired)))
    fillers, opposites = fresh[: len(hosts)], fresh[len(hosts) :]
    renamed = np.arange(model.literal_count)
    renamed[negated(paired)] = opposites

    rows = model.counts.literals
    counts = replace(model.counts, literals=rows.holding(renamed[rows.values]))
    pairs = Counts.plain(Ragged.of_table(np.column_stack([paired, opposites])), 1, 1, NO_ORIGIN)
    return replace(
        model,
        variable_count=model.variable_count + len(fresh),
        counts=Counts.joined([_with_fillers(counts, hosts, fillers), pairs]),
        facts=np.where(is_negated(renamed), FALSE, renamed),
        cost=model.cost and replace(model.cost, literals=renamed[model.cost.literals]),
    )


def _positive_at_most_ones(model: FlatModel, low: int) -> AtMostOnes:
    counts = model.counts
    chosen = counts.exclusive & counts.positive & (counts.low == low)
    return AtMostOnes(counts, chosen, model.literal_count)


def _hosts_and_paired(model: FlatModel) -> tuple[Ints, Ints]:
    """The rows that need a filler, and the positive literals that need an opposite."""
    is_fact = fact_flags(model)
    positives = literal_of(np.arange(1, model.variable_count + 1))
    homeless = positives[possible_homes(model).homes[positives] == HOMELESS]
    guests = homeless[is_fact[homeless] & ~is_fact[negated(homeless)]]
    hosts = _positive_at_most_ones(model, low=0).homes[guests]
    hosts = distinct(hosts[hosts != HOMELESS])

    is_still_homeless = np.zeros(model.variable_count + 1, np.bool_)
    is_still_homeless[variable_of(homeless)] = True
    is_still_homeless[variable_of(model.counts.literals.take(hosts).values)] = False
    # A fact must be an option, to show in a cover.
    needs_opposite = is_still_homeless[variable_of(positives)] | is_fact[negated(positives)]
    return hosts, positives[needs_opposite]


def _with_fillers(counts: Counts, hosts: Ints, fillers: Ints) -> Counts:
    owners = np.concatenate([counts.literals.owners, hosts])
    literals = np.concatenate([counts.literals.values, fillers])
    weights = np.concatenate([counts.weights, np.ones_like(fillers)])
    low = counts.low.copy()
    low[hosts] = 1
    return with_entries(replace(counts, low=low), owners, literals, weights)


def with_entries(counts: Counts, owners: Ints, literals: Ints, weights: Ints) -> Counts:
    """The same bounds on other entries, each of which is given with its row."""
    entries = Ragged.grouped(owners, np.arange(len(owners)), len(counts))
    order = entries.values
    return replace(counts, literals=entries.holding(literals[order]), weights=weights[order])
