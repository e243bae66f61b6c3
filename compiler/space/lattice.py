"""The geometry of an endless grid.

A *cell* is what users write: so many steps along each vector of the basis, and then its *kind* if
the pattern has several cells. Its *site* is its centre, and its *points* are its corners.

A grid states its pattern and turns in whichever integer coordinates are plainest. They are measured
along the basis here, in units of one `period` to a step. So on every grid a translation adds whole
periods, a turn is an integer matrix, and a site modulo the period, its *residue*, tells its kind.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import gcd

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.space.vectors import (
    Cell,
    Matrix,
    Turn,
    Vector,
    applied,
    cofactors,
    determinant,
    identity,
    minus,
    plus,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Lattice:
    axes: tuple[str, ...]  # names for a cell's coordinates
    basis: Matrix  # for each coordinate but the kind, the translation that adds 1 to it
    pattern: Mapping[Vector, tuple[Vector, ...]]  # for each kind: its centre, and steps to corners
    side_points: int  # cells that share this many points share a side
    turn_matrices: Mapping[str, Matrix]  # about the origin; these generate all the others

    def __post_init__(self) -> None:
        """A slip in a grid would give wrong counts and no other sign, so it is refused here."""
        if any(self.residue(site) != site for site in self.residues):
            raise ValueError("each centre must lie in the parallelogram that the basis spans")
        for name, turn in self.named_turns.items():
            if not self._is_kept_by(turn, (0,) * self.dimension):
                raise ValueError(f"{name} does not carry cells onto cells")
        still = Turn(identity(self.dimension))
        for residue in self.residues[1:]:
            if self._is_kept_by(still, minus(residue, self.residues[0])):
                raise ValueError("the pattern repeats within itself, so the basis is too coarse")
        for table in (self.corners, self.side_offsets, self.near_offsets):
            if len(set(map(len, table.values()))) > 1:
                raise ValueError("every kind of cell must have as many corners and neighbours")

    def _is_kept_by(self, turn: Turn, shift: Vector) -> bool:
        for site, corners in self.corners.items():
            image = self.residue(plus(turn(site), shift))
            if set(map(turn, corners)) != set(self.corners.get(image, ())):
                return False
        return True

    # From the grid's own coordinates to sites.

    @cached_property
    def dimension(self) -> int:
        return len(self.basis)

    @cached_property
    def _volume(self) -> int:
        return determinant(self.basis)

    @cached_property
    def _cofactors(self) -> Matrix:
        """By Cramer's rule, this takes a vector to its steps along the basis, times the volume."""
        return tuple(cofactors(self.basis, row) for row in range(self.dimension))

    @cached_property
    def period(self) -> int:
        """The fewest units to a step that make every site and point whole."""
        vectors = chain(self.pattern, *self.pattern.values())
        numerators = chain.from_iterable(applied(self._cofactors, vector) for vector in vectors)
        return abs(self._volume) // gcd(self._volume, *numerators)

    def _measured(self, vector: Vector) -> Vector:
        return tuple(x * self.period // self._volume for x in applied(self._cofactors, vector))

    @cached_property
    def corners(self) -> dict[Vector, tuple[Vector, ...]]:
        """For each residue, the offsets from a site to its points."""
        return {
            self._measured(centre): tuple(map(self._measured, steps))
            for centre, steps in self.pattern.items()
        }

    @cached_property
    def residues(self) -> tuple[Vector, ...]:
        return tuple(self.corners)

    @cached_property
    def named_turns(self) -> dict[str, Turn]:
        turns = {}
        for name, matrix in self.turn_matrices.items():
            images = [applied(self._cofactors, applied(matrix, step)) for step in self.basis]
            if any(x % self._volume for image in images for x in image):
                raise ValueError(f"{name} does not carry the basis onto translations")
            rows = tuple(tuple(x // self._volume for x in row) for row in zip(*images))
            turns[name] = Turn(rows, reflects=determinant(matrix) < 0)
        return turns

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Every rotation and reflection, the identity first."""
        found = [Turn(identity(self.dimension))]
        for turn in found:
            for generator in self.named_turns.values():
                if (further := generator.after(turn)) not in found:
                    found.append(further)
        return tuple(found)

    @cached_property
    def coordinate_limit(self) -> int:
        """Keeps the difference of two sites within 20 bits, and of two turned ones within 21."""
        stretch = max(sum(map(abs, row)) for turn in self.turns for row in turn.matrix)
        return min(150_000, 900_000 // (self.period * max(stretch, 2)))

    # How cells are written. A grid that writes them otherwise overrides all of these.

    def is_cell(self, cell: Cell) -> bool:
        return len(cell) == len(self.axes) and 0 <= self.kind(cell) < len(self.residues)

    def kind(self, cell: Cell) -> int:
        return cell[-1] if len(cell) > self.dimension else 0

    def site(self, cell: Cell) -> Vector:
        residue = self.residues[cell[-1] if len(cell) > self.dimension else 0]
        return tuple([self.period * x + r for x, r in zip(cell, residue)])

    def cell(self, site: Vector) -> Cell:
        place = tuple([x // self.period for x in site])
        if len(self.residues) == 1:
            return place
        return (*place, self.residues.index(self.residue(site)))

    def kinds_of(self, cells: Ints) -> Ints:
        if len(self.residues) == 1:
            return np.zeros(len(cells), np.int64)
        return cells[:, -1]

    def sites_of(self, cells: Ints) -> Ints:
        residues: Ints = np.array(self.residues)[self.kinds_of(cells)]
        return cells[:, : self.dimension] * self.period + residues

    @cached_property
    def point_unit(self) -> int:
        """Points are written in the largest unit that keeps them whole."""
        points = (plus(site, step) for site, steps in self.corners.items() for step in steps)
        return gcd(self.period, *chain.from_iterable(points))

    def translation(self, offset: Vector) -> Vector | None:
        """What `at offset` adds to each cell, or None if that would change cells' kinds."""
        if len(offset) not in (self.dimension, len(self.axes)) or self.kind(offset):
            return None
        return (*offset, 0)[: len(self.axes)]

    # Adjacency with no region. A puzzle asks its Space instead.

    def residue(self, site: Vector) -> Vector:
        return tuple([x % self.period for x in site])

    def points(self, cell: Cell) -> list[Vector]:
        site = self.site(cell)
        return [plus(site, offset) for offset in self.corners[self.residue(site)]]

    def neighbours(self, cell: Cell, by_point: bool = False) -> list[Cell]:
        steps = self._near_steps if by_point else self.side_steps
        return [plus(cell, step) for step in steps[self.kind(cell)]]

    @cached_property
    def side_offsets(self) -> dict[Vector, list[Vector]]:
        """For each residue, the offsets from a site to those that share a side with it."""
        return {site: self._offsets_sharing(site, self.side_points) for site in self.residues}

    @cached_property
    def near_offsets(self) -> dict[Vector, list[Vector]]:
        return {site: self._offsets_sharing(site, 1) for site in self.residues}

    def _offsets_sharing(self, site: Vector, points: int) -> list[Vector]:
        shared: Counter[Vector] = Counter()
        for own_corner in self.corners[site]:
            for residue, corners in self.corners.items():
                offsets = (minus(own_corner, corner) for corner in corners)
                shared.update(o for o in offsets if self.residue(plus(site, o)) == residue)
        return sorted(offset for offset, count in shared.items() if count >= points and any(offset))

    @cached_property
    def side_steps(self) -> list[list[Vector]]:
        """For each kind, what to add to a cell to get each neighbour."""
        return self._as_steps(self.side_offsets)

    @cached_property
    def _near_steps(self) -> list[list[Vector]]:
        return self._as_steps(self.near_offsets)

    def _as_steps(self, offsets: Mapping[Vector, list[Vector]]) -> list[list[Vector]]:
        return [
            [minus(self.cell(plus(site, offset)), self.cell(site)) for offset in offsets[site]]
            for site in self.residues
        ]

    def normalised(self, sites: Iterable[Vector]) -> tuple[Vector, ...]:
        """The same for all translations of a shape."""
        ordered = sorted(sites)
        shift = minus(ordered[0], self.residue(ordered[0]))
        return tuple([minus(site, shift) for site in ordered])
