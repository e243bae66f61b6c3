"""Runs an engine in short slices, so that a search can be stopped and watched."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from math import inf
from time import monotonic

from puzzlec.backends.protocol import Backend, Goal, Run, Task
from puzzlec.backends.registry import backend_named
from puzzlec.basics.ragged import Ragged
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.solution import Progress, Timeout

_SLICE = 0.25


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Driver:
    def __init__(
        self,
        backend: str | Backend = "auto",
        jobs: int | None = None,
        timeout: float | None = None,
        announce: Callable[[str], None] = lambda message: None,
        progress: Callable[[Progress], None] | None = None,
        slice_seconds: float | None = None,
    ) -> None:
        self.slice_seconds = slice_seconds or _SLICE
        self.backend = backend_named(backend) if isinstance(backend, str) else backend
        self.jobs = jobs or core_count()
        self.deadline = inf if timeout is None else monotonic() + timeout
        self.announce, self.progress = announce, progress

    def slices(
        self, model: FlatModel, goal: Goal, search: Run | None = None, rival: Run | None = None
    ) -> Iterator[tuple[Run, Ragged]]:
        if not model.is_refuted:
            task = Task(model, goal, self.jobs, self.announce, search, rival)
            yield from self.driven(self.backend.start(task))

    def driven(self, run: Run) -> Iterator[tuple[Run, Ragged]]:
        """The run after each slice, with its new solutions. Ends only if the run finishes."""
        started, before = monotonic(), None
        with closing(run):
            while True:
                if (left := self.deadline - monotonic()) <= 0:
                    raise Timeout("the time ran out before the search was done")
                yield run, run.advance(min(self.slice_seconds, left))
                if run.finished:
                    return
                before = run.total if before is None else before  # a resumed run starts above 0
                if self.progress and (seconds := monotonic() - started) > _SLICE:
                    outlook = getattr(run, "outlook", None) or ()
                    self.progress(
                        Progress(run.total, (run.total - before) / seconds, seconds, *outlook)
                    )

    def solutions(
        self, model: FlatModel, goal: Goal = Goal.LIST, rival: Run | None = None
    ) -> Iterator[Ragged]:
        """Batches of solutions, each as its true facts."""
        return (
            model.facts_of(found)
            for _, found in self.slices(model, goal, rival=rival)
            if len(found)
        )

    def first(self, model: FlatModel, rival: Run | None = None) -> list[int] | None:
        for batch in self.solutions(model, Goal.FIRST, rival):
            facts: list[int] = batch[0].tolist()
            return facts
        return None
