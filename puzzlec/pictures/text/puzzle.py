"""Draws an unsolved puzzle for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from puzzlec.compiler.definition import Definition
from puzzlec.pictures.givens import Givens
from puzzlec.pictures.palette import labels, own_colours
from puzzlec.pictures.panels import panels, written
from puzzlec.pictures.stock import stock_words
from puzzlec.pictures.svg.markup import visible
from puzzlec.pictures.svg.values import domain_words
from puzzlec.pictures.text.grids import Tile, laid_out, printed_width

_LINE_WIDTH, _GAP = 80, 4
_FILLED = {None: ".", True: "#", False: "x"}


def unsolved(puzzle: Definition, colour: bool = False) -> str:
    givens, space = Givens(puzzle), puzzle.space
    gridded, listed = panels(puzzle)
    words = {name: written(value) for name, value in givens.values.items()}
    blocks = [visible(puzzle.title)] if puzzle.title else []
    if space and (puzzle.pieces or not any(panel.is_on_board for panel in gridded)):
        tiles = {cell: Tile(_FILLED[givens.filled.get(cell)]) for cell in space.cells}
        blocks += [laid_out(space.grid, tiles), *_side_by_side(list(_stock(puzzle, colour)))]
    drawings = []
    for title, grid, variables, _ in gridded:
        tiles = {cell: Tile(words.get(own.name, ".")) for cell, own in variables.items()}
        drawings.append(f"{title}:\n" * bool(title) + laid_out(grid, tiles))
    rows = [
        visible(
            f"{v.name} = {words[v.name]}" if v.name in words else f"{v.name} in {domain_words(v)}"
        )
        for v in listed
    ]
    return "\n\n".join(filter(None, [*blocks, *_side_by_side(drawings), "\n".join(rows)]))


def _stock(puzzle: Definition, colour: bool) -> Iterator[str]:
    assert puzzle.space
    grid, colours = puzzle.space.grid, own_colours(puzzle) if colour else {}
    for piece in puzzle.pieces:
        tile = Tile(visible(labels(puzzle)[piece.name]), piece.name, colours.get(piece.name))
        heading = f"{visible(piece.name)}: {stock_words(grid, piece)}".rstrip()
        yield f"{heading}\n{laid_out(grid, dict.fromkeys(piece.shape, tile))}"


def _side_by_side(drawings: Sequence[str]) -> Iterator[str]:
    band: list[str] = []
    for drawing in drawings:
        lines = drawing.split("\n")
        left = max(map(printed_width, band), default=-_GAP) + _GAP
        if band and left + max(map(printed_width, lines)) > _LINE_WIDTH:
            yield "\n".join(band)
            band, left = [], 0
        pairs = zip_longest(band, lines, fillvalue="")
        band = [(old + " " * (left - printed_width(old)) + new).rstrip() for old, new in pairs]
    yield "\n".join(band)
