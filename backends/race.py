"""Shares time among several exact methods, until one of them finishes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from puzzlec.backends.protocol import NOTHING, Goal, Run, Task
from puzzlec.compiler.ragged import Ragged, ints

_SHORTEST_TURN = 0.01


@dataclass
class Contender:
    start: Callable[[], Run | None]  # None while it is not ready
    share: Callable[[], float] = lambda: 1.0  # of the time; at 0 it is dropped for good
    delay: float = 0.0  # how long the others get before it starts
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

    def advance(self, seconds: float) -> Ragged:
        deadline = perf_counter() + seconds
        while True:
            contender, started = self._next(), perf_counter()
            turn = deadline - started
            if len(self.contenders) > 1:
                turn = min(turn, max(_SHORTEST_TURN, contender.spent / 2))
            contender.run = run = contender.run or contender.start()
            solutions = run.advance(max(turn, 0.001)) if run else NOTHING
            if run:
                contender.spent += perf_counter() - started
                self._spent += perf_counter() - started
                self.finished = run.finished
                self.total = run.total if run.finished else max(self.total, run.total)
            if self.finished or len(solutions) or perf_counter() >= deadline:
                return self._unlisted(solutions)

    def _next(self) -> Contender:
        shares = [contender.share() for contender in self.contenders]
        for contender, share in list(zip(self.contenders, shares)):
            if not share and contender.run:
                contender.run.close()
        racing = [(contender, share) for contender, share in zip(self.contenders, shares) if share]
        self.contenders = [contender for contender, _ in racing]
        soonest = min(contender.delay for contender in self.contenders)
        due = [pair for pair in racing if pair[0].delay <= max(self._spent, soonest)]
        return min(due, key=lambda pair: (pair[0].spent + _SHORTEST_TURN) / pair[1])[0]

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
        return solutions.take(ints(new))

    def close(self) -> None:
        for contender in self.contenders:
            if contender.run:
                contender.run.close()
