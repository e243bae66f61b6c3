"""Draws the marks and the rooms of a spec's pictures."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

from puzzlec.compiler.space.grids import Cell, Grid
from puzzlec.pictures.svg.layers import Layers, Mark
from puzzlec.pictures.svg.markup import CACHED, INK, dot, path, text, text_width
from puzzlec.pictures.svg.pens import fitted
from puzzlec.pictures.svg.plane import Plane

_SMALLEST_TYPE = 10


def mark_scale(grid: Grid, marks: Mapping[Cell, str]) -> float:
    """How much larger the cells must be for the longest mark to be read."""
    widest = max((text_width(mark, _SMALLEST_TYPE) for mark in marks.values()), default=0)
    return min(2, widest / grid.drawing.room)


@lru_cache(CACHED)
def centred_mark(plane: Plane, cell: Cell, mark: str, ink: str = INK, on_disc: bool = False) -> str:
    """A disc keeps it clear of what passes under it."""
    at = plane.centre(cell)
    disc = dot(at, 0.42 * plane.room, "#fff", INK) if on_disc else ""
    size = fitted(mark, 15 if on_disc else 18, (0.7 if on_disc else 1) * plane.room)
    return disc + text(at, mark, size, ink, bold=True)


@lru_cache(CACHED)
def corner_mark(plane: Plane, cell: Cell, mark: str) -> str:
    x, y = plane.centre(cell)
    at, radius = (x - 0.32 * plane.room, y - 0.32 * plane.room), 0.2 * plane.room
    return dot(at, radius, "#fff") + text(at, mark, fitted(mark, 10, 2 * radius), bold=True)


def room_outlines(
    layers: Layers, rooms: Iterable[Collection[Cell]], ink: str = INK
) -> Iterator[Mark]:
    if layers.pen.has_area:
        for room in rooms:
            for cells in layers.split(sorted(room)).values():
                yield cells[0], path(layers.plane.outline(cells), stroke=ink, width=2.5)
