"""One question put to one problem: its solutions, its counts or its optimum."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from puzzlec.backends.protocol import Goal, Run
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.flat.passes import AFTER_ADDING, simplified
from puzzlec.compiler.symmetry.breaking import with_symmetries
from puzzlec.compiler.symmetry.representatives import Representatives
from puzzlec.solution import Count, Interrupted, Solution, Stopped
from puzzlec.solving.counting import class_count, totals
from puzzlec.solving.driver import Driver
from puzzlec.solving.problems import Problem

if TYPE_CHECKING:
    from puzzlec.solving.sieve import Sieve


class Inquiry:
    def __init__(self, problem: Problem, driver: Driver) -> None:
        self.problem, self.driver = problem, driver
        self.known = Count(0)  # lower bounds, and the optimum once it is proved
        self.best: Solution | None = None

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        try:
            yield
        except (Stopped, KeyboardInterrupt) as cause:
            stop = cause if isinstance(cause, Stopped) else Interrupted()
            stop.at_least, stop.best = self.known, self.best
            raise stop from None

    def _is_refuted(self) -> bool:
        self.known = replace(self.known, reason=self.problem.refutation)
        return self.known.reason is not None

    def first(self) -> Solution | None:
        with self._stoppable():
            if self._is_refuted():
                return None
            if self.problem.lowered.cost:
                self._optimise()
                return self.best
            facts = self._first(self.problem.model)
            return None if facts is None else self.problem.checked(facts)

    def solutions(self, distinct: bool) -> Iterator[Solution]:
        with self._stoppable():
            for batch in () if self._is_refuted() else self._listed(self._wanted(), distinct):
                yield from map(self.problem.checked, batch.lists())

    def count(self, distinct: bool) -> Count:
        with self._stoppable():
            if distinct:
                group = self.problem.symmetry.name
                self.known = replace(self.known, distinct=self.known.distinct or 0, group=group)
            if self._is_refuted():
                return self.known
            model, symmetry = self._wanted(), self.problem.symmetry
            if distinct and len(symmetry.lopsided):
                deque(self._listed(model, distinct), maxlen=0)
                return self.known
            for total in self._totals(model):
                classes = -(-total // len(symmetry.merging)) if distinct else None
                self.known = replace(self.known, total=total, distinct=classes)
            if distinct:
                classes = class_count(model, self.known.total, symmetry.merging, self.driver)
                self.known = replace(self.known, distinct=classes)
            return self.known

    def _first(self, model: FlatModel, most_cost: int | None = None) -> list[int] | None:
        return self.driver.first(model, self._rival(model, Goal.FIRST, most_cost))

    @cached_property
    def _sieve(self) -> Sieve | None:
        from puzzlec.solving.sieve import Sieve

        return Sieve.of(self.problem, self.driver.jobs)

    def _rival(self, model: FlatModel, goal: Goal, most_cost: int | None = None) -> Run | None:
        def is_wanted(objective: int | None) -> bool:
            if model.cost is None or objective is None:
                return True
            if most_cost is not None:
                return model.cost.sign * objective <= most_cost
            return self.known.optimum in (None, objective)

        return self._sieve.rival(model, goal, is_wanted) if self._sieve else None

    def _totals(self, model: FlatModel) -> Iterator[int]:
        return totals(model, self.driver, self._rival(model, Goal.COUNT))

    def _batches(self, model: FlatModel) -> Iterator[Ragged]:
        return self.driver.solutions(model, Goal.LIST, self._rival(model, Goal.LIST))

    def _ranks(self, model: FlatModel) -> Ints:
        """The order of facts that decides which solution stands for its class."""
        return np.arange(len(model.facts))

    def _listed(self, model: FlatModel, distinct: bool) -> Iterator[Ragged]:
        """Batches of solutions or of representatives, which `known` keeps count of."""

        def is_wanted(facts: Sequence[int]) -> bool:
            verdict = self.problem.judged(facts)
            return isinstance(verdict, Solution) and verdict.objective == self.known.optimum

        picker = None
        if distinct:
            picker = Representatives(model, self.problem.symmetry, is_wanted, self._ranks(model))
        for batch in self._batches(model):
            chosen, known = picker.among(batch) if picker else batch, self.known
            classes = (known.distinct or 0) + len(chosen) if distinct else None
            self.known = replace(known, total=known.total + len(batch), distinct=classes)
            yield chosen

    def _wanted(self) -> FlatModel:
        """The model of the solutions that count: with an objective, the optimal ones."""
        if not self.problem.lowered.cost:
            return with_symmetries(self.problem.model, self.problem.symmetry.keeping)
        cost = self._optimise()
        return self.problem.model.refuted() if cost is None else self._costing(cost)

    def _costing(self, high: int) -> FlatModel:
        model = self.problem.model
        bounded = simplified(model.costing_at_most(high), AFTER_ADDING)
        return with_symmetries(bounded, self.problem.symmetry.keeping)

    def _optimise(self) -> int | None:
        """Asks for ever larger gains until one fails, and then bisects. Gives the least cost."""
        model = self.problem.model
        if (facts := self._first(model)) is None:
            return None
        assert model.cost
        floor, gain = model.cost.least, 1
        while True:
            if facts is not None:
                self.best = self.problem.checked(facts)
            assert self.best and self.best.objective is not None
            cost = model.cost.sign * self.best.objective
            if cost <= floor:
                self.known = replace(self.known, optimum=self.best.objective)
                return cost
            target = cost - min(gain, (cost - floor + 1) // 2)
            facts = self._first(self._costing(target), target)
            floor, gain = (target + 1, gain) if facts is None else (floor, 2 * gain)
