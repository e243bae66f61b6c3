"""Puts queries about one problem to its solvers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from puzzlec.backends.solver import Goal, Query, Run
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.flat.extension import Condition
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.solving.driver import Driver
from puzzlec.solving.givens import GivenProblem
from puzzlec.solving.independence import independent_parts
from puzzlec.solving.methods import TESTING
from puzzlec.solving.portfolio import Portfolio
from puzzlec.solving.problems import Problem, SpecProblem

if TYPE_CHECKING:
    from puzzlec.solving.generate_and_test import Tester


class Outcome(NamedTuple):
    """Of a search for one solution."""

    facts: list[int] | None
    is_decided: bool  # False if the work ran out
    core: Sequence[Condition] | None
    work: float


class Searches:
    """`symmetric` says that the problem's symmetries keep a query's conditions too."""

    def __init__(
        self, problem: Problem, driver: Driver, may_test: bool = True, is_series: bool = False
    ) -> None:
        self.problem, self.driver = problem, driver
        self._may_test, self._is_series = may_test, is_series

    @cached_property
    def portfolio(self) -> Portfolio:
        if isinstance(self.problem, GivenProblem):
            return self.problem.family.portfolio
        return Portfolio.of(self.problem, self._is_series)

    def close(self) -> None:
        if "portfolio" in vars(self) and not isinstance(self.problem, GivenProblem):
            self.portfolio.close()

    def _with_givens(self, query: Query) -> Query:
        if not isinstance(self.problem, GivenProblem):
            return query
        return Query(query.goal, [*self.problem.conditions, *query.conditions], query.most_cost)

    def _symmetries(self, symmetric: bool) -> Ints | None:
        return self.problem.symmetry.keeping if symmetric else None

    @cached_property
    def _tester(self) -> Tester:
        from puzzlec.solving.generate_and_test import Tester

        assert isinstance(self.problem, SpecProblem)
        return Tester(self.problem)

    def _testing(self, query: Query, symmetric: bool) -> Callable[[], Run] | None:
        """What starts generate-and-test, if it is to take part."""
        problem, methods = self.problem, self.driver.methods
        if not self._may_test or TESTING not in methods:
            return None
        if not isinstance(problem, SpecProblem) or not (
            len(methods) == 1 or problem.is_worth_testing
        ):
            return None

        def start() -> Run:
            symmetries = self._symmetries(symmetric)
            return self._tester.start(replace(query, symmetries=symmetries), self.driver.resources)

        return start

    def run(self, query: Query, symmetric: bool = True, search: Run | None = None) -> Run:
        symmetries, testing = partial(self._symmetries, symmetric), self._testing(query, symmetric)
        return self.portfolio.race(
            self._with_givens(query), self.driver, symmetries, testing, search
        )

    def first(
        self,
        conditions: Sequence[Condition] = (),
        most_cost: int | None = None,
        most_work: float = inf,
    ) -> Outcome:
        """Symmetries help only to rule a solution out, as a bound on the cost often does."""
        symmetric = most_cost is not None and not conditions
        run, facts = self.run(Query(Goal.FIRST, conditions, most_cost), symmetric), None
        for solutions in self.driver.steps(run, most_work):
            if len(solutions):
                facts = solutions[0].tolist()
        return Outcome(facts, run.finished, run.core, run.work)

    def batches(self, most_cost: int | None) -> Iterator[Ragged]:
        """Of solutions, each as its true facts."""
        return filter(len, self.driver.steps(self.run(Query(Goal.LIST, (), most_cost))))

    def narrowed(self, query: Query, symmetric: bool = True) -> FlatModel:
        """A model of just the solutions that a query asks about."""
        query = replace(self._with_givens(query), symmetries=self._symmetries(symmetric))
        return query.applied_to(self.portfolio.boolean_model)

    def totals(self, query: Query, symmetric: bool = True) -> Iterator[int]:
        """Lower bounds on the number of solutions, of which the last is exact."""
        yield 0
        if not self._may_split():
            yield from self._totals_of(self.run(query, symmetric))
            return
        model = self.narrowed(query, symmetric)
        factor, parts = independent_parts(model)
        for part in parts:
            testing = self._testing(query, symmetric) if part is model else None
            portfolio, total = Portfolio.on(part), 0
            run = portfolio.race(Query(Goal.COUNT), self.driver, testing=testing)
            for total in self._totals_of(run):
                yield factor * total if part is parts[-1] else 0
            portfolio.close()
            factor *= total
            if not factor:
                break
        yield factor

    def _may_split(self) -> bool:
        """Looking for independent parts needs a Boolean model of the query, made afresh."""
        driver, problem = self.driver, self.problem
        if driver.methods == (TESTING,) or (driver.outsider and driver.outsider.takes):
            return False
        if problem.is_dear or self.portfolio.model.constraints:
            return False
        return not isinstance(problem, GivenProblem) or self.portfolio.has_independent_parts

    def _totals_of(self, run: Run) -> Iterator[int]:
        return (run.total for _ in self.driver.steps(run))
