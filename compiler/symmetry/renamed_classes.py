"""Picks one solution of each class, where a class also holds the renamings of its members."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints, Ragged
from puzzlec.compiler.space.placements import NO_IMAGE
from puzzlec.compiler.symmetry.motions import Symmetry
from puzzlec.compiler.symmetry.renamings import Renamable
from puzzlec.compiler.symmetry.representatives import as_table, earlier, padded

_BYTES_AN_ENTRY = 100  # what Python needs to keep one, besides its contents
_ADVICE = "every class is remembered, as the rules may tell renamed or moved solutions apart"


def must_remember(symmetry: Symmetry, arrays: Sequence[Renamable]) -> bool:
    """Whether the image of a solution may be no solution."""
    return bool(len(symmetry.lopsided)) or not all(array.is_free for array in arrays)


class RenamedClasses:
    """It is shown each solution whose free arrays are in standard form.

    A class is known by the least standard form of its images, whether or not that is a solution.
    """

    def __init__(self, symmetry: Symmetry, arrays: Sequence[Renamable], shown_count: int) -> None:
        self._arrays, self._padding = arrays, shown_count
        motions = np.vstack([symmetry.merging[1:], symmetry.lopsided])
        self._moves = padded(motions[:, :shown_count], shown_count)
        self._must_remember = must_remember(symmetry, arrays)
        # If two motions in turn may not make a third, a class is all that solutions link up.
        self._must_wait = bool(len(symmetry.lopsided)) and not symmetry.composes
        self._type = np.min_scalar_type(shown_count)
        self._seen: set[bytes] = set()
        self._waiting: dict[bytes, list[int]] = {}
        self._bytes = 0

    def among(self, solutions: Ragged) -> Ragged:
        """Those that stand for classes, as far as can be told before the last solution."""
        shown = solutions.where(solutions.values < self._padding)
        own = self._standardised(as_table(shown, self._padding))
        if self._must_wait:
            for key, facts in zip(map(self._key, own), solutions.lists()):
                if key not in self._waiting:
                    self._waiting[key] = facts
                    self._spend(len(key) + 40 * len(facts))
            return Ragged.of([])
        least = own.copy()
        for exists, images in self._images(own):
            is_less = earlier(images, least[exists])
            least[np.flatnonzero(exists)[is_less]] = images[is_less]
        if self._must_remember:
            return solutions.take(np.flatnonzero([self._is_new(row) for row in least]))
        return solutions.take(np.flatnonzero((least == own).all(axis=1)))

    def rest(self) -> Iterator[Ragged]:
        """Those that had to wait for the last solution."""
        while self._waiting:
            start, facts = self._waiting.popitem()
            yield Ragged.of([facts])
            reached = [start]
            for key in reached:
                row = np.append(np.frombuffer(key, self._type).astype(np.int64), self._padding)
                for _, images in self._images(row[None]):
                    for image in map(self._key, images):
                        if self._waiting.pop(image, None) is not None:
                            reached.append(image)

    def _standardised(self, table: Ints) -> Ints:
        for array in self._arrays:
            table = array.standardised(table)
        return table

    def _images(self, table: Ints) -> Iterator[tuple[Bools, Ints]]:
        """For each motion, which rows have an image, and the standard forms of those images."""
        for move in self._moves:
            images = move[table]
            exists = (images != NO_IMAGE).all(axis=1)
            yield exists, self._standardised(np.sort(images[exists], axis=1))

    def _key(self, row: Ints) -> bytes:
        return bytes(row[row != self._padding].astype(self._type).tobytes())

    def _is_new(self, row: Ints) -> bool:
        if (key := self._key(row)) in self._seen:
            return False
        self._seen.add(key)
        self._spend(len(key))
        return True

    def _spend(self, size: int) -> None:
        before = self._bytes >> 20
        self._bytes += size + _BYTES_AN_ENTRY
        if self._bytes >> 20 > before:
            limits.MEMORY.check(self._bytes >> 20, None, _ADVICE)
