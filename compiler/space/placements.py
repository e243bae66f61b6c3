"""Every way to put each piece in the region."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints, Ragged, ints, offsets
from puzzlec.compiler.space.pieces import Piece, traded_names
from puzzlec.compiler.space.space import Motion, Space
from puzzlec.compiler.space.vectors import Cell

NO_IMAGE = -1


@dataclass(frozen=True, eq=False)
class Placements:
    """Numbered piece by piece, then pose by pose, then by anchor in reading order."""

    space: Space
    pieces: Sequence[Piece]
    tables: Sequence[Ints]  # per piece: a row of ascending cell numbers for each placement
    pose_counts: Sequence[Sequence[int]]  # per piece: how many placements have each pose

    @staticmethod
    def on(space: Space, pieces: Sequence[Piece]) -> Placements:
        anchors = _anchors(space, pieces)
        tables = []
        for piece, own in zip(pieces, anchors):
            rows = [space.laid(orientation, at) for orientation, at in zip(piece.poses, own)]
            none = np.empty((0, len(piece.shape)), np.int64)
            tables.append(np.sort(np.concatenate([none, *rows]), axis=1))
        return Placements(space, pieces, tables, [list(map(len, own)) for own in anchors])

    @cached_property
    def poses(self) -> Ints:
        """For each placement, the place of its orientation in its piece's `poses`."""
        by_piece = [np.repeat(np.arange(len(own)), ints(own)) for own in self.pose_counts]
        return np.concatenate([ints(), *by_piece])

    @cached_property
    def cells(self) -> Ragged:
        return Ragged.joined([Ragged.of_table(table) for table in self.tables])

    @cached_property
    def by_piece(self) -> Ragged:
        starts = offsets(ints(map(len, self.tables)))
        return Ragged(starts, np.arange(starts[-1]))

    @cached_property
    def by_cell(self) -> Ragged:
        return self.cells.transposed(len(self.space.cells))

    def __len__(self) -> int:
        return len(self.by_piece.values)

    def named(self, names: Collection[str]) -> Bools:
        chosen = np.array([piece.name in names for piece in self.pieces], np.bool_)
        return chosen[self.by_piece.owners]

    def number_of(self, name: str, cells: Sequence[Cell]) -> int:
        piece = next(number for number, piece in enumerate(self.pieces) if piece.name == name)
        row = ints(self.space.numbers[cell] for cell in cells)
        return int(self.by_piece.starts[piece] + (self.tables[piece] == row).all(axis=1).argmax())

    def overlap(self, cells: Bools) -> Ints:
        """How many of the marked cells each placement covers."""
        return self.cells.sums(cells[self.cells.values])

    def images(self, motion: Motion) -> Ints:
        """Where a motion takes each placement, or NO_IMAGE."""
        names = traded_names(self.space.grid, self.pieces, motion.turn)
        numbers = {piece.name: number for number, piece in enumerate(self.pieces)}
        images = [ints()]
        for piece, table in zip(self.pieces, self.tables):
            twin = numbers[names[piece.name]]
            found = _find_rows(self.tables[twin], np.sort(motion.images[table], axis=1))
            images.append(np.where(found < 0, NO_IMAGE, found + self.by_piece.starts[twin]))
        return np.concatenate(images)


def _anchors(space: Space, pieces: Sequence[Piece]) -> list[list[Ints]]:
    """For each piece and pose. All are counted against the limits before any table is made."""
    found: list[list[Ints]] = [[] for _ in pieces]
    count = entries = 0
    for piece, own in zip(pieces, found):
        if piece.most == 0:
            continue
        for orientation in piece.poses:
            anchors = space.anchors(orientation, piece.span)
            count += len(anchors)
            entries += len(anchors) * len(orientation)
            limits.PLACEMENTS.check(count, piece.span)
            limits.CLAUSES.check(entries, piece.span)
            own.append(anchors)
    return found


def _find_rows(table: Ints, rows: Ints) -> Ints:
    """The position of each row in a table of different rows, or -1."""
    if not len(table):
        return np.full(len(rows), -1)
    whole = np.dtype((np.void, table.itemsize * table.shape[1]))
    have, want = (np.ascontiguousarray(part).view(whole).ravel() for part in (table, rows))
    order = np.argsort(have)
    found = order[np.minimum(np.searchsorted(have[order], want), len(table) - 1)]
    return np.where((table[found] == rows).all(axis=1), found, -1)
