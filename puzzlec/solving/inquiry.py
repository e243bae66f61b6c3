"""One question put to one problem: its solutions, its counts or its optimum."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, product
from math import prod

import numpy as np

from puzzlec.backends.solver import Goal, Query
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.basics.stats import stage
from puzzlec.compiler.flat.extension import Extension
from puzzlec.compiler.symmetry.burnside import class_count
from puzzlec.compiler.symmetry.renamed_classes import RenamedClasses, must_remember
from puzzlec.compiler.symmetry.renamings import Renamable, free_among, solutions_behind
from puzzlec.compiler.symmetry.representatives import Representatives
from puzzlec.compiler.symmetry.standard_forms import in_standard_form, using
from puzzlec.solution import Count, Interrupted, Solution, Stopped
from puzzlec.solving.driver import Driver
from puzzlec.solving.givens import GivenProblem
from puzzlec.solving.problems import Problem
from puzzlec.solving.searches import Searches

_CHECKED_AT_ONCE = 64


class Inquiry:
    _most_tallies = 200  # counts of standard forms that may take the place of one plain count

    def __init__(self, problem: Problem, driver: Driver) -> None:
        self.problem, self.driver = problem, driver
        self.searches = Searches(problem, driver)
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
        finally:
            self.searches.close()

    @property
    def most_cost(self) -> int | None:
        """With an objective, only the optimal solutions count."""
        optimum = self.known.optimum
        return None if optimum is None else self.problem.cost_sign * optimum

    def _may_have_solutions(self) -> bool:
        """With an objective, it also finds the optimum."""
        if reason := self.problem.refutation:
            self.known = replace(self.known, reason=reason)
            return False
        if self.problem.cost_sign and self.known.optimum is None:
            self._optimise()
            return self.known.optimum is not None
        return True

    def first(self) -> Solution | None:
        with self._stoppable():
            if not self._may_have_solutions() or self.problem.cost_sign:
                return self.best
            facts = self.searches.first().facts
            return None if facts is None else self._checked([facts])[0]

    def batches(self, distinct: bool) -> Generator[list[Solution], None, None]:
        """Of checked solutions, or of one for each class."""
        with self._stoppable():
            if not self._may_have_solutions():
                return
            for batch in self._listed(distinct):
                rows = batch.lists()
                for start in range(0, len(rows), _CHECKED_AT_ONCE):
                    yield self._checked(rows[start : start + _CHECKED_AT_ONCE])

    def at_most(self, number: int) -> list[Solution]:
        with closing(self.batches(distinct=False)) as batches:
            return list(islice(chain.from_iterable(batches), number))

    def _checked(self, solutions: Sequence[Sequence[int]]) -> list[Solution]:
        with stage("checking"):
            return list(map(self.problem.checked, solutions))

    def count(self, distinct: bool) -> Count:
        with self._stoppable():
            if distinct:
                classes, group = self.known.distinct or 0, self.problem.group_name
                self.known = replace(self.known, distinct=classes, group=group)
            if not self._may_have_solutions():
                return self.known
            if distinct:
                self._count_classes()
            else:
                self._count_solutions()
            return self.known

    def _count_solutions(self, most_in_a_class: int | None = None) -> None:
        for total in self._totals():
            classes = most_in_a_class and -(-total // most_in_a_class)
            self.known = replace(self.known, total=total, distinct=classes)

    def _count_classes(self) -> None:
        problem = self.problem
        if isinstance(problem, GivenProblem) and self._has_at_most_one():
            return
        symmetry, arrays = problem.symmetry, problem.renamables
        if must_remember(symmetry, arrays):
            deque(self._listed(distinct=True), maxlen=0)
            return
        if arrays:
            classes = self._count_standard_forms()
        else:
            self._count_solutions(len(symmetry.merging))
            classes = self.known.total
        if classes > 1 and len(symmetry.merging) > 1:
            group, outline = symmetry.merging, problem.outline
            classes = class_count(classes, group, outline, self._count_with, arrays)
        self.known = replace(self.known, distinct=classes)

    @cached_property
    def _standard(self) -> list[Extension]:
        """Conditions that leave one solution of all those that differ by a free renaming."""
        arrays = free_among(self.problem.renamables)
        return [in_standard_form(arrays, len(self.problem.outline.facts))] if arrays else []

    def _count_standard_forms(self) -> int:
        """Also finds the total. The number of values in a form says how many solutions share it."""
        arrays, motions = self.problem.renamables, len(self.problem.symmetry.merging)
        if prod(array.most_used for array in arrays) > self._most_tallies:
            self._count_solutions(motions * prod(a.forms(a.most_used) for a in arrays))
            return self._count_with(self._standard)
        forms = total = 0
        for tally in product(*(range(array.most_used, 0, -1) for array in arrays)):
            share = prod(map(Renamable.forms, arrays, tally))
            for count in self._totals_with([*self._standard, *map(using, arrays, tally)]):
                classes = -(-(forms + count) // motions)
                self.known = replace(self.known, total=total + share * count, distinct=classes)
            forms, total = forms + count, self.known.total
        return forms

    def _has_at_most_one(self) -> bool:
        """Most given puzzles do, and that takes far less to see than their symmetries."""
        run = self.searches.run(Query(Goal.COUNT, (), self.most_cost), symmetric=False)
        if any(run.total > 1 for _ in self.driver.steps(run)):
            return False
        self.known = replace(self.known, total=run.total, distinct=run.total)
        return True

    def _count_with(self, conditions: Sequence[Extension]) -> int:
        *_, count = self._totals_with(conditions)
        return count

    def _totals_with(self, conditions: Sequence[Extension]) -> Iterator[int]:
        return self.searches.totals(Query(Goal.COUNT, conditions, self.most_cost), symmetric=False)

    def _totals(self) -> Iterator[int]:
        return self.searches.totals(Query(Goal.COUNT, (), self.most_cost))

    def _found(self) -> Iterator[Ragged]:
        return self.searches.batches(self.most_cost)

    def _ranks(self) -> Ints:
        """The order of facts that decides which solution stands for its class."""
        return np.arange(self.problem.shown_count)

    def _listed(self, distinct: bool) -> Iterator[Ragged]:
        """Batches of solutions or of representatives, which `known` keeps count of."""
        picker, problem = None, self.problem
        if distinct and problem.renamables:
            yield from self._listed_with_renaming()
            return
        if distinct:
            picker = Representatives(problem.outline, problem.symmetry, self._counts, self._ranks())
        for batch in self._found():
            chosen, known = picker.among(batch) if picker else batch, self.known
            classes = (known.distinct or 0) + len(chosen) if distinct else None
            total = known.total + len(batch)
            self.known = Count(total, classes, known.group, known.optimum)
            yield chosen

    def _listed_with_renaming(self) -> Iterator[Ragged]:
        problem, free = self.problem, free_among(self.problem.renamables)
        picker = RenamedClasses(problem.symmetry, problem.renamables, problem.shown_count)
        run = self.searches.run(Query(Goal.LIST, self._standard, self.most_cost), not free)
        for batch in filter(len, self.driver.steps(run)):
            yield self._noted(picker.among(batch), solutions_behind(batch, free))
        for chosen in picker.rest():
            yield self._noted(chosen, 0)

    def _noted(self, representatives: Ragged, solutions: int) -> Ragged:
        total, classes = self.known.total + solutions, self.known.distinct or 0
        self.known = replace(self.known, total=total, distinct=classes + len(representatives))
        return representatives

    def _counts(self, shown: Sequence[int]) -> bool:
        """Whether these facts make a solution, and with an objective an optimal one."""
        witness = self.problem.witness(shown)
        return witness is not None and self.most_cost in (None, witness.cost)

    def _optimise(self) -> None:
        """Asks for ever larger gains until one fails, and then bisects."""
        problem, facts = self.problem, self.searches.first().facts
        if facts is None:
            return
        self.best = problem.checked(facts)
        cost, floor, gain = problem.cost_of(self.best), self._least_cost(), 1
        while floor is None or cost > floor:
            if floor is not None:
                gain = min(gain, (cost - floor + 1) // 2)
            facts = self.searches.first(most_cost=cost - gain).facts
            if facts is None:
                floor = cost - gain + 1
            else:
                self.best = problem.checked(facts)
                cost, gain = problem.cost_of(self.best), 2 * gain
        self.known = replace(self.known, optimum=self.best.objective)

    def _least_cost(self) -> int | None:
        """A bound that takes no search, if the rules are lowered anyway."""
        if self.problem.is_dear or self.driver.outsider:
            return None
        cost = self.searches.portfolio.model.cost
        return cost.least if cost else None
