"""More rules for a model that is already built, stated on its facts alone.

Every model of one puzzle has the same facts, however it was lowered or simplified. So one
extension fits them all.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged, ints
from puzzlec.compiler.flat.model import FALSE, NO_ORIGIN, TRUE, Counts, FlatModel, negated


def holds(fact: int) -> int:
    """The literal that says a fact is true, in an extension or as an assumption."""
    return 2 * fact + 2


@dataclass(frozen=True, eq=False)
class Extension:
    """Variable `f + 1` of its rows is fact `f`. Its own helpers follow, and the facts fix them."""

    counts: Counts
    helper_count: int = 0

    @staticmethod
    def any_of(literals: Sequence[int]) -> Extension:
        return Extension(Counts.plain(Ragged.of([literals]), 1, len(literals), NO_ORIGIN))

    @staticmethod
    def equating(facts: Ints, others: Ints) -> Extension:
        """Each fact is true just when the one beside it is."""
        pairs = np.column_stack([2 * facts + 2, negated(2 * others + 2)])
        return Extension(Counts.plain(Ragged.of_table(pairs), 1, 1, NO_ORIGIN))


# What a solution must also obey: a literal of one fact, or a whole extension.
Condition: TypeAlias = int | Extension


def extended(model: FlatModel, conditions: Sequence[Condition]) -> FlatModel:
    """The model with those rows added. They still need tidying."""
    assumed = ints(condition for condition in conditions if isinstance(condition, int))
    every = Counts.plain(Ragged.of_table(assumed[None]), len(assumed), len(assumed), NO_ORIGIN)
    extensions = [condition for condition in conditions if isinstance(condition, Extension)]
    meanings = np.concatenate([[FALSE], model.facts])
    blocks, variable_count = [], model.variable_count
    for extension in (Extension(every), *extensions):
        literals = extension.counts.literals
        variables = literals.values >> 1
        as_helpers = 2 * (variables - len(model.facts) + variable_count)
        as_facts = meanings[np.minimum(variables, len(model.facts))]
        renamed = np.where(variables > len(model.facts), as_helpers, as_facts)
        renamed ^= literals.values & TRUE
        origins = np.full(len(literals), NO_ORIGIN)
        blocks.append(
            replace(extension.counts, literals=literals.holding(renamed), origins=origins)
        )
        variable_count += extension.helper_count
    return replace(model.adding(Counts.joined(blocks)), variable_count=variable_count)
