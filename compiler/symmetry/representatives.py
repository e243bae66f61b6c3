"""Picks one solution of each class, the one whose facts come first, without remembering any."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged
from puzzlec.compiler.flat.model import FALSE, FlatModel
from puzzlec.compiler.space.placements import NO_IMAGE
from puzzlec.compiler.symmetry.motions import Symmetry


class Representatives:
    """It works on ranks, which say in what order the facts come."""

    def __init__(
        self,
        model: FlatModel,
        symmetry: Symmetry,
        is_solution: Callable[[Sequence[int]], bool],
        ranks: Ints,
    ) -> None:
        self.symmetry, self.is_solution = symmetry, is_solution
        self.ranks, self.facts, self.padding = ranks, np.argsort(ranks), len(ranks)
        self.dead = np.append(model.facts[self.facts] == FALSE, [False, True])  # NO_IMAGE is last
        renamed = np.append(ranks, NO_IMAGE)
        self.merging, self.lopsided = (
            np.column_stack([renamed[moves[:, self.facts]], np.full(len(moves), self.padding)])
            for moves in (symmetry.merging[1:], symmetry.lopsided)
        )

    def among(self, solutions: Ragged) -> Ragged:
        table = np.full((len(solutions), solutions.lengths.max(initial=1)), self.padding)
        owners = solutions.owners
        table[owners, np.arange(len(owners)) - solutions.starts[owners]] = self.ranks[
            solutions.values
        ]
        table.sort(axis=1)
        for move in self.merging:
            table = table[~_earlier(np.sort(move[table], axis=1), table)]
        for move in self.lopsided:
            images = np.sort(move[table], axis=1)
            beaten = _earlier(images, table) & ~self.dead[images].any(axis=1)
            beaten[beaten] = [self._holds(image) for image in images[beaten]]
            table = table[~beaten]
        if len(self.lopsided) and not self.symmetry.composes:
            table = table[np.array([self._is_first_by_any_route(row) for row in table], np.bool_)]
        rows = Ragged.of_table(table)
        rows = rows.where(rows.values != self.padding)
        return rows.holding(self.facts[rows.values])

    def _holds(self, row: Ints) -> bool:
        return NO_IMAGE not in row and self.is_solution(
            self.facts[row[row != self.padding]].tolist()
        )

    def _is_first_by_any_route(self, start: Ints) -> bool:
        reached, seen = [start], {start.tobytes()}
        for row in reached:
            for image in np.sort(np.vstack([self.merging[:, row], self.lopsided[:, row]]), axis=1):
                if image.tobytes() not in seen and self._holds(image):
                    if image.tolist() < start.tolist():
                        return False
                    reached.append(image)
                seen.add(image.tobytes())
        return True


def _earlier(rows: Ints, others: Ints) -> Bools:
    places = np.arange(len(rows)), (rows != others).argmax(axis=1)
    return np.asarray(rows[places] < others[places])
