"""Squares. The named pieces are called as in Polyform Puzzler."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from puzzlec.compiler.space.drawing import NO_TILE, Drawing, TextStyle, Tile, Tiles
from puzzlec.compiler.space.grid import Grid, NamedFigure, PictureForm
from puzzlec.compiler.space.shapes import box
from puzzlec.compiler.space.vectors import Cell

_TETROMINOES = {"I": "####", "O": "##/##", "T": "###/.#.", "S": ".##/##.", "L": "#./#./##"}
_PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "#./#./#./##",
    "N": "##../.###",
    "P": "##/##/#.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "..#./####",
    "Z": "##./.#./.##",
}

_JOINTS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # by the bits for up, down, left and right


def staircase(side: int) -> Iterable[Cell]:
    return ((r, c) for r, c in box(side, side) if c <= r)


def diamond(width: int) -> Iterable[Cell]:
    return (
        (r, c)
        for r, c in box(width, width)
        if abs(2 * r - width + 1) + abs(2 * c - width + 1) <= width
    )


def _as_text(tiles: Tiles, style: TextStyle) -> list[str]:
    """Long listings are mostly of squares, so these go a row at a time and need no canvas."""
    width, outlined, paint = style
    margin = 1 if outlined else 0  # the cells beyond draw the last outlines
    rows, columns = (range(min(axis), max(axis) + 1 + margin) for axis in zip(*tiles))
    table = [[tiles.get((r, c), NO_TILE) for c in columns] for r in rows]
    if outlined:
        return _outlined(table, style)
    return [
        "".join([paint(f"{word:>{width}} ", colour) for word, _, colour in row]) for row in table
    ]


def _outlined(table: list[list[Tile]], style: TextStyle) -> list[str]:
    """Each cell draws its top, its left side and the joint between those."""
    inner, paint = max(style.width + 1, 3), style.paint
    lines = []
    for above, row in pairwise([[NO_TILE] * len(table[0]), *table]):
        tops, middles = [], []
        north_west = west = NO_TILE.owner
        for (_, north, _), (word, own, colour) in zip(above, row):
            up, down = north_west != north, west != own
            left, right = north_west != west, north != own
            joint = _JOINTS[up + 2 * down + 4 * left + 8 * right]
            tops.append(joint if joint != " " else paint(" ", colour))
            tops.append("─" * inner if right else paint(" " * inner, colour))
            middles.append("│" if down else paint(" ", colour))
            middles.append(paint(word.center(inner), colour))
            north_west, west = north, own
        lines += ["".join(tops), "".join(middles)]
    return lines[:-1]


SQUARE = Grid(
    name="square",
    axes=("row", "column"),
    basis=((2, 0), (0, 2)),
    pattern={(1, 1): ((-1, -1), (-1, 1), (1, 1), (1, -1))},
    side_points=2,
    corner_cells=1,
    turn_matrices={
        "quarter_turn": ((0, 1), (-1, 0)),
        "half_turn": ((-1, 0), (0, -1)),
        "mirror_rows": ((-1, 0), (0, 1)),
        "mirror_columns": ((1, 0), (0, -1)),
        "mirror_diagonal": ((0, 1), (1, 0)),
        "mirror_antidiagonal": ((0, -1), (-1, 0)),
    },
    diagonals=((1, -1), (1, 1)),
    figures={
        "box": NamedFigure(box, lambda rows, columns: rows * columns, side_counts=(2,)),
        "triangle": NamedFigure(staircase, lambda n: n * (n + 1) // 2),
        "aztec": NamedFigure(lambda n: diamond(2 * n), lambda n: 2 * n * (n + 1)),
    },
    sets={
        "trominoes": {"I": "###", "L": "#./##"},
        "tetrominoes": _TETROMINOES,
        "pentominoes": _PENTOMINOES,
    },
    polyform_sets={"hexominoes": 6},
    picture_form=PictureForm(
        marks={"#": None, "*": None},
        phase=lambda y, x: (),
        cell=lambda y, x: (y, x),
        advice="use `#` for a cell",
        may_be_spaced=True,
    ),
    drawing=Drawing(
        as_text=_as_text, text_has_outlines=True, row_step=(0, 32), column_step=(32, 0), room=28
    ),
)
