"""Prepares a search: removes blocked options, picks a branching rule, and breaks the symmetry.

The effort is a small share of the estimated search, and is counted in kernel operations, so one
matrix always gets one plan.
"""

from __future__ import annotations

import heapq
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from puzzlec.backends.cover.native.records import BLOCKED, SPARED, UNTRIED
from puzzlec.backends.cover.search.branching import ordered_rules
from puzzlec.backends.cover.search.orbits import branch, unlike_items
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.weights import histogram_size
from puzzlec.backends.cover.search.workspace import Workspace
from puzzlec.backends.cover.work import OPERATION
from puzzlec.basics.ragged import Ints
from puzzlec.compiler.symmetry.groups import Group

T = TypeVar("T")
Steps = Generator[None, None, T]  # yields often, so that the caller can keep its steps short

NODE_EFFORT = 120  # of a typical node
CALL_EFFORT = 300_000  # what is spent round a kernel call
LONGEST_CALL = 1 << 25
MOST_EFFORT = 1 << 33
HANDICAP = 1.12  # by which a choice must beat the usual one, since probes are noisy
MOST_PARTS = 4096
MOST_CANDIDATES = 24
LARGEST_HISTOGRAM = 1 << 14
LARGEST_ESTIMATE = 1e200


@dataclass(frozen=True)
class _Branch:
    part: Part
    group: Group  # that permutes the part's covers
    nodes: float  # estimated, with that symmetry unbroken

    def __lt__(self, other: _Branch) -> bool:
        return self.nodes > other.nodes

    @property
    def hope(self) -> float:
        """The nodes to expect once the symmetry is broken, which seldom gains its whole order."""
        return float(self.nodes / len(self.group) ** 0.7)


def _effort_for(nodes: float) -> float:
    """Planning uses one thread, so long searches give it a smaller share."""
    operations = NODE_EFFORT * nodes
    return min(
        0.08 * operations,
        100 * CALL_EFFORT + 0.02 * operations,
        500 * CALL_EFFORT + 0.003 * operations,
    )


class Planner:
    def __init__(
        self,
        workspace: Workspace,
        group: Group,
        orders: Sequence[Ints] = (),
        most_effort: int = MOST_EFFORT,
    ) -> None:
        self._workspace, self._group, self._orders = workspace, group, orders
        self._most_effort = most_effort
        self._spent = 0
        self.parts = [Part()]  # the whole search, at every moment

    @property
    def work(self) -> float:
        return OPERATION * self._spent

    def steps(self) -> Iterator[None]:
        root = yield from self._sized(Part(), self._group, 0)
        root = yield from self._sized(Part(), self._group, CALL_EFFORT + self._effort(root) / 16)
        root = replace(root, part=(yield from self._shaved(root, self._effort(root) / 8)))
        root = yield from self._ruled(root, self._effort(root) / 4)
        effort = self._effort(root)
        # Breaking a symmetry nearly halves a branch, so that may go on past the effort set aside.
        limit = self._spent + min(4 * effort + 20 * CALL_EFFORT, self._most_effort)
        pending, settled = [root], list[_Branch]()
        while pending:
            largest, branches = heapq.heappop(pending), None
            if self._spent < limit and len(pending) + len(settled) < MOST_PARTS:
                fraction = min(largest.hope / max(root.hope, 1), 1)
                branches = yield from self._divided(largest, effort * fraction)
            if branches is None:
                settled.append(largest)
            for new in branches or ():
                heapq.heappush(pending, new)
        parts, total = [], sum(each.nodes + 1 for each in settled)
        for each in settled:
            share, part = (each.nodes + 1) / total, each.part
            if each is not root:
                part = yield from self._shaved(each, effort * share / 8)
            parts.append(replace(part, share=share))
        self.parts = parts

    def _effort(self, root: _Branch) -> float:
        return min(_effort_for(root.hope), self._most_effort)

    def _charge(self, operations: int) -> None:
        self._spent += CALL_EFFORT + operations + 16 * self._workspace.tables.option_count

    def _sized(self, part: Part, group: Group, operations: float) -> Steps[_Branch]:
        calls, nodes = int(operations // LONGEST_CALL) + 1, 0.0
        for _ in range(calls):
            sample = self._workspace.probe(part, int(operations / calls))
            self._charge(sample.operations)
            nodes += min(sample.nodes, LARGEST_ESTIMATE) / calls
            yield
        return _Branch(part, group, nodes)

    def _best(
        self, ways: Sequence[Sequence[tuple[Part, Group]]], effort: float
    ) -> Steps[list[_Branch]]:
        """The way of searching some covers that probes find shortest.

        The first way is the usual best. While the effort lasts, each round probes the close
        contenders of the better third again, and averages that with what it knew.
        """
        entrants, limit = list(range(len(ways))), self._spent + effort
        sizes = [0.0] * len(ways)
        results: dict[int, list[_Branch]] = {}
        while True:
            operations = (limit - self._spent) * (0.6 if len(entrants) > 3 else 1)
            for way in entrants:
                each = max(operations / len(entrants) / len(ways[way]) - CALL_EFFORT, 0)
                sized = []
                for part, group in ways[way]:
                    sized.append((yield from self._sized(part, group, each)))
                size = sum(new.hope for new in sized) * (HANDICAP if way else 1)
                sizes[way] = (sizes[way] + 2 * size) / 3 if way in results else size
                results[way] = sized
            entrants.sort(key=sizes.__getitem__)
            close = [way for way in entrants if sizes[way] <= 3 * sizes[entrants[0]]]
            entrants = close[: (len(entrants) + 2) // 3]
            calls = sum(len(ways[way]) for way in entrants)
            if len(entrants) == 1 or self._spent + calls * CALL_EFFORT > limit:
                return results[entrants[0]]

    def _shaved(self, whole: _Branch, effort: float) -> Steps[Part]:
        """Bans options that short searches refute, with longer searches as those stop paying."""
        part, verdicts = whole.part, np.full(self._workspace.tables.option_count, UNTRIED)
        limit, nodes, blocked = self._spent + effort, 1, 0
        while self._spent + CALL_EFFORT < limit:
            before, finished = self._spent, False
            while not finished and self._spent < limit:
                operations = min(int(limit - self._spent) + 8 * CALL_EFFORT, LONGEST_CALL)
                finished = self._workspace.shave(
                    part, whole.group.leaders, verdicts, nodes, operations
                )
                self._charge(self._workspace.job.operations)
                yield
            spared = verdicts == SPARED
            gain = int(np.count_nonzero(verdicts == BLOCKED)) - blocked
            if not spared.any() or self._spent + (self._spent - before) > limit:
                break
            verdicts[spared], blocked = UNTRIED, blocked + gain
            if 50 * gain <= np.count_nonzero(spared):
                if not blocked or (nodes > 1 and not gain):
                    break
                nodes *= 16
        return replace(part, cube=np.append(part.cube, ~np.flatnonzero(verdicts == BLOCKED)))

    def _ruled(self, whole: _Branch, effort: float) -> Steps[_Branch]:
        """Takes up an ordered rule if it clearly beats always branching on the smallest demand."""
        if effort < 4 * CALL_EFFORT:
            return whole
        rules = ordered_rules(self._workspace.tables, self._orders)
        parts = [whole.part, *(replace(whole.part, delays=delays) for delays in rules)]
        best = yield from self._best([[(part, whole.group)] for part in parts], 3 * effort)
        return best[0]

    def _divided(self, whole: _Branch, effort: float) -> Steps[list[_Branch] | None]:
        """Branches on the orbits of the best item, or gives None if that would not pay."""
        part, group = whole.part, whole.group
        saving = NODE_EFFORT * (whole.nodes - whole.hope)
        longest_orbit = min(len(group), len(group.movable), LARGEST_HISTOGRAM)
        if (
            saving < 8 * CALL_EFFORT
            or histogram_size(part.orbits) * longest_orbit > LARGEST_HISTOGRAM
        ):
            return None
        live, demands = self._workspace.inspect(part.cube)
        if len(part.delays):  # of like items, the one that the rule takes first
            demands = demands[np.argsort(part.delays[demands], kind="stable")]
        members = self._workspace.tables.members.take(demands)
        candidates = unlike_items(members.where(live[members.values]), group, MOST_CANDIDATES)
        candidates = [options for options in candidates if len(options) <= MOST_PARTS // 2]
        self._charge(8 * len(group) * len(live) + 50 * len(members.values))
        yield
        if not candidates or saving < 2 * CALL_EFFORT * len(candidates[0]):
            return None
        # One alternative is worth bare probes. More only add noise unless each can be probed well.
        prices = CALL_EFFORT * np.cumsum([len(options) for options in candidates])
        affordable = max(int(np.sum(2.5 * prices < effort)), int(np.sum(prices[:2] < effort)), 1)
        ways = []
        for options in candidates[:affordable]:
            ways.append(branch(part, group, options, live))
            yield
        return (yield from self._best(ways, 1.2 * effort if affordable > 1 else 0))
