"""Generate and test, for packings whose rules cost more to propagate than they prune.

The rows that need helper variables are left out, what remains is listed, and the checker judges
each packing. It joins the race as one more exact method.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from math import inf
from time import perf_counter

import numpy as np

from puzzlec.backends.cover.engine import CoverEngine
from puzzlec.backends.protocol import NOTHING, Goal
from puzzlec.basics.ragged import Ragged
from puzzlec.compiler.flat.model import FALSE, TRUE, FlatModel
from puzzlec.compiler.flat.passes import simplified
from puzzlec.compiler.flat.passes.tidying import substituted
from puzzlec.solution import Solution
from puzzlec.solving.counting import totals
from puzzlec.solving.driver import Driver
from puzzlec.solving.problems import Problem

_MOST_REMEMBERED = 200_000
_FIRST_GUESS = 2e-4  # seconds to judge a packing

Found = tuple[list[int], int | None]  # a solution's facts, and its objective


class Sieve:
    """An objective takes several passes, so then it remembers what it has found."""

    def __init__(self, problem: Problem, jobs: int) -> None:
        self.problem = problem
        self._driver = Driver(CoverEngine(), jobs, slice_seconds=0.02)
        self._found: list[Found] = []
        self._source = self._sifted()
        self._candidates: int | None = None
        self._judged, self._seconds = 0, 0.0
        self.is_spent = False  # it has forgotten something, and cannot make another pass

    @staticmethod
    def of(problem: Problem, jobs: int) -> Sieve | None:
        model = problem.lowered
        has_helpers = model.variable_count > (model.facts >> 1).max(initial=0)
        return Sieve(problem, jobs) if has_helpers and model.orders else None

    @cached_property
    def _relaxed(self) -> FlatModel:
        model = self.problem.lowered
        last, counts = int((model.facts >> 1).max(initial=0)), model.counts
        plain = counts.where(counts.literals.sums(counts.literals.values >> 1 > last) == 0)
        variables = np.arange(model.variable_count + 1)
        meanings = np.where(variables > last, FALSE, 2 * variables)
        return simplified(substituted(replace(model, counts=plain, cost=None), meanings))

    @property
    def outlook(self) -> tuple[float, float] | None:
        if self._candidates is None:
            return None
        each = (self._seconds + 10 * _FIRST_GUESS) / (self._judged + 10)
        left = self._candidates - self._judged
        return self._judged / max(self._candidates, 1), each * left if left < 1e100 else inf

    def _sifted(self) -> Iterator[Found | None]:
        """Gives None often, so that the caller can keep to its time."""
        total = 0
        for total in totals(self._relaxed, self._driver):  # noqa: B007
            yield None
        self._candidates = total
        for _, batch in self._driver.slices(self._relaxed, Goal.LIST):
            yield None
            for facts in self._relaxed.facts_of(batch).lists():
                started = perf_counter()
                verdict = self.problem.judged(facts)
                self._judged, self._seconds = (
                    self._judged + 1,
                    self._seconds + perf_counter() - started,
                )
                yield (facts, verdict.objective) if isinstance(verdict, Solution) else None

    def one_pass(self) -> Iterator[Found | None]:
        yield from list(self._found)
        for found in self._source:
            self.is_spent |= bool(found) and (
                not self.problem.lowered.cost or len(self._found) > _MOST_REMEMBERED
            )
            if found and not self.is_spent:
                self._found.append(found)
            yield found

    def rival(
        self, model: FlatModel, goal: Goal, wanted: Callable[[int | None], bool]
    ) -> SieveRun | None:
        """The model must hold just those solutions whose objective is wanted."""
        return None if self.is_spent else SieveRun(self, model, goal, wanted)


class SieveRun:
    def __init__(
        self, sieve: Sieve, model: FlatModel, goal: Goal, wanted: Callable[[int | None], bool]
    ) -> None:
        self.sieve, self.model, self.goal, self.wanted = sieve, model, goal, wanted
        self.finished = False
        self.total = 0
        self._pass = sieve.one_pass()

    @property
    def outlook(self) -> tuple[float, float] | None:
        return self.sieve.outlook

    def advance(self, seconds: float) -> Ragged:
        deadline, solutions = perf_counter() + seconds, []
        for found in self._pass:
            if found and self.wanted(found[1]):
                solutions.append(found[0])
            if perf_counter() >= deadline or (solutions and self.goal is Goal.FIRST):
                self.finished = bool(solutions) and self.goal is Goal.FIRST
                break
        else:
            self.finished = True
        self.total += len(solutions)
        if self.goal is Goal.COUNT:
            return NOTHING
        facts = Ragged.of(solutions)
        literals = [
            sorted(set(row) - {TRUE})
            for row in facts.holding(self.model.facts[facts.values]).lists()
        ]
        return Ragged.of(literals)

    def close(self) -> None:
        pass
