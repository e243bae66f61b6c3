"""Drops each literal that conflicts with every way of satisfying some row.

Sets of variables are held as the bits of Python integers.
"""

from __future__ import annotations

import numpy as np

from puzzlec.basics.ragged import Ints, ints
from puzzlec.compiler.flat.at_most_ones import AtMostOnes
from puzzlec.compiler.flat.model import FlatModel, literal_of, variable_of
from puzzlec.compiler.flat.passes.propagation import propagate
from puzzlec.compiler.flat.passes.tidying import with_false

_MOST_BITS = 1 << 28  # in all the bitsets; a larger model is left as it is
_ROUNDS = 4


def drop_blocked(model: FlatModel) -> FlatModel:
    for _ in range(_ROUNDS):
        if model.is_refuted:
            break
        blocked = _blocked_variables(model)
        if not len(blocked):
            break
        model = propagate(with_false(model, blocked))
    return model


def _blocked_variables(model: FlatModel) -> Ints:
    counts, size = model.counts, model.variable_count + 1
    if len(counts) * size > _MOST_BITS:
        return ints()
    members = counts.literals.holding(variable_of(counts.literals.values)).bitsets(size)
    holding = AtMostOnes(counts, counts.exclusive & counts.positive, model.literal_count).holding

    def conflicts_of(variable: int) -> int:
        """The variables that share an at-most-one row with it."""
        found = 0
        for row in holding[literal_of(variable)].tolist():
            found |= members[row]
        return found

    blocked = 0
    for row in np.flatnonzero(counts.positive & (counts.low > 0)).tolist():
        ways = members[row]
        suspects = conflicts_of(_highest(ways)) & ~ways & ~blocked
        while suspects:
            suspect = _highest(suspects)
            alibis = ways & ~conflicts_of(suspect)
            if alibis:
                # A way to satisfy the row beside one suspect usually clears many others too.
                suspects &= conflicts_of(_lowest(alibis))
            else:
                blocked |= 1 << suspect
                suspects &= ~blocked
    flags = np.frombuffer(blocked.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.flatnonzero(np.unpackbits(flags, bitorder="little"))


def _highest(bits: int) -> int:
    return bits.bit_length() - 1


def _lowest(bits: int) -> int:
    return _highest(bits & -bits)
