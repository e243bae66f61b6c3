"""Prepares a search: removes blocked options, picks a branching rule, and breaks the symmetry.

The effort is a small share of the estimated search, and is counted in work rather than in seconds,
so one matrix always gets one plan.
"""

from __future__ import annotations

import heapq
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from puzzlec.backends.cover.orbits import Group, branch, unlike_items
from puzzlec.backends.cover.parts import Part
from puzzlec.backends.cover.records import BLOCKED, SPARED, UNTRIED
from puzzlec.backends.cover.sweeps import sweep_delays
from puzzlec.backends.cover.weights import histogram_size
from puzzlec.backends.cover.worker import Worker
from puzzlec.compiler.ragged import Ints

T = TypeVar("T")
Steps = Generator[None, None, T]  # yields often, so that the caller can keep to a deadline

NODE_WORK = 120  # of a typical node
CALL_WORK = 300_000  # what is spent round a kernel call
LONGEST_CALL = 1 << 25
MOST_EFFORT = 1 << 33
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
    work = NODE_WORK * nodes
    return min(0.1 * work, 100 * CALL_WORK + 0.015 * work)


class Planner:
    def __init__(
        self,
        worker: Worker,
        group: Group,
        orders: Sequence[Ints] = (),
        most_effort: int = MOST_EFFORT,
    ) -> None:
        self._worker, self._group, self._orders = worker, group, orders
        self._most_effort = most_effort
        self._spent = 0
        self.parts = [Part()]  # the whole search, at every moment

    def steps(self) -> Iterator[None]:
        root = yield from self._sized(Part(), self._group, 0)
        root = yield from self._sized(Part(), self._group, self._effort(root) / 16)
        root = replace(root, part=(yield from self._shaved(root, self._effort(root) / 8)))
        root = yield from self._ruled(root, self._effort(root) / 4)
        effort = self._effort(root)
        # Breaking a symmetry nearly halves a branch, so that may go on past the effort set aside.
        limit = self._spent + min(4 * effort + 20 * CALL_WORK, self._most_effort)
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
                part = yield from self._shaved(each, effort * share / 4)
            parts.append(replace(part, share=share))
        self.parts = parts

    def _effort(self, root: _Branch) -> float:
        return min(_effort_for(root.hope), self._most_effort)

    def _charge(self, work: int) -> None:
        self._spent += CALL_WORK + work + 16 * self._worker.tables.option_count

    def _sized(self, part: Part, group: Group, work: float) -> Steps[_Branch]:
        calls, nodes = int(work // LONGEST_CALL) + 1, 0.0
        for _ in range(calls):
            sample = self._worker.probe(part, int(work / calls))
            self._charge(sample.work)
            nodes += min(sample.nodes, LARGEST_ESTIMATE) / calls
            yield
        return _Branch(part, group, nodes)

    def _best(
        self, ways: Sequence[Sequence[tuple[Part, Group]]], effort: float, handicap: float = 1
    ) -> Steps[list[_Branch]]:
        """The way of searching some covers that probes find shortest.

        All but the first way must win by the handicap. Each round probes the better third again.
        """
        entrants = list(range(len(ways)))
        while True:
            results: dict[int, list[_Branch]] = {}
            for way in entrants:
                work, results[way] = effort / 2 / len(entrants) / len(ways[way]), []
                for part, group in ways[way]:
                    results[way].append((yield from self._sized(part, group, work)))
            sizes = {way: sum(each.hope for each in results[way]) for way in entrants}
            entrants.sort(key=lambda way: sizes[way] * (handicap if way else 1))
            if len(entrants) < 6:
                return results[entrants[0]]
            entrants = entrants[: len(entrants) // 3]

    def _shaved(self, whole: _Branch, effort: float) -> Steps[Part]:
        """Bans options that short searches refute, with longer searches as those stop paying."""
        part, verdicts = whole.part, np.full(self._worker.tables.option_count, UNTRIED)
        limit, nodes, blocked = self._spent + effort, 1, 0
        while self._spent + CALL_WORK < limit:
            before, finished = self._spent, False
            while not finished and self._spent < limit:
                work = min(int(limit - self._spent) + 8 * CALL_WORK, LONGEST_CALL)
                finished = self._worker.shave(part, whole.group.leaders, verdicts, nodes, work)
                self._charge(self._worker.job.work)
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
        """Takes up a sweep if it clearly beats always branching on the smallest demand."""
        if effort < 16 * CALL_WORK:
            return whole
        rules = sweep_delays(self._worker.tables, self._orders)
        parts = [whole.part, *(replace(whole.part, delays=delays) for delays in rules)]
        best = yield from self._best([[(part, whole.group)] for part in parts], 2 * effort, 1.2)
        return best[0]

    def _divided(self, whole: _Branch, effort: float) -> Steps[list[_Branch] | None]:
        """Branches on the orbits of the best item, or gives None if that would not pay."""
        part, group = whole.part, whole.group
        saving = NODE_WORK * (whole.nodes - whole.hope)
        if saving < 16 * CALL_WORK or histogram_size(part.orbits) * len(group) > LARGEST_HISTOGRAM:
            return None
        live, demands = self._worker.inspect(part.cube)
        members = self._worker.tables.members.take(demands)
        candidates = unlike_items(members.where(live[members.values]), group, MOST_CANDIDATES)
        self._charge(8 * len(group) * len(live) + 50 * len(members.values))
        yield
        if not candidates or saving < 4 * CALL_WORK * len(candidates[0]):
            return None
        calls = np.cumsum([len(options) for options in candidates])
        affordable = max(int(np.count_nonzero(2 * CALL_WORK * calls < effort)), 1)
        ways = []
        for options in candidates[:affordable]:
            ways.append(branch(part, group, options, live))
            yield
        return (yield from self._best(ways, effort if affordable > 1 else 0))
