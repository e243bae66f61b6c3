"""Ignores hidden variables on behalf of an engine that cannot."""

from __future__ import annotations

from puzzlec.backends.solver import Outlook, Run, Unavailable
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.ragged import Ragged, ints

_WORK_A_SOLUTION = 3e-6
_BYTES_A_SOLUTION, _BYTES_A_FACT = 120, 8


def shown_key(shown_count: int, facts: list[int]) -> tuple[int, ...]:
    """The same for two lists of true facts just when they are one solution."""
    return tuple(sorted([fact for fact in facts if fact < shown_count]))


class Projected(Run):
    """Takes a listing, and passes each solution on only with its first hidden values."""

    def __init__(self, listing: Run, shown_count: int) -> None:
        self._listing, self._shown_count = listing, shown_count
        self._seen: set[bytes] = set()
        self._bytes = self._looked_at = 0

    def step(self) -> Ragged:
        solutions, new = self._listing.step(), []
        for number, facts in enumerate(solutions.lists()):
            key = ints(shown_key(self._shown_count, facts)).tobytes()
            if key not in self._seen:
                self._seen.add(key)
                self._bytes += _BYTES_A_SOLUTION + _BYTES_A_FACT * len(facts)
                new.append(number)
        try:
            limits.MEMORY.check(self._bytes >> 20)
        except PuzzleError as fault:
            raise Unavailable(*fault.diagnostics) from None
        self._looked_at += len(solutions)
        self.work = self._listing.work + _WORK_A_SOLUTION * self._looked_at
        self.total, self.finished = len(self._seen), self._listing.finished
        self.core = self._listing.core
        return solutions.take(ints(new))

    def outlook(self) -> Outlook | None:
        outlook = self._listing.outlook()
        if outlook is None:
            return None
        unseen = max(outlook.solutions - self._looked_at, 0)
        share_new = (self.total + 1) / (self._looked_at + 1)
        work_left = outlook.work_left + _WORK_A_SOLUTION * unseen
        return Outlook(outlook.share_done, work_left, self.total + share_new * unseen)

    def close(self) -> None:
        self._listing.close()
