"""The options of a search, and the loop that keeps it to its time and reports its progress."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from copy import copy
from math import inf, isnan
from numbers import Integral, Real
from time import monotonic

from puzzlec.backends.protocol import Backend
from puzzlec.backends.registry import backend_named
from puzzlec.backends.solver import Resources, Run
from puzzlec.basics.diagnostics import error, suggestion
from puzzlec.basics.ragged import Ragged
from puzzlec.basics.stats import stage
from puzzlec.solution import Progress, Timeout
from puzzlec.solving.methods import GOALS_OF_METHOD, METHODS_OF_ENGINE

_SECONDS_BETWEEN_REPORTS = 0.25
_MOST_JOBS = 1024


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Driver:
    def __init__(
        self,
        backend: str | Backend = "auto",
        method: str | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        announce: Callable[[str], None] = lambda message: None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        _check_options(backend, method, jobs, timeout)
        self.outsider: Backend | None = None  # an engine that is not built in
        self.methods: tuple[str, ...] = ()
        if isinstance(backend, Backend):
            self.outsider = backend
        elif backend in METHODS_OF_ENGINE:
            self.methods = METHODS_OF_ENGINE[backend]
        else:
            self.outsider = backend_named(backend, others=METHODS_OF_ENGINE)
        if method is not None:
            self.methods = (_known_method(method, self.methods),)
        self.deadline = inf if timeout is None else monotonic() + timeout
        self.resources = Resources(jobs or core_count(), announce, self.check_time)
        self.progress = progress
        self.work = 0.0  # of all runs so far

    def within(self, seconds: float) -> Driver:
        """The same, with a time limit that may be shorter."""
        hurried = copy(self)
        hurried.deadline = min(self.deadline, monotonic() + seconds)
        hurried.resources = self.resources._replace(check_time=hurried.check_time)
        return hurried

    def check_time(self) -> None:
        if monotonic() >= self.deadline:
            raise Timeout("the time ran out before the search was done")

    def steps(self, run: Run, most_work: float = inf) -> Iterator[Ragged]:
        """The new solutions of each step, until the run has finished or done so much work."""
        started = reported = monotonic()
        resumed_total = None
        with closing(run):
            while not run.finished and run.work < most_work:
                self.check_time()
                work_before = run.work
                with stage("search"):
                    solutions = run.step()
                self.work += run.work - work_before
                yield solutions
                if resumed_total is None:
                    resumed_total = run.total
                if self.progress and monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                    reported = monotonic()
                    self.progress(_progress(run, resumed_total, reported - started))


def check_seconds(name: str, seconds: object) -> None:
    """A negative time is one that has run out."""
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or isnan(seconds):
        raise error(f"`{name}` takes a number of seconds, not {seconds!r}")


def _check_options(backend: object, method: object, jobs: object, timeout: object) -> None:
    if not isinstance(backend, str | Backend):
        raise error(f"`backend` takes a name or an instance of `Backend`, not {backend!r}")
    if not isinstance(method, str | None):
        raise error(f"`method` takes a name, not {method!r}")
    is_whole = isinstance(jobs, Integral) and not isinstance(jobs, bool)
    if jobs is not None and not (is_whole and jobs in range(1, _MOST_JOBS + 1)):
        message = f"`jobs` takes a whole number from 1 to {_MOST_JOBS}, not {jobs!r}"
        raise error(message, help="leave it out for one thread a core")
    if timeout is not None:
        check_seconds("timeout", timeout)


def _known_method(method: str, of_engine: tuple[str, ...]) -> str:
    if method not in GOALS_OF_METHOD:
        help = suggestion(method, GOALS_OF_METHOD) or f"there are: {', '.join(GOALS_OF_METHOD)}"
        raise error(f"there is no method `{method}`", None, help)
    if method not in of_engine:
        raise error(f"this back end has no method `{method}`", None, "leave the back end out")
    return method


def _progress(run: Run, resumed_total: int, seconds: float) -> Progress:
    rate = min(run.total - resumed_total, 1e300) / seconds
    if run.finished or not run.work or (outlook := run.outlook()) is None:
        return Progress(run.total, rate, seconds)
    seconds_left = outlook.work_left * seconds / run.work
    return Progress(run.total, rate, seconds, outlook.share_done, seconds_left)
