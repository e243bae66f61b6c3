"""The corners of a plane grid's cells, and the borders between them, as users write them."""

from __future__ import annotations

from functools import cache

from puzzlec.compiler.space.lattice import Lattice
from puzzlec.compiler.space.vectors import Cell, Vector


class Point(tuple[int, ...]):
    """Equal to the plain pair, but a motion carries it as a corner and not as a cell."""

    __slots__ = ()


Border = tuple[Point, Point]  # the earlier point first


def point_at(grid: Lattice, site: Vector) -> Point:
    return Point([x // grid.point_unit for x in site])


@cache
def _outline(grid: Lattice, residue: Vector) -> tuple[list[Vector], list[tuple[int, int]]]:
    """The steps to the corners of one kind of cell, and its sides as pairs of places in that list.

    A plane grid lists each cell's corners in order round it. Here both lists are in reading order.
    """
    around = list(grid.corners[residue])
    steps = sorted(set(around))
    places = list(map(steps.index, around))
    sides = zip(places, places[1:] + places[:1])
    return steps, sorted({(min(side), max(side)) for side in sides})


def borders_of(grid: Lattice, cell: Cell) -> list[Border]:
    """For a plane grid."""
    site, unit = grid.site(cell), grid.point_unit
    (y, x), (steps, sides) = site, _outline(grid, grid.residue(site))
    corners = [Point(((y + down) // unit, (x + right) // unit)) for down, right in steps]
    return [(corners[earlier], corners[later]) for earlier, later in sides]
