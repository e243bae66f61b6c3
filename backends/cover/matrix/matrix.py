"""The exact-cover problem that the cover engine solves and a DLX file holds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged


@dataclass(frozen=True, eq=False)
class Matrix:
    """A cover is a set of options that satisfies every item.

    An item is satisfied when the weights of its chosen options add up to between `low` and `high`.
    That makes it a primary item (1..1), a secondary one (0..1), a clause (1..all its weight), or a
    multiplicity. On a secondary item, options that give it the same nonzero colour count as one.

    Every option is in at least one primary item, so a cover is complete when no item needs more.
    """

    option_count: int
    items: Ragged  # the options of each item, ascending, none twice; may be empty
    weights: Ints  # per entry, at least 1; always 1 on primary and secondary items
    colours: Ints  # per entry, 0 for none; nonzero only on secondary items
    low: Ints
    high: Ints
    deferred: Bools  # items that only settle helper variables: branch on them last, unless forced

    @property
    def primary(self) -> Bools:
        return np.asarray((self.low == 1) & (self.high == 1))
