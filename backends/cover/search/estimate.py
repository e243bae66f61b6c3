"""Forecasts a search from random probes of the parts that it would really run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from random import Random
from time import thread_time

import numpy as np

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import tabulate
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.planner import LARGEST_ESTIMATE, Planner
from puzzlec.backends.cover.search.runner import Runner
from puzzlec.backends.cover.work import CALL, OPERATION, operations_in, set_up_work
from puzzlec.basics.ragged import Ints
from puzzlec.compiler.symmetry.groups import Group

PLANNING, PROBING = 0.45, 0.75  # the shares of the work by which these stages end
SHORTEST_TRIAL = 0.002  # of work, over which a node rate means something


@dataclass(frozen=True)
class Estimate:
    """Each `*_error` is a standard error. Only the seconds, which are one core's, vary by run."""

    nodes: float
    work: float
    seconds: float
    solutions: float
    nodes_error: float
    seconds_error: float
    solutions_error: float


def estimate(
    matrix: Matrix, symmetries: Ints, work: float, orders: Sequence[Ints] = ()
) -> Estimate:
    """Spends about this much work on it."""
    started = thread_time()
    group = Group.of(symmetries)
    runner = Runner(tabulate(matrix), group, listing=False)
    planner = Planner(runner.workspace, group, orders, operations_in(work / 8))
    # Without a plan, take it that breaking the symmetry would divide the search by its order.
    shrinkage = 1
    for _ in planner.steps():
        if planner.work > PLANNING * work:
            shrinkage = len(group)
            break
    planning_work, planning_seconds = set_up_work(matrix) + planner.work, thread_time() - started

    random, parts = Random(0), planner.parts
    probing_work = PROBING * work - planning_work
    all_nodes, all_solutions = _probes(runner, parts, random, probing_work, min(work, 2) / 400)
    nodes, nodes_error = _mean([each / shrinkage for each in all_nodes])
    solutions, solutions_error = _mean(all_solutions)

    work_rates, rates = _trials(runner, parts, random, (1 - PROBING) * work)
    rate, rate_error = _mean(rates)
    return Estimate(
        nodes=nodes,
        work=planning_work + nodes * _mean(work_rates)[0],
        seconds=planning_seconds + nodes * rate,
        solutions=solutions,
        nodes_error=nodes_error,
        seconds_error=nodes_error * rate + (nodes * rate_error if len(rates) > 1 else 0),
        solutions_error=solutions_error,
    )


def _probes(
    runner: Runner, parts: Sequence[Part], random: Random, work: float, work_each: float
) -> tuple[list[float], list[float]]:
    """Independent estimates of the whole search's nodes, and of its solutions."""
    shares = [part.share for part in parts]
    nodes, solutions = list[float](), list[float]()
    while not nodes or work > 0:
        # Half the draws ignore the shares, which say nothing of where the solutions are.
        part = random.choices(parts, shares if random.random() < 0.5 else None)[0]
        chance = (part.share + 1 / len(parts)) / 2
        sample = runner.workspace.probe(part, operations_in(work_each))
        nodes.append(sample.nodes / chance)
        solutions.append(sample.solutions / chance)
        work -= CALL + OPERATION * sample.operations
    return nodes, solutions


def _trials(
    runner: Runner, parts: Sequence[Part], random: Random, work: float
) -> tuple[list[float], list[float]]:
    """The work and the seconds that a node took, in each of some short real searches."""
    shares, work_each = [part.share for part in parts], max(work / 10, SHORTEST_TRIAL)
    work -= runner.run(random.choices(parts, shares), SHORTEST_TRIAL / 2).work  # tunes the kernel
    work_rates, rates = list[float](), list[float]()
    while not rates or work > 0:
        started = thread_time()
        result = runner.run(random.choices(parts, shares), work_each)
        rates.append((thread_time() - started) / max(result.nodes, 1))
        work_rates.append(result.work / max(result.nodes, 1))
        work -= result.work
    return work_rates, rates


def _mean(values: Sequence[float]) -> tuple[float, float]:
    """The mean and its standard error."""
    scale = max(values)
    if scale > LARGEST_ESTIMATE:
        return inf, inf
    scaled = np.array(values) / (scale or 1)
    error = float(scaled.std(ddof=1)) / sqrt(len(values)) if len(values) > 1 else 1.0
    return float(scaled.mean()) * scale, error * scale
