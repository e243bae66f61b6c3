"""The edges of the square grid. The named pieces are called as in Polyform Puzzler."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.space.drawing import Canvas, Drawing, TextStyle, Tiles
from puzzlec.compiler.space.grid import Grid, NamedFigure, PictureForm
from puzzlec.compiler.space.grids.square import SQUARE, diamond, staircase
from puzzlec.compiler.space.shapes import box
from puzzlec.compiler.space.vectors import Cell, Vector

_TETRASTICKS = {
    "I": "+-+-+-+-+",
    "L": "+-+-+-+/......|/......+",
    "Y": "+-+-+-+/....|/....+",
    "V": "+-+-+/....|/....+/....|/....+",
    "T": "+-+-+/..|/..+/..|/..+",
    "X": "..+/..|/+-+-+/..|/..+",
    "U": "+-+-+/|...|/+...+",
    "N": "+-+-+/....|/....+-+",
    "J": "+-+-+/....|/..+-+",
    "H": "+-+-+/..|/..+-+",
    "F": "+-+-+/|.|/+.+",
    "Z": "+/|/+-+-+/....|/....+",
    "R": "+/|/+-+-+/..|/..+",
    "W": "+-+/..|/..+-+/....|/....+",
    "P": "+.+-+/|.|/+-+",
    "O": "+-+/|.|/+-+",
}


class _GridOfMidpoints(Grid):
    """A cell is written as its site, which is the edge's midpoint, doubled."""

    point_unit = 1

    def is_cell(self, cell: Cell) -> bool:
        return len(cell) == 2 and sum(cell) % 2 == 1

    def kind(self, cell: Cell) -> int:
        return cell[0] % 2

    def site(self, cell: Cell) -> Vector:
        return cell

    def cell(self, site: Vector) -> Cell:
        return site

    def kinds_of(self, cells: Ints) -> Ints:
        return cells[:, 0] % 2

    def sites_of(self, cells: Ints) -> Ints:
        return cells

    def translation(self, offset: Vector) -> Vector | None:
        return offset if self.residue(offset) == (0, 0) else None


def _edges(squares: Iterable[Cell]) -> Iterable[Cell]:
    sides = ((0, 1), (1, 0), (1, 2), (2, 1))
    return ((2 * r + down, 2 * c + across) for r, c in squares for down, across in sides)


def _crossings(owners: Mapping[Cell, object]) -> Iterator[tuple[object, object]]:
    for (row, column), across in owners.items():
        if row % 2 == 0 and owners.get((row, column + 2)) is across:
            above, below = owners.get((row - 1, column + 1)), owners.get((row + 1, column + 1))
            if above is not None and above is below and above is not across:
                yield across, above


def _as_text(tiles: Tiles, style: TextStyle) -> list[str]:
    canvas = Canvas()
    half = max(2, style.width + 1)
    for (r, c), tile in tiles.items():
        is_upright = r % 2 == 1
        if is_upright:
            canvas.put(r, half * c - len(tile.word) // 2, tile.word, tile.colour)
        else:
            line = tile.word.center(2 * half - 1, " " if tile.word == "." else "─")
            canvas.put(r, half * (c - 1) + 1, line, tile.colour)
        for y, x in STICKS.points((r, c)):
            canvas.put(y, half * x, "+")
    return canvas.lines(style.paint)


STICKS: Grid = _GridOfMidpoints(
    name="sticks",
    axes=("row", "column"),
    cell_advice="one even and one odd",
    shift_advice="sticks move by two even numbers, as their coordinates are doubled",
    basis=((2, 0), (0, 2)),
    pattern={(0, 1): ((0, -1), (0, 1)), (1, 0): ((-1, 0), (1, 0))},
    side_points=1,
    crossings=_crossings,
    turn_matrices=SQUARE.turn_matrices,
    diagonals=((1, -1), (1, 1)),
    figures={
        "box": NamedFigure(
            lambda rows, columns: _edges(box(rows, columns)),
            lambda rows, columns: 2 * rows * columns + rows + columns,
            side_counts=(2,),
        ),
        "triangle": NamedFigure(lambda n: _edges(staircase(n)), lambda n: n * (n + 3)),
        "aztec": NamedFigure(lambda n: _edges(diamond(2 * n - 1)), lambda n: 4 * n * n),
    },
    sets={"tetrasticks": _TETRASTICKS},
    picture_form=PictureForm(
        marks={"-": (0, 1), "|": (1, 0)},
        phase=lambda y, x: (y % 2, x % 2),
        cell=lambda y, x: (y, x),
        advice="draw sticks as in `+-+`, with `|` between the points of two rows",
        scenery="+",
    ),
    drawing=Drawing(as_text=_as_text, row_step=(0, 52), column_step=(52, 0), room=20, pen="lines"),
)
