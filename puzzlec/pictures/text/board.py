"""Draws shading, lines and outlines on square cells as text.

A *spot* is a place on the grid with doubled coordinates. Point (r, c) is spot (2r, 2c), the centre
of cell (r, c) is (2r + 1, 2c + 1), and the sides lie between. Each row of spots is a line of text.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from puzzlec.compiler.space.drawing import Canvas
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.vectors import Vector, minus, plus
from puzzlec.compiler.terms import Variable
from puzzlec.pictures.margins import Margins
from puzzlec.pictures.parts import Part, between
from puzzlec.pictures.text.reading import UNKNOWN, Reading

BLOCK = "█"
_WAYS: tuple[Vector, ...] = ((-1, 0), (1, 0), (0, -1), (0, 1))
# By the bits for up, down, left and right.
_SINGLE = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"
_DOUBLE = " ║║║═╝╗╣═╚╔╠═╩╦╬"
_DOTTED = " :::............"
_ACROSS = 0b1100
_OUTSIDE = object()


class Face(NamedTuple):
    word: str
    is_solid: bool = False


def blocks(faces: Mapping[Cell, Face], margins: Margins) -> str:
    """With nothing between the cells, so that shaded ones join up."""
    width = max(len(face.word) for face in faces.values())
    width = max(3, width + 1) if width else 2
    width = max([width, *(len(str(max(runs))) + 1 for runs in margins.columns.values())])
    canvas = Canvas()
    top, left = map(min, zip(*faces))
    for r, runs in margins.rows.items():
        words = " ".join(map(str, runs))
        canvas.put(r, width * left - len(words) - 1, words)
    for c, runs in margins.columns.items():
        for r, length in enumerate(runs, top - len(runs)):
            canvas.put(r, width * c, str(length).center(width))
    for (r, c), (word, is_solid) in faces.items():
        canvas.put(
            r, width * c, word.center(width, BLOCK) if is_solid else (word or ".").center(width)
        )
    return uncoloured(canvas)


def uncoloured(canvas: Canvas) -> str:
    return "\n".join(line.rstrip() for line in canvas.lines(lambda text, colour: text))


def _centre(cell: Cell) -> Vector:
    return 2 * cell[0] + 1, 2 * cell[1] + 1


def _corner(point: Vector) -> Vector:
    return 2 * point[0], 2 * point[1]


def _point_word(variable: Variable, reading: Reading) -> str:
    value = reading.value(variable)
    if value is None:
        return UNKNOWN if reading.is_solved else ""
    if isinstance(value, bool):
        return ("●" if value else "") + reading.remark(variable).strip()
    return reading.word(variable).rstrip()


class Board:
    def __init__(
        self,
        faces: Mapping[Cell, Face],
        owners: Mapping[Cell, Hashable],
        parts: Sequence[Part],
        reading: Reading,
    ) -> None:
        """Cells with different owners have an outline between them."""
        self._faces, self._reading = faces, reading
        self._arms: dict[Vector, dict[Vector, str]] = defaultdict(dict)  # the style of each way
        self._dots: set[Vector] = set()  # shown where nothing else is
        self._words: dict[Vector, str] = {}
        kinds = {part.kind for part in parts}
        if owners:
            self._outline(owners, _DOTTED if kinds - {"points"} else _SINGLE)
        for part in parts:
            self._add(part)
        if kinds & {"fences", "points"}:
            steps = (0, 0), (0, 1), (1, 0), (1, 1)
            self._dots = {_corner(plus(cell, step)) for cell in faces for step in steps}
        elif not (owners and kinds):
            self._dots = set(map(_centre, faces))
        longest = max(map(len, [*self._words.values(), *(face.word for face in faces.values())]))
        self._half = max(2, longest // 2 + 1)  # of a cell's width

    def _add(self, part: Part) -> None:
        reading = self._reading
        if part.kind == "shapes":
            chosen = (shape for shape, own in part.variables.items() if reading.value(own))
            self._outline({cell: shape for shape in chosen for cell in shape}, _SINGLE)
            return
        for places, variable in part.variables.items():
            spots = list(map(_centre if part.kind == "lines" else _corner, places))
            value = reading.value(variable)
            if part.kind == "points":
                self._words[spots[0]] = _point_word(variable, reading)
                continue
            if value:
                self._stroke(spots[0], spots[1], _DOUBLE if value == 2 else _SINGLE)
            self._words[next(between(*spots))] = reading.line_remark(variable)

    def _stroke(self, start: Vector, end: Vector, style: str) -> None:
        for a, b in pairwise([start, *between(start, end), end]):
            self._arms[a][minus(b, a)] = self._arms[b][minus(a, b)] = style

    def _outline(self, owners: Mapping[Cell, Hashable], style: str) -> None:
        for cell, owner in owners.items():
            for way in _WAYS:
                if owners.get(plus(cell, way), _OUTSIDE) != owner:
                    side, along = plus(_centre(cell), way), way[::-1]
                    self._stroke(minus(side, along), plus(side, along), style)

    def text(self) -> str:
        """From the bottom up: dots, shading, lines and words."""
        canvas, half = Canvas(), self._half
        for y, x in self._dots:
            canvas.put(y, half * x, "·")
        self._shade(canvas)
        for (y, x), arms in self._arms.items():
            # A line covers the dotted outline that it crosses.
            solid = {way: style for way, style in arms.items() if style != _DOTTED} or arms
            styles = set(solid.values())
            style = styles.pop() if len(styles) == 1 else _SINGLE
            canvas.put(y, half * x, style[sum(1 << _WAYS.index(way) for way in solid)])
            if rightwards := arms.get((0, 1)):
                canvas.put(y, half * x + 1, rightwards[_ACROSS] * (half - 1))
        words = {_centre(cell): face.word for cell, face in self._faces.items()} | self._words
        for (y, x), word in words.items():
            canvas.put(y, half * x - (len(word) - 1) // 2, word)
        return uncoloured(canvas)

    def _shade(self, canvas: Canvas) -> None:
        """The gaps between shaded cells are filled, unless a line runs there."""
        solid = {_centre(cell) for cell, face in self._faces.items() if face.is_solid}
        inside = BLOCK * (2 * self._half - 1)
        for y, x in solid:
            left, right = self._half * (x - 1) + 1, self._half * (x + 1)
            canvas.put(y, left, inside)
            if (y, x + 2) in solid:
                canvas.put(y, right, BLOCK)
            if (y + 2, x) in solid:
                canvas.put(y + 1, left, inside)
            if {(y, x + 2), (y + 2, x), (y + 2, x + 2)} <= solid:
                canvas.put(y + 1, right, BLOCK)
