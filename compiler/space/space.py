"""A region on its grid, with its cells numbered in reading order.

All that depends on how the surface is joined up is answered here: which cells are neighbours, where
a piece can lie, and which motions keep the region.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, product
from math import prod

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints, ints
from puzzlec.basics.source import Span
from puzzlec.compiler.space.grid import Grid
from puzzlec.compiler.space.pieces import Orientation
from puzzlec.compiler.space.points import Border, Point, borders_of, point_at
from puzzlec.compiler.space.shapes import Shape, connected_parts
from puzzlec.compiler.space.vectors import Cell, Turn, Vector, minus, plus

Link = tuple[Cell, Cell]  # the earlier cell first

OUTSIDE = -1
_LARGEST_BATCH = 1 << 16  # of cells looked up at once


def pack(sites: Ints) -> Ints:
    """One integer a site. Packing keeps both order and sums, so offsets can be packed too."""
    return np.asarray(sites @ (1 << 21 * np.arange(sites.shape[-1] - 1, -1, -1)))


@dataclass(frozen=True, eq=False)
class Motion:
    """A turn or reflection that carries the region onto itself."""

    turn: Turn
    images: Ints  # a permutation: the number of each cell's image


@dataclass(frozen=True, eq=False)
class Space:
    grid: Grid
    region: Shape
    _known_steps: dict[Orientation, Ints] = field(default_factory=dict, init=False, repr=False)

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
        return self.grid.kinds_of(self.coordinates)

    @cached_property
    def sites(self) -> Ints:
        return self.grid.sites_of(self.coordinates)

    @cached_property
    def _keys(self) -> Ints:
        return pack(self.sites)

    @cached_property
    def _key_order(self) -> tuple[Ints, Ints]:
        order = np.argsort(self._keys)
        return order, self._keys[order]

    def _find(self, keys: Ints) -> Ints:
        """The cell at each packed site, or OUTSIDE."""
        order, ordered = self._key_order
        places = np.minimum(np.searchsorted(ordered, keys), len(order) - 1)
        return np.where(ordered[places] == keys, order[places], OUTSIDE)

    def mask(self, cells: Iterable[Cell]) -> Bools:
        chosen = np.zeros(len(self.cells), np.bool_)
        chosen[[self.numbers[cell] for cell in cells if cell in self.numbers]] = True
        return chosen

    # Adjacency.

    def neighbours(self, cell: Cell, by_point: bool = False) -> list[Cell]:
        """The cells that share a side, or else a point, whether or not they are in the region."""
        return self.grid.neighbours(cell, by_point)

    def neighbours_inside(self, cell: Cell, by_point: bool = False) -> list[Cell]:
        """Only those in the region, in reading order."""
        number, cells = self.numbers.get(cell), self.cells
        if number is None:
            return sorted(self.region.cells.intersection(self.neighbours(cell, by_point)))
        others = (self.surroundings if by_point else self.sides)[number].tolist()
        return [cells[other] for other in sorted(set(others)) if other != OUTSIDE]

    def _stepped(self, offsets: Mapping[Vector, Sequence[Vector]]) -> Ints:
        steps: Ints = pack(np.array(list(offsets.values())))[self.kinds]
        return self._keys[:, None] + steps

    @cached_property
    def sides(self) -> Ints:
        """For each cell, what lies across each of its sides."""
        return self._find(self._stepped(self.grid.side_offsets))

    @cached_property
    def surroundings(self) -> Ints:
        """For each cell, all that shares a point with it."""
        return self._find(self._stepped(self.grid.near_offsets))

    @cached_property
    def points(self) -> Ints:
        """For each cell, the numbers of the grid points at its corners."""
        keys = self._stepped(self.grid.corners)
        return np.unique(keys, return_inverse=True)[1].reshape(keys.shape)

    def links_among(self, cells: Iterable[Cell]) -> list[Link]:
        """Each pair of these cells that are in the region and share a side, in reading order."""
        chosen = self.mask(cells)
        numbers = np.flatnonzero(chosen)
        across = np.sort(self.sides[numbers], axis=1)
        rows, columns = np.nonzero((across > numbers[:, None]) & chosen[across])
        ends, ordered = zip(numbers[rows].tolist(), across[rows, columns].tolist()), self.cells
        return [(ordered[earlier], ordered[later]) for earlier, later in ends]

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return tuple(self.links_among(self.cells))

    @cached_property
    def corner_points(self) -> tuple[Point, ...]:
        return tuple(sorted(set(chain.from_iterable(self.borders))))

    @cached_property
    def borders_by_cell(self) -> dict[Cell, list[Border]]:
        return {cell: borders_of(self.grid, cell) for cell in self.cells}

    @cached_property
    def borders(self) -> tuple[Border, ...]:
        return tuple(sorted(set(chain.from_iterable(self.borders_by_cell.values()))))

    @cached_property
    def holes(self) -> frozenset[Cell]:
        """The cells that the region cuts off from the open grid."""
        grid = self.grid
        places = self.coordinates[:, : grid.dimension]
        lows, highs = places.min(axis=0).tolist(), places.max(axis=0).tolist()
        steps = chain.from_iterable(grid.side_steps)
        margin = max(abs(x) for step in steps for x in step[: grid.dimension])
        ranges = [range(low - margin, high + margin + 1) for low, high in zip(lows, highs)]
        if len(grid.axes) > grid.dimension:
            ranges.append(range(len(grid.residues)))
        limits.CELLS.check(prod(map(len, ranges)) // 4)
        around = {cell for cell in product(*ranges) if grid.is_cell(cell)} - self.region.cells

        def is_in_bounds(cell: Cell) -> bool:
            return all(low <= x <= high for low, x, high in zip(lows, cell, highs))

        parts = connected_parts(around, self.neighbours)
        return frozenset(chain.from_iterable(p for p in parts if all(map(is_in_bounds, p))))

    # Placements.

    def _steps(self, orientation: Orientation) -> Ints:
        """From its first site to each of its sites, packed."""
        steps = self._known_steps.get(orientation)
        if steps is None:
            keys = pack(np.array(orientation))
            steps = self._known_steps[orientation] = keys - keys[0]
        return steps

    def anchors(self, orientation: Orientation, span: Span | None = None) -> Ints:
        """The cells where an orientation's first cell can go, with all the others in the region."""
        steps = self._steps(orientation)
        anchors = np.flatnonzero(self.kinds == self.grid.residues.index(orientation[0]))
        keys = self._keys[anchors]
        batch = max(1, _LARGEST_BATCH // max(len(anchors), 1))
        for end in range(len(steps), 1, -batch):  # the far cells rule out the most
            found = self._find(keys[:, None] + steps[max(1, end - batch) : end])
            fits = (found != OUTSIDE).all(axis=1)
            anchors, keys = anchors[fits], keys[fits]
            if (matched := len(anchors) * (len(steps) - end)) > _LARGEST_BATCH:
                limits.CLAUSES.check(matched, span)
        return anchors

    def laid(self, orientation: Orientation, anchors: Ints) -> Ints:
        """For each anchor, the cells that the orientation covers, in the order of its sites."""
        return self._find(self._keys[anchors][:, None] + self._steps(orientation))

    def orientation_of(self, cells: Iterable[Cell]) -> tuple[Orientation, Vector]:
        """How some cells lie, and how far their sites are from that orientation's."""
        sites = list(map(self.grid.site, cells))
        orientation = self.grid.normalised(sites)
        return orientation, minus(min(sites), orientation[0])

    # Motions.

    def motion(self, turn: Turn) -> Motion | None:
        turned = self.sites @ np.array(turn.matrix).T
        shift = self.sites[self._keys.argmin()] - turned[pack(turned).argmin()]
        images = self._find(pack(turned + shift))
        if (shift % self.grid.period).any() or (images == OUTSIDE).any():
            return None
        return Motion(turn, images)

    def point_images(self, motion: Motion) -> dict[Point, Point]:
        """Where a motion takes each corner of the region's cells."""
        grid, turn = self.grid, motion.turn
        first, image = grid.site(self.cells[0]), grid.site(self.cells[motion.images[0]])
        shift = point_at(grid, minus(image, turn(first)))
        return {point: Point(plus(turn(point), shift)) for point in self.corner_points}

    @cached_property
    def motions(self) -> tuple[Motion, ...]:
        """The region's symmetries, the identity first."""
        return tuple(filter(None, map(self.motion, self.grid.turns)))
