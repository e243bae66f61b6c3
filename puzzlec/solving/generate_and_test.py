"""For rules that cost more to propagate than they prune.

The rules that need helpers or hidden variables are left out, what remains is listed, and the
checker judges each candidate.
"""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from math import inf

import numpy as np

from puzzlec.backends.cover.engine import CoverSolver
from puzzlec.backends.solver import NOTHING, Goal, Outlook, Query, Resources, Run
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.symmetry.representatives import leads_its_orbit
from puzzlec.solving.problems import SpecProblem, Witness

_STEP = 0.005
_WORK_A_CANDIDATE = 3e-6  # before it is judged
_FIRST_GUESS = 2e-4  # the work of judging one
_MOST_REMEMBERED = 200_000


class Tester:
    """An optimum takes several passes over the candidates, so then it remembers its verdicts."""

    def __init__(self, problem: SpecProblem) -> None:
        self.problem = problem
        self._verdicts: dict[tuple[int, ...], Witness | None] = {}

    def start(self, query: Query, resources: Resources) -> Run:
        return GenerateAndTest(self, query, resources)

    def verdict(self, facts: list[int]) -> Witness | None:
        key = tuple(sorted(facts))
        if key in self._verdicts:
            return self._verdicts[key]
        witness = self.problem.witness(facts)
        if self.problem.cost_sign and len(self._verdicts) < _MOST_REMEMBERED:
            self._verdicts[key] = witness
        return witness


class GenerateAndTest(Run):
    """Under the query's symmetries, one verdict serves a candidate and all its images."""

    def __init__(self, tester: Tester, query: Query, resources: Resources) -> None:
        self._tester, self._query, self._problem = tester, query, tester.problem
        relaxation = self._problem.relaxation
        self._group: Ints | None = query.symmetries
        if relaxation.has_rules:  # those that it has may not be symmetric on their own
            query = replace(query, symmetries=None)
            if query.goal is Goal.FIRST:  # so the image that is tested might come far later
                self._group = None
        listing = replace(query, goal=Goal.LIST, most_cost=None)
        self._candidates = CoverSolver(relaxation.model).start(listing, resources)
        self._waiting: deque[list[int]] = deque()
        self._listed = self._tested = 0
        self._testing_work = 0.0

    def step(self) -> Ragged:
        solutions = self._test_some() if self._waiting else self._generate_some()
        self.total += len(solutions)
        self.work = self._candidates.work + self._testing_work + _WORK_A_CANDIDATE * self._listed
        self.finished = self._candidates.finished and not self._waiting
        if self._query.goal is Goal.FIRST and solutions:
            self.finished = True
        return Ragged.of(solutions) if solutions else NOTHING

    def _generate_some(self) -> list[list[int]]:
        batch = self._candidates.step()
        self._listed += len(batch)
        if self._group is not None and len(batch):
            batch = batch.take(np.flatnonzero(leads_its_orbit(batch, self._group)))
        self._waiting += batch.lists()
        return []

    def _test_some(self) -> list[list[int]]:
        problem, most_cost = self._problem, self._query.most_cost
        work_before, solutions = problem.judging_work, list[list[int]]()
        while self._waiting and problem.judging_work < work_before + _STEP:
            witness = self._tester.verdict(self._waiting.popleft())
            self._tested += 1
            if witness and (most_cost is None or witness.cost <= most_cost):
                solutions += self._images(witness.facts)
                if self._query.goal is Goal.FIRST:
                    break
        self._testing_work += problem.judging_work - work_before
        return solutions

    def _images(self, facts: list[int]) -> list[list[int]]:
        if self._group is None:
            return [facts]
        shown_count = self._problem.facts.shown_count
        images = np.sort(self._group[:, facts], axis=1).tolist()
        return list({tuple(f for f in own if f < shown_count): own for own in images}.values())

    def outlook(self) -> Outlook | None:
        listing = self._candidates.outlook()
        if listing is None:
            return None
        unlisted = 0 if self._candidates.finished else max(listing.solutions - self._listed, 0)
        untested = len(self._waiting) + unlisted / (1 if self._group is None else len(self._group))
        if untested == inf:
            return Outlook(0.0, inf, inf)
        each = (self._testing_work + 10 * _FIRST_GUESS) / (self._tested + 10)
        share_done = self._tested / max(self._tested + untested, 1)
        work_left = listing.work_left + each * untested
        return Outlook(share_done, work_left, self.total / max(share_done, 1e-9))

    def close(self) -> None:
        self._candidates.close()
