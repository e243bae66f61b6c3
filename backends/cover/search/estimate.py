"""Forecasts a search from random probes of the parts that it would really run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from random import Random
from time import perf_counter, thread_time

import numpy as np

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import tabulate
from puzzlec.backends.cover.search.orbits import Group
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.planner import LARGEST_ESTIMATE, Planner
from puzzlec.backends.cover.search.runner import Runner
from puzzlec.basics.ragged import Ints

PLANNING, PROBING = 0.45, 0.75  # the shares of the time by which these stages end
SHORTEST_SLICE = 0.002  # seconds, over which a node rate means something
WORK_PER_SECOND = 2e9  # only sizes the steps; the clock ends them


@dataclass(frozen=True)
class Estimate:
    """Each `*_error` is a standard error. Seconds are one core's."""

    nodes: float
    seconds: float
    solutions: float
    nodes_error: float
    seconds_error: float
    solutions_error: float


def estimate(
    matrix: Matrix, symmetries: Ints, seconds: float, orders: Sequence[Ints] = ()
) -> Estimate:
    start = perf_counter()
    group = Group.of(symmetries)
    runner = Runner(tabulate(matrix), group, listing=False)
    planner = Planner(runner.worker, group, orders, int(seconds * WORK_PER_SECOND / 8))
    # Without a plan, take it that breaking the symmetry would divide the search by its order.
    shrinkage = 1
    for _ in planner.steps():
        if perf_counter() > start + PLANNING * seconds:
            shrinkage = len(group)
            break
    random, parts, planning = Random(0), planner.parts, perf_counter() - start
    shares = [part.share for part in parts]

    samples: list[tuple[float, float]] = []
    work = int(min(seconds, 2) * WORK_PER_SECOND / 400)
    while not samples or perf_counter() < start + PROBING * seconds:
        # Half the draws ignore the shares, which say nothing of where the solutions are.
        part = random.choices(parts, shares if random.random() < 0.5 else None)[0]
        chance = (part.share + 1 / len(parts)) / 2
        sample = runner.worker.probe(part, work)
        samples.append((sample.nodes / chance / shrinkage, sample.solutions / chance))

    span = max(seconds / 40, SHORTEST_SLICE)
    runner.run(random.choices(parts, shares)[0], SHORTEST_SLICE / 2)  # the kernel tunes itself
    rates: list[float] = []
    while not rates or perf_counter() < start + seconds:
        rates.append(_seconds_per_node(runner, random.choices(parts, shares)[0], span))
    (nodes, nodes_error), (solutions, solutions_error) = (_mean(each) for each in zip(*samples))
    rate, rate_error = _mean(tuple(rates))
    seconds_error = nodes_error * rate + (nodes * rate_error if len(rates) > 1 else 0)
    total = planning + nodes * rate
    return Estimate(nodes, total, solutions, nodes_error, seconds_error, solutions_error)


def _seconds_per_node(runner: Runner, part: Part, seconds: float) -> float:
    start = thread_time()
    nodes = runner.run(part, seconds).nodes
    return (thread_time() - start) / max(nodes, 1)


def _mean(values: tuple[float, ...]) -> tuple[float, float]:
    """The mean and its standard error."""
    scale = max(values)
    if scale > LARGEST_ESTIMATE:
        return inf, inf
    scaled = np.array(values) / (scale or 1)
    error = float(scaled.std(ddof=1)) / sqrt(len(values)) if len(values) > 1 else 1.0
    return float(scaled.mean()) * scale, error * scale
