"""Random probes, whose weighted nodes and covers are unbiased estimates of the whole search's.

Over the sparse position a probe follows one random branch, as Knuth's does. In a frame it keeps a
random batch of the branches at each depth (stochastic enumeration), which varies far less.
"""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.dive import start_dive
from puzzlec.backends.cover.native.kernels.frames import frame_position
from puzzlec.backends.cover.native.kernels.levels import OPTION_BITS, expand, level_at
from puzzlec.backends.cover.native.kernels.position import (
    NONE_OPEN,
    chosen_marks,
    demand_of,
    first_member,
    replay,
    take_step,
    tightest,
    undo_step,
)
from puzzlec.backends.cover.native.kernels.primitives import (
    as_frame,
    kernel,
    popcount,
    random_below,
)
from puzzlec.backends.cover.native.records import Job, Level

ROUGH_WEIGHT = 64
ROUGH_WORDS = 8  # in a narrower frame, exact sizes cost little
LONGEST_DESCENT = 1 << 28  # operations; a probe that is cut short counts only what it has seen


@kernel
def _thin(job: Job, level: Level) -> None:
    """Tallies the level's covers, and cuts its agenda to a batch of evenly spaced branches."""
    agenda, total = level.agenda, 0
    for entry in range(0, level.end, 2):
        total += popcount(agenda[entry])
        if agenda[entry] == 0:
            job.sampled_histogram[level.marks[agenda[entry + 1] >> OPTION_BITS]] += level.weight
    wanted = min(total, job.sampling, as_frame(level.frame).batch)
    phase, end = random_below(job, total), 0
    for entry in range(0, level.end, 2):
        bits, kept = agenda[entry], 0
        while bits:
            phase += wanted
            if phase >= total:
                phase -= total
                kept |= bits & -bits
            bits &= bits - 1
        if kept:
            agenda[end], agenda[end + 1] = kept, agenda[entry + 1]
            end += 2
    level.stop = level.end = end
    job.operations += 8 * total
    if total:
        level.weight *= total / wanted


@kernel
def _probe_frame(job: Job, weight: float) -> None:
    start_dive(job)
    height, level = 0, level_at(job, 0)
    level.weight = weight
    _thin(job, level)
    while level.end:
        height += 1
        # A node that stands for many lies deep, where the real search too counts roughly.
        rough = level.weight >= ROUGH_WEIGHT and as_frame(level.frame).words >= ROUGH_WORDS
        expand(job, level, level_at(job, height), not rough)
        level = level_at(job, height)
        job.sampled_nodes += level.weight * level.branch_count
        _thin(job, level)


@kernel
def _probe_position(job: Job) -> None:
    weight, limit = 1.0, job.operations + LONGEST_DESCENT
    while job.operations < limit:
        key = tightest(job)
        if key == NONE_OPEN:
            job.sampled_histogram[chosen_marks(job)] += weight
        if key == NONE_OPEN or key < 0:
            return
        if frame_position(job):
            _probe_frame(job, weight)
            return
        demand = demand_of(key)
        weight *= job.sizes[demand]
        job.sampled_nodes += weight
        for _ in range(random_below(job, job.sizes[demand])):
            take_step(job, ~first_member(job, demand), 0)
        take_step(job, first_member(job, demand), 0)


@kernel
def probe(job: Job) -> int:
    """Probes below the job's steps up to its limit. Returns the number of probes."""
    if not replay(job):
        return 1
    job.operations, given, probes = 0, job.step_count, 0
    key = tightest(job)
    framed = 0 <= key < NONE_OPEN and frame_position(job)
    while probes == 0 or job.operations < job.operation_limit:
        if framed:
            _probe_frame(job, 1.0)
        else:
            _probe_position(job)
        while job.step_count > given:
            undo_step(job)
        probes += 1
        job.operations += 1000
    return probes
