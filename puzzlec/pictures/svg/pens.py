"""Draws regions and pieces in the plane: as tiles, or as lines where cells are edges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

from puzzlec.compiler.space.drawing import Point
from puzzlec.compiler.space.grids import Cell, Grid, Vector
from puzzlec.compiler.space.shapes import connected_parts
from puzzlec.pictures.svg.markup import (
    BLANK,
    FAINT,
    INK,
    dot,
    line,
    pair,
    path,
    text,
    text_width,
)
from puzzlec.pictures.svg.plane import Plane, heading

GIVEN = "#dcdee2"


class Pen(Protocol):
    has_area: bool  # so that cells can be dotted and outlined

    def region(self, plane: Plane, cells: Collection[Cell]) -> str: ...

    def piece(self, plane: Plane, cells: Sequence[Cell], colour: str, label: str) -> str: ...

    def pad(self, plane: Plane, cell: Cell, is_given: bool) -> str:
        """What goes under a cell's value."""


def pen_for(grid: Grid) -> Pen:
    return _PENS[grid.drawing.pen]


def fitted(words: str, size: float, room: float) -> float:
    return min(size, room / max(text_width(words, 1), 0.1))


def _label_places(plane: Plane, cells: Sequence[Cell], label: str) -> list[Point]:
    """One for each part as it lies on the page. A piece, or its slice, may be in several."""
    if not label:
        return []
    return sorted(map(plane.middle, connected_parts(cells, plane.grid.neighbours)))


class _Tiles:
    has_area = True

    def region(self, plane: Plane, cells: Collection[Cell]) -> str:
        rim = plane.outline(cells)
        return path(rim, BLANK) + path(plane.seams(cells), stroke=FAINT) + path(rim, "none", INK, 2)

    def piece(self, plane: Plane, cells: Sequence[Cell], colour: str, label: str) -> str:
        seams = plane.seams(cells)
        size = fitted(label, 0.55 * plane.room, 0.85 * plane.room)
        return (
            path(plane.outline(cells), colour, INK, 2)
            + (path(seams, stroke=INK, opacity=".13") if seams else "")
            + "".join(text(at, label, size, bold=True) for at in _label_places(plane, cells, label))
        )

    def pad(self, plane: Plane, cell: Cell, is_given: bool) -> str:
        return path(plane.outline([cell]), INK, opacity=".13") if is_given else ""


class _Lines:
    has_area = False

    def region(self, plane: Plane, cells: Collection[Cell]) -> str:
        edges = "".join(line(map(plane.at, plane.points(cell))) for cell in sorted(cells))
        return path(edges, stroke=FAINT, width=1.5)

    def piece(self, plane: Plane, cells: Sequence[Cell], colour: str, label: str) -> str:
        """The dark casing shows which of two crossing sticks goes over."""
        data, thickness = "".join(self._strokes(plane, cells)), 0.38 * plane.room
        size = fitted(label, 0.58 * plane.room, 0.75 * plane.room)
        return (
            path(data, stroke=INK, width=thickness + 2.6)
            + path(data, stroke=colour, width=thickness)
            + "".join(
                dot(at, 0.46 * plane.room, colour, INK) + text(at, label, size, bold=True)
                for at in _label_places(plane, cells, label)
            )
        )

    def _strokes(self, plane: Plane, cells: Sequence[Cell]) -> Iterator[str]:
        """Ends stop short of a grid point and bends curve round it, so two can share it."""
        arms: dict[Vector, list[Point]] = defaultdict(list)
        reach = 0.8 * plane.room
        for cell in cells:
            for point in plane.points(cell):
                arms[point].append(plane.centre(cell))
        for point, middles in arms.items():
            at = plane.at(point)
            ways = [heading(at, middle) for middle in middles]
            if len(ways) == 1:
                yield line([middles[0], _along(at, ways[0], 0.7 * reach)])
            elif len(ways) == 2 and abs(ways[0][0] * ways[1][0] + ways[0][1] * ways[1][1]) < 0.5:
                start, end = (_along(at, way, 1.25 * reach) for way in ways)
                yield f"{line([middles[0], start])}Q{pair(at)} {pair(end)}L{pair(middles[1])}"
            else:
                yield "".join(line([middle, at]) for middle in middles)

    def pad(self, plane: Plane, cell: Cell, is_given: bool) -> str:
        return dot(plane.centre(cell), 0.6 * plane.room, GIVEN if is_given else "#fff", FAINT)


_PENS: dict[str, Pen] = {"tiles": _Tiles(), "lines": _Lines()}


def _along(start: Point, way: Point, length: float) -> Point:
    return start[0] + way[0] * length, start[1] + way[1] * length
