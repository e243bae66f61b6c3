"""Shapes drawn in text."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from textwrap import dedent

from puzzlec.compiler.geometry.grids import CUBE, HEX, SQUARE, STICKS, TRIANGLE, Cell, Grid


class PictureError(ValueError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line  # from 0, in the picture's text


@dataclass(frozen=True)
class _Form:
    """How characters at (y, x) stand for cells."""

    marks: Mapping[str, tuple[int, ...] | None]  # the phase each one insists on, if any
    gaps: str
    phase: Callable[[int, int], tuple[int, ...]]
    cell: Callable[[int, int], Cell]
    advice: str


_SQUARES = _Form(
    {"#": None, "*": None}, ". ", lambda y, x: (), lambda y, x: (y, x), "use `#` or `*` for a cell"
)
_FORMS = {
    SQUARE: _SQUARES,
    CUBE: _SQUARES,
    HEX: _Form(
        {"#": (0,), "*": (0,)},
        ". ",
        lambda y, x: ((y + x) % 2,),
        lambda y, x: (y, (x - y) // 2),
        "use `#` for a hexagon, with a space between two and each row shifted by one character",
    ),
    TRIANGLE: _Form(
        {"^": (0,), "v": (1,), "#": None, "*": None},
        ". ",
        lambda y, x: ((y + x) % 2,),
        lambda y, x: (y, *divmod(x + y, 2)),
        "use `^` and `v` for triangles, alternating along rows and down columns",
    ),
    STICKS: _Form(
        {"-": (0, 1), "|": (1, 0)},
        ". +",
        lambda y, x: (y % 2, x % 2),
        lambda y, x: (y, x),
        "draw sticks as in `+-+`, with `|` between the points of two rows",
    ),
}


def picture_rows(text: str) -> list[tuple[int, str]]:
    """Each row with its line number, without common indentation or the blank rows round it."""
    lines = [line.rstrip() for line in text.replace("\xa0", " ").split("\n")]
    rows = list(enumerate(dedent("\n".join(lines)).split("\n")))
    drawn = [number for number, row in rows if row]
    return rows[drawn[0] : drawn[-1] + 1] if drawn else []


def read_picture(text: str, grid: Grid) -> list[list[Cell]]:
    """The flat cells of each layer."""
    form = _FORMS[grid]
    rows = picture_rows(text)
    if len(rows) == 1:
        rows = [(rows[0][0], row) for row in rows[0][1].split("/")]
    layers: list[list[tuple[int, str]]] = [[]]
    for number, row in rows:
        if row:
            layers[-1].append((number, row))
        elif layers[-1]:
            layers.append([])
    return [_read_layer(layer, form) for layer in layers]


def _read_layer(rows: list[tuple[int, str]], form: _Form) -> list[Cell]:
    marks = []
    for y, (number, row) in enumerate(rows):
        for found in re.finditer(f"[^{re.escape(form.gaps)}]", row):
            if found[0] == "\t":
                raise PictureError("a tab makes this row's position unclear: use spaces", number)
            if found[0] not in form.marks:
                message = f"{found[0]!r} in a picture: {form.advice}, and `.` or a space for a gap"
                raise PictureError(message, number)
            marks.append((y, found.start(), form.marks[found[0]]))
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
            raise PictureError(f"this row is out of step: {form.advice}", rows[y][0])
    return [form.cell(y + down, x + right) for y, x, _ in marks]
