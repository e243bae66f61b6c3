"""Makes a level of nodes from the branches of the level above, in three passes.

The nodes of a level do not depend on one another, and no pass branches on what it finds in one, so
the processor overlaps many of them. That is several times faster than one node at a time.

A *branch* is a node and an option of its frame, packed as node << OPTION_BITS | option. A state is
never changed once it is made.
"""

from __future__ import annotations

import ctypes

from puzzlec.backends.cover.native.kernels.frames import BLOCK, SHIFT
from puzzlec.backends.cover.native.kernels.position import NONE_OPEN
from puzzlec.backends.cover.native.kernels.primitives import (
    LANES,
    Lanes,
    as_frame,
    as_level,
    inlined,
    kernel,
    least,
    lesser_where,
    load,
    load_byte,
    lowest_bit,
    popcounts,
    spread,
    store,
    total,
    whole_vectors,
)
from puzzlec.backends.cover.native.records import Frame, Job, Level, Words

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


@inlined
def _subtract(
    source: Words,
    state: Words,
    rows: Words,
    stride: int,
    bars: Words,
    first: int,
    last: int,
    two: bool,
) -> None:
    """Copies one or two vectors of a state, less the rows of some barred sets."""
    low = high = spread(0)
    for entry in range(first, last):
        row = rows + bars[entry] * stride
        low = low | load(row)
        if two:
            high = high | load(row + LANES)
    store(state, load(source) & (low ^ spread(-1)))
    if two:
        store(state + LANES, load(source + LANES) & (high ^ spread(-1)))


@inlined
def _choose(job: Job, frame: Frame, above: Level, level: Level, stride: int) -> int:
    """Takes branches off the agenda above, up to the next cover, and makes their states."""
    agenda, cursor, end, batch = above.agenda, above.cursor, above.stop, frame.batch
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
        source, state = parents + parent * stride, states + made * stride
        for at in range(0, stride - LANES, 2 * LANES):
            _subtract(source + at, state + at, rows + at, stride, bars, first, last, True)
        if stride & LANES:
            at = stride - LANES
            _subtract(source + at, state + at, rows + at, stride, bars, first, last, False)
        made += 1
    above.cursor = cursor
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
def _clear(frame: Frame, state: Words, barred: int, mask: int) -> None:
    """Clears a row's bits if `mask` is all ones: a branch here would often be mispredicted."""
    row = frame.rows + barred * frame.stride
    for at in range(0, frame.sums_at, LANES):
        store(state + at, load(state + at) & (load(row + at) & spread(mask) ^ spread(-1)))


@kernel
def _add_weights(job: Job, frame: Frame, state: Words, option: int) -> None:
    for entry in range(job.share_starts[option], job.share_starts[option + 1]):
        count = job.share_counts[entry]
        at = frame.sums_at + job.count_slots[count]
        weight = state[at] + job.share_weights[entry]
        if job.low[count] > 0:
            closer = job.closers[job.first_count + count]
            _clear(frame, state, closer, -int(weight >= job.low[count]))
        for heavy in range(job.class_starts[count], job.class_starts[count + 1]):
            too_heavy = job.class_weights[heavy] > job.high[count] - weight
            _clear(frame, state, heavy, -int(too_heavy))
            job.operations += 8 + frame.stride
            if heavy + 1 < job.class_starts[count + 1] and not too_heavy:
                break
        state[at] = weight


@kernel
def _within_reach(job: Job, frame: Frame, state: Words) -> bool:
    """Whether the live options still weigh enough for every count's lower bound."""
    worst = 0
    for slot in range(job.used_count_count):
        count = job.used_counts[slot]
        if job.low[count] <= 1:
            continue  # then any live member will do, as the scan has checked
        short = job.low[count] - state[frame.sums_at + slot]
        for part in range(job.class_starts[count], job.class_starts[count + 1]):
            row, sizes = frame.rows + part * frame.stride, spread(0)
            for at in range(0, frame.words, LANES):
                sizes = sizes + popcounts(load(state + at) & load(row + at))
            short -= job.class_weights[part] * total(sizes)
            job.operations += 16 + frame.words
        worst = max(worst, short)
    return worst == 0


@inlined
def _gather(found: Lanes, members: Lanes, live: int, exact: bool) -> Lanes:
    if exact:
        return found + popcounts(members & spread(live))
    return found | members & spread(live)


@inlined
def _tighter(
    frame: Frame, best: Lanes, low: Lanes, high: Lanes, first: int, open_bits: Words, exact: bool
) -> Lanes:
    """Brings the keys of the block of demands that starts at `first` into the best so far."""
    if not exact:
        low, high = popcounts(low), popcounts(high)
    shifts, bases = frame.shifts + first, frame.bases + first
    low = (low << load(shifts)) + load(bases)
    high = (high << load(shifts + LANES)) + load(bases + LANES)
    low_bits = load_byte(open_bits, first >> 3)
    high_bits = load_byte(open_bits, (first >> 3) + 1) if LANES == 8 else low_bits >> LANES
    return lesser_where(high_bits, lesser_where(low_bits, best, low), high)


@inlined
def _scan(frame: Frame, level: Level, made: int, exact: bool) -> None:
    """Finds each node's key: the least of its open demands'.

    Unless `exact`, a demand's words of live members are ORed together and then counted, for a third
    of the work. That is zero just when the true size is, and seldom short when that is small.

    Four nodes meet two vectors of demands at a time, so that loads do not outnumber operations.
    """
    words, stride, keys = frame.words, frame.stride, level.keys
    for node in range(0, made, 4):
        a = level.states + node * stride
        b, c, d = a + stride, a + 2 * stride, a + 3 * stride
        best_a = best_b = best_c = best_d = spread(NONE_OPEN)
        for first in range(0, frame.demand_count, BLOCK):
            a0 = b0 = c0 = d0 = a1 = b1 = c1 = d1 = spread(0)
            column = frame.columns + first * words
            for word in range(words):
                low, high = load(column + word * BLOCK), load(column + (word * BLOCK + LANES))
                a0, a1 = _gather(a0, low, a[word], exact), _gather(a1, high, a[word], exact)
                b0, b1 = _gather(b0, low, b[word], exact), _gather(b1, high, b[word], exact)
                c0, c1 = _gather(c0, low, c[word], exact), _gather(c1, high, c[word], exact)
                d0, d1 = _gather(d0, low, d[word], exact), _gather(d1, high, d[word], exact)
            best_a = _tighter(frame, best_a, a0, a1, first, a + words, exact)
            best_b = _tighter(frame, best_b, b0, b1, first, b + words, exact)
            best_c = _tighter(frame, best_c, c0, c1, first, c + words, exact)
            best_d = _tighter(frame, best_d, d0, d1, first, d + words, exact)
        keys[node], keys[node + 1] = least(best_a), least(best_b)
        keys[node + 2], keys[node + 3] = least(best_c), least(best_d)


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
    level.cursor, level.stop, level.end = 0, 0, end
    level.free = agenda + whole_vectors(end + 2)


@kernel
def judge(job: Job, frame: Frame, level: Level, made: int, exact: bool) -> None:
    """Picks the demand to branch on at each new node."""
    if exact:
        _scan(frame, level, made, True)
    else:
        _scan(frame, level, made, False)
    if job.used_count_count:
        for node in range(made):
            state = level.states + node * frame.stride
            if level.keys[node] >= 0 and not _within_reach(job, frame, state):
                level.keys[node] = -1
    _list_branches(frame, level, made, frame.words)
    job.operations += made * frame.cost * (2 if exact else 1)


@kernel
def expand(job: Job, above: Level, level: Level, exact: bool) -> None:
    """Fills `level` from the agenda of `above`, whose next entry has options."""
    frame = as_frame(above.frame)
    lay_out(level, above.frame, above.free, frame.batch)
    if frame.stride == LANES:
        made = _choose(job, frame, above, level, LANES)
    elif frame.stride == 2 * LANES:
        made = _choose(job, frame, above, level, 2 * LANES)
    else:
        made = _choose(job, frame, above, level, frame.stride)
    if job.demand_count > job.primary_count:
        _ban_elders(job, frame, above, level, made)
    if job.used_count_count:
        for node in range(made):
            option = frame.options[level.sources[node] & NO_OPTION]
            _add_weights(job, frame, level.states + node * frame.stride, option)
    judge(job, frame, level, made, exact)
    level.depth, level.weight = above.depth + 1, above.weight
    level.branch_count, level.nodes_before = made, job.nodes
    job.nodes += made
