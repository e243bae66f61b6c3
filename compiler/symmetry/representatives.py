"""Picks one solution of each class, the one whose facts come first, without remembering any.

A batch of solutions is a table with a row of ascending facts for each, padded on the right.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged
from puzzlec.compiler.flat.model import FALSE, FlatModel
from puzzlec.compiler.space.placements import NO_IMAGE
from puzzlec.compiler.symmetry.motions import Symmetry


def leads_its_orbit(solutions: Ragged, group: Ints) -> Bools:
    """For a group that carries solutions onto solutions."""
    padding = group.shape[1]
    return _unbeaten(as_table(solutions, padding), padded(group[1:], padding))


class Representatives:
    """It works on the shown facts' ranks, which say in what order they come.

    `outline` has every solution, and may have more.
    """

    def __init__(
        self,
        outline: FlatModel,
        symmetry: Symmetry,
        is_solution: Callable[[Sequence[int]], bool],
        ranks: Ints,
    ) -> None:
        self._symmetry, self._is_solution = symmetry, is_solution
        self._ranks, self._facts, self._padding = ranks, np.argsort(ranks), len(ranks)
        # By rank, then the padding, then NO_IMAGE, which indexes from the end.
        self._is_dead = np.append(outline.facts[self._facts] == FALSE, [False, True])
        renamed = np.append(ranks, NO_IMAGE)
        self._merging = padded(renamed[symmetry.merging[1:, self._facts]], self._padding)
        self._lopsided = padded(renamed[symmetry.lopsided[:, self._facts]], self._padding)

    def among(self, solutions: Ragged) -> Ragged:
        shown = solutions.where(solutions.values < len(self._ranks))
        table = as_table(shown.holding(self._ranks[shown.values]), self._padding)
        kept = np.flatnonzero(_unbeaten(table, self._merging))
        for move in self._lopsided:
            images = np.sort(move[table[kept]], axis=1)
            beaten = earlier(images, table[kept]) & ~self._is_dead[images].any(axis=1)
            beaten[beaten] = [self._holds(image) for image in images[beaten]]
            kept = kept[~beaten]
        if len(self._lopsided) and not self._symmetry.composes:
            kept = kept[
                np.array([self._is_first_by_any_route(row) for row in table[kept]], np.bool_)
            ]
        return solutions.take(kept)

    def _holds(self, row: Ints) -> bool:
        if NO_IMAGE in row:
            return False
        return self._is_solution(self._facts[row[row != self._padding]].tolist())

    def _is_first_by_any_route(self, start: Ints) -> bool:
        reached, seen = [start], {start.tobytes()}
        for row in reached:
            images = np.vstack([self._merging[:, row], self._lopsided[:, row]])
            for image in np.sort(images, axis=1):
                if image.tobytes() not in seen and self._holds(image):
                    if image.tolist() < start.tolist():
                        return False
                    reached.append(image)
                seen.add(image.tobytes())
        return True


def as_table(solutions: Ragged, padding: int) -> Ints:
    table = np.full((len(solutions), solutions.lengths.max(initial=1)), padding)
    owners = solutions.owners
    table[owners, np.arange(len(owners)) - solutions.starts[owners]] = solutions.values
    table.sort(axis=1)
    return table


def padded(moves: Ints, padding: int) -> Ints:
    """Each move also carries the padding to itself."""
    return np.column_stack([moves, np.full(len(moves), padding)])


def _unbeaten(table: Ints, moves: Ints) -> Bools:
    kept = np.ones(len(table), np.bool_)
    for move in moves:
        rows = table[kept]
        kept[kept] = ~earlier(np.sort(move[rows], axis=1), rows)
    return kept


def earlier(rows: Ints, others: Ints) -> Bools:
    places = np.arange(len(rows)), (rows != others).argmax(axis=1)
    return np.asarray(rows[places] < others[places])
