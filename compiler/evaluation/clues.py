"""`marks(PICTURE)`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from puzzlec.compiler.evaluation.picture_strings import is_sheet_file, reading_picture
from puzzlec.compiler.evaluation.values import NUMERAL, Value, expected
from puzzlec.compiler.space.picture_text import PictureError, Row, is_sheet, read_rows


def marks(text: Value) -> list[tuple[tuple[int, int], int | str]]:
    """Every mark of a rectangular picture with its cell."""
    if not isinstance(text, str):
        raise expected("a picture", text)
    with reading_picture(text):
        rows = read_rows(text, is_sheet_file=is_sheet_file(text))
        rows = [row for row in rows if not row.is_blank]
        grid = _fields(rows) if is_sheet(rows) else _words_or_characters(rows)
        for row, own in zip(rows, grid):
            if len(own) != len(grid[0]):
                message = f"this row has {len(own)} marks, but the first has {len(grid[0])}"
                help = "give each cell a mark, such as `.`, and leave out any title or frame"
                raise PictureError(message, row.line, help)
    return [
        ((row, column), int(mark) if NUMERAL.fullmatch(mark) else mark)
        for row, own in enumerate(grid)
        for column, mark in enumerate(own)
    ]


def _fields(rows: Sequence[Row]) -> list[list[str]]:
    for row in rows:
        if several := next((field for field in row.fields if re.search(r"[\s,]", field)), None):
            help = "put one mark in each field, and each row on its own line"
            raise PictureError(f"{several[:40]!r} is more than one mark", row.line, help)
    return [[field or "." for field in row.fields] for row in rows]


def _words_or_characters(rows: Sequence[Row]) -> list[list[str]]:
    """Marks are words if any row has a space."""
    words = [row.text.split() for row in rows]
    if all(len(own) == 1 for own in words):
        return [list(own[0]) for own in words]
    return words
