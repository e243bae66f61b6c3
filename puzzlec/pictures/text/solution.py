"""Draws a solution for the terminal."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from puzzlec.compiler.definition import Arrangement, Definition
from puzzlec.compiler.space.drawing import Tile
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.terms import Variable
from puzzlec.pictures.palette import copy_numbers, labels, piece_colours
from puzzlec.pictures.panels import panels, written
from puzzlec.pictures.text.layout import laid_out, titled

_LINE_WIDTH = 100
_DIFFERS, _UNKNOWN = "*", "?"


def drawn(
    definition: Definition,
    shown: Arrangement,
    colour: bool = False,
    other: Arrangement | None = None,
    empty_cells: Collection[Cell] | None = None,
) -> str:
    """Marks what differs from the other arrangement. Given the empty cells, the rest is unknown."""

    def word(variable: Variable) -> str:
        if (value := shown.variables.get(variable.name)) is None:
            return _UNKNOWN
        if other is None:
            return written(value)
        return written(value) + (" " if other.variables[variable.name] == value else _DIFFERS)

    blocks = [_pieces(definition, shown, colour, other, empty_cells)] if definition.pieces else []
    return "\n\n".join([*blocks, *_variables(definition, word)])


def _pieces(
    definition: Definition,
    shown: Arrangement,
    colour: bool,
    other: Arrangement | None,
    empty_cells: Collection[Cell] | None,
) -> str:
    assert definition.space
    space, short = definition.space, labels(definition)
    colours = piece_colours(definition, shown.pieces) if colour else {}
    repeats = len({placed.name for placed in shown.pieces}) < len(shown.pieces)
    large = [placed for placed in shown.pieces if len(placed.cells) > 1]
    numbers = copy_numbers(space, large) if repeats else {}
    crowded = {placed.name for placed, number in numbers.items() if number}
    outlined = bool(crowded) and space.grid.drawing.text_has_outlines
    shared = set((other or shown).pieces)
    blank = "" if other is None else " "
    tiles = dict.fromkeys(space.cells, Tile("." + blank))
    if empty_cells is not None:
        tiles.update({cell: Tile(_UNKNOWN) for cell in tiles if cell not in empty_cells})
    for placed in shown.pieces:
        word = short[placed.name]
        if placed.name in crowded and not outlined:
            word += str(numbers[placed] + 1)
        word += blank if placed in shared else _DIFFERS
        tiles.update(dict.fromkeys(placed.cells, Tile(word, placed, colours.get(placed))))
    used = dict.fromkeys(placed.name for placed in shown.pieces)
    legend = [f"{short[name]} = {name}" for name in used if short[name] != name]
    lines = [laid_out(space.grid, tiles, outlined)]
    if len(short) > 1:
        lines += _wrapped(legend)
    return "\n".join(lines)


def _wrapped(entries: Sequence[str]) -> Iterator[str]:
    width = max(map(len, entries), default=0) + 3
    step = max(1, _LINE_WIDTH // width)
    for first in range(0, len(entries), step):
        yield "".join(entry.ljust(width) for entry in entries[first : first + step]).rstrip()


def _variables(definition: Definition, word: Callable[[Variable], str]) -> Iterator[str]:
    gridded, listed = panels(definition)
    for title, space, variables, _ in gridded:
        tiles = {cell: Tile(word(variable)) for cell, variable in variables.items()}
        yield titled(title, laid_out(space.grid, tiles))
    if listed:
        width = max(len(variable.name) for variable in listed)
        rows = [f"{variable.name:{width}} = {word(variable)}".rstrip() for variable in listed]
        yield "\n".join(rows if len(rows) <= 20 else _wrapped(rows))
