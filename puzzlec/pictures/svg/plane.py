"""Where a grid's cells lie on the page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from math import atan2, dist

from puzzlec.compiler.space.drawing import Point
from puzzlec.compiler.space.grids import Cell, Grid, Vector
from puzzlec.pictures.svg.markup import line


class Plane:
    """A frame round some cells. The layers of a solid all fall on one another."""

    def __init__(self, grid: Grid, cells: Iterable[Cell], scale: float = 1) -> None:
        self.grid, self.scale = grid, scale
        self._flat = grid.flat or grid
        self._depth = grid.dimension - 2
        self.room = grid.drawing.room * scale
        self._origin: Point = (0, 0)
        xs, ys = zip(*(self.at(point) for cell in cells for point in self.points(cell)))
        edge = self.room / 2 if grid.drawing.pen == "lines" else 0  # lines straddle the frame
        self._origin = (min(xs) - edge, min(ys) - edge)
        self.width, self.height = max(xs) - min(xs) + 2 * edge, max(ys) - min(ys) + 2 * edge

    def points(self, cell: Cell) -> list[Vector]:
        """A cell's corners within its layer."""
        return self._flat.points(cell[self._depth :])

    def at(self, point: Vector) -> Point:
        down, across = self.grid.drawing.row_step, self.grid.drawing.column_step
        r, c = (x * self.scale / self._flat.period for x in point)
        left, top = self._origin
        return r * down[0] + c * across[0] - left, r * down[1] + c * across[1] - top

    def centre(self, cell: Cell) -> Point:
        return self.at(self._flat.site(cell[self._depth :]))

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
            places = {point: self.at(point) for point in self.points(cell)}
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
