"""Stops the main thread at a deadline, without the timer signals that Windows lacks."""

from __future__ import annotations

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from puzzlec.solution import Timeout

_LONGEST_WAIT = threading.TIMEOUT_MAX  # on Windows, 49 days


@contextmanager
def alarm(seconds: float | None) -> Iterator[None]:
    """Raises Timeout in the block after so long. From now on, SIGTERM acts as Ctrl-C.

    Both arrive as SIGTERM, since every platform has it, and SIGINT may be ignored or taken over.
    """
    has_rung, is_over = threading.Event(), threading.Event()

    def on_signal(*_: object) -> None:
        if not has_rung.is_set():
            raise KeyboardInterrupt
        has_rung.clear()
        if not is_over.is_set():
            raise Timeout

    def ring_after(left: float) -> None:
        while left > 0:
            if is_over.wait(min(left, _LONGEST_WAIT)):
                return
            left -= _LONGEST_WAIT
        has_rung.set()
        _signal_main_thread()

    signal.signal(signal.SIGTERM, on_signal)
    if seconds is None:
        yield
        return
    timer = threading.Thread(target=ring_after, args=(seconds,), daemon=True)
    try:
        timer.start()
        yield
    finally:
        is_over.set()
        timer.join()


def _signal_main_thread() -> None:
    main = threading.main_thread().ident
    if main and hasattr(signal, "pthread_kill"):
        signal.pthread_kill(main, signal.SIGTERM)  # a real signal also ends a wait for input
    else:
        _thread.interrupt_main(signal.SIGTERM)
