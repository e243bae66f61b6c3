"""Draws cubes as seen from the front, above and to the right."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from puzzlec.compiler.definition import Placed
from puzzlec.compiler.space.drawing import Point
from puzzlec.compiler.space.grids import Cell, Turn, Vector, minus, plus
from puzzlec.compiler.space.grids.cube import CUBE
from puzzlec.pictures.palette import shaded
from puzzlec.pictures.svg.markup import CACHED, INK, Figure, line, path
from puzzlec.pictures.svg.stance import FRONT, RIGHT, UP, stance_caption

# The faces that show: the way each looks, two ways along it, and how much light it gets.
_FACES = (
    (UP, FRONT, RIGHT, 1.22),
    (FRONT, UP, RIGHT, 1.0),
    (RIGHT, FRONT, UP, 0.8),
)


class _Face(NamedTuple):
    cover: Cell  # hides the face if it is filled
    beside: tuple[tuple[Cell, Cell], ...]  # across each edge: the next cube, and the one over that
    corners: tuple[Point, ...]
    light: float


class Isometric:
    def __init__(self, cells: Collection[Cell], turn: Turn, side: float = 28) -> None:
        self._side = side
        self.turned = {cell: turn(cell) for cell in cells}
        self.caption = stance_caption(cells, turn)
        cells = self.turned.values()
        self._origin: Point = (0, 0)
        xs, ys = zip(*(self._at(point) for cell in cells for point in CUBE.points(cell)))
        self._origin = (min(xs), min(ys))
        self.width, self.height = max(xs) - min(xs), max(ys) - min(ys)
        far_first = sorted(cells, key=lambda cell: (sum(cell), cell))
        self._faces = [(cell, self._face(cell, *face)) for cell in far_first for face in _FACES]
        self._drawn = lru_cache(CACHED)(self._draw)

    def _at(self, site: Vector) -> Point:
        layer, row, column = (x * self._side / CUBE.period for x in site)
        left, top = self._origin
        return (column - row) * sqrt(3) / 2 - left, (column + row) / 2 - layer - top

    def _face(self, cell: Cell, normal: Vector, u: Vector, v: Vector, light: float) -> _Face:
        ways = [u, v, minus((0, 0, 0), u), minus((0, 0, 0), v)]
        centre, cover = plus(CUBE.site(cell), normal), plus(cell, normal)
        corners = (self._at(plus(centre, plus(ways[i - 1], ways[i]))) for i in (0, 1, 2, 3, 0))
        beside = tuple((plus(cell, way), plus(cover, way)) for way in ways)
        return _Face(cover, beside, tuple(corners), light)

    def _draw(self, place: int, colour: str, edges: tuple[bool, ...]) -> str:
        _, _, corners, light = self._faces[place][1]
        rim = "".join(line(corners[i : i + 2]) for i, is_edge in enumerate(edges) if is_edge)
        fill = path(line(corners), shaded(colour, light), shaded(colour, 0.82 * min(light, 1)), 0.7)
        return fill + (path(rim, stroke=INK, width=1.6) if rim else "")

    def figure(self, colours: Mapping[Placed, str]) -> Figure:
        owner = {self.turned[c]: place for place, own in enumerate(colours) for c in own.cells}
        paints, parts = list(colours.values()), []
        for place, (cell, face) in enumerate(self._faces):
            if face.cover not in owner and (own := owner.get(cell)) is not None:
                edges = tuple([owner.get(by) != own or over in owner for by, over in face.beside])
                parts.append(self._drawn(place, paints[own], edges))
        return Figure(self.width, self.height, parts)
