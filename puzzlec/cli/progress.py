"""One line of progress on a terminal, and nothing in a pipe."""

from __future__ import annotations

import shutil
import sys
from math import isfinite
from time import monotonic

from puzzlec.solution import Progress

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LINES = 0.2
_UNITS = (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60))


def duration(seconds: float) -> str:
    name, size = next(((name, size) for name, size in _UNITS if seconds >= 2 * size), ("s", 1))
    amount = seconds / size
    return f"{amount:.0f} {name}" if 10 <= amount < 1e6 else f"{amount:.2g} {name}"


class Meter:
    def __init__(self) -> None:
        self._next = monotonic() + _QUIET_SECONDS
        self._is_shown = False

    def show(self, progress: Progress) -> None:
        if monotonic() < self._next or not sys.stderr.isatty():
            return
        self._next, self._is_shown = monotonic() + _SECONDS_BETWEEN_LINES, True
        words = [f"{progress.solutions:,} solutions so far", f"{progress.rate:,.0f} a second"]
        if progress.share is not None:
            words.insert(0, f"{min(progress.share, 0.999):.1%} done")
        left = progress.seconds_left
        words.append(
            f"about {duration(left)} left"
            if left and isfinite(left)
            else duration(progress.seconds)
        )
        sys.stderr.write("\r\x1b[K" + ", ".join(words)[: shutil.get_terminal_size().columns - 1])
        sys.stderr.flush()

    def clear(self) -> None:
        if self._is_shown:
            self._is_shown = False
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()


METER = Meter()
