"""Draws one panel for the terminal, and lists what its grid cannot show there."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from textwrap import fill

from puzzlec.compiler.definition import Definition
from puzzlec.compiler.space.drawing import Tile
from puzzlec.compiler.space.grids import DEFAULT_GRID, Cell
from puzzlec.compiler.space.space import Space
from puzzlec.pictures.givens import givens_of, has_regions
from puzzlec.pictures.margins import Margins, margins
from puzzlec.pictures.panels import Panel
from puzzlec.pictures.parts import Part, are_disjoint
from puzzlec.pictures.text.board import BLOCK, Board, Face, blocks
from puzzlec.pictures.text.layout import LINE_WIDTH, laid_out, titled
from puzzlec.pictures.text.network import can_join, network
from puzzlec.pictures.text.reading import DIFFERS, GIVEN_OFF, UNKNOWN, Reading


def panel_text(definition: Definition, panel: Panel, reading: Reading) -> str:
    owners: Mapping[Cell, Hashable] = panel.clues.room_numbers
    if reading.is_solved and has_regions(definition, panel):
        owners = {cell: reading.value(variable) for cell, variable in panel.variables.items()}
    if panel.kinds == {"values"} and not panel.marks:
        tiles = {c: Tile(reading.word(v), owners.get(c)) for c, v in panel.variables.items()}
        return titled(panel.title, laid_out(panel.space.grid, tiles, bool(owners)))
    drawn: list[Part] = []
    lists = []
    for part in panel.parts:
        if _can_draw(panel.space, part, reading):
            drawn.append(part)
        else:
            lists.append(_listed(part, reading))
    if drawn or panel.marks or not reading.is_solved:
        runs = margins(givens_of(definition), panel)
        lists.insert(0, titled(panel.title, _drawing(panel, drawn, owners, runs, reading)))
    return "\n".join(filter(None, lists))


def _drawing(
    panel: Panel,
    parts: Sequence[Part],
    owners: Mapping[Cell, Hashable],
    runs: Margins,
    reading: Reading,
) -> str:
    space = panel.space
    faces = {cell: _face(panel, cell, reading) for cell in (*space.cells, *panel.walls)}
    strokes = [part for part in parts if part.kind not in ("values", "shading")]
    if space.grid is DEFAULT_GRID:
        if strokes or owners:
            return Board(faces, owners, strokes, reading).text()
        return blocks(faces, runs)
    if strokes:
        return network(space, faces, strokes, reading)
    tiles = {
        cell: Tile(BLOCK + (word or BLOCK) if is_solid else word or ".", owners.get(cell))
        for cell, (word, is_solid) in faces.items()
    }
    return laid_out(space.grid, tiles, bool(owners))


def _can_draw(space: Space, part: Part, reading: Reading) -> bool:
    if part.kind in ("values", "shading"):
        return True
    if space.grid is not DEFAULT_GRID:
        return can_join(space, part)
    if part.kind == "shapes":  # an outline has no place for a remark
        own = part.variables
        has_remarks = reading.others is not None or any(map(reading.is_unknown, own.values()))
        return not has_remarks and are_disjoint([s for s, v in own.items() if reading.value(v)])
    if part.kind in ("lines", "fences"):
        return all(a[0] == b[0] or a[1] == b[1] for a, b in part.variables)
    return part.kind == "points"


def _face(panel: Panel, cell: Cell, reading: Reading) -> Face:
    """Beside walls, which are solid, a shaded cell is a dot."""
    mark = panel.marks.get(cell, "")
    if cell in panel.walls:
        return Face(mark if mark != "#" else "", is_solid=True)
    value, shade = panel.variables.get(cell), panel.shading.get(cell)
    word = reading.word(value).rstrip() if value else mark
    if shade is None:
        return Face(word)
    is_shaded = reading.value(shade)
    if is_shaded and panel.walls:
        word += "●"
    elif is_shaded is False and not reading.is_solved:
        word = word or GIVEN_OFF
    if reading.is_unknown(shade):
        word += UNKNOWN
    elif reading.differs(shade):
        word = word.removesuffix(DIFFERS) + DIFFERS
    return Face(word, bool(is_shaded) and not panel.walls)


def _listed(part: Part, reading: Reading) -> str:
    """Only the elements that are on, or that may be."""
    entries = []
    for places, variable in part.variables.items():
        value = reading.value(variable)
        if reading.is_unknown(variable):
            entries.append(part.entry(places, value) + UNKNOWN)
        elif value is not None and (entry := part.entry(places, value)):
            entries.append(entry + reading.remark(variable).strip())
    if not entries and not reading.is_solved:
        return ""
    words = f"{part.title}: {' '.join(entries) or 'none'}"
    return fill(
        words, LINE_WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
