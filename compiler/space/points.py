"""The corners of a plane grid's cells, and the borders between them, as users write them."""

from __future__ import annotations

from puzzlec.compiler.space.lattice import Lattice
from puzzlec.compiler.space.vectors import Cell, Vector


class Point(tuple[int, ...]):
    """Equal to the plain pair, but a motion carries it as a corner and not as a cell."""

    __slots__ = ()


Border = tuple[Point, Point]  # the earlier point first


def point_at(grid: Lattice, site: Vector) -> Point:
    return Point([x // grid.point_unit for x in site])


def points_of(grid: Lattice, cell: Cell) -> list[Point]:
    return [point_at(grid, corner) for corner in grid.points(cell)]


def borders_of(grid: Lattice, cell: Cell) -> list[Border]:
    """A plane grid lists each cell's corners in order round it."""
    corners = points_of(grid, cell)
    sides = zip(corners, corners[1:] + corners[:1])
    return sorted({(min(side), max(side)) for side in sides})
