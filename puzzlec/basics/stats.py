"""Where a command's time goes, for `--stats`. Nothing that is recorded here affects a result."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import perf_counter


@dataclass
class MethodStats:
    started: int = 0  # queries
    won: int = 0
    work: float = 0.0
    seconds: float = 0.0


class Stats:
    def __init__(self) -> None:
        self.stages: dict[str, float] = defaultdict(float)  # seconds, less those of inner stages
        self.methods: dict[str, MethodStats] = defaultdict(MethodStats)
        self._stage, self._since = "other", perf_counter()

    def enter(self, name: str) -> str:
        """Gives the stage that was under way."""
        outer, now = self._stage, perf_counter()
        self.stages[outer] += now - self._since
        self._stage, self._since = name, now
        return outer


_recording: ContextVar[Stats | None] = ContextVar("stats", default=None)


@contextmanager
def recording() -> Iterator[Stats]:
    stats = Stats()
    token = _recording.set(stats)
    try:
        yield stats
    finally:
        stats.enter("other")
        _recording.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """It also serves as a decorator."""
    stats = _recording.get()
    outer = stats.enter(name) if stats else name
    try:
        yield
    finally:
        if stats:
            stats.enter(outer)


def record_method(name: str, has_won: bool, work: float, seconds: float) -> None:
    if stats := _recording.get():
        own = stats.methods[name]
        own.started += 1
        own.won += has_won
        own.work += work
        own.seconds += seconds
