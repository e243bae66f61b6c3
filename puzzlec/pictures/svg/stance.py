"""Which way up a solid is.

Its first layer lies on the table and each later one lies on the one before. A layer is drawn as
seen from above, so its last row is nearest to the viewer. Every picture keeps to this: to read any
one axis the other way would give the mirror image, which the same pieces may be unable to make.
"""

from __future__ import annotations

from collections.abc import Collection, Set
from math import prod

from puzzlec.compiler.space.grids import Cell, Turn, plus
from puzzlec.compiler.space.grids.cube import CUBE

# The faces that the viewer sees, as steps in (layer, row, column).
UP, FRONT, RIGHT = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_ROTATIONS = [turn for turn in CUBE.turns if not turn.reflects]


def layer_caption(layer: int, layers: Collection[int]) -> tuple[str, str]:
    """The layer's name, and its place if it is at either end of the stack."""
    places = {min(layers): "(bottom)", max(layers): "(top)"}
    return f"layer {layer}", places.get(layer, "")


def standing(cells: Collection[Cell]) -> Turn:
    """The rotation with the least overhang. It keeps the bottom layer down if that is as steady."""
    if prod(max(axis) - min(axis) + 1 for axis in zip(*cells)) == len(cells):
        return CUBE.turns[0]

    def awkwardness(turn: Turn) -> tuple[int, ...]:
        turned = set(map(turn, cells))
        return _overhang(turned), _tips_over(turn), -len(_base(turned)), _hidden_faces(turned)

    return min(_ROTATIONS, key=awkwardness)


def clearest(cells: Collection[Cell]) -> Turn:
    """The rotation in which a piece hides the least of itself, so that its hand can be told."""

    def awkwardness(turn: Turn) -> tuple[int, ...]:
        turned = set(map(turn, cells))
        return (
            -_cubes_in_sight(turned),
            _hidden_faces(turned),
            _overhang(turned),
            -len(_base(turned)),
        )

    return min(_ROTATIONS, key=awkwardness)


def stance_caption(cells: Collection[Cell], turn: Turn) -> str:
    """How a view of the whole solid stands to its layers. A flat one needs no caption."""
    layers = {layer for layer, _, _ in cells}
    if _tips_over(turn):
        return "turned to stand steady"
    return f"layer {min(layers)} at the bottom" if len(layers) > 1 else ""


def _tips_over(turn: Turn) -> bool:
    return turn(UP) != UP


def _base(cells: Set[Cell]) -> list[Cell]:
    floor = min(layer for layer, _, _ in cells)
    return [cell for cell in cells if cell[0] == floor]


def _overhang(cells: Set[Cell]) -> int:
    """How many cubes rest neither on the table nor on another cube."""
    return len(cells) - len(_base(cells)) - sum(plus(cell, UP) in cells for cell in cells)


def _sight_line(cell: Cell) -> tuple[int, int]:
    """The same for cubes that lie exactly behind one another."""
    layer, row, column = cell
    return row - layer, column - layer


def _cubes_in_sight(cells: Set[Cell]) -> int:
    open_cubes = (c for c in cells if any(plus(c, way) not in cells for way in (UP, FRONT, RIGHT)))
    return len(set(map(_sight_line, open_cubes)))


def _hidden_faces(cells: Set[Cell]) -> int:
    """How many outer faces look towards the viewer but lie at least partly behind another cube."""
    nearest = {_sight_line(cell): cell for cell in sorted(cells)}

    def is_blocked(place: Cell) -> bool:
        """Whether a cube is there, or between there and the viewer."""
        cube = nearest.get(_sight_line(place))
        return cube is not None and cube >= place

    hidden = 0
    for normal, u, v in ((UP, FRONT, RIGHT), (FRONT, RIGHT, UP), (RIGHT, UP, FRONT)):
        for cover in {plus(cell, normal) for cell in cells} - cells:
            in_the_way = (cover, plus(cover, u), plus(cover, v), plus(cover, plus(u, v)))
            hidden += any(map(is_blocked, in_the_way))
    return hidden
