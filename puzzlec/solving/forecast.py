"""How long a count would take, and how large it would be."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import NamedTuple

from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.native import loader
from puzzlec.backends.cover.search.estimate import estimate
from puzzlec.backends.solver import Goal, Query
from puzzlec.solution import Timeout, repr_in_full
from puzzlec.solving.driver import Driver
from puzzlec.solving.problems import Problem
from puzzlec.solving.searches import Searches

_TRIAL = 0.25  # the share of the time in which the real count may finish


class Range(NamedTuple):
    """Two standard errors each way. `high` is infinite if the probes say nothing about it."""

    likely: float
    low: float
    high: float

    @staticmethod
    def around(value: float, error: float = 0) -> Range:
        return (
            Range(value, 0, inf)
            if value == inf
            else Range(value, max(0, value - 2 * error), value + 2 * error)
        )


@dataclass(frozen=True)
class Forecast:
    """With an objective, it is for all feasible solutions."""

    nodes: Range  # of the search, even if counting needs none
    seconds: Range  # on `jobs` threads
    solutions: Range
    jobs: int
    total: int | None = None  # if the count itself finished, and `seconds` is what it took

    def __repr__(self) -> str:
        return repr_in_full(self)


def forecast(problem: Problem, driver: Driver, seconds: float) -> Forecast:
    jobs = driver.resources.jobs
    nothing = Forecast(Range.around(0), Range.around(0), Range.around(0), jobs, 0)
    if problem.refutation:
        return nothing
    query, total = Query(Goal.COUNT), None
    model = Searches(problem, driver).narrowed(query)
    if model.is_refuted:
        return nothing
    loader.load(driver.resources.announce)
    started = monotonic()
    with suppress(Timeout), closing(Searches(problem, driver.within(_TRIAL * seconds))) as trial:
        *_, total = trial.totals(query)
    taken, prepared = monotonic() - started, Prepared.of(model)
    patience = min((1 - _TRIAL) * seconds, inf if total is None else 0.05 + 2 * taken)
    probed = estimate(prepared.matrix, prepared.symmetries, patience, prepared.orders)
    nodes = Range.around(probed.nodes, probed.nodes_error)
    if total is not None:
        return Forecast(nodes, Range.around(taken), Range.around(min(total, 1e308)), jobs, total)
    time = Range.around(probed.seconds / jobs, probed.seconds_error / jobs)
    solutions = Range.around(probed.solutions, probed.solutions_error)
    if not solutions.likely:
        solutions = Range(0, 0, inf)
    elif model.is_projected:  # the probes meet each solution once for each of its hidden values
        solutions = solutions._replace(low=0)
    return Forecast(nodes, time, solutions, jobs)
