"""Runs parts against the clock. This is all that a worker on another machine needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from time import perf_counter

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import Tables, tabulate
from puzzlec.backends.cover.search.orbits import Group, unfold
from puzzlec.backends.cover.search.parts import Part, PartQueue
from puzzlec.backends.cover.search.workspace import Workspace
from puzzlec.basics.ragged import Ints, Ragged

LONGEST_CALL = 0.025  # seconds
LEAST_WORK = 1 << 16
MOST_LISTED = 1 << 19  # options, in one batch of covers


@dataclass
class Result:
    """What some searching found, and what it left to do."""

    tally: Fraction = Fraction()
    covers: Ragged = field(default_factory=lambda: Ragged.of([]))
    parts: list[Part] = field(default_factory=list)
    nodes: int = 0


class Runner:
    """For one thread at a time."""

    def __init__(self, tables: Tables, group: Group, listing: bool) -> None:
        self.worker = Workspace(tables)
        self._group = group
        self._listing = listing
        self._work_per_second = 5e8  # measured as it goes, from a slow guess

    @staticmethod
    def of(matrix: Matrix, symmetries: Ints, listing: bool = False) -> Runner:
        return Runner(tabulate(matrix), Group.of(symmetries), listing)

    def run(self, part: Part, seconds: float) -> Result:
        """Searches until the part is done, the time is up, or a batch of covers is full."""
        deadline = perf_counter() + seconds
        part.check(self.worker.tables.option_count)
        total, batches, listed = Result(parts=[part]), [], 0
        while total.parts and listed < MOST_LISTED:
            result = self.call(total.parts[0], deadline - perf_counter())
            total.tally += result.tally
            total.nodes += result.nodes
            total.parts = result.parts
            batches.append(result.covers)
            listed += len(result.covers.values)
            if perf_counter() >= deadline:
                break
        total.covers = Ragged.joined(batches)
        return total

    def call(self, part: Part, seconds: float, covers: int = MOST_LISTED) -> Result:
        """One short call of the kernel. It always makes some progress."""
        work = int(min(seconds, LONGEST_CALL) * self._work_per_second)
        # Each call replays the part's steps, which should not take most of its time.
        work = max(work, self.worker.job.replay_work, LEAST_WORK)
        return self.spend(part, work, covers)

    def spend(self, part: Part, work: int, covers: int = MOST_LISTED) -> Result:
        # A cover may stand for as many others as there are symmetries.
        longest = len(self._group) * max(self.worker.tables.primary_count, 1)
        covers = max(min(covers, 4 * MOST_LISTED // longest), 1)
        start = perf_counter()
        outcome = self.worker.run(part, work, self._listing, covers)
        if outcome.work >= work >= LEAST_WORK:
            rate = (outcome.work + self.worker.job.replay_work) / max(perf_counter() - start, 1e-6)
            self._work_per_second = min(rate, 4 * self._work_per_second)
        found = outcome.covers
        if len(found):
            found = unfold(found, part.orbits, self._group)
        return Result(outcome.tally, found, [outcome.rest] if outcome.rest else [], outcome.nodes)

    def split(self, parts: Sequence[Part], count: int) -> list[Part]:
        """The same covers in at least `count` parts, or in as many as the search has branches.

        Parts that turn out to be empty are dropped. No cover is consumed.
        """
        for part in parts:
            part.check(self.worker.tables.option_count)
        queue, whole = PartQueue(parts), list[Part]()
        while queue and len(queue) + len(whole) < count:
            part = queue.pop()
            halves = part.halves()
            if halves is None:
                # The least work takes one branch, or else finishes the part.
                outcome = self.worker.run(part, 0)
                if outcome.tally:
                    whole.append(part)
                elif outcome.rest:
                    queue.push(outcome.rest)
            for half in halves or ():
                queue.push(half)
        return [*queue, *whole]
