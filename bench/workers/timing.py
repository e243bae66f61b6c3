"""A worker takes one JSON request as its argument, and prints one JSON reply."""

import json
import signal
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def request() -> dict[str, Any]:
    return json.loads(sys.argv[1])


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The time limit starts with the clock, so "> T" holds for the timed work alone."""
    signal.setitimer(signal.ITIMER_REAL, request()["limit"])
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def reply(answer: dict[str, int], seconds: float, **details: float) -> None:
    print(json.dumps({"answer": answer, "search": seconds, "details": details}))
