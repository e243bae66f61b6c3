"""Groups of permutations, with their orbits and stabilisers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlec.basics.ragged import Bools, Ints


@dataclass(frozen=True, eq=False)
class Group:
    """Some rows of a table of permutations of some points, such as facts or options.

    A column of -1 marks a helper: a point whose images are not known.
    """

    table: Ints
    rows: Ints

    @staticmethod
    def of(table: Ints) -> Group:
        return Group(table, np.arange(len(table)))

    @staticmethod
    def generated_by(generators: Sequence[Ints], point_count: int) -> Group:
        """The identity comes first, and what each generator adds follows what was there."""
        members = [np.arange(point_count)]
        seen, needed = {members[0].tobytes()}, []
        for generator in generators:
            if generator.tobytes() in seen:
                continue
            needed.append(generator)
            for member in members:  # which grows until it is closed
                for factor in needed:
                    product = factor[member]
                    if product.tobytes() not in seen:
                        members.append(product)
                        seen.add(product.tobytes())
        return Group.of(np.array(members))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def movable(self) -> Bools:
        return np.asarray(self.table[0] >= 0)

    @cached_property
    def leaders(self) -> Ints:
        """The first point of each point's orbit. A helper is alone in its own."""
        least = self.table[self.rows[0]].copy()
        for row in self.rows[1:]:
            np.minimum(least, self.table[row], out=least)
        return np.where(self.movable, least, np.arange(len(least)))

    def images(self, point: int) -> Ints:
        return np.asarray(self.table[self.rows, point])

    def orbit(self, point: int) -> tuple[int, ...]:
        """The point, then the others of its orbit."""
        return (point, *sorted(set(self.images(point).tolist()) - {point}))

    def stabiliser(self, point: int) -> Group:
        return Group(self.table, self.rows[self.images(point) == point])
