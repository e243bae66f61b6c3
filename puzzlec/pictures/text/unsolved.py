"""Draws an unsolved puzzle for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from puzzlec.compiler.definition import Definition
from puzzlec.compiler.space.drawing import Tile
from puzzlec.pictures.clues import clues
from puzzlec.pictures.givens import Givens
from puzzlec.pictures.palette import labels, own_colours
from puzzlec.pictures.panels import panels
from puzzlec.pictures.stock import stock_words
from puzzlec.pictures.svg.markup import visible
from puzzlec.pictures.svg.values import domain_words
from puzzlec.pictures.text.layout import laid_out, printed_width
from puzzlec.pictures.text.panel import panel_text
from puzzlec.pictures.text.reading import Reading
from puzzlec.pictures.words import written

_LINE_WIDTH, _GAP = 80, 4
_FILLED = {None: ".", True: "#", False: "x"}


def unsolved(definition: Definition, colour: bool = False) -> str:
    givens, space = Givens(definition), definition.space
    gridded, listed = panels(definition)
    words = {name: written(value) for name, value in givens.values.items()}
    blocks = [visible(definition.title)] if definition.title else []
    if space and (definition.pieces or not any(panel.is_on_region for panel in gridded)):
        blocks += [_region(definition, givens), *_side_by_side(list(_stock(definition, colour)))]
    reading = Reading(givens.values, is_solved=False)
    drawings = [panel_text(definition, panel, reading) for panel in gridded]
    rows = [
        visible(
            f"{v.name} = {words[v.name]}" if v.name in words else f"{v.name} in {domain_words(v)}"
        )
        for v in listed
    ]
    return "\n\n".join(filter(None, [*blocks, *_side_by_side(drawings), "\n".join(rows)]))


def _region(definition: Definition, givens: Givens) -> str:
    assert definition.space
    marks, rooms = clues(definition).marks, clues(definition).room_numbers
    words = {cell: _FILLED[givens.filled.get(cell)] for cell in definition.space.cells}
    tiles = {cell: Tile(word, rooms.get(cell)) for cell, word in {**words, **marks}.items()}
    return laid_out(definition.space.grid, tiles, bool(rooms))


def _stock(definition: Definition, colour: bool) -> Iterator[str]:
    assert definition.space
    grid, colours = definition.space.grid, own_colours(definition) if colour else {}
    for piece in definition.pieces:
        tile = Tile(visible(labels(definition)[piece.name]), piece.name, colours.get(piece.name))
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
