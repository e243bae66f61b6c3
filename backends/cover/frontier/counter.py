"""Counts covers without listing them, by merging partial covers that leave the same state."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from puzzlec.backends.cover.frontier.schedule import Fields, Schedule
from puzzlec.backends.cover.frontier.states import States
from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import Tables, tabulate
from puzzlec.backends.cover.search.branching import demand_orders
from puzzlec.backends.cover.work import set_up_work, step_work
from puzzlec.basics.ragged import Ints, without

# Prices, in work.
LAYER_WORK = 1.2e-4
MOVE_WORK = 4e-10  # to try an option on one word of a state
FIELD_WORK = 1e-6  # to place a field in the state


class Frontier:
    """`orders` suggests orders of the primary items. The states never take over `memory` bytes."""

    def __init__(self, matrix: Matrix, orders: Sequence[Ints], memory: int) -> None:
        self.finished = self.gave_up = False
        self.total = 0
        self.work = 0.0
        self.states = 0  # handled so far
        self.states_left = 0.0  # a rough forecast, more often low than high
        self.hopeless = False  # the forecast is far beyond the memory
        self._memory = memory
        self._counting = self._count(matrix, orders)

    def step(self) -> None:
        limit = self.work + step_work(self.work)
        try:
            for work in self._counting:
                self.work += work
                if self.work >= limit:
                    return
        except MemoryError:
            self.gave_up = True

    def _count(self, matrix: Matrix, orders: Sequence[Ints]) -> Iterator[float]:
        """Like the generators that it calls, it yields the work done since it last did."""
        tables = tabulate(matrix)
        yield set_up_work(matrix)
        if not tables.primary_count:  # so there are no options either
            self.total, self.finished = int(not tables.demand_count), True
            return
        schedule = yield from _narrowest(tables, orders, set_up_work(matrix) / 3)
        for placed in schedule.place_fields():
            yield FIELD_WORK * placed
        states = States(np.zeros(schedule.key_words, np.int64), self._memory)
        for step in range(len(schedule)):
            layer = schedule.layer(step)
            yield LAYER_WORK
            moves_work = MOVE_WORK * layer.move_count * layer.key_words
            yield from states.advance("advance_layer", layer, moves_work)
            self.states = states.handled
            if not len(states):
                break
            if step % (len(schedule) // 256 + 1) == 0:
                self.states_left, self.hopeless = states.forecast(schedule.widths[step:])
        self.total, self.finished = states.total, True


def _narrowest(
    tables: Tables, orders: Sequence[Ints], work_each: float
) -> Generator[float, None, Schedule]:
    """Of the suggested orders and the matrix's own, the one whose states have the fewest bits."""
    fields, schedules = Fields.of(tables), []
    every = np.arange(tables.primary_count)
    for suggested in [*demand_orders(tables, orders), every]:
        order = np.concatenate([suggested, without(every, suggested)])
        schedules.append(Schedule(tables, fields, order))
        yield work_each
    return min(schedules, key=lambda each: float(np.logaddexp2.reduce(each.widths / 2)))
