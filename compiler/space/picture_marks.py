"""Redraws a shape's rows in `#` and `.`, whatever marks and spacing they came in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from math import gcd

from puzzlec.compiler.space.picture_text import PictureError, Row, is_sheet

# Each way to mark a cell, with the gap marks that go with it alone.
_STYLES = {"#*": "", "Xx": "", "Oo": "", "1": "0", "■█◼⬛": "□░◻⬜"}
_GAPS = "._·"
_EVERY_GAP = frozenset(_GAPS).union(*_STYLES.values())
_LONGEST_QUOTE = 40


def sheet_as_text(rows: Sequence[Row]) -> list[Row]:
    """One character for each field."""
    for row in rows:
        if long := next((field for field in row.fields if len(field) > 1), None):
            help = "a shape's sheet has no headings; mark a cell with `x`, and leave a gap empty"
            raise PictureError(f"{long[:_LONGEST_QUOTE]!r} is more than one mark", row.line, help)
    fields = [row.fields for row in rows]
    if ("0", "0") in fields and len(set(fields)) == len(fields):
        help = "write cells as `[(0, 0), (0, 1)]`, or mark the sheet with `x` and empty fields"
        raise PictureError("this sheet could be a list of cells or a 0/1 picture", None, help)
    if len(fields) > 1 and fields[0] in (("", "0"), ("", "0", "1")) and fields[1][:1] == ("0",):
        help = "a shape's sheet has no headings; save it without them"
        raise PictureError("this could be the sheet's row and column numbers", rows[0].line, help)
    gap = next((field for own in fields for field in own if field in _EVERY_GAP), ".")
    return [replace(row, text="".join(field or gap for field in row.fields)) for row in rows]


def in_usual_marks(rows: Sequence[Row], own_marks: str, advice: str) -> list[Row]:
    """`own_marks` are the grid's, and stay. Two marks for one role leave the roles in doubt."""
    first_lines: dict[str, int] = {}
    for row in rows:
        for mark in dict.fromkeys(row.text.replace(" ", "")):
            first_lines.setdefault(mark, row.line)
    if "\t" in first_lines:
        help = "use spaces; in a sheet, give every row as many fields"
        raise PictureError("a tab makes this row's position unclear", first_lines["\t"], help)
    styles = {own_marks: ""}
    if "#" in own_marks:
        styles |= _STYLES
    cell_marks = next((own for mark in first_lines for own in styles if mark in own), own_marks)
    gaps = [mark for mark in first_lines if mark in _GAPS + styles[cell_marks]]
    help = f"{advice}, and `.` for a gap"
    for mark, line in first_lines.items():
        if mark not in cell_marks and mark not in gaps[:1]:
            others = [other for other in first_lines if other in cell_marks or other in gaps[:1]]
            beside = f" beside {' and '.join(map(repr, others))}" if others else ""
            raise PictureError(f"{mark!r}{beside} could be a cell or a gap", line, help)
    if len(rows) == 1 and rows[0].text in ("X", "x", "O", "o") and not is_sheet(rows):
        help = 'one cell is `1x1`, and a named shape is as in `pentominoes["X"]`'
        raise PictureError(f"{rows[0].text!r} could be a name or a picture", None, help)
    usual = dict.fromkeys(gaps, ".")
    if cell_marks != own_marks:
        usual |= dict.fromkeys(cell_marks, "#")
    table = str.maketrans(usual)
    return [replace(row, text=row.text.translate(table)) for row in rows]


def without_spacing(rows: Sequence[Row]) -> list[Row]:
    """For square cells in `#` and `.`: drops the spaces that only separate marks."""
    has_dots = any("." in row.text for row in rows)
    rows = _without_spaces_round_slashes(rows, has_dots)
    columns = {found.start() for row in rows for found in re.finditer(r"\S", row.text)}
    stride = gcd(*columns)
    if stride > 1 and has_dots:
        return [replace(row, text=row.text[::stride]) for row in rows]
    if stride > 1 and stride % 2 == 0:
        closed_up = [row.text[::stride] for row in rows]
        raise _two_readings("the spaces in this picture", closed_up, [row.text for row in rows])
    is_spaced = not any(re.search(r"\S\S", row.text) for row in rows)
    if has_dots and is_spaced and any(len(row.text.split()) > 1 for row in rows):
        uneven = next(row for row in rows if row.text[1::2].strip())
        help = "put one space between marks in every row, or none"
        raise PictureError("the marks of this row are out of line", uneven.line, help)
    return list(rows)


def _without_spaces_round_slashes(rows: Sequence[Row], has_dots: bool) -> Sequence[Row]:
    """As in `##. / .##`."""
    if len(rows) < 2 or rows[0].line != rows[-1].line:
        return rows
    if not all(row.text.startswith(" ") for row in rows[1:]):
        return rows
    stripped = [replace(row, text=row.text.strip()) for row in rows]
    if has_dots and len({len(row.text) for row in stripped if row.text}) == 1:
        return stripped
    if all(row.text.endswith(" ") for row in rows[:-1]):
        separate, gaps = [row.text for row in stripped], [row.text for row in rows]
        raise _two_readings("the spaces round `/`", separate, gaps)
    return rows


def _two_readings(spaces: str, separate: Sequence[str], gaps: Sequence[str]) -> PictureError:
    def quoted(texts: Sequence[str]) -> str:
        line = "/".join(text.rstrip().replace(" ", ".") for text in texts)
        if len(line) > _LONGEST_QUOTE:
            return f'"{line[:_LONGEST_QUOTE]}" and so on'
        return f'"{line}"'

    help = f"write {quoted(separate)} if they only separate, or {quoted(gaps)} if they are gaps"
    return PictureError(f"{spaces} may separate marks or be gaps", None, help)
