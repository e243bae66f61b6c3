"""Draws placed pieces for the terminal, with the region's marks and rooms."""

from __future__ import annotations

from collections.abc import Collection

from puzzlec.compiler.definition import Arrangement, Definition
from puzzlec.compiler.space.drawing import NO_TILE, Tile
from puzzlec.compiler.space.grids import Cell
from puzzlec.pictures.clues import clues
from puzzlec.pictures.palette import copy_numbers, labels, piece_colours
from puzzlec.pictures.text.layout import in_columns, laid_out
from puzzlec.pictures.text.reading import DIFFERS, UNKNOWN


def pieces_text(
    definition: Definition,
    shown: Arrangement,
    colour: bool,
    other: Arrangement | None,
    empty_cells: Collection[Cell] | None,
) -> str:
    assert definition.space
    space, short = definition.space, labels(definition)
    colours = piece_colours(definition, shown.pieces) if colour else {}
    marks, rooms = clues(definition).marks, clues(definition).room_numbers
    can_outline = space.grid.drawing.text_has_outlines
    has_rooms = can_outline and bool(rooms)
    # Where every cell is covered, outlines show the pieces and leave the cells to the clues.
    needs_labels = has_rooms or definition.partial or other or empty_cells is not None
    is_bare = bool(marks) and not needs_labels
    repeats = len({placed.name for placed in shown.pieces}) < len(shown.pieces)
    large = [placed for placed in shown.pieces if len(placed.cells) > 1]
    numbers = copy_numbers(space, large) if repeats else {}
    crowded = {placed.name for placed, number in numbers.items() if number}
    outlined = is_bare or (bool(crowded) and can_outline and not has_rooms)
    shared = set((other or shown).pieces)
    blank = "" if other is None else " "
    tiles = dict.fromkeys(space.cells, Tile("." + blank))
    if empty_cells is not None:
        tiles.update({cell: Tile(UNKNOWN) for cell in tiles if cell not in empty_cells})
    for placed in shown.pieces:
        word = short[placed.name]
        if placed.name in crowded and not outlined:
            word += str(numbers[placed] + 1)
        word += blank if placed in shared else DIFFERS
        tile = Tile("" if is_bare else word, placed, colours.get(placed))
        tiles.update(dict.fromkeys(placed.cells, tile))
    for cell, mark in marks.items():
        tiles[cell] = _marked(tiles.get(cell, NO_TILE), mark)
    if has_rooms:
        tiles = {cell: tile._replace(owner=rooms.get(cell)) for cell, tile in tiles.items()}
    used = dict.fromkeys(placed.name for placed in shown.pieces)
    legend = [f"{short[name]} = {name}" for name in used if short[name] != name]
    lines = [laid_out(space.grid, tiles, outlined or has_rooms)]
    if len(short) > 1 and not is_bare:
        lines += in_columns(legend)
    return "\n".join(lines)


def _marked(tile: Tile, mark: str) -> Tile:
    """The mark follows a label, and replaces the dot of an empty cell."""
    label = tile.word.rstrip(DIFFERS + " ")
    return tile._replace(word=label.removeprefix(".") + mark + tile.word.removeprefix(label))
