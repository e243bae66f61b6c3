"""Keeps one side warm in a process of its own, which is killed when it runs out of time."""

import gc
import multiprocessing
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from bench.pencil.attempts import Attempt, descendants_seconds
from bench.pencil.dataset import Published
from bench.pencil.sides import Side

_WATCH_SECONDS = 0.25  # between looks at a worker's CPU time
_WARM_UP_LIMIT = 120.0
_UNTIMED_SECONDS = 0.5  # allowed for the work before and after the clock runs


class Worker:
    def __init__(self, side: Side, warm_up: Published) -> None:
        self._side, self._warm_up = side, warm_up
        self._process: multiprocessing.process.BaseProcess | None = None

    def attempt(self, puzzle: Published, limit: float) -> Attempt:
        try:
            if self._process is None:
                self._start()
                if self._reply(_WARM_UP_LIMIT) is None:
                    return Attempt("failed", note="it took too long to warm up")
            self._pipe.send(puzzle)
            attempt = self._reply(limit + _UNTIMED_SECONDS)
        except (EOFError, OSError, psutil.NoSuchProcess):
            self.close()
            return Attempt("failed", note="its process died")
        if attempt is None or (attempt.seconds or 0) > limit:
            return Attempt("timeout", limit)
        return attempt

    def _start(self) -> None:
        # In a fork, the first write to each page of memory would be charged to the puzzle.
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        process = context.Process(target=_serve, args=(self._side, self._warm_up, other_end))
        with other_end:
            process.start()
        self._process, self._watched = process, psutil.Process(process.pid)

    def _reply(self, limit: float) -> Attempt | None:
        """None if the limit passes first. It is in CPU seconds, so a busy machine does no harm."""
        deadline = self._seconds() + limit
        while not self._pipe.poll(_WATCH_SECONDS):
            if self._seconds() > deadline:
                self.close()
                return None
        attempt: Attempt = self._pipe.recv()
        return attempt

    def _seconds(self) -> float:
        times = self._watched.cpu_times()
        ended = times.children_user + times.children_system
        return float(times.user + times.system + ended + descendants_seconds(self._watched))

    def close(self) -> None:
        if self._process is None:
            return
        with suppress(psutil.NoSuchProcess):
            self._watched.suspend()  # so that it starts no child that we would miss
            for descendant in self._watched.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    descendant.kill()
        self._process.kill()
        self._process.join()
        self._pipe.close()
        self._process = None


def _serve(side: Side, warm_up: Published, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    side.start()
    first = _attempt(side, warm_up)
    gc.collect()
    gc.freeze()  # or collections would charge each puzzle for all the modules that are loaded
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        pipe.send(first)
        while True:
            pipe.send(_attempt(side, pipe.recv()))


def _attempt(side: Side, puzzle: Published) -> Attempt:
    try:
        return side.attempt(puzzle)
    except Exception as error:  # one broken puzzle must not lose the others' measurements
        summary = str(error).strip().partition("\n")[0]
        return Attempt("failed", note=f"{type(error).__name__}: {summary}")
