"""Threads that share some parts for one slice of time."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from time import perf_counter

from puzzlec.backends.cover.search.parts import Part, PartQueue
from puzzlec.backends.cover.search.runner import LONGEST_CALL, MOST_LISTED, Result, Runner
from puzzlec.basics.ragged import Ragged

SHORT_CALL = 0.001  # seconds; while another thread may be waiting for a share of this part


class Crew:
    """Each thread takes the largest part, and halves its own whenever the spare ones run low."""

    def __init__(self, parts: Sequence[Part], deadline: float, batch_size: int) -> None:
        self._queue = PartQueue(parts)
        self._deadline = deadline
        self._batch_size = batch_size  # covers, after which to stop
        self._changed = threading.Condition()
        self._total = Result()
        self._batches: list[Ragged] = []
        self._cover_count = self._listed = self._busy = 0
        self._stopping = False
        self._failure: BaseException | None = None

    def run(self, runners: Sequence[Runner]) -> Result:
        spares = len(runners) - 1
        threads = []
        try:
            for runner in runners[1:]:
                thread = threading.Thread(target=self._work, args=(runner, spares), daemon=True)
                thread.start()
                threads.append(thread)
            self._work(runners[0], spares)
        finally:
            self._stop()
            for thread in threads:
                thread.join()
        if self._failure:
            raise self._failure
        self._total.covers, self._total.parts = Ragged.joined(self._batches), list(self._queue)
        return self._total

    def _stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()

    def _work(self, runner: Runner, spares: int) -> None:
        try:
            while part := self._take():
                while part:
                    longest = SHORT_CALL if len(self._queue) < spares else LONGEST_CALL
                    seconds = min(self._deadline - perf_counter(), longest)
                    part = self._report(runner.call(part, seconds, self._batch_size), spares)
        except BaseException as error:  # raised again by `run`, in the caller's thread
            self._failure = error
            self._stop()

    def _take(self) -> Part | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._stopping or not self._busy)
            if self._stopping or not self._queue:
                return None
            self._busy += 1
            return self._queue.pop()

    def _report(self, result: Result, spares: int) -> Part | None:
        """Adds up a result. Returns the part that its thread should go on with, if any."""
        with self._changed:
            self._total.tally += result.tally
            self._total.nodes += result.nodes
            if len(result.covers):
                self._batches.append(result.covers)
                self._cover_count += len(result.covers)
                self._listed += len(result.covers.values)
            full = self._cover_count >= self._batch_size or self._listed >= MOST_LISTED
            self._stopping |= full or perf_counter() >= self._deadline
            part = result.parts[0] if result.parts else None
            while part and len(self._queue) < spares and (halves := part.halves()):
                part, spare = halves
                self._queue.push(spare)
            if part and self._stopping:
                self._queue.push(part)
                part = None
            self._busy -= part is None
            self._changed.notify_all()
            return part
