"""Shapes drawn in text."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from puzzlec.compiler.space.grids import CUBE, HEX, SQUARE, STICKS, TRIANGLE, Cell, Grid
from puzzlec.compiler.space.picture_marks import in_usual_marks, sheet_as_text, without_spacing
from puzzlec.compiler.space.picture_text import PictureError, Row, is_sheet, read_rows


@dataclass(frozen=True)
class _Form:
    """How characters at (y, x) stand for cells."""

    marks: Mapping[str, tuple[int, ...] | None]  # the phase each one insists on, if any
    phase: Callable[[int, int], tuple[int, ...]]
    cell: Callable[[int, int], Cell]
    advice: str
    scenery: str = ""  # marks that only help the eye


_SQUARES = _Form({"#": None, "*": None}, lambda y, x: (), lambda y, x: (y, x), "use `#` for a cell")
_FORMS = {
    SQUARE: _SQUARES,
    CUBE: _SQUARES,
    HEX: _Form(
        {"#": (0,), "*": (0,)},
        lambda y, x: ((y + x) % 2,),
        lambda y, x: (y, (x - y) // 2),
        "use `#` for a hexagon, with a space between two and each row shifted by one character",
    ),
    TRIANGLE: _Form(
        {"^": (0,), "v": (1,), "#": None, "*": None},
        lambda y, x: ((y + x) % 2,),
        lambda y, x: (y, *divmod(x + y, 2)),
        "use `^` and `v` for triangles, alternating along rows and down columns",
    ),
    STICKS: _Form(
        {"-": (0, 1), "|": (1, 0)},
        lambda y, x: (y % 2, x % 2),
        lambda y, x: (y, x),
        "draw sticks as in `+-+`, with `|` between the points of two rows",
        scenery="+",
    ),
}


def read_picture(text: str, grid: Grid, is_sheet_file: bool = False) -> list[list[Cell]]:
    """The flat cells of each layer."""
    form = _FORMS[grid]
    rows = read_rows(text, is_sheet_file=is_sheet_file)
    if is_sheet(rows):
        blank = next((row for row in rows if row.is_blank), None)
        if blank and grid is not CUBE:
            help = "remove it, or add `grid cube` if it starts a layer"
            raise PictureError("this sheet has a blank line", blank.line, help)
        rows = sheet_as_text(rows)
    rows = in_usual_marks(rows, "".join(form.marks) + form.scenery, form.advice)
    if form is _SQUARES:
        rows = without_spacing(rows)
    layers: list[list[Row]] = [[]]
    for row in rows:
        if not row.is_blank:
            layers[-1].append(row)
        elif layers[-1]:
            layers.append([])
    return [_read_layer(layer, form) for layer in layers]


def _read_layer(rows: list[Row], form: _Form) -> list[Cell]:
    marks = [
        (y, x, form.marks[mark])
        for y, row in enumerate(rows)
        for x, mark in enumerate(row.text)
        if mark in form.marks
    ]
    # The first mark with a phase of its own says where the grid lies under the text.
    down, right = next(
        (
            (down, right)
            for y, x, phase in marks
            for down, right in ((0, 0), (0, 1), (1, 0), (1, 1))
            if phase is not None and form.phase(y + down, x + right) == phase
        ),
        (0, 0),
    )
    for y, x, phase in marks:
        if phase not in (None, form.phase(y + down, x + right)):
            raise PictureError(f"this row is out of step: {form.advice}", rows[y].line)
    return [form.cell(y + down, x + right) for y, x, _ in marks]
