"""Finds one cover by short searches in random orders, so that no bad start is fatal."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from time import perf_counter

import numpy as np

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import tabulate
from puzzlec.backends.cover.search.branching import sweep_delays
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.planner import LONGEST_CALL
from puzzlec.backends.cover.search.workspace import Workspace
from puzzlec.basics.ragged import Ints, Ragged, ints

SHORTEST_RUN = 1 << 22  # of work, beside what it takes to descend


def luby(index: int) -> int:
    """Term `index` of 1, 1, 2, 1, 1, 2, 4, ..., counting from 1."""
    while index & (index + 1):
        index -= (1 << index.bit_length() - 1) - 1
    return (index + 1) // 2


class FirstCover:
    """The cover found depends on the matrix and the seed, and not on how time is sliced."""

    def __init__(self, matrix: Matrix, seed: int = 0, orders: Sequence[Ints] = ()) -> None:
        self.finished = False
        self.nodes = 0
        self._worker, self._orders = Workspace(tabulate(matrix)), orders
        self._seed = seed
        self._unit = SHORTEST_RUN + 200 * len(matrix.items.values)
        self._runs = int(seed != 0)
        self._work_left = self._nodes_left = 0
        self._part = Part()

    def advance(self, seconds: float) -> Ragged:
        deadline = perf_counter() + seconds
        while not self.finished:
            if self._work_left <= 0 and self._nodes_left <= 0:
                self._restart()
            work = min(self._work_left if self._work_left > 0 else self._unit, LONGEST_CALL)
            outcome = self._worker.run(self._part, work, listing=True, covers=1)
            self.nodes += outcome.nodes
            self._work_left -= outcome.work
            self._nodes_left -= outcome.nodes
            if len(outcome.covers) or outcome.rest is None:
                self.finished = True
                return outcome.covers
            self._part = outcome.rest
            if perf_counter() >= deadline:
                break
        return Ragged.of([])

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    @cached_property
    def _rules(self) -> list[Ints]:
        gentle, strict = sweep_delays(self._worker.tables, self._orders)
        return [ints(), gentle, ints(), strict]

    def _restart(self) -> None:
        """Seed 0 starts with a plain search. Then each length of run is tried with every rule."""
        length = 1
        if self._runs:
            turn, rule = divmod(self._runs - 1, len(self._rules))
            length, self._part = luby(turn + 1), Part(delays=self._rules[rule])
            self._worker.prefer(self._random.permutation(self._worker.tables.option_count))
        self._runs += 1
        # However dear its nodes, a run is long enough to reach a cover.
        self._work_left = length * self._unit
        self._nodes_left = 2 * self._worker.tables.primary_count
