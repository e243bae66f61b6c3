"""The hash table in which a step of counting gathers its states.

A record is a key, which is the whole state, and the number of ways to reach it, in limbs of
LIMB_BITS bits, least first. No two targets have the same key. Successors are staged in
batches, so that their cache misses overlap.
"""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.primitives import (
    inlined,
    kernel,
    load_half,
    prefetch,
    shift_down,
    store_half,
)
from puzzlec.backends.cover.native.records import FINISHED, LIMB_BITS, STAGED, StateTable, Words


@inlined
def _home_slot(table: StateTable, key: Words, key_words: int) -> int:
    mixed = 0
    for word in range(key_words):
        mixed = (mixed ^ key[word]) * -7046029254386353131
        mixed = (mixed ^ shift_down(mixed, 32)) * -4658895280553007687
    return shift_down(mixed, table.slot_shift)


@inlined
def _find_slot(table: StateTable, key: Words, slot: int, key_words: int) -> int:
    """From a key's home slot, the slot that holds its target's number plus one, or an empty one."""
    last = shift_down(-1, table.slot_shift)
    while True:
        number = load_half(table.slots, slot)
        if number == 0:
            return slot
        target = table.targets + (number - 1) * (key_words + table.target_limbs)
        difference = 0
        for word in range(key_words):
            difference |= target[word] ^ key[word]
        if difference == 0:
            return slot
        slot = (slot + 1) & last


@inlined
def is_full(table: StateTable) -> bool:
    """Whether another batch might not fit."""
    return table.target_count + STAGED + table.move_count > table.target_room


@inlined
def current_source(table: StateTable, key_words: int) -> Words:
    return table.sources + table.cursor * (key_words + table.source_limbs)


@inlined
def staged_key(table: StateTable, place: int, key_words: int) -> Words:
    return table.stage + place * (key_words + 2)


@inlined
def seal(table: StateTable, key: Words, kept: Words, key_words: int) -> None:
    """Cuts a staged key down to the bits that still matter, and notes its source and home slot."""
    for word in range(key_words):
        key[word] &= kept[word]
    key[key_words], key[key_words + 1] = table.cursor, _home_slot(table, key, key_words)
    prefetch(table.slots + (key[key_words + 1] >> 1))


@inlined
def _deliver(table: StateTable, key: Words, key_words: int) -> int:
    """Adds the ways of a staged key's source to its target. Returns any carry left over."""
    ways = table.sources + (key[key_words] * (key_words + table.source_limbs) + key_words)
    slot = _find_slot(table, key, key[key_words + 1], key_words)
    number = load_half(table.slots, slot)
    fresh = number == 0
    if fresh:
        table.target_count += 1
        number = table.target_count
        store_half(table.slots, slot, number)
    target = table.targets + (number - 1) * (key_words + table.target_limbs)
    for word in range(key_words):
        target[word] = key[word]
    carry = 0
    for limb in range(table.target_limbs):
        carry += 0 if fresh else target[key_words + limb]
        carry += ways[limb] if limb < table.source_limbs else 0
        target[key_words + limb] = carry & ((1 << LIMB_BITS) - 1)
        carry >>= LIMB_BITS
    return carry


@inlined
def deliver_staged(table: StateTable, staged: int, key_words: int) -> bool:
    """False if some target's ways need another limb."""
    for place in range(staged):
        number = load_half(table.slots, staged_key(table, place, key_words)[key_words + 1])
        prefetch(table.targets + (number - 1) * (key_words + table.target_limbs))
    carry = 0
    for place in range(staged):
        carry |= _deliver(table, staged_key(table, place, key_words), key_words)
    return carry == 0


@kernel
def index_targets(table: StateTable) -> int:
    """Enters the targets from the cursor up to the stop in the slots, which lack them."""
    for index in range(table.cursor, table.stop):
        key = table.targets + index * (table.key_words + table.target_limbs)
        home = _home_slot(table, key, table.key_words)
        store_half(table.slots, _find_slot(table, key, home, table.key_words), index + 1)
    return FINISHED
