"""A connection to a Dask scheduler that fails in good time, and without tracebacks."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from typing import Any

from distributed import Client, KilledWorker
from distributed.client import ClosedClientError
from distributed.comm import CommClosedError

from puzzlec.basics.diagnostics import error

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2

FAULTS = (
    CancelledError,
    ClosedClientError,
    ImportError,
    KilledWorker,
    OSError,
    RuntimeError,
    ValueError,
    # A client that loses its scheduler takes itself apart in another thread, even during a call.
    AssertionError,
    AttributeError,
)


class _Client(Client):  # type: ignore[misc]
    def start(self, **settings: Any) -> None:
        # Dask's own timeout leaves out the handshake, which a hung scheduler never answers.
        try:
            super().start(callback_timeout=_CONNECT_SECONDS + 1, **settings)
        except BaseException:
            self.close()
            raise

    def is_cut_off(self, fault: Exception | None = None) -> bool:
        return self.status != "running" or isinstance(fault, CommClosedError)

    def close(self, timeout: float = _CLOSE_SECONDS) -> None:
        with suppress(*FAULTS):  # nothing more is needed from the scheduler
            super().close(timeout)
        self.status = "closed"  # or Dask tries again at exit


@contextmanager
def connected(address: str) -> Iterator[Any]:
    with _without_logs(), closing(_client_of(address)) as client:
        yield client


def _client_of(address: str) -> _Client:
    try:
        return _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except MemoryError:  # Dask took the first bytes of another protocol for a length
        cause = "something else answers there, perhaps its dashboard"
    except FAULTS as fault:
        cause = str(fault) or "it does not answer"
    help = "start one with: dask scheduler --host 127.0.0.1"
    raise error(f"cannot reach a Dask scheduler at {address}: {cause}", None, help)


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs tracebacks for a lost connection, which we report in a line."""
    names = ("distributed", "distributed.client", "tornado.application")
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
