"""The arrays whose values are interchangeable.

There are too many renamings to list. But all those of one solution share a *standard form*, in
which each array's values first appear in the order of its domain, and that stands for them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import perm

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.symmetry.renamed_rules import rules_ignore_names


@dataclass(frozen=True, eq=False)
class Renamable:
    name: str
    facts: Ints  # a row for each variable, and a column for each value
    is_free: bool  # every renaming is proved to carry solutions onto solutions

    @property
    def most_used(self) -> int:
        """How many different values one solution can have."""
        return int(min(self.facts.shape))

    def forms(self, used: int) -> int:
        """How many arrangements share a standard form that has so many different values."""
        return perm(self.facts.shape[1], used)

    def _values_in(self, facts: Ints) -> Ints:
        """The column of each of these facts, or -1 for one that is not of this array."""
        beyond = int(self.facts.max()) + 1
        columns = np.full(beyond + 1, -1)
        columns[self.facts] = np.arange(self.facts.shape[1])
        return np.asarray(columns[np.minimum(facts, beyond)])

    def values_used(self, solutions: Ragged) -> Ints:
        """By each of some solutions in standard form."""
        values = self._values_in(solutions.values)
        return np.asarray(values[values >= 0].reshape(-1, len(self.facts)).max(axis=1) + 1)

    def standardised(self, table: Ints) -> Ints:
        """Each row holds a solution's ascending facts, and perhaps a padding that is no fact."""
        values = self._values_in(table)
        is_own = values >= 0
        values = values[is_own].reshape(len(table), len(self.facts))
        rows, used = np.arange(len(table)), np.zeros(len(table), np.int64)
        new_names = np.full((len(table), self.facts.shape[1]), -1, np.int16)
        for column in values.T:
            is_new = new_names[rows, column] < 0
            new_names[is_new, column[is_new]] = used[is_new]
            used += is_new
        renamed = np.take_along_axis(new_names, values, axis=1)
        standard = table.copy()
        standard[is_own] = self.facts[np.arange(len(self.facts)), renamed].ravel()
        return standard


def renamables_of(facts: Facts) -> list[Renamable]:
    found = []
    for name in facts.puzzle.interchangeable:
        variables = [variable for variable in facts.puzzle.variables if variable.array == name]
        values = variables[0].domain
        if len(values) > 1:
            own = (dict(zip(v.domain, facts.of_variable[v])) for v in variables)
            table = np.array([[row[value] for value in values] for row in own], np.int64)
            found.append(Renamable(name, table, rules_ignore_names(facts.puzzle, name, values)))
    return found


def free_among(arrays: Sequence[Renamable]) -> list[Renamable]:
    return [array for array in arrays if array.is_free]


def solutions_behind(standard: Ragged, arrays: Sequence[Renamable]) -> int:
    """How many solutions have these standard forms, if the arrays are free."""
    sizes = np.ones(len(standard), object)  # they may pass 64 bits
    for array in arrays:
        used, places = np.unique(array.values_used(standard), return_inverse=True)
        sizes *= np.array(list(map(array.forms, used.tolist())), object)[places]
    return int(sizes.sum())
