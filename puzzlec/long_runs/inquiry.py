"""An Inquiry whose main search is checkpointed, runs on a cluster, or both."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from fractions import Fraction

import numpy as np

from puzzlec.backends.auto import Auto
from puzzlec.backends.cover.engine import CoverEngine
from puzzlec.backends.cover.matrix.prepared import Prepared, options_of_facts
from puzzlec.backends.cover.native import loader
from puzzlec.backends.cover.parallel.cluster import ClusterSearch, connect
from puzzlec.backends.cover.runs import SearchRun
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.search import Search, Snapshot
from puzzlec.backends.protocol import Goal
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints, Ragged, ints
from puzzlec.compiler.flat.model import TRUE, FlatModel
from puzzlec.long_runs.checkpoint import Checkpoint
from puzzlec.long_runs.state import Work
from puzzlec.solution import Count, Solution
from puzzlec.solving.driver import Driver
from puzzlec.solving.inquiry import Inquiry
from puzzlec.solving.problems import Problem


class LongInquiry(Inquiry):
    def __init__(
        self, problem: Problem, driver: Driver, checkpoint: Checkpoint, cluster: str | None
    ) -> None:
        if not isinstance(driver.backend, Auto | CoverEngine):
            raise error("only the cover engine can use a checkpoint or a cluster")
        super().__init__(problem, driver)
        self.checkpoint, self.cluster = checkpoint, cluster

    def _open(self, purpose: str) -> None:
        self.checkpoint.open(self.problem, purpose)
        self.known = self.checkpoint.state.known

    def count(self, distinct: bool) -> Count:
        with closing(self.checkpoint):
            return self._resumed_count(distinct)

    def _resumed_count(self, distinct: bool) -> Count:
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
            return replace(self.known, group=self.problem.symmetry.name)
        return replace(self.known, distinct=None, group=None)

    def solutions(self, distinct: bool) -> Iterator[Solution]:
        """Those that the checkpoint has not listed yet. A caller that stops should save it."""
        self._open(f"a listing of {'classes' if distinct else 'solutions'}")
        return iter(()) if self.checkpoint.state.has_total else self._remaining(distinct)

    def _remaining(self, distinct: bool) -> Iterator[Solution]:
        yield from super().solutions(distinct)
        self.checkpoint.commit(known=self.known, has_total=True, work=None)
        self.checkpoint.save()

    def _optimise(self) -> int | None:
        cost = self.problem.lowered.cost
        if cost and self.known.optimum is not None:
            return cost.sign * self.known.optimum
        return super()._optimise()

    def _totals(self, model: FlatModel) -> Iterator[int]:
        if self.checkpoint.state.has_total or model.is_refuted:
            yield self.checkpoint.state.known.total
            return
        with self._searching(model, Goal.COUNT) as (work, search):
            for run, _ in self.driver.slices(model, Goal.COUNT, search):
                yield run.total
                left = None if run.finished else replace(work, snapshot=search.search.snapshot())
                self.checkpoint.commit(known=self.known, has_total=run.finished, work=left)

    def _batches(self, model: FlatModel) -> Iterator[Ragged]:
        if model.is_refuted:
            return
        with self._searching(model, Goal.LIST) as (work, search):
            facts = work.fact_literals[self._ranks(model)]
            stored = replace(model, variable_count=work.prepared.matrix.option_count, facts=facts)
            for _, found in self.driver.driven(search):
                if len(found):
                    yield stored.facts_of(found)
                # By now the caller has dealt with the whole batch.
                left = replace(work, snapshot=search.search.snapshot())
                self.checkpoint.commit(known=self.known, work=left)

    def _ranks(self, model: FlatModel) -> Ints:
        """Each fact's place in the release that began the search."""
        work, size = self.checkpoint.state.work, len(model.facts)
        labels = list(map(model.labels.fact, range(size))) if work else []
        if work is None or labels == work.fact_labels:
            return np.arange(size)
        places = {label: place for place, label in enumerate(work.fact_labels)}
        return ints(places[label] for label in labels)

    @contextmanager
    def _searching(self, model: FlatModel, goal: Goal) -> Iterator[tuple[Work, SearchRun]]:
        work = self.checkpoint.state.work or _fresh_work(model, goal)
        self.checkpoint.commit(known=self.known, work=work)
        prepared, listing, driver = work.prepared, goal is Goal.LIST, self.driver
        with ExitStack() as stack:
            client = self.cluster and stack.enter_context(connect(self.cluster))
            loader.load(driver.announce)
            search = (
                ClusterSearch(client, prepared, listing, work.snapshot, driver.announce)
                if client
                else Search(
                    prepared.matrix,
                    prepared.symmetries,
                    driver.jobs,
                    listing,
                    work.snapshot,
                    prepared.orders,
                )
            )
            stack.callback(search.close)
            yield work, SearchRun(prepared, search, goal, driver.jobs)


def _fresh_work(model: FlatModel, goal: Goal) -> Work:
    prepared = Prepared.of(model)
    options = options_of_facts(model, prepared.option_literals)
    literals = np.where(model.facts == TRUE, TRUE, 2 * options + 2)
    prepared = replace(prepared, option_literals=2 * np.arange(prepared.matrix.option_count) + 2)
    labels = list(map(model.labels.fact, range(len(literals)))) if goal is Goal.LIST else []
    return Work(prepared, labels, literals, Snapshot(Fraction(), [Part()]))
