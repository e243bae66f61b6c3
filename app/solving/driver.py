"""Runs an engine in short slices, so that a search can be stopped and watched."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from math import inf
from time import monotonic

from puzzlec.backends.protocol import Backend, Goal, Run, Task
from puzzlec.backends.registry import backend_named
from puzzlec.compiler.model import Model
from puzzlec.compiler.ragged import Ragged
from puzzlec.solution import Timeout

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
    ) -> None:
        self.backend = backend_named(backend) if isinstance(backend, str) else backend
        self.jobs = jobs or core_count()
        self.deadline = inf if timeout is None else monotonic() + timeout
        self.announce = announce

    def slices(self, model: Model, goal: Goal) -> Iterator[tuple[Run, Ragged]]:
        """The run after each slice, with its new solutions. Ends only if the run finishes."""
        if model.is_refuted:
            return
        with closing(self.backend.start(Task(model, goal, self.jobs, self.announce))) as run:
            while not run.finished:
                if (left := self.deadline - monotonic()) <= 0:
                    raise Timeout("the time ran out before the search was done")
                yield run, run.advance(min(_SLICE, left))

    def solutions(self, model: Model, goal: Goal = Goal.LIST) -> Iterator[Ragged]:
        """Batches of solutions, each as its true facts."""
        return (model.facts_of(found) for _, found in self.slices(model, goal) if len(found))

    def first(self, model: Model) -> list[int] | None:
        for batch in self.solutions(model, Goal.FIRST):
            facts: list[int] = batch[0].tolist()
            return facts
        return None
