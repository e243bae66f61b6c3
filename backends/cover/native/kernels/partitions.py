"""Advances a table of states that hold partitions past a few variables.

A move is one way to set those variables. It tests some bits of a state, sets others, and then
takes its actions, each of which says whether the state survives. Each node in the frontier has a
*slot*, and there a *label*. On a route, the label of an open end names the slot of the other end.
Elsewhere it is one more than the least slot of the node's part, and 0 if the node is off. Once a
graph is *closed*, its one part is complete and all its labels are 0.
"""

from __future__ import annotations

from puzzlec.backends.cover.native.kernels.primitives import (
    flip_bit,
    has_bit,
    inlined,
    kernel,
    shift_down,
    table_of_partition_layer,
)
from puzzlec.backends.cover.native.kernels.states import (
    current_source,
    deliver_staged,
    is_full,
    seal,
    staged_key,
)
from puzzlec.backends.cover.native.records import (
    ACTION_WORDS,
    ADD_WEIGHT,
    ALWAYS,
    EXTEND_ROUTE,
    FINISHED,
    FORGET_PASSED,
    FULL,
    MERGE_PARTS,
    OPEN_END,
    OVERFLOWED,
    PASSED,
    STAGED,
    PartitionLayer,
    Words,
)

_SLOT_COUNT, _LABEL_MASK, _CLOSED, _PLACES = range(4)  # the words that describe a graph


@inlined
def _read(key: Words, place: int, mask: int) -> int:
    return shift_down(key[place >> 6], place & 63) & mask


@inlined
def _write(key: Words, place: int, mask: int, value: int) -> None:
    key[place >> 6] = key[place >> 6] & ~(mask << (place & 63)) | value << (place & 63)


@inlined
def _label(key: Words, graph: Words, slot: int) -> int:
    return _read(key, graph[_PLACES + slot], graph[_LABEL_MASK])


@inlined
def _set_label(key: Words, graph: Words, slot: int, label: int) -> None:
    _write(key, graph[_PLACES + slot], graph[_LABEL_MASK], label)


@kernel
def _add_weight(key: Words, action: Words) -> bool:
    """A sum that can no longer break either bound of its row is stored as the lower one."""
    place, mask, weight, least, most = action[1], action[2], action[3], action[4], action[5]
    low, most_safe = action[6], action[7]
    total = _read(key, place, mask) + weight
    if total < least or total > most:
        return False
    _write(key, place, mask, low if low <= total <= most_safe else total)
    return True


@kernel
def _close_route(key: Words, graph: Words, a: int, b: int) -> bool:
    for slot in range(graph[_SLOT_COUNT]):
        if _label(key, graph, slot) & OPEN_END and slot != a and slot != b:
            return False
        _set_label(key, graph, slot, 0)
    flip_bit(key, graph[_CLOSED])
    return True


@kernel
def _extend_route(key: Words, graph: Words, a: int, b: int, may_close: int) -> bool:
    label_a, label_b = _label(key, graph, a), _label(key, graph, b)
    if label_a == PASSED or label_b == PASSED:
        return False
    end_a = label_a >> 1 if label_a else a
    end_b = label_b >> 1 if label_b else b
    if end_a == b:
        return may_close != 0 and _close_route(key, graph, a, b)
    _set_label(key, graph, a, PASSED)
    _set_label(key, graph, b, PASSED)
    _set_label(key, graph, end_a, OPEN_END + 2 * end_b)
    _set_label(key, graph, end_b, OPEN_END + 2 * end_a)
    return True


@kernel
def _forget_passed(key: Words, graph: Words, slot: int) -> None:
    label = _label(key, graph, slot)
    _set_label(key, graph, slot, 0 if label == PASSED else label)


@kernel
def _merge_parts(key: Words, graph: Words, a: int, b: int) -> None:
    label_a, label_b = _label(key, graph, a), _label(key, graph, b)
    lesser, greater = min(label_a, label_b), max(label_a, label_b)
    if lesser != 0 and lesser != greater:
        for slot in range(greater - 1, graph[_SLOT_COUNT]):
            label = _label(key, graph, slot)
            _set_label(key, graph, slot, lesser if label == greater else label)


@kernel
def _retire_node(key: Words, graph: Words, retired: int) -> bool:
    """If the node is the last of its part in the frontier, that part must be the only one."""
    own = _label(key, graph, retired)
    _set_label(key, graph, retired, 0)
    if own != retired + 1:
        return True
    heir = others = 0
    for slot in range(graph[_SLOT_COUNT]):
        label = _label(key, graph, slot)
        others |= label
        if label == own:
            heir = heir if heir else slot + 1
            _set_label(key, graph, slot, heir)
    if others == 0:
        flip_bit(key, graph[_CLOSED])
    return heir != 0 or others == 0


@kernel
def _act(key: Words, action: Words, graphs: Words) -> bool:
    kind = action[0]
    if kind == ADD_WEIGHT:
        return _add_weight(key, action)
    graph = graphs + action[1]
    if kind == EXTEND_ROUTE:
        return _extend_route(key, graph, action[2], action[3], action[4])
    if kind == FORGET_PASSED:
        _forget_passed(key, graph, action[2])
        return True
    if kind == MERGE_PARTS:
        if action[4] == ALWAYS or has_bit(key, action[4]):
            _merge_parts(key, graph, action[2], action[3])
        return True
    return _retire_node(key, graph, action[2])


@kernel
def _stage(layer: PartitionLayer, staged: int, key_words: int) -> int:
    """Stages the successors of the source at the cursor. Returns how many are staged now."""
    table = table_of_partition_layer(layer)
    source = current_source(table, key_words)
    for move in range(layer.move_count):
        masks, clash = layer.moves + 4 * move * key_words, 0
        for word in range(key_words):
            clash |= source[word] & masks[word] ^ masks[key_words + word]
        if clash:
            continue
        key = staged_key(table, staged, key_words)
        for word in range(key_words):
            key[word] = source[word] & masks[2 * key_words + word] | masks[3 * key_words + word]
        action, stop = layer.action_starts[move], layer.action_starts[move + 1]
        while action < stop and _act(key, layer.actions + action * ACTION_WORDS, layer.graphs):
            action += 1
        if action == stop:
            seal(table, key, layer.kept, key_words)
            staged += 1
    return staged


@kernel
def advance_partitions(layer: PartitionLayer) -> int:
    """Delivers the successors of the sources from the cursor up to the stop."""
    table, key_words = table_of_partition_layer(layer), layer.key_words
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
