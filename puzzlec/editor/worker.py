"""Runs analyses in another process, since a thread could not be stopped on a large spec."""

from __future__ import annotations

import asyncio
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.limits import Enforced
from puzzlec.editor import startup
from puzzlec.settings import Settings

T = TypeVar("T")

_HEADER = 8  # bytes that give a message's length
_GRACE = 0.5  # seconds; about what a new process costs


def _framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_HEADER) + data


class Worker:
    """One job at a time. The process is kept between jobs, and replaced if one is given up."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        async with self._turn:
            exchange = asyncio.ensure_future(self._exchange((job, arguments)))
            try:
                outcome: T | PuzzleError = await asyncio.shield(exchange)
            except asyncio.CancelledError:
                try:
                    await asyncio.wait([exchange], timeout=_GRACE)
                finally:
                    if exchange.cancel():
                        self.stop()
                raise
        if isinstance(outcome, PuzzleError):
            raise outcome
        return outcome

    async def _exchange(self, request: object) -> Any:
        if self._process is None or self._process.returncode is not None:
            # -P keeps the user's folder off the import path.
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__),
                *startup.settings.allow_read,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
            )
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(_framed(request))
            size = int.from_bytes(await replies.readexactly(_HEADER))
            return pickle.loads(await replies.readexactly(size))
        except (EOFError, OSError):
            self.stop()
            return error("the analysis stopped unexpectedly", help="try `puzzlec check`")

    def stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
        self._process = None


def _outcome(job: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        with Enforced():
            return job(*arguments)
    except PuzzleError as fault:
        return fault
    except (MemoryError, RecursionError):
        return error("this spec is too large or too deeply nested to analyse")


def _listen(stream: BinaryIO, requests: queue.SimpleQueue[bytes]) -> None:
    while header := stream.read(_HEADER):
        requests.put(stream.read(int.from_bytes(header)))
    os._exit(0)  # the server has gone, so even a job under way is not wanted


def _work() -> None:
    sys.set_int_max_str_digits(0)
    startup.settings = Settings(allow_read=sys.argv[1:])
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    stream = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a spec could `load` standard input
    threading.Thread(target=_listen, args=(stream, requests), daemon=True).start()
    while True:
        sys.stdout.buffer.write(_framed(_outcome(*pickle.loads(requests.get()))))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
