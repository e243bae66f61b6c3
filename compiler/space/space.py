"""A region on its grid, with its cells numbered in reading order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product
from math import prod

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints, ints
from puzzlec.compiler.space.grids import Cell, Grid, Turn, Vector
from puzzlec.compiler.space.shapes import Shape, connected_parts

OUTSIDE = -1


def pack(sites: Ints) -> Ints:
    """One integer a site. Packing keeps both order and sums, so offsets can be packed too."""
    return np.asarray(sites @ (1 << 21 * np.arange(sites.shape[-1] - 1, -1, -1)))


@dataclass(frozen=True, eq=False)
class Motion:
    """A turn or reflection that carries the region onto itself."""

    turn: Turn
    images: Ints  # of each cell


@dataclass(frozen=True, eq=False)
class Space:
    grid: Grid
    region: Shape

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.region.ordered

    @cached_property
    def numbers(self) -> dict[Cell, int]:
        return {cell: number for number, cell in enumerate(self.cells)}

    @cached_property
    def coordinates(self) -> Ints:
        return ints(chain.from_iterable(self.cells)).reshape(len(self.cells), -1)

    @cached_property
    def kinds(self) -> Ints:
        """Each cell's place in the grid's list of residues."""
        if self.grid.is_edges:
            return self.coordinates[:, 0] % 2
        return np.asarray(self.coordinates[:, self.grid.dimension :].sum(axis=1))

    @cached_property
    def sites(self) -> Ints:
        if self.grid.is_edges:
            return self.coordinates
        places = self.coordinates[:, : self.grid.dimension]
        residues: Ints = np.array(self.grid.residues)[self.kinds]
        return places * self.grid.period + residues

    @cached_property
    def keys(self) -> Ints:
        return pack(self.sites)

    @cached_property
    def _key_order(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.keys)
        return order, self.keys[order]

    def find(self, keys: Ints) -> Ints:
        """The cell at each packed site, or OUTSIDE."""
        order, ordered = self._key_order
        places = np.minimum(np.searchsorted(ordered, keys), len(order) - 1)
        return np.where(ordered[places] == keys, order[places], OUTSIDE)

    def mask(self, cells: Iterable[Cell]) -> Bools:
        chosen = np.zeros(len(self.cells), np.bool_)
        chosen[[self.numbers[cell] for cell in cells if cell in self.numbers]] = True
        return chosen

    def _stepped(self, offsets: Mapping[Vector, Sequence[Vector]]) -> Ints:
        steps: Ints = pack(np.array(list(offsets.values())))[self.kinds]
        return self.keys[:, None] + steps

    @cached_property
    def sides(self) -> Ints:
        """For each cell, what lies across each of its sides."""
        return self.find(self._stepped(self.grid.side_offsets))

    @cached_property
    def surroundings(self) -> Ints:
        """For each cell, all that shares a point with it."""
        return self.find(self._stepped(self.grid.near_offsets))

    @cached_property
    def points(self) -> Ints:
        """For each cell, the numbers of the grid points at its corners."""
        keys = self._stepped(self.grid.corners)
        return np.unique(keys, return_inverse=True)[1].reshape(keys.shape)

    @cached_property
    def holes(self) -> frozenset[Cell]:
        """The cells that the region cuts off from the open grid."""
        grid = self.grid
        margin = grid.period if grid.is_edges else 1
        lows = (self.coordinates.min(axis=0) - margin).tolist()
        highs = (self.coordinates.max(axis=0) + margin).tolist()
        ranges = [range(low, high + 1) for low, high in zip(lows, highs)]
        limits.CELLS.check(prod(map(len, ranges)) // 4)
        around = {cell for cell in product(*ranges) if grid.is_cell(cell)} - self.region.cells
        corner = min(around)
        parts = connected_parts(around, grid.neighbours)
        return frozenset(cell for part in parts if corner not in part for cell in part)

    def motion(self, turn: Turn) -> Motion | None:
        turned = self.sites @ np.array(turn.matrix).T
        shift = self.sites[self.keys.argmin()] - turned[pack(turned).argmin()]
        images = self.find(pack(turned + shift))
        if (shift % self.grid.period).any() or (images == OUTSIDE).any():
            return None
        return Motion(turn, images)

    @cached_property
    def motions(self) -> tuple[Motion, ...]:
        """The region's symmetries, the identity first."""
        return tuple(filter(None, map(self.motion, self.grid.turns)))
