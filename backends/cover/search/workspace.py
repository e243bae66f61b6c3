"""The memory of one thread, and its calls to the search kernels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from puzzlec.backends.cover.matrix.tables import Tables
from puzzlec.backends.cover.native import loader, records
from puzzlec.backends.cover.native.records import Job, Level, TableRecord, aligned
from puzzlec.backends.cover.search.branching import MOST_DELAY
from puzzlec.backends.cover.search.parts import Orbits, Part
from puzzlec.backends.cover.search.weights import Weights
from puzzlec.backends.cover.work import CALL, OPERATION
from puzzlec.basics.ragged import Bools, Ints, Ragged, ints

UNLIMITED = 1 << 62
BATCH_ENTRIES = 1 << 16  # of listed covers, from one call
LARGEST_FRAME = 1 << 12  # as the operations that a node takes
EAGERNESS = 24
EXACT_ABOVE = 256
SAMPLE_WIDTH = 64
DEFERRAL = MOST_DELAY + 14  # the delay of a deferred demand: more than any size in a frame makes up


@dataclass(frozen=True, eq=False)
class Tuning:
    """What calls have learnt about a search. It steers branching, so it travels with each task."""

    subtree_sizes: Ints  # per depth, the branches seen and then the nodes in them
    replay_operations: int

    def worthwhile(self, operations: int) -> int:
        """Each call replays its part's steps, which should not take most of its time."""
        return max(operations, 2 * self.replay_operations)


@dataclass(frozen=True)
class Outcome:
    tally: Fraction
    covers: Ragged  # when listing
    rest: Part | None
    nodes: int
    operations: int  # without the replay
    work: float  # all told


@dataclass(frozen=True)
class Sample:
    """Means over some probes."""

    nodes: float
    solutions: float
    operations: int  # that the probes took


class Workspace:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        options, sets, counts = tables.option_count, tables.set_count, len(tables.counts)
        depths = tables.primary_count + 1
        heights = min(depths, records.MOST_DEMANDS) + records.MOST_NESTED
        record = tables.record
        self.job = job = Job(*(getattr(record, name) for name, *_ in TableRecord._fields_))
        job.frame_limit = _frame_limit(tables)
        job.eagerness, job.exact_above = EAGERNESS, EXACT_ABOVE
        job.cover_room = BATCH_ENTRIES + depths
        job.frame_pool_size = (1 << 19) + sets * (128 if sets < 1 << 12 else 48)
        self._live = np.empty(options // 64 + 1, np.int64)
        self._hits = np.empty(sets, np.int64)
        self._cover_starts = np.zeros(BATCH_ENTRIES + 2, np.int64)
        self._cover_options = np.empty(job.cover_room, np.int64)
        self._steps = self._rivals = self._hint = ints()
        self._delays = DEFERRAL * tables.deferred
        self._weights = Weights((), options)
        self._subtree_sizes = np.zeros((2, depths), np.int64)
        job.point(
            delays=self._delays,
            marks=self._weights.marks,
            live=self._live,
            sizes=aligned(sets),
            hits=self._hits,
            sums=aligned(counts),
            group_keys=aligned(sets // 64 + 64),
            trail=aligned(options),
            chosen=aligned(depths),
            cover_starts=self._cover_starts,
            cover_options=self._cover_options,
            used_sets=aligned(sets),
            used_counts=aligned(counts),
            set_used=np.zeros(sets, np.int64),
            count_slots=np.full(counts, -1, np.int64),
            frame_pool=aligned(job.frame_pool_size),
            level_pool=aligned(heights * records.LEVEL_WORDS),
            levels=aligned(heights * len(Level._fields_)),
            branches_seen=self._subtree_sizes[0],
            nodes_seen=self._subtree_sizes[1],
        )

    def tuning(self) -> Tuning:
        return Tuning(self._subtree_sizes.copy(), self.job.replay_operations)

    def tune(self, tuning: Tuning) -> None:
        """Makes the next `run` independent of those that this workspace has made before."""
        self._subtree_sizes[:] = tuning.subtree_sizes

    def prefer(self, order: Ints) -> None:
        """From now on, tries options in this order, or by number if it is empty."""
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        self.job.point(order=order, ranks=ranks)
        self.job.ranked = len(order) > 0

    def run(
        self, part: Part, operations: int, listing: bool = False, covers: int = BATCH_ENTRIES
    ) -> Outcome:
        """Searches for about this many operations, or until it has listed this many covers."""
        job = self._prepare(part, operations)
        job.listing = listing
        job.cover_limit = min(covers, BATCH_ENTRIES) if listing else UNLIMITED
        histogram = np.zeros(self._weights.size, np.int64)
        job.point(histogram=histogram)
        rest = None
        if loader.call("walk", job) == records.PAUSED:
            searched = slice(len(part.cube), job.step_count)
            path, rivals = self._steps[searched].copy(), self._rivals[searched].copy()
            rest = replace(part, path=path, rivals=rivals)
        starts = self._cover_starts[: job.cover_count * listing + 1].copy()
        found = Ragged(starts, self._cover_options[: starts[-1]].copy())
        tally = self._weights.exact(histogram)
        work = CALL + OPERATION * (job.operations + job.replay_operations)
        return Outcome(tally, found, rest, job.nodes, job.operations, work)

    def probe(self, part: Part, operations: int) -> Sample:
        """Estimates the search of a part that has no path. It makes at least one probe."""
        job = self._prepare(part, operations)
        histogram = np.zeros(self._weights.size)
        job.point(sampled_histogram=histogram)
        job.sampling, job.sampled_nodes = SAMPLE_WIDTH, 0.0
        probes = loader.call("probe", job)
        solutions = self._weights.approximate(histogram)
        return Sample(job.sampled_nodes / probes, solutions / probes, job.operations)

    def shave(self, part: Part, leaders: Ints, verdicts: Ints, nodes: int, operations: int) -> bool:
        """Searches this many nodes below each untried option. False if it had to pause."""
        job = self._prepare(Part(part.cube, delays=part.delays), operations)
        job.trial_nodes, job.cover_limit = nodes, 1
        job.point(leaders=leaders, verdicts=verdicts, histogram=np.zeros(1, np.int64))
        return loader.call("shave", job) == records.FINISHED

    def inspect(self, cube: Ints) -> tuple[Bools, Ints]:
        """The options that are live after some steps, and the primary demands that are open."""
        possible = loader.call("position", self._prepare(Part(cube), 0))
        bits = self._live.astype("<i8").view(np.uint8)
        live = np.unpackbits(bits, count=self.tables.option_count, bitorder="little")
        still_open = np.flatnonzero(self._hits[: self.tables.primary_count] == 0)
        return live.view(np.bool_) & bool(possible), still_open

    def _prepare(self, part: Part, operations: int) -> Job:
        job, fixed = self.job, len(part.cube)
        job.step_count = given = fixed + len(part.path)
        room = given + self.tables.option_count + 1  # each further step removes an option
        if len(self._steps) < room:
            self._steps, self._rivals = aligned(2 * room), aligned(2 * room)
            job.point(steps=self._steps, rivals=self._rivals, trail_lengths=aligned(2 * room))
        self._steps[:fixed], self._steps[fixed:given] = part.cube, part.path
        self._rivals[:fixed], self._rivals[fixed:given] = 0, part.rivals
        self._weigh(part.orbits)
        self._take_hint(part.delays)
        job.operation_limit, job.node_limit = operations, UNLIMITED
        job.operations = job.replay_operations = job.nodes = job.cover_count = job.listing = 0
        return job

    def _take_hint(self, delays: Ints) -> None:
        if delays is not self._hint:
            self._hint, deferred = delays, self.tables.deferred
            usual = delays.clip(0, MOST_DELAY) if len(delays) == len(deferred) else 0
            self._delays[:] = np.where(deferred, DEFERRAL, usual)

    def _weigh(self, orbits: Orbits) -> None:
        if orbits != self._weights.orbits:
            self._weights = Weights(orbits, self.tables.option_count)
            self.job.point(marks=self._weights.marks)


def _frame_limit(tables: Tables) -> int:
    """A frame is worth building once its nodes are no dearer than those of the sparse position."""
    sizes = tables.members.lengths
    neighbours = int(sizes @ tables.barrers.lengths) / max(tables.option_count, 1)
    entries = int(sizes.sum()) / max(tables.option_count, 1)
    return min(int(600 + 4 * neighbours * entries), LARGEST_FRAME)
