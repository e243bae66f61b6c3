"""Triangles. Each row lies half a side left of the one above, so (r, c, 0) is left of (r, c, 1).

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

_HEXIAMONDS = {
    "I": "^v^v^v",
    "P": "...^/^v^v^",
    "J": "^v^v^/v",
    "E": "^v^v^/..v",
    "V": ".^v/^v^v",
    "H": "^v^v/..v^",
    "S": "...^/^v^v/v",
    "X": ".^/^v^v/..v",
    "C": "...^v/^v^v",
    "G": "..v^/^v^v",
    "F": ".^.^/^v^v",
    "O": "^v^/v^v",
}


def _rhombi(rows: int, columns: int) -> Iterable[Cell]:
    return box(rows, columns, 2)


def _triangle(side: int) -> Iterable[Cell]:
    return ((r, c, down) for r, c, down in _rhombi(side, side) if c + down <= r)


def _hexagon(side: int) -> Iterable[Cell]:
    width = 2 * side
    return ((r, c, down) for r, c, down in _rhombi(width, width) if -side < c + down - r <= side)


def _as_text(tiles: Tiles, style: TextStyle) -> list[str]:
    """A triangle is a few lines high and twice as many characters wide."""
    canvas = Canvas()
    height = max(3, (style.width + 1) // 2 + 2)
    for (r, c, down), tile in tiles.items():
        middle = height * (2 * c + down - r)
        for line in range(height):
            reach = height - 1 - line if down else line
            word = tile.word if reach == height - 2 else ""
            canvas.put(height * r + line, middle - reach, word.center(2 * reach), tile.colour)
    for cell in tiles:
        _put_sides(canvas, tiles, cell, height)
    return canvas.lines(style.paint)


def _put_sides(canvas: Canvas, tiles: Tiles, cell: Cell, height: int) -> None:
    r, c, down = cell
    _, owner, colour = tiles[cell]

    def is_parted_from(other: Cell) -> bool:
        return other not in tiles or owner is None or tiles[other].owner != owner

    if down:
        left_cell, right_cell, level_cell = (r, c, 0), (r, c + 1, 0), (r - 1, c, 0)
        left_mark, right_mark = "\\", "/"
    else:
        left_cell, right_cell, level_cell = (r, c - 1, 1), (r, c, 1), (r + 1, c, 1)
        left_mark, right_mark = "/", "\\"
    left = (left_mark, None) if is_parted_from(left_cell) else (" ", colour)
    right = (right_mark, None) if is_parted_from(right_cell) else (" ", colour)
    top, middle = height * r, height * (2 * c + down - r)
    for line in range(height):
        reach = height - 1 - line if down else line
        canvas.put(top + line, middle - reach - 1, *left)
        canvas.put(top + line, middle + reach, *right)
    # A level side lies in the last line of the triangle above it, which draws it if it is there.
    start, underline = middle - height + 1, "_" * (2 * height - 2)
    if down and level_cell not in tiles:
        canvas.put(top - 1, start, underline)
    elif not down and is_parted_from(level_cell):
        canvas.put(top + height - 1, start, underline, colour)


TRIANGLE = Grid(
    name="triangle",
    axes=("row", "column", "0 for up or 1 for down"),
    kind_letters="ud",
    basis=((3, 0), (0, 3)),
    pattern={(2, 1): ((-2, -1), (1, 2), (1, -1)), (1, 2): ((-1, -2), (-1, 1), (2, 1))},
    side_points=2,
    corner_cells=2,
    turn_matrices={
        "sixth_turn": ((0, 1), (-1, 1)),
        "third_turn": ((-1, 1), (-1, 0)),
        "half_turn": ((-1, 0), (0, -1)),
        "mirror_rows": ((-1, 0), (-1, 1)),
        "mirror_columns": ((1, 0), (1, -1)),
    },
    diagonals=((-1, 1, 1),),
    figures={
        "box": NamedFigure(_rhombi, lambda rows, columns: 2 * rows * columns, side_counts=(2,)),
        "triangle": NamedFigure(_triangle, lambda n: n * n),
        "hexagon": NamedFigure(_hexagon, lambda n: 6 * n * n),
    },
    sets={"hexiamonds": _HEXIAMONDS},
    picture_form=PictureForm(
        marks={"^": (0,), "v": (1,), "#": None, "*": None},
        phase=lambda y, x: ((y + x) % 2,),
        cell=lambda y, x: (y, *divmod(x + y, 2)),
        advice="use `^` and `v` for triangles, alternating along rows and down columns",
    ),
    drawing=Drawing(
        as_text=_as_text,
        text_has_outlines=True,
        row_step=(-22, 22 * sqrt(3)),
        column_step=(44, 0),
        room=21,
    ),
)
