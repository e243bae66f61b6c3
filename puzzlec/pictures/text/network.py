"""Draws lines as text on a plane grid whose sides slant, such as hexagons or triangles.

The ends of the lines are *nodes*: all the cells' centres, or all their corners. Nodes take every
second line of text, and a stroke of one character joins those above to those below.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise

from puzzlec.compiler.space.drawing import Canvas
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.space import Space
from puzzlec.compiler.space.vectors import Vector
from puzzlec.pictures.parts import Part
from puzzlec.pictures.text.board import BLOCK, Face, uncoloured
from puzzlec.pictures.text.reading import Reading


def can_join(space: Space, part: Part) -> bool:
    """Only single lines between neighbours, which never cross."""
    if space.grid.has_layers or space.grid.drawing.pen != "tiles":
        return False
    if part.kind not in ("lines", "fences") or any(2 in v.domain for v in part.variables.values()):
        return False
    known = set(space.links if part.kind == "lines" else space.borders)
    return all(tuple(sorted(pair)) in known for pair in part.variables)


def network(
    space: Space, faces: Mapping[Cell, Face], parts: Sequence[Part], reading: Reading
) -> str:
    """The parts are all lines, or all fences."""
    grid = space.grid
    nodes: dict[Cell, Vector] = {cell: grid.site(cell) for cell in space.cells}
    if parts[0].kind == "fences":
        nodes = {p: (p[0] * grid.point_unit, p[1] * grid.point_unit) for p in space.corner_points}
    words = {cell: BLOCK + word if is_solid else word for cell, (word, is_solid) in faces.items()}
    layout = _Layout(space, list(nodes.values()), max(map(len, words.values())))
    canvas = Canvas()
    for site in nodes.values():
        canvas.put(*layout.place(site), "·")
    for part in parts:
        for pair, variable in part.variables.items():
            (y, x), (low, far) = sorted(layout.place(nodes[end]) for end in pair)
            middle = (y + low) // 2, (x + far) // 2
            if reading.value(variable) and y == low:
                canvas.put(y, x + 1, "─" * (far - x - 1))
            elif reading.value(variable):
                canvas.put(*middle, _slant(far - x))
            canvas.put(*middle, reading.line_remark(variable))
    for cell, word in words.items():
        y, x = layout.place(grid.site(cell))
        canvas.put(y, x - (len(word) - 1) // 2, word)
    return uncoloured(canvas)


def _slant(rightwards: int) -> str:
    if not rightwards:
        return "│"
    return "\\" if rightwards > 0 else "/"


class _Layout:
    def __init__(self, space: Space, nodes: Sequence[Vector], word_width: int) -> None:
        self._drawing = space.grid.drawing
        xs, ys = zip(*map(self._on_page, nodes))
        self._levels, self._left = sorted(set(ys)), min(xs)
        self._column = min((b - a for a, b in pairwise(sorted(set(xs)))), default=1)
        self._width = 2 + 2 * (word_width // 2)  # of a column of nodes, in characters

    def _on_page(self, site: Vector) -> tuple[float, float]:
        (row, column), down, across = site, self._drawing.row_step, self._drawing.column_step
        x, y = (round(row * a + column * b, 3) for a, b in zip(down, across))
        return x, y

    def place(self, site: Vector) -> tuple[int, int]:
        """A centre that is no node goes between two lines of nodes."""
        x, y = self._on_page(site)
        level = bisect_left(self._levels, y)
        is_node = self._levels[level] == y
        line = 2 * level if is_node else 2 * level - 1
        return line, round(self._width * (x - self._left) / self._column)
