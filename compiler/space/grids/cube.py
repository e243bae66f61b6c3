"""Cubes, in layers of squares.

The named pieces are called as in Polyform Puzzler. Stacked from layer 0 upwards, each chiral solid
is the mirror image of its namesake there.
"""

from __future__ import annotations

from itertools import product
from math import prod

from puzzlec.compiler.space.drawing import Drawing
from puzzlec.compiler.space.grid import Grid, NamedFigure
from puzzlec.compiler.space.grids.square import SQUARE
from puzzlec.compiler.space.shapes import box

_SOMA = {
    "V": "##/#.",
    "L": "###/#..",
    "T": "#./##/#.",
    "Z": ".#/##/#.",
    "a": "##/#.//.#/..",
    "b": ".#/..//##/#.",
    "p": "##/#.//#./..",
}
_SOLID_PENTACUBES = {
    "L1": "###/..#//#../...",
    "L2": "###/..#//.#./...",
    "L3": "###/..#//..#/...",
    "L4": "###/..#//.../..#",
    "J1": "#../...//###/..#",
    "J2": ".#./...//###/..#",
    "J4": ".../..#//###/..#",
    "N1": "#../...//##./.##",
    "N2": ".#./...//##./.##",
    "S1": "##./.##//#../...",
    "S2": "##./.##//.#./...",
    "T1": "#./##/#.//../#./..",
    "T2": "#./##/#.//../.#/..",
    "V1": "../##/.#//#./#./..",
    "V2": "##./.#.//.../.##",
    "Q": "##/##//#./..",
    "A": "##/.#//#./.#",
}

_TURNS_IN_A_LAYER = {
    name: ((1, 0, 0), *((0, *row) for row in matrix))
    for name, matrix in SQUARE.turn_matrices.items()
}

CUBE = Grid(
    name="cube",
    axes=("layer", "row", "column"),
    flat=SQUARE,
    shift_advice="a shape moves by (layers, rows, columns), or by (rows, columns)",
    basis=((2, 0, 0), (0, 2, 0), (0, 0, 2)),
    pattern={(1, 1, 1): tuple(product((-1, 1), repeat=3))},
    side_points=4,
    corner_cells=1,
    turn_matrices={
        **_TURNS_IN_A_LAYER,
        "mirror_layers": ((-1, 0, 0), (0, 1, 0), (0, 0, 1)),
        "third_turn": ((0, 1, 0), (0, 0, 1), (1, 0, 0)),
    },
    diagonals=((0, 1, -1), (0, 1, 1)),
    figures={
        **SQUARE.figures,
        "box": NamedFigure(box, lambda *sides: prod(sides), side_counts=(2, 3)),
    },
    sets={
        "soma": _SOMA,
        "tetracubes": {
            **SQUARE.sets["tetrominoes"],
            **{name.upper(): _SOMA[name] for name in "abp"},
        },
        "pentacubes": {**SQUARE.sets["pentominoes"], **_SOLID_PENTACUBES},
    },
    picture_form=SQUARE.picture_form,
    drawing=Drawing(
        as_text=SQUARE.drawing.as_text,
        row_step=(0, 28),
        column_step=(28, 0),
        room=25,
        solid_view="cubes",
    ),
)
