"""Counts or lists every cover, in short steps, on any number of threads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import tabulate
from puzzlec.backends.cover.search.dispatcher import Dispatcher
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.planner import MOST_EFFORT, Planner
from puzzlec.backends.cover.search.runner import MOST_LISTED, Result, Runner
from puzzlec.backends.cover.work import set_up_work, step_work
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.symmetry.groups import Group

TINY_WORK = 1.5e-4  # a search that ends within this is not planned
LISTING_EFFORT = 1 << 27  # the first covers should not wait long for a plan


class Snapshot(NamedTuple):
    """The count is `tally` plus the weights of the covers in `parts`."""

    tally: Fraction
    parts: Sequence[Part]


class Search:
    """`symmetries` is a group of permutations of the options that preserves the set of covers.

    It has a row for each, and -1 in the columns of helper options, which listed covers leave out.
    `orders` suggests orders of some primary items, in which it may pay to fill them.

    The steps of a listing are the same on every run, and for every number of jobs.
    """

    def __init__(
        self,
        matrix: Matrix,
        symmetries: Ints,
        jobs: int = 1,
        listing: bool = False,
        snapshot: Snapshot | None = None,
        orders: Sequence[Ints] = (),
    ) -> None:
        self.nodes = 0
        self.work = set_up_work(matrix)  # summed over the threads
        self._tables, self._group = tabulate(matrix), Group.of(symmetries)
        self._jobs, self._listing, self._orders = max(jobs, 1), listing, orders
        self._state = Snapshot(*snapshot) if snapshot else Snapshot(Fraction(), [Part()])
        for part in self._state.parts:
            part.check(matrix.option_count)
        self.planned = [part.is_whole for part in self._state.parts] != [True]
        self._own_runner: Runner | None = None
        self._planning: Iterator[None] | None = None
        self._dispatcher: Dispatcher | None = None

    @property
    def finished(self) -> bool:
        return not self._state.parts

    @property
    def total(self) -> int:
        """The number of covers once finished, and a lower bound on it before."""
        tally = self._state.tally
        if self.finished and tally.denominator != 1:
            raise ValueError("the symmetries do not preserve the covers")
        return ceil(tally)

    @property
    def progress(self) -> float:
        """Roughly the share of the search that is done. It says nothing until `planned`."""
        return max(1 - sum(part.share_left for part in self._state.parts), 0.0)

    def snapshot(self) -> Snapshot:
        """All that is needed to go on from the end of the last `step` that returned."""
        return Snapshot(self._state.tally, list(self._state.parts))

    def step(self) -> Ragged:
        """Searches on, and returns the new covers if listing. If it raises, it has no effect."""
        try:
            if self.finished:
                return Ragged.of([])
            return self._search_step() if self.planned else self._planning_step()
        except BaseException:
            self.close()  # the next step starts afresh from the snapshot
            raise

    def plan(self) -> None:
        """Prepares the parts without searching them, so that a snapshot can be shared out."""
        if not self.planned:
            for _ in self._plan_gradually():
                pass

    def close(self) -> None:
        """Stops the threads, which may be working ahead, and frees the working memory."""
        dispatcher = self._dispatcher
        self._own_runner = self._planning = self._dispatcher = None
        if dispatcher:
            dispatcher.close()

    @property
    def _runner(self) -> Runner:
        if self._own_runner is None:
            self._own_runner = Runner(self._tables, self._group, self._listing)
        return self._own_runner

    def _search_step(self) -> Ragged:
        if self._dispatcher is None:
            self._dispatcher = Dispatcher(self._runner, self._state.parts, self._jobs)
        dispatcher, task_work = self._dispatcher, step_work(self.work)
        # A count's steps may depend on the threads, and so can last as long on any number.
        work_left = task_work * (1 if self._listing else self._jobs)
        covers_left, room_left = dispatcher.batch_size, MOST_LISTED
        results = []
        while not dispatcher.finished and min(work_left, covers_left, room_left) > 0:
            result = dispatcher.next_result(task_work)
            results.append(result)
            work_left -= result.work
            covers_left -= len(result.covers)
            room_left -= len(result.covers.values)
        if dispatcher.finished:
            self.close()
        return self._accept(Result.joined(results, dispatcher.parts))

    def _accept(self, result: Result) -> Ragged:
        self.nodes += result.nodes
        self.work += result.work
        self._state = Snapshot(self._state.tally + result.tally, result.parts)
        return result.covers

    def _planning_step(self) -> Ragged:
        if self._planning is None:
            attempt = self._runner.call(Part(), TINY_WORK, self._runner.workspace.tuning())
            if not attempt.parts:
                self.planned = True
                return self._accept(attempt)
            self.work += attempt.work
            self._planning = self._plan_gradually()
        limit = self.work + step_work(self.work)
        for _ in self._planning:
            if self.work >= limit:
                break
        return Ragged.of([])

    def _plan_gradually(self) -> Iterator[None]:
        effort = LISTING_EFFORT if self._listing else MOST_EFFORT
        planner = Planner(self._runner.workspace, self._group, self._orders, effort)
        work_before = self.work
        for _ in planner.steps():
            self.work = work_before + planner.work
            yield
        self._state, self.planned = Snapshot(self._state.tally, planner.parts), True
