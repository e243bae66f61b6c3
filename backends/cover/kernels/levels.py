"""Makes a level of nodes from the branches of the level above, in three passes.

The nodes of a level do not depend on one another, and no pass branches on what it finds in one, so
the processor overlaps many of them. That is several times faster than one node at a time.

A *branch* is a node and an option of its frame, packed as node << OPTION_BITS | option. A state is
never changed once it is made.
"""

from __future__ import annotations

import ctypes

from puzzlec.backends.cover.kernels.frames import SHIFT
from puzzlec.backends.cover.kernels.position import NONE_OPEN
from puzzlec.backends.cover.kernels.primitives import (
    as_frame,
    as_level,
    counting_from,
    inlined,
    kernel,
    least,
    lesser_where,
    load,
    lowest_bit,
    popcount,
    popcounts,
    spread,
    store,
    whole_vectors,
)
from puzzlec.backends.cover.records import LANES, Frame, Job, Level, Words

LEVEL_HEADER = ctypes.sizeof(Level) // 8
OPTION_BITS = 16
NO_OPTION = (1 << OPTION_BITS) - 1  # in the branch that leads to a narrower frame


@inlined
def level_at(job: Job, height: int) -> Level:
    return as_level(job.levels + height * LEVEL_HEADER)


@inlined
def lay_out(level: Level, frame: Words, start: Words, room: int) -> None:
    level.frame = frame
    level.states = start
    level.sources = start + room * as_frame(frame).stride
    room = whole_vectors(room)
    level.marks = level.sources + room
    level.keys = level.marks + room
    level.agenda = level.keys + room
    level.begun = -1


@inlined
def _choose(job: Job, frame: Frame, above: Level, level: Level, stride: int) -> int:
    """Takes branches off the agenda above, up to the next cover, and makes their states."""
    agenda, cursor, end, batch = above.agenda, above.cursor, above.end, frame.batch
    options, rows, bar_starts, bars = frame.options, frame.rows, job.bar_starts, job.bars
    parents, parent_marks, option_marks = above.states, above.marks, job.marks
    states, sources, marks = level.states, level.sources, level.marks
    made = 0
    while made < batch and cursor < end and agenda[cursor] != 0:
        bits = agenda[cursor]
        branch = agenda[cursor + 1] + lowest_bit(bits)
        bits &= bits - 1
        agenda[cursor] = bits
        cursor += 2 * (bits == 0)
        parent, option = branch >> OPTION_BITS, options[branch & NO_OPTION]
        sources[made] = branch
        marks[made] = parent_marks[parent] + option_marks[option]
        first, last = bar_starts[option], bar_starts[option + 1]
        for at in range(0, stride, LANES):
            cleared = spread(0)
            for entry in range(first, last):
                cleared = cleared | load(rows + (bars[entry] * stride + at))
            kept = load(parents + (parent * stride + at)) & (cleared ^ spread(-1))
            store(states + (made * stride + at), kept)
        made += 1
    above.cursor = cursor
    above.begun = sources[made - 1] >> OPTION_BITS
    return made


@kernel
def _ban_elders(job: Job, frame: Frame, above: Level, level: Level, made: int) -> None:
    """A demand that is not primary can take several members, so siblings must be kept apart."""
    for node in range(made):
        branch = level.sources[node]
        demand, local = above.keys[branch >> OPTION_BITS], branch & NO_OPTION
        if demand >= job.primary_count:
            state, row = level.states + node * frame.stride, frame.rows + demand * frame.stride
            for word in range(local >> 6):
                state[word] &= ~row[word]
            state[local >> 6] &= ~(row[local >> 6] & ((1 << (local & 63)) - 1))


@inlined
def _clear(frame: Frame, state: Words, barred: int) -> None:
    row = frame.rows + barred * frame.stride
    for at in range(0, frame.sums_at, LANES):
        store(state + at, load(state + at) & (load(row + at) ^ spread(-1)))


@kernel
def _add_weights(job: Job, frame: Frame, state: Words, option: int) -> None:
    for entry in range(job.share_starts[option], job.share_starts[option + 1]):
        count = job.share_counts[entry]
        at = frame.sums_at + job.count_slots[count]
        total = state[at] + job.share_weights[entry]
        state[at] = total
        if 0 < job.low[count] <= total:
            _clear(frame, state, job.closers[job.first_count + count])
        for heavy in range(job.class_starts[count], job.class_starts[count + 1]):
            if job.class_weights[heavy] <= job.high[count] - total:
                break
            _clear(frame, state, heavy)
            job.work += frame.stride
        job.work += frame.stride


@kernel
def _within_reach(job: Job, frame: Frame, state: Words) -> bool:
    """Whether the live options still weigh enough for every count's lower bound."""
    job.work += 4 * job.used_count_count
    for slot in range(job.used_count_count):
        count = job.used_counts[slot]
        short = job.low[count] - state[frame.sums_at + slot]
        part = job.class_starts[count]
        while short > 0:
            if part == job.class_starts[count + 1]:
                return False
            row = frame.rows + part * frame.stride
            for word in range(frame.words):
                short -= job.class_weights[part] * popcount(state[word] & row[word])
            job.work += 4 + 2 * frame.words
            part += 1
    return True


@inlined
def _scan(frame: Frame, level: Level, made: int, words: int) -> None:
    """Finds each node's key: the least of its open demands'."""
    blocks, stride, shifts = frame.blocks, frame.stride, frame.shifts
    columns, states, keys = frame.columns, level.states, level.keys
    for node in range(made):
        state = states + node * stride
        best = spread(NONE_OPEN)
        numbers = counting_from(0)
        for block in range(blocks):
            first = block * LANES
            column = columns + first * words
            sizes = spread(-1)
            for word in range(words):
                sizes = sizes + popcounts(load(column + word * LANES) & spread(state[word]))
            open_lanes = state[words + (first >> 6)] >> (first & 63)
            best = lesser_where(open_lanes, best, (sizes << load(shifts + first)) + numbers)
            numbers = numbers + spread(LANES)
        keys[node] = least(best)


@inlined
def _list_branches(frame: Frame, level: Level, made: int, words: int) -> None:
    """Writes the agenda. A cover has one entry, with no options; a dead end has none."""
    keys, agenda, stride = level.keys, level.agenda, frame.stride
    states, rows, demands = level.states, frame.rows, frame.demands
    survivors, count = agenda + 2 * made * words, 0  # past the longest possible agenda
    for node in range(made):
        survivors[count] = node
        count += keys[node] >= 0
    end = 0
    for place in range(count):
        node = survivors[place]
        if keys[node] == NONE_OPEN:
            agenda[end], agenda[end + 1] = 0, node << OPTION_BITS
            end += 2
            continue
        demand = demands[keys[node] & ((1 << SHIFT) - 1)]
        keys[node] = demand
        state, row = states + node * stride, rows + demand * stride
        for word in range(words):
            bits = state[word] & row[word]
            agenda[end], agenda[end + 1] = bits, (node << OPTION_BITS) + (word << 6)
            end += 2 * (bits != 0)
    level.cursor, level.end = 0, end
    level.free = agenda + whole_vectors(end + 2)


@inlined
def _judge_at_width(job: Job, frame: Frame, level: Level, made: int, words: int) -> None:
    _scan(frame, level, made, words)
    if job.used_count_count:
        for node in range(made):
            state = level.states + node * frame.stride
            if level.keys[node] >= 0 and not _within_reach(job, frame, state):
                level.keys[node] = -1
    _list_branches(frame, level, made, words)


@kernel
def judge(job: Job, frame: Frame, level: Level, made: int) -> None:
    """Picks the demand to branch on at each new node. The common widths get unrolled loops."""
    words = frame.words
    if words == 1:
        _judge_at_width(job, frame, level, made, 1)
    elif words == 2:
        _judge_at_width(job, frame, level, made, 2)
    elif words == 3:
        _judge_at_width(job, frame, level, made, 3)
    elif words == 4:
        _judge_at_width(job, frame, level, made, 4)
    elif words == 5:
        _judge_at_width(job, frame, level, made, 5)
    elif words == 6:
        _judge_at_width(job, frame, level, made, 6)
    elif words == 7:
        _judge_at_width(job, frame, level, made, 7)
    else:
        _judge_at_width(job, frame, level, made, words)
    job.work += made * frame.cost


@kernel
def expand(job: Job, above: Level, level: Level) -> None:
    """Fills `level` from the agenda of `above`, whose next entry has options."""
    frame = as_frame(above.frame)
    lay_out(level, above.frame, above.free, frame.batch)
    if frame.stride == LANES:
        made = _choose(job, frame, above, level, LANES)
    else:
        made = _choose(job, frame, above, level, frame.stride)
    if job.demand_count > job.primary_count:
        _ban_elders(job, frame, above, level, made)
    if job.used_count_count:
        for node in range(made):
            option = frame.options[level.sources[node] & NO_OPTION]
            _add_weights(job, frame, level.states + node * frame.stride, option)
    judge(job, frame, level, made)
    level.depth, level.weight = above.depth + 1, above.weight
    level.branch_count, level.nodes_before = made, job.nodes
    job.nodes += made
