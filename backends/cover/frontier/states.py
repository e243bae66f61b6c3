"""The states between two steps of a count, each with the number of ways to reach it."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from puzzlec.backends.cover.native import loader
from puzzlec.backends.cover.native.records import FULL, LIMB_BITS, OVERFLOWED, STAGED, StateTable
from puzzlec.basics.ragged import Ints

CALL_WORDS = 1 << 19  # of keys and limbs, that one kernel call may handle
TELLING_STATES = 1 << 16  # a forecast from fewer is not to be trusted
MOST_STATES = 1 << 31
CACHED_STATES = 1 << 19

# Prices, in work.
CALL_WORK = 1e-5
WORD_WORK = 8e-9  # to make and file the successors of one word of a state
MISS_WORK = 1e-7  # to add a state to a table that has outgrown the caches
INDEX_WORK = 5e-9  # to file one word of a key again


class Forecast(NamedTuple):
    states_left: float = 0.0  # rough, and more often low than high
    is_hopeless: bool = False  # far beyond the memory


class States:
    """They start as one key. A step that would take over `memory` bytes raises MemoryError."""

    def __init__(self, first_key: Ints, memory: int) -> None:
        self.handled = 0  # states, in all steps so far
        self._key_words, self._memory = len(first_key), memory
        self._records = np.append(first_key, 1)[None]

    def __len__(self) -> int:
        return len(self._records)

    @property
    def total(self) -> int:
        """The ways to reach the one state, or none, that the last step leaves."""
        ways = self._records[:, self._key_words :].ravel().tolist()
        return sum(limb << LIMB_BITS * place for place, limb in enumerate(ways))

    def forecast(self, widths: Ints) -> Forecast:
        """Takes each further bit of the states to multiply their number as those so far have.

        The widths are those after this step and each later one.
        """
        growth = np.log2(len(self)) / max(int(widths[0]), 1)
        counts = np.exp2(np.minimum(growth * widths, 500))
        peak = 2 * float(counts.max()) * self._records[0].nbytes
        return Forecast(
            float(counts.sum()), len(self) >= TELLING_STATES and peak > 64 * self._memory
        )

    def advance(self, kernel: str, layer: StateTable, moves_work: float) -> Iterator[float]:
        """Yields the work done since it last did. One state's moves cost `moves_work`."""
        layer.point(stage=np.empty((STAGED + layer.move_count + 1, self._key_words + 2), np.int64))
        limbs, successors = self._records.shape[1] - self._key_words, None
        while successors is None:
            successors = yield from self._successors(kernel, layer, limbs, moves_work)
            limbs += 1
        self._records = successors

    def _successors(
        self, kernel: str, layer: StateTable, limbs: int, moves_work: float
    ) -> Generator[float, None, Ints | None]:
        """The states after a step, or None if their counts need more limbs."""
        sources, width = self._records, layer.key_words + limbs
        margin = STAGED + layer.move_count  # that the kernel wants free
        room = min(len(sources) * (layer.move_count + 1) + margin, MOST_STATES)
        # The system supplies pages only as they are written, so only the states made take memory.
        free = self._memory - sources.nbytes
        room = min(room, free // (8 * width + 16))
        if room < margin:
            raise MemoryError
        targets = np.empty((room, width), np.int64)
        layer.point(sources=sources, targets=targets)
        layer.source_limbs, layer.target_limbs = sources.shape[1] - layer.key_words, limbs
        layer.target_count = done = 0
        chunk = max(CALL_WORDS // ((layer.move_count // 8 + 1) * width), 1)
        state_work = moves_work + WORD_WORK * width
        wanted, status = len(sources) * 5 // 4 + margin, FULL
        while done < len(sources):
            if status == FULL:
                yield from _reindex(layer, min(wanted, room), room)
                wanted = 2 * layer.target_room
            layer.cursor, layer.stop = done, min(done + chunk, len(sources))
            cheap_states = max(layer.target_count, CACHED_STATES)
            status = loader.call(kernel, layer)
            dear_states = max(layer.target_count - cheap_states, 0)
            handled, done = layer.cursor - done, layer.cursor
            self.handled += handled
            yield CALL_WORK + state_work * handled + MISS_WORK * dear_states
            if status == OVERFLOWED:
                return None
            if status == FULL and layer.target_room == room:
                raise MemoryError
        return targets[: layer.target_count]


def _reindex(layer: StateTable, wanted: int, room: int) -> Iterator[float]:
    """Replaces the slots by enough for `wanted` targets: two to four for each, of four bytes."""
    bits = (2 * wanted - 1).bit_length()
    layer.point(slots=np.zeros(0, np.int64))
    layer.point(slots=np.zeros(1 << bits - 1, np.int64))
    layer.slot_shift, layer.target_room = 64 - bits, min(1 << bits - 1, room)
    chunk = max(CALL_WORDS // layer.key_words, 1)
    for start in range(0, layer.target_count, chunk):
        layer.cursor, layer.stop = start, min(start + chunk, layer.target_count)
        loader.call("index_targets", layer)
        yield CALL_WORK + INDEX_WORK * layer.key_words * (layer.stop - start)
