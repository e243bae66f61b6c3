"""Runs a search's parts on a Dask cluster.

A task is a pure function of its parts, so Dask may run it again when a worker dies. Its result is
added once, here, and until then its parts count as still to do.
"""

from __future__ import annotations

import pickle
import threading
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.runner import Result, Runner
from puzzlec.backends.cover.search.search import Search, Snapshot
from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.ragged import Ragged

_TASK_WORK = 0.5
_STEP_SECONDS = 0.05  # the longest wait for a result
_TASKS_A_THREAD = 2  # one waits while one runs
_MOST_PARTS_A_TASK = 64

_on_this_thread = threading.local()


def _search_parts(search: bytes, parts: bytes) -> Result:
    """Both come pickled, as Dask is slow to search plain data for tasks."""
    if getattr(_on_this_thread, "search", None) != search:
        _on_this_thread.runner = Runner.of(*pickle.loads(zlib.decompress(search)))
        _on_this_thread.search = search
    runner: Runner = _on_this_thread.runner
    return runner.run(pickle.loads(parts), _TASK_WORK)


def connect(address: str) -> AbstractContextManager[Any]:
    try:
        from puzzlec.backends.cover.dask_client import connected
    except ImportError:
        help = 'in the clone: pip install ".[cluster]"'
        raise error("a cluster needs the package `distributed`", None, help) from None
    return connected(address)


def _lost_scheduler() -> PuzzleError:
    help = "start it again, and repeat the command; --checkpoint keeps finished work"
    return error("the connection to the Dask scheduler was lost", None, help)


class ClusterSearch(Search):
    """Plans here, and searches there. Results are taken as they come, so runs differ."""

    def __init__(
        self,
        client: Any,
        prepared: Prepared,
        listing: bool,
        snapshot: Snapshot | None,
        announce: Callable[[str], None],
    ) -> None:
        super().__init__(
            prepared.matrix, prepared.symmetries, 1, listing, snapshot, prepared.orders
        )
        self._client, self._announce = client, announce
        search = (prepared.matrix, prepared.symmetries, listing)
        self._search = zlib.compress(pickle.dumps(search), 1)
        self._under_way: dict[Any, list[Part]] = {}
        self._had_workers = True

    def _search_step(self) -> Ragged:
        from distributed import wait

        from puzzlec.backends.cover.dask_client import FAULTS

        try:
            if self._client.is_cut_off():  # reconnecting would not bring our tasks back
                raise _lost_scheduler()
            self._submit()
            if self._under_way:  # splitting may have shown that nothing is left
                with suppress(TimeoutError), self._client.as_current():
                    wait(list(self._under_way), _STEP_SECONDS, return_when="FIRST_COMPLETED")
            return self._collect()
        except FAULTS as fault:
            if self._client.is_cut_off(fault):
                raise _lost_scheduler() from None
            help = "every worker needs this release of puzzlec; --checkpoint keeps finished work"
            raise error(f"the cluster failed: {fault!r}", None, help) from None

    def _submit(self) -> None:
        threads = sum(self._client.nthreads().values())
        if not threads and self._had_workers:
            self._announce("The cluster has no workers; waiting for one.")
        self._had_workers = bool(threads)
        capacity = _TASKS_A_THREAD * max(threads, 1)
        taken = [part for parts in self._under_way.values() for part in parts]
        busy = set(taken)
        waiting = [part for part in self._state.parts if part not in busy]
        if len(waiting) < 2 * capacity:
            waiting = self._runner.split(waiting, 4 * capacity)
            self._state = Snapshot(self._state.tally, [*taken, *waiting])
        for first in range(min(capacity - len(self._under_way), len(waiting))):
            parts = waiting[first::capacity][:_MOST_PARTS_A_TASK]
            task = self._client.submit(_search_parts, self._search, pickle.dumps(parts), pure=False)
            self._under_way[task] = parts

    def _collect(self) -> Ragged:
        tally, parts, batches = self._state.tally, self._state.parts, []
        for task in [task for task in self._under_way if task.done()]:
            done = set(self._under_way.pop(task))
            # A result that was lost with its worker is not waited for; its parts go out again.
            with suppress(TimeoutError):
                result: Result = task.result(timeout=0.5)
                tally += result.tally
                self.nodes += result.nodes
                self.work += result.work
                parts = [*(part for part in parts if part not in done), *result.parts]
                batches.append(result.covers)
        self._state = Snapshot(tally, parts)
        return Ragged.joined(batches)

    def close(self) -> None:
        super().close()
        self._under_way.clear()  # Dask drops a task when its future is gone
