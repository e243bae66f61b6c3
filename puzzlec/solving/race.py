"""Shares work among several exact methods, until one of them finishes.

Whose turn it is depends only on counted work, so a race always goes the same way.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter

from puzzlec.backends.solver import NOTHING, Outlook, Run, Unavailable
from puzzlec.basics.ragged import Ragged, ints
from puzzlec.basics.stats import record_method

# A turn is a share of the entrant's work so far, within these bounds. Shares are worked out
# between turns, and a forecast is too dear to make at every step.
_SHORTEST_TURN, _TURN_GROWTH, _LONGEST_TURN = 0.002, 0.25, 0.25
_RETRY_AFTER = 0.05  # for an entrant that is not ready
MOST_REMEMBERED = 50_000  # solutions, after which a listing keeps only its leading method

Key = tuple[int, ...]
Start = Callable[[], Run | None]  # None while the method is not ready


@dataclass(eq=False)
class Entrant:
    name: str
    start: Start
    share: Callable[[], float] = lambda: 1.0  # of the work; at 0 it is dropped for good
    delay: float = 0.0  # how much the others may do before it starts
    run: Run | None = None
    seconds: float = 0.0  # for the statistics only
    listed: set[Key] = field(default_factory=set)

    @property
    def work(self) -> float:
        return self.run.work if self.run else 0.0

    @property
    def total(self) -> int:
        return self.run.total if self.run else 0

    def retire(self, has_won: bool = False) -> None:
        if self.run:
            self.run.close()
            record_method(self.name, has_won, self.run.work, self.seconds)


class Race(Run):
    """With `listing_key`, each solution is passed on only the first time that a method finds it."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        listing_key: Callable[[list[int]], Key] | None = None,
        warn: Callable[[str], None] = lambda message: None,
        note_winner: Callable[[str], None] = lambda name: None,
    ) -> None:
        self.entrants = list(entrants)
        self._listing_key, self._warn, self._note_winner = listing_key, warn, note_winner
        self._listed: set[Key] = set()
        self._is_contested = len(entrants) > 1
        self._current: Entrant | None = None
        self._leader: Entrant | None = None  # it has finished, or else has found the most
        self._turn_ends = 0.0
        self._clock = 0.0  # the work done, plus any jump to the end of a delay

    def outlook(self) -> Outlook | None:
        """That of the method which has done the most, of those that have one."""
        leaders = sorted(self.entrants, key=lambda entrant: -entrant.work)
        return next(filter(None, (own.run.outlook() for own in leaders if own.run)), None)

    def step(self) -> Ragged:
        entrant = self._current
        if entrant is None or entrant.work >= self._turn_ends:
            self._current = entrant = self._furthest_behind()
            turn = min(max(_SHORTEST_TURN, _TURN_GROWTH * entrant.work), _LONGEST_TURN)
            self._turn_ends = entrant.work + turn
        started, work_before = perf_counter(), entrant.work
        try:
            entrant.run = run = entrant.run or entrant.start()
            solutions = run.step() if run else NOTHING
        except Unavailable as fault:
            self._go_on_without(entrant, fault)
            return NOTHING
        finally:
            entrant.seconds += perf_counter() - started
        if run is None:
            entrant.delay, self._current = self._clock + _RETRY_AFTER, None
            return NOTHING
        self.work += run.work - work_before
        self._clock += run.work - work_before
        if run.finished or run.total > self.total:
            self.total, self._leader = run.total, entrant
        if run.finished:
            self.finished, self.core = True, run.core
            self._note_winner(entrant.name)
        return self._unlisted(entrant, solutions)

    def _furthest_behind(self) -> Entrant:
        while len(self.entrants) > 1:
            self._clock = max(self._clock, min(entrant.delay for entrant in self.entrants))
            shares = {own: own.share() for own in self.entrants if own.delay <= self._clock}
            spent = [entrant for entrant, share in shares.items() if not share]
            if not spent:
                return min(shares, key=lambda own: (own.work + _SHORTEST_TURN) / shares[own])
            self._drop(spent[0])
        return self.entrants[0]

    def _drop(self, entrant: Entrant) -> None:
        self.entrants.remove(entrant)
        self._current = None
        entrant.retire()
        if len(self.entrants) == 1:  # only what the others found can still come again
            self._listed -= self.entrants[0].listed
            self._is_contested = False

    def _go_on_without(self, entrant: Entrant, fault: Unavailable) -> None:
        if self.entrants == [entrant]:
            raise fault
        self._drop(entrant)
        if len(self.entrants) == 1 and fault.diagnostics:
            self._warn(f"warning: {fault.diagnostics[0].message}")

    def _unlisted(self, entrant: Entrant, solutions: Ragged) -> Ragged:
        if not (self._listing_key and len(solutions) and (self._is_contested or self._listed)):
            return solutions
        new = []
        for number, key in enumerate(map(self._listing_key, solutions.lists())):
            if key not in self._listed:
                new.append(number)
            if self._is_contested:
                self._listed.add(key)
                entrant.listed.add(key)
            else:
                self._listed.discard(key)
        if self._is_contested and len(self._listed) > MOST_REMEMBERED:
            leader = max(self.entrants, key=lambda own: own.total)
            for other in [own for own in self.entrants if own is not leader]:
                self._drop(other)
        return solutions if len(new) == len(solutions) else solutions.take(ints(new))

    def close(self) -> None:
        has_answer = self.finished or self._listing_key is not None  # a listing may be left early
        while self.entrants:
            entrant = self.entrants.pop()
            entrant.retire(has_won=has_answer and entrant is self._leader)
