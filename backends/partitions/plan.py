"""Lays out the key of a state, and turns each step into a layer for the kernel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from puzzlec.backends.cover.frontier.key_bits import KeyBits
from puzzlec.backends.cover.native.records import PartitionLayer
from puzzlec.backends.partitions.graph_trackers import PartTracker, RouteTracker
from puzzlec.backends.partitions.moves import Move, Tracker, mask_of
from puzzlec.backends.partitions.row_trackers import Bans, Sums
from puzzlec.backends.partitions.rules import Rules
from puzzlec.backends.partitions.steps import Choice, Step
from puzzlec.basics.ragged import Ints, ints, offsets


class Plan:
    def __init__(self, rules: Rules, steps: Sequence[Step]) -> None:
        self._steps = steps
        step_of = [0] * (rules.variable_count + 1)
        for number, step in enumerate(steps):
            for variable in step.variables:
                step_of[variable] = number
        bits, graphs = KeyBits(), list[int]()
        self._trackers: list[Tracker] = [
            Bans(rules.rows, step_of, bits),
            Sums(rules.rows, step_of, bits),
        ]
        for network in rules.networks:
            tracker = RouteTracker if network.is_route else PartTracker
            self._trackers.append(tracker(network, step_of, len(steps) - 1, bits, graphs))
        self._graphs, self.key_words = ints(graphs), bits.words

    @property
    def first_key(self) -> Ints:
        return self._keys([sum(tracker.first_key for tracker in self._trackers)])

    def moves(self, step: int) -> list[Move]:
        moves = (self._move(step, choice) for choice in self._steps[step].choices)
        return [move for move in moves if move.is_possible and not move.required & move.forbidden]

    def _move(self, step: int, choice: Choice) -> Move:
        move = Move()
        for tracker in self._trackers:
            tracker.shape(move, step, choice)
        return move

    def layer(self, step: int, moves: Sequence[Move]) -> PartitionLayer:
        masks = ((m.required | m.forbidden, m.required, ~m.cleared, m.set) for m in moves)
        spent = sum(tracker.spent_bits(step) for tracker in self._trackers)
        layer = PartitionLayer(key_words=self.key_words, move_count=len(moves))
        layer.point(
            moves=self._keys(mask for own in masks for mask in own),
            action_starts=offsets(ints(len(move.actions) for move in moves)),
            actions=ints(word for move in moves for action in move.actions for word in action),
            kept=self._keys([~spent]),
            graphs=self._graphs,
        )
        return layer

    def _keys(self, masks: Iterable[int]) -> Ints:
        size, every_bit = 8 * self.key_words, mask_of(64 * self.key_words)
        data = b"".join((mask & every_bit).to_bytes(size, "little") for mask in masks)
        return np.frombuffer(data, np.int64)
