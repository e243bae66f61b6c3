"""The bank of pieces that ends a Statue Park address."""

from __future__ import annotations

from collections import Counter

from puzzlec.genres import statements
from puzzlec.genres.cursor import DIGITS, Cursor
from puzzlec.genres.encodings import numbered_parts
from puzzlec.genres.statements import Shape

_PRESETS = {
    "p": "pieces pentominoes",
    "t": "pieces tetrominoes",
    "d": "pieces tetrominoes copies 2",
}
_EMPTY_PRESET = "z"


def bank(cursor: Cursor) -> list[str]:
    """Its statements. Equal pieces become copies, or swapping them would count as a solution."""
    start = cursor.place
    cursor.take("/")
    if cursor.skip("/"):
        preset = cursor.take("".join(_PRESETS) + _EMPTY_PRESET)
        if preset == _EMPTY_PRESET:
            raise cursor.impossible("an empty bank of pieces", start)
        return [_PRESETS[preset]]
    count = cursor.count("the number of pieces")
    return statements.pieces(Counter(_standard_pose(_piece(cursor)) for _ in range(count)))


def _piece(cursor: Cursor) -> Shape:
    """A width, a height, and five cells to a character. Zeros at the end are left out."""
    start = cursor.place
    width, height = cursor.number(36), cursor.number(36)
    bits = ""
    while not cursor.at_end and cursor.peek() != "/":
        bits += f"{DIGITS.index(cursor.take(DIGITS[:32])):05b}"
    cells = [divmod(place, width or 1) for place, bit in enumerate(bits) if bit == "1"]
    rows, columns = {row for row, _ in cells}, {column for _, column in cells}
    if not cells or rows != set(range(height)) or columns != set(range(width)):
        raise cursor.damaged("this piece does not have the size that it states", start)
    if any(numbered_parts(cells).values()):
        raise cursor.impossible("a piece that is not connected", start)
    cursor.skip("/")
    return frozenset(cells)


def _standard_pose(shape: Shape) -> Shape:
    """The same for all of a shape's turns and reflections."""
    poses = []
    cells = list(shape)
    for _ in range(4):
        last_row = max(row for row, _ in cells)
        cells = [(column, last_row - row) for row, column in cells]
        poses += [sorted(cells), sorted((column, row) for row, column in cells)]
    return frozenset(min(poses))
