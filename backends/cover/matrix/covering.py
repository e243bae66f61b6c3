"""Lowers a model to a cover Matrix, whose options are its variables.

A Matrix has no negation, so each variable is first given a home, and then the rows are rewritten.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from puzzlec.backends.cover.matrix.homes import fact_flags, housed
from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.negation import without_negation
from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.flat.model import FALSE, TRUE, Counts, FlatModel, variable_of
from puzzlec.compiler.flat.passes.tidying import tidy, with_false


@dataclass(frozen=True, eq=False)
class Covering:
    matrix: Matrix
    literals: Ints  # of the model, for each option; FALSE for one that only fills an item
    origins: Ints  # of each item
    costs: Ints  # of each option; none is negative
    cost_offset: int


def covering(model: FlatModel, mirror_lower_bounds: bool = False) -> Covering:
    """A lower bound prunes sooner if it is also stated as an upper bound on the other options."""
    lowered = without_negation(housed(model), mirror_lower_bounds)
    lowered = _without_dead_options(tidy(lowered))
    literals = _original_literals(lowered)
    is_fact = fact_flags(model)[literals] & (literals != FALSE)
    rows = Counts.joined([lowered.counts, lowered.colourings])
    matrix = _matrix(rows, len(lowered.counts), is_fact)
    costs, cost_offset = np.zeros(matrix.option_count, np.int64), 0
    if lowered.cost:
        np.add.at(costs, _option_of(lowered.cost.literals), lowered.cost.weights)
        cost_offset = lowered.cost.offset
    return Covering(matrix, literals, rows.origins, costs, cost_offset)


def with_every_option(model: FlatModel) -> FlatModel:
    """The same model with a variable for each option of its matrix, fillers included."""
    larger = housed(model)
    return replace(larger, facts=np.where(model.facts == TRUE, TRUE, larger.facts[model.facts]))


def _option_of(literals: Ints) -> Ints:
    return variable_of(literals) - 1


def _without_dead_options(model: FlatModel) -> FlatModel:
    """An option is dead if it alone outweighs some row's upper bound."""
    while True:
        counts = model.counts
        dead = counts.literals.values[counts.weights > counts.high[counts.literals.owners]]
        if not len(dead):
            return model
        model = with_false(model, variable_of(dead))


def _original_literals(lowered: FlatModel) -> Ints:
    """For each option, the literal that it was before housing, which made those the facts."""
    by_variable = np.full(lowered.variable_count + 1, FALSE)
    by_variable[variable_of(lowered.facts)] = np.arange(len(lowered.facts))
    return by_variable[1:]


def _matrix(rows: Counts, first_colouring: int, is_fact: Bools) -> Matrix:
    """The rows from `first_colouring` on have colours in place of weights."""
    items = rows.literals.holding(_option_of(rows.literals.values))
    is_coloured = items.owners >= first_colouring
    return Matrix(
        option_count=len(is_fact),
        items=items,
        weights=np.where(is_coloured, 1, rows.weights),
        colours=np.where(is_coloured, rows.weights, 0),
        low=rows.low,
        high=rows.high,
        deferred=items.sums(is_fact[items.values]) == 0,
    )
