"""Pieces that share a side or a point."""

from __future__ import annotations

from functools import cache

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged, distinct, without
from puzzlec.compiler.flat.model import FALSE
from puzzlec.compiler.lowering.packing import Packing, used
from puzzlec.compiler.space.space import OUTSIDE

LARGEST_DIRECT_LISTING = 500_000  # beyond it, neighbours are named through one helper a cell


class Contacts:
    def __init__(self, packing: Packing) -> None:
        self.packing, self.builder = packing, packing.builder
        self.placements, self.space = packing.placements, packing.space
        self.halos = cache(self._halos)

    def _around(self, by_point: bool) -> Ints:
        return self.space.surroundings if by_point else self.space.sides

    def _halos(self, by_point: bool) -> Ragged:
        """The cells next to each placement."""
        cells, size = self.placements.cells, len(self.space.cells)
        around = self._around(by_point)[cells.values]
        keys = (cells.owners[:, None] * size + around)[around != OUTSIDE]
        owners, halo = np.divmod(without(keys, cells.owners * size + cells.values), size)
        return Ragged.grouped(owners, halo, len(cells))

    def slots(self, subjects: Bools) -> list[Ints]:
        """Splits placements into sets that each hold at most one placed copy."""
        slots: list[Ints] = []
        for number, piece in enumerate(self.placements.pieces):
            own = self.placements.by_piece[number]
            own = own[subjects[own]]
            slots += [own] if piece.most == 1 and len(own) else list(own[:, None])
        return slots

    def _rivals(self, slot: Ints, targets: Bools) -> Ragged:
        """The targets on each cell, without those that are just the slot's copy elsewhere."""
        placements = self.placements
        piece = placements.by_piece.owners[slot[0]]
        if placements.pieces[piece].most == 1:
            targets = targets & (placements.by_piece.owners != piece)
        return placements.by_cell.where(targets[placements.by_cell.values])

    def _clashes(self, slot: Ints, rivals: Ragged, by_point: bool) -> Ragged:
        """For each cell, literals of which two are true if the slot touches a rival there."""
        halos = self.halos(by_point).take(slot)
        cells = np.concatenate([halos.values, rivals.owners])
        rows = Ragged.grouped(
            cells, np.concatenate([slot[halos.owners], rivals.values]), len(rivals)
        )
        rows = rows.take(np.flatnonzero((rivals.lengths > 0) & (rows.lengths > rivals.lengths)))
        return rows.holding(used(rows.values))

    def separate(self, subjects: Bools, targets: Bools, by_point: bool) -> None:
        """No subject touches a target. Every row is an at-most-one."""
        placements = self.placements
        if by_point and np.array_equal(subjects, targets):
            rows = self.packing.at_points.where(subjects[self.packing.at_points.values])
            self.builder.counts(rows.holding(used(rows.values)), 0, 1)
            return
        single = placements.named({piece.name for piece in placements.pieces if piece.most == 1})
        for slot in self.slots(subjects & single):
            self.builder.counts(self._clashes(slot, self._rivals(slot, targets), by_point), 0, 1)
        if not (subjects & ~single).any():
            return
        covering = [set(row) for row in placements.by_cell.lists()]
        ours, theirs = (
            set(np.flatnonzero(side).tolist()) for side in (subjects & ~single, targets)
        )
        pairs = []
        for here, around in zip(covering, self._around(by_point).tolist()):
            for there in (covering[cell] for cell in around if cell != OUTSIDE):
                if (ends := (here - there) & ours) and (starts := (there - here) & theirs):
                    pairs.append(sorted(ends | starts))
        rows = Ragged.of(pairs)
        self.builder.counts(rows.holding(used(rows.values)), 0, 1)

    def _witnesses(self, own: Ints, rivals: Ragged, by_point: bool) -> list[list[int]]:
        """For each placement, literals of which one is true just when a rival touches it."""
        halos = self.halos(by_point).take(own)
        if rivals.lengths[halos.values].sum() > LARGEST_DIRECT_LISTING:
            held = {
                cell: self.builder.any_exclusive(used(rivals[cell]).tolist())
                for cell in distinct(halos.values).tolist()
            }
            return [[held[cell] for cell in halo] for halo in halos.lists()]
        on_cell = [set(row) for row in rivals.holding(used(rivals.values)).lists()]
        bodies = self.placements.cells.take(own).lists()
        return [
            sorted(
                set[int]()
                .union(*(on_cell[c] for c in halo))
                .difference(*(on_cell[c] for c in body))
            )
            for halo, body in zip(halos.lists(), bodies)
        ]

    def require_touching(self, subjects: Bools, targets: Bools, by_point: bool) -> None:
        for number in range(len(self.placements.pieces)):
            own = self.placements.by_piece[number]
            if len(own := own[subjects[own]]):
                witnesses = self._witnesses(own, self._rivals(own, targets), by_point)
                for literal, others in zip(used(own).tolist(), witnesses):
                    self.builder.clause([literal ^ 1, *others])

    def touching(self, slot: Ints, targets: Bools, by_point: bool) -> int:
        """Whether the slot's copy touches a target. It means nothing where the slot is empty."""
        builder = self.builder
        if len(slot) == 1:
            near = self.placements.by_cell.take(self.halos(by_point)[slot[0]]).values
            over = self.placements.by_cell.take(self.placements.cells[slot[0]]).values
            return builder.any(used(without(near[targets[near]], over)).tolist())
        key = (slot.tobytes(), targets.tobytes(), by_point)
        if key not in builder.shared:
            rivals = self._rivals(slot, targets)
            if not len(rivals.values):
                return FALSE
            (apart,) = builder.fresh()
            for row in self._clashes(slot, rivals, by_point).lists():
                builder.count([*row, apart], 0, 2)
            for literal, others in zip(
                used(slot).tolist(), self._witnesses(slot, rivals, by_point)
            ):
                builder.clause([apart, literal ^ 1, *others])
            builder.clause([apart, *used(slot).tolist()])
            builder.shared[key] = apart ^ 1
        return builder.shared[key]
