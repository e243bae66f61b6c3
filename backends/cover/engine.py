"""The cover engine as a back end: its methods, and how time is shared among them."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cached_property

from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.native import loader
from puzzlec.backends.cover.runs import FrontierRun, RestartRun, SearchRun
from puzzlec.backends.protocol import Backend, Goal, Run, Task
from puzzlec.backends.race import Contender, Race

_HEAD_START = 0.03  # most searches end within this, and then nothing else need be set up
_SET_UP_SECONDS = 4e-6  # for each entry of a model that has many helper variables
_PATIENT_SECONDS = 10
_UNREACHABLE_SECONDS = 1e5


class Methods:
    """Its own contenders' shares add up to about 1."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._loading: Future[None] | None = None
        self.search = Contender(
            self._when_loaded(lambda: task.search or SearchRun.of(self.prepared, task))
        )
        restarts = Contender(self._when_loaded(lambda: RestartRun(self.prepared, task.goal)))
        frontier = self._when_loaded(lambda: FrontierRun(self.prepared, task.goal))
        self.frontier = Contender(frontier, self._frontier_share, delay=_HEAD_START)
        if task.goal is Goal.FIRST:
            # Restarts find a solution sooner, but only the planned search is quick to rule one out.
            self.search.share, self.search.delay = lambda: 0.4, 2 * _HEAD_START
            restarts.share = lambda: 0.6
            self.frontier.share = lambda: self._frontier_share() / 3
            self.frontier.delay = 10 * _HEAD_START
            self.own = [restarts, self.search, self.frontier]
        elif task.goal is Goal.LIST:
            restarts.share, restarts.delay = self._restart_share, 2 * _HEAD_START
            self.own = [self.search, restarts]
        else:
            self.search.share = lambda: 1 - self._frontier_share() if self.frontier.run else 0.5
            self.own = [self.search, self.frontier]
        self.contenders = list(self.own)
        if rival := task.rival:
            self.rival = Contender(
                self._when_loaded(lambda: rival), self._rival_share, 3 * _HEAD_START
            )
            self.contenders.append(self.rival)
            if (set_up := _SET_UP_SECONDS * len(task.model.counts.weights)) > 1:
                self.rival.delay = 0.0
                for contender in self.own:
                    contender.delay += set_up

    @cached_property
    def prepared(self) -> Prepared:
        search = self.task.search
        return search.prepared if isinstance(search, SearchRun) else Prepared.of(self.task.model)

    def _when_loaded(self, make: Callable[[], Run]) -> Callable[[], Run | None]:
        def start() -> Run | None:
            if self._loading is None and loader.is_compiled():
                return make()
            if self._loading is None:
                self._loading = _in_background(lambda: loader.load(self.task.announce))
            if not wait([self._loading], 0.05).done:
                return None
            self._loading.result()
            return make()

        return start

    @property
    def search_time_left(self) -> float:
        return self.search.run.time_left if isinstance(self.search.run, SearchRun) else 0.0

    @property
    def solutions_expected(self) -> float:
        return self.search.run.solutions_expected if isinstance(self.search.run, SearchRun) else 0.0

    def _restart_share(self) -> float:
        """They only tide a listing over until the search itself yields."""
        return 0.0 if self.search.total else 0.5 if self.search_time_left > 10 else 0.02

    def _rival_share(self) -> float:
        """Until it can give a forecast it gets less and less."""
        if (outlook := getattr(self.task.rival, "outlook", None)) is None:
            return 0.02 + 1 / (1 + 5 * self.rival.spent) ** 2
        is_ahead = not self.search.run or outlook[1] < self.search_time_left
        return 0.02 + is_ahead * 20 / (1 + float(outlook[1]) / _PATIENT_SECONDS) ** 2

    def _frontier_share(self) -> float:
        """It falls steeply as its own forecast nears that of the search."""
        run, spent, rival = self.frontier.run, self.frontier.spent, self.search_time_left
        needed = _HEAD_START
        if isinstance(run, FrontierRun):
            frontier = run.frontier
            if (
                frontier.gave_up
                or frontier.finished
                or (frontier.hopeless and rival < _UNREACHABLE_SECONDS)
            ):
                return 0.0
            needed = spent * (1 + frontier.states_left / max(frontier.states, 1))
        return 0.01 + 0.95 / (1 + 5 * needed / max(rival, 1e-3)) ** 2


def _in_background(work: Callable[[], None]) -> Future[None]:
    """On a daemon thread, which unlike an executor's does not hold up the program's exit."""
    future: Future[None] = Future()

    def run() -> None:
        try:
            work()
            future.set_result(None)
        except Exception as fault:
            future.set_exception(fault)

    threading.Thread(target=run, daemon=True).start()
    return future


class CoverEngine(Backend):
    def start(self, task: Task) -> Run:
        return Race(task, Methods(task).contenders)
