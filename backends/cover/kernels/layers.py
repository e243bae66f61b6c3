"""Advances a table of frontier states past one primary item.

A record is a key, which is the whole state, and the number of ways to reach it, in limbs of
LIMB_BITS bits, least first. No two targets have the same key.
"""

from __future__ import annotations

from puzzlec.backends.cover.kernels.primitives import (
    inlined,
    kernel,
    load_half,
    shift_down,
    store_half,
)
from puzzlec.backends.cover.records import FINISHED, FULL, LIMB_BITS, OVERFLOWED, Layer, Words


@inlined
def _find_slot(layer: Layer, key: Words, key_words: int) -> int:
    """The slot that holds a key's target, counting from 1, or else the empty slot for it."""
    mixed = 0
    for word in range(key_words):
        mixed = (mixed ^ key[word]) * -7046029254386353131
        mixed = (mixed ^ shift_down(mixed, 32)) * -4658895280553007687
    slot, last = shift_down(mixed, layer.slot_shift), shift_down(-1, layer.slot_shift)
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
def _deliver(layer: Layer, key: Words, ways: Words, key_words: int) -> int:
    """Adds ways to a state, if the items that end here are content. Returns any carry left over."""
    for word in range(key_words):
        if layer.required[word] & ~key[word]:
            return 0
    for place in range(layer.floor_count):
        floor = layer.floors + 4 * place
        if key[floor[0]] >> floor[1] & floor[2] < floor[3]:
            return 0
    for word in range(key_words):
        key[word] &= layer.kept[word]
    slot = _find_slot(layer, key, key_words)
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
def _advance(layer: Layer, key_words: int) -> int:
    key = layer.scratch
    while layer.cursor < layer.stop:
        if layer.target_count + layer.move_count + 1 > layer.target_room:
            return FULL
        source = layer.sources + layer.cursor * (key_words + layer.source_limbs)
        carry = 0
        if source[layer.item_word] >> layer.item_bit & 1:
            for word in range(key_words):
                key[word] = source[word]
            carry = _deliver(layer, key, source + key_words, key_words)
        else:
            for move in range(layer.move_count):
                masks, clash = layer.moves + 2 * move * key_words, 0
                for word in range(key_words):
                    clash |= source[word] & masks[word]
                if clash:
                    continue
                for word in range(key_words):
                    key[word] = source[word] | masks[key_words + word]
                if _add_weights(layer, move, key):
                    carry |= _deliver(layer, key, source + key_words, key_words)
        if carry:
            return OVERFLOWED
        layer.cursor += 1
    return FINISHED


@kernel
def advance_layer(layer: Layer) -> int:
    """Delivers the successors of the sources from the cursor up to the stop."""
    if layer.key_words == 1:
        return _advance(layer, 1)
    return _advance(layer, layer.key_words)


@kernel
def index_layer(layer: Layer) -> int:
    """Enters the targets from the cursor up to the stop in the slots, which lack them."""
    for index in range(layer.cursor, layer.stop):
        key = layer.targets + index * (layer.key_words + layer.target_limbs)
        store_half(layer.slots, _find_slot(layer, key, layer.key_words), index + 1)
    return FINISHED
