"""What a grid says about how it is drawn, and a canvas for laying it out as text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from puzzlec.compiler.space.vectors import Cell

Point = tuple[float, float]  # on the page: to the right, and down
Paint = Callable[[str, str | None], str]  # puts text on a colour, if there is one


class Tile(NamedTuple):
    word: str
    owner: Hashable = None  # cells with different owners have an outline between them
    colour: str | None = None  # "#RRGGBB"


Tiles = Mapping[Cell, Tile]
NO_TILE = Tile("", "outside")


class TextStyle(NamedTuple):
    width: int  # of the longest word
    outlined: bool
    paint: Paint


@dataclass(frozen=True, kw_only=True)
class Drawing:
    as_text: Callable[[Tiles, TextStyle], list[str]]  # one layer, as lines of equal width
    text_has_outlines: bool = False  # otherwise copies that touch are told apart by numbers
    row_step: Point  # in SVG, from a cell to the same kind of cell in the next row
    column_step: Point
    room: float  # the width that a cell has for a word in SVG
    pen: Literal["tiles", "lines"] = "tiles"  # a cell is a convex polygon, or joins two points
    solid_view: Literal["cubes"] | None = None  # shown beside the layers


class Canvas:
    """Characters at any (y, x). Later ones cover earlier ones."""

    def __init__(self) -> None:
        self._rows: dict[int, dict[int, tuple[str, str | None]]] = defaultdict(dict)

    def put(self, y: int, x: int, text: str, colour: str | None = None) -> None:
        for place, character in enumerate(text, x):
            self._rows[y][place] = (character, colour)

    def lines(self, paint: Paint) -> list[str]:
        """Padded to one width."""
        left = min(min(row) for row in self._rows.values())
        right = max(max(row) for row in self._rows.values()) + 1
        lines = []
        for y in range(min(self._rows), max(self._rows) + 1):
            row = self._rows.get(y, {})
            marks = [row.get(x, (" ", None)) for x in range(left, right)]
            stretches = [
                paint("".join([character for character, _ in stretch]), colour)
                for colour, stretch in groupby(marks, itemgetter(1))
            ]
            lines.append("".join(stretches))
        return lines
