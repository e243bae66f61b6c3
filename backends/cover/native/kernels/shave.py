"""Finds options that are in no cover, by giving each a short search of its own."""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.dive import dive, start_dive
from puzzlec.backends.cover.native.kernels.frames import frame_position
from puzzlec.backends.cover.native.kernels.levels import level_at
from puzzlec.backends.cover.native.kernels.position import NONE_OPEN, replay, tightest
from puzzlec.backends.cover.native.kernels.primitives import as_frame, flip_bit, kernel
from puzzlec.backends.cover.native.records import BLOCKED, FINISHED, PAUSED, SPARED, UNTRIED, Job


@kernel
def _trial(job: Job, local: int) -> int:
    """The verdict on one option of the outermost frame."""
    root = level_at(job, 0)
    root.agenda[0], root.agenda[1] = 1 << (local & 63), local & -64
    root.cursor, root.stop, root.end = 0, 2, 2
    root.keys[0] = job.set_count - 1  # the empty set: this branch has no siblings
    job.height, job.cover_count = 0, 0
    job.node_limit = job.nodes + job.trial_nodes
    return BLOCKED if dive(job) == FINISHED and job.cover_count == 0 else SPARED


@kernel
def shave(job: Job) -> int:
    """Gives a verdict on each live, untried option. An option shares that of its orbit's leader."""
    if not replay(job) or not 0 <= tightest(job) < NONE_OPEN or not frame_position(job):
        return FINISHED
    start_dive(job)
    frame, live = as_frame(job.frame_pool), level_at(job, 0).states
    for local in range(frame.option_count):
        if job.verdicts[frame.options[local]] == BLOCKED:
            flip_bit(live, local)
    job.operations = 0
    for local in range(frame.option_count):
        option = frame.options[local]
        if job.verdicts[option] != UNTRIED:
            continue
        if job.operations >= job.operation_limit:
            return PAUSED
        verdict = job.verdicts[job.leaders[option]]
        job.verdicts[option] = _trial(job, local) if verdict == UNTRIED else verdict
        if job.verdicts[option] == BLOCKED:
            flip_bit(live, local)
    return FINISHED
