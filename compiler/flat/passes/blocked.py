"""Drops each literal that conflicts with every way of satisfying some row."""

from __future__ import annotations

from functools import reduce
from operator import or_

import numpy as np

from puzzlec.compiler.flat.at_most_ones import AtMostOnes
from puzzlec.compiler.flat.model import FALSE, FlatModel
from puzzlec.compiler.flat.passes.propagation import propagate
from puzzlec.compiler.flat.passes.tidying import substituted

_MOST_BITS = 1 << 28  # in all the bitsets; a larger model is left as it is
_ROUNDS = 4


def drop_blocked(model: FlatModel) -> FlatModel:
    for _ in range(_ROUNDS):
        if model.is_refuted or not (blocked := _blocked(model)):
            break
        meanings = 2 * np.arange(model.variable_count + 1)
        meanings[blocked] = FALSE
        model = propagate(substituted(model, meanings))
    return model


def _blocked(model: FlatModel) -> list[int]:
    counts, size = model.counts, model.variable_count + 1
    conflicts = counts.exclusive & counts.positive
    if len(counts) * size > _MOST_BITS:
        return []
    packed = np.zeros((len(counts), size // 8 + 1), np.uint8)
    variables = counts.literals.values >> 1
    bits = (1 << (variables & 7)).astype(np.uint8)
    np.add.at(packed, (counts.literals.owners, variables >> 3), bits)
    members = [int.from_bytes(row.tobytes(), "little") for row in packed]
    holding = AtMostOnes(counts, conflicts, model.literal_count).holding

    def rivals(bits: int) -> int:
        """All that conflicts with the last of these variables."""
        return reduce(or_, (members[row] for row in holding[2 * bits.bit_length() - 2].tolist()), 0)

    blocked = 0
    for row in np.flatnonzero(counts.positive & (counts.low > 0)).tolist():
        suspects = rivals(members[row]) & ~members[row] & ~blocked
        while suspects:
            # A way to satisfy the row beside the last suspect usually clears many others too.
            if alibis := members[row] & ~rivals(suspects):
                suspects &= rivals(alibis & -alibis)
            else:
                last = 1 << suspects.bit_length() - 1
                blocked, suspects = blocked | last, suspects ^ last
    flags = np.frombuffer(blocked.to_bytes(packed.shape[1], "little"), np.uint8)
    return [int(variable) for variable in np.flatnonzero(np.unpackbits(flags, bitorder="little"))]
