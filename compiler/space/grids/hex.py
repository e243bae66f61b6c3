"""Hexagons. Each row lies half a cell to the right of the one above.

Coordinates run along the rows and the slanting columns, in thirds of a step. The named pieces are
called as in Polyform Puzzler.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import sqrt

from puzzlec.compiler.space.drawing import Canvas, Drawing, TextStyle, Tiles
from puzzlec.compiler.space.grid import Grid, NamedFigure, PictureForm
from puzzlec.compiler.space.shapes import box
from puzzlec.compiler.space.vectors import Cell

_TETRAHEXES = {
    "I": "#.#.#.#",
    "J": "#.#.#/.....#",
    "P": "#.#.#/...#",
    "S": "#.#/...#.#",
    "U": ".#.#/#...#",
    "Y": "...#/#.#/...#",
    "O": "#.#/.#.#",
}


def _triangle(side: int) -> Iterable[Cell]:
    return ((r, c) for r, c in box(side, side) if r + c >= side - 1)


def _hexagon(side: int) -> Iterable[Cell]:
    width = 2 * side - 1
    return ((r, c) for r, c in box(width, width) if abs(r + c - (width - 1)) < side)


def _as_text(tiles: Tiles, style: TextStyle) -> list[str]:
    canvas = Canvas()
    half = (style.width + 4) // 2
    for (r, c), tile in tiles.items():
        canvas.put(r, half * (2 * c + r), tile.word.center(2 * half), tile.colour)
    return canvas.lines(style.paint)


HEX = Grid(
    name="hex",
    axes=("row", "column"),
    basis=((3, 0), (0, 3)),
    pattern={(0, 0): ((-2, 1), (-1, 2), (1, 1), (2, -1), (1, -2), (-1, -1))},
    side_points=2,
    corner_cells=1,
    turn_matrices={
        "sixth_turn": ((1, 1), (-1, 0)),
        "third_turn": ((0, 1), (-1, -1)),
        "half_turn": ((-1, 0), (0, -1)),
        "mirror_rows": ((-1, 0), (1, 1)),
        "mirror_columns": ((1, 0), (-1, -1)),
    },
    diagonals=((1, 1),),
    figures={
        "box": NamedFigure(box, lambda rows, columns: rows * columns, side_counts=(2,)),
        "triangle": NamedFigure(_triangle, lambda n: n * (n + 1) // 2),
        "hexagon": NamedFigure(_hexagon, lambda n: 3 * n * (n - 1) + 1),
    },
    sets={"tetrahexes": _TETRAHEXES},
    picture_form=PictureForm(
        marks={"#": (0,), "*": (0,)},
        phase=lambda y, x: ((y + x) % 2,),
        cell=lambda y, x: (y, (x - y) // 2),
        advice=(
            "use `#` for a hexagon, with a space between two and each row shifted by one character"
        ),
    ),
    drawing=Drawing(as_text=_as_text, row_step=(18, 18 * sqrt(3)), column_step=(36, 0), room=28),
)
