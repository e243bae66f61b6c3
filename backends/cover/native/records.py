"""The records that Python and the kernels share. Every field is 64 bits wide."""

from __future__ import annotations

import ctypes
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from puzzlec.basics.ragged import Ints

ALIGNMENT = 8  # words, in the widest vector
LIMB_BITS = 62  # of a word, in a number of any size

# A frame is never larger than this, which bounds the memory that a dive needs.
MOST_DEMANDS = 1024
MOST_STRIDE = 256
LEVEL_WORDS = 4096
MOST_NESTED = 64

STAGED = 48  # successors that a layer gathers, beyond the last source's, before it delivers them

# What a kernel returns.
FINISHED = 0
PAUSED = 1
FULL = 2
OVERFLOWED = 3

# What a move of a partition layer may do, besides testing and setting bits.
ADD_WEIGHT = 0
EXTEND_ROUTE = 1
FORGET_PASSED = 2
MERGE_PARTS = 3
RETIRE_NODE = 4
ACTION_WORDS = 8
ALWAYS = -1  # in place of the bit on which an action depends

# A node's label on a route is 0 if unused, PASSED, or OPEN_END plus twice the other end's slot.
OPEN_END = 1
PASSED = 2

# What shaving knows of an option.
UNTRIED = 0
SPARED = 1
BLOCKED = 2


class Words(Protocol):
    """A raw pointer to signed 64-bit words."""

    def __getitem__(self, index: int) -> int: ...
    def __setitem__(self, index: int, value: int) -> None: ...
    def __add__(self, offset: int) -> Words: ...


class Reals(Protocol):
    """A raw pointer to doubles."""

    def __getitem__(self, index: int) -> float: ...
    def __setitem__(self, index: int, value: float) -> None: ...


class Record(ctypes.Structure):
    def point(self, **arrays: NDArray[Any]) -> None:
        """Points the named fields at arrays, and keeps those alive."""
        for name, array in arrays.items():
            assert array.flags.c_contiguous and array.itemsize == 8
            setattr(self, name, array.ctypes.data)
        vars(self).setdefault("_arrays", {}).update(arrays)


R = TypeVar("R", bound=Record)


def record(cls: type[R]) -> type[R]:
    """Lays out the annotated fields in order, after those of the base class."""
    cast(Any, cls)._fields_ = [
        (name, ctypes.c_double if kind == "float" else ctypes.c_int64)
        for name, kind in cls.__annotations__.items()
    ]
    return cls


def aligned(length: int) -> Ints:
    """Uninitialised words that start on a vector boundary."""
    words = np.empty(length + ALIGNMENT, np.int64)
    skip = -words.ctypes.data // 8 % ALIGNMENT
    return words[skip : skip + length]


@record
class TableRecord(Record):
    """`Tables`, as the kernels read it. Each `*_starts` array indexes the one after it."""

    option_count: int
    primary_count: int
    first_count: int
    demand_count: int
    set_count: int
    count_count: int
    member_starts: Words
    members: Words
    join_starts: Words
    joins: Words
    bar_starts: Words
    bars: Words
    share_starts: Words
    share_counts: Words
    share_weights: Words
    class_starts: Words
    class_weights: Words  # per set
    closers: Words
    low: Words
    high: Words


@record
class Position(TableRecord):
    """The sparse state of a search, which is changed in place and undone."""

    delays: Words  # per demand, how often its size less one is doubled when choosing one
    live: Words  # a bit per option
    live_count: int
    open_count: int
    sizes: Words  # per set, its live members
    hits: Words  # per set, the chosen options that bar it
    sums: Words  # per count, the weight chosen
    group_keys: Words  # per 64 sets, the least key of an open demand, or STALE
    trail: Words  # the options that are no longer live, oldest first
    steps: Words  # an option for "choose it", its complement for "ban it"
    rivals: Words  # per step, the untried alternatives to it
    trail_lengths: Words  # per step, the length of the trail before it
    step_count: int
    chosen: Words
    chosen_count: int
    operations: int  # roughly, of vectors; a clock that is the same on every run


@record
class Job(Position):
    """One call of a search kernel: its orders, its results and its scratch memory."""

    operation_limit: int
    node_limit: int
    cover_limit: int
    frame_limit: int  # the highest cost of a node at which a frame is worth building
    eagerness: int  # how much more than its cost a narrower frame must save, in sixteenths
    exact_above: int  # nodes in a branch, above which sizes are counted exactly
    marks: Words  # per option
    ranked: int  # whether options are tried in `order` rather than by number
    order: Words
    ranks: Words  # the inverse of `order`
    listing: int
    sampling: int  # the most nodes that a probe keeps at each depth, or 0 for a full search
    seed: int
    trial_nodes: int
    leaders: Words  # per option, the first of its orbit
    verdicts: Words  # per option, what shaving has learnt

    replay_operations: int  # spent on the given steps, before `operations` began
    nodes: int
    cover_count: int
    histogram: Words  # covers, by the sum of their options' marks
    cover_starts: Words
    cover_options: Words
    cover_room: int
    sampled_nodes: float
    sampled_histogram: Reals

    credit: int  # the operations that frames have saved the walk, less what they cost to build
    used_sets: Words  # the sets that matter in the current frames
    used_set_count: int
    used_counts: Words
    used_count_count: int
    set_used: Words
    count_slots: Words  # per count, its place in `used_counts`, or -1
    frame_pool: Words
    frame_pool_size: int
    level_pool: Words
    levels: Words
    height: int  # the level that the dive is at
    branches_seen: Words  # per depth, a decaying number of branches searched
    nodes_seen: Words  # per depth, the nodes in those branches


@record
class Frame(Record):
    """A dense renumbering of the options that are live, and the demands that are open, at a node.

    A state is `stride` words: a bit per live option, a bit per open demand, and the counts' sums.
    """

    option_count: int
    demand_count: int
    words: int  # of option bits
    sums_at: int
    stride: int
    batch: int  # the most nodes in a level
    cost: int  # the operations of one node
    pool_end: int
    options: Words  # the tables' number for each option
    demands: Words  # and for each demand
    rows: Words  # per set of the tables, the bits of a state that barring it clears
    columns: Words  # the demands' members again, as [block][word][lane]
    shifts: Words  # per demand, how far its size is shifted in its key
    bases: Words  # and what is then added


@record
class Level(Record):
    """A batch of nodes of one depth, in depth-first order, and the branches left to try."""

    frame: Words
    depth: int  # options chosen
    weight: float  # when sampling, the nodes that each node stands for
    states: Words
    sources: Words  # per node, the branch of the level above that made it
    marks: Words  # per node, the sum of the chosen options' marks
    keys: Words  # per node, the key of its tightest demand; later that demand
    agenda: Words  # pairs: a word of options to try, and the branch that its bit 0 stands for
    cursor: int
    stop: int  # the branches before this are tried in the level's own frame
    end: int
    free: Words  # where the next level may start
    branch_count: int  # of the level above, that this level answers for
    nodes_before: int


@record
class StateTable(Record):
    """One step of counting by states: from every state before the step to every state after it."""

    key_words: int
    move_count: int  # the most successors of one state
    stage: Words  # successors on their way to the targets: a key, its source and its home slot
    sources: Words  # records of a key and `source_limbs` limbs
    source_limbs: int
    cursor: int
    stop: int
    targets: Words
    target_limbs: int
    target_count: int
    target_room: int
    slots: Words  # an open-addressed index of the targets, in 32-bit halves
    slot_shift: int


@record
class Layer(StateTable):
    """A step of frontier counting, which settles one item."""

    item_word: int
    item_bit: int
    moves: Words  # per option: a key of bits that must be clear, then a key of bits to set
    share_starts: Words
    shares: Words  # per option and count: word, shift, mask, weight, most allowed, most recorded
    required: Words  # a key of the bits that must be set after the step
    kept: Words  # a key of the bits that still matter after the step
    floor_count: int
    floors: Words  # per count that ends here: word, shift, mask, least allowed


@record
class PartitionLayer(StateTable):
    """A step of counting by partitions, which settles a few variables."""

    moves: Words  # per move, four keys: bits to test, what they must be, bits to keep, bits to set
    action_starts: Words
    actions: Words  # ACTION_WORDS each: a kind, and the arguments of its function
    kept: Words  # a key of the bits that still matter after the step
    graphs: Words  # per graph: slot count, label mask, its `closed` bit, each label's first bit
