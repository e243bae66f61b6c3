"""Prepares a search: removes blocked options, breaks the symmetry, and sizes the parts.

The effort is a fixed share of the estimated search, and is counted in work rather than in seconds,
so one matrix always gets one plan.
"""

from __future__ import annotations

import heapq
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from puzzlec.backends.cover.orbits import Group, branch
from puzzlec.backends.cover.parts import Part
from puzzlec.backends.cover.records import BLOCKED, SPARED, UNTRIED
from puzzlec.backends.cover.weights import histogram_size
from puzzlec.backends.cover.worker import Worker
from puzzlec.compiler.ragged import Bools, Ints

T = TypeVar("T")
Steps = Generator[None, None, T]  # yields often, so that the caller can keep to a deadline

NODE_WORK = 100  # of a typical node
CALL_WORK = 200_000  # what Python spends round a kernel call
LONGEST_CALL = 1 << 25
EFFORT_SHARE = 0.08
MOST_EFFORT = 1 << 32
MOST_PARTS = 4096
MOST_CANDIDATES = 24
LARGEST_HISTOGRAM = 1 << 14
LARGEST_ESTIMATE = 1e200


@dataclass(frozen=True)
class _Branch:
    part: Part
    group: Group  # that permutes the part's covers
    nodes: float  # estimated, once that symmetry is broken

    def __lt__(self, other: _Branch) -> bool:
        return self.nodes > other.nodes


class Planner:
    def __init__(self, worker: Worker, group: Group, most_effort: int = MOST_EFFORT) -> None:
        self._worker = worker
        self._group = group
        self._most_effort = most_effort
        self._spent = 0
        self.parts = [Part()]  # the whole search, at every moment

    def steps(self) -> Iterator[None]:
        root = self._sized(Part(), self._group, CALL_WORK)
        yield
        effort = min(EFFORT_SHARE * NODE_WORK * root.nodes, self._most_effort)
        shaved = yield from self._shaved(root.part, root.group, effort / 8)
        pending, settled = [replace(root, part=shaved)], list[_Branch]()
        # Breaking a symmetry halves a branch at least, so it may go on past the effort set aside.
        limit = min(4 * effort + 20 * CALL_WORK, 2 * self._most_effort)
        while pending:
            largest = heapq.heappop(pending)
            branches = None
            if self._spent < limit and len(pending) + len(settled) < MOST_PARTS:
                fraction = min(largest.nodes / max(root.nodes, 1), 1)
                branches = yield from self._divided(largest, effort * fraction / 2)
            if branches is None:
                settled.append(largest)
            for new in branches or ():
                heapq.heappush(pending, new)
            yield
        sizes = [each.nodes * len(each.group) + 1 for each in settled]
        parts, total = [], sum(sizes)
        for each, size in zip(settled, sizes):
            part = each.part
            if len(part.cube) > len(shaved.cube) and self._spent < limit:
                part = yield from self._shaved(part, each.group, effort * size / total / 4)
            parts.append(replace(part, share=size / total))
        self.parts = parts

    def _charge(self, work: int) -> None:
        self._spent += CALL_WORK + work + 16 * self._worker.tables.option_count

    def _sized(self, part: Part, group: Group, work: float) -> _Branch:
        sample = self._worker.probe(part, min(int(work), LONGEST_CALL))
        self._charge(sample.work)
        return _Branch(part, group, min(sample.nodes, LARGEST_ESTIMATE) / len(group))

    def _shaved(self, part: Part, group: Group, effort: float) -> Steps[Part]:
        """Bans options that short searches refute, with longer searches as those stop paying."""
        verdicts = np.full(self._worker.tables.option_count, UNTRIED)
        limit, nodes, blocked = self._spent + effort, 1, 0
        while self._spent + CALL_WORK < limit:
            before, finished = self._spent, False
            while not finished and self._spent < limit:
                work = min(int(limit - self._spent) + 8 * CALL_WORK, LONGEST_CALL)
                finished = self._worker.shave(part.cube, group.leaders, verdicts, nodes, work)
                self._charge(self._worker.job.work)
                yield
            spared = verdicts == SPARED
            gain = np.count_nonzero(verdicts == BLOCKED) - blocked
            if not spared.any() or self._spent + (self._spent - before) > limit:
                break
            verdicts[spared], blocked = UNTRIED, blocked + gain
            if 50 * gain <= np.count_nonzero(spared):
                if nodes > 1 and not gain:
                    break
                nodes *= 16
        return replace(part, cube=np.append(part.cube, ~np.flatnonzero(verdicts == BLOCKED)))

    def _divided(self, whole: _Branch, effort: float) -> Steps[list[_Branch] | None]:
        """Branches on the item that probes find best, or gives None if that would not pay."""
        part, group = whole.part, whole.group
        if len(group) == 1 or histogram_size(part.orbits) * len(group) > LARGEST_HISTOGRAM:
            return None
        saving = NODE_WORK * whole.nodes * (len(group) - 1)
        if saving < 8 * CALL_WORK:
            return None
        live, demands = self._worker.inspect(part.cube)
        self._charge(8 * len(group) * len(live))
        candidates = self._candidates(group, live, demands)
        if not candidates or saving < 4 * CALL_WORK * len(candidates[0]):
            return None
        calls = np.cumsum([len(options) for options in candidates])
        candidates = candidates[: max(np.count_nonzero(3 * CALL_WORK * calls < effort), 1)]
        # Each round probes the better third of the last round's candidates.
        while True:
            trials = []
            for options in candidates:
                work = effort / 2 / len(candidates) / len(options)
                sized = []
                for new, subgroup in branch(part, group, options, live):
                    sized.append(self._sized(new, subgroup, work))
                    yield
                trials.append((sum(each.nodes for each in sized), options, sized))
            trials.sort(key=lambda trial: trial[0])
            if len(trials) < 6:
                return trials[0][2]
            candidates = [options for _, options, _ in trials[: len(trials) // 3]]

    def _candidates(self, group: Group, live: Bools, demands: Ints) -> list[Ints]:
        """For the unlike items with the fewest orbits, a live, movable option of each orbit."""
        members = self._worker.tables.members.take(demands)
        helpers = members.sums((live & ~group.movable)[members.values])
        members = members.where((live & group.movable)[members.values])
        option_count = len(live)
        pairs, firsts = np.unique(
            members.owners * option_count + group.leaders[members.values], return_index=True
        )
        self._charge(200 * len(members.values))
        items, leaders = np.divmod(pairs, option_count)
        orbit_counts = np.bincount(items, minlength=len(demands))
        ranking = np.lexsort((members.lengths, orbit_counts + helpers))
        candidates: dict[bytes, Ints] = {}
        for item in ranking[orbit_counts[ranking] > 0][: 16 * MOST_CANDIDATES].tolist():
            start, end = np.searchsorted(items, [item, item + 1])
            candidates.setdefault(leaders[start:end].tobytes(), members.values[firsts[start:end]])
            if len(candidates) == MOST_CANDIDATES:
                break
        return list(candidates.values())
