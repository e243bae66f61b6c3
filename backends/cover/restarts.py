"""Finds one cover by short searches in random orders, so that no bad start is fatal."""

from __future__ import annotations

from time import perf_counter

import numpy as np

from puzzlec.backends.cover.parts import Part
from puzzlec.backends.cover.tables import tabulate
from puzzlec.backends.cover.worker import Worker
from puzzlec.backends.matrix import Matrix
from puzzlec.compiler.ragged import Ragged

LONGEST_CALL = 1 << 25
SHORTEST_RUN = 1 << 22


def luby(index: int) -> int:
    """Term `index` of 1, 1, 2, 1, 1, 2, 4, ..., counting from 1."""
    while index & (index + 1):
        index -= (1 << index.bit_length() - 1) - 1
    return (index + 1) // 2


class FirstCover:
    """The cover found depends on the matrix and the seed, and not on how time is sliced."""

    def __init__(self, matrix: Matrix, seed: int = 0) -> None:
        self.finished = False
        self.nodes = 0
        self._worker = Worker(tabulate(matrix))
        self._random = np.random.default_rng(seed)
        self._unit = SHORTEST_RUN + 200 * len(matrix.items.values)
        self._runs = self._work_left = 0
        self._part = Part()

    def advance(self, seconds: float) -> Ragged:
        deadline = perf_counter() + seconds
        while not self.finished:
            if self._work_left <= 0:
                self._restart()
            outcome = self._worker.run(self._part, min(self._work_left, LONGEST_CALL), True, 1)
            self.nodes += outcome.nodes
            self._work_left -= outcome.work
            if len(outcome.covers) or outcome.rest is None:
                self.finished = True
                return outcome.covers
            self._part = outcome.rest
            if perf_counter() >= deadline:
                break
        return Ragged.of([])

    def _restart(self) -> None:
        self._runs += 1
        self._part, self._work_left = Part(), self._unit * luby(self._runs)
        if self._runs > 1:
            self._worker.prefer(self._random.permutation(self._worker.tables.option_count))
