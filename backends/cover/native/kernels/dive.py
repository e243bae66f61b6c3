"""Searches a frame depth first, a level of nodes at a time.

Invariant: in depth-first order, everything before the cursor of the deepest level is finished, and
no cover after it has been counted. So a dive can pause at any time and be described by one path.
"""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.frames import (
    build_cost,
    frame_state,
    node_cost,
    write_root,
)
from puzzlec.backends.cover.native.kernels.levels import (
    NO_OPTION,
    OPTION_BITS,
    expand,
    judge,
    lay_out,
    level_at,
)
from puzzlec.backends.cover.native.kernels.position import chosen_marks
from puzzlec.backends.cover.native.kernels.primitives import (
    as_frame,
    inlined,
    kernel,
    lowest_bit,
    popcount,
)
from puzzlec.backends.cover.native.records import FINISHED, PAUSED, Frame, Job, Level, Words

MEMORY = 1024  # branches, over which the average size of a subtree is taken
LEAST_SAVING = 1000  # operations per branch; below this, no node of a level is worth looking at


@kernel
def start_dive(job: Job) -> None:
    """Makes the position, which has just been framed, the only node of level 0."""
    frame, level = as_frame(job.frame_pool), level_at(job, 0)
    lay_out(level, job.frame_pool, job.level_pool, 1)
    write_root(frame, level.states)
    for slot in range(job.used_count_count):
        level.states[frame.sums_at + slot] = job.sums[job.used_counts[slot]]
    level.marks[0] = chosen_marks(job)
    level.depth, level.weight = job.chosen_count, 1.0
    judge(job, frame, level, 1, True)
    job.height = 0


@inlined
def must_pause(job: Job) -> bool:
    if job.operations >= job.operation_limit or job.nodes >= job.node_limit:
        return True
    if job.cover_count >= job.cover_limit:
        return True
    return job.listing != 0 and (
        job.cover_starts[job.cover_count] + job.primary_count > job.cover_room
    )


@kernel
def record_cover(job: Job, marks: int, height: int, node: int) -> None:
    """Counts the cover made of the position's options and those that lead down to a node."""
    job.histogram[marks] += 1
    job.cover_count += 1
    if not job.listing:
        return
    end = job.cover_starts[job.cover_count - 1]
    for place in range(job.chosen_count):
        job.cover_options[end] = job.chosen[place]
        end += 1
    for above in range(height, 0, -1):
        level = level_at(job, above)
        local = level.sources[node] & NO_OPTION
        node = level.sources[node] >> OPTION_BITS
        if local != NO_OPTION:
            job.cover_options[end] = as_frame(level.frame).options[local]
            end += 1
    job.cover_starts[job.cover_count] = end


@inlined
def _bit_count(bits: Words, words: int) -> int:
    total = 0
    for word in range(words):
        total += popcount(bits[word])
    return total


@inlined
def _shape(frame: Frame, state: Words) -> tuple[int, int]:
    """The numbers of live options and of open demands."""
    demand_words = frame.sums_at - frame.words
    return _bit_count(state, frame.words), _bit_count(state + frame.words, demand_words)


@inlined
def _branch_size(job: Job, level: Level) -> float:
    """The nodes to expect below a branch. Until that is known, it is taken to be many."""
    seen = job.branches_seen[level.depth]
    return job.nodes_seen[level.depth] / seen if seen else 1e6


@kernel
def _next_to_narrow(job: Job, level: Level) -> int:
    """The place in the agenda of the next node that would repay a frame of its own, or the end."""
    frame, agenda, place = as_frame(level.frame), level.agenda, level.cursor
    worth = _branch_size(job, level) * 16 / job.eagerness
    if worth * frame.cost < LEAST_SAVING:
        return level.end
    while place < level.end:
        node, start, branch_count = agenda[place + 1] >> OPTION_BITS, place, 0
        while place < level.end and agenda[place + 1] >> OPTION_BITS == node:
            branch_count += popcount(agenda[place])
            place += 2
        option_count, demand_count = _shape(frame, level.states + node * frame.stride)
        saving = frame.cost - node_cost(option_count, demand_count)
        price = build_cost(job, option_count, demand_count)
        if 4 * saving >= frame.cost and worth * saving * branch_count > price:
            return start
    return place


@kernel
def _narrow(job: Job, above: Level, level: Level) -> bool:
    """Moves the next node of `above` into a frame of its own, if there is room for one."""
    outer, node = as_frame(above.frame), above.agenda[above.cursor + 1] >> OPTION_BITS
    state = above.states + node * outer.stride
    option_count, demand_count = _shape(outer, state)
    if not frame_state(job, outer, state, option_count, demand_count):
        above.stop = above.end
        return False
    while above.cursor < above.end and above.agenda[above.cursor + 1] >> OPTION_BITS == node:
        above.cursor += 2
    lay_out(level, job.frame_pool + outer.pool_end, above.free, 1)
    frame = as_frame(level.frame)
    write_root(frame, level.states)
    for slot in range(job.used_count_count):
        level.states[frame.sums_at + slot] = state[outer.sums_at + slot]
    level.sources[0], level.marks[0] = (node << OPTION_BITS) + NO_OPTION, above.marks[node]
    level.depth, level.branch_count = above.depth, 0
    judge(job, frame, level, 1, True)
    return True


@inlined
def _learn(job: Job, level: Level) -> None:
    """Folds a finished level into the average size of a branch at the depth above it."""
    depth = level.depth - 1
    job.branches_seen[depth] += level.branch_count
    job.nodes_seen[depth] += job.nodes - level.nodes_before
    if job.branches_seen[depth] > MEMORY:
        job.branches_seen[depth] >>= 1
        job.nodes_seen[depth] >>= 1


@kernel
def dive(job: Job) -> int:
    """Searches on from level `job.height`. It takes at least one branch before it pauses."""
    height, nodes_before = job.height, job.nodes
    while True:
        level = level_at(job, height)
        if level.cursor == level.end:
            if height == 0:
                return FINISHED
            if level.branch_count:
                _learn(job, level)
            height -= 1
        elif job.nodes > nodes_before and must_pause(job):
            job.height = height
            return PAUSED
        elif level.agenda[level.cursor] == 0:
            node = level.agenda[level.cursor + 1] >> OPTION_BITS
            record_cover(job, level.marks[node], height, node)
            level.cursor += 2
        else:
            height += 1
            below = level_at(job, height)
            if level.cursor >= level.stop:
                level.stop = _next_to_narrow(job, level)
            if level.cursor < level.stop or not _narrow(job, level, below):
                expand(job, level, below, _branch_size(job, level) >= job.exact_above)


@inlined
def _append_step(job: Job, step: int, rivals: int) -> None:
    job.steps[job.step_count], job.rivals[job.step_count] = step, rivals
    job.step_count += 1


@kernel
def _append_branch(job: Job, level: Level, branch: int) -> None:
    """Appends bans on the options that a node has tried before a branch, then the branch."""
    frame, node, local = as_frame(level.frame), branch >> OPTION_BITS, branch & NO_OPTION
    if local == NO_OPTION:
        return
    state = level.states + node * frame.stride
    row = frame.rows + level.keys[node] * frame.stride
    rivals = 0
    for word in range(frame.words):
        bits = state[word] & row[word]
        while bits:
            sibling = (word << 6) + lowest_bit(bits)
            bits &= bits - 1
            if sibling < local:
                _append_step(job, ~frame.options[sibling], 0)
            rivals += sibling > local
    _append_step(job, frame.options[local], rivals)


@kernel
def append_path(job: Job) -> None:
    """Extends the steps to where the dive paused. The position is no longer valid after this."""
    level = level_at(job, job.height)
    bits, branch = level.agenda[level.cursor], level.agenda[level.cursor + 1]
    branch += lowest_bit(bits) if bits else NO_OPTION
    # The path is found from the bottom up, and waits in the spent cursors.
    for height in range(job.height, -1, -1):
        level = level_at(job, height)
        level.cursor = branch
        branch = level.sources[branch >> OPTION_BITS]
    for height in range(job.height + 1):
        level = level_at(job, height)
        _append_branch(job, level, level.cursor)
