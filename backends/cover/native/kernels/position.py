"""The sparse state of a search, in memory proportional to the matrix.

Invariants: an option is live unless it is on the trail; `sizes` counts each set's live members; no
live option conflicts with a chosen one or outweighs the room left in a count; a demand is open
while its closer has no hits.
"""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.primitives import (
    LANES,
    flip_bit,
    has_bit,
    highest_bit,
    inlined,
    kernel,
    least,
    lesser_where,
    load,
    spread,
)
from puzzlec.backends.cover.native.records import Job

# A key orders the open demands: negative for one that cannot be met, then by size and number.
NONE_OPEN = (1 << 63) - 1
DEMAND_BITS = 28
STALE = -(1 << 63)
ENTRY_OPERATIONS = 4


@inlined
def _resize_sets(job: Job, option: int, change: int) -> None:
    flip_bit(job.live, option)
    job.live_count += change
    start, end = job.join_starts[option], job.join_starts[option + 1]
    joins, sizes, group_keys = job.joins, job.sizes, job.group_keys
    for entry in range(start, end):
        joined = joins[entry]
        sizes[joined] += change
        group_keys[joined >> 6] = STALE
    job.operations += ENTRY_OPERATIONS * (end - start)


@kernel
def _kill(job: Job, option: int) -> None:
    job.trail[job.option_count - job.live_count] = option
    _resize_sets(job, option, -1)


@kernel
def _kill_members(job: Job, barred: int) -> None:
    if job.sizes[barred] == 0:
        return
    start, end = job.member_starts[barred], job.member_starts[barred + 1]
    for entry in range(start, end):
        if has_bit(job.live, job.members[entry]):
            _kill(job, job.members[entry])
    job.operations += ENTRY_OPERATIONS * (end - start)


@kernel
def _kill_overweight(job: Job, count: int) -> None:
    for heavy in range(job.class_starts[count], job.class_starts[count + 1]):
        if job.class_weights[heavy] <= job.high[count] - job.sums[count]:
            break
        _kill_members(job, heavy)


@inlined
def _hit(job: Job, barred: int, change: int) -> None:
    """A demand's keys are already stale here, since the option that hits it is a member."""
    before = job.hits[barred]
    job.hits[barred] = before + change
    closes = barred < 2 * job.demand_count - job.primary_count
    if closes and (before == 0 or before + change == 0):
        job.open_count -= change


@kernel
def _account(job: Job, option: int, change: int) -> None:
    """Adds an option to the hits and sums, or takes it out."""
    for entry in range(job.bar_starts[option], job.bar_starts[option + 1]):
        _hit(job, job.bars[entry], change)
    for entry in range(job.share_starts[option], job.share_starts[option + 1]):
        count = job.share_counts[entry]
        was_short = job.sums[count] < job.low[count]
        job.sums[count] += change * job.share_weights[entry]
        if was_short != (job.sums[count] < job.low[count]):
            _hit(job, job.closers[job.first_count + count], change)


@kernel
def take_step(job: Job, step: int, rivals: int) -> bool:
    """Pushes a step. To choose an option that is not live is a dead end, and pushes a ban."""
    possible = step < 0 or has_bit(job.live, step)
    if not possible:
        step = ~step
    job.steps[job.step_count] = step
    job.rivals[job.step_count] = rivals if step >= 0 else 0
    job.trail_lengths[job.step_count] = job.option_count - job.live_count
    job.step_count += 1
    if step < 0:
        if has_bit(job.live, ~step):
            _kill(job, ~step)
        return possible
    job.chosen[job.chosen_count] = step
    job.chosen_count += 1
    _account(job, step, 1)
    for entry in range(job.bar_starts[step], job.bar_starts[step + 1]):
        _kill_members(job, job.bars[entry])
    for entry in range(job.share_starts[step], job.share_starts[step + 1]):
        _kill_overweight(job, job.share_counts[entry])
    return True


@kernel
def undo_step(job: Job) -> None:
    job.step_count -= 1
    if job.steps[job.step_count] >= 0:
        job.chosen_count -= 1
        _account(job, job.steps[job.step_count], -1)
    for place in range(job.trail_lengths[job.step_count], job.option_count - job.live_count):
        _resize_sets(job, job.trail[place], 1)


@kernel
def replay(job: Job) -> bool:
    """Builds the position after the steps that the job came with. False if it is a dead end."""
    for word in range(job.option_count >> 6):
        job.live[word] = -1
    job.live[job.option_count >> 6] = (1 << (job.option_count & 63)) - 1
    for index in range(job.set_count):
        job.sizes[index] = job.member_starts[index + 1] - job.member_starts[index]
        job.hits[index] = 0
    for group in range((job.set_count >> 6) + 64):
        job.group_keys[group] = STALE
    job.live_count, job.open_count, job.chosen_count = job.option_count, job.demand_count, 0
    for count in range(job.count_count):
        job.sums[count] = 0
        _kill_overweight(job, count)
    given, job.step_count = job.step_count, 0
    for place in range(given):
        rivals = job.rivals[place]
        if not take_step(job, job.steps[place], rivals):
            # Only the alternative to this step is left, and that is the ban just pushed.
            return rivals > 0
    return True


@inlined
def is_open(job: Job, demand: int) -> bool:
    return job.hits[job.closers[demand]] == 0


@inlined
def _key(job: Job, demand: int) -> int:
    size = job.sizes[demand]
    if demand >= job.first_count:
        count = demand - job.first_count
        reach = job.sums[count]
        for part in range(job.class_starts[count], job.class_starts[count + 1]):
            reach += job.class_weights[part] * job.sizes[part]
        if reach < job.low[count]:
            return -1
    if size == 0:
        return -1
    if size == 1:
        return demand
    # The product of the size and the delay is too wide for a key, so it is held like a float.
    exponent = highest_bit(size - 1)
    scaled = (exponent + job.delays[demand] << 20) + ((size - 1) << 20 >> exponent)
    return (scaled << DEMAND_BITS) + demand


@kernel
def _refresh(job: Job, region: int) -> int:
    """Recomputes the stale keys of the 64 groups from `region` on, and returns the least of all."""
    best = NONE_OPEN
    for group in range(region, region + 64):
        if job.group_keys[group] == STALE:
            key = NONE_OPEN
            for demand in range(group << 6, min((group + 1) << 6, job.demand_count)):
                job.operations += ENTRY_OPERATIONS
                if is_open(job, demand):
                    key = min(key, _key(job, demand))
            job.group_keys[group] = key
        best = min(best, job.group_keys[group])
    job.operations += 64 * ENTRY_OPERATIONS
    return best


@kernel
def tightest(job: Job) -> int:
    """The least key of an open demand, or NONE_OPEN."""
    best = NONE_OPEN
    for region in range(0, (job.demand_count + 63) >> 6, 64):
        keys = spread(NONE_OPEN)
        for group in range(region, region + 64, LANES):
            keys = lesser_where(-1, keys, load(job.group_keys + group))
        key = least(keys)
        best = min(best, _refresh(job, region) if key == STALE else key)
        job.operations += 16
    return best


@inlined
def demand_of(key: int) -> int:
    return key & ((1 << DEMAND_BITS) - 1)


@kernel
def first_member(job: Job, demand: int) -> int:
    """The live member to try first. There is one."""
    best = -1
    for entry in range(job.member_starts[demand], job.member_starts[demand + 1]):
        option = job.members[entry]
        job.operations += ENTRY_OPERATIONS
        if has_bit(job.live, option):
            if not job.ranked:
                return option
            if best < 0 or job.ranks[option] < job.ranks[best]:
                best = option
    return best


@kernel
def chosen_marks(job: Job) -> int:
    total = 0
    for place in range(job.chosen_count):
        total += job.marks[job.chosen[place]]
    job.operations += job.chosen_count
    return total
