"""Draws a solution for the terminal."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from puzzlec.compiler.definition import Arrangement, Definition
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.terms import Variable
from puzzlec.pictures.palette import copy_numbers, labels, piece_colours
from puzzlec.pictures.panels import panels, written
from puzzlec.pictures.text.grids import Tile, has_outlines, laid_out

_LINE_WIDTH = 100
_DIFFERS, _UNKNOWN = "*", "?"


def drawn(
    puzzle: Definition,
    shown: Arrangement,
    colour: bool = False,
    other: Arrangement | None = None,
    empty_cells: Collection[Cell] | None = None,
) -> str:
    """Marks what differs from the other arrangement. Given the empty cells, the rest is unknown."""

    def word(variable: Variable) -> str:
        if (value := shown.variables.get(variable.name)) is None:
            return _UNKNOWN
        mark = "" if other is None else " " if other.variables[variable.name] == value else _DIFFERS
        return written(value) + mark

    blocks = [_pieces(puzzle, shown, colour, other, empty_cells)] if puzzle.pieces else []
    return "\n\n".join([*blocks, *_variables(puzzle, word)])


def _pieces(
    puzzle: Definition,
    shown: Arrangement,
    colour: bool,
    other: Arrangement | None,
    empty_cells: Collection[Cell] | None,
) -> str:
    assert puzzle.space
    grid, short = puzzle.space.grid, labels(puzzle)
    colours = piece_colours(puzzle, shown.pieces) if colour else {}
    repeats = len({placed.name for placed in shown.pieces}) < len(shown.pieces)
    large = [placed for placed in shown.pieces if len(placed.cells) > 1]
    numbers = copy_numbers(grid, large) if repeats else {}
    crowded = {placed.name for placed, number in numbers.items() if number}
    outlined = bool(crowded) and has_outlines(grid)
    shared = set((other or shown).pieces)
    blank = "" if other is None else " "
    tiles = dict.fromkeys(puzzle.space.cells, Tile("." + blank))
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
    return "\n".join([laid_out(grid, tiles, outlined), *_wrapped(legend if len(short) > 1 else [])])


def _wrapped(entries: Sequence[str]) -> Iterator[str]:
    width = max(map(len, entries), default=0) + 3
    step = max(1, _LINE_WIDTH // width)
    for first in range(0, len(entries), step):
        yield "".join(entry.ljust(width) for entry in entries[first : first + step]).rstrip()


def _variables(puzzle: Definition, word: Callable[[Variable], str]) -> Iterator[str]:
    gridded, listed = panels(puzzle)
    for title, grid, variables, _ in gridded:
        tiles = {cell: Tile(word(variable)) for cell, variable in variables.items()}
        yield f"{title}:\n" * bool(title) + laid_out(grid, tiles)
    if listed:
        width = max(len(variable.name) for variable in listed)
        rows = [f"{variable.name:{width}} = {word(variable)}".rstrip() for variable in listed]
        yield "\n".join(rows if len(rows) <= 20 else _wrapped(rows))
