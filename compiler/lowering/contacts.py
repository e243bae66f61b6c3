"""Pieces that share a side or a point."""

from __future__ import annotations

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged, distinct, without
from puzzlec.compiler.flat.model import FALSE, negated
from puzzlec.compiler.lowering.packing import Packing, used
from puzzlec.compiler.space.space import OUTSIDE

LARGEST_DIRECT_LISTING = 500_000  # beyond it, neighbours are named through one helper a cell
_CALL_COST = 500  # what the array work for one contact takes, in entries


class Contacts:
    def __init__(self, packing: Packing) -> None:
        self.packing, self.builder = packing, packing.builder
        self.placements, self.space = packing.placements, packing.space
        self.surroundings = packing.surroundings
        self.halos = self.surroundings.halos

    def _occupants(self, slot: Ints, targets: Bools) -> Ragged:
        """The targets on each cell, without those that are just the slot's copy elsewhere."""
        placements = self.placements
        piece = placements.by_piece.owners[slot[0]]
        if placements.pieces[piece].most == 1:
            targets = targets & (placements.by_piece.owners != piece)
        return placements.by_cell.where(targets[placements.by_cell.values])

    def _clashes(self, slot: Ints, occupants: Ragged, by_point: bool) -> Ragged:
        """For each cell, literals of which two are true if the slot touches a target there."""
        halos = self.halos(by_point).take(slot)
        cells = np.concatenate([halos.values, occupants.owners])
        rows = Ragged.grouped(
            cells, np.concatenate([slot[halos.owners], occupants.values]), len(occupants)
        )
        rows = rows.take(
            np.flatnonzero((occupants.lengths > 0) & (rows.lengths > occupants.lengths))
        )
        return rows.holding(used(rows.values))

    def separate(self, subjects: Bools, targets: Bools, by_point: bool) -> None:
        """No subject touches a target. Every row is an at-most-one."""
        placements = self.placements
        if by_point and np.array_equal(subjects, targets):
            visitors = self.surroundings.visits.visitors
            rows = visitors.where(subjects[visitors.values])
            self.builder.counts(rows.holding(used(rows.values)), 0, 1)
            return
        single = placements.named({piece.name for piece in placements.pieces if piece.most == 1})
        for slot in self.packing.slots(subjects & single):
            self.builder.counts(self._clashes(slot, self._occupants(slot, targets), by_point), 0, 1)
        if not (subjects & ~single).any():
            return
        covering = [set(row) for row in placements.by_cell.lists()]
        ours, theirs = (
            set(np.flatnonzero(side).tolist()) for side in (subjects & ~single, targets)
        )
        pairs = []
        for here, around in zip(covering, self.surroundings.neighbours(by_point).tolist()):
            for there in (covering[cell] for cell in around if cell != OUTSIDE):
                if (ends := (here - there) & ours) and (starts := (there - here) & theirs):
                    pairs.append(sorted(ends | starts))
        rows = Ragged.of(pairs)
        self.builder.counts(rows.holding(used(rows.values)), 0, 1)

    def _witnesses(self, own: Ints, occupants: Ragged, by_point: bool) -> list[list[int]]:
        """For each placement, literals of which one is true just when a target touches it."""
        halos = self.halos(by_point).take(own)
        if occupants.lengths[halos.values].sum() > LARGEST_DIRECT_LISTING:
            held = {
                cell: self.builder.any_exclusive(used(occupants[cell]).tolist())
                for cell in distinct(halos.values).tolist()
            }
            return [[held[cell] for cell in halo] for halo in halos.lists()]
        on_cell = [set(row) for row in occupants.holding(used(occupants.values)).lists()]
        bodies = self.placements.cells.take(own).lists()
        witnesses = []
        for halo, body in zip(halos.lists(), bodies):
            touching = set[int]().union(*map(on_cell.__getitem__, halo))
            witnesses.append(sorted(touching.difference(*map(on_cell.__getitem__, body))))
        return witnesses

    def require_touching(self, subjects: Bools, targets: Bools, by_point: bool) -> None:
        for number in range(len(self.placements.pieces)):
            own = self.placements.by_piece[number]
            if len(own := own[subjects[own]]):
                witnesses = self._witnesses(own, self._occupants(own, targets), by_point)
                for literal, others in zip(used(own).tolist(), witnesses):
                    self.builder.clause([negated(literal), *others])

    def touching(self, slot: Ints, targets: Bools, by_point: bool) -> int:
        """Whether the slot's copy touches a target. It means nothing where the slot is empty."""
        builder = self.builder
        builder.expect_helpers()
        entries_before = builder.entries
        literal = self._touching(slot, targets, by_point)
        builder.charge(_CALL_COST + builder.entries - entries_before)
        return literal

    def _touching(self, slot: Ints, targets: Bools, by_point: bool) -> int:
        builder = self.builder
        if len(slot) == 1:
            near = self.placements.by_cell.take(self.halos(by_point)[slot[0]]).values
            over = self.placements.by_cell.take(self.placements.cells[slot[0]]).values
            return builder.any(used(without(near[targets[near]], over)).tolist())
        key = (slot.tobytes(), targets.tobytes(), by_point)
        if key not in builder.shared:
            occupants = self._occupants(slot, targets)
            if not len(occupants.values):
                return FALSE
            (apart,) = builder.fresh()
            for row in self._clashes(slot, occupants, by_point).lists():
                builder.count([*row, apart], 0, 2)
            for literal, others in zip(
                used(slot).tolist(), self._witnesses(slot, occupants, by_point)
            ):
                builder.clause([apart, negated(literal), *others])
            builder.clause([apart, *used(slot).tolist()])
            builder.shared[key] = negated(apart)
        return builder.shared[key]
