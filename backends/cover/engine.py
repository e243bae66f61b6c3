"""The cover engine as a back end. It has three methods, which share one matrix for each query."""

from __future__ import annotations

from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.runs import FrontierRun, RestartRun, SearchRun
from puzzlec.backends.cover.search.search import Search
from puzzlec.backends.protocol import Backend
from puzzlec.backends.solver import Goal, Query, Refuted, Resources, Run, Solver
from puzzlec.compiler.flat.model import FlatModel


class CoverSolver(Solver):
    """A query's conditions spoil the symmetry break and the plan, so each is narrowed afresh."""

    def __init__(self, model: FlatModel) -> None:
        assert not model.constraints
        super().__init__(model)
        self._last: tuple[Query, FlatModel, Prepared | None] | None = None

    def _prepared(self, query: Query) -> tuple[FlatModel, Prepared | None]:
        if self._last is None or self._last[0] is not query:
            model = query.applied_to(self.model)
            self._last = query, model, None if model.is_refuted else Prepared.of(model)
        return self._last[1:]

    def start(self, query: Query, resources: Resources) -> Run:
        """The planned search, which serves every goal."""
        model, prepared = self._prepared(query)
        if prepared is None:
            return Refuted()
        listing = query.goal is not Goal.COUNT
        search = Search(
            prepared.matrix, prepared.symmetries, resources.jobs, listing, orders=prepared.orders
        )
        return SearchRun(model, prepared, search, query.goal)

    def restarts(self, query: Query, resources: Resources) -> Run:
        model, prepared = self._prepared(query)
        return RestartRun(model, prepared, query.goal, resources.jobs) if prepared else Refuted()

    def frontier(self, query: Query, resources: Resources) -> Run:
        _, prepared = self._prepared(query)
        return FrontierRun(prepared, query.goal) if prepared else Refuted()


class CoverEngine(Backend):
    def open(self, model: FlatModel) -> CoverSolver:
        return CoverSolver(model)
