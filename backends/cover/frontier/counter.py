"""Counts covers without listing them, by merging partial covers that leave the same state."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from puzzlec.backends.cover.frontier.schedule import Fields, Schedule
from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import Tables, tabulate
from puzzlec.backends.cover.native import loader
from puzzlec.backends.cover.native.records import FULL, LIMB_BITS, OVERFLOWED, STAGED, Layer
from puzzlec.backends.cover.search.branching import demand_orders
from puzzlec.backends.cover.work import set_up_work, step_work
from puzzlec.basics.ragged import Ints, without

CALL_WORDS = 1 << 19  # of keys and limbs, that one kernel call may handle
TELLING_STATES = 1 << 16  # a forecast from fewer is not to be trusted
MOST_STATES = 1 << 31
CACHED_STATES = 1 << 19

# Prices, in work.
LAYER_WORK = 1.2e-4
CALL_WORK = 1e-5
MOVE_WORK = 4e-10  # to try an option on one word of a state
WORD_WORK = 8e-9  # to make and file the successors of one word of a state
MISS_WORK = 1e-7  # to add a state to a table that has outgrown the caches
INDEX_WORK = 5e-9  # to file one word of a key again
FIELD_WORK = 1e-6  # to place a field in the state


class _OutOfRoom(Exception):
    pass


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
        except (_OutOfRoom, MemoryError):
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
        key_words = schedule.key_words
        states = np.zeros((1, key_words + 1), np.int64)
        states[0, -1] = 1
        for step in range(len(schedule)):
            layer, limbs, successors = schedule.layer(step), states.shape[1] - key_words, None
            yield LAYER_WORK
            while successors is None:
                successors = yield from self._successors(layer, states, limbs)
                limbs += 1
            states = successors
            if not len(states):
                break
            if step % (len(schedule) // 256 + 1) == 0:
                self._forecast(states, schedule.widths[step:])
        ways = states[:, key_words:].ravel().tolist()
        self.total = sum(limb << LIMB_BITS * place for place, limb in enumerate(ways))
        self.finished = True

    def _forecast(self, states: Ints, widths: Ints) -> None:
        """Takes each further bit of the states to multiply their number as those so far have."""
        growth = np.log2(len(states)) / max(int(widths[0]), 1)
        counts = np.exp2(np.minimum(growth * widths, 500))
        self.states_left = float(counts.sum())
        peak = 2 * float(counts.max()) * states[0].nbytes
        self.hopeless = len(states) >= TELLING_STATES and peak > 64 * self._memory

    def _successors(
        self, layer: Layer, sources: Ints, limbs: int
    ) -> Generator[float, None, Ints | None]:
        """The states after a step, or None if their counts need more limbs."""
        width = layer.key_words + limbs
        margin = STAGED + layer.move_count  # that the kernel wants free
        room = min(len(sources) * (layer.move_count + 1) + margin, MOST_STATES)
        # The system supplies pages only as they are written, so only the states made take memory.
        free = self._memory - sources.nbytes
        room = min(room, free // (8 * width + 16))
        if room < margin:
            raise _OutOfRoom
        targets = np.empty((room, width), np.int64)
        layer.point(sources=sources, targets=targets)
        layer.source_limbs, layer.target_limbs = sources.shape[1] - layer.key_words, limbs
        layer.target_count = done = 0
        chunk = max(CALL_WORDS // ((layer.move_count // 8 + 1) * width), 1)
        state_work = MOVE_WORK * layer.move_count * layer.key_words + WORD_WORK * width
        wanted, status = len(sources) * 5 // 4 + margin, FULL
        while done < len(sources):
            if status == FULL:
                yield from _reindex(layer, min(wanted, room), room)
                wanted = 2 * layer.target_room
            layer.cursor, layer.stop = done, min(done + chunk, len(sources))
            cheap_states = max(layer.target_count, CACHED_STATES)
            status = loader.call("advance_layer", layer)
            dear_states = max(layer.target_count - cheap_states, 0)
            handled, done = layer.cursor - done, layer.cursor
            self.states += handled
            yield CALL_WORK + state_work * handled + MISS_WORK * dear_states
            if status == OVERFLOWED:
                return None
            if status == FULL and layer.target_room == room:
                raise _OutOfRoom
        return targets[: layer.target_count]


def _reindex(layer: Layer, wanted: int, room: int) -> Iterator[float]:
    """Replaces the slots by enough for `wanted` targets: two to four for each, of four bytes."""
    bits = (2 * wanted - 1).bit_length()
    layer.point(slots=np.zeros(0, np.int64))
    layer.point(slots=np.zeros(1 << bits - 1, np.int64))
    layer.slot_shift, layer.target_room = 64 - bits, min(1 << bits - 1, room)
    chunk = max(CALL_WORDS // layer.key_words, 1)
    for start in range(0, layer.target_count, chunk):
        layer.cursor, layer.stop = start, min(start + chunk, layer.target_count)
        loader.call("index_layer", layer)
        yield CALL_WORK + INDEX_WORK * layer.key_words * (layer.stop - start)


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
