"""An object that lives in a process of its own, so that a long call to it can be killed."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from pkgutil import resolve_name
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


class ChildFailed(Exception):
    """The process died, or the call raised. The message says why, if it is known."""


def in_background(work: Callable[[], T]) -> Future[T]:
    """On a daemon thread, which unlike an executor's does not hold up the program's exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as fault:
            future.set_exception(fault)

    Thread(target=run, daemon=True).start()
    return future


def result_of(future: Future[T], meanwhile: Callable[[], None] = lambda: None) -> T:
    """Short waits, because on Windows nothing interrupts a long one."""
    while not wait([future], 0.05).done:
        meanwhile()
    return future.result()


class Child:
    """`target` is a class, as in `a.module:Class`, or a module, as in `a.module:`."""

    def __init__(
        self, target: str, environment: Mapping[str, str] = os.environ, may_outlive: bool = False
    ) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, target],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**environment, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
        self.close = weakref.finalize(self, _end, self._process)
        self.close.atexit = not may_outlive

    def call(self, method: str, *arguments: object) -> Future[Any]:
        return in_background(lambda: self._exchange((method, arguments)))

    def _exchange(self, request: object) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            pickle.dump(request, requests)
            requests.flush()
            result, fault = pickle.load(replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise ChildFailed("its process died, perhaps for lack of memory") from None
        if fault is not None:
            raise ChildFailed(fault)
        return result


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


def _serve(target: str) -> None:
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no reply
    served = None
    reply: tuple[object, str | None]
    while True:
        method, arguments = pickle.load(requests)
        try:
            if served is None:
                named = resolve_name(target)
                served = named() if isinstance(named, type) else named
            reply = getattr(served, method)(*arguments), None
        except Exception as fault:
            reply = None, str(fault) or type(fault).__name__
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        _serve(sys.argv[1])
