"""Lays out one word a cell as text. The grid draws a layer; colours and stacking are added here."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from puzzlec.compiler.space.drawing import NO_TILE, TextStyle, Tile, Tiles
from puzzlec.compiler.space.grids import Cell, Grid
from puzzlec.pictures.svg.stance import layer_caption

LINE_WIDTH = 100
_GAP = 3
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_NO_COLOUR = "\x1b[0m"


@cache
def _ansi(colour: str) -> str:
    """Black on the nearest of the 216 colours that all terminals have."""
    red, green, blue = (max(0, round((part - 55) / 40)) for part in bytes.fromhex(colour[1:]))
    return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m"


def printed_width(line: str) -> int:
    return len(_COLOUR_CODE.sub("", line))


def _painted(text: str, colour: str | None) -> str:
    return _ansi(colour) + text + _NO_COLOUR if colour else text


def _captioned(caption: tuple[str, str], lines: list[str]) -> list[str]:
    """The caption and the lines, which all have one width, padded to the wider of the two."""
    own_width = printed_width(lines[0])
    width = max(own_width, *map(len, caption))
    padding = " " * (width - own_width)
    return [words.ljust(width) for words in caption] + [line + padding for line in lines]


def laid_out(grid: Grid, tiles: Tiles, outlined: bool = False) -> str:
    """Layers go side by side, from the bottom one to the top one."""
    style = TextStyle(max(len(tile.word) for tile in tiles.values()), outlined, _painted)
    layers: dict[Cell, dict[Cell, Tile]] = defaultdict(dict)
    depth = grid.dimension - 2
    for cell, tile in tiles.items():
        layers[cell[:depth]][cell[depth:]] = tile
    footprint = dict.fromkeys((cell[depth:] for cell in tiles), NO_TILE)
    drawn = [grid.drawing.as_text(footprint | layers[n], style) for n in sorted(layers)]
    if len(layers) > 1:
        heights = sorted(key[0] for key in layers)
        drawn = [_captioned(layer_caption(n, heights), own) for n, own in zip(heights, drawn)]
    return "\n".join((" " * _GAP).join(parts).rstrip() for parts in zip(*drawn))


def titled(title: str, drawing: str) -> str:
    return f"{title}:\n{drawing}" if title else drawing


def in_columns(entries: Sequence[str]) -> Iterator[str]:
    width = max(map(len, entries), default=0) + 3
    step = max(1, LINE_WIDTH // width)
    for first in range(0, len(entries), step):
        yield "".join(entry.ljust(width) for entry in entries[first : first + step]).rstrip()
