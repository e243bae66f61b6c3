"""`marks(PICTURE)`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from puzzlec.basics.words import plural
from puzzlec.compiler.evaluation.picture_strings import is_sheet_file, reading_picture
from puzzlec.compiler.evaluation.values import NUMERAL, Value, expected
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.picture_text import PictureError, Row, is_sheet, read_rows
from puzzlec.compiler.space.vectors import Cell


def marks(world: World, text: Value) -> list[tuple[Cell, int | str]]:
    """Every mark of a rectangular picture with its cell."""
    if not isinstance(text, str):
        raise expected("a picture", text)
    key = marks, id(text)
    if key not in world.remembered:  # a library reads its picture many times
        world.remembered[key] = read_marks(text, _one_column_height(world, text)), text
        world.marks[text] = dict(world.remembered[key][0])
    found: list[tuple[Cell, int | str]] = world.remembered[key][0]
    return found


def read_marks(text: str, one_column_height: int = 0) -> list[tuple[Cell, int | str]]:
    with reading_picture(text):
        rows = read_rows(text, is_sheet_file=is_sheet_file(text))
        rows = [row for row in rows if not row.is_blank]
        if is_sheet(rows):
            grid = _fields(rows)
        elif len(rows) == one_column_height:
            grid = [row.text.split() for row in rows]
        else:
            grid = _words_or_characters(rows)
        for row, own in zip(rows, grid):
            if len(own) != len(grid[0]):
                message = f"this row has {len(own)} marks, but the first has {len(grid[0])}"
                help = "give each cell a mark, such as `.`, and leave out any title or frame"
                help += "; if a mark is longer than one character, put spaces between them all"
                raise PictureError(message, row.line, help)
    values = {mark: int(mark) if NUMERAL.fullmatch(mark) else mark for mark in set().union(*grid)}
    return [
        ((row, column), values[mark])
        for row, own in enumerate(grid)
        for column, mark in enumerate(own)
    ]


def _one_column_height(world: World, text: str) -> int:
    """With no spaces to go by, `12` above `13` is words only if the region has just that shape."""
    if text in world.marks:  # the region may have been made from an earlier reading
        return len(world.marks[text])
    cells = world.region.cells if world.region else ()
    return len(cells) if all(cell == (row, 0) for row, cell in enumerate(cells)) else 0


def marks_on_rows(
    text: Value, cells: Sequence[Sequence[Cell]], scenery: str
) -> list[tuple[Cell, str]]:
    """Gives each cell of each row the next mark. A `.` that a row has no cell for is a gap."""
    if not isinstance(text, str):
        raise expected("a picture", text)
    found: list[tuple[Cell, str]] = []
    with reading_picture(text):
        rows = [row for row in read_rows(text) if not row.is_blank]
        if len(rows) != len(cells):
            message = f"the region has {plural(len(cells), 'row')}, but this has {len(rows)}"
            raise PictureError(message, None, "draw every row of the region")
        for row, own, labels in zip(rows, cells, _words_or_characters(rows, scenery)):
            kept = labels if len(labels) == len(own) else [mark for mark in labels if mark != "."]
            if len(kept) != len(own):
                message = (
                    f"this row has {plural(len(kept), 'label')} for {plural(len(own), 'cell')}"
                )
                raise PictureError(message, row.line, "give each cell of the region one label")
            found += zip(own, kept)
    return found


def _fields(rows: Sequence[Row]) -> list[list[str]]:
    for row in rows:
        if several := next((field for field in row.fields if re.search(r"[\s,]", field)), None):
            help = "put one mark in each field, and each row on its own line"
            raise PictureError(f"{several[:40]!r} is more than one mark", row.line, help)
    return [[field or "." for field in row.fields] for row in rows]


def _words_or_characters(rows: Sequence[Row], scenery: str = "") -> list[list[str]]:
    """Marks are words if any row has a space."""
    blanks = str.maketrans(dict.fromkeys(scenery, " "))
    words = [row.text.translate(blanks).split() for row in rows]
    if all(len(own) == 1 for own in words):
        return [list(own[0]) for own in words]
    return words
