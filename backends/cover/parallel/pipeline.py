"""Runs tasks on threads, and gives their results in the order of submission.

If each task is a pure function, and the caller decides what to submit from the results that it has
taken, then neither the number of threads nor their timing can show in anything that it computes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

Memory = TypeVar("Memory")
Output = TypeVar("Output")


class Pipeline(Generic[Memory, Output]):
    """A task borrows scratch memory, which `allocate` makes when none is idle.

    With one job, a task runs only when its result is taken, on the caller's thread.
    """

    def __init__(self, jobs: int, first: Memory, allocate: Callable[[], Memory]) -> None:
        self._threads = ThreadPoolExecutor(jobs, "puzzlec-search") if jobs > 1 else None
        self._idle, self._allocate = [first], allocate
        self._results: deque[Callable[[], Output]] = deque()

    def __len__(self) -> int:
        """The tasks in flight: submitted, and not yet taken."""
        return len(self._results)

    def submit(self, task: Callable[[Memory], Output]) -> None:
        # A lone task is not worth a thread, so a short search starts none.
        if self._threads and self._results:
            self._results.append(self._threads.submit(self._run, task).result)
        else:
            self._results.append(partial(self._run, task))

    def take(self) -> Output:
        """The result of the oldest task in flight."""
        return self._results.popleft()()

    def close(self) -> None:
        """Drops the tasks in flight, and waits only for those that are running."""
        self._results.clear()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)

    def _run(self, task: Callable[[Memory], Output]) -> Output:
        try:
            memory = self._idle.pop()
        except IndexError:
            memory = self._allocate()
        output = task(memory)
        self._idle.append(memory)
        return output
