"""Every way to put each piece on the board."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints, Ragged, ints, offsets
from puzzlec.basics.source import Span
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.pieces import Orientation, Piece, traded_names
from puzzlec.compiler.space.space import OUTSIDE, Motion, Space, pack

NO_IMAGE = -1
_LARGEST_BATCH = 1 << 16  # of cells looked up at once


@dataclass(frozen=True, eq=False)
class Placements:
    """Numbered piece by piece."""

    space: Space
    pieces: Sequence[Piece]
    tables: Sequence[Ints]  # per piece: a row of ascending cell numbers for each placement

    @staticmethod
    def on(space: Space, pieces: Sequence[Piece]) -> Placements:
        fits: list[list[tuple[Ints, Ints]]] = [[] for _ in pieces]
        count = entries = 0
        for piece, own in zip(pieces, fits):  # all are counted before any table is made
            for orientation in sorted(piece.orientations) if piece.most != 0 else ():
                anchors, steps = _fits(space, orientation, piece.span)
                count, entries = count + len(anchors), entries + len(anchors) * len(steps)
                limits.PLACEMENTS.check(count, piece.span)
                limits.CLAUSES.check(entries, piece.span)
                own.append((anchors, steps))
        tables = []
        for piece, own in zip(pieces, fits):
            rows = [space.find(anchors[:, None] + steps) for anchors, steps in own]
            none = np.empty((0, len(piece.shape)), np.int64)
            tables.append(np.sort(np.concatenate([none, *rows]), axis=1))
        return Placements(space, pieces, tables)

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


def _fits(space: Space, orientation: Orientation, span: Span) -> tuple[Ints, Ints]:
    """The packed sites where an orientation's first cell can go, and the steps to all its cells."""
    keys = pack(np.array(orientation))
    steps = keys - keys[0]
    anchors = space.keys[space.kinds == space.grid.residues.index(orientation[0])]
    batch = max(1, _LARGEST_BATCH // max(len(anchors), 1))
    for end in range(len(steps), 1, -batch):
        found = space.find(anchors[:, None] + steps[max(1, end - batch) : end])
        anchors = anchors[(found != OUTSIDE).all(axis=1)]
        if (matched := len(anchors) * (len(steps) - end)) > _LARGEST_BATCH:
            limits.CLAUSES.check(matched, span)
    return anchors, steps


def _find_rows(table: Ints, rows: Ints) -> Ints:
    """The position of each row in a table of different rows, or -1."""
    if not len(table):
        return np.full(len(rows), -1)
    whole = np.dtype((np.void, table.itemsize * table.shape[1]))
    have, want = (np.ascontiguousarray(part).view(whole).ravel() for part in (table, rows))
    order = np.argsort(have)
    found = order[np.minimum(np.searchsorted(have[order], want), len(table) - 1)]
    return np.where((table[found] == rows).all(axis=1), found, -1)
