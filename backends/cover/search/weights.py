"""The weights of a part's covers, kept exact through a histogram.

The kernel only sums a *mark* over each cover's options. The marks make that sum a number with one
digit per orbit: how many of the orbit's options the cover has.
"""

from __future__ import annotations

from fractions import Fraction
from math import prod

import numpy as np
from numpy.typing import NDArray

from puzzlec.backends.cover.search.parts import Orbits
from puzzlec.basics.ragged import Ints


def histogram_size(orbits: Orbits) -> int:
    return prod(len(orbit) + 1 for orbit in orbits)


class Weights:
    def __init__(self, orbits: Orbits, option_count: int) -> None:
        self.orbits = orbits
        self.size = histogram_size(orbits)
        self.marks = np.zeros(option_count, np.int64)
        for place, orbit in enumerate(orbits):
            self.marks[list(orbit)] += histogram_size(orbits[:place])

    def exact(self, histogram: Ints) -> Fraction:
        sums = np.flatnonzero(histogram).tolist()
        return sum((int(histogram[marks]) * self._weight(marks) for marks in sums), Fraction())

    def approximate(self, histogram: NDArray[np.float64]) -> float:
        sums = np.flatnonzero(histogram).tolist()
        return sum(float(histogram[marks]) * float(self._weight(marks)) for marks in sums)

    def _weight(self, marks: int) -> Fraction:
        sizes = shared = 1
        for orbit in self.orbits:
            marks, digit = divmod(marks, len(orbit) + 1)
            sizes, shared = sizes * len(orbit), shared * digit
        return Fraction(sizes, shared)
