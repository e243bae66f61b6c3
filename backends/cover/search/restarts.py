"""Finds one cover by short searches in random orders, so that no bad start is fatal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import tabulate
from puzzlec.backends.cover.parallel.pipeline import Pipeline
from puzzlec.backends.cover.search.branching import ordered_rules
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.workspace import Outcome, Tuning, Workspace
from puzzlec.backends.cover.work import operations_in, set_up_work, step_work
from puzzlec.basics.ragged import Ints, Ragged, ints

SHORTEST_ATTEMPT = 1 << 22  # operations, beside what it takes to descend
WIDEST_WINDOW = 8  # attempts under way at once; more would starve the long ones
ATTEMPTS_TO_WIDEN = 2


def luby(index: int) -> int:
    """Term `index` of 1, 1, 2, 1, 1, 2, 4, ..., counting from 1."""
    while index & (index + 1):
        index -= (1 << index.bit_length() - 1) - 1
    return (index + 1) // 2


@dataclass(frozen=True, eq=False)
class _Attempt:
    """One search between two restarts. It goes on until both of its allowances are spent."""

    part: Part
    order: Ints  # of the options
    operations_left: int
    nodes_left: int

    def after(self, outcome: Outcome, rest: Part) -> _Attempt | None:
        operations = self.operations_left - outcome.operations
        nodes = self.nodes_left - outcome.nodes
        if operations <= 0 and nodes <= 0:
            return None
        return replace(self, part=rest, operations_left=operations, nodes_left=nodes)


_Report = tuple[_Attempt, Outcome, Tuning]


def _pursue(attempt: _Attempt, operations: int, tuning: Tuning, workspace: Workspace) -> _Report:
    workspace.tune(tuning)
    workspace.prefer(attempt.order)
    outcome = workspace.run(attempt.part, operations, listing=True, covers=1)
    return attempt, outcome, workspace.tuning()


class FirstCover:
    """Its steps, and the cover found, depend on the matrix and the seed but not on `jobs`."""

    def __init__(
        self, matrix: Matrix, seed: int = 0, orders: Sequence[Ints] = (), jobs: int = 1
    ) -> None:
        self.finished = False
        self.nodes = 0
        self.work = set_up_work(matrix)  # summed over the threads
        self._tables, self._orders = tabulate(matrix), orders
        self._seed, self._jobs = seed, jobs
        self._unit = SHORTEST_ATTEMPT + 200 * len(matrix.items.values)
        self._attempts_begun = int(seed != 0)  # only seed 0 starts with a plain search
        self._attempts_ended = 0
        self._pipeline: Pipeline[Workspace, _Report] | None = None

    def step(self) -> Ragged:
        """The cover, in the step that finds it. If that finishes without one, there is none."""
        limit = self.work + step_work(self.work)
        try:
            while not self.finished and self.work < limit:
                if len(covers := self._take_result()):
                    return covers
        except BaseException:
            self.close()
            raise
        return Ragged.of([])

    def close(self) -> None:
        """Stops the threads, and drops the attempts under way."""
        pipeline, self._pipeline = self._pipeline, None
        if pipeline is not None:
            pipeline.close()

    def _take_result(self) -> Ragged:
        if self._pipeline is None:
            allocate = partial(Workspace, self._tables)
            workspace = allocate()
            self._pipeline = Pipeline(self._jobs, workspace, allocate)
            self._pipeline.submit(self._task(self._new_attempt(), workspace.tuning()))
        pipeline = self._pipeline
        attempt, outcome, tuning = pipeline.take()
        self.nodes += outcome.nodes
        self.work += outcome.work
        if len(outcome.covers) or outcome.rest is None:
            self.finished = True
            self.close()
            return outcome.covers
        if continued := attempt.after(outcome, outcome.rest):
            pipeline.submit(self._task(continued, tuning))
        else:
            self._attempts_ended += 1
        while len(pipeline) < min(1 + self._attempts_ended // ATTEMPTS_TO_WIDEN, WIDEST_WINDOW):
            pipeline.submit(self._task(self._new_attempt(), tuning))
        return outcome.covers

    def _task(self, attempt: _Attempt, tuning: Tuning) -> Callable[[Workspace], _Report]:
        wanted = attempt.operations_left if attempt.operations_left > 0 else self._unit
        longest = tuning.worthwhile(operations_in(step_work(self.work)))
        return partial(_pursue, attempt, min(wanted, longest), tuning)

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    @cached_property
    def _rules(self) -> list[Ints]:
        gentle, strict = ordered_rules(self._tables, self._orders)
        return [ints(), gentle, ints(), strict]

    def _new_attempt(self) -> _Attempt:
        """After the plain search, each length of attempt is tried with every rule."""
        length, part, order = 1, Part(), ints()
        if self._attempts_begun:
            turn, rule = divmod(self._attempts_begun - 1, len(self._rules))
            length, part = luby(turn + 1), Part(delays=self._rules[rule])
            order = self._random.permutation(self._tables.option_count)
        self._attempts_begun += 1
        # However dear its nodes, an attempt is long enough to reach a cover.
        return _Attempt(part, order, length * self._unit, 2 * self._tables.primary_count)
