"""Counts or lists every cover, in slices of time, on any number of threads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from time import perf_counter
from typing import NamedTuple

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import tabulate
from puzzlec.backends.cover.parallel.crew import Crew
from puzzlec.backends.cover.search.orbits import Group
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.planner import MOST_EFFORT, Planner
from puzzlec.backends.cover.search.runner import MOST_LISTED, Runner
from puzzlec.basics.ragged import Ints, Ragged

TINY_WORK = 1 << 19  # a search that ends within this is not planned
LISTING_EFFORT = 1 << 27  # the first covers should not wait long for a plan


class Snapshot(NamedTuple):
    """The count is `tally` plus the weights of the covers in `parts`."""

    tally: Fraction
    parts: Sequence[Part]


class Search:
    """`symmetries` is a group of permutations of the options that preserves the set of covers.

    It has a row for each, and -1 in the columns of helper options, which listed covers leave out.
    `orders` suggests orders of some primary items, in which it may pay to fill them.
    """

    def __init__(
        self,
        matrix: Matrix,
        symmetries: Ints,
        jobs: int = 1,
        listing: bool = False,
        snapshot: Snapshot | None = None,
        orders: Sequence[Ints] = (),
    ) -> None:
        self.nodes = 0
        self._tables, self._group = tabulate(matrix), Group.of(symmetries)
        self._jobs, self._listing, self._orders = max(jobs, 1), listing, orders
        self._runners: list[Runner] = []
        self._state = Snapshot(*snapshot) if snapshot else Snapshot(Fraction(), [Part()])
        for part in self._state.parts:
            part.check(matrix.option_count)
        self.planned = [part.is_whole for part in self._state.parts] != [True]
        self._planning: Iterator[None] | None = None
        self._batch_size = 1
        self._hire(1)

    @property
    def finished(self) -> bool:
        return not self._state.parts

    @property
    def total(self) -> int:
        """The number of covers once finished, and a lower bound on it before."""
        tally = self._state.tally
        if self.finished and tally.denominator != 1:
            raise ValueError("the symmetries do not preserve the covers")
        return ceil(tally)

    @property
    def progress(self) -> float:
        """Roughly the share of the search that is done. It says nothing until `planned`."""
        return max(1 - sum(part.share_left() for part in self._state.parts), 0.0)

    def snapshot(self) -> Snapshot:
        """All that is needed to go on from the end of the last `advance` that returned."""
        return Snapshot(self._state.tally, list(self._state.parts))

    def advance(self, seconds: float) -> Ragged:
        """Searches on, and returns the new covers if listing. If it raises, it has no effect."""
        deadline = perf_counter() + seconds
        try:
            covers = None if self.planned else self._plan_until(deadline)
            return self._search_until(deadline) if covers is None else covers
        except BaseException:
            self.close()  # an interrupted thread may still be using its memory
            raise

    def plan(self) -> None:
        """Prepares the parts without searching them, so that a snapshot can be shared out."""
        if not self.planned:
            for _ in self._plan_steps():
                pass

    def close(self) -> None:
        """Frees the working memory. No thread outlives a call to `advance`."""
        self._runners, self._planning = [], None

    def _hire(self, count: int) -> list[Runner]:
        while len(self._runners) < count:
            self._runners.append(Runner(self._tables, self._group, self._listing))
        return self._runners

    def _search_until(self, deadline: float) -> Ragged:
        if self.finished:
            return Ragged.of([])
        result = Crew(self._state.parts, deadline, self._batch_size).run(self._hire(self._jobs))
        self.nodes += result.nodes
        if len(result.covers):
            self._batch_size = min(4 * self._batch_size, MOST_LISTED)
        self._state = Snapshot(self._state.tally + result.tally, result.parts)
        return result.covers

    def _plan_until(self, deadline: float) -> Ragged | None:
        """Gives None once the parts are ready, and otherwise what `advance` should return."""
        if self._planning is None:
            attempt = self._hire(1)[0].spend(Part(), TINY_WORK)
            self.nodes += attempt.nodes
            if not attempt.parts:
                self._state, self.planned = Snapshot(self._state.tally + attempt.tally, []), True
                return attempt.covers
            self._planning = self._plan_steps()
        for _ in self._planning:
            if perf_counter() >= deadline:
                return Ragged.of([])
        return None

    def _plan_steps(self) -> Iterator[None]:
        effort = LISTING_EFFORT if self._listing else MOST_EFFORT
        planner = Planner(self._hire(1)[0].worker, self._group, self._orders, effort)
        yield from planner.steps()
        self._state, self.planned = Snapshot(self._state.tally, planner.parts), True
