"""The solvers that are open on one puzzle, and the race of their methods on a query."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from functools import cached_property, partial

from puzzlec.backends.cover.engine import CoverSolver
from puzzlec.backends.cover.glance import Glance, is_plain_cover
from puzzlec.backends.cover.native import loader
from puzzlec.backends.partitions.rules import can_count
from puzzlec.backends.protocol import Backend
from puzzlec.backends.solver import Goal, Query, Resources, Run, Solver
from puzzlec.basics.child import result_of
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints
from puzzlec.basics.stats import stage
from puzzlec.compiler.flat.model import LAZY, FlatModel, Takes
from puzzlec.compiler.flat.passes import AFTER_ADDING, simplified
from puzzlec.solving import policy
from puzzlec.solving.driver import Driver
from puzzlec.solving.independence import independent_parts
from puzzlec.solving.methods import (
    FRONTIER,
    GATES,
    GLANCE,
    GOALS_OF_METHOD,
    PARTITIONS,
    RESTARTS,
    SAT,
    SEARCH,
    TESTING,
)
from puzzlec.solving.problems import Problem
from puzzlec.solving.projection import Projected, shown_key
from puzzlec.solving.race import Entrant, Race, Start

Symmetries = Callable[[], Ints | None]  # they take a while to find, and SAT has no use for them

_LEAST_SAT_RECORD = 0.2  # the share of a series that SAT must win to keep its head start


class Portfolio:
    """`model_for` lowers the puzzle for a back end. Nothing is lowered or opened until needed."""

    def __init__(
        self,
        model_for: Callable[[Takes], FlatModel],
        shown_count: int,
        is_dear: Callable[[], bool] = lambda: False,
        is_series: bool = False,
    ) -> None:
        self._model_for, self._shown_count = model_for, shown_count
        self.is_dear, self._is_series = is_dear, is_series
        self._outsiders: dict[Backend, Solver] = {}
        self._wins = Counter[str]()

    @staticmethod
    def of(problem: Problem, is_series: bool = False) -> Portfolio:
        return Portfolio(problem.model_for, problem.shown_count, lambda: problem.is_dear, is_series)

    @staticmethod
    def on(model: FlatModel) -> Portfolio:
        return Portfolio(lambda takes: model, model.shown_count)

    @cached_property
    def model(self) -> FlatModel:
        """It keeps the constraints that have cuts."""
        return self._model_for(LAZY)

    @cached_property
    def boolean_model(self) -> FlatModel:
        return self._model_for(frozenset())

    @cached_property
    def decomposing_work(self) -> float:
        return policy.decomposing_work(self.model)

    @cached_property
    def traits(self) -> policy.Traits:
        return policy.Traits.of(self.model)

    @cached_property
    def has_independent_parts(self) -> bool:
        return independent_parts(self.model) != (1, [self.model])

    @cached_property
    def cover(self) -> CoverSolver:
        return CoverSolver(self.boolean_model)

    @cached_property
    def sat(self) -> Solver:
        return _sat_solver(self.model)

    @cached_property
    def sat_with_gates(self) -> Solver:
        return _sat_solver(self.boolean_model)

    def outsider(self, backend: Backend) -> Solver:
        if backend not in self._outsiders:
            self._outsiders[backend] = backend.open(self._model_for(backend.takes))
        return self._outsiders[backend]

    def race(
        self,
        query: Query,
        driver: Driver,
        symmetries: Symmetries = lambda: None,
        testing: Callable[[], Run] | None = None,
        search: Run | None = None,
    ) -> Race:
        """`testing` starts generate-and-test. `search` is one that the race is to carry on."""
        methods = _Methods(self, query, driver, symmetries)
        starts = methods.starts(testing, search)
        if driver.outsider:
            entrants = [Entrant(type(driver.outsider).__name__, methods.outsider)]
        elif len(driver.methods) == 1:
            entrants = [_only(driver.methods[0], starts, query.goal)]
        else:
            entrants = policy.entrants(starts, self._situation(query, driver))
        key = partial(shown_key, self._shown_count) if query.goal is Goal.LIST else None
        return Race(entrants, key, driver.resources.announce, self._note_winner)

    def _note_winner(self, name: str) -> None:
        self._wins[name] += 1

    def _situation(self, query: Query, driver: Driver) -> policy.Situation:
        is_ahead = self._wins[SAT] + 1 > _LEAST_SAT_RECORD * self._wins.total()
        return policy.Situation(
            goal=query.goal,
            traits=lambda: self.traits,
            is_dear=self.is_dear(),
            is_narrowed=bool(query.conditions) or query.most_cost is not None,
            sat_has_a_record=is_ahead and (self._is_series or self._wins[SAT] > 0),
            threads=driver.resources.jobs if query.goal is Goal.COUNT else 1,
            has_kernels=loader.is_compiled,
            decomposing_work=lambda: self.decomposing_work,
        )

    def close(self) -> None:
        opened = map(vars(self).get, ["sat", "sat_with_gates"])
        for solver in filter(None, [*opened, *self._outsiders.values()]):
            solver.close()


def _sat_solver(model: FlatModel) -> Solver:
    from puzzlec.backends.sat.engine import SatSolver  # PySAT is slow to import

    return SatSolver(model)


_TASKS = {Goal.FIRST: "solving", Goal.LIST: "listing solutions", Goal.COUNT: "counting"}


def _only(method: str, starts: dict[str, Start], goal: Goal) -> Entrant:
    if goal not in GOALS_OF_METHOD[method]:
        able = ", ".join(name for name, own in GOALS_OF_METHOD.items() if goal in own)
        help = f"leave the method out, or choose one of: {able}"
        raise error(f"the method `{method}` is not made for {_TASKS[goal]}", None, help)
    if method not in starts:
        raise error(f"the method `{method}` does not apply here")
    return Entrant(method, starts[method])


class _Methods:
    """How each method starts on one query."""

    def __init__(
        self, portfolio: Portfolio, query: Query, driver: Driver, symmetries: Symmetries
    ) -> None:
        self.portfolio, self.query, self.driver = portfolio, query, driver
        self.resources: Resources = driver.resources
        self._symmetries = symmetries

    def starts(self, testing: Callable[[], Run] | None, search: Run | None) -> dict[str, Start]:
        every: dict[str, Start] = {
            GLANCE: self._glance,
            SEARCH: (lambda: search) if search else partial(self._on_kernels, self._search),
            RESTARTS: partial(self._on_kernels, self._restarts),
            FRONTIER: partial(self._on_kernels, self._frontier),
            PARTITIONS: partial(self._on_kernels, self._partitions),
            SAT: lambda: self.portfolio.sat.start(self.query, self.resources),
            GATES: lambda: self.portfolio.sat_with_gates.start(self.query, self.resources),
        }
        if testing:
            every[TESTING] = partial(self._on_kernels, testing)
        return {name: every[name] for name in self.driver.methods if name in every}

    @cached_property
    def _symmetric(self) -> Query:
        return replace(self.query, symmetries=self._symmetries())

    def _on_kernels(self, start: Callable[[], Run]) -> Run | None:
        """A count goes on by SAT while they compile, unless that is dear. Other races must wait."""
        with stage("kernels"):
            if not loader.is_compiled():
                loading = loader.start_loading(self.resources.announce)
                may_go_on = self.query.goal is Goal.COUNT and not self.portfolio.is_dear()
                if may_go_on and not wait([loading], 0.01).done:
                    return None
                result_of(loading, self.resources.check_time)
            loader.load()
        return start()

    def _projecting(self, model: FlatModel, start: Callable[[Query], Run], query: Query) -> Run:
        """For an engine that would take each value of a hidden variable for a new solution."""
        if query.goal is Goal.FIRST or not model.is_projected:
            return start(query)
        return Projected(start(replace(query, goal=Goal.LIST)), model.shown_count)

    def _glance(self) -> Run:
        model = self.query.applied_to(self.portfolio.boolean_model)
        if not (model.is_refuted or is_plain_cover(model)):
            raise error(f"the method `{GLANCE}` takes only plain exact covers")
        return self._projecting(model, lambda query: Glance(model, query.goal), self.query)

    def _search(self) -> Run:
        cover = self.portfolio.cover
        start = partial(cover.start, resources=self.resources)
        return self._projecting(cover.model, start, self._symmetric)

    def _restarts(self) -> Run:
        return self.portfolio.cover.restarts(self._symmetric, self.resources)

    def _frontier(self) -> Run:
        if self.query.goal is Goal.COUNT and self.portfolio.model.is_projected:
            raise error(f"the method `{FRONTIER}` cannot count with hidden variables")
        return self.portfolio.cover.frontier(self._symmetric, self.resources)

    def _partitions(self) -> Run:
        from puzzlec.backends.partitions.run import PartitionRun  # most commands never need it

        if not can_count(self.portfolio.model):
            obstacles = "hidden variables or `component`"
            raise error(f"the method `{PARTITIONS}` cannot count with {obstacles}")
        model = simplified(self.portfolio.model, AFTER_ADDING)
        return PartitionRun(self.query.applied_to(model), self.query.goal)

    def outsider(self) -> Run:
        backend = self.driver.outsider
        assert backend
        solver = self.portfolio.outsider(backend)
        start = partial(solver.start, resources=self.resources)
        if backend.projects:
            return start(self._symmetric)
        return self._projecting(solver.model, start, self._symmetric)
