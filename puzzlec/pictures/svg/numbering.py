"""Numbers the fragments that a file repeats, in bounded memory."""

from __future__ import annotations

from collections.abc import Hashable

_REMEMBERED = 1 << 15


class Numbering:
    """When it is full it forgets, and a fragment that comes again is written again."""

    def __init__(self) -> None:
        self.known: dict[Hashable, str] = {}
        self._count = 0

    def add(self, fragment: Hashable) -> str:
        if len(self.known) >= _REMEMBERED:
            self.known.clear()
        self.known[fragment] = number = str(self._count)
        self._count += 1
        return number
