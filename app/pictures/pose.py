"""Chooses which way up a solid is shown, since a spec may stack its layers along any axis."""

from __future__ import annotations

from collections.abc import Collection
from math import prod

from puzzlec.compiler.geometry.grids import CUBE, Cell, Turn, plus

# The faces that the viewer sees: the top, the front and the right.
UP, FRONT, RIGHT = (0, -1, 0), (-1, 0, 0), (0, 0, 1)


def standing(cells: Collection[Cell]) -> Turn:
    """The rotation with the least overhang and the widest base. A box stays as it is."""
    if prod(max(axis) - min(axis) + 1 for axis in zip(*cells)) == len(cells):
        return CUBE.turns[0]

    def awkwardness(turn: Turn) -> tuple[int, int, int]:
        turned = set(map(turn, cells))
        floor = max(row for _, row, _ in turned)
        base = sum(row == floor for _, row, _ in turned)
        resting = base + sum(plus(cell, UP) in turned for cell in turned)
        open_cubes = (
            c for c in turned if any(plus(c, way) not in turned for way in (UP, FRONT, RIGHT))
        )
        sight_lines = {(column + layer, column + row) for layer, row, column in open_cubes}
        return -resting, -base, -len(sight_lines)

    return min((turn for turn in CUBE.turns if not turn.reflects), key=awkwardness)
