"""Runs parts for a given amount of work. This is all that a worker on another machine needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import Tables, tabulate
from puzzlec.backends.cover.search.orbits import unfold
from puzzlec.backends.cover.search.parts import Part, PartQueue
from puzzlec.backends.cover.search.workspace import Tuning, Workspace
from puzzlec.backends.cover.work import CALL, LISTED_OPTION, LONGEST_STEP, operations_in
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.symmetry.groups import Group

MOST_LISTED = 1 << 19  # options, in one batch of covers


@dataclass(frozen=True)
class Result:
    """What some searching found, and what it left to do."""

    tally: Fraction
    covers: Ragged
    parts: list[Part]
    nodes: int
    work: float
    tuning: Tuning

    @staticmethod
    def joined(results: Sequence[Result], parts: list[Part]) -> Result:
        return Result(
            sum((result.tally for result in results), Fraction()),
            Ragged.joined([result.covers for result in results]),
            parts,
            sum(result.nodes for result in results),
            sum(result.work for result in results),
            results[-1].tuning,
        )


class Runner:
    """For one thread at a time."""

    def __init__(self, tables: Tables, group: Group, listing: bool) -> None:
        self.workspace = Workspace(tables)
        self.listing = listing
        self._group = group

    @staticmethod
    def of(matrix: Matrix, symmetries: Ints, listing: bool = False) -> Runner:
        return Runner(tabulate(matrix), Group.of(symmetries), listing)

    def twin(self) -> Runner:
        """Another for the same search, with memory of its own."""
        return Runner(self.workspace.tables, self._group, self.listing)

    def run(self, parts: Sequence[Part], work: float) -> Result:
        """Searches until the parts are done, the work is spent, or a batch of covers is full."""
        for part in parts:
            part.check(self.workspace.tables.option_count)
        queue, results, listed = PartQueue(parts), list[Result](), 0
        while True:
            result = self.call(queue.pop(), min(work, LONGEST_STEP), self.workspace.tuning())
            results.append(result)
            for rest in result.parts:
                queue.push(rest)
            work -= result.work
            listed += len(result.covers.values)
            if not queue or work <= 0 or listed >= MOST_LISTED:
                return Result.joined(results, list(queue))

    def call(self, part: Part, work: float, tuning: Tuning, covers: int = MOST_LISTED) -> Result:
        """One call of the kernel: a pure function of its arguments, which always makes progress."""
        workspace = self.workspace
        # A cover may stand for as many others as there are symmetries.
        longest = len(self._group) * max(workspace.tables.primary_count, 1)
        covers = max(min(covers, 2 * MOST_LISTED // longest), 1)
        workspace.tune(tuning)
        outcome = workspace.run(part, tuning.worthwhile(operations_in(work)), self.listing, covers)
        found, spent = outcome.covers, outcome.work
        if len(found):
            found = unfold(found, part.orbits, self._group)
            spent += CALL * (1 + len(part.orbits)) + LISTED_OPTION * len(found.values)
        rest = [outcome.rest] if outcome.rest else []
        return Result(outcome.tally, found, rest, outcome.nodes, spent, workspace.tuning())

    def split(self, parts: Sequence[Part], count: int) -> list[Part]:
        """The same covers in at least `count` parts, or in as many as the search has branches.

        Parts that turn out to be empty are dropped. No cover is consumed.
        """
        for part in parts:
            part.check(self.workspace.tables.option_count)
        queue, whole = PartQueue(parts), list[Part]()
        while queue and len(queue) + len(whole) < count:
            part = queue.pop()
            halves = part.halves()
            if halves is None:
                # The shortest call takes one branch, or else finishes the part.
                outcome = self.workspace.run(part, 0)
                if outcome.tally:
                    whole.append(part)
                elif outcome.rest:
                    queue.push(outcome.rest)
            for half in halves or ():
                queue.push(half)
        return [*queue, *whole]
