"""Each of the cover engine's methods as a Run, which speaks in a model's literals."""

from __future__ import annotations

from functools import cached_property
from time import perf_counter

from puzzlec.backends.cover.frontier.counter import Frontier
from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.search.estimate import Estimate, estimate
from puzzlec.backends.cover.search.restarts import FirstCover
from puzzlec.backends.cover.search.search import Search
from puzzlec.backends.protocol import NOTHING, Goal, Task
from puzzlec.basics import limits
from puzzlec.basics.ragged import Ragged

_FORECAST_SECONDS = 0.004
_TELLING_PROGRESS = 0.005


class SearchRun:
    @staticmethod
    def of(prepared: Prepared, task: Task) -> SearchRun:
        matrix, listing = prepared.matrix, task.goal is not Goal.COUNT
        search = Search(matrix, prepared.symmetries, task.jobs, listing, orders=prepared.orders)
        return SearchRun(prepared, search, task.goal, task.jobs)

    def __init__(self, prepared: Prepared, search: Search, goal: Goal, jobs: int) -> None:
        self.prepared, self.search, self.goal = prepared, search, goal
        self.finished = False
        self.total = search.total
        self._jobs = jobs
        self._done_before = self._done
        self._searched = 0.0  # seconds, without the planning

    @cached_property
    def _forecast(self) -> Estimate:
        prepared = self.prepared
        return estimate(prepared.matrix, prepared.symmetries, _FORECAST_SECONDS, prepared.orders)

    @property
    def _done(self) -> float:
        return self.search.progress if self.search.planned else 0.0

    @property
    def time_left(self) -> float:
        """A rough forecast, in seconds."""
        if (gain := self._done - self._done_before) > _TELLING_PROGRESS:
            return self._searched * (1 - self._done) / gain
        whole = max(self._forecast.seconds / self._jobs, self._searched / _TELLING_PROGRESS)
        return whole * (1 - self._done)

    @property
    def outlook(self) -> tuple[float, float]:
        return self._done, self.time_left

    @property
    def solutions_expected(self) -> float:
        done = self._done
        return self.total / done if done > _TELLING_PROGRESS else self._forecast.solutions

    def advance(self, seconds: float) -> Ragged:
        deadline = perf_counter() + seconds
        while True:
            started, was_planned = perf_counter(), self.search.planned
            covers = self.search.step()
            self._searched += (perf_counter() - started) * was_planned
            if len(covers) or self.search.finished or perf_counter() >= deadline:
                break
        self.total = self.search.total
        self.finished = self.search.finished or (self.goal is Goal.FIRST and len(covers) > 0)
        return self.prepared.literals(covers)

    def close(self) -> None:
        self.search.close()


class RestartRun:
    """For a listing it finds cover after cover, with repeats, and so can only finish on none."""

    def __init__(self, prepared: Prepared, goal: Goal) -> None:
        self.prepared, self.goal = prepared, goal
        self.finished = False
        self.total = self._seed = 0
        self._restarts: FirstCover | None = None

    def advance(self, seconds: float) -> Ragged:
        prepared = self.prepared
        restarts = self._restarts or FirstCover(prepared.matrix, self._seed, prepared.orders)
        deadline, covers = perf_counter() + seconds, restarts.step()
        while not restarts.finished and perf_counter() < deadline:
            covers = restarts.step()
        self.finished = restarts.finished and (self.goal is Goal.FIRST or not len(covers))
        self.total = max(self.total, len(covers))
        self._restarts, self._seed = None if len(covers) else restarts, self._seed + len(covers)
        return prepared.literals(covers)

    def close(self) -> None:
        self._restarts = None


class FrontierRun:
    """It finds no solution, so unless counting it can only finish on none."""

    def __init__(self, prepared: Prepared, goal: Goal) -> None:
        self.goal = goal
        self.frontier = Frontier(prepared.matrix, prepared.orders, limits.MEMORY.value << 20)
        self.finished = False
        self.total = 0

    def advance(self, seconds: float) -> Ragged:
        deadline = perf_counter() + seconds
        self.frontier.step()
        while not (self.frontier.finished or self.frontier.gave_up) and perf_counter() < deadline:
            self.frontier.step()
        if self.goal is Goal.COUNT or not self.frontier.total:
            self.finished, self.total = self.frontier.finished, self.frontier.total
        return NOTHING

    def close(self) -> None:
        pass
