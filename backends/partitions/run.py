"""Counts a model's solutions step by step, merging the partial ones that leave the same state."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from puzzlec.backends.cover.frontier.states import Forecast, States
from puzzlec.backends.cover.work import step_work
from puzzlec.backends.partitions.ordering import narrowest_order
from puzzlec.backends.partitions.plan import Plan
from puzzlec.backends.partitions.rules import Rules, can_count
from puzzlec.backends.partitions.steps import steps_of
from puzzlec.backends.solver import NOTHING, Goal, Outlook, Run, Unavailable
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.ragged import Ragged
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.flat.passes.tidying import tidy

# Prices, in work.
_ENTRY_WORK = 1.5e-6  # for each pass of Python over a literal of a row, or a pair
_CHOICE_WORK = 1e-5  # to make a choice, or to turn it into a move
_TOUCH_WORK = 5e-7  # and more for each row that it touches
_LAYER_WORK = 8e-5
_MOVE_WORK = 2e-9  # to try a move on one word of a state
_ACTION_WORK = 3e-9  # as most moves fail their tests, and take no action


class PartitionRun(Run):
    """It finds no solution, so unless counting it can only finish on none."""

    def __init__(self, model: FlatModel, goal: Goal = Goal.COUNT) -> None:
        assert can_count(model)
        self.is_of_no_use = False
        self._goal = goal
        self._forecast = Forecast()
        self._work_per_state = 0.0
        self._counting = self._count(model)

    @property
    def is_hopeless(self) -> bool:
        return self._forecast.is_hopeless

    def outlook(self) -> Outlook | None:
        if not self._forecast.states_left:
            return None
        work_left = self._forecast.states_left * self._work_per_state
        return Outlook(self.work / (self.work + work_left), work_left, 0.0)

    def step(self) -> Ragged:
        limit = self.work + step_work(self.work)
        try:
            for work in self._counting:
                self.work += work
                if self.work >= limit:
                    break
        except MemoryError:
            message = f"counting by partitions needs more than {limits.MEMORY.value:,} MB"
            help = f"set the environment variable {limits.MEMORY.variable} to allow more"
            raise Unavailable(Diagnostic(message, None, help)) from None
        return NOTHING

    def close(self) -> None:
        self._counting = iter(())  # frees the states
        self._forecast = Forecast()

    def _count(self, model: FlatModel) -> Iterator[float]:
        """Like the generators that it calls, it yields the work done since it last did."""
        model = tidy(model)
        if model.is_refuted:
            self.finished = True
            return
        rules = Rules.of(model)
        pair_count = sum(len(network.pairs) for network in rules.networks)
        yield _ENTRY_WORK * (len(model.counts.weights) + pair_count)
        order = yield from narrowest_order(rules, model.orders)
        steps, step_works = [], []
        for step in steps_of(rules, order.variables.tolist()):
            touches = sum(len(choice.gained) + len(choice.lost) for choice in step.choices)
            steps.append(step)
            step_works.append(_CHOICE_WORK * len(step.choices) + _TOUCH_WORK * touches)
            yield step_works[-1]
        plan = Plan(rules, steps)
        yield _ENTRY_WORK * (sum(len(row.literals) for row in rules.rows) + 4 * pair_count)

        widths = np.append(0, order.widths)[np.cumsum([len(step.variables) for step in steps])]
        states, kernel_work = States(plan.first_key, limits.MEMORY.value << 20), 0.0
        for number, work_of_step in enumerate(step_works):
            moves = plan.moves(number)
            yield _LAYER_WORK + work_of_step
            moves_work = sum(
                _MOVE_WORK * plan.key_words + _ACTION_WORK * len(move.actions) for move in moves
            )
            for work in states.advance("advance_partitions", plan.layer(number, moves), moves_work):
                kernel_work += work
                yield work
            if not len(states):
                break
            if number % (len(steps) // 64 + 1) == 0:
                self._forecast = states.forecast(widths[number:])
                self._work_per_state = kernel_work / states.handled
        if self._goal is Goal.COUNT or not states.total:
            self.total, self.finished = states.total, True
        else:
            self.is_of_no_use = True
