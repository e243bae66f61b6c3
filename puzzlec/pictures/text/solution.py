"""Draws a solution for the terminal."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from puzzlec.compiler.definition import Arrangement, Definition
from puzzlec.compiler.space.grids import Cell
from puzzlec.pictures.panels import panels
from puzzlec.pictures.text.layout import in_columns
from puzzlec.pictures.text.panel import panel_text
from puzzlec.pictures.text.pieces import pieces_text
from puzzlec.pictures.text.reading import Reading


def drawn(
    definition: Definition,
    shown: Arrangement,
    colour: bool = False,
    other: Arrangement | None = None,
    empty_cells: Collection[Cell] | None = None,
) -> str:
    """Marks what differs from the other arrangement. Given the empty cells, the rest is unknown."""

    reading = Reading(shown.variables, other.variables if other else None)
    blocks = (
        [pieces_text(definition, shown, colour, other, empty_cells)] if definition.pieces else []
    )
    return "\n\n".join([*blocks, *_variables(definition, reading)])


def _variables(definition: Definition, reading: Reading) -> Iterator[str]:
    gridded, listed = panels(definition)
    for panel in gridded:
        yield panel_text(definition, panel, reading)
    if listed:
        width = max(len(variable.name) for variable in listed)
        rows = [
            f"{variable.name:{width}} = {reading.word(variable)}".rstrip() for variable in listed
        ]
        yield "\n".join(rows if len(rows) <= 20 else in_columns(rows))
