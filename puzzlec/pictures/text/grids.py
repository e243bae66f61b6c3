"""Lays out one word a cell as text, on each grid."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from puzzlec.compiler.space.grids import CUBE, HEX, SQUARE, STICKS, TRIANGLE, Cell, Grid
from puzzlec.pictures.svg.pose import layer_caption

_JOINTS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # by the bits for up, down, left and right
_GAP = 3
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")


class Tile(NamedTuple):
    word: str
    owner: Hashable = None  # cells with different owners have an outline between them
    colour: str | None = None  # "#RRGGBB"


Tiles = Mapping[Cell, Tile]
_OUTSIDE = Tile("", "outside")


class Canvas:
    def __init__(self) -> None:
        self.rows: dict[int, dict[int, tuple[str, str | None]]] = defaultdict(dict)

    def put(self, y: int, x: int, text: str, colour: str | None = None) -> None:
        for place, character in enumerate(text, x):
            self.rows[y][place] = (character, colour)

    def lines(self) -> list[str]:
        """Padded to one width."""
        left = min(min(row) for row in self.rows.values())
        right = max(max(row) for row in self.rows.values()) + 1
        lines = []
        for y in range(min(self.rows), max(self.rows) + 1):
            row, line, current = self.rows.get(y, {}), [], None
            for x in range(left, right):
                character, colour = row.get(x, (" ", None))
                line += [_ansi(colour) if colour != current else "", character]
                current = colour
            lines.append("".join(line) + (_ansi(None) if current else ""))
        return lines


@cache
def _ansi(colour: str | None) -> str:
    """Black on the nearest of the 216 colours that all terminals have."""
    if colour is None:
        return "\x1b[0m"
    red, green, blue = (max(0, round((part - 55) / 40)) for part in bytes.fromhex(colour[1:]))
    return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m"


def printed_width(line: str) -> int:
    return len(_COLOUR_CODE.sub("", line))


def _painted(text: str, colour: str | None) -> str:
    return _ansi(colour) + text + _ansi(None) if colour else text


def _squares(tiles: Tiles, width: int, outlined: bool) -> list[str]:
    """Long listings are mostly of squares, so these go a row at a time and need no canvas."""
    rows, columns = (range(min(axis), max(axis) + 1 + outlined) for axis in zip(*tiles))
    table = [[tiles.get((r, c), _OUTSIDE) for c in columns] for r in rows]
    if not outlined:
        return [
            "".join([_painted(f"{word:>{width}} ", colour) for word, _, colour in row])
            for row in table
        ]
    inner, lines = max(width + 1, 3), []
    for above, row in pairwise([[_OUTSIDE] * len(columns), *table]):
        tops, middles = [], []
        north_west = west = _OUTSIDE.owner
        for (_, north, _), (word, own, colour) in zip(above, row):
            down, right = west != own, north != own
            joint = _JOINTS[(north_west != north) + 2 * down + 4 * (north_west != west) + 8 * right]
            tops += [joint if joint != " " else _painted(" ", colour)]
            tops += ["─" * inner if right else _painted(" " * inner, colour)]
            middles += [
                "│" if down else _painted(" ", colour),
                _painted(word.center(inner), colour),
            ]
            north_west, west = north, own
        lines += ["".join(tops), "".join(middles)]
    return lines[:-1]


def _hexagons(tiles: Tiles, width: int, outlined: bool) -> list[str]:
    canvas = Canvas()
    half = (width + 4) // 2
    for (r, c), tile in tiles.items():
        canvas.put(r, half * (2 * c + r), tile.word.center(2 * half), tile.colour)
    return canvas.lines()


def _triangles(tiles: Tiles, width: int, outlined: bool) -> list[str]:
    """A triangle is a few lines high and twice as many characters wide."""
    canvas = Canvas()
    side = max(3, width // 2 + 2 + width % 2)
    for (r, c, down), tile in tiles.items():
        middle = side * (2 * c + down - r)
        for line in range(side):
            reach = side - 1 - line if down else line
            word = tile.word if reach == side - 2 else ""
            canvas.put(side * r + line, middle - reach, word.center(2 * reach), tile.colour)
    for cell, tile in tiles.items():
        r, c, down = cell
        middle = side * (2 * c + down - r)
        left, right, level = (
            other not in tiles or tile.owner is None or tiles[other].owner != tile.owner
            for other in (
                (r, c - 1 + down, 1 - down),
                (r, c + down, 1 - down),
                (r + 1 - 2 * down, c, 1 - down),
            )
        )
        for line in range(side):
            reach, y = side - 1 - line if down else line, side * r + line
            canvas.put(
                y, middle - reach - 1, "/\\"[down] if left else " ", None if left else tile.colour
            )
            canvas.put(
                y, middle + reach, "\\/"[down] if right else " ", None if right else tile.colour
            )
        if level and not (down and (r - 1, c, 0) in tiles):
            y = side * r - 1 if down else side * r + side - 1
            canvas.put(y, middle - side + 1, "_" * (2 * side - 2), None if down else tile.colour)
    return canvas.lines()


def _sticks(tiles: Tiles, width: int, outlined: bool) -> list[str]:
    canvas = Canvas()
    half = max(2, width + 1)
    for (r, c), tile in tiles.items():
        if r % 2:
            canvas.put(r, half * c - len(tile.word) // 2, tile.word, tile.colour)
        else:
            line = tile.word.center(2 * half - 1, " " if tile.word == "." else "─")
            canvas.put(r, half * (c - 1) + 1, line, tile.colour)
        for y, x in STICKS.points((r, c)):
            canvas.put(y, half * x, "+")
    return canvas.lines()


_LAYOUTS: dict[Grid, Callable[[Tiles, int, bool], list[str]]] = {
    SQUARE: _squares,
    CUBE: _squares,
    HEX: _hexagons,
    TRIANGLE: _triangles,
    STICKS: _sticks,
}


def has_outlines(grid: Grid) -> bool:
    return grid in (SQUARE, TRIANGLE)


def _captioned(caption: tuple[str, str], lines: list[str]) -> list[str]:
    """The caption and the lines, which all have one width, padded to the wider of the two."""
    own_width = printed_width(lines[0])
    width = max(own_width, *map(len, caption))
    padding = " " * (width - own_width)
    return [words.ljust(width) for words in caption] + [line + padding for line in lines]


def laid_out(grid: Grid, tiles: Tiles, outlined: bool = False) -> str:
    """Layers go side by side, from the bottom one to the top one."""
    width = max(len(tile.word) for tile in tiles.values())
    layers: dict[Cell, dict[Cell, Tile]] = defaultdict(dict)
    depth = grid.dimension - 2
    for cell, tile in tiles.items():
        layers[cell[:depth]][cell[depth:]] = tile
    footprint = dict.fromkeys((cell[depth:] for cell in tiles), _OUTSIDE)
    panels = [_LAYOUTS[grid](footprint | layers[n], width, outlined) for n in sorted(layers)]
    if len(layers) > 1:
        heights = sorted(key[0] for key in layers)
        panels = [_captioned(layer_caption(n, heights), own) for n, own in zip(heights, panels)]
    return "\n".join((" " * _GAP).join(parts).rstrip() for parts in zip(*panels))
