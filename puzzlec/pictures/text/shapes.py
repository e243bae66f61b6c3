"""Draws bare shapes and pieces as text, where there is no solution to show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from math import prod

from puzzlec.basics.words import plural
from puzzlec.compiler.space.drawing import Tile
from puzzlec.compiler.space.grids import Cell, Grid
from puzzlec.compiler.space.pieces import Piece
from puzzlec.pictures.text.layout import laid_out

_LARGEST_SIDE, _LARGEST_BOX, _LINE_WIDTH = 60, 4000, 72


def marked(grid: Grid, marks: Mapping[Cell, str]) -> str:
    """Empty if the picture would be too large to read."""
    sides = [max(axis) - min(axis) + 1 for axis in zip(*marks)]
    if not marks or max(sides) > _LARGEST_SIDE or prod(sides) > _LARGEST_BOX:
        return ""
    return laid_out(grid, {cell: Tile(mark) for cell, mark in marks.items()})


def silhouette(grid: Grid, cells: Iterable[Cell]) -> str:
    return marked(grid, dict.fromkeys(cells, "#"))


def side_by_side(pictures: Mapping[str, str]) -> str:
    """Each under its caption, in as many bands as the line width needs."""
    bands: list[list[list[str]]] = []
    room = 0
    for caption, picture in pictures.items():
        lines = [caption, *picture.split("\n")]
        width = max(map(len, lines)) + 3
        if width > room:
            bands.append([])
            room = _LINE_WIDTH
        bands[-1].append([line.ljust(width) for line in lines])
        room -= width
    return "\n\n".join(map(_joined, bands))


def _joined(panels: list[list[str]]) -> str:
    rows = zip_longest(*panels, fillvalue="")
    return "\n".join(
        "".join(part.ljust(len(panel[0])) for part, panel in zip(row, panels)).rstrip()
        for row in rows
    ).rstrip()


def piece_caption(piece: Piece) -> str:
    least, most = piece.least, piece.most
    if most is None:
        stock = "any"
    elif least == most:
        stock = str(least)
    else:
        stock = f"{least}..{most}"
    ways = plural(len(piece.orientations), "orientation")
    return f"{plural(len(piece.shape), 'cell')}, {piece.freedom} ({ways}), copies {stock}"
