"""The default engine: races SAT against the cover engine, with shares set by how each is doing."""

from __future__ import annotations

from puzzlec.backends.cover import machine
from puzzlec.backends.cover.engine import Methods
from puzzlec.backends.protocol import Backend, Goal, Run, Task
from puzzlec.backends.race import Contender, Race
from puzzlec.backends.sat.engine import SatRun
from puzzlec.compiler.model import Model

_UNCOMPILED_DELAY = 0.7  # a small puzzle is done by SAT in this time, and needs no kernel


def _suits_sat(model: Model) -> bool:
    """Whether it is more a formula than a packing."""
    counts = model.counts
    plain = counts.exclusive & counts.positive
    return bool(counts.literals.lengths[~plain].sum() > counts.literals.lengths[plain].sum() / 2)


class Auto(Backend):
    def start(self, task: Task) -> Run:
        methods, suits_sat = Methods(task), _suits_sat(task.model)

        def sat_share() -> float:
            if methods.search.total > 20 * (sat.total + 1):
                return 0.0
            if suits_sat or task.goal is Goal.FIRST or methods.search_time_left > 1000:
                return 3.0 if suits_sat else 1.0
            return 0.05

        sat = Contender(lambda: SatRun(task), sat_share, delay=0.1)
        if suits_sat or not machine.is_compiled():
            sat.delay = 0.0
            for contender in methods.contenders:
                contender.delay += 0.1 if machine.is_compiled() else _UNCOMPILED_DELAY
        return Race(task, [*methods.contenders, sat])
