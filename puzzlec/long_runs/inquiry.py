"""An Inquiry whose main search is checkpointed, runs on a cluster, or both."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from fractions import Fraction

import numpy as np

from puzzlec.backends.cover.matrix.prepared import Prepared, options_of_facts
from puzzlec.backends.cover.native import loader
from puzzlec.backends.cover.parallel.cluster import ClusterSearch, connect
from puzzlec.backends.cover.runs import SearchRun
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.search import Search, Snapshot
from puzzlec.backends.solver import Goal, Query
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints, Ragged, ints
from puzzlec.compiler.flat.model import TRUE, FlatModel
from puzzlec.compiler.symmetry.renamed_classes import must_remember
from puzzlec.long_runs.checkpoint import Checkpoint
from puzzlec.long_runs.state import Work
from puzzlec.solution import Count, Solution
from puzzlec.solving.driver import Driver
from puzzlec.solving.inquiry import Inquiry
from puzzlec.solving.methods import SEARCH
from puzzlec.solving.problems import Problem
from puzzlec.solving.race import Entrant, Race


class LongInquiry(Inquiry):
    _most_tallies = 0  # a checkpoint holds one search, which is the plain count

    def __init__(
        self, problem: Problem, driver: Driver, checkpoint: Checkpoint, cluster: str | None
    ) -> None:
        if SEARCH not in driver.methods:
            raise error("only the cover engine's search can use a checkpoint or a cluster")
        super().__init__(problem, driver)
        self.checkpoint, self.cluster = checkpoint, cluster

    def _open(self, purpose: str) -> None:
        if not self.problem.refutation and self.problem.model.is_projected:
            message = "a search with hidden variables cannot use a checkpoint or a cluster"
            raise error(message, None, "run it without, or make the variables part of the solution")
        self.checkpoint.open(self.problem, purpose)
        self.known = self.checkpoint.state.known

    def count(self, distinct: bool) -> Count:
        with closing(self.checkpoint):
            return self._resumed_count(distinct)

    def _resumed_count(self, distinct: bool) -> Count:
        problem = self.problem
        if distinct and problem.renamables and must_remember(problem.symmetry, problem.renamables):
            message = (
                "these rules may tell renamed or moved solutions apart, so a distinct count with "
                "`interchangeable` cannot use a checkpoint or a cluster"
            )
            raise error(message, None, "run it without, or count only the total")
        is_lopsided = distinct and len(self.problem.symmetry.lopsided)
        self._open("a count of classes" if is_lopsided else "a count")
        state = self.checkpoint.state
        if not (state.has_distinct if distinct else state.has_total):
            try:
                super().count(distinct)
                self.checkpoint.commit(
                    known=self.known, has_total=True, has_distinct=distinct, work=None
                )
            finally:
                self.checkpoint.save()
        if distinct:
            return replace(self.known, group=problem.group_name)
        return replace(self.known, distinct=None, group=None)

    def batches(self, distinct: bool) -> Generator[list[Solution], None, None]:
        """Those that the checkpoint has not listed yet. A caller that stops should save it."""
        if distinct and self.problem.renamables:
            message = "a listing that ignores renamings cannot use a checkpoint or a cluster"
            raise error(message, None, "run it without, or list every solution")
        self._open(f"a listing of {'classes' if distinct else 'solutions'}")
        return self._remaining(distinct)

    def _remaining(self, distinct: bool) -> Generator[list[Solution], None, None]:
        if not self.checkpoint.state.has_total:
            yield from super().batches(distinct)
            self.checkpoint.commit(known=self.known, has_total=True, work=None)
            self.checkpoint.save()

    def _totals(self) -> Iterator[int]:
        query, state = Query(Goal.COUNT, (), self.most_cost), self.checkpoint.state
        if state.has_total or (model := self.searches.narrowed(query)).is_refuted:
            yield state.known.total
            return
        with self._searching(model, Goal.COUNT) as (work, search):
            race = self.searches.run(query, search=search)
            for _ in self.driver.steps(race):
                yield race.total
                left = None if race.finished else replace(work, snapshot=search.search.snapshot())
                self.checkpoint.commit(known=self.known, has_total=race.finished, work=left)

    def _found(self) -> Iterator[Ragged]:
        model = self.searches.narrowed(Query(Goal.LIST, (), self.most_cost))
        if model.is_refuted:
            return
        with self._searching(model, Goal.LIST) as (work, search):
            for found in self.driver.steps(Race([Entrant(SEARCH, lambda: search)])):
                if len(found):
                    yield found
                # By now the caller has dealt with the whole batch.
                left = replace(work, snapshot=search.search.snapshot())
                self.checkpoint.commit(known=self.known, work=left)

    def _ranks(self) -> Ints:
        """Each shown fact's place in the release that began the search."""
        return self._stored_places()[: self.problem.shown_count]

    def _stored_places(self) -> Ints:
        work, model = self.checkpoint.state.work, self.problem.lowered
        labels = list(map(model.labels.fact, range(len(model.facts)))) if work else []
        if work is None or labels == work.fact_labels:
            return np.arange(len(model.facts))
        places = {label: place for place, label in enumerate(work.fact_labels)}
        return ints(places[label] for label in labels)

    @contextmanager
    def _searching(self, model: FlatModel, goal: Goal) -> Iterator[tuple[Work, SearchRun]]:
        work = self.checkpoint.state.work or _fresh_work(model, goal)
        self.checkpoint.commit(known=self.known, work=work)
        prepared, listing, resources = work.prepared, goal is Goal.LIST, self.driver.resources
        if listing:  # the stored matrix numbers the facts in its own way
            facts = work.fact_literals[self._stored_places()]
            model = replace(model, variable_count=prepared.matrix.option_count, facts=facts)
        with ExitStack() as stack:
            client = self.cluster and stack.enter_context(connect(self.cluster))
            loader.load(resources.announce)
            search: Search
            if client:
                search = ClusterSearch(client, prepared, listing, work.snapshot, resources.announce)
            else:
                matrix, group, orders = prepared.matrix, prepared.symmetries, prepared.orders
                search = Search(matrix, group, resources.jobs, listing, work.snapshot, orders)
            stack.callback(search.close)
            yield work, SearchRun(model, prepared, search, goal)


def _fresh_work(model: FlatModel, goal: Goal) -> Work:
    prepared = Prepared.of(model)
    options = options_of_facts(model, prepared.option_literals)
    literals = np.where(model.facts == TRUE, TRUE, 2 * options + 2)
    prepared = replace(prepared, option_literals=2 * np.arange(prepared.matrix.option_count) + 2)
    labels = list(map(model.labels.fact, range(len(literals)))) if goal is Goal.LIST else []
    return Work(prepared, labels, literals, Snapshot(Fraction(), [Part()]))
