"""A short search in plain Python, which settles an easy exact cover before any kernel is loaded.

A set of variables is one integer, with a bit for each.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_

import numpy as np

from puzzlec.backends.solver import NOTHING, Goal, Run
from puzzlec.basics.ragged import Ragged
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.model import FlatModel

_WORK_A_ROW = 2e-7  # that a node looks at
_WORK_A_NODE = 3e-6
_STEP = 0.001
_FIRST_PATIENCE = 64  # nodes


def is_plain_cover(model: FlatModel) -> bool:
    """Every row is an at-most-one of variables, and each variable is in a row that needs one."""
    counts = model.counts
    if len(model.colourings) or model.constraints or not (counts.exclusive & counts.positive).all():
        return False
    homes = AtMostOnes(counts, counts.low == 1, model.literal_count).homes
    return bool((homes[2::2] != HOMELESS).all())


class Glance(Run):
    def __init__(self, model: FlatModel, goal: Goal) -> None:
        self._model, self._goal = model, goal
        counts, size = model.counts, model.variable_count + 1
        variables = counts.literals.holding(counts.literals.values >> 1)
        self._rows = variables.bitsets(size)
        self._rows_of = variables.transposed(size)
        self._clashing = cache(self._new_clashing)
        needed = [self._rows[row] for row in np.flatnonzero(counts.low).tolist()]
        self._covers = self._search(needed, (1 << size) - 2)

    def _new_clashing(self, variable: int) -> int:
        rows: list[int] = self._rows_of[variable].tolist()
        return reduce(or_, (self._rows[row] for row in rows))

    def _search(self, needed: list[int], live: int) -> Iterator[tuple[int, ...] | None]:
        """Gives None at each node that is not a cover."""
        pending: list[tuple[tuple[int, ...], list[int], int]] = [((), needed, live)]
        patience = nodes_left = _FIRST_PATIENCE
        while pending:
            nodes_left -= 1
            if not nodes_left:  # a bad first choice would take all the time, so try another
                patience = nodes_left = patience + patience // 8
                pending.append(pending.pop(0))
            chosen, needed, live = pending.pop()
            if chosen:
                needed = [row for row in needed if not row >> chosen[-1] & 1]
                live &= ~self._clashing(chosen[-1])
            self.work += _WORK_A_NODE + _WORK_A_ROW * len(needed)
            if not needed:
                yield chosen
                continue
            choices = min([row & live for row in needed], key=int.bit_count)
            while choices:
                variable = choices.bit_length() - 1
                choices ^= 1 << variable
                pending.append(((*chosen, variable), needed, live))
            yield None

    def step(self) -> Ragged:
        stop_at = self.work + _STEP
        for cover in self._covers:
            if cover is not None:
                self.total += 1
                self.finished = self._goal is Goal.FIRST
                variables = range(1, self._model.variable_count + 1)
                chosen = set(cover)
                true = [2 * v if v in chosen else 2 * v + 1 for v in variables]
                self.work += _WORK_A_ROW * len(true)
                return self._model.facts_of(Ragged.of([true]))
            if self.work >= stop_at:
                return NOTHING
        self.finished = True
        return NOTHING
