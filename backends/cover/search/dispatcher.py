"""Feeds a search's parts through a pipeline, the largest first, a short task at a time."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import partial

from puzzlec.backends.cover.parallel.pipeline import Pipeline
from puzzlec.backends.cover.search.parts import Part, PartQueue
from puzzlec.backends.cover.search.runner import MOST_LISTED, Result, Runner
from puzzlec.backends.cover.work import SHORTEST_STEP

# The order of a listing shows, so its window cannot depend on the number of threads.
LISTING_WINDOW = 32
TASKS_A_THREAD = 6  # so that one slow task at the head of the window leaves no thread idle


class Dispatcher:
    """The *window* is the most tasks that may be in flight. It widens by one with each result."""

    def __init__(self, runner: Runner, parts: Sequence[Part], jobs: int) -> None:
        self._pipeline = Pipeline[Runner, Result](jobs, runner, runner.twin)
        self._waiting, self._in_flight = PartQueue(parts), deque[Part]()
        self._tuning = runner.workspace.tuning()
        self._window = 1
        if runner.listing:
            self._widest = LISTING_WINDOW
        else:
            self._widest = TASKS_A_THREAD * jobs if jobs > 1 else 1
        self.batch_size = 1  # covers; the first ones should not wait for many more

    @property
    def finished(self) -> bool:
        return not self._in_flight and not self._waiting

    @property
    def parts(self) -> list[Part]:
        """All that is left. A task in flight counts as not begun."""
        return [*self._in_flight, *self._waiting]

    def next_result(self, work: float) -> Result:
        """That of the oldest task. New tasks are given at most this much work."""
        self._fill_window(work)
        result = self._pipeline.take()
        self._in_flight.popleft()
        self._tuning = result.tuning
        self._window = min(self._window + 1, self._widest)
        if len(result.covers):
            self.batch_size = min(4 * self.batch_size, MOST_LISTED)
        for rest in result.parts:
            is_scarce = self._part_count + 1 < self._window
            halves = rest.halves() if is_scarce else None
            for part in halves or [rest]:
                self._waiting.push(part)
        self._fill_window(work)  # for the threads to work on while the caller is away
        return result

    def close(self) -> None:
        self._pipeline.close()

    @property
    def _part_count(self) -> int:
        return len(self._in_flight) + len(self._waiting)

    def _fill_window(self, work: float) -> None:
        # Only between tasks is a part halved or the window widened, so until then tasks are short.
        supply = min(self._part_count, self._window) / self._widest
        work = max(work * supply, min(work, SHORTEST_STEP))
        while self._waiting and len(self._in_flight) < self._window:
            part = self._waiting.pop()
            self._in_flight.append(part)
            self._pipeline.submit(
                partial(
                    Runner.call, part=part, work=work, tuning=self._tuning, covers=self.batch_size
                )
            )
