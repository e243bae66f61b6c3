"""Shares time among several exact methods, until one of them finishes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from puzzlec.backends.protocol import NOTHING, Goal, Run, Task
from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.ragged import Ragged, ints

_SHORTEST_TURN = 0.01
_MOST_REMEMBERED = 50_000  # solutions, after which a listing keeps only its leading method
_LONGEST_TURN_BESIDE_ANOTHER = 0.05


class Unavailable(PuzzleError):
    """A method cannot run here. A race goes on without it, if it has another."""


@dataclass(eq=False)
class Contender:
    start: Callable[[], Run | None]  # None while it is not ready
    share: Callable[[], float] = lambda: 1.0  # of the time; at 0 it is dropped for good
    delay: float = 0.0  # how long the others get before it starts
    in_background: bool = False  # it has a core of its own, and its turns only collect results
    run: Run | None = None
    spent: float = 0.0

    @property
    def total(self) -> int:
        return self.run.total if self.run else 0


class Race:
    def __init__(self, task: Task, contenders: Sequence[Contender]) -> None:
        self.task = task
        self.contenders = list(contenders)
        self.finished = False
        self.total = 0
        self._spent = 0.0
        self._listed: set[bytes] = set()

    @property
    def outlook(self) -> tuple[float, float] | None:
        """That of the method which has had the most time, of those that have one."""
        leaders = sorted(self.contenders, key=lambda contender: -contender.spent)
        return next(filter(None, (getattr(c.run, "outlook", None) for c in leaders)), None)

    def advance(self, seconds: float) -> Ragged:
        deadline = perf_counter() + seconds
        while True:
            *background, foreground = self._next()
            turn = max(deadline - perf_counter(), 0.001)
            if len(self.contenders) > 1:
                turn = min(turn, max(_SHORTEST_TURN, foreground.spent / 2))
                turn = min(turn, _LONGEST_TURN_BESIDE_ANOTHER) if background else turn
            for contender in (*background, foreground):
                solutions = self._turn(contender, turn)
                if self.finished or len(solutions):
                    return self._unlisted(solutions)
            if perf_counter() >= deadline:
                return NOTHING

    def _turn(self, contender: Contender, seconds: float) -> Ragged:
        started = perf_counter()
        try:
            contender.run = run = contender.run or contender.start()
        except Unavailable as fault:
            self._go_on_without(contender, fault)
            return NOTHING
        if run is None:
            return NOTHING
        solutions = run.advance(seconds)
        contender.spent += perf_counter() - started
        self._spent += perf_counter() - started
        self.finished = run.finished
        self.total = run.total if run.finished else max(self.total, run.total)
        return solutions

    def _go_on_without(self, contender: Contender, fault: Unavailable) -> None:
        self.contenders.remove(contender)
        if not self.contenders:
            raise fault
        for other in self.contenders:
            other.in_background, other.delay = False, 0.0
        if len(self.contenders) == 1:
            self.task.announce(f"warning: {fault.diagnostics[0].message}")

    def _next(self) -> list[Contender]:
        """Those in the background, and then the one that is furthest behind its share."""
        now = max(self._spent, min(c.delay for c in self.contenders if not c.in_background))
        shares = {c: c.share() for c in self.contenders if c.delay <= now}
        if dropped := [contender for contender, share in shares.items() if not share]:
            self.contenders = [c for c in self.contenders if c not in dropped]
            _close(dropped)
            return self._next()
        foreground = (c for c in shares if not c.in_background)
        behind = min(foreground, key=lambda c: (c.spent + _SHORTEST_TURN) / shares[c])
        return [*(c for c in shares if c.in_background), behind]

    def _unlisted(self, solutions: Ragged) -> Ragged:
        """While several methods list solutions, each solution is passed on only the first time."""
        racing = len(self.contenders) > 1
        if self.task.goal is not Goal.LIST or not len(solutions) or not (racing or self._listed):
            return solutions
        facts, new = self.task.model.facts_of(solutions), []
        for number in range(len(facts)):
            key = np.sort(facts[number]).tobytes()
            if key not in self._listed:
                new.append(number)
                if racing:
                    self._listed.add(key)
        if racing and len(self._listed) > _MOST_REMEMBERED:
            leader = max(self.contenders, key=lambda contender: contender.total)
            _close([contender for contender in self.contenders if contender is not leader])
            self.contenders, leader.share = [leader], lambda: 1.0
        return solutions.take(ints(new))

    def close(self) -> None:
        _close(self.contenders)


def _close(contenders: Sequence[Contender]) -> None:
    for contender in contenders:
        if contender.run:
            contender.run.close()
