"""Each of the cover engine's methods as a Run, which speaks in a model's facts."""

from __future__ import annotations

from functools import cached_property

from puzzlec.backends.cover.frontier.counter import Frontier
from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.search.estimate import Estimate, estimate
from puzzlec.backends.cover.search.restarts import FirstCover
from puzzlec.backends.cover.search.search import Search
from puzzlec.backends.solver import NOTHING, Goal, Outlook, Run
from puzzlec.basics import limits
from puzzlec.basics.ragged import Ragged
from puzzlec.compiler.flat.model import FlatModel

_PROBING_WORK = 0.004
_TELLING_PROGRESS = 0.005  # before so much is done, probes forecast better than the rate so far


class SearchRun(Run):
    def __init__(self, model: FlatModel, prepared: Prepared, search: Search, goal: Goal) -> None:
        self.search = search
        self._model, self._prepared, self._goal = model, prepared, goal
        self.total = search.total
        self._done_before = self._done  # a resumed search starts above 0
        self._work_since_planning = 0.0

    @cached_property
    def _probed(self) -> Estimate:
        prepared = self._prepared
        return estimate(prepared.matrix, prepared.symmetries, _PROBING_WORK, prepared.orders)

    @property
    def _done(self) -> float:
        return self.search.progress if self.search.planned else 0.0

    def outlook(self) -> Outlook:
        done, work = self._done, self._work_since_planning
        if done - self._done_before > _TELLING_PROGRESS:
            whole, solutions = work / (done - self._done_before), self.total / done
        else:
            whole = max(self._probed.work, work / _TELLING_PROGRESS)
            solutions = self._probed.solutions
        return Outlook(done, whole * (1 - done), solutions)

    def step(self) -> Ragged:
        was_planned = self.search.planned
        covers = self.search.step()
        if was_planned:
            self._work_since_planning += self.search.work - self.work
        self.work, self.total = self.search.work, self.search.total
        self.finished = self.search.finished or (self._goal is Goal.FIRST and len(covers) > 0)
        return self._model.facts_of(self._prepared.literals(covers)) if len(covers) else NOTHING

    def close(self) -> None:
        self.search.close()


class RestartRun(Run):
    """For a listing it finds cover after cover, with repeats, and so can only finish on none."""

    def __init__(self, model: FlatModel, prepared: Prepared, goal: Goal, jobs: int) -> None:
        self._model, self._prepared, self._goal, self._jobs = model, prepared, goal, jobs
        self._seed = 0
        self._finder: FirstCover | None = None

    def step(self) -> Ragged:
        prepared = self._prepared
        work_before = self._finder.work if self._finder else 0.0
        if self._finder is None:
            self._finder = FirstCover(prepared.matrix, self._seed, prepared.orders, self._jobs)
        covers = self._finder.step()
        self.work += self._finder.work - work_before
        if not len(covers):
            self.finished = self._finder.finished
            return NOTHING
        self.total, self.finished = 1, self._goal is Goal.FIRST
        self._seed += 1
        self.close()
        return self._model.facts_of(prepared.literals(covers))

    def close(self) -> None:
        if self._finder:
            self._finder.close()
        self._finder = None


class FrontierRun(Run):
    """It finds no solution, so unless counting it can only finish on none."""

    def __init__(self, prepared: Prepared, goal: Goal) -> None:
        self._goal = goal
        self.frontier = Frontier(prepared.matrix, prepared.orders, limits.MEMORY.value << 20)

    @property
    def is_of_no_use(self) -> bool:
        return self.frontier.gave_up or (self.frontier.finished and not self.finished)

    def step(self) -> Ragged:
        frontier = self.frontier
        frontier.step()
        self.work = frontier.work
        if self._goal is Goal.COUNT or not frontier.total:
            self.finished, self.total = frontier.finished, frontier.total
        return NOTHING
