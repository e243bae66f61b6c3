"""Lays out one word a cell as text, on each grid."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from puzzlec.compiler.geometry.grids import CUBE, HEX, SQUARE, STICKS, TRIANGLE, Cell, Grid

_JOINTS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # by the bits for up, down, left and right
_GAP = 3


class Tile(NamedTuple):
    word: str
    owner: Hashable = None  # cells with different owners have an outline between them
    colour: str | None = None  # "#RRGGBB"


Tiles = Mapping[Cell, Tile]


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


def _ansi(colour: str | None) -> str:
    """Black on the nearest of the 216 colours that all terminals have."""
    if colour is None:
        return "\x1b[0m"
    red, green, blue = (max(0, round((part - 55) / 40)) for part in bytes.fromhex(colour[1:]))
    return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m"


def _squares(tiles: Tiles, width: int, outlined: bool, canvas: Canvas) -> None:
    if not outlined:
        for (r, c), tile in tiles.items():
            canvas.put(r, (width + 1) * c, tile.word.rjust(width) + " ", tile.colour)
        return
    step, outside = max(width + 2, 4), Tile("", "outside")
    for r, c in {(r + dr, c + dc) for r, c in tiles for dr in (0, 1) for dc in (0, 1)}:
        nw, ne, sw, se = (tiles.get((r + dr, c + dc), outside) for dr in (-1, 0) for dc in (-1, 0))
        up, down, left, right = (
            a.owner != b.owner for a, b in ((nw, ne), (sw, se), (nw, sw), (ne, se))
        )
        joint = _JOINTS[up + 2 * down + 4 * left + 8 * right]
        canvas.put(2 * r, step * c, joint, se.colour if joint == " " else None)
        canvas.put(2 * r, step * c + 1, " ─"[right] * (step - 1), None if right else se.colour)
        canvas.put(2 * r + 1, step * c, " │"[down], None if down else se.colour)
        canvas.put(2 * r + 1, step * c + 1, se.word.center(step - 1), se.colour)


def _hexagons(tiles: Tiles, width: int, outlined: bool, canvas: Canvas) -> None:
    half = (width + 4) // 2
    for (r, c), tile in tiles.items():
        canvas.put(r, half * (2 * c + r), tile.word.center(2 * half), tile.colour)


def _triangles(tiles: Tiles, width: int, outlined: bool, canvas: Canvas) -> None:
    """A triangle is a few lines high and twice as many characters wide."""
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


def _sticks(tiles: Tiles, width: int, outlined: bool, canvas: Canvas) -> None:
    half = max(2, width + 1)
    for (r, c), tile in tiles.items():
        if r % 2:
            canvas.put(r, half * c - len(tile.word) // 2, tile.word, tile.colour)
        else:
            line = tile.word.center(2 * half - 1, " " if tile.word == "." else "─")
            canvas.put(r, half * (c - 1) + 1, line, tile.colour)
        for y, x in STICKS.points((r, c)):
            canvas.put(y, half * x, "+")


_LAYOUTS: dict[Grid, Callable[[Tiles, int, bool, Canvas], None]] = {
    SQUARE: _squares,
    CUBE: _squares,
    HEX: _hexagons,
    TRIANGLE: _triangles,
    STICKS: _sticks,
}


def has_outlines(grid: Grid) -> bool:
    return grid in (SQUARE, TRIANGLE)


def laid_out(grid: Grid, tiles: Tiles, outlined: bool = False) -> str:
    """Layers go side by side."""
    width = max(len(tile.word) for tile in tiles.values())
    layers: dict[Cell, dict[Cell, Tile]] = defaultdict(dict)
    depth = grid.dimension - 2
    for cell, tile in tiles.items():
        layers[cell[:depth]][cell[depth:]] = tile
    footprint = dict.fromkeys((cell[depth:] for cell in tiles), Tile("", "outside"))
    panels = []
    for layer in sorted(layers):
        canvas = Canvas()
        _LAYOUTS[grid](footprint | layers[layer], width, outlined, canvas)
        panels.append(canvas.lines())
    return "\n".join((" " * _GAP).join(parts).rstrip() for parts in zip(*panels))
