"""Advances a table of frontier states past one primary item."""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.primitives import inlined, kernel, table_of_layer
from puzzlec.backends.cover.native.kernels.states import (
    current_source,
    deliver_staged,
    is_full,
    seal,
    staged_key,
)
from puzzlec.backends.cover.native.records import FINISHED, FULL, OVERFLOWED, STAGED, Layer, Words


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
    seal(table_of_layer(layer), key, layer.kept, key_words)
    return True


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
    table = table_of_layer(layer)
    source = current_source(table, key_words)
    if source[layer.item_word] >> layer.item_bit & 1:
        key = staged_key(table, staged, key_words)
        for word in range(key_words):
            key[word] = source[word]
        return staged + _settle(layer, key, key_words)
    moves = layer.moves
    for move in range(layer.move_count):
        masks, clash = moves + 2 * move * key_words, 0
        for word in range(key_words):
            clash |= source[word] & masks[word]
        if not clash:
            key = staged_key(table, staged, key_words)
            for word in range(key_words):
                key[word] = source[word] | masks[key_words + word]
            staged += _add_weights(layer, move, key) and _settle(layer, key, key_words)
    return staged


@inlined
def _advance(layer: Layer, key_words: int) -> int:
    table = table_of_layer(layer)
    while layer.cursor < layer.stop:
        if is_full(table):
            return FULL
        staged = 0
        while staged < STAGED and layer.cursor < layer.stop:
            staged = _stage(layer, staged, key_words)
            layer.cursor += 1
        if not deliver_staged(table, staged, key_words):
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
