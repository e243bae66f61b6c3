"""One side's attempt at one puzzle, and the clock that times it."""

import gc
import resource
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeVar

import psutil

T = TypeVar("T")
Verdict = Literal["none", "unique", "multiple", "timeout", "refused", "failed"]
BY_COUNT: tuple[Verdict, ...] = ("none", "unique", "multiple")


@dataclass(frozen=True)
class Attempt:
    verdict: Verdict
    seconds: float | None = None  # of CPU; the limit after a timeout, and None if it could not run
    is_as_published: bool = False  # our first solution; noqx's is not read
    note: str = ""

    @property
    def is_finished(self) -> bool:
        return self.verdict in BY_COUNT


def descendants_seconds(process: psutil.Process) -> float:
    """The CPU time of those that are still running."""
    seconds = 0.0
    for descendant in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = descendant.cpu_times()
            seconds += times.user + times.system
    return seconds


def _children_seconds() -> float:
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ended.ru_utime + ended.ru_stime + descendants_seconds(psutil.Process())


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """In CPU seconds, with those of child processes: CaDiCaL gets one for a large formula."""
    gc.collect()  # the last puzzle's garbage is not this one's cost
    children_before, before = _children_seconds(), time.process_time()
    result = work()
    own = time.process_time() - before  # read first, as looking for children takes time
    return result, own + _children_seconds() - children_before
