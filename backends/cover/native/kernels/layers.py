"""Advances a table of frontier states past one primary item.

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
from puzzlec.backends.cover.native.records import (
    FINISHED,
    FULL,
    LIMB_BITS,
    OVERFLOWED,
    STAGED,
    Layer,
    Words,
)


@inlined
def _home_slot(layer: Layer, key: Words, key_words: int) -> int:
    mixed = 0
    for word in range(key_words):
        mixed = (mixed ^ key[word]) * -7046029254386353131
        mixed = (mixed ^ shift_down(mixed, 32)) * -4658895280553007687
    return shift_down(mixed, layer.slot_shift)


@inlined
def _find_slot(layer: Layer, key: Words, slot: int, key_words: int) -> int:
    """From a key's home slot, the slot that holds its target's number plus one, or an empty one."""
    last = shift_down(-1, layer.slot_shift)
    while True:
        number = load_half(layer.slots, slot)
        if number == 0:
            return slot
        target = layer.targets + (number - 1) * (key_words + layer.target_limbs)
        difference = 0
        for word in range(key_words):
            difference |= target[word] ^ key[word]
        if difference == 0:
            return slot
        slot = (slot + 1) & last


@inlined
def _settle(layer: Layer, key: Words, key_words: int) -> bool:
    """Drops the fields that end here from a staged key. False if one of them is not satisfied."""
    for word in range(key_words):
        if layer.required[word] & ~key[word]:
            return False
    for place in range(layer.floor_count):
        floor = layer.floors + 4 * place
        if key[floor[0]] >> floor[1] & floor[2] < floor[3]:
            return False
    for word in range(key_words):
        key[word] &= layer.kept[word]
    key[key_words], key[key_words + 1] = layer.cursor, _home_slot(layer, key, key_words)
    prefetch(layer.slots + (key[key_words + 1] >> 1))
    return True


@inlined
def _deliver(layer: Layer, key: Words, key_words: int) -> int:
    """Adds the ways of a staged key's source to its target. Returns any carry left over."""
    ways = layer.sources + (key[key_words] * (key_words + layer.source_limbs) + key_words)
    slot = _find_slot(layer, key, key[key_words + 1], key_words)
    number = load_half(layer.slots, slot)
    fresh = number == 0
    if fresh:
        layer.target_count += 1
        number = layer.target_count
        store_half(layer.slots, slot, number)
    target = layer.targets + (number - 1) * (key_words + layer.target_limbs)
    for word in range(key_words):
        target[word] = key[word]
    carry = 0
    for limb in range(layer.target_limbs):
        carry += 0 if fresh else target[key_words + limb]
        carry += ways[limb] if limb < layer.source_limbs else 0
        target[key_words + limb] = carry & ((1 << LIMB_BITS) - 1)
        carry >>= LIMB_BITS
    return carry


@inlined
def _add_weights(layer: Layer, move: int, key: Words) -> bool:
    """Adds an option's weights to the sums in a key. False if one goes over its bound."""
    for entry in range(layer.share_starts[move], layer.share_starts[move + 1]):
        share = layer.shares + 6 * entry
        before = key[share[0]] >> share[1] & share[2]
        if before + share[3] > share[4]:
            return False
        key[share[0]] += (min(before + share[3], share[5]) - before) << share[1]
    return True


@inlined
def _stage(layer: Layer, staged: int, key_words: int) -> int:
    """Stages the successors of the source at the cursor. Returns how many are staged now."""
    source = layer.sources + layer.cursor * (key_words + layer.source_limbs)
    if source[layer.item_word] >> layer.item_bit & 1:
        key = layer.stage + staged * (key_words + 2)
        for word in range(key_words):
            key[word] = source[word]
        return staged + _settle(layer, key, key_words)
    moves = layer.moves
    for move in range(layer.move_count):
        masks, clash = moves + 2 * move * key_words, 0
        for word in range(key_words):
            clash |= source[word] & masks[word]
        if not clash:
            key = layer.stage + staged * (key_words + 2)
            for word in range(key_words):
                key[word] = source[word] | masks[key_words + word]
            staged += _add_weights(layer, move, key) and _settle(layer, key, key_words)
    return staged


@inlined
def _advance(layer: Layer, key_words: int) -> int:
    while layer.cursor < layer.stop:
        if layer.target_count + STAGED + layer.move_count > layer.target_room:
            return FULL
        staged = carry = 0
        while staged < STAGED and layer.cursor < layer.stop:
            staged = _stage(layer, staged, key_words)
            layer.cursor += 1
        for place in range(staged):
            number = load_half(layer.slots, layer.stage[place * (key_words + 2) + key_words + 1])
            prefetch(layer.targets + (number - 1) * (key_words + layer.target_limbs))
        for place in range(staged):
            carry |= _deliver(layer, layer.stage + place * (key_words + 2), key_words)
        if carry:
            return OVERFLOWED
    return FINISHED


@kernel
def advance_layer(layer: Layer) -> int:
    """Delivers the successors of the sources from the cursor up to the stop."""
    if layer.key_words == 1:
        return _advance(layer, 1)
    if layer.key_words == 2:
        return _advance(layer, 2)
    return _advance(layer, layer.key_words)


@kernel
def index_layer(layer: Layer) -> int:
    """Enters the targets from the cursor up to the stop in the slots, which lack them."""
    for index in range(layer.cursor, layer.stop):
        key = layer.targets + index * (layer.key_words + layer.target_limbs)
        home = _home_slot(layer, key, layer.key_words)
        store_half(layer.slots, _find_slot(layer, key, home, layer.key_words), index + 1)
    return FINISHED
