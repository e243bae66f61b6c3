"""What a state remembers of a graph: how the nodes in the frontier are joined so far."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from puzzlec.backends.cover.frontier.key_bits import KeyBits
from puzzlec.backends.cover.native.records import (
    ALWAYS,
    EXTEND_ROUTE,
    FORGET_PASSED,
    MERGE_PARTS,
    OPEN_END,
    RETIRE_NODE,
)
from puzzlec.backends.partitions.moves import Move, Tracker, mask_of
from puzzlec.backends.partitions.rules import Network
from puzzlec.backends.partitions.steps import Choice
from puzzlec.compiler.flat.model import TRUE, negated, variable_of


class GraphTracker(Tracker):
    """A node has a slot from the step that first tells of it to the step of its last pair.

    It appends its description to `graphs`, as `PartitionLayer` has them.
    """

    def __init__(
        self,
        network: Network,
        step_of: Sequence[int],
        last_step: int,
        bits: KeyBits,
        graphs: list[int],
    ) -> None:
        self.network, self.last_step = network, last_step
        self.pair_steps = _pair_steps(network, step_of)
        self.pairs_at = _grouped(enumerate(self.pair_steps))
        self.node_steps = {}  # ascending: the steps of a node's literal and of its pairs
        for node, around in enumerate(network.wiring.around):
            steps = [self.pair_steps[pair] for pair, _ in around]
            if steps := sorted(steps + self.steps_of_own(node, step_of, bool(steps))):
                self.node_steps[node] = steps
        self.leaving = _grouped((node, steps[-1]) for node, steps in self.node_steps.items())

        slots = KeyBits()
        arrivals = sorted(self.node_steps.items(), key=lambda entry: entry[1][0])
        self.slots = {node: slots.place(steps[0], steps[-1], 1) for node, steps in arrivals}
        width = self.largest_label(max(slots.count, 2)).bit_length()
        self.places = [bits.reserve(width) for _ in range(slots.count)]
        self.label_mask, closed = mask_of(width), bits.reserve(1)
        self.closed_bit, self.graph = 1 << closed, len(graphs)
        graphs += [slots.count, self.label_mask, closed, *self.places]

    def steps_of_own(self, node: int, step_of: Sequence[int], has_pairs: bool) -> list[int]:
        """When a node needs its slot, apart from the steps of its pairs."""
        raise NotImplementedError

    def largest_label(self, slot_count: int) -> int:
        raise NotImplementedError

    def as_label(self, node: int, value: int) -> int:
        return value << self.places[self.slots[node]]

    def spent_bits(self, step: int) -> int:
        labels = sum(self.as_label(node, self.label_mask) for node in self.leaving[step])
        return labels | (self.closed_bit if step == self.last_step else 0)


class RouteTracker(GraphTracker):
    """A path is counted as the loop that it makes with one more pair, between its ends."""

    def __init__(
        self,
        network: Network,
        step_of: Sequence[int],
        last_step: int,
        bits: KeyBits,
        graphs: list[int],
    ) -> None:
        super().__init__(network, step_of, last_step, bits, graphs)
        for end, other in zip(network.ends, reversed(network.ends)):
            self.first_key |= self.as_label(end, OPEN_END + 2 * self.slots[other])
        # With one pair to come, a node that was passed is like an unused one: it cannot take it.
        self._nearly_done = _grouped(
            (node, steps[-2])
            for node, steps in self.node_steps.items()
            if len(steps) > 2 and steps[-2] < steps[-1]
        )

    def steps_of_own(self, node: int, step_of: Sequence[int], has_pairs: bool) -> list[int]:
        return [0] if node in self.network.ends else []

    def largest_label(self, slot_count: int) -> int:
        return OPEN_END + 2 * (slot_count - 1)

    def shape(self, move: Move, step: int, choice: Choice) -> None:
        network = self.network
        taken = [
            network.wiring.ends[n] for n in self.pairs_at[step] if network.pairs[n] in choice.true
        ]
        gains = Counter(node for ends in taken for node in ends)
        for node, gain in gains.items():
            if gain == 2:
                move.forbidden |= self.as_label(node, self.label_mask)
            elif gain > 2:
                move.is_possible = False
        for node in self.leaving[step]:
            if gains[node] == 1:
                move.required |= self.as_label(node, OPEN_END)
            else:
                move.forbidden |= self.as_label(node, OPEN_END)
        for a, b in taken:
            move.forbidden |= self.closed_bit
            move.act(EXTEND_ROUTE, self.graph, self.slots[a], self.slots[b], (a, b) == taken[-1])
        for node in self._nearly_done[step]:
            move.act(FORGET_PASSED, self.graph, self.slots[node])
        if step == self.last_step:
            move.required |= self.closed_bit


class PartTracker(GraphTracker):
    """The nodes that are on make at most one part."""

    def __init__(
        self,
        network: Network,
        step_of: Sequence[int],
        last_step: int,
        bits: KeyBits,
        graphs: list[int],
    ) -> None:
        super().__init__(network, step_of, last_step, bits, graphs)
        self._arriving = _grouped((node, steps[0]) for node, steps in self.node_steps.items())
        # A pair whose literal is settled before one of its nodes waits in a bit of its own.
        early = sorted(
            (step_of[variable_of(literal)], pair)
            for pair, literal in enumerate(network.pairs)
            if literal != TRUE and step_of[variable_of(literal)] < self.pair_steps[pair]
        )
        self._waiting = {pair: bits.place(step, self.pair_steps[pair], 1) for step, pair in early}
        self._early_at = _grouped((pair, step) for step, pair in early)

    def steps_of_own(self, node: int, step_of: Sequence[int], has_pairs: bool) -> list[int]:
        literal = self.network.nodes[node]
        if literal > TRUE:
            return [step_of[variable_of(literal)]]
        return [0] if literal == TRUE and not has_pairs else []

    def largest_label(self, slot_count: int) -> int:
        return slot_count

    def shape(self, move: Move, step: int, choice: Choice) -> None:
        network = self.network
        for node in self._arriving[step]:
            if network.nodes[node] in choice.true:
                move.forbidden |= self.closed_bit
                move.set |= self.as_label(node, self.slots[node] + 1)
        for pair in self._early_at[step]:
            if network.pairs[pair] in choice.true:
                move.set |= 1 << self._waiting[pair]
        for pair in self.pairs_at[step]:
            a, b = network.wiring.ends[pair]
            literals = network.pairs[pair], network.nodes[a], network.nodes[b]
            if choice.true.isdisjoint(map(negated, literals)):
                condition = self._waiting.get(pair, ALWAYS)
                move.act(MERGE_PARTS, self.graph, self.slots[a], self.slots[b], condition)
        for node in self.leaving[step]:
            move.act(RETIRE_NODE, self.graph, self.slots[node])

    def spent_bits(self, step: int) -> int:
        waited = (self._waiting[pair] for pair in self.pairs_at[step] if pair in self._waiting)
        return super().spent_bits(step) | sum(1 << place for place in waited)


def _pair_steps(network: Network, step_of: Sequence[int]) -> list[int]:
    """When each pair is known to count or not. One that always does waits until it is needed."""
    steps = [max(map(step_of.__getitem__, own), default=None) for own in network.deciders]
    needed: dict[int, int] = {}  # by clump
    for ends, step in zip(network.wiring.ends, steps):
        if step is not None:
            for clump in (network.clumps[node] for node in ends):
                needed[clump] = min(step, needed.get(clump, step))
    return [
        needed.get(network.clumps[a], 0) if step is None else step
        for (a, _), step in zip(network.wiring.ends, steps)
    ]


def _grouped(entries: Iterable[tuple[int, int]]) -> defaultdict[int, list[int]]:
    """By step, the numbers that are listed with it."""
    groups = defaultdict(list)
    for number, step in entries:
        groups[step].append(number)
    return groups
