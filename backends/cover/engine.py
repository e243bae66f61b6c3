"""The cover engine as a back end: a Model goes in, and its literals come out."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cached_property

import numpy as np

from puzzlec.backends.cover import machine
from puzzlec.backends.cover.frontier import Frontier
from puzzlec.backends.cover.restarts import FirstCover
from puzzlec.backends.cover.search import Search
from puzzlec.backends.covering import covering
from puzzlec.backends.matrix import Matrix
from puzzlec.backends.protocol import NOTHING, Backend, Goal, Run, Task
from puzzlec.backends.race import Contender, Race
from puzzlec.compiler.model import TRUE, Model
from puzzlec.compiler.ragged import Ints, Ragged
from puzzlec.grammar import limits

_SMALLEST_HUB = 3


class Prepared:
    """A Model as the engine's methods take it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.covering = covering(model, mirror_lower_bounds=True)
        self.matrix, self._origins = _with_hubs(self.covering.matrix, self.covering.origins)

    def literals(self, covers: Ragged) -> Ragged:
        literals = covers.holding(self.covering.literals[covers.values])
        return literals.where(literals.values > TRUE)

    @cached_property
    def orders(self) -> list[Ints]:
        items = np.flatnonzero(self.matrix.primary)
        items = items[np.argsort(self._origins[items])]
        known = self._origins[items]
        return [items[np.searchsorted(known, o[np.isin(o, known)])] for o in self.model.orders]

    @cached_property
    def symmetries(self) -> Ints:
        """On options. If the passes treated a fact and its image unalike, there are none."""
        model, size = self.model, self.matrix.option_count
        identity = np.arange(size)[None]
        if model.symmetries is None or len(model.symmetries) == 1:
            return identity
        options = np.full(model.literal_count, -1)
        options[self.covering.literals] = np.arange(size)
        options[: TRUE + 1] = -1
        own = options[model.facts]
        live = own >= 0
        images = own[model.symmetries[:, live]]
        table = np.full((len(images), size), -1)
        table[:, own[live]] = images
        if (images < 0).any() or (table[:, own[live]] != images).any():
            return identity
        return np.array(list({row.tobytes(): row for row in table}.values()))


def _with_hubs(matrix: Matrix, origins: Ints) -> tuple[Matrix, Ints]:
    """Gathers the many two-option conflicts of one option into one item of two colours."""
    items = matrix.items
    is_pair = (
        (items.lengths == 2)
        & (matrix.low == 0)
        & (items.sums(matrix.colours + matrix.weights) == 2)
    )
    pairs = np.flatnonzero(is_pair)
    ends = items.take(pairs).values.reshape(-1, 2)
    degrees = np.bincount(ends.ravel(), minlength=matrix.option_count)
    swap = degrees[ends[:, 0]] < degrees[ends[:, 1]]
    hubs, spokes = np.where(swap[:, None], ends[:, ::-1], ends).T
    gathered = np.bincount(hubs, minlength=matrix.option_count)[hubs] >= _SMALLEST_HUB
    if not gathered.any():
        return matrix, origins
    size = matrix.option_count
    centres, rows = np.unique(hubs[gathered], return_inverse=True)
    keys = np.concatenate(
        [rows * size + spokes[gathered], np.arange(len(centres)) * size + centres]
    )
    rows, options = np.divmod(np.unique(keys), size)
    kept = np.setdiff1d(np.arange(len(items)), pairs[gathered])
    entries, none = items.entries(kept).values, np.zeros_like(centres)
    merged = Matrix(
        option_count=size,
        items=Ragged.joined([items.take(kept), Ragged.grouped(rows, options, len(centres))]),
        weights=np.concatenate([matrix.weights[entries], np.ones_like(options)]),
        colours=np.concatenate([matrix.colours[entries], 1 + (options == centres[rows])]),
        low=np.concatenate([matrix.low[kept], none]),
        high=np.concatenate([matrix.high[kept], none + 1]),
        deferred=np.concatenate([matrix.deferred[kept], none > 0]),
    )
    return merged, np.concatenate([origins[kept], none - 1])


class SearchRun:
    def __init__(self, prepared: Prepared, task: Task) -> None:
        self.prepared, self.goal = prepared, task.goal
        listing = task.goal is not Goal.COUNT
        self.search = Search(prepared.matrix, prepared.symmetries, task.jobs, listing)
        self.finished = False
        self.total = 0

    def advance(self, seconds: float) -> Ragged:
        covers = self.search.advance(seconds)
        self.total = self.search.total
        self.finished = self.search.finished or (self.goal is Goal.FIRST and len(covers) > 0)
        return self.prepared.literals(covers)

    def close(self) -> None:
        self.search.close()


class RestartRun:
    def __init__(self, prepared: Prepared) -> None:
        self.prepared, self.restarts = prepared, FirstCover(prepared.matrix)
        self.finished = False
        self.total = 0

    def advance(self, seconds: float) -> Ragged:
        covers = self.restarts.advance(seconds)
        self.finished, self.total = self.restarts.finished, len(covers)
        return self.prepared.literals(covers)

    def close(self) -> None:
        pass


class FrontierRun:
    def __init__(self, prepared: Prepared) -> None:
        self.frontier = Frontier(prepared.matrix, prepared.orders, limits.MEMORY.value << 20)
        self.finished = False
        self.total = 0

    def advance(self, seconds: float) -> Ragged:
        self.frontier.advance(seconds)
        self.finished, self.total = self.frontier.finished, self.frontier.total
        return NOTHING

    def close(self) -> None:
        pass


class Methods:
    """The engine's methods for a task, and how time is shared among them."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._loading: Future[None] | None = None
        self.search = Contender(self._when_loaded(lambda: SearchRun(self.prepared, task)))
        self.contenders = [self.search]
        if task.goal is Goal.FIRST:
            self.search.share = lambda: 0.3
            self.search.delay = 0.05
            self.contenders.insert(
                0, Contender(self._when_loaded(lambda: RestartRun(self.prepared)))
            )
        elif task.goal is Goal.COUNT:
            self.frontier = Contender(
                self._when_loaded(lambda: FrontierRun(self.prepared)), delay=0.02
            )
            self.frontier.share = self._frontier_share
            self.contenders.append(self.frontier)

    @cached_property
    def prepared(self) -> Prepared:
        return Prepared(self.task.model)

    def _when_loaded(self, make: Callable[[], Run]) -> Callable[[], Run | None]:
        def start() -> Run | None:
            if self._loading is None and machine.is_compiled():
                return make()
            if self._loading is None:
                self._loading = _in_background(lambda: machine.load(self.task.announce))
            if not wait([self._loading], 0.05).done:
                return None
            self._loading.result()
            return make()

        return start

    @property
    def search_time_left(self) -> float:
        """A rough forecast, in seconds."""
        run = self.search.run
        done = run.search.progress if isinstance(run, SearchRun) else 0.0
        return self.search.spent * (1 - done) / max(done, 1e-30)

    def _frontier_share(self) -> float:
        run = self.frontier.run
        if isinstance(run, FrontierRun) and run.frontier.gave_up:
            return 0.0
        return 4.0 if self.search_time_left > 100 else 0.1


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
