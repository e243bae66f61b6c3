"""The search: a walk over the sparse position that hands each small enough node to a dive.

The work left is always the current node, and for each step with rivals, the steps before it and
then a ban on its option. A walk starts from steps of that form and leaves them when it pauses.
"""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.dive import (
    append_path,
    dive,
    must_pause,
    record_cover,
    start_dive,
)
from puzzlec.backends.cover.native.kernels.frames import frame_position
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
from puzzlec.backends.cover.native.kernels.primitives import kernel
from puzzlec.backends.cover.native.records import FINISHED, PAUSED, Job

MOST_CREDIT = 1 << 22


@kernel
def _backtrack(job: Job) -> bool:
    """Turns the last choice that has rivals into a ban. False if there is none."""
    last = job.step_count - 1
    while last >= 0 and job.rivals[last] == 0:
        last -= 1
    if last < 0:
        return False
    while job.step_count > last:
        undo_step(job)
    take_step(job, ~job.steps[last], 0)
    return True


@kernel
def walk(job: Job) -> int:
    if not replay(job) and not _backtrack(job):
        return FINISHED
    job.replay_operations, job.operations, job.credit = job.operations, 0, MOST_CREDIT
    while True:
        key, operations_before, nodes_before = tightest(job), job.operations, job.nodes
        spent = True
        if key == NONE_OPEN:
            record_cover(job, chosen_marks(job), 0, 0)
        elif key >= 0 and job.credit > 0 and frame_position(job):
            job.credit -= job.operations - operations_before
            start_dive(job)
            if dive(job) == PAUSED:
                append_path(job)
                return PAUSED
            job.credit = min(job.credit + (job.nodes - nodes_before) * job.frame_limit, MOST_CREDIT)
        elif key >= 0:
            if job.credit > 0:
                job.credit -= job.operations - operations_before  # for a frame that did not fit
            demand = demand_of(key)
            take_step(job, first_member(job, demand), job.sizes[demand] - 1)
            job.nodes += 1
            job.credit = min(job.credit + job.frame_limit // 8, MOST_CREDIT)
            spent = False
        if spent and not _backtrack(job):
            return FINISHED
        if must_pause(job):
            return PAUSED
