"""Where a grid's cells lie on the page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from math import atan2, dist, sqrt
from typing import NamedTuple

from puzzlec.compiler.space.grids import Cell, Grid, Vector
from puzzlec.pictures.svg.markup import Point, line


class Embedding(NamedTuple):
    row: Point  # the step on the page for one period of the lattice
    column: Point
    room: float  # the width that a cell has for a word


_RISE = sqrt(3) / 2
_EMBEDDINGS = {
    "square": Embedding((0, 32), (32, 0), 28),
    "cube": Embedding((0, 28), (28, 0), 25),
    "hex": Embedding((18, 36 * _RISE), (36, 0), 28),
    "triangle": Embedding((-22, 44 * _RISE), (44, 0), 21),
    "sticks": Embedding((0, 52), (52, 0), 20),
}


class Plane:
    """A frame round some cells. The layers of a solid all fall on one another."""

    def __init__(self, grid: Grid, cells: Iterable[Cell], scale: float = 1) -> None:
        self.grid, self.scale = grid, scale
        self._embedding = _EMBEDDINGS[grid.name]
        self.room = self._embedding.room * scale
        self._origin: Point = (0, 0)
        xs, ys = zip(*(self.at(point) for cell in cells for point in grid.points(cell)))
        edge = self.room / 2 * grid.is_edges  # sticks are centred on the frame
        self._origin = (min(xs) - edge, min(ys) - edge)
        self.width, self.height = max(xs) - min(xs) + 2 * edge, max(ys) - min(ys) + 2 * edge

    def at(self, site: Vector) -> Point:
        down, across, _ = self._embedding
        r, c = (x * self.scale / self.grid.period for x in site[-2:])
        left, top = self._origin
        return r * down[0] + c * across[0] - left, r * down[1] + c * across[1] - top

    def centre(self, cell: Cell) -> Point:
        return self.at(self.grid.site(cell))

    def middle(self, cells: Collection[Cell]) -> Point:
        """The centre of the most central cell."""
        centres = [self.centre(cell) for cell in sorted(cells)]
        mean = [sum(axis) / len(centres) for axis in zip(*centres)]
        return min(centres, key=lambda centre: round(dist(centre, mean), 3))

    def _sides(self, cells: Iterable[Cell]) -> set[tuple[Vector, Vector]]:
        """Each runs clockwise round its cell."""
        sides: set[tuple[Vector, Vector]] = set()
        for cell in cells:
            x, y = self.centre(cell)
            places = {point[-2:]: self.at(point) for point in self.grid.points(cell)}
            ring = sorted(places, key=lambda p: atan2(places[p][1] - y, places[p][0] - x))
            sides.update(zip(ring, ring[1:] + ring[:1]))
        return sides

    def seams(self, cells: Iterable[Cell]) -> str:
        """Path data for the sides that two of the cells share."""
        sides = self._sides(cells)
        shared = sorted((a, b) for a, b in sides if a < b and (b, a) in sides)
        return "".join(line(map(self.at, side)) for side in shared)

    def outline(self, cells: Iterable[Cell], inset: float = 0) -> str:
        """Path data for the cells' rim, holes included."""
        sides = self._sides(cells)
        onward: dict[Vector, list[Vector]] = defaultdict(list)
        for start, end in sorted(sides):
            if (end, start) not in sides:
                onward[start].append(end)
        loops = []
        for start, ends in onward.items():
            while ends:
                loop = [ends.pop()]
                while loop[-1] != start:
                    loop.append(onward[loop[-1]].pop())
                loops.append(line(_corners(list(map(self.at, loop)), inset)) + "Z")
        return "".join(loops)


def _corners(loop: list[Point], inset: float) -> Iterator[Point]:
    """Drops the points on straight stretches, and moves the others inwards."""
    for before, (x, y), after in zip(loop[-1:] + loop, loop, loop[1:] + loop[:1]):
        (ax, ay), (bx, by) = heading(before, (x, y)), heading((x, y), after)
        if (cosine := ax * bx + ay * by) < 0.999:
            reach = inset / (1 + cosine)
            yield x - (ay + by) * reach, y + (ax + bx) * reach


def heading(start: Point, end: Point) -> Point:
    length = dist(start, end)
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length
