"""The default engine: races SAT against the cover engine, with shares set by how each is doing."""

from __future__ import annotations

from puzzlec.backends.cover.engine import Methods
from puzzlec.backends.cover.native import loader
from puzzlec.backends.protocol import Backend, Goal, Run, Task
from puzzlec.backends.race import Contender, Race
from puzzlec.backends.sat.engine import BackgroundSatRun, SatRun
from puzzlec.compiler.flat.model import FlatModel

_HEAD_START = 0.05
_UNCOMPILED_HEAD_START = 0.7  # SAT settles a small puzzle in this time, and needs no kernel
_HOPELESS_SECONDS = 600  # a longer forecast often means a tree that SAT can cut short
_TOO_MANY = 5e6  # solutions for SAT to count, as it slows with each
_LOADING_SECONDS = 1e-6  # for each entry of the model


def _suits_sat(model: FlatModel) -> bool:
    """Whether it is more a formula than a packing."""
    lengths, positive = model.counts.literals.lengths, model.counts.positive
    return bool(lengths[~positive].sum() > lengths[positive].sum() / 2)


class Auto(Backend):
    def start(self, task: Task) -> Run:
        suits_sat = _suits_sat(task.model)
        sat_first = suits_sat or not loader.is_compiled()
        side_by_side = task.goal is Goal.FIRST and task.jobs > 1 and not sat_first
        cover = Methods(task)

        def sat_share() -> float:
            """Against 1 for the whole cover engine."""
            sat_rate = (sat.total + 1) / (sat.spent + _HEAD_START)
            cover_rate = cover.search.total / (cover.search.spent + _HEAD_START)
            if cover_rate > 5 * sat_rate:
                return 0.0
            if task.goal is Goal.COUNT and cover.solutions_expected > _TOO_MANY:
                return 0.0
            if suits_sat or not loader.is_compiled():
                return 3.0
            is_hopeless = task.goal is Goal.FIRST or cover.search_time_left > _HOPELESS_SECONDS
            return 1.0 if is_hopeless else 0.04

        # SAT waits for about as long as it would take to load its clauses.
        delay = _HEAD_START + _LOADING_SECONDS * len(task.model.counts.weights)
        sat = Contender(lambda: SatRun(task), sat_share, delay)
        if sat_first:
            sat.delay = 0.0
            for contender in cover.own:
                contender.delay += 2 * delay if loader.is_compiled() else _UNCOMPILED_HEAD_START
        elif side_by_side:
            sat = Contender(lambda: BackgroundSatRun(task), delay=delay, in_background=True)
        return Race(task, [*cover.contenders, sat])
