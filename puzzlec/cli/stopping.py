"""Time limits, interrupts and exit codes."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from time import monotonic
from typing import Any, NoReturn

import click

from puzzlec import api
from puzzlec.backends.protocol import Backend
from puzzlec.cli.alarm import alarm
from puzzlec.cli.exits import DONE, INTERRUPTED, TIMED_OUT
from puzzlec.cli.messages import say
from puzzlec.cli.options import unused_search_options
from puzzlec.cli.progress import METER
from puzzlec.solution import Interrupted, Stopped, Timeout

_GRACE = 0.4  # a search stops by itself within this; compiling a large spec does not


@contextmanager
def stoppable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as cause:
        raise cause if isinstance(cause, Stopped) else Interrupted() from None


class Clock:
    """One time limit for a whole command."""

    def __init__(
        self,
        backend: str | Backend,
        jobs: int | None,
        timeout: float | None,
        method: str | None = None,
    ) -> None:
        self._search = api.SearchOptions(
            backend=backend, method=method, jobs=jobs, announce=say, progress=METER.show
        )
        self._deadline = timeout and monotonic() + timeout

    @property
    def search(self) -> api.SearchOptions:
        return {**self._search, "timeout": self._deadline and self._deadline - monotonic()}

    @contextmanager
    def running(self) -> Iterator[None]:
        seconds = max(0, self._deadline - monotonic()) + _GRACE if self._deadline else None
        try:
            with stoppable(), alarm(seconds):
                yield
        finally:
            METER.clear()

    @contextmanager
    def all_or_nothing(self, as_json: bool) -> Iterator[None]:
        """For work that has no partial result: a stop ends the command."""
        try:
            with self.running():
                yield
        except Stopped as stop:
            if as_json:
                click.echo(json.dumps({"status": "incomplete"}))
            finish(stop)


def finish(stop: Stopped | None, code: int = DONE) -> NoReturn:
    if stop:
        timed_out = isinstance(stop, Timeout)
        say(f"{'Out of time' if timed_out else 'Interrupted'}: the result is incomplete.")
        code = TIMED_OUT if timed_out else INTERRUPTED
    sys.stdout.flush()
    raise click.exceptions.Exit(code)


def timed(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the shared options to a command that does not search."""

    @unused_search_options
    @wraps(command)
    def run(timeout: float | None, **others: Any) -> None:
        with Clock("auto", None, timeout).all_or_nothing(others.get("as_json", False)):
            command(**others)

    return run
