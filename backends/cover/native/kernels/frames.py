"""Builds frames: bitset tables over just the options and demands that are left at a node.

Frames nest in one pool, each after the one it narrows. They all index rows by the tables' set
numbers, but only the rows of `used_sets` are ever written or read.
"""

from __future__ import annotations

import ctypes

from puzzlec.backends.cover.native.kernels.position import ENTRY_OPERATIONS, is_open
from puzzlec.backends.cover.native.kernels.primitives import (
    LANES,
    as_frame,
    flip_bit,
    has_bit,
    inlined,
    kernel,
    lowest_bit,
    spread,
    store,
    whole_vectors,
)
from puzzlec.backends.cover.native.records import MOST_DEMANDS, MOST_STRIDE, Frame, Job, Words

FRAME_WORDS = -(-ctypes.sizeof(Frame) // (8 * LANES)) * LANES
BLOCK = 2 * LANES  # demands that are scanned together
# A demand's key in a frame is (size - 1 << shift) + its number.
SHIFT = 10
MOST_BATCH = 64


@inlined
def node_cost(option_count: int, demand_count: int) -> int:
    """The same on every processor, so that all of them search alike."""
    words, blocks = (option_count + 63) >> 6, (demand_count + 15) >> 4
    return 24 + 2 * words + (words + 3) * blocks


@inlined
def build_cost(job: Job, option_count: int, demand_count: int) -> int:
    joins = job.join_starts[job.option_count] * option_count // job.option_count
    words = (option_count + 63) >> 6
    return 400 + 2 * joins + 4 * option_count + (job.used_set_count + 2 * demand_count) * words


@kernel
def _lay_out(job: Job, start: int, option_count: int, demand_count: int) -> bool:
    """Writes the header of a frame at `start` in the pool. False if the frame would not fit."""
    frame = as_frame(job.frame_pool + start)
    frame.option_count, frame.demand_count = option_count, demand_count
    frame.words = (option_count + 63) >> 6
    lanes = (demand_count + BLOCK - 1) & -BLOCK
    frame.sums_at = frame.words + ((demand_count + 63) >> 6)
    frame.stride = whole_vectors(frame.sums_at + job.used_count_count)
    frame.batch = min(MOST_BATCH, 4 * MOST_STRIDE // frame.stride & -4)
    frame.cost = node_cost(option_count, demand_count)
    at = start + FRAME_WORDS
    frame.options = job.frame_pool + at
    at += whole_vectors(option_count)
    frame.demands = job.frame_pool + at
    at += lanes
    frame.shifts = job.frame_pool + at
    at += lanes
    frame.bases = job.frame_pool + at
    at += lanes
    frame.columns = job.frame_pool + at
    at += lanes * frame.words
    frame.rows = job.frame_pool + at
    frame.pool_end = at + job.set_count * frame.stride
    return frame.stride <= MOST_STRIDE and frame.pool_end + FRAME_WORDS <= job.frame_pool_size


@kernel
def _fill(job: Job, frame: Frame) -> None:
    """Makes the rows and columns from the frame's lists of options and demands."""
    rows, stride, words = frame.rows, frame.stride, frame.words
    used_sets, joins, join_starts = job.used_sets, job.joins, job.join_starts
    for at in range(0, stride, LANES):
        for place in range(job.used_set_count):
            store(rows + (used_sets[place] * stride + at), spread(0))
    options = frame.options
    for local in range(frame.option_count):
        option, column, bit = options[local], rows + (local >> 6), 1 << (local & 63)
        for entry in range(join_starts[option], join_starts[option + 1]):
            column[joins[entry] * stride] |= bit
    for local in range(frame.demand_count):
        demand = frame.demands[local]
        flip_bit(rows + (job.closers[demand] * stride + words), local)
        frame.shifts[local] = SHIFT + job.delays[demand]
        frame.bases[local] = local - (1 << frame.shifts[local])
        row = rows + demand * stride
        column = frame.columns + ((local & -BLOCK) * words + (local & (BLOCK - 1)))
        for word in range(words):
            column[word * BLOCK] = row[word]
    job.operations += build_cost(job, frame.option_count, frame.demand_count)


@inlined
def _set_low_bits(bits: Words, count: int) -> None:
    for word in range((count + 63) >> 6):
        bits[word] = -1 if count >= (word + 1) << 6 else (1 << (count & 63)) - 1


@kernel
def write_root(frame: Frame, state: Words) -> None:
    """The state in which all the frame's options are live and all its demands open, less sums."""
    _set_low_bits(state, frame.option_count)
    _set_low_bits(state + frame.words, frame.demand_count)


@inlined
def _use_set(job: Job, index: int) -> None:
    if not job.set_used[index]:
        job.set_used[index] = 1
        job.used_sets[job.used_set_count] = index
        job.used_set_count += 1


@kernel
def _use_option(job: Job, option: int) -> None:
    for entry in range(job.join_starts[option], job.join_starts[option + 1]):
        _use_set(job, job.joins[entry])
    for entry in range(job.bar_starts[option], job.bar_starts[option + 1]):
        _use_set(job, job.bars[entry])
    for entry in range(job.share_starts[option], job.share_starts[option + 1]):
        count = job.share_counts[entry]
        if job.count_slots[count] < 0:
            job.count_slots[count] = job.used_count_count
            job.used_counts[job.used_count_count] = count
            job.used_count_count += 1
            for part in range(job.class_starts[count], job.class_starts[count + 1]):
                _use_set(job, part)
            if job.low[count] > 0:
                _use_set(job, job.closers[job.first_count + count])
    job.operations += 2 * ENTRY_OPERATIONS * (job.join_starts[option + 1] - job.join_starts[option])


@kernel
def frame_position(job: Job) -> bool:
    """Builds the outermost frame from the sparse position, if that is small enough.

    Every open demand has a live member.
    """
    if job.open_count > MOST_DEMANDS or node_cost(job.live_count, job.open_count) > job.frame_limit:
        return False
    if job.live_count > 64 * MOST_STRIDE:
        return False
    for place in range(job.used_set_count):
        job.set_used[job.used_sets[place]] = 0
    for slot in range(job.used_count_count):
        job.count_slots[job.used_counts[slot]] = -1
    job.used_set_count = job.used_count_count = 0
    _use_set(job, job.set_count - 1)
    options, listed = job.frame_pool + FRAME_WORDS, 0
    for place in range(job.option_count):
        option = job.order[place] if job.ranked else place
        if has_bit(job.live, option):
            options[listed] = option
            listed += 1
            _use_option(job, option)
    job.operations += ENTRY_OPERATIONS * (job.option_count + job.demand_count)
    if not _lay_out(job, 0, job.live_count, job.open_count):
        return False
    frame, listed = as_frame(job.frame_pool), 0
    for demand in range(job.demand_count):
        if is_open(job, demand):
            frame.demands[listed] = demand
            listed += 1
    _fill(job, frame)
    return True


@inlined
def _select(bits: Words, words: int, values: Words, selected: Words) -> None:
    listed = 0
    for word in range(words):
        rest = bits[word]
        while rest:
            selected[listed] = values[(word << 6) + lowest_bit(rest)]
            listed += 1
            rest &= rest - 1


@kernel
def frame_state(job: Job, outer: Frame, state: Words, option_count: int, demand_count: int) -> bool:
    """Builds a frame for a state of `outer`, just after it in the pool, if there is room."""
    if not _lay_out(job, outer.pool_end, option_count, demand_count):
        return False
    frame = as_frame(job.frame_pool + outer.pool_end)
    _select(state, outer.words, outer.options, frame.options)
    _select(state + outer.words, outer.sums_at - outer.words, outer.demands, frame.demands)
    _fill(job, frame)
    return True
